//! `dxlens check`

use std::path::PathBuf;

use dxlens::{analysis, render::pipeline};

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
    /// Which shader to take of a file with several, from 0; repeatable [default: all]
    #[arg(long)]
    index: Vec<usize>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let shaders = io::open_all(&arguments.files, &arguments.index, None)?;
    let check = analysis::check(&shaders.iter().collect::<Vec<_>>());
    if arguments.json { io::print_json(&check) } else { io::print(&pipeline::text(&check)) }?;
    Ok(if check.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
