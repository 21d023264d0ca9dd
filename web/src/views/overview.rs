//! What the shader is, whether it will load, its state, its packing and its bindings.

use dxlens::{
    Severity,
    render::{Target, View, buffers::small_cbuffer, counted, describe, library, packing, text, work_graph},
};
use yew::prelude::*;

use super::{Scene, bindings, buffers, signatures};
use crate::widgets::{self, Selection, card, severity_mark};

pub fn view(scene: &Scene) -> Html {
    let (shader, entry) = (scene.shader(), scene.entry());
    let verdict = describe::verdict(shader);
    let properties = entry.map(|entry| describe::properties(&entry.properties)).filter(|table| !table.rows.is_empty());
    html! {
        <div class="stack">
            <section class="card status" role="group" aria-label="Status">
                <p class={classes!("verdict", verdict.severity.map_or("ok", Severity::name))}>
                    <strong>{ severity_mark(verdict.severity) }{ verdict.headline }{ ". " }</strong>{ verdict.reason }
                </p>
                { diagnostics(scene) }
                { widgets::facts(&describe::state(shader, entry)) }
            </section>
            { entries(scene) }
            { entry.and_then(|entry| entry.state.node.as_ref()).map(|node| widgets::table_card(work_graph::ports(node), scene.selection())) }
            { diagrams(scene) }
            if !shader.bindings.is_empty() {
                { bindings::table_card(scene, false) }
            }
            { for [library::subobjects(shader), library::functions(shader)].map(|table| widgets::table_card(table, scene.selection())) }
            { card("Build", "", html! {
                <>
                    { widgets::facts(&describe::build(shader, entry)) }
                    if let Some(table) = properties {
                        <details>
                            <summary>{ table.title.clone() }</summary>
                            { widgets::table(table, scene.selection(), false, Html::default()) }
                        </details>
                    }
                </>
            }) }
        </div>
    }
}

/// The signatures, and a small cbuffer in the room under the second of two.
fn diagrams(scene: &Scene) -> Html {
    let sections = scene.entry().map(packing::sections).unwrap_or_default();
    let mut cards: Vec<Html> = sections.iter().map(|section| signatures::diagram_card(scene, section)).collect();
    if let Some(section) = small_cbuffer(scene.shader()).filter(|_| cards.len() <= 2) {
        let above = cards.split_off(cards.len().min(1));
        cards.push(
            html! { <div class="stack">{ for above }{ buffers::diagram_card(scene, &section, Html::default()) }</div> },
        );
    }
    html! { if !cards.is_empty() { <div class="columns">{ for cards }</div> } }
}

pub fn diagnostics(scene: &Scene) -> Html {
    const MOST_SHOWN: usize = 50;
    // The verdict above already explains the digest, which lies at byte 4.
    let mut all =
        scene.shader().diagnostics.iter().filter(|found| found.offset != Some(4) || found.severity == Severity::Error);
    let item = |found: &dxlens::Diagnostic| {
        let link = found.offset.map(|offset| scene.link("Show the byte", View::Container, Target::Bytes(offset, 1)));
        widgets::message(found.severity, html! { <>{ text::diagnostic(found) }{ " " }{ link }</> })
    };
    let items: Vec<Html> = all.by_ref().take(MOST_SHOWN).map(item).collect();
    let more = all.count();
    html! {
        if !items.is_empty() {
            <ul class="messages">
                { for items }
                if more > 0 { <li class="quiet">{ format!("and {more} more, in the JSON report") }</li> }
            </ul>
        }
    }
}

fn entries(scene: &Scene) -> Html {
    let count = scene.shader().entries.len();
    let selection = Selection { current: Some(Target::Entry(scene.route.entry)), ..scene.selection() };
    html! {
        <>
            if let Some(graph) = work_graph::graph(scene.shader()) {
                { card(&graph.title, &graph.note, html! { <div class="scroll">{ widgets::graph(&graph, &selection) }</div> }) }
            }
            if count > 1 {
                { card("Entry points", &counted(count, "entry"), widgets::table(describe::entries(scene.shader()), selection, false, Html::default())) }
            }
        </>
    }
}
