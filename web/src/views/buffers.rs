//! Each buffer on its rows, where a C struct would differ, and structs that match it.

use dxlens::render::{
    Table, Target,
    buffers::{self, Section},
    structs::{self, Language},
};
use yew::prelude::*;

use super::Scene;
use crate::route::Route;
use crate::widgets::{self, CopyButton, card};

/// With more buffers than this, one is shown at a time.
const MOST_AT_ONCE: usize = 8;

pub fn view(scene: &Scene) -> Html {
    let shader = scene.shader();
    if shader.buffers.is_empty() {
        return widgets::empty(buffers::why_empty(shader));
    }
    let picked = match scene.route.selection {
        Some(Target::Buffer(index)) => Some(index),
        Some(Target::Field(index, _)) if shader.buffers.len() > MOST_AT_ONCE => Some(index),
        _ => None,
    };
    let picked = picked.filter(|&index| index < shader.buffers.len());
    let picked = picked.or((shader.buffers.len() > MOST_AT_ONCE).then_some(0));
    let chip = |(index, buffer)| {
        let (pressed, onclick) = (picked == Some(index), scene.go(scene.route.toggled(Target::Buffer(index))));
        html! { <button type="button" class="chip" aria-pressed={pressed.to_string()} {onclick}>{ widgets::shown(&buffers::title(shader, buffer)) }</button> }
    };
    let shown = picked.map_or(0..shader.buffers.len(), |index| index..index + 1);
    let section = |section: Section| {
        html! { <key={section.index}>{ diagram_card(scene, &section, more(scene, &section)) }</> }
    };
    html! {
        <div class="stack">
            if shader.buffers.len() > 1 {
                <p class="toolbar" role="group" aria-label="Buffers">{ for shader.buffers.iter().enumerate().map(chip) }</p>
            }
            <>{ for shown.filter_map(|index| Section::new(shader, index)).map(section) }</>
        </div>
    }
}

/// A buffer's diagram, with `more` beside or under it.
pub fn diagram_card(scene: &Scene, section: &Section, more: Html) -> Html {
    let grid = section.grid();
    let selected = section.selected(scene.route.selection);
    let details = selected.map(|member| widgets::details(&member.path, &section.facts(member), scene.uses_link()));
    let body = match section.why_no_fields() {
        Some(reason) => html! { <p class="quiet">{ reason }</p> },
        None => html! {
            <div class="columns buffer">
                <div class="stack">{ widgets::grid(&grid, &scene.selection()) }{ details }</div>
                { more }
            </div>
        },
    };
    card(&grid.title, &grid.note, body)
}

fn more(scene: &Scene, section: &Section) -> Html {
    let table = |table: Table| widgets::table(table, scene.selection(), false, Html::default());
    let differences = section.differences();
    let code = |language: Language| {
        let text = AttrValue::from(structs::source(section.shader, std::slice::from_ref(section.buffer), language));
        let what = format!("{} struct", language.title());
        html! {
            <details open={scene.route.structs && matches!(language, Language::Cpp)}>
                <summary>{ &what }</summary>
                <CopyButton text={text.clone()} what={what.clone()} />
                <pre tabindex="0" role="group" aria-label={what}>{ text }</pre>
            </details>
        }
    };
    html! {
        <div class="stack">
            if differences.rows.is_empty() {
                <p>{ widgets::severity_mark(None) }{ "A plain C struct with the same fields has the same offsets." }</p>
            } else {
                <details open={!scene.alone}><summary>{ differences.title.clone() }</summary>{ table(differences) }</details>
            }
            <details><summary>{ "Fields as a table" }</summary>{ table(section.table()) }</details>
            if cfg!(feature = "full") {
                { code(Language::Cpp) }
                { code(Language::Rust) }
            } else {
                <p><button type="button" class="link" onclick={scene.go(Route { structs: true, ..scene.route })}>{ "C++ and Rust structs…" }</button></p>
            }
        </div>
    }
}
