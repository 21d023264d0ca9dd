//! Places in source text.

use std::fmt;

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
