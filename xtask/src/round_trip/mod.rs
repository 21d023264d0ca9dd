//! `cargo xtask round-trip`: decompile, compile again, and compare.

mod generate;
mod generate_floats;
mod interface;
mod trip;

use std::num::NonZero;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::trip::{Outcome, Tools, Trip};
use crate::process::{self, command, program};

const FIXTURES: &str = "tests/fixtures/dxil";
/// Each shader's texts stay in a folder of this one.
const KEPT: &str = "target/round-trip";
/// Shorter shaders say little about how dense the text is.
const LONG: usize = 100;

#[derive(Args)]
pub struct Options {
    /// DXC, or a program with its command line
    #[arg(long, value_name = "PATH", value_parser = program)]
    compiler: PathBuf,
    /// FXC, for Shader Model 1 to 5, or a program with its command line
    #[arg(long, value_name = "PATH", value_parser = program)]
    fxc: Option<PathBuf>,
    /// A program that takes two listings, and exits with 0 if they do the same, 1 if not and 2 if it cannot tell
    #[arg(long, value_name = "PATH", value_parser = program)]
    compare: Option<PathBuf>,
    /// The dxlens to try [default: a quick build of this one]
    #[arg(long, value_name = "PATH", value_parser = program)]
    dxlens: Option<PathBuf>,
    /// Generate this many shaders, and build them first
    #[arg(long, value_name = "N", default_value_t = 0)]
    random: u64,
    /// The Shader Model of the generated shaders: 3, 5 or 6
    #[arg(long, value_name = "M", default_value_t = 6)]
    model: u8,
    /// The seed of the first generated shader; the others count up from it
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Shaders, folders of them, and sources whose first line is `// dxc …` or `// fxc …` [default: the DXIL fixtures, unless --random is given]
    #[arg(value_name = "FILE|FOLDER", value_parser = |text: &str| path::absolute(text))]
    paths: Vec<PathBuf>,
}

enum Input {
    /// A file, and the position of a shader in it.
    File(PathBuf, usize),
    Source(PathBuf),
    /// A seed, and a Shader Model.
    Seed(u64, u8),
}

fn add_files(tools: &Tools, path: &Path, inputs: &mut Vec<Input>) -> Result<()> {
    if !fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
        if path.extension().is_some_and(|found| found == "hlsl") {
            inputs.push(Input::Source(path.into()));
        } else {
            inputs.extend((0..tools.count_shaders(path)?).map(|index| Input::File(path.into(), index)));
        }
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    // A dump or a source beside a shader is not one.
    let is_text = |path: &Path| {
        path.extension().is_some_and(|found| ["txt", "hlsl", "json", "yaml", "ll"].iter().any(|known| found == *known))
    };
    entries.iter().filter(|entry| !is_text(entry)).try_for_each(|entry| add_files(tools, entry, inputs))
}

pub fn built_dxlens() -> Result<PathBuf> {
    process::run(&mut command("cargo build --profile quick -p dxlens --bin dxlens"))?;
    Ok(format!("target/quick/dxlens{}", env::consts::EXE_SUFFIX).into())
}

/// Takes one shader round, and prints what went wrong.
fn take_round(tools: &Tools, number: usize, input: &Input) -> Result<Trip> {
    let (label, name) = match input {
        Input::File(path, 0) | Input::Source(path) => {
            (path.display().to_string(), format!("{number}-{}", path.file_stem().unwrap_or_default().display()))
        }
        Input::File(path, index) => (format!("{} #{index}", path.display()), number.to_string()),
        Input::Seed(seed, _) => (format!("seed {seed}"), format!("seed-{seed}")),
    };
    let folder = Path::new(KEPT).join(name);
    let trip = match input {
        Input::File(path, index) => tools.of_file(path, *index, None, &folder),
        Input::Source(path) => tools.of_source(&fs::read_to_string(path)?, &folder),
        Input::Seed(seed, ..=3) => tools.of_source(&generate_floats::shader(*seed), &folder),
        Input::Seed(seed, model) => tools.of_source(&generate::shader(*seed, *model < 6), &folder),
    }?;
    match &trip.outcome {
        Outcome::Failed(cause) => println!("FAILED {label}: {cause}\n    see {}", folder.display()),
        Outcome::NotBuilt(cause) => println!("not built: {label}: {cause}"),
        _ => {}
    }
    Ok(trip)
}

/// Fails if any shader does.
pub fn run(options: &Options) -> Result<()> {
    if fs::exists(KEPT)? {
        fs::remove_dir_all(KEPT)?;
    }
    let dxlens = options.dxlens.clone().map_or_else(built_dxlens, Ok)?;
    let tools =
        Tools::new(dxlens, options.compiler.clone(), options.fxc.clone(), options.compare.clone(), Path::new(KEPT))?;
    let mut inputs =
        Vec::from_iter((0..options.random).map(|step| Input::Seed(options.seed.wrapping_add(step), options.model)));
    options.paths.iter().try_for_each(|path| add_files(&tools, path, &mut inputs))?;
    if options.paths.is_empty() && options.random == 0 {
        add_files(&tools, Path::new(FIXTURES), &mut inputs)?;
    }

    let queue = Mutex::new(inputs.iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let work = || std::iter::from_fn(next).map(|(number, input)| take_round(&tools, number, input)).collect();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let shares: Result<Vec<Vec<Trip>>> = thread::scope(|scope| {
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
        workers.into_iter().map(|worker| worker.join().expect("a worker does not panic")).collect()
    });
    sum_up(&Vec::from_iter(shares?.into_iter().flatten()))
}

fn sum_up(trips: &[Trip]) -> Result<()> {
    let count = |is_counted: fn(&Outcome) -> bool| trips.iter().filter(|trip| is_counted(&trip.outcome)).count();
    let same = count(|it| matches!(it, Outcome::Same));
    let not_run = count(|it| matches!(it, Outcome::NotRun));
    let failed = count(|it| matches!(it, Outcome::Failed(_)));
    let rows = [
        (same, "same interface and behaviour"),
        (not_run, "same interface, not run"),
        (count(|it| matches!(it, Outcome::Newer)), "newer than the compiler"),
        (failed, "failed"),
        (count(|it| matches!(it, Outcome::NotBuilt(_))), "sources that a compiler does not build"),
        (count(|it| matches!(it, Outcome::NoProgram)), "without a program for these compilers"),
    ];
    rows.iter().for_each(|(count, what)| println!("{count:6} {what}"));
    let long = trips.iter().filter(|trip| trip.instructions >= LONG && trip.body_lines > 0);
    let ratios = Vec::from_iter(long.map(|trip| trip.instructions as f64 / trip.body_lines as f64));
    if !ratios.is_empty() {
        let (mean, count) = (ratios.iter().sum::<f64>() / ratios.len() as f64, ratios.len());
        println!("{mean:6.2} instructions to a body line, the mean of {count} shaders with {LONG} or more");
    }
    ensure!(failed == 0, "{failed} failed; the texts are in {KEPT}");
    ensure!(same + not_run > 0, "no shader went round");
    Ok(())
}
