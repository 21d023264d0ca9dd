//! Writes the static site.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

use crate::toolchain::{self, Toolchain};
use crate::{Mode, process};

/// Where the site goes.
pub const FOLDER: &str = "dist";

/// One compilation of the `dxlens-web` crate, which gives `NAME.wasm` and its glue `NAME.js`.
struct Build {
    name: &'static str,
    profile: &'static str,
    /// Cargo's flags that choose the crate's features.
    feature_flags: &'static str,
}

const BUILDS: &[Build] = &[
    Build { name: "dxlens-full", profile: "web-full", feature_flags: "" },
    Build { name: "dxlens-core", profile: "web-core", feature_flags: "--no-default-features" },
];

/// Files that go into the site as they are.
const COPIED: &[&str] = &["index.html", "web/favicon.svg", "web/js/app.js", "web/js/api.js", "web/js/dx-lens.js"];

/// Builds the site. The previous one stays until everything has compiled.
pub fn build(mode: Mode) -> Result<()> {
    let toolchain = Toolchain::find()?;
    let mut files = Vec::new();
    for source in COPIED.iter().map(Path::new) {
        let bytes = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        files.push((PathBuf::from(source.file_name().unwrap_or_default()), bytes));
    }
    for build in BUILDS {
        files.extend(build.compile(&toolchain, mode)?);
    }

    let folder = Path::new(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(folder).context("cannot remove the previous site")?;
    }
    fs::create_dir(folder)?;
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        if !mode.dev {
            println!("{:<24} {:>9} bytes {:>9} gzipped", path.display(), bytes.len(), gzipped_size(&bytes)?);
        }
    }
    Ok(())
}

impl Build {
    /// The names and contents of the build's files.
    fn compile(&self, toolchain: &Toolchain, mode: Mode) -> Result<[(PathBuf, Vec<u8>); 2]> {
        let profile = if mode.dev { "dev" } else { self.profile };
        // Cargo does no link-time optimisation for a crate that is also built as an rlib, so ask for the cdylib alone.
        let arguments = format!("rustc -p dxlens-web --crate-type cdylib --profile {profile} {}", self.feature_flags);
        process::run(&mut toolchain.cargo(&arguments)?)?;

        let mut output = Bindgen::new()
            .input_path(toolchain::artifacts(profile).join("dxlens_web.wasm"))
            .no_modules(true)?
            .omit_default_module_path(true)
            .remove_name_section(!mode.dev)
            .remove_producers_section(true)
            .generate_output()?;
        let name = Path::new(self.name);
        Ok([
            (name.with_extension("js"), factory(output.js()).into_bytes()),
            (name.with_extension("wasm"), output.wasm_mut().emit_wasm()),
        ])
    }
}

/// Wraps wasm-bindgen's script in one function that refers to nothing outside itself. All the script's state becomes
/// local, so each call gives a fresh instance, and the text works as a module, in a worker or inline in a page.
fn factory(script: &str) -> String {
    format!(
        "export async function instantiate(wasmSource) {{\n\
         {script}\n\
         await wasm_bindgen({{ module_or_path: wasmSource }});\n\
         return {{ ...wasm_bindgen }};\n\
         }}\n"
    )
}

fn gzipped_size(bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.len())
}
