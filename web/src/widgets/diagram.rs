//! Paints grids and strips as buttons.

use dxlens::{
    listing::printable,
    view::shape::{Cell, CellKind, Graph, GraphEdge, GraphNode, Grid, Strip},
};
use yew::prelude::*;

use super::{Selection, element, group, shown};

/// More cells than this in one strip are left to the table beside it.
const MOST_STRIP_CELLS: usize = 300;

/// A longer word may break anywhere.
pub const LONGEST_WORD: usize = 24;

pub fn grid(grid: &Grid, selection: &Selection) -> Html {
    let parts = grid.subdivisions;
    // The first line holds the headings, and the first column the rows' labels.
    let area = |row: u32, column: u32, rows: u32, columns: u32| {
        format!("grid-area:{}/{}/span {rows}/span {columns}", row + 1, column + 1)
    };
    let text =
        |class: &'static str, text: &str, css: String| html! { <span {class} data-css={css}>{ shown(text) }</span> };
    let headings =
        (0..).zip(grid.headings()).map(|(index, name)| text("axis", name, area(0, 1 + index * parts, 1, parts)));
    // The pixels that a column needs for no word to break, in the smallest type.
    let mut least = 0;
    let mut cells = grid.cells.iter().peekable();
    let mut items: Vec<Html> = headings.collect();
    for (number, row) in (0..).zip(&grid.rows) {
        items.push(text("row-label", &row.label, area(number + 1, 0, 1, 1)));
        while let Some(found) = cells.next_if(|found| found.row == number) {
            let word = breakable(&found.label).1.max(breakable(&found.detail).1) as u32;
            least = least.max((word * 6 + 7).div_ceil(found.columns.max(1)));
            items.push(cell(found, area(number + 1, found.column + 1, found.rows, found.columns), selection));
        }
        if !row.note.is_empty() {
            items.push(text("row-note", &row.note, area(number + 1, 1 + 4 * parts, 1, 1)));
        }
    }
    let legend = grid.legend();
    // The element can turn the hatching off, and that part of the legend with it.
    let rest = legend.strip_prefix(Grid::HATCHED).map_or(&*legend, |rest| rest.strip_prefix(" · ").unwrap_or(rest));
    let hatched = &legend[..legend.len() - rest.len()];
    let legend = vec![element("span", "hatched", vec![hatched.into()]), rest.into()];
    html! {
        <>
            if !grid.rows.is_empty() {
                <div class="grid" role="group" aria-label={grid.title.clone()} data-css={format!("--columns:{};--least:{least}px", 4 * parts)}>{ for items }</div>
            }
            if !grid.beside.is_empty() {
                { strip(grid.beside_label(), &grid.beside, selection) }
            }
            if hatched.len() + rest.len() > 0 { { element("p", "legend", legend) } }
        </>
    }
}

pub fn graph(graph: &Graph, selection: &Selection) -> Html {
    let (width, height) = graph.size;
    let text =
        |(x, y): (i32, i32), text: &str| html! { <text x={x.to_string()} y={y.to_string()}>{ shown(text) }</text> };
    let edge = |edge: &GraphEdge| {
        let color = edge.hue.map(|hue| format!("oklch(62% 0.12 {hue})"));
        html! {
            <g class={classes!(edge.faulty.then_some("faulty"))} {color}>
                <path class={classes!(edge.dashed.then_some("dashed"))} d={edge.path()} />
                <path class="head" d={edge.arrowhead()} />
                if !edge.label.is_empty() { { text(edge.label_at, &edge.label) } }
            </g>
        }
    };
    let node = |GraphNode { corner: (x, y), size: (width, height), cell: found }: &GraphNode| {
        cell(found, format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px"), selection)
    };
    html! {
        <div class="graph" role="group" aria-label={graph.title.clone()} data-css={format!("width:{width}px;height:{height}px")}>
            <svg aria-hidden="true">{ for graph.edges.iter().map(edge) }{ for graph.texts.iter().map(|(at, found)| text(*at, found)) }</svg>
            { for graph.nodes.iter().map(node) }
        </div>
    }
}

pub fn strips(strips: &[Strip], selection: &Selection) -> Html {
    element(
        "div",
        "strips",
        strips.iter().take(MOST_STRIP_CELLS).map(|found| strip(&found.label, &found.cells, selection)).collect(),
    )
}

fn strip(label: &str, cells: &[Cell], selection: &Selection) -> Html {
    let each = |found: &Cell| cell(found, format!("--width:{}", found.columns), selection);
    let mut first: Vec<Html> = cells.iter().take(MOST_STRIP_CELLS).map(each).collect();
    if cells.len() > MOST_STRIP_CELLS {
        first.push(element("span", "quiet", vec![format!("and {} more", cells.len() - MOST_STRIP_CELLS).into()]));
    }
    let heading = (!label.is_empty()).then(|| element("span", "row-label", vec![shown(label)]));
    group("div", "strip", label, vec![heading.unwrap_or_default(), element("div", "", first)])
}

fn cell(cell: &Cell, place: String, selection: &Selection) -> Html {
    let class = classes!(
        "cell",
        match cell.kind {
            CellKind::Value => None,
            CellKind::SystemValue => Some("system"),
            CellKind::Free => Some("free"),
        },
        cell.fault.as_ref().map(|_| "faulty"),
        cell.target.filter(|target| selection.related.contains(target)).map(|_| "related"),
    );
    let mut body = Vec::new();
    let count = cell.bands().len();
    for (band, &unused) in cell.bands().iter().enumerate() {
        let dynamic = if band + 1 == count { cell.dynamic } else { 0 };
        let lane = |column: u32| {
            let marks = [unused, dynamic].map(|mask| usize::from(mask >> column & 1));
            element("i", ["", "unused", "dynamic", "unused dynamic"][marks[0] + 2 * marks[1]], Vec::new())
        };
        if unused | dynamic != 0 {
            let css = format!("--band:{band};--bands:{count}");
            body.push(html! { <span class="lanes" data-css={css}>{ for (0..cell.columns.min(8)).map(lane) }</span> });
        }
    }
    let (label, detail) = (breakable(&cell.label), breakable(&cell.detail));
    body.push(element("b", "", label.0));
    body.push(element("small", "", detail.0));
    body.extend(cell.fault.iter().map(|fault| element("small", "fault", vec!["✕ ".into(), shown(fault)])));
    let css = format!("{place};--hue:{};--word:{}", cell.hue, label.1.max(detail.1));
    match cell.target {
        Some(target) => html! {
            <button type="button" {class} data-css={css} aria-pressed={(selection.current == Some(target)).to_string()} onclick={selection.on_click(target)}>
                { for body }
            </button>
        },
        None => html! { <div {class} data-css={css}>{ for body }</div> },
    }
}

/// Lets a name wrap between its words. Gives the length of the longest too, from 1 to [`LONGEST_WORD`].
pub fn breakable(name: &str) -> (Vec<Html>, usize) {
    let (name, mut pieces) = (printable(name), Vec::new());
    let (mut start, mut previous, mut word, mut longest) = (0, ' ', 0, 1);
    for (index, character) in name.char_indices().take(256) {
        let is_hump = previous.is_lowercase() && character.is_uppercase();
        if matches!(previous, '_' | '.' | '<' | '…') || character == '[' || is_hump {
            pieces.extend([name[start..index].into(), element("wbr", "", Vec::new())]);
            (start, word) = (index, 0);
        }
        word = if character == ' ' { 0 } else { word + 1 };
        (previous, longest) = (character, longest.max(word));
    }
    pieces.push(name[start..].into());
    (pieces, longest.min(LONGEST_WORD))
}
