//! The views of one shader, one after another, for a reader who cannot click.

use super::{buffers, code, messages, overview, root_signature, scene::Scene, signatures};
use crate::{
    model::{Shader, program::Program},
    view::{
        shape::Figure,
        subject::{self, describe, source},
    },
};

/// What `dxlens inspect` prints.
pub fn report<'a>(shader: &'a Shader, program: Option<&Program>) -> Figure<'a> {
    // A library's tables are not those of any one entry.
    let is_library = shader.entries.first().is_some_and(|entry| entry.bindings.is_some() || entry.features.is_some());
    let scene = Scene::of_shader(shader, if is_library { shader.entries.len() } else { 0 });
    let mut top = vec![overview::verdict(&scene), Figure::Facts(describe::build(shader, None))];
    top.extend(shader.entries.is_empty().then(|| Figure::Facts(describe::state(shader, None))));
    let mut figures = vec![Figure::card(&describe::kind(shader, None), "", top)];
    for (position, entry) in shader.entries.iter().enumerate() {
        let (scene, state) = (Scene::of_shader(shader, position), Figure::Facts(describe::state(shader, Some(entry))));
        figures.push(Figure::card(&describe::entry_name(entry), &entry.stage.to_string(), vec![state]));
        figures.extend(signatures::cards(&scene, true, true));
        figures.extend(overview::ports(&scene));
    }
    figures.extend(overview::tables(&scene));
    if !shader.buffers.is_empty() {
        figures.extend(buffers::view(&scene));
    }
    figures.extend(Figure::table_card(source::table(shader)));
    figures.extend(root_signature::sections(&scene));
    if let Some(program) = program {
        figures.push(Figure::card("Program", "", vec![Figure::Facts(subject::code::facts(shader, program, true))]));
        let cost = program.cost.as_ref().map(|own| vec![Figure::Facts(subject::cost::facts(own))]);
        figures.extend(cost.map(|body| Figure::card(subject::cost::TITLE, subject::cost::CAVEAT, body)));
        figures.extend(code::tables(&scene, program));
    }
    figures.push(Figure::Status { label: "Diagnostics", body: vec![messages::diagnostics(&scene, false)] });
    Figure::Stack(figures)
}
