//! What a drop, a close or a start has to tell. It stays in sight however far the page is scrolled.

mod rebuilt;

use dxlens::{
    Severity,
    view::words::counted,
    workspace::{Arrived, Build, Failure, FileId, ProgramFile, Question},
};
use rebuilt::{Rebuilt, verdicts};
use yew::prelude::*;

use super::{
    state::{Action, PASTED, Store, act, now},
    storage::{clear_button, open_ids},
};
use crate::widgets::{button, element, group, message, shown};

/// The most lines about the files of one drop.
const MOST_FILES: usize = 8;

pub fn notices(store: &Store) -> Html {
    let mut errors: Vec<Html> =
        store.notices.trouble.iter().map(|text| message(Severity::Error, shown(text))).collect();
    errors.extend(store.notices.failures.iter().map(|failure| failed(store, failure)));
    let news = news(store);
    if errors.is_empty() && news.is_empty() {
        return Html::default();
    }
    html! {
        <div class={classes!("card", "notices", (!errors.is_empty()).then_some("failures"))}>
            <div>
                if !errors.is_empty() { <div role="alert"><ul class="messages">{ for errors }</ul></div> }
                if !news.is_empty() { <ul class="news" aria-live="polite" aria-label="What happened">{ for news }</ul> }
            </div>
            { button("link", None, act(store, || Action::Dismiss), "Dismiss".into()) }
        </div>
    }
}

fn name(store: &Store, build: &Build) -> Html {
    element("code", "", vec![shown(store.desk.workspace.label(build))])
}

fn item(line: Html) -> Html {
    element("li", "", vec![line])
}

fn failed(store: &Store, Failure { path, message: cause }: &Failure) -> Html {
    let program = store.desk.workspace.program_files().find(|own| own.id == ProgramFile::id_of(path));
    let stale = store.desk.workspace.current(FileId::of(path)).map(|own| own.number).or(program.map(|own| own.number));
    let body = html! {
        <>
            <code>{ shown(path) }</code>{ " did not open: " }{ shown(cause) }
            if let Some(stale) = stale { <p><b>{ format!("What is shown is still build {stale} of it.") }</b></p> }
        </>
    };
    message(Severity::Error, body)
}

fn news(store: &Store) -> Vec<Html> {
    let (notices, workspace) = (&store.notices, &store.desk.workspace);
    let of_kind = |kind| {
        notices.outcome.files.iter().filter(move |found| found.1 == kind).filter_map(|found| workspace.file(found.0))
    };
    let mut items: Vec<Html> = store.questions.iter().map(|question| item(ask(store, question))).collect();
    let rebuilt: Vec<_> = of_kind(Arrived::Rebuilt)
        .filter_map(|file| Some([file.earlier.last()?.clone(), file.current.clone()]))
        .collect();
    items.extend((!rebuilt.is_empty()).then(|| html! { <Rebuilt store={store.clone()} pairs={rebuilt.clone()} /> }));
    let mut lines = Vec::new();
    if of_kind(Arrived::Unchanged).count() == notices.outcome.files.len() {
        let unchanged = |file: &dxlens::workspace::File| html! { <>{ name(store, &file.current) }{ " is open already, and has not changed." }</> };
        lines.extend(of_kind(Arrived::Unchanged).take(MOST_FILES).map(unchanged));
    }
    for (&[new, old], number) in notices.outcome.replaced.iter().zip(&notices.replaced_in) {
        if let (Some(new), Some(old)) = (workspace.current(new), workspace.current(old)) {
            lines.push(html! { <>{ name(store, new) }{ " takes the place of " }{ name(store, old) }{ format!(" in pipeline {number}.") }</> });
        }
    }
    let changed: Vec<FileId> =
        rebuilt.iter().map(|pair| pair[1].id).chain(notices.outcome.replaced.iter().map(|pair| pair[0])).collect();
    lines.extend(program(store));
    lines.extend(verdicts(store, &changed));
    lines.extend(closed(store));
    if notices.is_restored {
        let text = format!("This browser has kept your workspace: {}. ", counted(open_ids(workspace).len(), "file"));
        lines.push(html! { <>{ text }{ clear_button(store, "Clear it") }</> });
    }
    items.extend(lines.into_iter().map(item));
    items
}

/// What became of the program's files. A new one that is on screen needs no word.
fn program(store: &Store) -> Vec<Html> {
    let (notices, desk) = (&store.notices, &store.desk);
    if let Some(name) = &notices.pasted_into {
        let name = element("code", "", vec![shown(name)]);
        return vec![
            html! { <>{ "The paste has changed " }{ name }{ " in this page. Make the same change in your own file." }</> },
        ];
    }
    let is_all_old = notices.program.iter().chain(&notices.outcome.files).all(|own| own.1 == Arrived::Unchanged);
    let line = |&(id, arrived): &(FileId, Arrived)| {
        let file = desk.workspace.program_file(id)?;
        let text = match arrived {
            Arrived::New if desk.current().is_none() => {
                format!(" is open, with {}. Open the shaders that it is to be checked against.", file.summary())
            }
            Arrived::Rebuilt => format!(" has a new build, {}.", file.number),
            Arrived::Unchanged if is_all_old => " is open already, and has not changed.".into(),
            _ => return None,
        };
        Some(html! { <>{ element("code", "", vec![shown(desk.workspace.program_label(file))]) }{ text }</> })
    };
    notices.program.iter().filter_map(line).take(MOST_FILES).collect()
}

fn ask(store: &Store, question: &Question) -> Html {
    let subject = if question.path == PASTED {
        "The pasted text".into()
    } else {
        element("code", "", vec![shown(&question.path)])
    };
    if question.offers_source() {
        let path = question.path.clone();
        let open = act(store, move || Action::Choose(path.clone(), String::new(), now()));
        return html! { <>{ subject }{ " has declarations beside its root signature." }{ button("link", None, open, "Open as source".into()) }</> };
    }
    let choice = |(name, _): &(String, _)| {
        let (path, chosen) = (question.path.clone(), name.clone());
        let onclick = act(store, move || Action::Choose(path.clone(), chosen.clone(), now()));
        button("chip", Some(question.chosen.as_ref() == Some(name)), onclick, shown(name))
    };
    let state = question.chosen.as_ref().map_or("Which is meant?".into(), |name| format!("{name} is taken."));
    html! {
        <>
            { subject }
            { shown(&format!(" holds {}. {state}", counted(question.choices.len(), "root signature"))) }
            { group("p", "names", "Root signatures to choose from", question.choices.iter().map(choice).collect()) }
        </>
    }
}

fn closed(store: &Store) -> Option<Html> {
    let files = store.notices.closed.clone();
    let what = match files[..] {
        [] => return None,
        [file] => match store.desk.workspace.program_file(file) {
            Some(own) => element("code", "", vec![shown(store.desk.workspace.program_label(own))]),
            None => name(store, store.desk.workspace.closed(file)?),
        },
        _ => counted(files.len(), "file").into(),
    };
    let undo = button("link", None, act(store, move || Action::Reopen(files.clone())), "Undo".into());
    Some(html! { <>{ "Closed " }{ what }{ "." }{ undo }</> })
}

/// Stands in for a view whose link names something that is not open.
pub fn gone(store: &Store) -> Option<Html> {
    let gone = store.desk.gone.as_ref()?;
    let closed = gone.file.filter(|&file| store.desk.workspace.closed(file).is_some());
    Some(html! {
        <p class="card empty">
            { "This link is to " }<code>{ shown(&gone.name) }</code>
            { if closed.is_some() { ", which was closed. " } else { ", which is not open. Drop it here to see it." } }
            if let Some(file) = closed { { button("link", None, act(store, move || Action::Reopen(vec![file])), "Reopen it".into()) } }
        </p>
    })
}
