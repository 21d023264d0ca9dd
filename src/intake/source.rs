//! Bytes that are read in slices, so that a pack need not fit in memory.

use std::{cell::RefCell, io, ops::Range};

use crate::base::Result;

/// What is read at once.
pub(super) const SLICE: u64 = 4 << 20;

/// A file, or anything else whose bytes can be read at any offset.
pub trait Source {
    /// Its size in bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on. They lie within its size.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// All of its bytes, if they are in memory already.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }
}

impl Source for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        io::Read::read_exact(
            &mut usize::try_from(offset).ok().and_then(|start| self.get(start..)).unwrap_or_default(),
            buffer,
        )
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(self)
    }
}

/// A range of a source. It keeps the slice that it read last, since a read in a browser is slow to start.
pub(super) struct Window<'s> {
    source: &'s dyn Source,
    pub range: Range<u64>,
    slice: RefCell<(u64, Vec<u8>)>,
}

impl<'s> Window<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { source, range: 0..source.size(), slice: RefCell::default() }
    }

    /// A part of it, which must lie inside.
    pub fn part(&self, start: u64, length: u64) -> Self {
        Self {
            source: self.source,
            range: self.range.start + start..self.range.start + start + length,
            slice: RefCell::default(),
        }
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Calls `read` with the `length` bytes from `start`, or with those that there are. `read` must not use the window.
    pub fn with<T>(&self, start: u64, length: u64, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let start = self.range.start.saturating_add(start).min(self.range.end);
        let length = length.min(self.range.end - start);
        let cut = |bytes: &[u8], first: u64| -> Option<Range<usize>> {
            let from = start.checked_sub(first).filter(|from| from + length <= bytes.len() as u64)? as usize;
            Some(from..from + length as usize)
        };
        if let Some(bytes) = self.source.in_memory() {
            return Ok(read(cut(bytes, 0).and_then(|range| bytes.get(range)).unwrap_or_default()));
        }
        let (first, bytes) =
            &mut *self.slice.try_borrow_mut().map_err(|_| io::Error::other("the file is being read already"))?;
        if cut(bytes, *first).is_none() {
            bytes.resize(length.max(SLICE).min(self.range.end - start) as usize, 0);
            *first = start;
            self.source.read_at(start, bytes).inspect_err(|_| bytes.clear())?;
        }
        Ok(read(cut(bytes, *first).and_then(|range| bytes.get(range)).unwrap_or_default()))
    }
}

impl rawzip::ReaderAt for Window<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.with(offset, buffer.len() as u64, |mut bytes| io::Read::read(&mut bytes, buffer))
            .map_err(io::Error::other)?
    }
}
