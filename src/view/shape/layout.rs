//! The shapes that every painter knows: grids of cells, strips, tables and lists of facts.

use super::target::Target;

/// How a cell is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellKind {
    /// Filled with its colour.
    #[default]
    Value,
    /// The same, with a thick edge.
    SystemValue,
    /// A dashed outline.
    Free,
}

/// A rectangle in a [`Grid`] or a [`Strip`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    pub rows: u32,
    pub columns: u32,
    pub kind: CellKind,
    pub label: String,
    /// A second, quieter line.
    pub detail: String,
    /// In degrees.
    pub hue: u32,
    /// One bit for each of its columns that is declared and never used.
    pub unused: u8,
    /// The same for each of its rows, where they differ.
    pub unused_rows: Vec<u8>,
    /// One bit for each of its columns that is indexed at run time.
    pub dynamic: u8,
    /// What is wrong with it, in a word or two.
    pub fault: Option<String>,
    pub target: Option<Target>,
}

impl Cell {
    /// What is hatched in each of its bands, which are of one height.
    pub fn bands(&self) -> &[u8] {
        if self.unused_rows.is_empty() { std::slice::from_ref(&self.unused) } else { &self.unused_rows }
    }

    pub fn free(row: u32, column: u32) -> Self {
        Self { row, column, rows: 1, columns: 1, kind: CellKind::Free, ..Self::default() }
    }
}

/// The text on both sides of a grid's row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub label: String,
    pub note: String,
}

/// Rows of x, y, z and w.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub title: String,
    pub note: String,
    /// How many columns each of x, y, z and w is divided into.
    pub subdivisions: u32,
    /// What stands in place of x, y, z and w.
    pub axis: Option<[&'static str; 4]>,
    /// Whether it needs more room than a narrow page has, and scrolls there.
    pub is_wide: bool,
    pub rows: Vec<Row>,
    /// In reading order. No two overlap.
    pub cells: Vec<Cell>,
    /// What has no place in the grid.
    pub beside: Vec<Cell>,
}

impl Grid {
    /// What a legend starts with if a cell is hatched.
    pub const HATCHED: &str = "hatched: declared, never used";

    pub fn headings(&self) -> [&'static str; 4] {
        self.axis.unwrap_or(["x", "y", "z", "w"])
    }

    /// The heading of what has no place in the grid.
    pub fn beside_label(&self) -> &'static str {
        if self.beside.iter().any(|cell| cell.fault.is_some()) { "Not placed" } else { "No register" }
    }

    /// What the marks in this grid mean.
    pub fn legend(&self) -> String {
        let any = |test: fn(&Cell) -> bool| self.cells.iter().chain(&self.beside).any(test);
        let marks = [
            (any(|cell| cell.bands().iter().any(|&band| band != 0)), Self::HATCHED),
            (any(|cell| cell.dynamic != 0), "↕ indexed at run time"),
            (any(|cell| cell.kind == CellKind::SystemValue), "thick edge: system value"),
            (any(|cell| cell.kind == CellKind::Free), "dashed: free"),
        ];
        marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect::<Vec<_>>().join(" · ")
    }
}

/// Cells one after another, which wrap where the page is narrow. Their `columns` suggest their widths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strip {
    pub label: String,
    pub cells: Vec<Cell>,
}

/// The hue of a name. It is the same in every stage and view, whatever the letter case.
pub fn hue(name: &str, index: u32) -> u32 {
    let hash = name.bytes().fold(7u32, |hash, byte| hash.wrapping_mul(33) ^ u32::from(byte.to_ascii_uppercase()));
    // Neighbouring indices land far apart.
    (hash % 359 + index % 360 * 107) % 360
}

/// How a table's column is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Text,
    /// In a fixed-width font.
    Code,
    /// As a coloured tag.
    Badge,
    /// As the link that selects its row.
    Name,
    /// As code. It sorts by the rows' [`Registers`].
    Space,
}

/// The registers that a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub space: u32,
    pub letter: char,
    pub first: u32,
    pub last: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableRow {
    pub target: Option<Target>,
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub columns: Vec<(&'static str, Style)>,
    pub rows: Vec<TableRow>,
    /// For each row, the hue of its badge.
    pub hues: Vec<u32>,
    /// For each row of a table of bindings, its registers, unless it has none yet.
    pub registers: Vec<Option<Registers>>,
}

impl Table {
    /// A table without the columns in which every cell is empty.
    pub fn new(title: impl Into<String>, columns: &[(&'static str, Style)], mut rows: Vec<TableRow>) -> Self {
        let filled = |index: usize| rows.iter().any(|row| row.cells.get(index).is_some_and(|cell| !cell.is_empty()));
        let keep: Vec<bool> = (0..columns.len()).map(filled).collect();
        for row in &mut rows {
            let mut keep = keep.iter();
            row.cells.retain(|_| keep.next() == Some(&true));
        }
        let columns = columns.iter().zip(keep).filter(|pair| pair.1).map(|pair| *pair.0).collect();
        Self { title: title.into(), columns, rows, ..Self::default() }
    }
}

/// Labelled values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(pub Vec<Fact>);

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// Whether the value is exact text that a reader may want to copy, such as a hash.
    pub exact: bool,
}

impl Facts {
    /// Adds a fact, unless its value is empty.
    pub fn add(&mut self, label: &str, value: impl std::fmt::Display) {
        self.push(label, &value, false);
    }

    /// Adds a fact if it is known.
    pub fn maybe(&mut self, label: &str, value: Option<impl std::fmt::Display>) {
        if let Some(value) = value {
            self.push(label, &value, false);
        }
    }

    /// Adds exact text if it is known.
    pub fn exact(&mut self, label: &str, value: Option<&str>) {
        self.push(label, &value.unwrap_or_default(), true);
    }

    fn push(&mut self, label: &str, value: &dyn std::fmt::Display, exact: bool) {
        let value = value.to_string();
        if !value.is_empty() {
            self.0.push(Fact { label: label.into(), value, exact });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_semantic_keeps_its_hue_in_any_letter_case() {
        assert_eq!(hue("TexCoord", 1), hue("TEXCOORD", 1));
        assert_ne!(hue("TEXCOORD", 0), hue("TEXCOORD", 1));
    }
}
