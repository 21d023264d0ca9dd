//! Tables and facts as GitHub-flavoured Markdown.

use std::fmt::Write;

use super::{Style, export::Figure, text::printable};

/// Text in which no character is markup. Breaking `://`, `www.` and `@` keeps renderers from making links.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '{' | '}' => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.").replace('@', "\u{2060}@")
}

/// A code span where the text needs no escaping inside one, since renderers differ on how that is done.
fn code(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " _.,:[]()…∞-+".contains(character);
    if !text.trim().is_empty() && text.chars().all(is_plain) { format!("`{text}`") } else { escaped(text) }
}

fn write_row(out: &mut String, cells: impl Iterator<Item = String>) {
    let _ = writeln!(out, "| {} |", cells.collect::<Vec<_>>().join(" | "));
}

/// The figures that are text. Diagrams are left to the tables beside them.
pub fn document(figures: &[Figure]) -> String {
    let mut out = String::new();
    for figure in figures {
        match figure {
            Figure::Table(table) => {
                let _ = writeln!(out, "### {}\n", escaped(&table.title));
                write_row(&mut out, table.columns.iter().map(|column| column.0.into()));
                write_row(&mut out, table.columns.iter().map(|_| "---".into()));
                for row in &table.rows {
                    let cell = |(text, column): (&String, &(_, Style))| match column.1 {
                        Style::Code | Style::Name => code(text),
                        _ => escaped(text),
                    };
                    write_row(&mut out, row.cells.iter().zip(&table.columns).map(cell));
                }
            }
            Figure::Facts { title, facts } => {
                let _ = writeln!(out, "### {}\n", escaped(title));
                for fact in &facts.0 {
                    let _ = writeln!(out, "- **{}:** {}", escaped(fact.label.trim()), escaped(&fact.value));
                }
            }
            Figure::Note(text) => out += &(escaped(text) + "\n"),
            _ => continue,
        }
        out.push('\n');
    }
    out.pop();
    out
}
