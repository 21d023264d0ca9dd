//! `dxlens decompile`

use std::path::PathBuf;

use crate::{Outcome, Result, io};

/// Write HLSL that does what a shader does
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens decompile ps.cso -o ps.hlsl")]
pub struct Arguments {
    /// A compiled shader, or - for standard input
    file: PathBuf,
    /// One entry point of a library, by name or position [default: all]
    #[arg(long)]
    entry: Option<String>,
    /// The file to write [default: standard output]
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Which shader of the file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let file = io::open_one(&arguments.file, arguments.index)?;
    let entry = arguments.entry.as_ref().map(|name| file.shader().find_entry(name)).transpose();
    let hlsl = entry.and_then(|entry| dxlens::decompile(&file, entry));
    let hlsl = hlsl.map_err(|error| format!("{}: {error}", io::name(&arguments.file)))?;
    io::save(arguments.output.as_deref(), hlsl.text.as_bytes())?;
    hlsl.diagnostics.iter().for_each(|found| io::warn(&format!("{}: {}", found.severity.name(), found.message)));
    Ok(if hlsl.is_whole() { Outcome::Fine } else { Outcome::Faults })
}
