//! `dxlens check`

use std::path::PathBuf;

use dxlens::{ShaderFile, analysis, view::compose};

use crate::{
    Outcome, Result,
    hlsl::Compiler,
    io,
    text::{Opener, Preprocessing},
    watch,
};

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
    /// The root signature to take of a text with several; repeatable, for a global and a local one
    #[arg(long)]
    name: Vec<String>,
    #[command(flatten)]
    preprocessing: Preprocessing,
    /// Check again whenever one of the files changes, or one that they include, until Ctrl+C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    compiler: Compiler,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let opener = Opener {
        indices: &arguments.index,
        names: &arguments.name,
        preprocessing: &arguments.preprocessing,
        compiler: Some(&arguments.compiler),
    };
    if arguments.watch {
        return watch::run(&arguments.files, &opener, arguments.json, |files| report(arguments, files));
    }
    report(arguments, &opener.open_all(&arguments.files)?)
}

/// `files` has the shaders of each of the arguments' files.
fn report(arguments: &Arguments, files: &[Vec<ShaderFile>]) -> Result<Outcome> {
    ShaderFile::check_names(files.iter().flatten(), &arguments.name).map_err(|error| error.to_string())?;
    io::check_indices(files.iter().flatten(), &arguments.index)?;
    let (mut shaders, mut names) = (Vec::new(), Vec::new());
    for (path, files) in arguments.files.iter().zip(files) {
        shaders.extend(files.iter().map(ShaderFile::shader));
        names.extend(files.iter().map(|file| file.shader().origin.clone().within(&io::name(path)).label()));
    }
    let check = analysis::check_named(&shaders, &names.iter().map(String::as_str).collect::<Vec<_>>());
    if arguments.json { io::print_json(&check) } else { io::paint(&compose::check_report(&check)) }?;
    Ok(if check.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
