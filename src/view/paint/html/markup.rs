//! What the page's painter and this one must agree on: the styles, and how a shape's pieces are named and placed.

use crate::view::shape::{Cell, CellKind, Grid, Message, Role, Split};

/// For the diagram views. `web/css/` has the rest.
pub const STYLESHEET: &str =
    concat!(include_str!("base.css"), include_str!("widgets.css"), include_str!("diagram.css"));
/// What `<dx-lens>` adds to it.
pub const ELEMENT_STYLESHEET: &str = include_str!("element.css");

/// A longer word may break anywhere.
pub const LONGEST_WORD: usize = 24;
/// More cells than this in one strip are left to the table beside it.
pub const MOST_STRIP_CELLS: usize = 300;
/// A table's rows are drawn this many at a time.
pub const PAGE: usize = 200;

/// The pieces of a name between which it may wrap, and the length of its longest word, from 1 to [`LONGEST_WORD`].
pub fn words(name: &str) -> (Vec<&str>, usize) {
    let (mut pieces, mut start, mut previous, mut word, mut longest) = (Vec::new(), 0, ' ', 0, 1);
    for (index, character) in name.char_indices().take(256) {
        let is_hump = previous.is_lowercase() && character.is_uppercase();
        if matches!(previous, '_' | '.' | '<' | '…') || character == '[' || is_hump {
            pieces.extend(name.get(start..index));
            (start, word) = (index, 0);
        }
        word = if character == ' ' { 0 } else { word + 1 };
        (previous, longest) = (character, longest.max(word));
    }
    pieces.extend(name.get(start..));
    (pieces, longest.min(LONGEST_WORD))
}

/// One thing in a grid.
pub enum Item<'g> {
    /// Its class, and its text.
    Label(&'static str, &'g str),
    Cell(&'g Cell),
}

/// Shows `each` of a grid's items in the order of reading, with the CSS that places it. Gives the grid's own CSS.
pub fn lay_out(grid: &Grid, each: &mut dyn FnMut(Item<'_>, String)) -> String {
    let parts = grid.subdivisions;
    // The first line holds the headings, and the first column the rows' labels.
    let area = |row: u32, column: u32, rows: u32, columns: u32| {
        format!("grid-area:{}/{}/span {rows}/span {columns}", row + 1, column + 1)
    };
    for (index, name) in (0..).zip(grid.headings()) {
        each(Item::Label("axis", name), area(0, 1 + index * parts, 1, parts));
    }
    // The pixels that a column needs for no word to break, in the smallest type.
    let (mut least, mut cells) = (0, grid.cells.iter().peekable());
    for (number, row) in (0..).zip(&grid.rows) {
        each(Item::Label("row-label", &row.label), area(number + 1, 0, 1, 1));
        while let Some(found) = cells.next_if(|found| found.row == number) {
            let word = words(&found.label).1.max(words(&found.detail).1) as u32;
            least = least.max((word * 6 + 7).div_ceil(found.columns.max(1)));
            each(Item::Cell(found), area(number + 1, found.column + 1, found.rows, found.columns));
        }
        if !row.note.is_empty() {
            each(Item::Label("row-note", &row.note), area(number + 1, 1 + 4 * parts, 1, 1));
        }
    }
    format!("--columns:{};--least:{least}px", 4 * parts)
}

/// A legend's part about hatching, which the element can turn off, and the rest.
pub fn split_legend(legend: &str) -> (&str, &str) {
    let rest = legend.strip_prefix(Grid::HATCHED).map_or(legend, |rest| rest.strip_prefix(" · ").unwrap_or(rest));
    legend.split_at_checked(legend.len() - rest.len()).unwrap_or_default()
}

pub fn cell_class(cell: &Cell) -> &'static str {
    match cell.kind {
        CellKind::Value => "cell",
        CellKind::SystemValue => "cell system",
        CellKind::Free => "cell free",
    }
}

/// Shows `each` of a cell's bands that has a mark: its CSS, and the class of each of its columns.
pub fn lanes(cell: &Cell, each: &mut dyn FnMut(String, Vec<&'static str>)) {
    let count = cell.bands().len();
    for (band, &unused) in cell.bands().iter().enumerate() {
        let dynamic = if band + 1 == count { cell.dynamic } else { 0 };
        let lane = |column: u32| match [unused, dynamic].map(|mask| mask >> column & 1 == 1) {
            [false, false] => "",
            [true, false] => "unused",
            [false, true] => "dynamic",
            [true, true] => "unused dynamic",
        };
        if unused | dynamic != 0 {
            each(format!("--band:{band};--bands:{count}"), (0..cell.columns.min(8)).map(lane).collect());
        }
    }
}

pub fn columns_class(split: Split) -> &'static str {
    match split {
        Split::Free => "columns",
        Split::Buffer => "columns buffer",
        Split::Sides => "columns sides",
    }
}

/// A sign that tells severities apart without colour. `None` means that all is well.
pub fn sign(severity: Option<crate::base::Severity>) -> &'static str {
    match severity {
        Some(crate::base::Severity::Error) => "✕",
        Some(crate::base::Severity::Warning) => "▲",
        Some(_) => "●",
        None => "✓",
    }
}

/// A fault is a sentence, like the advice under it.
pub fn sentence(message: &Message) -> String {
    let mut text = message.text.clone();
    if !message.reference.is_empty() || message.role == Role::Cause {
        let is_name = text.split(' ').next().is_some_and(|word| word.contains(['.', ':']));
        text.get_mut(..1).filter(|_| !is_name).into_iter().for_each(str::make_ascii_uppercase);
        text.push('.');
    }
    text
}
