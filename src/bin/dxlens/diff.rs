//! `dxlens diff`

use std::path::PathBuf;

use dxlens::{
    ShaderFile, analysis,
    view::{
        compose,
        shape::{Figure, Pane},
    },
};

use crate::{Outcome, Result, io};

/// Show what differs between two shaders. Exits 1 if their interfaces do
#[derive(clap::Args)]
pub struct Arguments {
    /// The shader before
    before: PathBuf,
    /// The shader after
    after: PathBuf,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    /// Print the lines of code that differ too
    #[arg(long, conflicts_with = "json")]
    code: bool,
    /// Which shader of each file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let files = [io::open_one(&arguments.before, arguments.index)?, io::open_one(&arguments.after, arguments.index)?];
    let diff = analysis::diff_files(files.each_ref()).map_err(|error| error.to_string())?;
    let mut figures = compose::changes(&diff);
    if let (true, [Ok(before), Ok(after)]) = (arguments.code, files.each_ref().map(ShaderFile::code)) {
        figures.push(Figure::Pane(Pane::CodeDiff([before, after])));
    }
    if arguments.json { io::print_json(&diff) } else { io::paint(&Figure::Stack(figures)) }?;
    Ok(if diff.changes_interface() { Outcome::Faults } else { Outcome::Fine })
}
