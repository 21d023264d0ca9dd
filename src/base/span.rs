//! Places in source text.

use std::{fmt, ops::Range};

use super::macros::{apply, model};

/// Some text of a source file. Lines and columns count from 1, and columns count characters.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub struct Span {
    /// The file's position among the source's files. 0 is the text itself.
    pub file: usize,
    /// Its first line.
    pub line: u32,
    /// Its first character.
    pub column: u32,
    /// Its last line.
    pub end_line: u32,
    /// The character after its last.
    pub end_column: u32,
}

/// A place in a file of the user's.
#[apply(model)]
#[derive(Default, Eq)]
pub struct Location {
    /// The file, as it was given or included.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Turns bytes of a text into lines and columns, and back.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| text.get(at..at + 2) != Some("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    fn place(&self, offset: usize) -> (u32, u32) {
        /// On a longer line the bytes are counted, so that many places on one line cost little.
        const LONG: usize = 4096;
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts.get(line.saturating_sub(1)).copied().unwrap_or(0);
        let before = self.text.get(start..offset).filter(|before| before.len() < LONG);
        (line as u32, before.map_or(offset - start, |before| before.chars().count()) as u32 + 1)
    }

    pub fn span(&self, bytes: &Range<usize>) -> Span {
        let [(line, column), (end_line, end_column)] = [bytes.start, bytes.end].map(|offset| self.place(offset));
        Span { file: 0, line, column, end_line, end_column }
    }

    pub fn bytes(&self, span: Span) -> Option<Range<usize>> {
        let offset = |line: u32, column: u32| {
            let start = *self.starts.get((line as usize).checked_sub(1)?)?;
            let characters = self.text.get(start..)?.char_indices().map(|(at, _)| start + at);
            characters.chain([self.text.len()]).nth((column as usize).checked_sub(1)?)
        };
        Some(offset(span.line, span.column)?..offset(span.end_line, span.end_column)?)
    }
}
