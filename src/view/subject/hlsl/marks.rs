//! What a selection or a search marks, in the HLSL and in the listing beside it.

use std::ops::Range;

use super::{
    named::{Hlsl, Token},
    reconstruction::{Mention, Piece},
};
use crate::{
    back::hlsl::outline::{Home, Usage},
    base::{d3d::SignatureKind, words::counted},
    front::Code,
    model::{BufferKind, Shader, program::Declared},
    view::{
        shape::Target,
        subject::{
            code,
            highlight::{self, Highlight},
        },
    },
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// The lines of HLSL, with what to say of the selection.
    pub lit: Highlight,
    /// The one variable or member that is selected.
    pub symbol: Option<usize>,
    /// The bindings, fields and elements that the selection is, or uses.
    pub subjects: Vec<Declared>,
    /// The marked text, in order.
    spans: Vec<Range<usize>>,
    /// The lines of the listing, unless those follow the current line of HLSL.
    listing: Option<Highlight>,
}

impl Marks {
    pub fn has(&self, token: &Token<'_>) -> bool {
        token.lies_in(&self.spans)
    }

    /// Whether they are expressions, and not names.
    pub fn are_expressions(&self) -> bool {
        self.symbol.is_none() && self.lit.definitions.is_empty()
    }
}

/// The entry and the signature of an element.
fn signature(subject: Option<Declared>) -> Option<(usize, SignatureKind)> {
    if let Declared::Element { entry, signature, .. } = subject? { Some((entry, signature)) } else { None }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

/// The listing's lines for some pieces. Those that other lines share count only if there are no others.
fn listed<'a>(code: &Code, pieces: impl Iterator<Item = &'a Piece> + Clone) -> Vec<usize> {
    let has_own = pieces.clone().any(|piece| !piece.is_shared);
    let instructions = pieces.filter(|piece| piece.is_shared != has_own).flat_map(|piece| &piece.instructions);
    sorted(instructions.filter_map(|&at| code.program.instructions.get(at)?.line.checked_sub(1)))
}

impl Hlsl {
    /// The lines that hold some text, in any letter case.
    pub fn search(&self, query: &str) -> Marks {
        let (text, query) = (self.text().to_ascii_lowercase(), query.to_ascii_lowercase());
        let lines = Vec::from_iter(text.lines().enumerate().filter(|line| line.1.contains(&query)).map(|line| line.0));
        Marks {
            lit: Highlight { note: counted(lines.len(), "line"), lines, ..Highlight::default() },
            ..Marks::default()
        }
    }

    pub fn marks(&self, shader: &Shader, code: &Code, entry: usize, target: Target) -> Marks {
        match (target, code::declared(target, entry)) {
            (Target::Hlsl(line @ 1.., token), _) if line <= self.line_count() => {
                self.at_token(shader, code, line - 1, token)
            }
            (Target::Line(line, _), _) => {
                self.at_instruction(code, line.saturating_sub(1), highlight::selection(shader, code, entry, target))
            }
            (_, Some(subject)) => self.at_subject(shader, code, subject),
            _ => Marks::default(),
        }
    }

    /// What to mark in the listing while the reader is at a line of HLSL.
    pub fn in_listing(&self, code: &Code, marks: &Marks, line: Option<usize>) -> Highlight {
        let extent = line.map_or(0..0, |line| self.own.extent(line));
        let own = listed(code, self.own.pieces_in(&extent));
        let Some(listing) = marks.listing.clone() else { return Highlight { lines: own, ..Highlight::default() } };
        if marks.are_expressions() {
            return listing;
        }
        // Of a subject's uses, this line's is the last that its own instructions can take.
        let exact = listing.lines.iter().position(|line| own.binary_search(line).is_ok());
        let before = || listing.lines.partition_point(|line| Some(line) <= own.last()).saturating_sub(1);
        Highlight { first: exact.unwrap_or_else(before), ..listing }
    }

    fn at_token(&self, shader: &Shader, code: &Code, line: usize, token: usize) -> Marks {
        let (tokens, extent) = (self.tokens(line), self.own.extent(line));
        let token = tokens.get(token.wrapping_sub(1));
        if let Some(mention) = token.and_then(|token| self.mention_at(token)) {
            let mut marks = self.at_mentions(
                shader,
                code,
                &|other| other.symbol == mention.symbol,
                mention.subject.map(|own| own.0),
            );
            marks.lit.first = marks.lit.lines.binary_search(&line).unwrap_or(0);
            return marks;
        }
        // Of `) * (`, the operator counts.
        let at = token.and_then(|token| Some(token.place.start + token.text.find(|c| !" (),;".contains(c))?));
        let piece = at.and_then(|at| self.own.pieces_in(&extent).find(|piece| piece.text.contains(&at)));
        let text = piece.map_or(extent, |piece| piece.text.clone());
        let lines = listed(code, self.own.pieces_in(&text));
        let (title, note) = (format!("Line {}", line + 1), counted(lines.len(), "instruction"));
        Marks {
            lit: Highlight { title, note, lines: vec![line], ..Highlight::default() },
            subjects: sorted(self.own.mentions_in(&text).iter().filter_map(|mention| Some(mention.subject?.0))),
            spans: Vec::from_iter(piece.map(|_| text)),
            listing: Some(Highlight { lines, ..Highlight::default() }),
            symbol: None,
        }
    }

    fn at_subject(&self, shader: &Shader, code: &Code, subject: Declared) -> Marks {
        let has = |symbol: usize| {
            self.own.symbols.get(symbol).is_some_and(|own| own.subjects.iter().any(|own| own.0 == subject))
        };
        // The members of a `cbuffer` are used without its name.
        let lies_in = |inner: Declared| match (inner, subject) {
            (Declared::Field { buffer, .. }, Declared::Binding { binding }) => shader
                .buffers
                .get(buffer)
                .is_some_and(|own| own.binding == Some(binding) && own.kind != BufferKind::Structured),
            _ => inner == subject,
        };
        let is_it = |mention: &Mention| match mention.usage {
            Usage::Declaration | Usage::Semantic => has(mention.symbol),
            _ if mention.subject.is_some_and(|own| lies_in(own.0)) => true,
            // One array may hold several elements.
            _ if signature(mention.subject.map(|own| own.0))
                .is_some_and(|own| Some(own) == signature(Some(subject))) =>
            {
                has(mention.symbol)
            }
            // A member of a struct may stand for fields of several buffers, and this use is of another.
            _ => {
                self.own.symbols.get(mention.symbol).is_some_and(|own| own.home == Home::Global) && has(mention.symbol)
            }
        };
        let mut marks = self.at_mentions(shader, code, &is_it, Some(subject));
        let is_use = |line: &usize| marks.lit.definitions.first() != Some(line);
        marks.lit.first = marks.lit.lines.iter().position(is_use).unwrap_or(0);
        marks
    }

    fn at_mentions(
        &self,
        shader: &Shader,
        code: &Code,
        is_it: &dyn Fn(&Mention) -> bool,
        subject: Option<Declared>,
    ) -> Marks {
        let mentions = Vec::from_iter(self.own.mentions.iter().filter(|mention| is_it(mention)));
        let line = |mention: &&Mention| self.own.line_at(mention.text.start);
        let count = |usage| mentions.iter().filter(|mention| mention.usage == usage).count();
        let listing = subject.map(|subject| {
            let (target, entry) = code::target(subject);
            highlight::selection(shader, code, entry.unwrap_or(0), target)
        });
        let symbol = mentions.first().map(|first| first.symbol);
        let note = match (count(Usage::Read), count(Usage::Write)) {
            _ if mentions.is_empty() => "no name of its own in the HLSL".into(),
            (0, 0) => "only declared".into(),
            (reads, 0) => counted(reads, "use"),
            (0, writes) => counted(writes, "assignment"),
            (reads, writes) => format!("{}, {}", counted(writes, "assignment"), counted(reads, "use")),
        };
        let title = symbol.map(|symbol| self.name(symbol).into()).or(listing.as_ref().map(|own| own.title.clone()));
        Marks {
            lit: Highlight {
                title: title.unwrap_or_default(),
                note,
                lines: sorted(mentions.iter().map(line)),
                definitions: sorted(mentions.iter().filter(|mention| mention.usage != Usage::Read).map(line)),
                ..Highlight::default()
            },
            symbol,
            subjects: Vec::from_iter(subject),
            spans: mentions.iter().map(|mention| mention.text.clone()).collect(),
            listing: listing.filter(|own| !own.lines.is_empty()),
        }
    }

    fn at_instruction(&self, code: &Code, line: usize, mut listing: Highlight) -> Marks {
        let program = &code.program;
        let at = highlight::instruction_at(program, line).map(|_| highlight::instruction_from(program, line));
        let is_from = |piece: &&Piece| at.is_some_and(|at| piece.instructions.binary_search(&at).is_ok());
        let pieces = self.own.pieces.iter().filter(is_from);
        let has_own = pieces.clone().any(|piece| !piece.is_shared);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for piece in pieces.filter(|piece| piece.is_shared != has_own) {
            // A piece comes after those in it.
            while spans.pop_if(|inner| inner.start >= piece.text.start).is_some() {}
            spans.push(piece.text.clone());
        }
        let lines = sorted(spans.iter().map(|span| self.own.line_at(span.start)));
        let note = match (at, lines.len()) {
            (None, _) => "no instruction".into(),
            (_, 0) => "no HLSL of its own".into(),
            (_, count) => counted(count, "line") + " of HLSL",
        };
        listing.first = listing.lines.binary_search(&line).unwrap_or(listing.first);
        let used = program.uses.iter().filter(|own| at.is_some_and(|at| own.instructions.binary_search(&at).is_ok()));
        Marks {
            lit: Highlight { title: format!("Listing line {}", line + 1), note, lines, ..Highlight::default() },
            symbol: None,
            subjects: used.map(|own| own.subject).collect(),
            spans,
            listing: Some(listing),
        }
    }
}
