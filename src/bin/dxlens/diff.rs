//! `dxlens diff`

use std::path::PathBuf;

use dxlens::{
    Severity,
    analysis::{self, SetDiff},
    view::{
        compose::{self, Scene},
        shape::Figure,
        subject::hlsl::{Hlsl, diff::Difference},
    },
};

use crate::{
    Outcome, Result, builds,
    format::{Format, Output},
    hlsl::Compiler,
    sarif,
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// A change that may break the calling program, or a shader that is gone
    Breaking,
    /// Any change to an interface, or a new shader
    Interface,
    /// A change to the code too
    Any,
}

impl FailOn {
    fn outcome(self, mut found: impl Iterator<Item = Severity>) -> Outcome {
        let least = match self {
            Self::Breaking => Severity::Error,
            Self::Interface => Severity::Warning,
            Self::Any => Severity::Note,
        };
        if found.any(|own| own <= least) { Outcome::Faults } else { Outcome::Fine }
    }
}

/// Show what differs between two shaders, or two builds. Exits 1 if their interfaces do
#[derive(clap::Args)]
#[command(after_help = "Examples: dxlens diff old.cso new.cso
          dxlens diff shaders.lock build/shaders --fail-on breaking")]
pub struct Arguments {
    /// The shader before, or a folder, an archive or a lock file
    before: PathBuf,
    /// The shader after, or a folder or an archive
    after: PathBuf,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value = "interface")]
    fail_on: FailOn,
    #[command(flatten)]
    output: Output,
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

fn as_sarif(arguments: &Arguments, diff: &SetDiff) -> serde_json::Value {
    let skipped =
        Vec::from_iter(diff.not_compared.iter().map(|own| format!("Not compared: {}. {}", own.what, own.reason)));
    // A lock is committed, and so can be shown beside its findings.
    let is_lock = builds::is_lock(&arguments.before);
    sarif::log(&diff.findings, &skipped, &|own| match own.within.first() {
        _ if is_lock => arguments.before.to_string_lossy().into(),
        Some(first) if arguments.after.is_dir() => arguments.after.join(first).to_string_lossy().into(),
        _ => arguments.after.to_string_lossy().into(),
    })
}

fn run_builds(arguments: &Arguments) -> Result<Outcome> {
    let (before, after) = rayon::join(|| builds::open(&arguments.before), || builds::open(&arguments.after));
    let diff = analysis::diff_sets([&before?, &after?]).map_err(|error| error.to_string())?;
    arguments.output.print(&diff, &compose::gate::set_diff(&diff), || as_sarif(arguments, &diff))?;
    Ok(arguments.fail_on.outcome(diff.findings.iter().map(|own| own.severity)))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let paths = [arguments.before.clone(), arguments.after.clone()];
    let has_many = paths.iter().any(|path| path.is_dir() || builds::is_lock(path));
    if arguments.index.is_some() || arguments.code || arguments.hlsl {
        if has_many {
            return Err("--index, --code and --hlsl take two shaders, and not a folder or a lock file".into());
        }
    } else if has_many || paths.iter().all(|path| builds::is_archive(path)) {
        return run_builds(arguments);
    }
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
    let is_drawn = matches!(arguments.output.format(), Format::Text | Format::Markdown);
    let figures = [
        compose::changes(&diff),
        Vec::from_iter(is_drawn.then(|| compose::cost_changes(files.each_ref())).flatten()),
        compose::code_changes(&scene),
    ]
    .concat();
    let grouped = SetDiff::of_one(&diff, files.each_ref(), &arguments.after.to_string_lossy());
    arguments.output.print(&diff, &Figure::Stack(figures), || as_sarif(arguments, &grouped))?;
    Ok(arguments.fail_on.outcome(grouped.findings.iter().map(|own| own.severity)))
}
