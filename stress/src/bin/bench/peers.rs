//! Our times beside those of other programs, which environment variables name. The two sides take turns.
//!
//! `DXLENS_PEER_REFLECT` and `DXLENS_PEER_LIST` get files. Their first line has their time as `N us/file`, and a line
//! of standard error that ends in `left out: FILE` names one that they cannot read. `DXLENS_PEER_DXC` is DXC.

use std::{env, fs, hint::black_box, process::Command};

use dxlens::ShaderFile;

use crate::{GAME, Result, best, run_scan};

/// A peer's microseconds for each file, and the files that it has read.
fn ask(program: &str, paths: &[String]) -> Result<(f64, Vec<String>)> {
    let output = Command::new(program).args(paths).output()?;
    let (said, complaints) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let time = said.split(" us/file").next().and_then(|before| before.rsplit(' ').next()?.parse().ok());
    let is_read = |path: &&String| !complaints.lines().any(|line| line.ends_with(&format!("left out: {path}")));
    Ok((
        time.ok_or_else(|| format!("{program} gave no time: {complaints}"))?,
        paths.iter().filter(is_read).cloned().collect(),
    ))
}

/// `ours` goes through the files `repeats` times.
fn beside(
    what: &str,
    peer: &str,
    paths: &[String],
    repeats: usize,
    ours: impl Fn(&[String], &[Vec<u8>]) -> Result<()>,
) -> Result<()> {
    let paths = ask(peer, paths)?.1;
    let (files, repeated) =
        (paths.iter().map(fs::read).collect::<std::io::Result<Vec<_>>>()?, vec![paths.clone(); repeats].concat());
    let (mut own, mut theirs) = (f64::MAX, f64::MAX);
    for _ in 0..3 {
        own = own.min(best(7, || ours(&repeated, &files))? * 1e6 / repeated.len() as f64);
        theirs = theirs.min(ask(peer, &paths)?.0);
    }
    println!(
        "{what}, {} files: {own:.1} µs against the peer's {theirs:.1}, {:.1} times as fast",
        paths.len(),
        theirs / own
    );
    Ok(())
}

/// The seconds that DXC takes for a text whose first line is its command. `None` if it refuses that.
fn compile(dxc: &str, text: &str, runs: u32) -> Result<Option<f64>> {
    let source = format!("{GAME}/again.hlsl");
    fs::create_dir_all(GAME)?;
    fs::write(&source, text)?;
    let mut command = Command::new(dxc);
    command.args(text.lines().take(1).flat_map(str::split_whitespace).skip(2)).args([
        &source,
        "-Fo",
        &format!("{GAME}/again.cso"),
    ]);
    Ok(best(runs, || if command.output()?.status.success() { Ok(()) } else { Err("refused".into()) }).ok())
}

/// DXC's time is without that of starting it, which an empty shader shows.
fn decompiling(dxc: &str, paths: &[String]) -> Result<()> {
    let start = compile(dxc, "// dxc -T cs_6_0\n[numthreads(1, 1, 1)] void main() {}", 7)?.ok_or("DXC does not run")?;
    for path in paths.iter().filter(|path| ["/forward_ps.cso", "/uber_ps.cso"].iter().any(|end| path.ends_with(end))) {
        let (bytes, mut text) = (fs::read(path)?, String::new());
        let own = best(3, || {
            text = dxlens::decompile(&ShaderFile::read(&bytes, Default::default())?, None)?.text;
            Ok(())
        })?;
        let theirs = compile(dxc, &text, if own < 0.1 { 7 } else { 1 })?.ok_or("DXC refuses the HLSL")? - start;
        println!(
            "decompiling {path}: {:.1} ms against DXC's {:.1}, {:.1} times as fast",
            own * 1e3,
            theirs * 1e3,
            theirs / own
        );
    }
    Ok(())
}

pub fn compare(paths: &[String]) -> Result<()> {
    if let Ok(peer) = env::var("DXLENS_PEER_REFLECT") {
        beside("reflection", &peer, paths, 1, |_, files| {
            files.iter().for_each(|bytes| _ = black_box(dxlens_stress::reflect(bytes, 1)));
            Ok(())
        })?;
        // Many times over, so that starting the program counts for little.
        let scan = |paths: &[String], _: &[Vec<u8>]| run_scan(&["-j", "1"], paths);
        beside("scan --json -j 1", &peer, paths, 20, scan)?;
        let game = fs::read_dir(format!("{GAME}/7000")).into_iter().flatten().flatten().take(100);
        let usual = Vec::from_iter(game.map(|entry| entry.path().display().to_string()));
        if !usual.is_empty() {
            beside("the same, of about 10 KB", &peer, &usual, 20, scan)?;
        }
    }
    if let Ok(peer) = env::var("DXLENS_PEER_LIST") {
        beside("listing", &peer, paths, 1, |_, files| {
            Ok(files.iter().try_for_each(|bytes| dxlens::disassemble_text(bytes).map(|text| _ = black_box(text)))?)
        })?;
    }
    env::var("DXLENS_PEER_DXC").map_or(Ok(()), |dxc| decompiling(&dxc, paths))
}
