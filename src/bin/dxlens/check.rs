//! `dxlens check`

use std::path::PathBuf;

use dxlens::{ShaderFile, analysis, view::compose};

use crate::{Outcome, Result, io, watch};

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
    /// Check again whenever one of the files changes, until Ctrl+C
    #[arg(long)]
    watch: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.watch {
        return watch::run(&arguments.files, &arguments.index, arguments.json, |files| report(files, arguments.json));
    }
    report(&io::open_all(&arguments.files, &arguments.index, None)?, arguments.json)
}

fn report(files: &[ShaderFile], is_json: bool) -> Result<Outcome> {
    let check = analysis::check(&files.iter().map(ShaderFile::shader).collect::<Vec<_>>());
    if is_json { io::print_json(&check) } else { io::paint(&compose::check_report(&check)) }?;
    Ok(if check.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
