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
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let shader = io::open(&arguments.file)?;
    if arguments.json {
        io::print_json(&Report::new(&shader))?;
    } else {
        io::print(&render::text::report(&shader))?;
    }
    Ok(if shader.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
