//! A view as GitHub-flavoured Markdown.

use std::fmt::Write;

use super::still::{self, Block, Medium};
use crate::{
    base::listing::printable,
    view::shape::{Figure, Message, Role, Style},
};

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

fn write_message(out: &mut String, Message { severity, text, advice, reference, role, .. }: &Message) {
    *out += if *role == Role::Effect { "  - " } else { "- " };
    out.extend(severity.iter().flat_map(|severity| ["**", severity.name(), ":** "]));
    *out += &escaped(text);
    if !advice.is_empty() {
        let _ = write!(out, ". {} ({})", escaped(advice), code(reference));
    } else if !reference.is_empty() {
        let _ = write!(out, " ({})", code(reference));
    }
    out.push('\n');
}

/// The figures that are text. Diagrams are left to the tables beside them.
pub fn document(figure: &Figure<'_>) -> String {
    let mut out = String::new();
    for block in still::blocks(figure, Medium::Words) {
        match block {
            Block::Heading(title, _) => out.extend(["### ", &escaped(title), "\n"]),
            Block::Table(table) => {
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
            Block::Facts(facts) => {
                for fact in &facts.0 {
                    let _ = writeln!(out, "- **{}:** {}", escaped(fact.label.trim()), escaped(&fact.value));
                }
            }
            Block::Messages(messages) => messages.iter().for_each(|message| write_message(&mut out, message)),
            Block::Paragraph(text) => out += &(escaped(&text) + "\n"),
            Block::Lines(language, code) => {
                // The fence is longer than any that the code holds.
                let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                out.extend([&fence, language, "\n"]);
                still::lines(&code).for_each(|line| out.extend([&line, "\n"]));
                out.extend([&fence, "\n"]);
            }
            Block::Gap | Block::Grid(_) | Block::Graph(_) | Block::Strips(_) => continue,
        }
        out.push('\n');
    }
    out.pop();
    out
}
