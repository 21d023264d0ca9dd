//! What Signatures and Buffers say about placements. The lean build has none of it.

use super::scene::Scene;
use crate::view::{
    shape::{Facts, Figure, Style, Table, Target},
    subject::{
        buffers, packing,
        placement::{Elements, Fields, Proposal, Why},
    },
};

/// All that is added to one card.
#[derive(Default)]
pub struct Remarks<'a> {
    moves: Vec<String>,
    /// Those of the selection.
    facts: Facts,
    /// Where the compilers differ, and Tighten.
    pub figures: Vec<Figure<'a>>,
}

/// For each row of a table, why it was moved, if it was.
fn moves(whys: impl Iterator<Item = Option<Why>>) -> Vec<String> {
    whys.map(|why| why.filter(|why| why.is_moved).map(|why| why.text).unwrap_or_default()).collect()
}

fn advice<'a>(scene: &Scene<'a>, note: Option<String>, tighter: Option<Proposal>) -> Vec<Figure<'a>> {
    let fold = |Proposal { saving, advice, code, .. }| {
        // In print, a fold has no summary.
        let start = if scene.is_live { "In" } else { "Tighten: in" };
        let snippet = Figure::Snippet { caption: format!("{start} this order it takes {saving}. {advice}"), code };
        Figure::fold(&format!("Tighten: {saving}"), false, snippet)
    };
    // A diagram in someone's page teaches one compiler's layout.
    note.filter(|_| !(scene.alone && scene.is_live)).map(Figure::Note).into_iter().chain(tighter.map(fold)).collect()
}

/// `advises` adds the figures, for which the overview has no room.
impl<'a> Remarks<'a> {
    pub fn of_signature(scene: &Scene<'a>, section: packing::Section<'a>, advises: bool) -> Self {
        let Some(all) = (!cfg!(dxlens_lean) && !scene.is_brief).then(|| Elements::new(scene.shader, section)).flatten()
        else {
            return Self::default();
        };
        let mut facts = Facts::default();
        if let Some(element) = section.selected(scene.selection) {
            facts.maybe("Why here", all.why(element).map(|why| why.text));
            all.elsewhere(element).iter().for_each(|(name, place)| facts.add(&format!("With {name}"), place));
        }
        let figures = if advises { advice(scene, all.note(), all.tighten()) } else { Vec::new() };
        Self { moves: moves(section.elements().map(|own| all.why(own.1))), facts, figures }
    }

    pub fn of_buffer(scene: &Scene<'a>, section: &buffers::Section<'_>, advises: bool) -> Self {
        let Some(all) = (!cfg!(dxlens_lean) && !scene.is_brief).then(|| Fields::new(section)).flatten() else {
            return Self::default();
        };
        let mut facts = Facts::default();
        if let (Some(_), Some(Target::Field(_, position))) = (section.selected(scene.selection), scene.selection) {
            facts.maybe("Why here", all.why(position).map(|why| why.text));
            all.elsewhere(position).iter().for_each(|(name, at)| facts.add(&format!("Offset with {name}"), at));
        }
        let figures = if advises { advice(scene, all.note(), all.tighten()) } else { Vec::new() };
        Self { moves: moves((0..section.members.len()).map(|position| all.why(position))), facts, figures }
    }

    /// The table, with a column that says why.
    pub fn in_table(&self, mut table: Table) -> Table {
        if !cfg!(dxlens_lean) && self.moves.iter().any(|text| !text.is_empty()) {
            table.columns.push(("Why here", Style::Text));
            table.rows.iter_mut().zip(&self.moves).for_each(|(row, text)| row.cells.push(text.clone()));
        }
        table
    }

    /// The selection's facts, with these after its register.
    pub fn in_facts(&self, mut facts: Facts) -> Facts {
        if !cfg!(dxlens_lean) {
            let after = facts.0.iter().position(|fact| fact.label == "Register").map_or(facts.0.len(), |at| at + 1);
            facts.0.splice(after..after, self.facts.0.iter().cloned());
        }
        facts
    }
}
