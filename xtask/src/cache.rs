//! What is installed into the user's cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::{command, output, run};

/// A folder in the user's cache, which `install` makes once for all clones.
pub fn folder(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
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
        eprintln!("This machine lacks {name}. Installing it into {}.", prefix.display());
        install(&prefix)?;
        File::create(complete)?;
    }
    Ok(prefix)
}

/// Whether [`conda`] can work.
pub fn has_conda() -> bool {
    output("micromamba --version").is_some()
}

/// The folders that hold the programs of conda-forge's `packages`, which are installed once under `name`.
pub fn conda(name: &str, packages: &str) -> Result<Vec<PathBuf>> {
    let line = format!("micromamba create --yes --quiet -c conda-forge {packages} --prefix");
    let prefix = folder(name, |prefix| run(command(&line).arg(prefix)))?;
    Ok(if cfg!(windows) { vec![prefix.join(r"Library\bin"), prefix] } else { vec![prefix.join("bin")] })
}
