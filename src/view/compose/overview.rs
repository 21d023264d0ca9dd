//! What the shader is, whether it will load, its state, its packing and its bindings.

use super::{bindings, buffers, messages, placement::Remarks, scene::Scene, signatures};
use crate::{
    base::words::counted,
    format::container::PartName,
    model::Form,
    view::{
        shape::{Figure, Pane, Split, Target},
        subject::{buffers::small_cbuffer, cost, describe, library, work_graph},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let state = Figure::Facts(describe::state(scene.shader, scene.entry()));
    let is_pdb = scene.shader.form == Form::Pdb && !scene.shader.has_errors();
    let answer = scene.pairing().filter(|_| is_pdb).unwrap_or_else(|| verdict(scene));
    let body = vec![answer, messages::diagnostics(scene, true), state];
    let mut figures = vec![Figure::Status { label: "Status", body }];
    if !cfg!(dxlens_lean) {
        figures.extend(entries(scene));
        figures.extend(ports(scene));
    }
    figures.extend(diagrams(scene));
    figures.extend(tables(scene));
    if !cfg!(dxlens_lean) {
        figures.extend(cost(scene));
    }
    figures.push(build(scene));
    figures
}

pub fn verdict<'a>(scene: &Scene<'a>) -> Figure<'a> {
    let describe::Verdict { severity, headline, reason } = describe::verdict(scene.shader);
    Figure::Verdict { severity, headline: [headline, "."].concat(), reason }
}

/// A library's entry points, and its work graph.
pub fn entries<'a>(scene: &Scene<'a>) -> Option<Figure<'a>> {
    let count = scene.shader.entries.len();
    let mut cards = Vec::from_iter(work_graph::graph(scene.shader).map(|graph| Figure::graph_card(graph, Vec::new())));
    if count > 1 {
        let table = Figure::table(describe::entries(scene.shader));
        cards.push(Figure::card("Entry points", &counted(count, "entry"), vec![table]));
    }
    let current = Some(Target::Entry(scene.entry));
    (!cards.is_empty()).then_some(Figure::Lit { current, related: Vec::new(), body: cards })
}

pub fn ports<'a>(scene: &Scene<'a>) -> Option<Figure<'a>> {
    Figure::table_card(work_graph::ports(scene.entry()?.state.node.as_ref()?))
}

/// The signatures, and a small cbuffer in the room under the second of two.
fn diagrams<'a>(scene: &Scene<'a>) -> Option<Figure<'a>> {
    let mut cards = signatures::cards(scene, true, false);
    if let Some(section) = small_cbuffer(scene.shader).filter(|_| cards.len() <= 2) {
        let mut last = cards.split_off(cards.len().min(1));
        let remarks = Remarks::of_buffer(scene, &section, false);
        last.push(buffers::card(scene, &section, &remarks, Figure::InWords(remarks.in_table(section.table()))));
        cards.push(Figure::Stack(last));
    }
    (!cards.is_empty()).then(|| signatures::lit(scene, Figure::Columns(Split::Free, cards)))
}

/// The bindings, and a library's subobjects and functions.
pub fn tables<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let mut cards = Vec::from_iter((!scene.shader.bindings.is_empty()).then(|| bindings::card(scene, false)));
    if !cfg!(dxlens_lean) {
        cards.extend(Figure::table_card(library::subobjects(scene.shader)));
        cards.extend(Figure::table_card(library::functions(scene.shader)));
    }
    cards
}

/// An embedded Overview has none, since the lean build could not draw it.
fn cost<'a>(scene: &Scene<'a>) -> Option<Figure<'a>> {
    /// Larger code would hold up the page.
    const QUICK: usize = 48 << 10;
    let file = scene.file.filter(|_| {
        !(scene.alone && scene.is_live) && scene.shader.form == Form::Whole && scene.shader.profile.is_some()
    })?;
    let code =
        [PartName::DXIL, PartName::SHEX, PartName::SHDR].into_iter().find_map(|name| scene.shader.find_part(name));
    let body = if scene.is_live && !file.is_decoded() {
        Figure::Pane(Pane::Cost { is_quick: code.map_or(scene.shader.size, |own| own.size) <= QUICK })
    } else {
        Figure::Facts(cost::facts(file.cost().ok()?))
    };
    Some(Figure::card(cost::TITLE, cost::CAVEAT, vec![body]))
}

fn build<'a>(scene: &Scene<'a>) -> Figure<'a> {
    let mut body = vec![Figure::Facts(describe::build(scene.shader, scene.entry()))];
    let stored = scene.entry().map(|entry| describe::properties(&entry.properties));
    if let Some(table) = stored.filter(|table| !table.rows.is_empty()) {
        body.push(Figure::fold(&table.title.clone(), false, Figure::table(table)));
    }
    Figure::card("Build", "", body)
}
