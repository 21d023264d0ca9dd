//! `dxlens inspect`

use std::path::PathBuf;

use dxlens::{Report, view::compose};

use crate::{Outcome, Result, hlsl::Compiler, io};

/// Show a shader's entry state, signatures and bindings
#[derive(clap::Args)]
#[command(
    after_help = "Examples: dxlens inspect ps.cso --program\n          dxlens inspect lit.hlsl -- -T ps_6_0 -E main"
)]
pub struct Arguments {
    /// A compiled shader or HLSL source, or - for standard input
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Decode the code too: its size, instruction mix and uses
    #[arg(long)]
    program: bool,
    /// The shader's PDB, for its source and any stripped names
    #[arg(long)]
    pdb: Option<PathBuf>,
    /// Which shader of the file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
    #[command(flatten)]
    compiler: Compiler,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (mut file, _) = arguments.compiler.open(std::slice::from_ref(&arguments.file), 0, arguments.index)?;
    if let Some(pdb) = &arguments.pdb {
        file = file.with_pdb(io::open(pdb, None)?.into()).map_err(|error| format!("{}: {error}", pdb.display()))?;
    }
    let (shader, program) = file.into_report(arguments.program);
    if arguments.json {
        io::print_json(&Report::new(&shader).with_program(program.as_ref()))?;
    } else {
        io::paint(&compose::report(&shader, program.as_ref()))?;
    }
    Ok(if shader.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
