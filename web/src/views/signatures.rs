//! The packing diagram of each signature, and the same data as a table.

use dxlens::render::packing::{self, Section};
use yew::prelude::*;

use super::Scene;
use crate::widgets::{self, card};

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
    let details = selected.map(|element| widgets::details(&element.label(), &section.facts(element), Html::default()));
    card(&grid.title, &grid.note, html! { <>{ widgets::grid(&grid, &scene.selection()) }{ details }</> })
}
