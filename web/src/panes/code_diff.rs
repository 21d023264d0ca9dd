//! The lines of code that differ between two shaders.

use dxlens::workspace::Build;
use dxlens::{
    listing::Listing,
    view::{subject::code_diff, words::counted},
};
use yew::prelude::*;

use crate::widgets::{VirtualList, card};

/// The rest of a longer line is left to the Code view.
const LONGEST_LINE: usize = 2000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pair: [Build; 2],
}

fn listings([before, after]: &[Build; 2]) -> Option<[&Listing; 2]> {
    Some([&before.code().ok()?.listing, &after.code().ok()?.listing])
}

#[component]
pub fn CodeDiff(Props { pair }: &Props) -> Html {
    let numbers = use_state_eq(|| false);
    let found = use_memo((pair.clone(), *numbers), |(pair, numbers)| {
        listings(pair).map(|listings| code_diff::code(listings, *numbers)).unwrap_or_default()
    });
    let (lines, is_coarse) = (&found.lines, found.is_coarse);
    let count = |side: usize| lines.iter().filter(|line| line[side].is_some() && line[1 - side].is_none()).count();
    let (note, rows, pair) =
        (format!("{} removed, {} added", counted(count(0), "line"), count(1)), lines.len(), pair.clone());
    let row = move |at: usize| {
        let lines = &found.lines;
        let (sign, text) = listings(&pair).map(|listings| code_diff::line(listings, lines[at])).unwrap_or_default();
        let number = |line: Option<usize>| html! { <span class="gutter">{ line.map(|line| line + 1) }</span> };
        let class = match lines[at] {
            [Some(_), None] => Some("removed"),
            [None, Some(_)] => Some("added"),
            _ => None,
        };
        html! { <div {class}>{ for lines[at].map(number) }<span>{ format!("{sign} {}", &text[..text.floor_char_boundary(LONGEST_LINE)]) }</span></div> }
    };
    let (is_on, toggle) = (*numbers, numbers.setter());
    let body = html! {
        <>
            <p><label><input type="checkbox" checked={is_on} onchange={move |_| toggle.set(!is_on)} />{ " Count renumbered values and comments as changes" }</label></p>
            if is_coarse { <p class="quiet">{ code_diff::COARSE }</p> }
            if rows > 0 { <VirtualList {rows} {row} label="Differences in the code" /> }
        </>
    };
    card("Code", &note, body)
}
