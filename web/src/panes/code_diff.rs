//! The lines of code that differ between two shaders, as HLSL or as listings.

use std::borrow::Cow;

use dxlens::{
    listing::Listing,
    view::{
        desk::Route,
        subject::{
            code_diff::{self, DiffLine, Lines},
            source,
        },
        words::counted,
    },
    workspace::Build,
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{VirtualList, button, card},
};

/// The rest of a longer line is left to the Code and HLSL views.
const LONGEST_LINE: usize = 2000;

fn row(line: DiffLine, (sign, text): (&str, Cow<'_, str>), is_hlsl: bool) -> Html {
    let number = |line: Option<usize>| html! { <span class="gutter">{ for line.map(|line| line + 1) }</span> };
    let class = match line {
        [Some(_), None] => Some("removed"),
        [None, Some(_)] => Some("added"),
        _ => None,
    };
    let text = &text[..text.floor_char_boundary(LONGEST_LINE)];
    let pieces = if is_hlsl { source::pieces(text, &mut false) } else { vec![("", text)] };
    let pieces = pieces.into_iter().map(|(class, text)| html! { <span {class}>{ text }</span> });
    html! { <div {class}>{ for line.map(number) }<span>{ sign }{ " " }{ for pieces }</span></div> }
}

/// `more` stands beside the choice of form.
fn frame(
    scene: &Scene,
    is_hlsl: bool,
    Lines { lines, is_coarse, .. }: &Lines,
    more: Html,
    row: Callback<usize, Html>,
) -> Html {
    let count = |side: usize| lines.iter().filter(|line| line[side].is_some() && line[1 - side].is_none()).count();
    let chip = |label: &str, listings: bool| {
        button("chip", Some(listings != is_hlsl), scene.go(Route { listings, ..scene.route }), label.into())
    };
    let body = html! {
        <>
            <p class="toolbar">
                if is_hlsl || scene.route.listings { { chip("HLSL", false) }{ chip("Listing", true) } }
                { more }
            </p>
            if *is_coarse { <p class="quiet">{ code_diff::COARSE }</p> }
            if !lines.is_empty() { <VirtualList rows={lines.len()} {row} label="Differences in the code" /> }
        </>
    };
    card("Code", &format!("{} removed, {} added", counted(count(0), "line"), count(1)), body)
}

pub fn of_hlsl(scene: &Scene) -> Html {
    let Some(shared) = &scene.decompiled.difference else { return Html::default() };
    let (Ok(found), shared) = (&**shared, shared.clone()) else { return Html::default() };
    let row = move |at: usize| {
        let Ok(found) = &*shared else { return Html::default() };
        let (sign, text) = found.line(found.lines.lines[at]);
        row(found.lines.lines[at], (sign, text.into()), true)
    };
    let note = if found.lines.lines.is_empty() {
        "The HLSL is the same, but for the names of locals. The listings may still differ."
    } else {
        "Locals have the names that they have in After."
    };
    frame(scene, true, &found.lines, html! { <span class="quiet">{ note }</span> }, row.into())
}

fn listings(pair: &Option<[Build; 2]>) -> Option<[&Listing; 2]> {
    let [before, after] = pair.as_ref()?;
    Some([&before.code().ok()?.listing, &after.code().ok()?.listing])
}

#[component]
pub fn CodeDiff(scene: &Scene) -> Html {
    let (numbers, pair) = (use_state_eq(|| false), scene.desk.compared().map(|pair| pair.map(Clone::clone)));
    let found = use_memo((pair.clone(), *numbers), |(pair, numbers)| {
        listings(pair).map(|listings| code_diff::code(listings, *numbers)).unwrap_or_default()
    });
    let own = found.clone();
    let row = move |at: usize| {
        let (sign, text) = listings(&pair).map(|listings| code_diff::line(listings, own.lines[at])).unwrap_or_default();
        row(own.lines[at], (sign, text.into()), false)
    };
    let (is_on, toggle) = (*numbers, numbers.setter());
    let switch = html! {
        <label><input type="checkbox" checked={is_on} onchange={move |_| toggle.set(!is_on)} />{ " Count renumbered values and comments as changes" }</label>
    };
    frame(scene, false, &found, switch, row.into())
}
