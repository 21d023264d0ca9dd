//! Work that runs the same natively and in WebAssembly, for benchmarks, property tests and fuzzing.

use std::hint::black_box;

#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

/// Reads a shader's entries, signatures and bindings `times` times, and tells how many of those it has.
#[cfg_attr(target_family = "wasm", wasm_bindgen)]
pub fn reflect(bytes: &[u8], times: u32) -> usize {
    let count = |_| {
        dxlens::Shader::read_interface(black_box(bytes))
            .map_or(0, |shader| shader.entries.len() + shader.bindings.len())
    };
    (0..times).map(count).max().unwrap_or(0)
}
