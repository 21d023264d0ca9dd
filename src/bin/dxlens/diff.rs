//! `dxlens diff`

use std::path::PathBuf;

use dxlens::{
    analysis,
    view::{
        compose::{self, Scene},
        shape::Figure,
        subject::hlsl::{Hlsl, diff::Difference},
    },
};

use crate::{Outcome, Result, hlsl::Compiler, io};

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
    /// Print the lines of the listing that differ too
    #[arg(long, conflicts_with = "json")]
    code: bool,
    /// Print the lines of reconstructed HLSL that differ too
    #[arg(long, conflicts_with_all = ["json", "code"])]
    hlsl: bool,
    /// Which shader of each file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
    #[command(flatten)]
    compiler: Compiler,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let paths = [arguments.before.clone(), arguments.after.clone()];
    let open = |position| arguments.compiler.open_first(&paths, position, arguments.index);
    let [(before, first_has_more), (after, second_has_more)] = [open(0)?, open(1)?];
    let files = [before, after];
    let diff = analysis::diff_files(files.each_ref()).map_err(|error| error.to_string())?;
    let diff = diff.with_several([first_has_more, second_has_more]);
    let difference = arguments.hlsl.then(|| Difference::of(files.each_ref().map(Hlsl::of).each_ref()));
    let scene = Scene {
        compared: (arguments.code || arguments.hlsl).then(|| files.each_ref()),
        hlsl_diff: difference.as_ref().map(|found| found.as_ref().map(|found| &*found.text).map_err(String::as_str)),
        compares_listings: arguments.code,
        ..Scene::of_file(&files[1], 0)
    };
    let figures = [compose::changes(&diff), compose::code_changes(&scene)].concat();
    if arguments.json { io::print_json(&diff) } else { io::paint(&Figure::Stack(figures)) }?;
    Ok(if diff.changes_interface() { Outcome::Faults } else { Outcome::Fine })
}
