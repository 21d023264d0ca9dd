//! Goes through a tar archive's entries, from front to back.

use std::{
    cell::Cell,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
};

use tar::{Archive, EntryType, Header};

use super::source::Window;
use crate::base::{Error, ErrorKind, Result, limits};

const BLOCK: u64 = 512;
/// The most bytes of long names and attributes before one entry, which are read into memory.
const HEADER_BYTES: u64 = 1 << 20;
/// A longer name is shortened, since every shader in the entry carries a copy.
const NAME_LETTERS: usize = 4096;

pub(super) fn is_tar(start: &[u8]) -> bool {
    // A first header that is cut off has only its magic to show.
    let Some(block) = start.get(..BLOCK as usize) else {
        return matches!(start.get(257..265), Some(b"ustar  \0" | b"ustar\x0000"));
    };
    let mut header = Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated == header.cksum().ok()
}

pub(super) enum Content {
    File(Range<u64>),
    /// A link, a device or a pipe.
    Other,
    Unreadable(Error),
}

/// What the parser reads through. It seeks over each entry's content.
struct Headers<'w> {
    file: &'w Window<'w>,
    /// Where the archive starts, from which the parser counts.
    start: Cell<u64>,
    position: Cell<u64>,
    allowance: Cell<u64>,
}

impl Read for &Headers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = rawzip::ReaderAt::read_at(self.file, buffer, self.position.get())?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("an entry has more than 1 MiB of headers"))?);
        self.position.set(self.position.get() + count as u64);
        Ok(count)
    }
}

impl Seek for &Headers<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        self.position.set(self.position.get().checked_add_signed(distance).ok_or(io::ErrorKind::InvalidData)?);
        Ok(self.position.get().saturating_sub(self.start.get()))
    }
}

fn cut_off(file: &Window<'_>) -> Error {
    Error::new(ErrorKind::Truncated, format!("the tar archive is cut off after {} bytes", file.size()))
}

/// Calls `visit` with the path and the content of each entry but the folders. Joined archives are read as one.
pub(super) fn entries<E: From<Error>>(
    file: &Window<'_>,
    visit: &mut dyn FnMut(&str, Content) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let headers = Headers { file, start: Cell::new(0), position: Cell::new(0), allowance: Cell::new(HEADER_BYTES) };
    let failure = |error: io::Error| match headers.position.get() {
        position if position >= file.size() => cut_off(file),
        position => Error::malformed(format!("the tar archive is damaged before byte {position}: {error}")),
    };
    let mut count = 0;
    while headers.position.get() < file.size() {
        headers.start.set(headers.position.get());
        let (mut archive, mut end) = (Archive::new(&headers), headers.position.get());
        for entry in archive.entries_with_seek().map_err(failure)? {
            let entry = entry.map_err(failure)?;
            count += 1;
            limits::SHADERS.check(count)?;
            headers.allowance.set(HEADER_BYTES);
            let (start, kind) = (headers.position.get(), entry.header().entry_type());
            let length =
                if kind.is_gnu_sparse() { entry.header().entry_size().map_err(failure)? } else { entry.size() };
            end = start.saturating_add(length);
            let path: String = String::from_utf8_lossy(&entry.path_bytes()).chars().take(NAME_LETTERS).collect();
            let content = match kind {
                _ if end > file.size() => Content::Unreadable(cut_off(file)),
                EntryType::Directory | EntryType::XGlobalHeader => continue,
                EntryType::Regular | EntryType::Continuous => Content::File(start..end),
                EntryType::GNUSparse => Content::Unreadable(Error::foreign(
                    "this entry is a sparse file. Unpack the archive, then open its folder",
                )),
                _ => Content::Other,
            };
            visit(path.trim_start_matches("./"), content)?;
            if end > file.size() {
                return Ok(());
            }
        }
        // A whole archive ends with a block of zeros.
        if end.div_ceil(BLOCK) >= file.size() / BLOCK {
            return Err(cut_off(file).into());
        }
        headers.position.set(after_zeros(file, headers.position.get())?);
    }
    Ok(())
}

/// The first block from `position` on that is not all zeros, or the end.
fn after_zeros(file: &Window<'_>, mut position: u64) -> Result<u64> {
    while position < file.size() && file.with(position, BLOCK, |block| block.iter().all(|&byte| byte == 0))? {
        position += BLOCK;
    }
    Ok(position)
}
