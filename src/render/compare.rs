//! Two shaders side by side: the table of changes, the changes on the diagrams, and the lines of code that differ.

use std::borrow::Cow;

use imara_diff::{Algorithm, InternedInput};

use super::{Cell, Grid, Style, Table, TableRow, Target, counted, packing, text};
use crate::{
    Severity, Shader,
    analysis::{Change, Diff},
    listing::{Listing, SpanKind},
};

/// Lines that are the same, shown around those that are not.
const CONTEXT: usize = 3;

pub fn verdict(diff: &Diff) -> (Option<Severity>, String) {
    let count = |test: fn(&Change) -> bool| diff.changes.iter().filter(|change| test(change)).count();
    match (count(|change| change.breaking), count(|change| change.interface)) {
        (_, 0) if diff.changes.is_empty() => (None, "No differences.".into()),
        (_, 0) => (None, "The interface is the same. Only the code or the build differs.".into()),
        (0, all) => (
            Some(Severity::Warning),
            format!("The interface has {}, and none would break the calling program.", counted(all, "change")),
        ),
        (breaking, all) => (
            Some(Severity::Error),
            format!("The interface has {}, and {breaking} would break the calling program.", counted(all, "change")),
        ),
    }
}

pub fn table(diff: &Diff) -> Table {
    let row = |change: &Change| {
        let effect = if change.breaking {
            "✕ breaks"
        } else if change.interface {
            "interface"
        } else {
            ""
        };
        let [before, after] = [&change.before, &change.after].map(|value| value.clone().unwrap_or("–".into()));
        TableRow { target: None, cells: vec![effect.into(), change.path.clone(), before, after] }
    };
    let columns = [("Effect", Style::Badge), ("What", Style::Code), ("Before", Style::Code), ("After", Style::Code)];
    Table::new("Changes", &columns, diff.changes.iter().map(row).collect())
}

/// What `dxlens diff` prints.
pub fn text(diff: &Diff) -> String {
    let mut out = verdict(diff).1 + "\n";
    text::write_table(&mut out, &table(diff));
    out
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

/// A line of a text diff: its position in the first listing, in the second, or in both. Neither is a gap.
pub type DiffLine = [Option<usize>; 2];

/// The lines of a listing's code. Without `numbers`, DXIL's values and metadata lose theirs, which one added line shifts.
fn code_lines(listing: &Listing, numbers: bool) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let is_code =
        |&line: &usize| listing.spans(line).any(|span| span.0 != SpanKind::Comment && !span.1.trim().is_empty());
    (0..listing.line_count()).filter(is_code).map(move |line| {
        let spans = listing.spans(line).map(|(kind, text)| match kind {
            SpanKind::Label => text.trim_end_matches(|digit: char| digit.is_ascii_digit()),
            SpanKind::Value | SpanKind::Global if text.starts_with(['%', '!']) => {
                text.trim_end_matches(|digit: char| digit.is_ascii_digit())
            }
            SpanKind::Comment => "",
            _ => text,
        });
        (line, if numbers { listing.line(line).into() } else { spans.collect() })
    })
}

/// The lines of code that differ, with some around them. The comments at the top are left to the table of changes.
pub fn code(listings: [&Listing; 2], numbers: bool) -> Vec<DiffLine> {
    let [(before, old), (after, new)] =
        listings.map(|listing| code_lines(listing, numbers).unzip::<_, _, Vec<_>, Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
    let hunks: Vec<_> = diff
        .hunks()
        .map(|hunk| [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize))
        .collect();
    let (mut lines, mut done) = (Vec::new(), 0);
    let same = |old: usize, new: usize| [before.get(old).copied(), after.get(new).copied()];
    for (number, [removed, added]) in hunks.iter().enumerate() {
        let leading = (removed.start - done).min(CONTEXT);
        lines.extend((removed.start - leading > done).then_some([None, None]));
        lines.extend((1..=leading).rev().map(|back| same(removed.start - back, added.start - back)));
        lines
            .extend(removed.clone().map(|at| same(at, usize::MAX)).chain(added.clone().map(|at| same(usize::MAX, at))));
        let trailing = (hunks.get(number + 1).map_or(before.len(), |[next, _]| next.start) - removed.end).min(CONTEXT);
        lines.extend((0..trailing).map(|on| same(removed.end + on, added.end + on)));
        done = removed.end + trailing;
    }
    lines
}

/// A diff line's sign and text.
pub fn line([before, after]: [&Listing; 2], line: DiffLine) -> (&'static str, &str) {
    match line {
        [None, None] => ("…", ""),
        [Some(at), None] => ("-", before.line(at)),
        [old, Some(at)] => (if old.is_some() { " " } else { "+" }, after.line(at)),
    }
}
