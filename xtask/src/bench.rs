//! `cargo xtask bench`

use anyhow::Result;
use clap::ValueEnum;

use crate::process::{command, run};
use crate::{Mode, dist, tools, wasm};

/// A half of the benchmarks.
#[derive(Clone, Copy, ValueEnum)]
pub enum Half {
    /// The library and the command line. It also writes the games that the other half drops, 1.7 GB in target/bench
    Native,
    /// The page, in Chromium
    Browser,
}

/// Runs `halves`, or both if there are none.
pub fn measure(halves: &[Half]) -> Result<()> {
    let halves = if halves.is_empty() { Half::value_variants() } else { halves };
    halves.iter().try_for_each(|half| match half {
        Half::Native => {
            run(&mut command("cargo build --release -p dxlens -p dxlens-stress --bins"))?;
            run(&mut command("target/release/bench"))
        }
        Half::Browser => {
            tools::NODE.get()?;
            tools::CHROMIUM.get()?;
            dist::build(Mode { dev: false })?;
            wasm::build_stress("web-full")?;
            run(&mut command("node stress/bench.mjs"))
        }
    })
}
