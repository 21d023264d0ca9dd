//! Two shaders side by side: the table of changes, and the changes on the diagrams.

use super::packing;
use crate::{
    analysis::{Change, Diff},
    base::{Severity, words::counted},
    model::Shader,
    view::shape::{Cell, Grid, Style, Table, TableRow, Target},
};

/// What became of the interface and of the code, and what was not compared.
pub fn verdict(diff: &Diff) -> (Option<Severity>, String) {
    let count = |test: fn(&Change) -> bool| diff.changes.iter().filter(|change| test(change)).count();
    let is_whole = diff.not_compared.is_empty();
    let (severity, interface) = match (count(|change| change.breaking), count(|change| change.interface)) {
        (_, 0) if diff.changes.is_empty() && is_whole => return (None, "No differences.".into()),
        (_, 0) if is_whole => (None, "The interface is the same.".into()),
        (_, 0) => {
            (Some(Severity::Warning), "The interface could be compared only in part, and that part is alike.".into())
        }
        (0, all) => {
            let none = if is_whole { "none" } else { "none that was found" };
            let text =
                format!("The interface has {}, and {none} would break the calling program.", counted(all, "change"));
            (Some(Severity::Warning), text)
        }
        (breaking, all) => {
            // A change with a note depends on the device, or on what the files cannot say.
            let verb = if count(|change| change.breaking && change.note.is_none()) > 0 { "would" } else { "may" };
            let text = format!(
                "The interface has {}, and {breaking} {verb} break the calling program.",
                counted(all, "change")
            );
            (Some(Severity::Error), text)
        }
    };
    let code = if count(|change| change.path.starts_with("program.") && change.path != "program.metadata") > 0 {
        " The code differs."
    } else if count(|change| change.path == "program.metadata") > 0 {
        " The instructions are the same, and their metadata differs."
    } else if !diff.changes.is_empty() && !diff.changes_interface() {
        " The build differs."
    } else {
        ""
    };
    let skipped: Vec<_> = diff.not_compared.iter().map(|found| found.what.as_str()).collect();
    let skipped = if is_whole { String::new() } else { format!(" Not compared: {}.", skipped.join("; ")) };
    (severity, format!("{interface}{code}{skipped}"))
}

pub fn table(diff: &Diff) -> Table {
    let has_notes = diff.changes.iter().any(|change| change.note.is_some());
    let row = |change: &Change| {
        let effect = if change.breaking {
            "✕ breaks"
        } else if change.interface {
            "interface"
        } else if change.path.starts_with("program.") {
            "code"
        } else {
            "build"
        };
        let [before, after] = [&change.before, &change.after].map(|value| value.clone().unwrap_or("–".into()));
        let note = has_notes.then(|| change.note.clone().unwrap_or_default());
        let cells = [effect.into(), change.path.clone(), before, after].into_iter().chain(note).collect();
        TableRow { target: None, cells }
    };
    let columns = [("Effect", Style::Badge), ("What", Style::Code), ("Before", Style::Code), ("After", Style::Code)];
    let columns: Vec<_> = columns.into_iter().chain(has_notes.then_some(("Note", Style::Text))).collect();
    let hues = diff.changes.iter().map(|change| if change.breaking { 25 } else { 250 }).collect();
    Table { hues, ..Table::new("Changes", &columns, diff.changes.iter().map(row).collect()) }
}

/// The diagram of each signature that has a change, before and after, with the changed cells marked.
pub fn diagrams(shaders: [&Shader; 2], diff: &Diff) -> Vec<[Option<Grid>; 2]> {
    const MOST: usize = 12;
    let mut changed = Vec::new();
    for (kind, places) in diff.changes.iter().filter_map(|change| change.element) {
        // An element that is on one side only is looked for under the entry of the same name on the other.
        let Some((shader, (entry, element))) =
            shaders.into_iter().zip(places).find_map(|(shader, place)| Some((shader, place?)))
        else {
            continue;
        };
        let Some(own) = shader.entries.get(entry) else { continue };
        let stream = own.signature(kind).get(element).map_or(0, |found| found.stream);
        let entries = shaders.map(|shader| shader.entries.iter().position(|found| found.name == own.name).unwrap_or(0));
        changed.extend(Some((kind, stream, entries)).filter(|key| changed.len() < MOST && !changed.contains(key)));
    }
    let side = |(kind, stream, entries): (_, u32, [usize; 2]), side: usize| {
        let (shader, entry) = shaders.into_iter().zip(entries).nth(side)?;
        let mut grid = packing::sections(shader.entries.get(entry)?)
            .into_iter()
            .find(|found| found.kind == kind && found.stream.unwrap_or(0) == stream)?
            .grid();
        for cell in grid.cells.iter_mut().chain(&mut grid.beside) {
            let Some(Target::Element(_, element)) = cell.target.take() else { continue };
            let is_own = |change: &&Change| {
                change
                    .element
                    .is_some_and(|(found, places)| found == kind && places.get(side) == Some(&Some((entry, element))))
            };
            diff.changes.iter().filter(is_own).for_each(|change| mark(cell, change));
        }
        Some(Grid { title: format!("{}, {}", grid.title, if side == 0 { "before" } else { "after" }), ..grid })
    };
    changed.into_iter().map(|key| [side(key, 0), side(key, 1)]).collect()
}

fn mark(cell: &mut Cell, change: &Change) {
    let word = match (&change.before, &change.after, change.path.rsplit('.').next()) {
        (None, ..) => "added",
        (_, None, _) => "removed",
        (.., Some("register")) => "moved",
        _ => "changed",
    };
    if change.breaking { cell.fault = Some(word.into()) } else { cell.detail += &format!(" · ● {word}") }
}
