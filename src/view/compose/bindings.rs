//! The table of bindings, and the map of the registers that they take.

use super::scene::Scene;
use crate::{
    base::words::counted,
    view::{
        shape::{Details, Figure, Target, View},
        subject::bindings,
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    if scene.shader.bindings.is_empty() {
        return vec![Figure::Empty(bindings::why_empty(scene.shader).into())];
    }
    let map = Figure::Strips(bindings::register_map(scene.shader));
    vec![card(scene, true), Figure::card("Registers taken", "by class and space", vec![map])]
}

pub fn card<'a>(scene: &Scene<'a>, has_filter: bool) -> Figure<'a> {
    let shader = scene.shader;
    let table = bindings::table(shader, scene.entry(), &scene.pipeline, has_filter && scene.is_live);
    let note = counted(shader.bindings.len(), "binding") + if shader.reflection { "" } else { " · names stripped" };
    Figure::card("Bindings", &note, vec![Figure::Table { table, has_filter, details: details(scene) }])
}

fn details(scene: &Scene<'_>) -> Option<Details> {
    let Some(Target::Binding(index)) = scene.selection else { return None };
    let binding = scene.shader.bindings.get(index)?;
    let buffer = scene.shader.buffers.iter().position(|buffer| buffer.binding == Some(index));
    let layout = buffer.and_then(|buffer| scene.link("Show its layout", View::Buffers, Target::Buffer(buffer)));
    Some(scene.details(binding.label(), bindings::facts(binding), layout))
}
