//! Errors that know where they are.

use std::fmt;

use super::Span;

/// The result of reading anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why some bytes could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data ends before what it announces.
    Truncated,
    /// The data contradicts its format.
    Malformed,
    /// One of the [limits](crate::limits) is passed.
    Limit,
    /// The data is something other than what was asked for.
    Foreign,
    /// The file could not be read at all.
    Unreadable,
}

/// A failure to read, with its cause and position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    offset: Option<usize>,
    bit: Option<u8>,
    span: Option<Span>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), offset: None, bit: None, span: None }))
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn foreign(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Foreign, message)
    }

    /// Places the error, unless it already has a more exact position.
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Places the error in source text. Its message says the same.
    pub(crate) fn in_text(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self
    }

    /// The same error in other words.
    pub(crate) fn reworded(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// The same error, in data that lies `base` bytes into the shader.
    pub(crate) fn shifted(mut self, base: usize) -> Self {
        self.0.offset = self.0.offset.map(|offset| offset.saturating_add(base));
        self
    }

    /// Places the error `bit` bits after the byte at `base`.
    pub(crate) fn at_bit(mut self, base: usize, bit: usize) -> Self {
        if self.0.offset.is_none() {
            self.0.bit = Some((bit % 8) as u8);
        }
        self.at(base + bit / 8)
    }

    /// Says that the file is cut off, if bytes ran out. It is for reads that only the file's own end bounds.
    pub(crate) fn at_end_of_file(mut self) -> Self {
        if self.0.kind == ErrorKind::Truncated && !cfg!(dxlens_lean) {
            self.0.message.push_str(", so the file is cut off");
        }
        self
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the position.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The position in bytes, from the shader's first byte.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The bit within the byte at [`offset`](Self::offset), for errors in bitcode.
    pub fn bit(&self) -> Option<u8> {
        self.0.bit
    }

    /// Where it is, for errors in source text.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        match (self.offset(), self.bit()) {
            (Some(offset), Some(bit)) => write!(f, " (at byte {offset}, bit {bit})"),
            (Some(offset), None) => write!(f, " (at byte {offset})"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Unreadable, error.to_string())
    }
}
