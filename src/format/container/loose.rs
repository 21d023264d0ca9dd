//! Parts that come without a container: a reflection blob, a saved program, bare bitcode, or a root signature.

use super::{Container, Part, PartName, small_parts::PROGRAM_MAGIC};
use crate::{
    base::{
        limits,
        reader::{Reader, words},
        stated::End,
    },
    format::bitcode,
};

/// Whether a file that starts with these 12 bytes is one of those.
pub(crate) fn is_loose(start: &[u8]) -> bool {
    is_reflection(start) && start.get(7).is_some_and(|&high| high < b'\t')
        || start.starts_with(bitcode::MAGIC)
        || start.get(8..12) == Some(PROGRAM_MAGIC.as_bytes())
        || is_root_signature(start)
}

/// A reflection blob is parts, one after another.
fn is_reflection(start: &[u8]) -> bool {
    [PartName::STAT, PartName::RDAT].iter().any(|name| start.starts_with(&name.0))
}

/// It has no magic, but a small version, a small count, and the parameters straight after its header.
fn is_root_signature(start: &[u8]) -> bool {
    matches!(start, [1..=3, 0, 0, 0, _, _, 0, 0, 24, 0, 0, 0, ..] | [1..=3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ..])
}

impl<'a> Container<'a> {
    /// Lists such parts as a container would. The header's fields are zero.
    pub(crate) fn of_loose(bytes: &'a [u8]) -> Self {
        let (mut parts, mut damage) = (Vec::new(), Vec::new());
        // No size is stated for the whole. A program's header has one, which tells a cut from a bad size.
        let header = if is_reflection(bytes) { bytes.get(8..).unwrap_or_default() } else { bytes };
        let is_program = header.get(8..12) == Some(PROGRAM_MAGIC.as_bytes());
        let is_cut = is_program && words(header).nth(1).is_some_and(|size| u64::from(size) * 4 > header.len() as u64);
        let end = if is_cut { End::Cut(bytes.len()) } else { End::Unknown };
        let mut reader = Reader::new(bytes, 0).ending(end);
        if is_reflection(bytes) {
            while !reader.is_empty() && damage.is_empty() {
                match limits::PARTS.check(parts.len() as u64).and_then(|()| Part::read(&mut reader)) {
                    Ok((part, cut)) => {
                        damage.extend(cut.map(|error| (Some(part.name), error.at_end_of_file())));
                        parts.push(part);
                    }
                    Err(error) => damage.push((None, error.at_end_of_file())),
                }
            }
        } else {
            let name = if is_root_signature(bytes) { PartName::RTS0 } else { PartName::DXIL };
            parts.push(Part { end, ..Part::new(name, 0, bytes) });
        }
        Self { bytes, digest: [0; 16], version: Default::default(), size: 0, parts, damage }
    }
}
