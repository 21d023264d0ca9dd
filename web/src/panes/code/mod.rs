//! The listing, with its uses, its flow graph and its source beside it.

mod flow;
mod lines;

use std::rc::Rc;

use dxlens::view::desk::Route;
use dxlens::{
    analysis::program::{Code, Declared},
    view::{
        shape::{Link, Target, View},
        subject::{
            code,
            highlight::{self, Highlight},
        },
        words::{capitalized, counted},
    },
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::source::SourcePane;
use crate::{
    scene::Scene,
    widgets::{self, CopyButton, card},
};

/// Of the things that one instruction uses, this many get a link.
const MOST_LINKS: usize = 8;

/// The code of a file for which a listing was composed.
fn code_of(file: &dxlens::ShaderFile) -> &Code {
    file.debug_code().expect("a listing is composed only for code that decodes")
}

/// Compares by identity.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// What stands beside the listing.
#[derive(Clone, Copy, PartialEq)]
enum Pane {
    Flow,
    Source,
}

#[component]
pub fn CodePane(scene: &Scene) -> Html {
    let code = code_of(&scene.document);
    let (shader, route, Code { listing, program, .. }) = (scene.shader(), scene.route, code);
    let has_source = (0..program.files.len()).any(|file| highlight::embedded_file(shader, program, file).is_some());
    let (query, names, pane) =
        (use_state_eq(String::new), use_state_eq(|| false), use_state_eq(|| has_source.then_some(Pane::Source)));
    let lit = use_memo(((*query).clone(), route.selection, route.entry), |(query, selection, entry)| match selection {
        _ if !query.is_empty() => highlight::search(code, query),
        Some(target) => highlight::selection(shader, code, *entry, *target),
        None => Highlight::default(),
    });
    // How far the reader has stepped through the lit lines. It holds only for those that it was set for.
    let stepped = use_state(|| (Shared(lit.clone()), 0));
    let position = (lit.first + if stepped.0 == Shared(lit.clone()) { stepped.1 } else { 0 }) % lit.lines.len().max(1);
    let step = {
        let (stepped, lit) = (stepped.setter(), lit.clone());
        let count = lit.lines.len().max(1);
        Callback::from(move |forward: bool| {
            stepped.set((Shared(lit.clone()), position + 2 * count - lit.first + usize::from(forward) * 2 - 1))
        })
    };
    let current = lit.lines.get(position).copied();
    let start = program
        .functions
        .iter()
        .find(|function| function.entry == Some(route.entry))
        .map_or(0, |function| function.instructions.start);
    let shown = current.or(program.instructions.get(start).map(|first| first.line - 1));
    let select = {
        let query = query.setter();
        scene.navigate.reform(move |target| {
            query.set(String::new());
            Route { selection: Some(target), ..route }
        })
    };

    {
        let query = query.setter();
        use_effect_with(route.selection, move |_| query.set(String::new()));
    }
    let oninput = {
        let query = query.setter();
        move |event: InputEvent| query.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let onkeydown = step.filter_reform(|event: KeyboardEvent| (event.key() == "Enter").then(|| !event.shift_key()));
    let onkeydown = move |event| onkeydown.emit(event).unwrap_or_default();
    let pane_chip = |which: Pane, label: &'static str| {
        let (is_open, pane) = (*pane == Some(which), pane.setter());
        html! { <button type="button" class="chip" aria-pressed={is_open.to_string()} onclick={move |_| pane.set((!is_open).then_some(which))}>{ label }</button> }
    };
    let text = use_memo((), |()| AttrValue::from(Rc::<str>::from(listing.text())));
    let save = {
        let (text, name) = (text.clone(), format!("{}.txt", scene.document.stem()));
        move |_| widgets::save(&name, "text/plain", text.as_bytes())
    };
    let (has_names, toggle) = (*names, names.setter());
    let from = if scene.document.debug_pdb().is_some() { " · from its PDB" } else { "" };
    let body = html! {
        <>
            <p class="toolbar">
                <input type="search" placeholder="Search" aria-label="Search the code" value={(*query).clone()} {oninput} {onkeydown} />
                <label><input type="checkbox" role="switch" checked={has_names} onchange={move |_| toggle.set(!has_names)} />{ " Real names" }</label>
                { pane_chip(Pane::Flow, "Flow graph") }
                if has_source { { pane_chip(Pane::Source, "Source") } }
                <button type="button" class="link" onclick={save}>{ "Save" }</button>
                <CopyButton text={(*text).clone()} what="the listing" />
            </p>
            { status(scene, code, &lit, position, &step) }
            { lines::list(&scene.document, Shared(lit.clone()), (current, shown), has_names, &select) }
        </>
    };
    html! {
        <div class="columns panes">
            { card("Listing", &(counted(listing.line_count(), "line") + from), body) }
            { match *pane {
                Some(Pane::Flow) => html! { <flow::FlowPane document={scene.document.clone()} line={shown.unwrap_or(0)} select={select.clone()} /> },
                Some(Pane::Source) => source_pane(scene, code, shown, &select),
                None => Html::default(),
            } }
        </div>
    }
}

/// What is lit, buttons that step through it, and links to what the current instruction uses.
fn status(scene: &Scene, Code { program, .. }: &Code, lit: &Highlight, position: usize, step: &Callback<bool>) -> Html {
    let line = lit.lines.get(position).copied();
    let instruction = line
        .and_then(|line| Some((highlight::instruction_from(program, line), highlight::instruction_at(program, line)?)));
    let selected = scene.route.selection.and_then(|target| code::declared(target, scene.route.entry));
    let used = program.uses.iter().filter(|found| {
        Some(found.subject) == selected
            || instruction.is_some_and(|(at, _)| found.instructions.binary_search(&at).is_ok())
    });
    let link = |found: &dxlens::analysis::program::Use| {
        let view = match found.subject {
            Declared::Binding { .. } => View::Bindings,
            Declared::Field { .. } => View::Buffers,
            _ => View::Signatures,
        };
        let (target, entry) = code::target(found.subject);
        let onclick =
            scene.go(Route { view, selection: Some(target), entry: entry.unwrap_or(scene.route.entry), ..scene.route });
        html! { <button type="button" class="link" {onclick}>{ widgets::shown(&format!("{} in {}", found.name, capitalized(view.name()))) }</button> }
    };
    html! {
        <p class="toolbar lit" role="status">
            if !lit.title.is_empty() { <strong>{ widgets::shown(&lit.title) }</strong> }
            if !lit.note.is_empty() { <span>{ widgets::shown(&lit.note) }</span> }
            if lit.lines.len() > 1 {
                <span>
                    <button type="button" class="chip" aria-label="Previous" onclick={step.reform(|_| false)}>{ "↑" }</button>
                    { format!(" {} of {} ", position + 1, lit.lines.len()) }
                    <button type="button" class="chip" aria-label="Next" onclick={step.reform(|_| true)}>{ "↓" }</button>
                </span>
            }
            if !scene.alone { { for used.take(MOST_LINKS).map(link) } }
            if let Some((_, found)) = instruction.filter(|_| !scene.alone && scene.document.debug_pdb().is_none()) {
                { scene.link(&Link { label: "Its bytes".into(), view: View::Container, target: Target::Bytes(found.offset, 1), member: None }) }
            }
            if *lit == Highlight::default() { <span class="quiet">{ "Click a value, a register or a label to see its definition and uses." }</span> }
        </p>
    }
}

fn source_pane(scene: &Scene, Code { program, .. }: &Code, line: Option<usize>, select: &Callback<Target>) -> Html {
    let embedded = |file| highlight::embedded_file(scene.shader(), program, file);
    let place = line.and_then(|line| highlight::instruction_at(program, line)?.source);
    let (file, line) = match scene.route.selection {
        Some(Target::SourceLine(file, line)) => (file, line),
        _ => place.and_then(|place| Some((embedded(place.file)?, place.line as usize))).unwrap_or_default(),
    };
    html! { <SourcePane scene={scene.clone()} {file} {line} select={select.clone()} /> }
}
