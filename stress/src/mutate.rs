//! Damages files, the same way on every machine.

use fastrand::Rng;
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

/// Counts and offsets at which arithmetic goes wrong, in 32 bits above all.
const EDGES: [u32; 10] = [0, 1, 0xff, 0xffff, 1 << 16, 1 << 28, 1 << 30, (1 << 31) - 1, 1 << 31, u32::MAX];

/// A copy that is cut short, or changed in up to four places.
#[cfg_attr(target_family = "wasm", wasm_bindgen)]
pub fn mutant(original: &[u8], seed: u32) -> Vec<u8> {
    let (mut bytes, mut rng) = (original.to_vec(), Rng::with_seed(u64::from(seed) << 32 | original.len() as u64));
    // `usize` would give other numbers in WebAssembly.
    let mut below = |end: usize| rng.u32(..end.max(1) as u32) as usize;
    if seed.is_multiple_of(8) || bytes.len() < 8 {
        bytes.truncate(below(bytes.len()));
        return bytes;
    }
    for _ in 0..=below(4) {
        // Headers and tables come first, and are a small share of a file.
        let end = if below(3) == 0 { bytes.len().min(1024) } else { bytes.len() };
        let (at, from) = (below(end - 4), below(bytes.len() - 4));
        match below(5) {
            0 | 1 => bytes[at] ^= 1 << below(8),
            2 => bytes[at] = below(256) as u8,
            3 => bytes[at & !3..][..4].copy_from_slice(&EDGES[below(EDGES.len())].to_le_bytes()),
            _ => bytes.copy_within(from & !3..(from & !3) + 4, at & !3),
        }
    }
    bytes
}
