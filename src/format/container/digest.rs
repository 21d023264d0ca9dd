//! The container digest: MD5's rounds over everything after the digest itself, with a padding of its own.
//!
//! The padding and the sentinel values are specified in `INF-0004-validator-hashing.md` of microsoft/hlsl-specs.

use md5::block_api::compress;

use crate::base::{
    fnv::Fnv,
    macros::{apply, model},
    reader::Hex,
};

/// Where the hashed bytes start.
pub(super) const HASHED_FROM: usize = 20;

/// MD5 and FNV of the start of a container: its header up to the hashed bytes, and some whole blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub(super) md5: [u32; 4],
    pub fnv: Fnv,
}

impl Head {
    pub(crate) fn of(container: &[u8]) -> Self {
        let fnv = Fnv::of(container.get(..HASHED_FROM).unwrap_or_default());
        Self { md5: [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476], fnv }
    }

    /// Takes the rest of the container's whole blocks. A processor runs the two hashes in the time of one.
    pub(crate) fn finish(&mut self, container: &[u8]) {
        for block in container.get(self.fnv.1.max(HASHED_FROM)..).unwrap_or_default().as_chunks().0 {
            compress(&mut self.md5, std::slice::from_ref(block));
            self.fnv.add(block);
        }
    }
}

/// What the stored digest says about a container.
#[apply(model)]
#[derive(Copy, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
pub enum DigestState {
    /// It matches the contents.
    Valid,
    /// It does not: the file was changed after signing.
    Mismatch,
    /// All zeros. The runtime refuses the shader.
    Unsigned,
    /// All `01`. Newer runtimes skip the check.
    Bypass,
    /// All `02`. The shader loads only with experimental shader models enabled.
    Preview,
}

impl DigestState {
    /// The name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Mismatch => "mismatch",
            Self::Unsigned => "unsigned",
            Self::Bypass => "bypass",
            Self::Preview => "preview",
        }
    }
}

/// A container's digest, as stored and as computed.
#[apply(model)]
pub struct Digest {
    /// The verdict.
    pub state: DigestState,
    /// The stored bytes, in hexadecimal.
    pub stored: String,
    /// What the contents hash to.
    pub computed: String,
    /// Whether it is the variant that shaders with `printf` or `abort` carry.
    pub debug_variant: bool,
}

/// The retail and the debug digest of a container, which goes on from `head`.
pub(super) fn compute(container: &[u8], mut head: Head) -> [[u8; 16]; 2] {
    head.finish(container);
    let hashed = container.get(HASHED_FROM..).unwrap_or_default();
    let (state, tail) = (head.md5, hashed.as_chunks::<64>().1);
    let length = hashed.len() as u32;
    [(length << 3, length << 1 | 1), (length << 4 | 15, length << 2 | 1 << 28)].map(|(first, last)| {
        // The final block starts with one word and ends with another. The tail goes between them if it fits.
        let mut end = [tail, &[0x80]].concat();
        let at = if end.len() > 56 { 64 } else { 0 };
        end.resize(at + 56, 0);
        end.splice(at..at, first.to_le_bytes());
        end.extend(last.to_le_bytes());
        let mut state = state;
        compress(&mut state, end.as_chunks().0);
        state.iter().rev().fold(0, |wide, &word| wide << 32 | u128::from(word)).to_le_bytes()
    })
}

pub(super) fn verify(container: &[u8], stored: [u8; 16], head: Head) -> Digest {
    let [retail, debug] = compute(container, head);
    let debug_variant = stored == debug;
    let state = match stored {
        _ if stored == retail || debug_variant => DigestState::Valid,
        _ if stored == [0; 16] => DigestState::Unsigned,
        _ if stored == [1; 16] => DigestState::Bypass,
        _ if stored == [2; 16] => DigestState::Preview,
        _ => DigestState::Mismatch,
    };
    let computed = Hex(if debug_variant { &debug } else { &retail }).to_string();
    Digest { state, stored: Hex(&stored).to_string(), computed, debug_variant }
}
