//! The steps of `cargo xtask test`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::dist::{self, NATIVE};
use crate::process::{self, command};
use crate::summary::Summary;
use crate::toolchain::Toolchain;
use crate::{Mode, sites, tools, wasm};

/// A group of checks that can be run alone.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Step {
    /// rustfmt, Clippy (native, WebAssembly, and the library without its default features) and rustdoc
    Lint,
    /// The Rust tests
    Library,
    /// ESLint on all JavaScript, and tsc on the glue
    Js,
    /// Build the site and hold it to its budgets
    Size,
    /// Build the site and test it in Chromium and Firefox
    Browser,
    /// Install the npm package and the crate outside the checkout
    Package,
}

/// One `cargo xtask test`.
struct Run<'a> {
    /// The browser's test files that were asked for. Empty for all.
    only: &'a [String],
    mode: Mode,
    /// How building the site has ended. A step that needs it while another builds it waits.
    site: OnceLock<Result<(), String>>,
    summary: Mutex<Summary>,
}

/// Runs `steps`, or all if there are none, and then says what ran and what did not.
///
/// The steps of the site run beside the others, since a small build of WebAssembly keeps only one core busy.
pub fn run(steps: &[Step], only: &[String], mode: Mode) -> Result<()> {
    let names: Vec<_> = test_files("tests/browser")?.into_iter().map(|(name, _)| name).collect();
    ensure!(only.iter().all(|name| names.contains(name)), "--only takes some of {}", names.join(","));
    let steps = if steps.is_empty() { Step::value_variants() } else { steps };
    let run = Run { only, mode, site: OnceLock::new(), summary: Mutex::default() };
    // Before anything slow, since a package manager may ask for a password.
    steps.iter().try_for_each(|step| run.get_tools(*step))?;
    let lane = |is_site: bool| {
        for step in Step::value_variants().iter().filter(|step| matches!(step, Step::Size | Step::Browser) == is_site) {
            let name = format!("{step:?}").to_lowercase();
            if !steps.contains(step) {
                run.summary().not_run(&format!("the step {name}"), "not asked for");
            } else if *step == Step::Size && mode.dev {
                run.summary().not_run("the step size", "--dev makes no small build");
            } else {
                eprintln!(
                    "
== {name}"
                );
                let start = Instant::now();
                let result = run.step(*step);
                run.summary().ran(name, start.elapsed(), result);
            }
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| lane(true));
        lane(false);
    });
    std::mem::take(&mut *run.summary()).finish()
}

impl Run<'_> {
    fn summary(&self) -> MutexGuard<'_, Summary> {
        self.summary.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_chosen(&self, file: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == file)
    }

    fn get_tools(&self, step: Step) -> Result<()> {
        match step {
            // libFuzzer is C++, and so are the structs that the tests compile.
            Step::Lint => tools::CPP.get(),
            Step::Library => tools::CPP.get().and_then(|()| tools::CMAKE.get()),
            Step::Js | Step::Size | Step::Package => tools::node_packages(),
            Step::Browser => {
                tools::node_packages()?;
                tools::CHROMIUM.get()?;
                tools::FONTS.get()?;
                // Without it, its tests say that they are skipped.
                if self.is_chosen("firefox")
                    && let Err(error) = tools::FIREFOX.get()
                {
                    eprintln!("warning: {error:#}");
                }
                if self.is_chosen("sites") { tools::PYTHON.get() } else { Ok(()) }
            }
        }
    }

    fn step(&self, step: Step) -> Result<()> {
        match step {
            Step::Lint => lint(),
            Step::Library => self.library(),
            Step::Js => js(),
            Step::Size => self.build_site().and_then(|()| dist::check_sizes()),
            Step::Browser => self.browser(),
            Step::Package => self.package(),
        }
    }

    fn build_site(&self) -> Result<()> {
        let built = self.site.get_or_init(|| dist::build(self.mode).map_err(|error| format!("{error:#}")));
        built.clone().map_err(anyhow::Error::msg)
    }

    fn library(&self) -> Result<()> {
        let is_unset = |name| env::var_os(name).is_none();
        if is_unset("DXLENS_CORPUS") {
            self.summary().not_run("the tests on public files and their listings", "DXLENS_CORPUS is not set");
        } else if is_unset("DXLENS_LISTINGS") {
            self.summary().not_run("the test of the public files' listings", "DXLENS_LISTINGS is not set");
        }
        let product = process::run(&mut command(&format!("cargo test {NATIVE} --no-fail-fast")));
        product.and(process::run(&mut command("cargo test -p xtask --profile xtask")))
    }

    fn browser(&self) -> Result<()> {
        let (chosen, others): (Vec<_>, Vec<_>) =
            test_files("tests/browser")?.into_iter().partition(|(name, _)| self.is_chosen(name));
        if !others.is_empty() {
            let names: Vec<_> = others.into_iter().map(|(name, _)| name).collect();
            self.summary().not_run(&format!("the browser tests {}", names.join(", ")), "not in --only");
        }
        self.build_site()?;
        if self.is_chosen("sites") {
            sites::build()?;
        }
        if self.is_chosen("stress") {
            // This profile checks for overflow.
            wasm::build_stress("dev")?;
        }
        self.node_tests("browser", chosen)
    }

    fn package(&self) -> Result<()> {
        self.build_site()?;
        dist::write_types()?;
        // An example among the targets resolves the features as the tests do.
        process::run(&mut command(&format!("cargo build {NATIVE} --example typescript --bin dxlens")))?;
        self.node_tests("package", test_files("tests/package")?)
    }

    fn node_tests(&self, step: &str, files: Vec<(String, PathBuf)>) -> Result<()> {
        let report = format!("target/{step}-tests.tap");
        let mut node = command("node --test --test-reporter=spec --test-reporter-destination=stdout");
        node.args(["--test-reporter=tap", "--test-reporter-destination", &report]);
        let result = process::run(node.args(files.into_iter().map(|(_, path)| path)));
        self.summary().note_skips(&fs::read_to_string(report)?);
        result
    }
}

fn lint() -> Result<()> {
    const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];
    process::run(&mut command("cargo fmt --all --check"))?;
    process::run(command("cargo clippy --workspace --all-features --all-targets").args(DENY_WARNINGS))?;
    process::run(command("cargo clippy -p dxlens --no-default-features").args(DENY_WARNINGS))?;
    process::run(Toolchain::find()?.cargo("clippy -p dxlens-web --all-features")?.args(DENY_WARNINGS))?;
    process::run(command("cargo doc --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn js() -> Result<()> {
    process::run(&mut command("npm exec --no -- eslint --max-warnings 0"))?;
    process::run(&mut command("npm exec --no -- tsc"))?;
    // The service worker has other globals.
    process::run(&mut command("npm exec --no -- tsc --project web"))
}

/// The name and path of each `NAME.test.mjs` in `folder`.
fn test_files(folder: &str) -> Result<Vec<(String, PathBuf)>> {
    let named = |path: PathBuf| Some((path.file_name()?.to_str()?.strip_suffix(".test.mjs")?.to_owned(), path));
    let files: Vec<_> = dist::files_in(Path::new(folder))?.into_iter().filter_map(named).collect();
    ensure!(!files.is_empty(), "{folder} holds no *.test.mjs file");
    Ok(files)
}
