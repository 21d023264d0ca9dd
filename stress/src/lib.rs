//! Work that runs the same natively and in WebAssembly, for benchmarks, property tests and fuzzing.

pub mod compress;
mod exercise;
pub mod hostile;
mod mutate;
mod projects;
pub mod zip;

use std::{hint::black_box, path::PathBuf};

pub use exercise::{FLAGS_LINE, HOST_LINE, exercise, exercise_decompiler, exercise_root_signature};
pub use mutate::mutant;
pub use projects::{STORED_LINE, TOML_LINE};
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

/// The most memory that this instance has needed, since WebAssembly never gives any back.
#[cfg(target_family = "wasm")]
#[wasm_bindgen]
pub fn megabytes() -> usize {
    core::arch::wasm32::memory_size(0) / 16
}

/// Every fixture that is an input, and not a compiler's dump, with its contents.
pub fn fixtures() -> std::io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures")).sort_by_file_name() {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|found| ["cso", "pdb", "refl", "rts", "h", "hlsl"].iter().any(|known| found == *known))
        {
            files.push((path.clone(), std::fs::read(path)?));
        }
    }
    Ok(files)
}
