//! Each buffer on its rows, where a C struct would differ, and structs that match it.

use super::{placement::Remarks, scene::Scene};
use crate::{
    analysis::layout,
    view::{
        shape::{Choice, Figure, Pane, Split, Target},
        subject::buffers::Section,
    },
};

/// With more buffers than this, the page opens one at a time.
const MOST_AT_ONCE: usize = 8;

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let (shader, count) = (scene.shader, scene.shader.buffers.len());
    if count == 0 {
        return vec![Figure::Empty(layout::why_empty(shader).into())];
    }
    let are_many = scene.is_live && count > MOST_AT_ONCE;
    let picked = match scene.selection {
        Some(Target::Buffer(index)) => Some(index),
        Some(Target::Field(index, _)) if are_many => Some(index),
        _ => None,
    };
    let picked = picked.filter(|&index| index < count).or(are_many.then_some(0));
    let choice = |(index, buffer)| Choice {
        label: layout::title(shader, buffer),
        target: Target::Buffer(index),
        is_chosen: picked == Some(index),
    };
    let choices = shader.buffers.iter().enumerate().map(choice).collect();
    let mut figures = Vec::from_iter((count > 1).then_some(Figure::Choices { label: "Buffers", choices }));
    let shown = picked.map_or(0..count, |index| index..index + 1);
    for section in shown.filter_map(|index| Section::new(shader, index)) {
        let mut remarks = Remarks::of_buffer(scene, &section, true);
        let more = more(scene, &section, &mut remarks);
        figures.push(card(scene, &section, &remarks, more));
    }
    figures
}

/// A buffer's diagram, with `more` beside or under it.
pub fn card<'a>(scene: &Scene<'a>, section: &Section, remarks: &Remarks, more: Figure<'a>) -> Figure<'a> {
    let grid = section.grid();
    if let Some(reason) = section.why_no_fields() {
        return Figure::card(&grid.title, &grid.note, vec![Figure::Note(reason.into())]);
    }
    let (title, note, mut diagram) = (grid.title.clone(), grid.note.clone(), vec![Figure::Grid(grid)]);
    if let Some(member) = section.selected(scene.selection) {
        diagram.push(Figure::Details(scene.details(
            member.path.clone(),
            remarks.in_facts(section.facts(member)),
            None,
        )));
    }
    Figure::Card { title, note, body: vec![Figure::Columns(Split::Buffer, vec![Figure::Stack(diagram), more])] }
}

fn more<'a>(scene: &Scene<'a>, section: &Section, remarks: &mut Remarks<'a>) -> Figure<'a> {
    let differences = section.differences();
    let against_c = if differences.rows.is_empty() {
        let reason = "A plain C struct with the same fields has the same offsets.".into();
        Figure::Verdict { severity: None, headline: String::new(), reason }
    } else {
        Figure::fold(&differences.title.clone(), !scene.alone, Figure::table(differences))
    };
    let fields = Figure::fold("Fields as a table", false, Figure::table(remarks.in_table(section.table())));
    // The page leads with the answer. In print, the fields come straight under the buffer's heading.
    let advice = std::mem::take(&mut remarks.figures);
    let mut all = if scene.is_live { vec![against_c, fields] } else { vec![fields, against_c] };
    all.splice(if scene.is_live { 0..0 } else { 2..2 }, advice);
    all.push(Figure::Pane(Pane::Structs(section.index)));
    Figure::Stack(all)
}
