//! Builds, serves and tests dxlens: `cargo xtask --help`.

mod bench;
mod cache;
mod checks;
mod dist;
mod fuzz;
mod manual;
mod packing;
mod process;
mod round_trip;
mod serve;
mod sites;
mod summary;
mod toolchain;
mod tools;
mod wasm;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build the app quickly, and serve it on this machine
    Serve {
        /// The port to listen on; 0 takes any free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// Changes nothing: this build is always the quick one
        #[arg(long, hide = true)]
        dev: bool,
    },
    /// Write the static site to dist/
    Dist(Mode),
    /// Run the checks and tests
    Test {
        /// The steps to run; all of them if none is named
        steps: Vec<checks::Step>,
        /// The files of tests/browser to run, as in `viewer,element`
        #[arg(long, value_delimiter = ',')]
        only: Vec<String>,
        #[command(flatten)]
        mode: Mode,
    },
    /// Measure speed and memory
    Bench {
        /// The halves to run; both if none is named
        halves: Vec<bench::Half>,
    },
    /// Fuzz the parsers with libFuzzer
    Fuzz {
        /// The targets to run; all of them if none is named
        targets: Vec<String>,
        /// How long each runs
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Decompile shaders, compile them again, and compare
    RoundTrip(round_trip::Options),
    /// Compare the layouts of random declarations with the compilers'
    Packing(packing::Options),
}

/// How the WebAssembly is compiled.
#[derive(Args, Clone, Copy)]
struct Mode {
    /// Build the WebAssembly quickly and incrementally, instead of small
    #[arg(long, env = "DXLENS_DEV", value_parser = clap::builder::FalseyValueParser::new())]
    dev: bool,
}

fn run(task: Task) -> Result<()> {
    // Every other path in this program is relative to the workspace.
    let package = std::path::PathBuf::from(std::env::var("CARGO_MANIFEST_DIR")?);
    std::env::set_current_dir(package.join(".."))?;
    match task {
        Task::Serve { port, .. } => serve::run(port),
        Task::Bench { halves } => bench::measure(&halves),
        Task::Fuzz { targets, seconds } => fuzz::fuzz(&targets, seconds),
        Task::RoundTrip(options) => round_trip::run(&options),
        Task::Packing(options) => packing::run(&options),
        Task::Dist(mode) => {
            dist::build(mode)?;
            // They take a native build, which a quick site does without unless it is to be a package.
            if !mode.dev || tools::is_npm_preparing() {
                dist::write_types()?;
            }
            if mode.dev { Ok(()) } else { dist::check_sizes() }
        }
        Task::Test { steps, only, mode } => checks::run(&steps, &only, mode),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
