//! HLSL source in an editor, beside the views of it.

mod field;
mod flags;

use std::rc::Rc;

use dxlens::{
    Severity, Span,
    view::desk::{Cursor, Edit, Step},
    workspace::{Draft, key, text_path},
};
use gloo_events::EventListener;
use yew::prelude::*;

pub use self::field::install;
use self::field::{Field, Shown};
use crate::{
    scene::{Editing, Scene},
    widgets::{self, CopyButton, button, group, severity_mark, shown},
};

/// `views`, with the editor beside them if the file on screen is source that the reader may change.
pub fn beside(scene: &Scene, views: Html) -> Html {
    let Some(draft) = scene.desk.draft().filter(|_| scene.editing != Editing::Off) else { return views };
    let shader = scene.shader();
    let has_diagram = !(shader.entries.is_empty() && shader.buffers.is_empty() && shader.bindings.is_empty());
    let is_stale = draft.error.is_some() && has_diagram;
    html! {
        <div class="bench">
            <Pane ..scene.clone() />
            <div class={classes!("results", is_stale.then_some("stale"))}>
                { views }
                if is_stale { <p class="outdated"><span class="chip warning">{ "Out of date: the last text that could be read" }</span></p> }
            </div>
        </div>
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// An error's message without its place, for under the line that it is about.
fn without_place(message: &str, span: Span) -> &str {
    message.split_once(&format!("line {}, column {}: ", span.line, span.column)).map_or(message, |pieces| pieces.1)
}

#[component]
fn Pane(scene: &Scene) -> Html {
    let declaration = scene.desk.declaration();
    // The text on show, and the file and the selection that it was chosen under.
    let (chosen, seeks) = (use_mut_ref(|| (0, None, None)), use_state(|| 0));
    let (redraw, section) = (use_force_update(), use_node_ref());
    // A host page's own shortcuts must not hear typing. A listener of Yew's would stop a key before the editor has it.
    use_effect_with(section.clone(), |section| {
        let listener = section.get().map(|node| EventListener::new(&node, "keydown", Event::stop_propagation));
        || drop(listener)
    });
    let Some(draft) = scene.desk.draft() else { return widgets::placeholder() };
    let (position, id, selection) = *chosen.borrow();
    let position = match declaration {
        Some(span) if selection != scene.route.selection || id != scene.route.file => span.file,
        _ if id == scene.route.file && position < draft.files.len() => position,
        _ => 0,
    };
    chosen.replace((position, scene.route.file, scene.route.selection));
    let choose = Callback::from(move |position| {
        chosen.borrow_mut().0 = position;
        redraw.force_update();
    });
    let edit = scene.step.reform(|edit: Edit| Step::Edit(edit.into(), js_sys::Date::now() as u64));
    let tell = edit.reform(move |(text, line, column): (Option<String>, u32, u32)| {
        let cursor = Cursor { file: position, line, column };
        text.map_or(Edit::Point(cursor), |text| Edit::Write(text, cursor))
    });
    let (file, path) = (&draft.files[position], text_path(&scene.document.path));
    let is_here = |span: &Span| span.file == position;
    let fault = draft.error.as_ref().and_then(|error| error.span());
    let text = Rc::new(Shown {
        key: if position == 0 { path.into() } else { format!("{path}\n{}", file.name) },
        label: format!("Source of {}", file_name(if position == 0 { path } else { &file.name })),
        text: file.text.clone(),
        declaration: declaration.filter(is_here),
        fault: fault.filter(is_here),
        message: draft.error.as_ref().zip(fault).map(|(error, span)| without_place(error.message(), span).into()),
    });
    let tab = |(at, file): (usize, &dxlens::workspace::SourceFile)| {
        // The path tells which of several with one name was included.
        let has_twin = draft.files.iter().any(|other| other.name != file.name && key(&other.name) == key(&file.name));
        let name = if has_twin { &file.name } else { file_name(&file.name) };
        button("choose", Some(at == position), choose.reform(move |_| at), shown(name))
    };
    let texts = Vec::from_iter(draft.files.iter().take(draft.read_files.max(position + 1)).enumerate().map(tab));
    let seek = fault.map(|span| {
        let (choose, seeks) = (choose.clone(), seeks.clone());
        Callback::from(move |_: MouseEvent| {
            choose.emit(span.file);
            seeks.set(*seeks + 1);
        })
    });
    html! {
        <section class="card editor" aria-label="Editor" ref={section}>
            { flags::flags(draft, &edit) }
            if texts.len() > 1 { { group("p", "toolbar texts", "Included files", texts) } }
            <Field shown={text} seeks={*seeks} {tell} />
            <div class="toolbar foot">{ status(draft, seek) }{ actions(scene, draft, position, &edit) }</div>
        </section>
    }
}

fn status(draft: &Draft, seek: Option<Callback<MouseEvent>>) -> Html {
    let message = draft.error.as_ref().map(|error| {
        let line = html! { <>{ severity_mark(Some(Severity::Error)) }{ shown(error.message()) }</> };
        seek.map_or(line.clone(), |seek| button("link", None, seek, line))
    });
    html! { <p class="error" aria-live="polite">{ message }</p> }
}

fn actions(scene: &Scene, draft: &Draft, position: usize, edit: &Callback<Edit>) -> Html {
    let action = |label: &'static str, own: Edit| button("link", None, edit.reform(move |_| own.clone()), label.into());
    let workspace = &scene.desk.workspace;
    let is_member = |name: &str| {
        let entries = scene.desk.members().into_iter().filter_map(|member| member.draft()?.entry.as_deref());
        entries.into_iter().any(|entry| entry == name)
    };
    let can_link = !scene.alone && workspace.partners(draft).iter().any(|offer| !is_member(&offer.name));
    let earlier = workspace.file(scene.document.id).and_then(|file| file.earlier.last()).filter(|_| draft.is_edited);
    let (desk, own) = (scene.desk.clone(), scene.document.clone());
    let save = Callback::from(move |_| {
        let Some(file) = own.draft().and_then(|draft| draft.files.get(position)) else { return };
        let name = file_name(&file.name);
        let name = if name.contains('.') { name.into() } else { format!("{name}.hlsl") };
        widgets::save(&name, "text/plain", file.text.as_bytes());
    });
    let link = Callback::from(move |()| {
        let address = web_sys::window().and_then(|window| window.location().href().ok()).unwrap_or_default();
        let link = desk.link_with_source().ok_or("Too long for a link")?;
        Ok(format!("{}#{link}", address.split('#').next().unwrap_or_default()))
    });
    html! {
        <p class="toolbar">
            if can_link { { action("Link its stages", Edit::LinkStages) } }
            if let Some(earlier) = earlier { { action("Revert", Edit::Restore(earlier.number)) } }
            if scene.editing == Editing::App {
                { button("link", None, save, "Save".into()) }
                <widgets::CopyLater label="Copy link" text={link} />
            } else {
                <CopyButton text={draft.files[position].text.clone()} what="the source" />
            }
        </p>
    }
}
