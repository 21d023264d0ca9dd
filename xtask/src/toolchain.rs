//! Finds or installs a Rust that can compile to WebAssembly.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache;
use crate::process::{self, command, output, run};

const TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";

/// A Rust with the WebAssembly target.
pub struct Toolchain {
    /// Where its programs are, if it is not the one on `PATH`.
    folders: Vec<PathBuf>,
}

impl Toolchain {
    /// The user's own Rust if it has the target, else conda-forge's if micromamba is installed, else the user's own
    /// after `rustup target add`.
    pub fn find() -> Result<Self> {
        let libraries = output(&format!("rustc --print target-libdir --target {TARGET}"));
        if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
            return Ok(Self { folders: Vec::new() });
        }
        if cache::has_conda() {
            let packages = format!("rust={CONDA_RUST} rust-std-{TARGET}={CONDA_RUST}");
            return Ok(Self { folders: cache::conda(&format!("rust-{CONDA_RUST}"), &packages)? });
        }
        run(command("rustup target add").arg(TARGET))
            .with_context(|| format!("this Rust lacks the {TARGET} target; add it, or install micromamba"))?;
        Ok(Self { folders: Vec::new() })
    }

    /// `cargo` with the words of `arguments`, building for WebAssembly.
    pub fn cargo(&self, arguments: &str) -> Result<Command> {
        let mut cargo = command(&format!("cargo {arguments} --target {TARGET} --target-dir"));
        cargo.arg(wasm_target_dir());
        if !self.folders.is_empty() {
            cargo.env("PATH", process::path_after(&self.folders)?);
            // The cargo that started us names itself here, and Clippy would run it.
            cargo.env_remove("CARGO");
        }
        Ok(cargo)
    }
}

/// Apart from the native builds, which may be by another version of rustc and would be evicted.
fn wasm_target_dir() -> PathBuf {
    target_dir().join("wasm")
}

/// Where cargo builds.
pub fn target_dir() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from)
}

/// The folder in which [`Toolchain::cargo`] leaves what it builds with `profile`.
pub fn artifacts(profile: &str) -> PathBuf {
    wasm_target_dir().join(TARGET).join(if profile == "dev" { "debug" } else { profile })
}
