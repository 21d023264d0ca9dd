//! Writes the static site.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

use crate::toolchain::Toolchain;
use crate::wasm::Build;
use crate::{Mode, process, variants};

/// Where the site goes.
pub const FOLDER: &str = "dist";

const WEB: &str = "dxlens-web";
const BUILDS: &[Build] = &[
    Build { name: "dxlens-full", package: WEB, profile: "web-full", feature_flags: "" },
    Build {
        name: "dxlens-core",
        package: WEB,
        profile: "web-core",
        feature_flags: "--no-default-features --features layout",
    },
    Build {
        name: "dxlens-pipeline",
        package: WEB,
        profile: "web-core",
        feature_flags: "--no-default-features --features pipeline",
    },
];

/// Files that go into the site as they are.
const COPIED: &[&str] = &[
    "index.html",
    "web/favicon.svg",
    "web/js/app.js",
    "web/js/indexer.js",
    "web/js/worker.js",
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
    for build in if mode.dev { &BUILDS[..1] } else { BUILDS } {
        files.extend(build.compile(&toolchain, mode)?);
    }
    if mode.dev {
        for name in ["core.js", "core.wasm", "pipeline.js", "pipeline.wasm"] {
            let full = if name.ends_with(".js") { "dxlens-full.js" } else { "dxlens-full.wasm" };
            files.insert(format!("dxlens-{name}"), files[full].clone());
        }
    }
    let loader = variants::compact(&fs::read_to_string("web/js/dx-lens.js")?);
    let single = variants::single_file(&files)?;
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

fn gzipped_size(bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.len())
}
