//! The two ends of a pipeline: the input layout before its stages, and the targets after them.

use super::scene::Scene;
use crate::{
    analysis::Check,
    back::structs::input_layout,
    base::{Severity, d3d::ShaderKind},
    model::{Entry, Format, Shader},
    view::{
        shape::{Figure, Graph},
        subject::{input_layout as layout, pipeline::stage, targets},
    },
};

/// Makes the card of a picture, with more under it.
type Card<'c> = &'c dyn Fn(Graph, Vec<Figure<'static>>) -> Figure<'static>;

fn generated(entry: &Entry) -> Option<Figure<'static>> {
    let caption = "These feed the shader, with every input at its full width in one buffer.".into();
    let code = Figure::Program { what: "the input layout", language: "cpp", caption, code: input_layout(entry)? };
    Some(Figure::fold("A vertex struct and an input layout for this shader", false, code))
}

/// What the Signatures view has under a vertex shader's.
pub fn offer(scene: &Scene<'_>) -> Option<Figure<'static>> {
    generated(scene.entry().filter(|_| scene.is_live && !scene.alone && scene.shader.format != Format::D3d9)?)
}

/// The input layout. Where there is none, or it has an error, one that would serve is offered.
pub fn input(shaders: &[&Shader], check: &Check, card: Card<'_>) -> Vec<Figure<'static>> {
    let Some(state) = &check.state else { return Vec::new() };
    let vertex = stage(shaders, check, ShaderKind::VERTEX);
    let is_wrong = check.faults.iter().any(|own| own.severity == Severity::Error && own.rule.starts_with("input-"));
    let offer = vertex.filter(|_| is_wrong || state.layout.is_none()).and_then(|own| generated(own.1));
    match &state.layout {
        Some(own) => {
            let more = [Figure::Note(layout::pairing(own)), Figure::InWords(layout::table(own, vertex))];
            vec![card(layout::graph(own, vertex), more.into_iter().chain(offer).collect())]
        }
        None => Vec::from_iter(offer.map(|offer| Figure::card("Input layout", "none was checked", vec![offer]))),
    }
}

/// The targets, if any format was given.
pub fn output(shaders: &[&Shader], check: &Check, card: Card<'_>) -> Vec<Figure<'static>> {
    let pixel = stage(shaders, check, ShaderKind::PIXEL);
    let given = check.state.as_ref().and_then(|state| targets::Section::new(check, state, pixel));
    Vec::from_iter(given.map(|own| card(own.graph(), vec![Figure::InWords(own.table())])))
}

/// How to get a root signature that cannot be read.
pub fn saving(check: &Check) -> Option<Figure<'static>> {
    let (caption, code) =
        ("These lines save the root signature as a file.".into(), check.state.as_ref()?.save_root_signature.clone()?);
    Some(Figure::Program { what: "the lines that save the root signature", language: "cpp", caption, code })
}

/// What a terminal says: which layout and structs were taken, and its elements if one has a fault.
pub fn report(check: &Check) -> Vec<Figure<'static>> {
    let Some(own) = check.state.as_ref().and_then(|state| state.layout.as_ref()) else { return Vec::new() };
    let table = own.elements.iter().any(|own| !own.faults.is_empty()).then(|| Figure::table(layout::table(own, None)));
    [Figure::Note(layout::pairing(own))].into_iter().chain(table).collect()
}
