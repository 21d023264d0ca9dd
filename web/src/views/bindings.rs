//! The table of bindings, and the map of the registers that they take.

use dxlens::render::{Target, View, bindings, counted};
use yew::prelude::*;

use super::Scene;
use crate::{
    route::Route,
    widgets::{self, card},
};

pub fn view(scene: &Scene) -> Html {
    let shader = scene.shader();
    if shader.bindings.is_empty() {
        return widgets::empty(bindings::why_empty(shader));
    }
    html! {
        <div class="stack">
            { table_card(scene, true) }
            { card("Registers taken", "by class and space", widgets::strips(&bindings::register_map(shader), &scene.selection())) }
        </div>
    }
}

pub fn table_card(scene: &Scene, filter: bool) -> Html {
    let shader = scene.shader();
    let selected = match scene.route.selection {
        Some(Target::Binding(index)) => shader.bindings.get(index),
        _ => None,
    };
    let details = selected.map(|binding| {
        widgets::details(
            &binding.label(),
            &bindings::facts(binding),
            html! { <>{ scene.uses_link() }{ buffer_link(scene) }</> },
        )
    });
    let table = widgets::table(
        bindings::table(shader, scene.entry(), &scene.pipeline_shaders()),
        scene.selection(),
        filter,
        details.unwrap_or_default(),
    );
    let stripped = if shader.reflection { "" } else { " · names stripped" };
    card("Bindings", &(counted(shader.bindings.len(), "binding") + stripped), table)
}

/// Leads from the selected binding to its layout.
fn buffer_link(scene: &Scene) -> Html {
    let mut bindings = scene.shader().buffers.iter().map(|buffer| buffer.binding.map(Target::Binding));
    let Some(index) = bindings.position(|binding| binding == scene.route.selection).filter(|_| !scene.alone) else {
        return Html::default();
    };
    let route = Route { view: View::Buffers, selection: Some(Target::Buffer(index)), ..scene.route };
    html! { <button type="button" class="link" onclick={scene.go(route)}>{ "Show its layout" }</button> }
}
