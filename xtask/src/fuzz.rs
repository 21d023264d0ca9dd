//! `cargo xtask fuzz`

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::process::{command, output, run};

const TARGETS: &[&str] = &[
    "container",
    "bitcode",
    "decompile",
    "sm4",
    "d3d9",
    "root-binary",
    "root-text",
    "hlsl",
    "host",
    "project",
    "intake",
];

/// libFuzzer's coverage counters, which need no nightly compiler.
const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

/// Runs each of `targets`, or all if there are none, and stops at the first fault.
pub fn fuzz(targets: &[String], seconds: u32) -> Result<()> {
    let known = |name: &String| TARGETS.contains(&name.as_str());
    ensure!(targets.iter().all(known), "the targets are {}", TARGETS.join(", "));
    // With a target named, the flags do not reach build scripts.
    let host = output("rustc --print host-tuple").context("rustc does not name its host")?;
    let build = format!("cargo build -p dxlens-fuzz --profile fuzz --target {host} --target-dir target/fuzz");
    run(command(&build).env("RUSTFLAGS", COVERAGE))?;
    for name in TARGETS.iter().filter(|name| targets.is_empty() || targets.iter().any(|asked| asked == *name)) {
        let corpus = format!("target/fuzz-corpus/{name}");
        fs::create_dir_all(&corpus)?;
        // Instrumented code is several times slower than the product.
        let limits = format!("-max_total_time={seconds} -max_len=16384 -timeout=20 -malloc_limit_mb=256");
        let fuzzer = format!("target/fuzz/{host}/fuzz/dxlens-fuzz {corpus} -artifact_prefix={corpus}- {limits}");
        run(command(&fuzzer).env("DXLENS_FUZZ", name))?;
    }
    Ok(())
}
