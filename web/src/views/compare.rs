//! What changed between the current file and another.

use dxlens::{
    Severity, analysis,
    render::{Grid, compare, counted},
};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::Scene;
use crate::{
    document::Document,
    route::Route,
    widgets::{self, VirtualList, card, severity_mark},
};

/// The rest of a longer line is left to the Code view.
const LONGEST_LINE: usize = 2000;

pub fn view(scene: &Scene) -> Html {
    let [before, after] = scene.pipeline()[..] else {
        return widgets::empty("Open a second shader, and this view shows what changed between the two.");
    };
    let route = |file, other| Route { file, other: Some(other), entry: 0, selection: None, ..scene.route };
    let picker = |label: &'static str, current: usize, routes: Vec<Route>| {
        let onchange = scene.navigate.reform(move |event: Event| {
            routes[event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize]
        });
        let options = scene.documents.iter().enumerate().map(
            |(file, document)| html! { <option selected={file == current}>{ widgets::shown(&document.name) }</option> },
        );
        html! { <label>{ label }{ " " }<select key={current} aria-label={label} {onchange}>{ for options }</select></label> }
    };
    let files = 0..scene.documents.len();
    html! {
        <div class="stack">
            <p class="toolbar">
                { picker("Before", before, files.clone().map(|file| route(file, after)).collect()) }
                { picker("After", after, files.map(|file| route(before, file)).collect()) }
                <button type="button" class="link" onclick={scene.go(route(after, before))}>{ "Swap" }</button>
            </p>
            <Changes scene={scene.clone()} pair={[before, after].map(|file| scene.documents[file].clone())} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    scene: Scene,
    pair: [Document; 2],
}

#[component]
fn Changes(Props { scene, pair }: &Props) -> Html {
    let (shaders, codes) =
        (pair.each_ref().map(|side| &side.shader), pair.each_ref().map(|side| side.code().clone().ok()));
    let diff =
        use_memo(pair.clone(), |_| analysis::diff(shaders, codes.each_ref().map(|code| Some(&code.as_ref()?.program))));
    let numbers = use_state_eq(|| false);
    let lines = use_memo((pair.clone(), *numbers), |&(_, numbers)| match &codes {
        [Some(before), Some(after)] => compare::code([&before.listing, &after.listing], numbers),
        _ => Vec::new(),
    });
    let (severity, verdict) = compare::verdict(&diff);
    let diagram = |grid: Option<Grid>| match grid {
        Some(grid) => card(&grid.title, &grid.note, widgets::grid(&grid, &scene.selection())),
        None => widgets::empty("This side has no such signature."),
    };
    let damaged = pair.iter().filter(|side| side.shader.has_errors());
    let code = |[before, after]: [std::rc::Rc<analysis::program::Code>; 2]| {
        let count = |side: usize| lines.iter().filter(|line| line[side].is_some() && line[1 - side].is_none()).count();
        let (note, rows, lines) =
            (format!("{} removed, {} added", counted(count(0), "line"), count(1)), lines.len(), lines.clone());
        let row = move |at: usize| {
            let (sign, text) = compare::line([&before.listing, &after.listing], lines[at]);
            let number = |line: Option<usize>| html! { <span class="gutter">{ line.map(|line| line + 1) }</span> };
            let class =
                [("-", "removed"), ("+", "added")].into_iter().find(|known| known.0 == sign).map(|known| known.1);
            html! { <div {class}>{ for lines[at].map(number) }<span>{ format!("{sign} {}", &text[..text.floor_char_boundary(LONGEST_LINE)]) }</span></div> }
        };
        let (is_on, toggle) = (*numbers, numbers.setter());
        card(
            "Code",
            &note,
            html! {
                <>
                    <p><label><input type="checkbox" checked={is_on} onchange={move |_| toggle.set(!is_on)} />{ " Count renumbered values and comments as changes" }</label></p>
                    if rows > 0 { <VirtualList {rows} {row} label="Differences in the code" /> }
                </>
            },
        )
    };
    html! {
        <>
            <section class="card" role="group" aria-label="Verdict">
                <p class={classes!("verdict", severity.map_or("ok", Severity::name))}><strong>{ severity_mark(severity) }{ verdict }</strong></p>
                { for damaged.map(|side| html! { <p>{ widgets::shown(&side.name) }{ " is damaged. Only what could be read of it is compared." }</p> }) }
            </section>
            { widgets::table_card(compare::table(&diff), scene.selection()) }
            { for compare::diagrams(shaders, &diff).into_iter().map(|sides| html! { <div class="columns sides">{ for sides.map(diagram) }</div> }) }
            if let [Some(before), Some(after)] = codes.clone() { { code([before, after]) } }
        </>
    }
}
