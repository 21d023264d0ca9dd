//! Writes the static site.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

use crate::process::{self, command};
use crate::wasm::{Build, SIMD};
use crate::{Mode, manual, toolchain, tools};

/// Where the site goes.
pub const FOLDER: &str = "dist";

/// Cargo's flags for the native crates. Every command has the same, so that their dependencies are compiled once.
pub const NATIVE: &str = "--workspace --exclude xtask --exclude dxlens-fuzz --all-features";

/// The whole product. Each build has its own profile, and so its own folder.
const FULL: Build =
    Build { name: "dxlens-full", package: "dxlens-web", profile: "web-full", feature_flags: "", rust_flags: SIMD };
/// The diagram views alone, for `<dx-lens>`.
const LEAN: Build = Build {
    name: "dxlens-core",
    profile: "web-core",
    feature_flags: "--no-default-features",
    // These names say what a generic function was copied for, so sorting by name brings like code together for gzip.
    // The data follows the stack, and addresses under 1 MiB are a byte shorter.
    rust_flags: "--cfg dxlens_lean -Csymbol-mangling-version=v0 -Clink-arg=-zstack-size=917504",
    ..FULL
};
const QUICK: Build = Build { profile: "quick", rust_flags: "", ..FULL };

/// wasm-opt's `-Oz` gives a shorter file, but one that is 2% longer once gzipped.
const FOR_GZIP: &str = "-O2 --shrink-level 1 --one-caller-inline-max-function-size 0 --reorder-functions-by-name";

/// What goes into the site beside the scripts of `web/js`.
const COPIED: &[&str] =
    &["index.html", "web/css/start.css", "web/favicon.svg", "web/js/package.d.ts", "web/js/element.d.ts"];

/// What may be downloaded at most, in gzipped bytes.
const BUDGETS: &[(&str, &[&str], usize)] = &[
    ("the element's loader", &["dx-lens.js"], 3_000),
    ("a page with diagrams", &["dx-lens.js", "dxlens-core.js", "dxlens-core.wasm"], 300_000),
    (
        "the app, until it can answer a drop",
        &["index.html", "start.css", "favicon.svg", "app.js", "dxlens-full.js", "dxlens-core.js", "dxlens-core.wasm"],
        500_000,
    ),
];

/// Writes a site that needs no tool but Rust: one quick build under both names, and the scripts as they are.
pub fn write_quick(folder: &Path) -> Result<()> {
    QUICK.compile(folder)?;
    copy_build(folder, FULL.name, LEAN.name)?;
    copy_sources(folder)
}

/// Writes the bundled site to [`FOLDER`]. The previous one stays until everything has compiled.
pub fn build(mode: Mode) -> Result<()> {
    tools::node_packages()?;
    let staged = Path::new("target/dist");
    remove(staged)?;
    if mode.dev {
        write_quick(staged)?;
    } else {
        for (build, flags) in [(LEAN, FOR_GZIP), (FULL, "-O2")] {
            build.compile(staged)?;
            optimise(&staged.join(format!("{}.wasm", build.name)), flags)?;
        }
        copy_sources(staged)?;
    }
    copy_into(staged, ["web/manifest.webmanifest", "web/sw.js"].map(PathBuf::from))?;
    manual::write(&staged.join("manual"))?;
    process::run(command("node web/bundle.mjs").arg(staged))?;
    // A browser may have cached the loader of 0.1.0, which asks for this name.
    copy_build(staged, LEAN.name, "dxlens-pipeline")?;

    remove(Path::new(FOLDER))?;
    copy_into(Path::new(FOLDER), files_in(staged)?)
}

/// Runs wasm-opt on `file`. It is slow, so the last result is kept and serves while nothing has changed.
fn optimise(file: &Path, flags: &str) -> Result<()> {
    let line = format!("node node_modules/binaryen/bin/wasm-opt {flags} --strip-debug --strip-producers");
    let mut hasher = DefaultHasher::new();
    (fs::read(file)?, fs::read("package-lock.json")?, &line).hash(&mut hasher);
    let folder = Path::new("target/wasm-opt").join(file.file_stem().unwrap_or_default());
    let result = folder.join(format!("{:x}.wasm", hasher.finish()));
    if !result.exists() {
        remove(&folder)?;
        fs::create_dir_all(&folder)?;
        let partial = folder.join("partial.wasm");
        process::run(command(&line).arg(file).arg("-o").arg(&partial))?;
        fs::rename(partial, &result)?;
    }
    Ok(fs::copy(result, file).map(drop)?)
}

fn copy_sources(folder: &Path) -> Result<()> {
    let scripts = files_in(Path::new("web/js"))?.into_iter().filter(|path| path.extension() == Some("js".as_ref()));
    copy_into(folder, scripts.chain(COPIED.iter().map(PathBuf::from)))
}

fn copy_build(folder: &Path, from: &str, to: &str) -> Result<()> {
    for extension in ["js", "wasm"] {
        fs::copy(folder.join(from).with_extension(extension), folder.join(to).with_extension(extension))?;
    }
    Ok(())
}

/// Copies files and whole folders.
pub fn copy_into(folder: &Path, files: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    fs::create_dir_all(folder)?;
    for file in files {
        let copy = folder.join(file.file_name().unwrap_or_default());
        if file.is_dir() {
            copy_into(&copy, files_in(&file)?)?;
        } else {
            fs::copy(&file, copy).with_context(|| format!("cannot copy {}", file.display()))?;
        }
    }
    Ok(())
}

/// The entries of `folder`, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// Writes the TypeScript form of the Rust types.
pub fn write_types() -> Result<()> {
    process::run(&mut command(&format!("cargo build {NATIVE} --example typescript")))?;
    let mut example = Command::new(toolchain::target_dir().join("debug/examples/typescript"));
    process::run(example.stdout(fs::File::create(Path::new(FOLDER).join("report.d.ts"))?))
}

/// Prints the site's sizes, and fails if they pass their budgets.
pub fn check_sizes() -> Result<()> {
    for file in files_in(Path::new(FOLDER))?.into_iter().filter(|file| file.is_file()) {
        let (size, gzipped) = (file.metadata()?.len(), gzipped_size(&file)?);
        println!("{:<28} {size:>9} bytes {gzipped:>9} gzipped", file.display());
    }
    for (what, names, budget) in BUDGETS {
        let size = names.iter().map(|name| gzipped_size(&Path::new(FOLDER).join(name))).sum::<Result<usize>>()?;
        println!("{what}: {size} of {budget} gzipped bytes");
        ensure!(size <= *budget, "{what} is over its budget: {size} of {budget} gzipped bytes");
    }
    Ok(())
}

fn gzipped_size(file: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&fs::read(file)?)?;
    Ok(encoder.finish()?.len())
}
