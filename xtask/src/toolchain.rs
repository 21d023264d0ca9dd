//! Finds or installs a Rust that can compile to WebAssembly.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{command, output, run};

const TARGET: &str = "wasm32-unknown-unknown";
/// Apart from the native builds, which may be by another version of rustc and would be evicted.
const TARGET_DIR: &str = "target/wasm";
const CONDA_RUST: &str = "1.96.0";

/// A Rust with the WebAssembly target.
pub struct Toolchain {
    /// The conda environment that holds it, if it is not the one on `PATH`.
    prefix: Option<PathBuf>,
}

impl Toolchain {
    /// The user's own Rust if it has the target, else conda-forge's if micromamba is installed, else the user's own
    /// after `rustup target add`.
    pub fn find() -> Result<Self> {
        let libraries = output(&format!("rustc --print target-libdir --target {TARGET}"));
        if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
            return Ok(Self { prefix: None });
        }
        if output("micromamba --version").is_some() {
            return Ok(Self { prefix: Some(conda_environment()?) });
        }
        run(command("rustup target add").arg(TARGET))
            .with_context(|| format!("this Rust lacks the {TARGET} target; add it, or install micromamba"))?;
        Ok(Self { prefix: None })
    }

    /// `cargo` with the words of `arguments`, building for WebAssembly.
    pub fn cargo(&self, arguments: &str) -> Result<Command> {
        let mut cargo = command(&format!("cargo {arguments} --target {TARGET} --target-dir {TARGET_DIR}"));
        if let Some(prefix) = &self.prefix {
            let own = prefix.join(if cfg!(windows) { r"Library\bin" } else { "bin" });
            let path = env::var_os("PATH").unwrap_or_default();
            cargo.env("PATH", env::join_paths([own].into_iter().chain(env::split_paths(&path)))?);
            // The cargo that started us names itself here, and Clippy would run it.
            cargo.env_remove("CARGO");
        }
        Ok(cargo)
    }
}

/// The folder in which [`Toolchain::cargo`] leaves what it builds with `profile`.
pub fn artifacts(profile: &str) -> PathBuf {
    [TARGET_DIR, TARGET, if profile == "dev" { "debug" } else { profile }].iter().collect()
}

fn conda_environment() -> Result<PathBuf> {
    cached(&format!("rust-{CONDA_RUST}"), |prefix| {
        let packages = format!("rust={CONDA_RUST} rust-std-{TARGET}={CONDA_RUST}");
        run(command(&format!("micromamba create --yes --quiet -c conda-forge {packages} --prefix")).arg(prefix))
    })
}

/// A folder in the user's cache, which `install` makes once for all clones.
pub fn cached(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder")?.join("dxlens");
    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join("install.lock"))?;
    lock.lock()?;

    let prefix = cache.join(name);
    // Written last, so that an interrupted installation is done again.
    let complete = prefix.join("complete");
    if !complete.exists() {
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        install(&prefix)?;
        File::create(complete)?;
    }
    Ok(prefix)
}
