//! Paints grids and strips as buttons.

use dxlens::{
    listing::printable,
    view::{
        paint::html::markup::{self, Item, MOST_STRIP_CELLS},
        shape::{Cell, Graph, GraphEdge, GraphNode, Grid, Strip},
    },
};
use yew::prelude::*;

use super::{Selection, element, group, shown};

pub fn grid(grid: &Grid, selection: &Selection) -> Html {
    let mut items = Vec::new();
    let css = markup::lay_out(grid, &mut |item, place| {
        items.push(match item {
            Item::Label(class, text) => html! { <span {class} data-css={place}>{ shown(text) }</span> },
            Item::Cell(found) => cell(found, place, selection),
        })
    });
    let legend = grid.legend();
    let (hatched, rest) = markup::split_legend(&legend);
    html! {
        <>
            if !grid.rows.is_empty() {
                <div class="grid" role="group" aria-label={grid.title.clone()} data-css={css}>{ for items }</div>
            }
            if !grid.beside.is_empty() {
                { strip(grid.beside_label(), &grid.beside, selection) }
            }
            if !legend.is_empty() { { element("p", "legend", vec![element("span", "hatched", vec![hatched.into()]), rest.into()]) } }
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
        markup::cell_class(cell),
        cell.fault.as_ref().map(|_| "faulty"),
        cell.target.filter(|target| selection.related.contains(target)).map(|_| "related"),
    );
    let mut body = Vec::new();
    markup::lanes(cell, &mut |css, lanes| {
        body.push(html! { <span class="lanes" data-css={css}>{ for lanes.into_iter().map(|lane| element("i", lane, Vec::new())) }</span> });
    });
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

/// Lets a name wrap between its words. Gives the length of the longest too.
pub fn breakable(name: &str) -> (Vec<Html>, usize) {
    let (name, mut all) = (printable(name), Vec::new());
    let (pieces, longest) = markup::words(&name);
    for piece in pieces {
        all.extend([piece.into(), element("wbr", "", Vec::new())]);
    }
    all.pop();
    (all, longest)
}
