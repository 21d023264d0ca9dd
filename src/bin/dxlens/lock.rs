//! `dxlens lock`

use std::path::PathBuf;

use dxlens::workspace::lock;

use crate::{Outcome, Result, builds, io};

/// Write the interfaces of a build as a text to commit, which diff takes as the old side
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens lock build/shaders -o shaders.lock")]
pub struct Arguments {
    /// Folders, archives or files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let set = builds::read(&arguments.paths, false)?;
    if set.shaders().is_empty() {
        return Err("there is no shader in these paths".into());
    }
    let text = lock::write(&set).map_err(|error| error.to_string())?;
    // The old lock may lie among the shaders, where it was read in the search for them.
    arguments.output.iter().filter(|path| builds::is_lock(path)).for_each(|path| io::forget(path));
    io::save(arguments.output.as_deref(), text.as_bytes()).map(|()| Outcome::Fine)
}
