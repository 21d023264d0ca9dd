//! The reconstructed HLSL, with the listing beside it.

mod feeds;
mod lines;
mod rename;

use std::rc::Rc;

use dxlens::view::{
    desk::Route,
    subject::{
        code,
        highlight::Highlight,
        hlsl::{Hlsl, Marks},
    },
    words::counted,
};
use yew::prelude::*;

use self::{lines::Rows, rename::Rename};
use super::{
    code::{Listed, MOST_LINKS, declared_link, lines as listing},
    seeking::{Change, Seeking, use_seeking},
};
use crate::{
    kept::Beside,
    scene::Scene,
    widgets::{self, CopyButton, Text, card},
};

#[component]
pub fn HlslPane(scene: &Scene) -> Html {
    match (scene.decompiled.own.as_deref(), scene.decompiled.listing.clone()) {
        (Some(Ok(hlsl)), Some(code)) => {
            html! { <Sides scene={scene.clone()} hlsl={hlsl.clone()} listed={Listed::beside(&scene.document, code)} /> }
        }
        _ => widgets::placeholder(),
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    scene: Scene,
    hlsl: Hlsl,
    listed: Listed,
}

#[component]
fn Sides(Props { scene, hlsl, listed }: &Props) -> Html {
    let (shader, entry) = (scene.shader(), scene.route.entry);
    let (code, seeking) = (listed.code(), use_seeking(scene));
    let (query, selection) = (&seeking.settings.query, seeking.selection);
    let wanted = feeds::chosen(scene, hlsl);
    let rows = use_memo((hlsl.clone(), wanted, entry), |_| {
        Rows::new(hlsl, wanted.and_then(|(output, lane)| hlsl.slice(shader, code::declared(output, entry)?, lane)))
    });
    // What is clicked in a slice leaves the reader in it.
    let route = Route { feeds: wanted.filter(|_| rows.slice.is_some()), ..scene.route };
    let marks = use_memo((rows.text.clone(), query.clone(), selection), |_| {
        rows.narrow(match selection {
            Some(target) => hlsl.marks(shader, code, entry, target),
            None if query.is_empty() => Marks::default(),
            None => hlsl.search(query),
        })
    });
    let current = marks.lit.lines.get(seeking.position(&marks.lit)).copied();
    let select = seeking.go.reform(move |target| Route { selection: Some(target), ..route });

    let is_beside = seeking.settings.beside != Beside::Nothing;
    let toggle = seeking.change.reform(move |_| -> Change {
        Box::new(move |own| own.beside = if is_beside { Beside::Nothing } else { Beside::default() })
    });
    let whole = use_memo(hlsl.clone(), |hlsl| AttrValue::from(Rc::<str>::from(hlsl.text())));
    let (text, name) = ((*whole).clone(), format!("{}.hlsl", scene.document.stem()));
    let save = Callback::from(move |_| widgets::save(&name, "text/plain", text.as_bytes()));
    let start = if shader.entries.len() > 1 || rows.slice.is_none() { hlsl.entry_line(entry) } else { None };
    let shown = lines::Shown { rows: rows.clone(), marks: marks.clone(), query: query.clone(), current };
    let body = html! {
        <>
            <p class="toolbar">
                { seeking.search_box("Search the HLSL") }
                { widgets::button("chip", Some(is_beside), toggle, "Listing".into()) }
                { widgets::button("link", None, save, "Save".into()) }
                <CopyButton text={(*whole).clone()} what="the HLSL" />
            </p>
            { feeds::choices(scene, hlsl, route, &seeking.go) }
            if let Some(slice) = &rows.slice { { feeds::sources(slice, entry, &select) } }
            { status(scene, hlsl, listed, &seeking, &marks) }
            { lines::list(hlsl, shown, current.or(start), &select) }
        </>
    };
    let count = counted(hlsl.line_count(), "line");
    let note = rows.slice.as_ref().map_or(count.clone(), |slice| format!("{} of {count}", slice.lines.len()));

    let text = use_memo((listed.clone(), is_beside), |_| is_beside.then(|| Text::new(code.listing.text())));
    let beside = text.as_ref().as_ref().map(|text| {
        // A new title brings the same line back on screen.
        let lit = Rc::new(Highlight {
            title: format!("{selection:?} {current:?}"),
            ..hlsl.in_listing(code, &marks, current)
        });
        let current = lit.lines.get(lit.first).copied();
        let own = code.program.functions.iter().find(|function| function.entry == Some(entry));
        let start =
            own.and_then(|own| code.program.instructions.get(own.instructions.start)).map(|first| first.line - 1);
        let reveal = current.or(start.filter(|_| marks.lit.lines.is_empty()));
        let marks = listing::Marks { lit, query: String::new(), current, has_names: false };
        card("Listing", &counted(text.rows(), "line"), listing::list(listed, text, marks, reveal, &select))
    });
    html! {
        <div ref={seeking.root.clone()} class="columns panes hlsl">
            { card("HLSL", &format!("reconstructed · {note}"), body) }
            { beside }
        </div>
    }
}

/// What is lit, a new name for it, and links to where it is declared.
fn status(scene: &Scene, hlsl: &Hlsl, listed: &Listed, seeking: &Seeking, marks: &Marks) -> Html {
    let link = |&subject| {
        let name = listed.code().program.use_of(subject).map_or("It", |found| &found.name);
        declared_link(scene, name, subject)
    };
    html! {
        <div class="toolbar lit" role="status">
            { seeking.summary(&marks.lit) }
            if let Some(symbol) = marks.symbol.filter(|&symbol| hlsl.can_rename(symbol)) {
                <><Rename key={symbol} hlsl={hlsl.clone()} {symbol} step={scene.step.clone()} /></>
            }
            if !scene.alone { { for marks.subjects.iter().take(MOST_LINKS).map(link) } }
            if *marks == Marks::default() { <span class="quiet">{ "Click a name for its uses, or anything else for its instructions." }</span> }
        </div>
    }
}
