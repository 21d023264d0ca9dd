//! `dxlens export`

use std::path::PathBuf;

use dxlens::{
    Report,
    export::{self, View},
    view::subject::packing,
};

use crate::{Outcome, Result, hlsl::Compiler, io};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Svg,
    #[value(alias = "md")]
    Markdown,
    Html,
    Json,
    Cpp,
    Rust,
    InputLayout,
    Cd3dx12,
}

/// Write a view as a picture, as tables or as a <dx-lens> that is already drawn, the report as JSON, structs that match the buffers, or C++ for an input layout or a root signature
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens export ps.cso --as svg -o ps.svg")]
pub struct Arguments {
    /// A compiled shader or HLSL source, or - for standard input
    file: PathBuf,
    /// What to write
    #[arg(long = "as", ignore_case = true)]
    form: Form,
    /// The view [default: signatures or else bindings for svg and html, overview for markdown]
    #[arg(long)]
    view: Option<View>,
    /// A library's entry point, by name or position [default: the first]
    #[arg(long)]
    entry: Option<String>,
    /// For cpp and rust, the namespace or module to put the structs in, such as game::water
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// For html, the address from which the page fetches the shader [default: the tag holds it]
    #[arg(long, value_name = "URL")]
    src: Option<String>,
    /// The file to write [default: standard output]
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Which shader of the file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
    #[command(flatten)]
    compiler: Compiler,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.namespace.is_some() && !matches!(arguments.form, Form::Cpp | Form::Rust) {
        return Err("--namespace is for --as cpp and --as rust".into());
    }
    if arguments.src.is_some() && !matches!(arguments.form, Form::Html) {
        return Err("--src is for --as html".into());
    }
    let namespace = arguments.namespace.as_deref().unwrap_or_default();
    let (file, _) = arguments.compiler.open_first(std::slice::from_ref(&arguments.file), 0, arguments.index)?;
    let shader = file.shader();
    let entry =
        arguments.entry.as_ref().map_or(Ok(0), |name| shader.find_entry(name)).map_err(|error| error.to_string())?;
    let has_signatures = shader.entries.get(entry).is_some_and(|entry| !packing::sections(entry).is_empty());
    let picture = if has_signatures { View::Signatures } else { View::Bindings };
    let text = match arguments.form {
        Form::Svg => export::file_svg(&file, entry, arguments.view.unwrap_or(picture)),
        Form::Markdown => export::file_markdown(&file, entry, arguments.view.unwrap_or_default()),
        Form::Html => export::html(&file, entry, arguments.view.unwrap_or(picture), arguments.src.as_deref())
            .map_err(|error| error.to_string())?,
        Form::Cpp => export::cpp_in(shader, namespace).map_err(|error| error.to_string())?,
        Form::Rust => export::rust_in(shader, namespace).map_err(|error| error.to_string())?,
        Form::InputLayout => export::input_layout(shader, entry).map_err(|error| error.to_string())?,
        Form::Cd3dx12 => export::cd3dx12(shader, entry).map_err(|error| error.to_string())?,
        Form::Json => serde_json::to_string_pretty(&Report::new(shader)).map_err(|error| error.to_string())? + "\n",
    };
    io::save(arguments.output.as_deref(), text.as_bytes())?;
    Ok(io::report_errors(shader))
}
