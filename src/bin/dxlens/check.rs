//! `dxlens check`

use std::path::PathBuf;

use dxlens::{Shader, analysis, render::pipeline};

use crate::{Outcome, Result, io};

/// List every fault for which Direct3D 12 would refuse a pipeline
#[derive(clap::Args)]
pub struct Arguments {
    /// Its stages in any order, and perhaps a root signature, compiled or as text
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let shaders: Vec<Shader> =
        arguments.files.iter().map(|file| io::open_with_source(file, None)).collect::<Result<_>>()?;
    let check = analysis::check(&shaders.iter().collect::<Vec<_>>());
    if arguments.json { io::print_json(&check) } else { io::print(&pipeline::text(&check)) }?;
    Ok(if check.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
