//! `dxlens inspect`

use std::path::PathBuf;

use dxlens::{Report, analysis::program::Program, render};

use crate::{Outcome, Result, io};

/// Show a shader's entry state, signatures and bindings
#[derive(clap::Args)]
pub struct Arguments {
    /// A compiled shader, or - for standard input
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
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (mut shader, bytes) = io::open(&arguments.file, arguments.index)?;
    if let Some(pdb) = &arguments.pdb {
        shader.attach_pdb(&io::open(pdb, None)?.0).map_err(|error| format!("{}: {error}", pdb.display()))?;
    }
    let program = arguments.program.then(|| Program::read(&bytes, &mut shader)).flatten();
    if arguments.json {
        io::print_json(&Report::new(&shader).with_program(program.as_ref()))?;
    } else {
        io::print(&render::text::report(&shader, program.as_ref()))?;
    }
    Ok(if shader.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
