//! `cargo xtask packing`: read random declarations as source, and compare with what the compilers make of them.

mod answer;
mod buffers;
mod case;
mod signatures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use clap::Args;

use crate::process::{capture, complaint, program};
use crate::round_trip::built_dxlens;

/// Each case stays here, and is compiled again only if its text changes.
const KEPT: &str = "target/packing";
const SAMPLE: &str = "tests/fixtures/packing/sample.txt";

#[derive(Args)]
pub struct Options {
    /// DXC, or a program with its command line
    #[arg(long, value_name = "PATH", value_parser = program)]
    compiler: PathBuf,
    /// FXC, or a program with its command line
    #[arg(long, value_name = "PATH", value_parser = program)]
    fxc: PathBuf,
    /// The dxlens to try [default: a quick build of this one]
    #[arg(long, value_name = "PATH", value_parser = program)]
    dxlens: Option<PathBuf>,
    /// How many cases to generate; every other one is for FXC
    #[arg(long, value_name = "N", default_value_t = 2400)]
    cases: u64,
    /// The seed of the first case; the others count up from it
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write the cases, with the compilers' answers, as the tests' sample
    #[arg(long)]
    bless: bool,
}

/// Where dxlens says that things lie, or why it refuses.
fn inspect(dxlens: &Path, file: &Path, flags: &[&str]) -> Result<Result<Vec<String>, String>> {
    let said = capture(Command::new(dxlens).args(["inspect", "--json"]).arg(file).arg("--").args(flags))?;
    Ok(serde_json::from_slice(&said.stdout).map(|report| answer::lines(&report)).map_err(|_| complaint(&said)))
}

/// Fails if a case differs. A compiler's refusal is counted, and is no failure.
pub fn run(options: &Options) -> Result<()> {
    let dxlens = options.dxlens.clone().map_or_else(built_dxlens, Ok)?;
    fs::create_dir_all(KEPT)?;
    let (mut sample, mut same, mut different, mut refused) = (Vec::new(), [0, 0], 0, 0);
    for seed in (0..options.cases).map(|step| options.seed.wrapping_add(step)) {
        let source = case::source(seed);
        let [text, binary, refusal] = ["hlsl", "cso", "txt"].map(|end| PathBuf::from(format!("{KEPT}/{seed}.{end}")));
        let flags = Vec::from_iter(source.lines().take(1).flat_map(str::split_whitespace).skip(2));
        let is_fxc = source.starts_with("// fxc");
        if fs::read_to_string(&text).ok().as_ref() != Some(&source) || binary.exists() == refusal.exists() {
            [&binary, &refusal].into_iter().filter(|old| old.exists()).try_for_each(fs::remove_file)?;
            fs::write(&text, &source)?;
            let compiler = if is_fxc { &options.fxc } else { &options.compiler };
            let built = capture(Command::new(compiler).args(&flags).arg("-Fo").arg(&binary).arg(&text))?;
            if !binary.exists() {
                fs::write(&refusal, complaint(&built) + "\n")?;
            }
        }
        if !binary.exists() {
            refused += 1;
            continue;
        }
        let theirs = inspect(&dxlens, &binary, &[])?.map_err(|why| anyhow!("{}: {why}", binary.display()))?;
        let ours = inspect(&dxlens, &text, &flags)?.unwrap_or_else(|why| vec![why]);
        match (0..theirs.len().max(ours.len())).find(|&at| theirs.get(at) != ours.get(at)) {
            None => same[usize::from(is_fxc)] += 1,
            Some(at) => {
                let [theirs, ours] = [&theirs, &ours].map(|lines| lines.get(at).map_or("nothing", |line| line));
                println!("{}\n    compiler: {theirs}\n      dxlens: {ours}", text.display());
                different += 1;
            }
        }
        sample.push(theirs.iter().fold(source, |text, line| text + "//= " + line + "\n"));
    }
    if options.bless {
        fs::write(SAMPLE, sample.join("\n"))?;
    }
    let [dxc, fxc] = same;
    println!(
        "{dxc:6} agree with DXC\n{fxc:6} agree with FXC\n{different:6} differ\n{refused:6} that a compiler refuses"
    );
    ensure!(different == 0, "{different} differ; the texts are in {KEPT}");
    ensure!(dxc + fxc > 0, "no case was compiled; the compilers' words are in {KEPT}");
    Ok(())
}
