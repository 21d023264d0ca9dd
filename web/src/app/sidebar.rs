//! The list of open files, with the earlier builds of the one on screen.

use dxlens::{
    view::desk::Side,
    workspace::{File, ProgramFile},
};
use yew::prelude::*;

use super::{
    files::Intake,
    set::SetItem,
    state::{Action, Store, act, go},
    storage::clear_button,
    watch::WatchList,
};
use crate::{sides::stamp, widgets};

/// `refusal` is why the browser does not store the workspace.
pub fn sidebar(store: &Store, intake: &Intake, shows_set: bool, refusal: Option<&str>) -> Html {
    let current = store.desk.route.file.filter(|_| !shows_set && store.desk.gone.is_none());
    let files = store.desk.workspace.files();
    let files: Vec<Html> = files.map(|file| item(store, file, current == Some(file.current.id))).collect();
    let program = Vec::from_iter(store.desk.workspace.program_files().map(|file| program_item(store, file)));
    let has_files = !files.is_empty() || !program.is_empty();
    html! {
        <nav class="sidebar" aria-label="Open files">
            <h2>{ "Shaders" }</h2>
            <ul>
                if store.has_set { <SetItem set={intake.set.clone()} store={store.clone()} /> }
                { for files }
            </ul>
            if !program.is_empty() {
                <h2>{ "The program" }</h2>
                <ul>{ for program }</ul>
            }
            <WatchList intake={intake.clone()} />
            if has_files {
                <p class={classes!("kept", refusal.map(|_| "warning"))}>
                    { refusal.map_or("Kept in this browser. ".into(), |cause| format!("Not kept: a reload will close these files. The browser said: {cause} ")) }
                    { clear_button(store, "Clear") }
                </p>
            }
        </nav>
    }
}

/// It has no view of its own, and leads to the pipeline that it is checked in.
fn program_item(store: &Store, file: &ProgramFile) -> Html {
    let (desk, id, label) = (&store.desk, file.id, store.desk.workspace.program_label(file));
    let edited = if desk.workspace.is_edited(file) { " · changed here" } else { "" };
    html! {
        <li>
            <button type="button" class="file" title={file.path().to_owned()} disabled={desk.current().is_none()} onclick={go(store, desk.route_to_pipeline())}>
                <span>{ widgets::shown(label) }</span>
                <code>{ file.kind() }</code>
                if file.host().is_some() { <small>{ file.summary() }{ edited }</small> }
            </button>
            <button type="button" class="close" aria-label={format!("Close {label}")} onclick={act(store, move || Action::Close(vec![id]))}>{ "×" }</button>
        </li>
    }
}

fn item(store: &Store, file: &File, is_current: bool) -> Html {
    let (desk, build) = (&store.desk, &file.current);
    let (id, label) = (build.id, desk.workspace.label(build));
    let kind = if build.is_pdb() { "PDB" } else { build.kind() };
    let earlier = |old: &dxlens::workspace::Build| {
        let route = desk.route.comparing([Side::earlier(old), Side::current(id)]);
        html! { <button type="button" class="link" title="Compare it with the current build" onclick={go(store, route)}>{ format!("Build {} · {}", old.number, stamp(old)) }</button> }
    };
    html! {
        <li>
            <button type="button" class="file" title={build.path.to_string()} aria-current={is_current.then_some("true")} onclick={go(store, desk.route_to(id))}>
                <span>{ widgets::shown(label) }</span>
                <code>{ kind }</code>
                if !file.earlier.is_empty() { <small>{ format!("Build {} · {}", build.number, stamp(build)) }</small> }
            </button>
            <button type="button" class="close" aria-label={format!("Close {label}")} onclick={act(store, move || Action::Close(vec![id]))}>{ "×" }</button>
            if is_current && !file.earlier.is_empty() {
                <div class="builds" role="group" aria-label="Earlier builds">{ for file.earlier.iter().rev().map(earlier) }</div>
            }
        </li>
    }
}
