//! Draws a buffer on its 16-byte rows.

use super::{Member, Section, name, vector_noun};
use crate::{
    analysis::layout::{ROW, Vectors, elements, summary, title},
    model::Format,
    view::shape::{Cell, CellKind, Grid, Row, hue},
};

/// An array with more elements than this is drawn as its first, a fold and its last.
const MOST_UNFOLDED: u64 = 4;
/// The diagram ends after this many fields, elements and vectors. The table has every field.
const MOST_STEPS: usize = 4000;

/// Some bytes that are drawn alike: one vector, the middle of an array, or a gap.
struct Run {
    start: u64,
    end: u64,
    cell: Cell,
}

/// Collects the runs of a buffer's fields.
struct Walk<'s> {
    section: &'s Section<'s>,
    runs: Vec<Run>,
    steps: usize,
    /// Where the current variable ends. Direct3D 9 gives no registers to a tail that is never read.
    limit: u64,
}

impl Walk<'_> {
    fn step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_STEPS
    }

    /// `shift` is how far these members lie from those of the first array element.
    fn members(&mut self, first: usize, end: usize, prefix: &str, shift: u64) {
        for (position, member) in self.section.children(first, end) {
            if !self.step() {
                return;
            }
            let field = member.field;
            if prefix.is_empty() && self.section.shader.format == Format::D3d9 {
                self.limit = u64::from(field.offset) + u64::from(field.size);
            }
            let (count, stride) = (elements(field), field.stride.map_or(0, u64::from));
            let path = [prefix, &name(field)].concat();
            let at = |element: u64| shift.saturating_add(element * stride);
            let folded = count > MOST_UNFOLDED;
            for element in if folded { vec![0, count - 1] } else { (0..count).collect() } {
                self.element(position, member, path.clone() + &subscripts(&field.dimensions, element), at(element));
            }
            if folded {
                let [from, to] = [1, count - 2].map(|element| subscripts(&field.dimensions, element));
                let detail = format!("{} more, every {stride} B", count - 2);
                self.push(position, member, (at(1), (count - 2) * stride), format!("{path}{from}…{to}"), detail);
            }
        }
    }

    fn element(&mut self, position: usize, member: &Member, path: String, shift: u64) {
        let field = member.field;
        let Some(shape) = field.shape else {
            return self.members(position + 1, member.end, &self.section.prefix(field, &path), shift);
        };
        let vectors = Vectors::of(shape, self.section.buffer.kind);
        for vector in 0..vectors.count {
            if !self.step() {
                return;
            }
            let detail = match shape.order {
                Some(_) => format!("{} {} {vector}", field.type_name, vector_noun(shape)),
                None => field.type_name.clone(),
            };
            self.push(
                position,
                member,
                (shift.saturating_add(vector * vectors.step), vectors.size),
                path.clone(),
                detail,
            );
        }
    }

    fn push(&mut self, position: usize, member: &Member, (shift, size): (u64, u64), label: String, detail: String) {
        let cell = Cell {
            label,
            detail,
            hue: hue(&member.field.name, 0),
            unused: if member.used == Some(false) { u8::MAX } else { 0 },
            target: self.section.target(position),
            ..Cell::default()
        };
        // No buffer reaches past 4 GiB.
        let clamp = |offset: u64| offset.min(1 << 32);
        let start = clamp(shift) + u64::from(member.field.offset);
        self.runs.extend((start < self.limit).then(|| Run { start, end: self.limit.min(start + clamp(size)), cell }));
    }
}

/// An element's indices, such as `[1][2]`.
fn subscripts(dimensions: &[u32], mut element: u64) -> String {
    dimensions.iter().rev().fold(String::new(), |text, &length| {
        let length = u64::from(length.max(1));
        let index = element % length;
        element /= length;
        format!("[{index}]{text}")
    })
}

/// Adds the cells of a run that starts where the last one ended. Many whole rows are drawn as one.
fn place(grid: &mut Grid, label: &dyn Fn(u64) -> String, Run { mut start, end, mut cell }: Run) {
    let unit = u64::from(4 / grid.subdivisions);
    while start < end {
        let column = start % ROW;
        let whole_rows = if column == 0 { (end - start) / ROW } else { 0 };
        if column == 0 {
            let note = if whole_rows > 1 { format!("{whole_rows} rows") } else { String::new() };
            grid.rows.push(Row { label: label(start), note });
        }
        let size = (end - start).min(ROW - column);
        let columns = (size / unit) as u32;
        let (row, unused) = (grid.rows.len() as u32 - 1, cell.unused & ((1u32 << columns) - 1) as u8);
        grid.cells.push(Cell { row, column: (column / unit) as u32, rows: 1, columns, unused, ..cell.clone() });
        start += size.max(whole_rows * ROW);
        if cell.kind != CellKind::Free {
            cell.detail = "continued".into();
        }
    }
}

impl Section<'_> {
    /// The diagram. A row's label is its offset, or in Direct3D 9 its register.
    pub fn grid(&self) -> Grid {
        let mut walk = Walk { section: self, runs: Vec::new(), steps: 0, limit: u64::MAX };
        walk.members(0, self.members.len(), "", 0);
        let Walk { mut runs, steps, .. } = walk;
        runs.retain(|run| run.start < run.end);
        runs.sort_by_cached_key(|run| run.start);

        let size = u64::from(self.buffer.size);
        let halves = runs.iter().any(|run| (run.start | run.end) % 4 != 0);
        let (subdivisions, unit) = if halves { (2, 2) } else { (1, 4) };
        let (title, note) = (title(self.shader, self.buffer), summary(self.shader, self.buffer));
        let mut grid = Grid { title, note, subdivisions, ..Grid::default() };
        let label = |offset: u64| match self.shader.format {
            Format::D3d9 => format!("{}{}", self.buffer.name, offset / ROW),
            _ => offset.to_string(),
        };
        let gap = |start, end| Run { start, end, cell: Cell::free(0, 0) };
        let mut next = 0;
        for run in runs {
            if run.start < next || (run.start | run.end) % unit != 0 {
                let fault = format!("{} at {}", if run.start < next { "overlaps" } else { "misaligned" }, run.start);
                grid.beside.push(Cell { rows: 1, columns: 2, fault: Some(fault), ..run.cell });
            } else {
                place(&mut grid, &label, gap(next, run.start));
                next = run.end;
                place(&mut grid, &label, run);
            }
        }
        if steps > MOST_STEPS {
            grid.note += &format!(" · too many fields to draw: see the table of all {}", self.members.len());
            // A gap may hold a field that was not reached.
            grid.cells.retain(|cell| cell.kind != CellKind::Free);
        } else if next > 0 {
            place(&mut grid, &label, gap(next, size.next_multiple_of(unit)));
        }

        for cells in grid.cells.chunk_by(|a, b| a.row == b.row) {
            let free: u32 = cells.iter().filter(|cell| cell.kind == CellKind::Free).map(|cell| cell.columns).sum();
            if let Some(row) = cells.first().and_then(|cell| grid.rows.get_mut(cell.row as usize)).filter(|_| free > 0)
            {
                row.note = if row.note.is_empty() {
                    format!("{} B padding", free * unit as u32)
                } else {
                    format!("{} of padding", row.note)
                };
            }
        }
        grid
    }
}
