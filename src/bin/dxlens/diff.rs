//! `dxlens diff`

use std::path::{Path, PathBuf};

use dxlens::{
    Shader,
    analysis::{self, program::Code},
    render::compare,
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

/// A damaged shader is refused, since what cannot be read would pass for unchanged.
fn open(path: &Path, index: Option<usize>) -> Result<(Shader, Option<Code>)> {
    let (shader, bytes) = io::open_one(path, index)?;
    if let Outcome::Faults = io::report_errors(&shader) {
        return Err(format!("{} is damaged, so it cannot be compared", path.display()));
    }
    let code = Code::read(&bytes, &shader).ok();
    Ok((shader, code))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let sides = [open(&arguments.before, arguments.index)?, open(&arguments.after, arguments.index)?];
    let codes = sides.each_ref().map(|side| side.1.as_ref());
    let diff = analysis::diff(sides.each_ref().map(|side| &side.0), codes.map(|code| Some(&code?.program)));
    if arguments.json { io::print_json(&diff) } else { io::print(&compare::text(&diff)) }?;
    if let ([Some(before), Some(after)], true) = (codes, arguments.code) {
        let listings = [&before.listing, &after.listing];
        let lines = compare::code(listings, false).into_iter().map(|line| compare::line(listings, line));
        io::print(&lines.flat_map(|(sign, text)| ["\n", sign, text]).chain(["\n"]).collect::<String>())?;
    }
    Ok(if diff.changes_interface() { Outcome::Faults } else { Outcome::Fine })
}
