//! Offsets, sizes and counts that remember which field holds them, so that an error names that field.

use super::{Error, Result, limits::Limit};

/// An offset, a size or a count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stated {
    pub value: u64,
    /// The name and position of its field. `None` if the format fixes it.
    pub field: Option<(&'static str, usize)>,
}

impl From<u64> for Stated {
    fn from(value: u64) -> Self {
        Self { value, field: None }
    }
}

impl Stated {
    /// A value that the field at `offset` holds.
    pub fn new(value: u32, name: &'static str, offset: usize) -> Self {
        Self { value: value.into(), field: Some((name, offset)) }
    }

    /// The value as it is stored.
    pub fn get(self) -> u32 {
        self.value as u32
    }

    /// Another number that follows from the same field.
    pub fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        Self { value: change(self.value), ..self }
    }

    /// Places an error at the field.
    pub fn blame(self, error: Error) -> Error {
        match self.field {
            Some((_, offset)) => error.at(offset),
            None => error,
        }
    }

    pub fn within(self, limit: Limit) -> Result<Self> {
        limit.check(self.value).map(|()| self).map_err(|error| self.blame(error))
    }
}

/// Why some data ends where it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Unknown,
    /// The field at this position holds its size.
    Stated(usize),
    /// It is in a part, or a file, that is cut off at this position.
    Cut(usize),
}
