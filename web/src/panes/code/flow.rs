//! The flow graph of the function around the current line.

use dxlens::view::{
    shape::Target,
    subject::{flow, highlight, loops::Loops},
};
use yew::prelude::*;

use super::Listed;
use crate::widgets::{self, PanZoom, Selection, card};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub listed: Listed,
    pub line: usize,
    pub select: Callback<Target>,
}

#[component]
pub fn FlowPane(Props { listed, line, select }: &Props) -> Html {
    let program = &listed.code().program;
    let instruction = highlight::instruction_from(program, *line).min(program.instructions.len().saturating_sub(1));
    let (position, block) = program.block_of(instruction).unwrap_or_default();
    let function = program.functions.get(position);
    let (fits, wants_part) = (function.is_some_and(flow::fits), use_state_eq(|| false));
    let centre = if fits { Some(0) } else { wants_part.then_some(block) };
    let graph = use_memo((listed.clone(), position, centre), |_| Some(flow::graph(program, function?, centre?)));
    let loops = use_memo((listed.clone(), position), |_| Loops::of(program, function.filter(|_| !fits)?));
    let Some(function) = function else { return widgets::empty("No function has a body, so there is no flow graph.") };
    let too_large = format!("Its {} blocks are too many to draw. ", function.blocks.len());
    let offer = |label: &str, is_part: bool| {
        let wants_part = wants_part.setter();
        widgets::button("link", None, Callback::from(move |_| wants_part.set(is_part)), label.into())
    };
    let near = offer("Show the neighbourhood of the current block", true);
    let (graph, current, more) = match (&*graph, &*loops) {
        (Some(graph), loops) => {
            let back = loops.as_ref().map(|_| offer("Show the loops", false));
            (
                graph,
                flow::target(program, function, block),
                html! { <>{ "These are the nearest. Click one to move there. " }{ back }</> },
            )
        }
        (None, Some(loops)) => {
            (&loops.graph, loops.target(block), html! { <>{ "Those between its loops are folded. " }{ near }</> })
        }
        (None, None) => return card(&format!("Flow of {}", function.name), "", html! { <p>{ too_large }{ near }</p> }),
    };
    let focus = graph
        .nodes
        .iter()
        .find(|node| node.cell.target == current)
        .map(|node| (node.corner.0 + node.size.0 / 2, node.corner.1 + node.size.1 / 2));
    let body = html! {
        <>
            if !fits { <p class="quiet">{ too_large }{ more }</p> }
            <PanZoom size={graph.size} focus={focus.unwrap_or_default()} label={graph.title.clone()}>
                { widgets::graph(graph, &Selection { current, related: Vec::new(), select: select.clone() }) }
            </PanZoom>
        </>
    };
    card(&graph.title, &graph.note, body)
}
