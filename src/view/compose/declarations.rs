//! The overview of HLSL source: every diagram at once, so that all that is typed can be seen.

use super::{buffers, messages, overview, placement::Remarks, scene::Scene, signatures};
use crate::view::{
    shape::{Figure, Split, Target},
    subject::{buffers::sections, describe},
};

/// The rest are in the Buffers view.
const MOST_BUFFERS: usize = 8;

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let shader = scene.shader;
    let mut figures = Vec::from_iter(overview::entries(scene));
    figures.extend(overview::ports(scene));
    let mut cards = signatures::cards(scene, true, false);
    let is_selected = |index| matches!(scene.selection, Some(Target::Field(own, _)) if own == index);
    let shown = sections(shader).filter(|section| section.index < MOST_BUFFERS || is_selected(section.index));
    cards.extend(shown.map(|section| {
        let remarks = Remarks::of_buffer(scene, &section, false);
        buffers::card(scene, &section, &remarks, Figure::InWords(remarks.in_table(section.table())))
    }));
    figures.extend((!cards.is_empty()).then(|| signatures::lit(scene, Figure::Columns(Split::Free, cards))));
    if shader.buffers.len() > MOST_BUFFERS {
        figures.push(Figure::Note(format!("All {} buffers are in the Buffers view.", shader.buffers.len())));
    }
    figures.extend(overview::tables(scene));
    if figures.is_empty() && shader.entries.is_empty() && !shader.has_errors() {
        figures
            .push(Figure::Empty("Declare a struct, a cbuffer, a resource or an entry point to see its layout.".into()));
    }
    // Among a writer's own words, the diagrams speak for themselves.
    if scene.alone && shader.diagnostics.is_empty() {
        return figures;
    }
    // Last, so that a message which comes and goes does not move the diagrams.
    let state = Figure::Facts(describe::state(shader, scene.entry()));
    figures.push(Figure::Status {
        label: "Status",
        body: vec![overview::verdict(scene), messages::diagnostics(scene, true), state],
    });
    figures
}
