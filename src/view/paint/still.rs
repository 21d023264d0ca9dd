//! A view that does not move: its figures one under another, without those that only answer a click.

use std::borrow::Cow;

use crate::{
    base::listing::printable,
    view::shape::{Facts, Figure, Graph, Grid, Message, Pane, Strip, Table},
};

/// Whether a painter draws. One that does leaves folds as they are, and one that does not opens them.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Pictures,
    Words,
}

pub enum Block<'f> {
    /// A title and its note.
    Heading(&'f str, &'f str),
    /// The end of a card that the next one has no heading to set apart from.
    Gap,
    Grid(&'f Grid),
    Graph(&'f Graph),
    Strips(&'f [Strip]),
    Table(&'f Table),
    Facts(&'f Facts),
    Messages(&'f [Message]),
    Paragraph(Cow<'f, str>),
    /// Code, with the name of its language.
    Lines(&'static str, Cow<'f, str>),
}

/// The lines of some code, with nothing in them but printable characters.
pub fn lines(code: &str) -> impl Iterator<Item = String> {
    code.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned())
}

/// A heading with nothing under it is left out.
pub fn blocks<'f>(figure: &'f Figure<'f>, medium: Medium) -> Vec<Block<'f>> {
    let mut blocks = Vec::new();
    add(&mut blocks, figure, medium, "");
    blocks
}

fn add_table<'f>(blocks: &mut Vec<Block<'f>>, table: &'f Table, card: &str) {
    if !table.rows.is_empty() {
        blocks.extend((table.title != card).then_some(Block::Heading(&table.title, "")));
        blocks.push(Block::Table(table));
    }
}

/// `card` is the title of the card around it.
fn add<'f>(blocks: &mut Vec<Block<'f>>, figure: &'f Figure<'f>, medium: Medium, card: &str) {
    let draws = medium == Medium::Pictures;
    match figure {
        Figure::Grid(grid) if draws => blocks.push(Block::Grid(grid)),
        Figure::Graph(graph) if draws => blocks.push(Block::Graph(graph)),
        Figure::Strips(strips) if draws => blocks.push(Block::Strips(strips)),
        Figure::Table { table, .. } => add_table(blocks, table, card),
        Figure::InWords(table) if !draws => add_table(blocks, table, card),
        Figure::Facts(facts) if !facts.0.is_empty() => blocks.push(Block::Facts(facts)),
        Figure::Messages(messages) if !messages.is_empty() => blocks.push(Block::Messages(messages)),
        Figure::Verdict { headline, reason, .. } => {
            blocks.push(Block::Paragraph(format!("{headline} {reason}").trim().to_owned().into()))
        }
        Figure::Note(text) | Figure::Empty(text) => blocks.push(Block::Paragraph(text.into())),
        Figure::Snippet { caption, code } => {
            blocks.extend([Block::Paragraph(caption.into()), Block::Lines("hlsl", code.into())])
        }
        Figure::Program { language, caption, code, .. } => {
            blocks.extend([Block::Paragraph(caption.into()), Block::Lines(language, code.into())])
        }
        Figure::Pane(pane) => blocks.extend(pane_blocks(pane).into_iter().flatten()),
        Figure::Fold { is_open: false, .. } if draws => {}
        Figure::Card { .. } | Figure::Status { .. } => {
            let start = blocks.len();
            let (first, title) = match figure {
                Figure::Card { title, note, .. } => (Block::Heading(title, note), title.as_str()),
                _ => (Block::Gap, ""),
            };
            blocks.push(first);
            figure.body().iter().for_each(|inner| add(blocks, inner, medium, title));
            blocks.truncate(if blocks.len() > start + 1 { blocks.len() } else { start });
        }
        _ => figure.body().iter().for_each(|inner| add(blocks, inner, medium, card)),
    }
}

fn pane_blocks<'f>(pane: &'f Pane<'f>) -> Option<[Block<'f>; 2]> {
    let (title, language, text) = match pane {
        Pane::Listing(code) => ("Listing", "text", code.listing.text().into()),
        #[cfg(feature = "text-diff")]
        Pane::CodeDiff(codes) => {
            let text = crate::view::subject::code_diff::text(codes.map(|code| &code.listing));
            ("Code", "diff", Some(text).filter(|text| !text.is_empty())?.into())
        }
        Pane::Hlsl(text) => ("Reconstructed HLSL", "hlsl", Cow::from(*text)),
        Pane::HlslDiff("") => return Some([Block::Heading("HLSL", ""), Block::Paragraph("No line differs.".into())]),
        Pane::HlslDiff(text) => ("HLSL", "diff", Cow::from(*text)),
        Pane::Waiting(what) => return Some([Block::Gap, Block::Paragraph(Cow::from(*what))]),
        Pane::Source(file, ..) => (file.name.as_str(), "hlsl", Cow::from(&file.text)),
        Pane::RootText(root) => ("As HLSL", "hlsl", root.to_string().into()),
        _ => return None,
    };
    Some([Block::Heading(title, ""), Block::Lines(language, text)])
}
