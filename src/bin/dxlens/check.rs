//! `dxlens check`

use std::path::PathBuf;

use dxlens::{
    ShaderFile, analysis, export,
    view::compose,
    workspace::project::{FILE_NAME, Gate},
};

use crate::{
    Outcome, Result,
    format::{Format, Output},
    hlsl::Compiler,
    io, project, sarif,
    state::StateFlags,
    text::{Opened, Opener, Preprocessing},
    watch,
};

/// List every fault of a pipeline: between its stages, and against the program's structs and layouts
#[derive(clap::Args)]
#[command(
    after_help = "Examples: dxlens check vs.cso ps.cso engine.h --rtv R8G8B8A8_UNORM\n          dxlens check --format sarif"
)]
pub struct Arguments {
    /// Its stages in any order, perhaps a root signature, the program's C++ or Rust files, and its state as TOML [default: all that dxlens.toml names]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Print the Pipeline view as an SVG picture
    #[arg(long, conflicts_with_all = ["json", "format", "watch"])]
    svg: bool,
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
    #[command(flatten)]
    state: StateFlags,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments.state.state().validate().map_err(|error| error.to_string())?;
    let file = match &arguments.files[..] {
        [] => Some(project::find()?),
        [only] if only.is_dir() => Some(only.join(FILE_NAME)).filter(|path| path.is_file()),
        [only] => Some(only.clone()).filter(|path| path.extension().is_some_and(|own| own == "toml")),
        _ => None,
    };
    if let Some(file) = file {
        let is_plain = !arguments.watch && !arguments.svg && arguments.index.is_empty() && arguments.name.is_empty();
        if !is_plain
            || arguments.preprocessing != Preprocessing::default()
            || arguments.state != StateFlags::default()
            || arguments.compiler != Compiler::default()
        {
            return Err(format!(
                "a project takes its settings from {}, and no flag but --json and --format",
                file.display()
            ));
        }
        return project::run(&file, &arguments.output);
    }
    let opener = Opener {
        indices: &arguments.index,
        names: &arguments.name,
        preprocessing: &arguments.preprocessing,
        compiler: Some(&arguments.compiler),
        types: &arguments.state.types,
    };
    if arguments.watch {
        return watch::run(&arguments.files, &opener, arguments.output.format() != Format::Text, |files| {
            report(arguments, files)
        });
    }
    report(arguments, &opener.open_all(&arguments.files)?)
}

/// `files` has what each of the arguments' files gives.
fn report(arguments: &Arguments, files: &[Opened]) -> Result<Outcome> {
    let shaders = || files.iter().flat_map(|own| &own.shaders);
    ShaderFile::check_names(shaders(), &arguments.name).map_err(|error| error.to_string())?;
    io::check_indices(shaders(), &arguments.index)?;
    let mut names = Vec::new();
    for (path, own) in arguments.files.iter().zip(files) {
        names.extend(own.shaders.iter().map(|file| file.shader().origin.clone().within(&io::name(path)).label()));
    }
    let mut description = analysis::Description::default();
    description.shaders = shaders().map(ShaderFile::shader).collect();
    description.names = names.iter().map(String::as_str).collect();
    description.hosts = files.iter().filter_map(|own| own.host.as_ref()).collect();
    description.state =
        files.iter().filter_map(|own| own.state.clone()).rfold(arguments.state.state(), analysis::State::or);
    let check = analysis::check_pipeline(&description).map_err(|error| error.to_string())?;
    let as_sarif = || {
        let mut gate = Gate::default();
        gate.add("", None, &[], &check);
        let skipped =
            Vec::from_iter(check.not_checked.iter().map(|own| format!("{} not checked: {}", own.rule, own.message)));
        sarif::log(&gate.finish().findings, &skipped, &|_| {
            arguments.files.first().map(|path| io::name(path)).unwrap_or_default()
        })
    };
    if arguments.svg {
        io::print(&export::pipeline_svg(&description).map_err(|error| error.to_string())?)?;
    } else {
        arguments.output.print(&check, &compose::check_report(&check), as_sarif)?;
    }
    Ok(if check.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
