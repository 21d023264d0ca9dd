//! The packing diagram of each signature, and the same data as a table.

use dxlens::render::{
    Target, View,
    packing::{self, Section},
};
use yew::prelude::*;

use super::Scene;
use crate::widgets::{self, card};

/// The least that a row of a signature part takes.
const ROW_BYTES: usize = 24;

pub fn view(scene: &Scene) -> Html {
    let sections = scene.entry().map(packing::sections).unwrap_or_default();
    if sections.is_empty() {
        return widgets::empty(packing::why_empty(scene.entry()));
    }
    let table = |section: &Section| {
        html! {
            <details class="card">
                <summary>{ format!("{} as a table", section.title()) }</summary>
                { widgets::table(section.table(), scene.selection(), false, Html::default()) }
            </details>
        }
    };
    html! {
        <div class="stack">
            <div class="columns">{ for sections.iter().map(|section| diagram_card(scene, section)) }</div>
            if !scene.alone { { for sections.iter().map(table) } }
        </div>
    }
}

pub fn diagram_card(scene: &Scene, section: &Section) -> Html {
    let grid = section.grid();
    let selected = section.selected(scene.route.selection);
    let details = selected.map(|element| {
        let stored = element.part.as_ref().zip(element.offset);
        let bytes = stored.map(|(part, offset)| {
            scene.link(&format!("bytes in {part}"), View::Container, Target::Bytes(offset, ROW_BYTES))
        });
        widgets::details(&element.label(), &section.facts(element), html! { <>{ scene.uses_link() }{ bytes }</> })
    });
    card(&grid.title, &grid.note, html! { <>{ widgets::grid(&grid, &scene.selection()) }{ details }</> })
}
