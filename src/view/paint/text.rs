//! A view as plain text, for a terminal.

use std::{borrow::Cow, fmt::Write};

use super::still::{self, Block, Medium};
use crate::{
    base::listing::printable,
    view::shape::{Figure, Message, Role},
};

/// A name longer than this does not widen its whole column.
const WIDEST_COLUMN: usize = 60;

/// Writes rows with their columns lined up.
fn write_rows(out: &mut String, rows: &[Vec<Cow<'_, str>>]) {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().min(WIDEST_COLUMN).max(*width);
        }
    }
    for row in rows {
        let line: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        let _ = writeln!(out, "{}", line.trim_end());
    }
}

fn write_message(out: &mut String, Message { severity, text, advice, reference, role, .. }: &Message) {
    if *role == Role::Effect {
        *out += "  ";
    }
    out.extend(severity.iter().flat_map(|severity| [severity.name(), ": "]));
    *out += &printable(text);
    if !reference.is_empty() {
        let _ = write!(out, " [{reference}]");
    }
    if !advice.is_empty() {
        let _ = write!(out, "\n  {}", printable(advice));
    }
    out.push('\n');
}

pub fn document(figure: &Figure<'_>) -> String {
    let mut out = String::new();
    for block in still::blocks(figure, Medium::Words) {
        if matches!(block, Block::Heading(..) | Block::Gap) && !out.is_empty() {
            out.push('\n');
        }
        match block {
            Block::Heading(title, "") => out.extend([&printable(title), "\n"]),
            Block::Heading(title, note) => out.extend([&printable(title), " (", &printable(note), ")\n"]),
            Block::Paragraph(text) => out.extend([&printable(&text), "\n"]),
            Block::Table(table) => {
                let heading = table.columns.iter().map(|column| column.0.into()).collect();
                let rows = table.rows.iter().map(|row| row.cells.iter().map(|cell| printable(cell)).collect());
                write_rows(&mut out, &std::iter::once(heading).chain(rows).collect::<Vec<_>>());
            }
            Block::Facts(facts) => {
                let rows = facts.0.iter().map(|fact| vec![printable(&fact.label), printable(&fact.value)]);
                write_rows(&mut out, &rows.collect::<Vec<_>>());
            }
            Block::Messages(messages) => messages.iter().for_each(|message| write_message(&mut out, message)),
            Block::Lines(_, code) => still::lines(&code).for_each(|line| out.extend(["  ", &line, "\n"])),
            Block::Gap | Block::Grid(_) | Block::Graph(_) | Block::Strips(_) => {}
        }
    }
    out
}
