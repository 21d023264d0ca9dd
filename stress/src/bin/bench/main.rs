//! The native half of `cargo xtask bench`. It runs in the workspace's root.
//!
//! Given files, it measures those instead of the fixtures.

mod peers;

use std::{
    error::Error,
    fs::{self, File},
    hint::black_box,
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use dxlens::{Shader, ShaderFile, container::Container};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIXTURES: &str = "tests/fixtures/dxil";
/// Where the made-up game goes.
const GAME: &str = "target/bench";

/// The path of each DXIL fixture that holds a program.
fn fixtures() -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(FIXTURES)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        paths.extend((name.ends_with(".cso") && !name.starts_with("rootsig_")).then(|| format!("{FIXTURES}/{name}")));
    }
    paths.sort();
    Ok(paths)
}

/// The seconds of the best of some runs.
fn best(runs: u32, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        work().map(|()| best.min(start.elapsed().as_secs_f64()))
    })
}

/// Prints the best of seven runs of `work`, which handles `count` shaders.
fn time(what: &str, count: usize, work: impl FnMut() -> Result<()>) -> Result<()> {
    println!("{what}: {:.1} µs for each of {count}", best(7, work)? * 1e6 / count as f64);
    Ok(())
}

/// A copy with another hash, signed again.
fn distinct(original: &[u8], number: usize) -> Result<Vec<u8>> {
    let mut bytes = original.to_vec();
    let hash = Container::parse(original)?.part(b"HASH").ok_or("a fixture has no hash")?.offset + 4;
    bytes[hash..hash + 4].copy_from_slice(&(number as u32).to_be_bytes());
    let digest = u128::from_str_radix(&Container::parse(&bytes)?.verify().computed, 16)?;
    bytes[4..20].copy_from_slice(&digest.to_be_bytes());
    Ok(bytes)
}

fn is_usual((name, bytes): &(String, Vec<u8>)) -> bool {
    (7000..14_000).contains(&bytes.len()) && !name.contains("lib_") && !name.contains("debug")
}

/// Writes `count` distinct shaders of about 10 KB, as `COUNT.pak` and as the folder `COUNT`.
fn write_game(programs: &[(String, Vec<u8>)], count: usize) -> Result<()> {
    let (folder, pack) = (Path::new(GAME).join(count.to_string()), Path::new(GAME).join(format!("{count}.pak")));
    if pack.exists() {
        return Ok(());
    }
    fs::create_dir_all(&folder)?;
    let mut out = BufWriter::new(File::create(pack.with_extension("part"))?);
    for (number, (name, original)) in programs.iter().filter(|own| is_usual(own)).cycle().take(count).enumerate() {
        let bytes = distinct(original, number)?;
        fs::write(folder.join(format!("{number:05}_{name}")), &bytes)?;
        out.write_all(&bytes)?;
    }
    out.flush()?;
    Ok(fs::rename(pack.with_extension("part"), pack)?)
}

fn run_scan(flags: &[&str], paths: &[String]) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("dxlens"));
    command.args(["scan", "--json"]).args(flags).args(paths).stdout(Stdio::null());
    if command.status()?.success() { Ok(()) } else { Err("the scan failed".into()) }
}

fn scan(what: &str, count: usize, flags: &[&str], paths: &[String]) -> Result<()> {
    time(&format!("scan --json {}, {what}", flags.join(" ")), count, || run_scan(flags, paths))
}

/// Two builds of 10,000 shaders. In the later one, each path has the shader that came after it.
fn gate(programs: &[(String, Vec<u8>)]) -> Result<()> {
    const COUNT: usize = 10_000;
    let usual = Vec::from_iter(programs.iter().filter(|own| is_usual(own)));
    let folders = ["old", "new"].map(|side| format!("{GAME}/{side}"));
    for (step, folder) in folders.iter().enumerate() {
        fs::create_dir_all(folder)?;
        for (number, (_, original)) in usual.iter().cycle().skip(step).take(COUNT).enumerate() {
            fs::write(format!("{folder}/{number:05}.cso"), distinct(original, number)?)?;
        }
    }
    let mut command = Command::new(std::env::current_exe()?.with_file_name("dxlens"));
    command.arg("diff").args(&folders).stdout(Stdio::null());
    time("diff of two folders", COUNT, || {
        if command.status()?.code() == Some(1) { Ok(()) } else { Err("the diff failed".into()) }
    })
}

/// A usual shader and the largest, then the hostile graphs at two sizes. One of those may end at a limit.
fn decompile() -> Result<()> {
    let open = |bytes: &[u8]| ShaderFile::read(bytes, Default::default());
    for name in ["forward_ps", "uber_ps"] {
        let bytes = fs::read(format!("{FIXTURES}/{name}.cso"))?;
        time(&format!("decompile {name}"), 1, || {
            black_box(dxlens::decompile(&open(&bytes)?, None)?);
            Ok(())
        })?;
        time(&format!("listing and program of {name}"), 1, || {
            black_box(open(&bytes)?.code()?);
            Ok(())
        })?;
    }
    for (graph, usual) in dxlens_stress::hostile::GRAPHS.iter().filter_map(|graph| Some((graph, graph.usual?))) {
        for scale in [1, 10] {
            let file = open(&graph.file(scale))?;
            time(&format!("decompile {}", graph.name), (usual * scale) as usize, || {
                black_box(dxlens::decompile(&file, None).is_ok());
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let given: Vec<String> = std::env::args().skip(1).collect();
    let paths = if given.is_empty() { fixtures()? } else { given.clone() };
    let read = |path: &String| fs::read(path).map(|bytes| (path.replace(&format!("{FIXTURES}/"), ""), bytes));
    let programs = paths.iter().map(read).collect::<std::io::Result<Vec<_>>>()?;
    let each = |what: &str, work: &dyn Fn(&[u8]) -> dxlens::Result<usize>| {
        time(what, programs.len(), || {
            Ok(programs.iter().try_for_each(|program| work(&program.1).map(|size| _ = black_box(size)))?)
        })
    };
    each("reflection", &|bytes| Ok(dxlens_stress::reflect(bytes, 1)))?;
    each("the whole model", &|bytes| Ok(Shader::read(bytes)?.size))?;
    each("listing", &|bytes| Ok(dxlens::disassemble_text(bytes)?.0.len()))?;

    // Ten times over, so that starting the program counts for little.
    let paths = vec![paths; 10].concat();
    scan("the same files", paths.len(), &["-j", "1"], &paths)?;
    for count in [7000, 70_000].into_iter().filter(|_| given.is_empty()) {
        write_game(&programs, count)?;
    }
    peers::compare(paths.get(..programs.len()).unwrap_or_default())?;
    if !given.is_empty() {
        return Ok(());
    }
    decompile()?;
    gate(&programs)?;
    scan("a folder", 7000, &["-j", "1"], &[format!("{GAME}/7000")])?;
    scan("a pack", 7000, &["-j", "1"], &[format!("{GAME}/7000.pak")])?;
    scan("a pack", 70_000, &["-j", "0"], &[format!("{GAME}/70000.pak")])
}
