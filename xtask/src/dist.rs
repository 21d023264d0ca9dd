//! Writes the static site.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

use crate::toolchain::{self, Toolchain};
use crate::{Mode, process, variants};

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
    Build { name: "dxlens-core", profile: "web-core", feature_flags: "--no-default-features --features layout" },
    Build { name: "dxlens-pipeline", profile: "web-core", feature_flags: "--no-default-features --features pipeline" },
];

/// Files that go into the site as they are.
const COPIED: &[&str] = &[
    "index.html",
    "web/favicon.svg",
    "web/js/app.js",
    "web/js/api.js",
    "web/js/serve.js",
    "web/js/package.d.ts",
    "web/js/element.d.ts",
];

/// What may be downloaded at most, in gzipped bytes.
const BUDGETS: &[(&str, &[&str], usize)] = &[
    ("the element's loader", &["dx-lens.js"], 3_000),
    ("a page with one diagram", &["dx-lens.js", "dxlens-core.js", "dxlens-core.wasm"], 300_000),
    ("a page with a pipeline", &["dx-lens.js", "dxlens-pipeline.js", "dxlens-pipeline.wasm"], 300_000),
];

/// Builds the site. The previous one stays until everything has compiled.
pub fn build(mode: Mode) -> Result<()> {
    let toolchain = Toolchain::find()?;
    let mut files = BTreeMap::new();
    for source in COPIED {
        let bytes = fs::read(source).with_context(|| format!("cannot read {source}"))?;
        files.insert(source.rsplit('/').next().unwrap_or(source).to_owned(), bytes);
    }
    for build in BUILDS {
        files.extend(build.compile(&toolchain, mode)?);
    }
    let loader = variants::compact(&fs::read_to_string("web/js/dx-lens.js")?);
    let text = |name: &str| str::from_utf8(&files[name]);
    let (page, app, glue) = (text("index.html")?, text("app.js")?, text("dxlens-full.js")?);
    let single = variants::single_file(page, &files["favicon.svg"], app, glue, &files["dxlens-full.wasm"])?;
    files.insert("dxlens.html".into(), single.into());
    files.insert("element.js".into(), variants::element_module(&loader)?.into());
    files.insert("dx-lens.js".into(), loader.into());

    let folder = Path::new(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(folder).context("cannot remove the previous site")?;
    }
    fs::create_dir(folder)?;
    for (name, bytes) in &files {
        fs::write(folder.join(name), bytes).with_context(|| format!("cannot write {name}"))?;
    }
    if mode.dev { Ok(()) } else { write_types().and_then(|()| check_sizes(&files)) }
}

/// Writes the TypeScript form of the Rust types.
pub fn write_types() -> Result<()> {
    let mut example =
        process::command("cargo run --quiet --no-default-features --features typescript --example typescript");
    process::run(example.stdout(fs::File::create(Path::new(FOLDER).join("report.d.ts"))?))
}

fn check_sizes(files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    for (name, bytes) in files {
        println!("{name:<24} {:>9} bytes {:>9} gzipped", bytes.len(), gzipped_size(bytes)?);
    }
    for (what, names, budget) in BUDGETS {
        let size = names.iter().map(|name| gzipped_size(&files[*name])).sum::<Result<usize>>()?;
        println!("{what}: {size} of {budget} gzipped bytes");
        ensure!(size <= *budget, "{what} is over its budget");
    }
    Ok(())
}

impl Build {
    /// The names and contents of the build's files.
    fn compile(&self, toolchain: &Toolchain, mode: Mode) -> Result<[(String, Vec<u8>); 2]> {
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
        Ok([
            (format!("{}.js", self.name), factory(output.js()).into_bytes()),
            (format!("{}.wasm", self.name), output.wasm_mut().emit_wasm()),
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
