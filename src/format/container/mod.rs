//! The `DXBC` container, which both FXC and DXC write, and the parts that are plain records.
//!
//! A container is a 32-byte header (magic, digest, version, size, part count), one offset for each part, and the
//! parts: a four-character name, a size, and data. Parts may be unaligned, come in any order and repeat. The layout
//! is that of DXC's `DxilContainer.h`.
//!
//! ```
//! # fn parts(bytes: &[u8]) -> dxlens::Result<()> {
//! let container = dxlens::container::Container::parse(bytes)?;
//! for part in &container.parts {
//!     println!("{} has {} bytes", part.name, part.data.len());
//! }
//! # Ok(()) }
//! ```

mod digest;
mod edit;
mod lanes;
mod loose;
mod name;
mod pdb;
mod pipeline_state;
mod runtime_data;
mod signature;
mod small_parts;
mod source;

pub(crate) use digest::Head;
pub use digest::{Digest, DigestState};
pub use edit::Stripped;
pub(crate) use lanes::heads;
pub(crate) use loose::is_loose;
pub use name::PartName;
pub use pdb::pdb_container;
pub(crate) use pdb::{MAGIC as PDB_MAGIC, find_stream};
pub use pipeline_state::{PackedElement, PipelineResource, PipelineState, RuntimeInfo, ViewType};
pub use runtime_data::*;
pub use signature::{RowComponentType, RowSystemValue, SignatureRow};
pub use small_parts::{ProgramHeader, ShaderHash};
pub use source::{CompilerFlags, CompilerVersion, Source, SourceFile};

use crate::base::fnv::Fnv;
use crate::base::{
    Error, ErrorKind, Result,
    d3d::Version,
    limits,
    reader::{Reader, Trace, words},
    stated::{End, Stated},
};

pub(crate) const MAGIC: &[u8; 4] = b"DXBC";
pub(crate) const HEADER_SIZE: usize = 32;
pub(crate) const PART_HEADER_SIZE: usize = 8;

/// A signed container of one part.
pub(crate) fn around(name: PartName, data: &[u8]) -> Vec<u8> {
    edit::assemble(Version::new(1, 0), &[(name, data)])
}

/// One part of a container.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part<'a> {
    /// What the part is.
    pub name: PartName,
    /// Where its data starts, after its 8-byte header.
    pub offset: usize,
    /// Its data. Shorter than stated if the file is cut off.
    pub data: &'a [u8],
    end: End,
    trace: Option<&'a Trace>,
}

impl<'a> Part<'a> {
    pub(crate) fn new(name: PartName, offset: usize, data: &'a [u8]) -> Self {
        Self { name, offset, data, end: End::Unknown, trace: None }
    }

    /// The same part, which records in `trace` every field that is read from it.
    pub(crate) fn traced(self, trace: &'a Trace) -> Self {
        Self { trace: Some(trace), ..self }
    }

    /// Whether its data is known to end where the part does. After a bad size, it runs on into the next parts.
    pub(crate) fn has_known_end(&self) -> bool {
        self.end != End::Unknown
    }

    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::new(self.data, self.offset).ending(self.end).traced(self.trace)
    }

    /// Reads the header and data of the part at the reader's position. A cut-off part comes with its error.
    fn read(reader: &mut Reader<'a>) -> Result<(Self, Option<Error>)> {
        let name = PartName(reader.hex("part name")?);
        reader.explained(name);
        let size = reader.stated("part size")?;
        let (offset, rest) = (reader.offset(), reader.rest());
        Ok(match reader.take("the part's data", size) {
            Ok(data) => (Self { end: End::Stated(offset - 4), ..Self::new(name, offset, data.rest()) }, None),
            Err(error) => {
                let cut = error.offset().filter(|&at| at >= offset);
                (Self { end: cut.map_or(End::Unknown, End::Cut), ..Self::new(name, offset, rest) }, Some(error))
            }
        })
    }
}

/// Whether bytes start as every known part's name does.
fn is_name(bytes: &[u8]) -> bool {
    bytes.first_chunk::<4>().is_some_and(|name| name.iter().all(u8::is_ascii_alphanumeric))
}

/// A container's header and part directory. No part is decoded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Container<'a> {
    /// The container's bytes, without any that follow its stated size.
    pub bytes: &'a [u8],
    /// The stored digest.
    pub digest: [u8; 16],
    /// The version of the container format.
    pub version: Version,
    /// The size that the header states.
    pub size: u32,
    /// The parts that could be found, in directory order.
    pub parts: Vec<Part<'a>>,
    /// Why some of the container is missing, with the part concerned.
    pub damage: Vec<(Option<PartName>, Error)>,
}

impl<'a> Container<'a> {
    /// Reads the header and the directory. A part that lies outside the file is listed under `damage`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::read(bytes, 0, None)
    }

    /// Reads a container that lies `base` bytes into the shader.
    pub(crate) fn read(bytes: &'a [u8], base: usize, trace: Option<&'a Trace>) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::foreign("this is not a DXBC container"));
        }
        if bytes.len() < HEADER_SIZE {
            let message = format!("the file is truncated: it has {} of a container header's 32 bytes", bytes.len());
            return Err(Error::new(ErrorKind::Truncated, message).at(base + bytes.len()));
        }
        let mut reader = Reader::new(bytes, base).traced(trace);
        reader.text("magic", 4)?;
        let digest = reader.hex("digest")?;
        let version = Version::new(reader.u16("major version")?.into(), reader.u16("minor version")?.into());
        let size = reader.stated("container size")?;
        let mut count = reader.stated("part count")?.within(limits::PARTS)?;

        let mut damage = Vec::new();
        let end_of = |count: Stated| HEADER_SIZE as u64 + count.value * 4;
        let first = words(reader.rest()).next().map_or(0, u64::from);
        if (HEADER_SIZE as u64 + 4..end_of(count)).contains(&first) && bytes.get(first as usize..).is_some_and(is_name)
        {
            let message = format!("the part count, {}, is too large: the first part starts at {first}", count.value);
            damage.push((None, count.blame(Error::malformed(message))));
            count.value = (first - HEADER_SIZE as u64) / 4;
        }
        let (directory_end, stated) = (end_of(count), size.get());
        // The parts are a second witness to the size: where they fill the file, it is whole.
        let end_of_part = |position: u32| {
            let mut header = Reader::new(bytes, 0).at("part", u64::from(position) + 4).ok()?;
            header.u32("size").ok().map(|length| header.offset() as u64 + u64::from(length))
        };
        let mut ends = words(reader.rest()).take(count.get() as usize).map(end_of_part);
        let last = ends.try_fold(directory_end, |last, end| Some(last.max(end?)));
        let length = bytes.len() as u64;
        let mut end = End::Unknown;
        let bytes = if size.value > length && last.is_none_or(|last| last > length) {
            let message = format!("the file is truncated: it has {length} of {stated} bytes");
            let error = Error::new(ErrorKind::Truncated, message).at(base + bytes.len());
            if length < directory_end {
                return Err(error);
            }
            damage.push((None, error));
            end = End::Cut(base + bytes.len());
            bytes
        } else if size.value > length {
            let message =
                format!("the container size, {stated}, is too large: the file's {length} bytes hold every part");
            damage.push((None, size.blame(Error::new(ErrorKind::Truncated, message))));
            bytes
        } else if size.value < directory_end || (size.value < length && last == Some(length)) {
            let message = format!("the stated size, {stated} bytes, cannot hold its {} parts", count.value);
            let suspect = if size.value == length { count } else { size };
            damage.push((None, suspect.blame(Error::malformed(message))));
            bytes
        } else {
            bytes.get(..stated as usize).unwrap_or(bytes)
        };
        limits::SHADER_BYTES.check(bytes.len() as u64)?;

        let whole = Reader::new(bytes, base).ending(end);
        let mut parts = Vec::with_capacity(reader.room_for("the directory", count, 4)? as usize);
        for number in 0..count.value {
            let position = reader.stated("part offset")?;
            match whole.at("part", position).and_then(|mut header| Part::read(&mut header)) {
                // With neither a name nor a size that fits, it is no part's header.
                Ok((part, cut)) if position.value >= directory_end && (cut.is_none() || is_name(&part.name.0)) => {
                    reader.explained(part.name);
                    damage.extend(cut.map(|error| (Some(part.name), error)));
                    parts.push(part);
                }
                _ => {
                    let missing =
                        |cause| format!("part {number} is missing: its offset, {}, is {cause}", position.value);
                    damage.push((
                        None,
                        match end {
                            End::Cut(cut) => Error::new(ErrorKind::Truncated, missing("past the cut")).at(cut),
                            _ => position.blame(Error::malformed(missing("outside the parts"))),
                        },
                    ));
                }
            }
        }
        Ok(Self { bytes, digest, version, size: stated, parts, damage })
    }

    /// The first part with this name.
    pub fn find_part(&self, name: PartName) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.name == name)
    }

    /// The first part whose name is these four bytes.
    pub fn part(&self, name: &[u8; 4]) -> Option<&Part<'a>> {
        self.find_part(PartName(*name))
    }

    /// Computes the digest and compares it with the stored one.
    pub fn verify(&self) -> Digest {
        self.verify_from(None).0
    }

    /// The same, with FNV of most of its bytes. `head` has taken some of the file already.
    pub(crate) fn verify_from(&self, head: Option<Head>) -> (Digest, Fnv) {
        // A file may go on after its container.
        let mut head = head.filter(|head| head.fnv.1 <= self.bytes.len()).unwrap_or_else(|| Head::of(self.bytes));
        head.finish(self.bytes);
        (digest::verify(self.bytes, self.digest, head), head.fnv)
    }
}
