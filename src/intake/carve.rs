//! Finds shaders at any byte offset of another file: an engine's wrapper, an effect, an executable or a pack.

use std::ops::Range;

use super::source::{SLICE, Window};
use crate::{
    base::{
        Result,
        limits::{self, Budget},
        reader::words,
    },
    format::{
        container::{self, Container, PartName},
        d3d9,
    },
};

/// A Direct3D 9 shader inside another file is looked for in this many bytes. The largest are a tenth of it.
const LONGEST_TOKENS: u64 = SLICE / 2;

/// Whether a container is an `fx_4_x` effect, which holds others.
pub(super) fn is_effect(start: &[u8]) -> bool {
    start.starts_with(container::MAGIC) && start.get(36..40) == Some(&PartName::FX10.0)
}

/// The size that a container's header states.
pub(super) fn stated_size(start: &[u8]) -> Option<u64> {
    words(start).nth(6).filter(|_| start.starts_with(container::MAGIC)).map(u64::from)
}

/// Whether `DXBC` starts these bytes by chance: what follows is no container's header, not even with one field damaged.
pub(super) fn is_false_start(start: &[u8]) -> bool {
    let mut header = words(start).skip(5).map(u64::from);
    let (Some(version), Some(count), Some(first)) = (header.next(), header.nth(1), header.next()) else { return false };
    let is_near = count <= limits::PARTS.max || first <= 32 + 4 * limits::PARTS.max;
    start.starts_with(container::MAGIC) && first != 32 + 4 * count && !(version == 1 && is_near)
}

/// The size that it states, if the header is one that a compiler could have written. `DXBC` also occurs by chance.
fn plausible_size(start: &[u8]) -> Option<u64> {
    let mut header = words(start).skip(5).map(u64::from);
    let (version, size, count, first) = (header.next()?, header.next()?, header.next()?, header.next()?);
    (version == 1
        && (1..=limits::PARTS.max).contains(&count)
        && (32 + 4 * count..size).contains(&first)
        && !is_effect(start))
    .then_some(size)
}

/// Effects also embed containers that hold only a signature, or an expression for the CPU.
fn is_shader(container: &Container<'_>) -> bool {
    [PartName::DXIL, PartName::SHDR, PartName::SHEX, PartName::RTS0, PartName::ILDB, PartName::LIBH]
        .iter()
        .any(|&name| container.find_part(name).is_some())
}

fn is_candidate(start: &[u8]) -> bool {
    matches!(start, [b'D', b'X', b'B', b'C'] | [_, 1..=3, 0xfe | 0xff, 0xff])
}

/// Goes through a file from one shader to the next.
pub(super) struct Carver {
    pub position: u64,
    /// Pays for the candidates that fail, since those can overlap.
    budget: Budget,
}

impl Carver {
    pub fn new(file: &Window<'_>, position: u64) -> Self {
        Self { position, budget: Budget::for_size(file.size()) }
    }

    /// Where the next shader lies. It may be damaged, or longer than the limit.
    pub fn next(&mut self, file: &Window<'_>) -> Result<Option<Range<u64>>> {
        while self.position + 4 <= file.size() {
            // Short steps stay inside the slice that is in memory.
            let search =
                |bytes: &[u8]| bytes.windows(4).position(is_candidate).ok_or(bytes.len().saturating_sub(3).max(1));
            let found = file.with(self.position, 64 << 10, search)?;
            let (Ok(skipped) | Err(skipped)) = found;
            let start = self.position + skipped as u64;
            self.position = start + u64::from(found.is_ok());
            if let Some((length, is_whole)) = if found.is_ok() { self.measure(file, start)? } else { None } {
                // The next shader may start inside what a damaged one claims.
                self.position = if is_whole { start + length } else { self.position };
                return Ok(Some(start..start + length));
            }
        }
        Ok(None)
    }

    /// The length of the shader at `start`, and whether it is whole.
    fn measure(&mut self, file: &Window<'_>, start: u64) -> Result<Option<(u64, bool)>> {
        let Some(size) = file.with(start, 40, plausible_size)? else {
            let (length, visited) = file.with(start, LONGEST_TOKENS, d3d9::program_length)?;
            self.budget.spend(visited * 16)?;
            return Ok(length.map(|length| (length as u64, true)));
        };
        let size = size.min(file.size() - start);
        if size > limits::SHADER_BYTES.max {
            return Ok(Some((size, false)));
        }
        let verdict = file.with(start, size, |bytes| {
            Container::parse(bytes).ok().map(|found| (is_shader(&found), found.damage.is_empty()))
        })?;
        if verdict != Some((true, true)) {
            self.budget.spend(size as usize)?;
        }
        Ok(verdict.filter(|&(is_shader, is_whole)| is_shader || !is_whole).map(|(_, is_whole)| (size, is_whole)))
    }
}
