//! The listing, with its uses, its flow graph and its source beside it.

mod flow;
pub(super) mod lines;

use std::rc::Rc;

use dxlens::{
    analysis::program::{Code, Declared, Use},
    view::{
        desk::Route,
        shape::{Link, Target, View},
        subject::{
            code,
            highlight::{self, Highlight},
        },
        words::counted,
    },
    workspace::Build,
};
use yew::prelude::*;

use super::{
    seeking::{Change, Seeking, use_seeking},
    source::SourcePane,
};
use crate::{
    kept::{Beside, Settings},
    scene::Scene,
    widgets::{self, CopyButton, Text, card},
};

/// Of the things that one instruction uses, this many get a link.
pub const MOST_LINKS: usize = 8;

/// A build for which a listing was composed, and whose code that is.
#[derive(Clone)]
pub struct Listed {
    build: Build,
    is_from_pdb: bool,
    /// The code, if it was decoded apart from the build.
    apart: Option<Rc<Code>>,
}

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        let rest = |own: &Self| (own.is_from_pdb, own.apart.as_ref().map(Rc::as_ptr));
        self.build == other.build && rest(self) == rest(other)
    }
}

impl Listed {
    pub fn new(build: &Build, wants_own: bool) -> Self {
        Self { build: build.clone(), is_from_pdb: code::is_from_pdb(build, wants_own), apart: None }
    }

    /// What is listed beside a build's HLSL.
    pub fn beside(build: &Build, code: Rc<Code>) -> Self {
        Self { build: build.clone(), is_from_pdb: false, apart: Some(code) }
    }

    pub fn code(&self) -> &Code {
        let own = || code::listed(&self.build, !self.is_from_pdb).ok();
        self.apart.as_deref().or_else(own).expect("a listing is composed only for code that decodes")
    }
}

/// Leads to a binding, a field or an element in its own view.
pub fn declared_link(scene: &Scene, name: &str, subject: Declared) -> Html {
    let view = match subject {
        Declared::Binding { .. } => View::Bindings,
        Declared::Field { .. } => View::Buffers,
        _ => View::Signatures,
    };
    let (target, entry) = code::target(subject);
    let route = Route { view, selection: Some(target), entry: entry.unwrap_or(scene.route.entry), ..scene.route };
    widgets::button("link", None, scene.go(route), widgets::shown(&format!("{name} in {}", view.title())))
}

#[component]
pub fn CodePane(scene: &Scene) -> Html {
    let (shader, route, build) = (scene.shader(), scene.route, &scene.document);
    let listed = Listed::new(build, route.own_listing);
    let code = listed.code();
    let program = &code.program;
    let has_source = (0..program.files.len()).any(|file| highlight::embedded_file(shader, program, file).is_some());
    let seeking = use_seeking(scene);
    let Seeking { settings: Settings { ref query, has_names, beside, .. }, selection, ref change, .. } = seeking;
    let lit = use_memo((listed.clone(), query.clone(), selection, route.entry), |_| match selection {
        Some(target) => highlight::selection(shader, code, route.entry, target),
        None if query.is_empty() => Highlight::default(),
        None => highlight::search(code, query),
    });
    let position = seeking.position(&lit);
    let current = lit.lines.get(position).copied();
    let start = program
        .functions
        .iter()
        .find(|function| function.entry == Some(route.entry))
        .map_or(0, |function| function.instructions.start);
    let shown = current.or(program.instructions.get(start).map(|first| first.line - 1));

    let select = seeking.go.reform(move |target| Route { selection: Some(target), ..route });
    let onchange = change.reform(|_| -> Change { Box::new(|own| own.has_names ^= true) });
    let pane_chip = |which: Beside, label: &'static str| {
        let next = if beside == which { Beside::Nothing } else { which };
        let onclick = change.reform(move |_| -> Change { Box::new(move |own| own.beside = next) });
        widgets::button("chip", Some(beside == which), onclick, label.into())
    };
    let text = use_memo(listed.clone(), |_| Text::new(code.listing.text()));
    let save = {
        let (text, name) =
            (text.whole(), format!("{}{}.txt", build.stem(), if listed.is_from_pdb { ".pdb" } else { "" }));
        move |_| widgets::save(&name, "text/plain", text.as_bytes())
    };
    let from = if listed.is_from_pdb { " · from its PDB" } else { "" };
    let marks = lines::Marks { lit: lit.clone(), query: query.clone(), current, has_names };
    let body = html! {
        <>
            <p class="toolbar">
                { seeking.search_box("Search the code") }
                <label><input type="checkbox" role="switch" checked={has_names} {onchange} />{ " Real names" }</label>
                { pane_chip(Beside::Flow, "Flow graph") }
                if has_source { { pane_chip(Beside::Source, "Source") } }
                if build.debug_pdb().is_some() { { own_listing_chip(scene) } }
                <button type="button" class="link" onclick={save}>{ "Save" }</button>
                <CopyButton text={text.whole()} what="the listing" />
            </p>
            { status(scene, &listed, &seeking, &lit) }
            { lines::list(&listed, &text, marks, shown, &select) }
        </>
    };
    html! {
        <div ref={seeking.root.clone()} class="columns panes">
            { card("Listing", &(counted(text.rows(), "line") + from), body) }
            { match beside {
                Beside::Flow => html! { <flow::FlowPane listed={listed.clone()} line={shown.unwrap_or(0)} select={select.clone()} /> },
                Beside::Source if has_source => source_pane(scene, code, selection, shown, &select),
                _ => Html::default(),
            } }
        </div>
    }
}

/// Goes between the PDB's listing and the shader's own. A line of the one is no place in the other.
fn own_listing_chip(scene: &Scene) -> Html {
    let route = scene.route;
    let selection = route.selection.filter(|target| !matches!(target, Target::Line(..) | Target::SourceLine(..)));
    let onclick = scene.go(Route { own_listing: !route.own_listing, selection, ..route });
    widgets::button("chip", Some(route.own_listing), onclick, "Without the PDB".into())
}

/// What is lit, buttons that step through it, and links to what the current instruction uses.
fn status(scene: &Scene, listed: &Listed, seeking: &Seeking, lit: &Highlight) -> Html {
    let program = &listed.code().program;
    let line = lit.lines.get(seeking.position(lit)).copied();
    let instruction = line
        .and_then(|line| Some((highlight::instruction_from(program, line), highlight::instruction_at(program, line)?)));
    let selected = seeking.selection.and_then(|target| code::declared(target, scene.route.entry));
    let used = program.uses.iter().filter(|found| {
        Some(found.subject) == selected
            || instruction.is_some_and(|(at, _)| found.instructions.binary_search(&at).is_ok())
    });
    let link = |found: &Use| declared_link(scene, &found.name, found.subject);
    // The HLSL comes from the PDB's code, where there is that.
    let in_hlsl = seeking
        .selection
        .filter(|_| selected.is_some())
        .or(line.filter(|_| instruction.is_some()).map(|line| Target::Line(line + 1, 0)));
    let in_hlsl = in_hlsl.filter(|_| !scene.alone && listed.is_from_pdb == scene.document.debug_pdb().is_some());
    html! {
        <p class="toolbar lit" role="status">
            { seeking.summary(lit) }
            if let Some(target) = in_hlsl { { scene.link(&Link { label: "Show in HLSL".into(), view: View::Hlsl, target, member: None }) } }
            if !scene.alone { { for used.take(MOST_LINKS).map(link) } }
            if let Some((_, found)) = instruction.filter(|_| !scene.alone && !listed.is_from_pdb) {
                { scene.link(&Link { label: "Its bytes".into(), view: View::Container, target: Target::Bytes(found.offset, 1), member: None }) }
            }
            if *lit == Highlight::default() { <span class="quiet">{ "Click a value, a register or a label to see its definition and uses." }</span> }
        </p>
    }
}

fn source_pane(
    scene: &Scene,
    Code { program, .. }: &Code,
    selection: Option<Target>,
    line: Option<usize>,
    select: &Callback<Target>,
) -> Html {
    let embedded = |file| highlight::embedded_file(scene.shader(), program, file);
    let place = line.and_then(|line| highlight::instruction_at(program, line)?.source);
    let (file, line) = match selection {
        Some(Target::SourceLine(file, line)) => (file, line),
        _ => place.and_then(|place| Some((embedded(place.file)?, place.line as usize))).unwrap_or_default(),
    };
    html! { <SourcePane scene={scene.clone()} {file} {line} select={select.clone()} /> }
}
