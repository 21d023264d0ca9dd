//! A disassembler's output: text in typed spans, from which plain text, colouring and navigation all come.

use std::fmt::{self, Write};

/// What a piece of a listing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpanKind {
    /// Punctuation and spaces.
    Plain,
    /// A comment.
    Comment,
    /// What an instruction does.
    Opcode,
    /// Any other word of the language.
    Keyword,
    /// A type.
    Type,
    /// A register without its components, or a value in a function.
    Value,
    /// The name of a block.
    Label,
    /// The name of a function, a global variable or an item of metadata.
    Global,
    /// A literal number.
    Number,
    /// A literal string.
    Text,
}

impl SpanKind {
    /// The name that a span of this kind spells. A label has a sigil where it is used, and none where it is defined.
    #[doc(hidden)]
    pub fn name_in(self, text: &str) -> &str {
        if self == Self::Label { text.trim_start_matches('%') } else { text }
    }
}

/// Lines of typed spans.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub(crate) text: String,
    /// Where each span starts in the text.
    pub(crate) spans: Vec<(u32, SpanKind)>,
    /// Whether only the text is wanted. The spans take more memory than it does.
    pub(crate) is_plain: bool,
    /// Where each line ends in the text, after its line feed.
    pub(crate) line_ends: Vec<u32>,
    pub(crate) instruction_lines: Vec<u32>,
    pub(crate) damage: Vec<crate::base::Error>,
}

impl Listing {
    /// The whole text, with LF line ends.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.line_ends.len()
    }

    fn extent(&self, line: usize) -> std::ops::Range<usize> {
        let end_of = |line: usize| self.line_ends.get(line).map(|&end| end as usize);
        end_of(line).map_or(0..0, |end| end_of(line.wrapping_sub(1)).unwrap_or(0)..end - 1)
    }

    /// The text of a line, counted from 0, without its line feed.
    pub fn line(&self, line: usize) -> &str {
        self.text.get(self.extent(line)).unwrap_or_default()
    }

    /// The spans of a line.
    pub fn spans(&self, line: usize) -> impl Iterator<Item = (SpanKind, &str)> {
        let extent = self.extent(line);
        let first = self.spans.partition_point(|span| (span.0 as usize) < extent.start);
        let spans = self.spans.get(first..).unwrap_or_default();
        let ends = spans.iter().skip(1).map(|span| span.0 as usize).chain([usize::MAX]);
        let inside = spans.iter().zip(ends).take_while(move |(span, _)| (span.0 as usize) < extent.end);
        inside
            .filter_map(move |(&(start, kind), end)| Some((kind, self.text.get(start as usize..end.min(extent.end))?)))
    }

    /// The line on which each instruction starts, in the order of the file.
    pub fn instruction_lines(&self) -> &[u32] {
        &self.instruction_lines
    }

    /// Why each function body that is missing from the text could not be decoded.
    pub fn damage(&self) -> &[crate::base::Error] {
        &self.damage
    }

    /// A listing with room for the text of so many bytes of bitcode.
    pub(crate) fn with_capacity(bytes: usize, is_plain: bool) -> Self {
        let bytes = bytes.min(4 << 20);
        let spans = Vec::with_capacity(if is_plain { 0 } else { bytes * 3 });
        Self { text: String::with_capacity(bytes * 12), spans, is_plain, ..Self::default() }
    }

    /// The bytes in the current line so far.
    pub(crate) fn column(&self) -> usize {
        self.text.len() - self.line_ends.last().map_or(0, |&end| end as usize)
    }

    /// Takes out all that has been written.
    pub(crate) fn take_text(&mut self) -> String {
        self.spans.clear();
        self.line_ends.clear();
        std::mem::take(&mut self.text)
    }

    /// Adds a span that ends in a number.
    #[inline(always)]
    pub(crate) fn put_numbered(&mut self, kind: SpanKind, before: &str, number: impl itoa::Integer) {
        self.start(kind).push_str(before);
        push_short(&mut self.text, itoa::Buffer::new().format(number));
    }

    /// Starts a span. What is written next belongs to it.
    #[inline]
    pub(crate) fn start(&mut self, kind: SpanKind) -> &mut String {
        if !self.is_plain {
            self.spans.push((self.text.len() as u32, kind));
        }
        &mut self.text
    }

    /// Adds a span of our own text, which has no line feed.
    #[inline(always)]
    pub(crate) fn put(&mut self, kind: SpanKind, text: &str) {
        if !text.is_empty() {
            push_short(self.start(kind), text);
        }
    }

    /// Adds a span that may hold text from the file. Control characters in it are escaped.
    pub(crate) fn show(&mut self, kind: SpanKind, text: impl fmt::Display) {
        let start = self.start(kind).len();
        let _ = write!(self.text, "{text}");
        if self.text.get(start..).is_some_and(has_unprintable) {
            let added = self.text.split_off(start);
            self.text += &printable(&added);
        }
    }

    #[inline]
    pub(crate) fn end_line(&mut self) {
        self.text.push('\n');
        self.line_ends.push(self.text.len() as u32);
    }

    /// Adds a whole line of comment, whose marker is part of `text`.
    pub(crate) fn comment(&mut self, text: impl fmt::Display) {
        self.show(SpanKind::Comment, text);
        self.end_line();
    }

    /// Adds lines of comment that are our own text.
    pub(crate) fn comments(&mut self, lines: &str) {
        lines.split('\n').for_each(|line| self.comment(line));
    }

    /// Says that the next instruction starts on the current line.
    pub(crate) fn mark_instruction(&mut self) {
        self.instruction_lines.push(self.line_ends.len() as u32);
    }
}

/// Most spans are a few bytes. A copy of a known length is one instruction, and one of any length is a call.
#[inline(always)]
fn push_short(out: &mut String, text: &str) {
    #[inline(always)]
    fn push<const LENGTH: usize>(out: &mut String, text: &str) {
        out.push_str(text.get(..LENGTH).unwrap_or_default());
    }
    match text.len() {
        1 => push::<1>(out, text),
        2 => push::<2>(out, text),
        3 => push::<3>(out, text),
        4 => push::<4>(out, text),
        5 => push::<5>(out, text),
        _ => out.push_str(text),
    }
}

fn has_unprintable(text: &str) -> bool {
    // Without an early exit, the first test takes many bytes at once.
    text.bytes().fold(false, |found, byte| found | !(b' '..=b'~').contains(&byte)) && text.contains(is_unprintable)
}

/// Whether a character could move a terminal's cursor, or reorder the text around it.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Text from a file, on one line, with anything that is not printable written as an escape.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    if !has_unprintable(text) {
        return text.into();
    }
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
