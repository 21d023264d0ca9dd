//! The steps of `cargo xtask test`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::process::{self, command};
use crate::toolchain::Toolchain;
use crate::{Mode, dist, sites, wasm};

/// A group of checks that can be run alone.
#[derive(Clone, Copy, ValueEnum)]
pub enum Step {
    /// rustfmt, Clippy (native and WebAssembly) and rustdoc
    Lint,
    /// The Rust tests
    Library,
    /// ESLint on all JavaScript, and tsc on the glue
    Js,
    /// Build the site and test it in Chromium
    Browser,
    /// Install the npm package and the crate outside the checkout
    Package,
}

/// Runs `steps`, or all if there are none, and stops at the first that fails.
pub fn run(steps: &[Step], only: &[String], mode: Mode) -> Result<()> {
    let steps = if steps.is_empty() { Step::value_variants() } else { steps };
    steps.iter().try_for_each(|step| match step {
        Step::Lint => lint(),
        Step::Library => process::run(&mut command("cargo test --workspace --all-features")),
        Step::Js => js(),
        Step::Browser => browser(only, mode),
        Step::Package => package(mode),
    })?;
    println!("Passed.");
    Ok(())
}

fn lint() -> Result<()> {
    const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];
    process::run(&mut command("cargo fmt --all --check"))?;
    process::run(command("cargo clippy --workspace --all-features --all-targets").args(DENY_WARNINGS))?;
    process::run(Toolchain::find()?.cargo("clippy -p dxlens-web --all-features")?.args(DENY_WARNINGS))?;
    process::run(command("cargo doc --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn js() -> Result<()> {
    install_packages()?;
    process::run(&mut command("npm exec --no -- eslint --max-warnings 0"))?;
    process::run(&mut command("npm exec --no -- tsc"))
}

fn browser(only: &[String], mode: Mode) -> Result<()> {
    install_packages()?;
    dist::build(mode)?;
    let chosen = |name: &str| only.is_empty() || only.iter().any(|asked| asked == name);
    if chosen("sites") {
        sites::build()?;
    }
    if chosen("stress") {
        // The quick build checks for overflow.
        wasm::build_stress(Mode { dev: true })?;
    }
    if only.is_empty() {
        return node_tests("tests/browser");
    }
    let files = only.iter().map(|name| format!("tests/browser/{name}.test.mjs"));
    process::run(command("node --test --test-reporter=spec").args(files))
}

fn package(mode: Mode) -> Result<()> {
    install_packages()?;
    dist::build(mode)?;
    dist::write_types()?;
    node_tests("tests/package")
}

fn node_tests(folder: &str) -> Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|path| path.to_string_lossy().ends_with(".test.mjs"));
    ensure!(!files.is_empty(), "{folder} holds no *.test.mjs file");
    process::run(command("node --test --test-reporter=spec").args(files))
}

/// Runs `npm ci`, unless it has already installed this very lock file.
pub fn install_packages() -> Result<()> {
    let installed = Path::new("node_modules/.installed-lock");
    let lock = fs::read("package-lock.json")?;
    if !fs::read(installed).is_ok_and(|installed| installed == lock) {
        process::run(&mut command("npm ci --ignore-scripts --no-audit --no-fund"))?;
        fs::write(installed, lock)?;
    }
    Ok(())
}
