//! `dxlens inspect`

use std::path::PathBuf;

use dxlens::{Report, render};

use crate::{Outcome, Result, io};

/// Show a shader's entry state, signatures and bindings
#[derive(clap::Args)]
pub struct Arguments {
    /// A compiled shader, or - for standard input
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// The shader's PDB, for its source and any stripped names
    #[arg(long)]
    pdb: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut shader = io::open(&arguments.file)?;
    if let Some(pdb) = &arguments.pdb {
        shader.attach_pdb(&io::open(pdb)?).map_err(|error| format!("{}: {error}", pdb.display()))?;
    }
    if arguments.json {
        io::print_json(&Report::new(&shader))?;
    } else {
        io::print(&render::text::report(&shader))?;
    }
    Ok(if shader.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
