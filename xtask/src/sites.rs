//! Builds the documentation sites that the browser tests embed dxlens in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{command, run};
use crate::{cache, dist, tools};

const MDBOOK: &str = "0.5.2";
const MKDOCS_MATERIAL: &str = "9.8.3";

fn mdbook() -> Result<PathBuf> {
    let name = format!("mdbook-{MDBOOK}");
    if cache::has_conda() {
        return Ok(cache::conda(&name, &format!("mdbook={MDBOOK}"))?[0].join("mdbook"));
    }
    let line = format!("cargo install mdbook --version {MDBOOK} --root");
    Ok(cache::folder(&name, |prefix| run(command(&line).arg(prefix)))?.join("bin/mdbook"))
}

fn mkdocs() -> Result<PathBuf> {
    let scripts = if cfg!(windows) { "Scripts" } else { "bin" };
    let prefix = cache::folder(&format!("mkdocs-material-{MKDOCS_MATERIAL}"), |prefix| {
        run(command(tools::PYTHON_PROGRAM).args(["-m", "venv"]).arg(prefix))?;
        let package = format!("mkdocs-material=={MKDOCS_MATERIAL}");
        run(std::process::Command::new(prefix.join(scripts).join("pip")).args(["install", "--quiet", &package]))
    })?;
    Ok(prefix.join(scripts).join("mkdocs"))
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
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
