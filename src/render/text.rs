//! The report as plain text, for a terminal.

use std::{borrow::Cow, fmt::Write};

use super::{Facts, Table, bindings, describe, library, packing, source, work_graph};
pub use crate::listing::printable;
use crate::{Diagnostic, Shader};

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

pub fn write_facts(out: &mut String, facts: &Facts) {
    write_rows(
        out,
        &facts.0.iter().map(|fact| vec![printable(&fact.label), printable(&fact.value)]).collect::<Vec<_>>(),
    );
}

/// Writes a table under its title, unless it is empty.
pub fn write_table(out: &mut String, table: &Table) {
    if table.rows.is_empty() {
        return;
    }
    let _ = writeln!(out, "\n{}", printable(&table.title));
    let heading = table.columns.iter().map(|column| column.0.into()).collect();
    let rows = table.rows.iter().map(|row| row.cells.iter().map(|cell| printable(cell)).collect());
    write_rows(out, &std::iter::once(heading).chain(rows).collect::<Vec<_>>());
}

/// A diagnostic's message with its position.
pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    let message = printable(&diagnostic.message);
    match (diagnostic.offset, diagnostic.bit) {
        (Some(offset), Some(bit)) => format!("{message} (at byte {offset}, bit {bit})"),
        (Some(offset), None) => format!("{message} (at byte {offset})"),
        _ => message.into(),
    }
}

/// What `dxlens inspect` prints.
pub fn report(shader: &Shader, program: Option<&crate::analysis::program::Program>) -> String {
    let verdict = describe::verdict(shader);
    let mut out = format!("{}\n{}. {}\n", describe::kind(shader, None), verdict.headline, verdict.reason);
    write_facts(&mut out, &describe::build(shader, None));
    if shader.entries.is_empty() {
        write_facts(&mut out, &describe::state(shader, None));
    }
    for entry in &shader.entries {
        let _ = writeln!(out, "\n{} ({})", printable(&describe::entry_name(entry)), entry.stage);
        write_facts(&mut out, &describe::state(shader, Some(entry)));
        for section in packing::sections(entry) {
            write_table(&mut out, &section.table());
        }
        entry.state.node.iter().for_each(|node| write_table(&mut out, &work_graph::ports(node)));
    }
    for table in [
        bindings::table(shader, shader.entries.first().filter(|entry| entry.bindings.is_none()), &[]),
        library::functions(shader),
        library::subobjects(shader),
        source::table(shader),
    ] {
        write_table(&mut out, &table);
    }
    for section in super::root_signature::sections(shader, None, &[]) {
        let (title, root) = (printable(&section.title), section.root);
        let _ = writeln!(
            out,
            "\n{title}, version {}, {} DWORDs\n  {}",
            root.version,
            root.dwords(),
            root.to_string().replace('\n', "\n  ")
        );
    }
    if let Some(program) = program {
        out += "\nProgram\n";
        write_facts(&mut out, &super::code::facts(shader, program));
        super::code::tables(shader, program).iter().for_each(|table| write_table(&mut out, table));
    }
    if !shader.diagnostics.is_empty() {
        out.push('\n');
    }
    for found in &shader.diagnostics {
        let _ = writeln!(out, "{}: {}", found.severity.name(), diagnostic(found));
    }
    out
}
