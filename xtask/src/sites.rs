//! Builds the documentation sites that the browser tests embed dxlens in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::dist;
use crate::process::{command, output, run};
use crate::toolchain::cached;

const MDBOOK: &str = "0.5.2";
const MKDOCS_MATERIAL: &str = "9.8.3";

fn mdbook() -> Result<PathBuf> {
    let is_conda = output("micromamba --version").is_some();
    let prefix = cached(&format!("mdbook-{MDBOOK}"), |prefix| {
        let line = match is_conda {
            true => format!("micromamba create --yes --quiet -c conda-forge mdbook={MDBOOK} --prefix"),
            false => format!("cargo install mdbook --version {MDBOOK} --root"),
        };
        run(command(&line).arg(prefix))
    })?;
    Ok(prefix.join(if is_conda && cfg!(windows) { r"Library\bin\mdbook" } else { "bin/mdbook" }))
}

fn mkdocs() -> Result<PathBuf> {
    let scripts = if cfg!(windows) { "Scripts" } else { "bin" };
    let prefix = cached(&format!("mkdocs-material-{MKDOCS_MATERIAL}"), |prefix| {
        run(command(if cfg!(windows) { "python -m venv" } else { "python3 -m venv" }).arg(prefix))?;
        let package = format!("mkdocs-material=={MKDOCS_MATERIAL}");
        run(std::process::Command::new(prefix.join(scripts).join("pip")).args(["install", "--quiet", &package]))
    })?;
    Ok(prefix.join(scripts).join("mkdocs"))
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?
        } else {
            fs::copy(entry.path(), target).map(drop)?
        }
    }
    Ok(())
}

/// Follows the recipes of docs/embedding.md: the site's sources, with `dist/` and a shader among them.
pub fn build() -> Result<()> {
    for (name, pages, program) in [("mdbook", "src", mdbook()?), ("mkdocs", "docs", mkdocs()?)] {
        let folder = Path::new("target/sites").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        copy_folder(&Path::new("tests/sites").join(name), &folder)?;
        copy_folder(Path::new(dist::FOLDER), &folder.join(pages).join("dxlens"))?;
        fs::copy("tests/fixtures/dxil/forward_ps.cso", folder.join(pages).join("forward_ps.cso"))?;
        run(std::process::Command::new(program).arg("build").current_dir(folder))?;
    }
    Ok(())
}
