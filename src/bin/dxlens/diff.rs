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
    let open = |path: &PathBuf| io::open_first(path, arguments.index);
    let [(before, first_has_more), (after, second_has_more)] = [open(&arguments.before)?, open(&arguments.after)?];
    let files = [before, after];
    let diff = analysis::diff_files(files.each_ref()).map_err(|error| error.to_string())?;
    let diff = diff.with_several([first_has_more, second_has_more]);
    let mut figures = compose::changes(&diff);
    if let (true, [Ok(before), Ok(after)]) = (arguments.code, files.each_ref().map(ShaderFile::code)) {
        figures.push(Figure::Pane(Pane::CodeDiff([before, after])));
    }
    if arguments.json { io::print_json(&diff) } else { io::paint(&Figure::Stack(figures)) }?;
    Ok(if diff.changes_interface() { Outcome::Faults } else { Outcome::Fine })
}
