//! The packing diagram of each signature, and the same data as a table.

use super::{placement::Remarks, scene::Scene};
use crate::view::{
    shape::{Figure, Split, Target, View},
    subject::{
        code,
        packing::{self, Section},
    },
};

/// The least that a row of a signature part takes.
const ROW_BYTES: usize = 24;

fn sections<'a>(scene: &Scene<'a>) -> Vec<Section<'a>> {
    let mut sections = scene.entry().map(packing::sections).unwrap_or_default();
    sections.retain(|section| scene.signature.is_none_or(|kind| kind == section.kind));
    sections
}

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let cards = cards(scene, scene.alone, true);
    if cards.is_empty() {
        let lacking = scene.signature.map(|kind| ["This entry has no ", kind.name(), " signature."].concat());
        return vec![Figure::Empty(lacking.unwrap_or_else(|| packing::why_empty(scene.entry()).into()))];
    }
    let mut figures = vec![lit(scene, Figure::Columns(Split::Free, cards))];
    for section in sections(scene).iter().filter(|_| !scene.alone) {
        let table = Remarks::of_signature(scene, *section, false).in_table(section.table());
        figures.push(Figure::fold(&(section.title() + " as a table"), false, Figure::table(table)));
    }
    figures
}

/// Lights up the elements that the selected one depends on, or feeds.
pub fn lit<'a>(scene: &Scene<'a>, figure: Figure<'a>) -> Figure<'a> {
    let mut related = scene.entry().map(|entry| packing::related(entry, scene.selection)).unwrap_or_default();
    // Only DXC stores a table of that.
    if !cfg!(dxlens_lean)
        && let Some(Ok(hlsl)) = scene.hlsl.filter(|_| scene.entry().is_some_and(|entry| entry.dependencies.is_none()))
        && let Some(subject) = scene.selection.and_then(|target| code::declared(target, scene.entry))
    {
        related.extend(hlsl.related(scene.shader, scene.entry, subject).into_iter().map(|other| code::target(other).0));
    }
    Figure::Lit { current: scene.selection, related, body: vec![figure] }
}

/// A card for each signature. `in_words` is for where no table stands beside it.
pub fn cards<'a>(scene: &Scene<'a>, in_words: bool, advises: bool) -> Vec<Figure<'a>> {
    let card = |section: &Section<'a>| {
        let remarks = Remarks::of_signature(scene, *section, advises);
        let mut more = Vec::from_iter(in_words.then(|| Figure::InWords(remarks.in_table(section.table()))));
        if let Some(element) = section.selected(scene.selection) {
            let bytes = element.part.as_ref().zip(element.offset).and_then(|(part, offset)| {
                scene.link(&format!("bytes in {part}"), View::Container, Target::Bytes(offset, ROW_BYTES))
            });
            more.push(Figure::Details(scene.details(element.label(), remarks.in_facts(section.facts(element)), bytes)));
        }
        more.extend(remarks.figures);
        Figure::grid_card(section.grid(), more)
    };
    sections(scene).iter().map(card).collect()
}
