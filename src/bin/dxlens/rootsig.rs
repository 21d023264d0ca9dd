//! `dxlens rootsig`

use std::path::{Path, PathBuf};

use dxlens::{
    Severity, Shader, ShaderFile, analysis,
    host::{Host, HostOptions},
    root_signature::{RootSignature, RootSignatureVersion, SAVE_BLOB},
    view::{compose, paint::text},
};

use crate::{
    Outcome, Result, edit, io,
    text::{Opener, Preprocessing},
};

/// Print a root signature as HLSL, write it as a container, or generate one
#[derive(clap::Args)]
#[command(
    after_help = "Examples: dxlens rootsig --generate vs.cso ps.cso\n          dxlens rootsig forward.hlsli --into ps.cso --in-place"
)]
pub struct Arguments {
    /// A shader or root signature, compiled or as text; or with --generate, the stages
    #[arg(required_unless_present_all = ["generate", "into"])]
    files: Vec<PathBuf>,
    /// Write a signed container to this file
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Embed it in this shader, and write that to -o or --in-place. It must cover the shader's bindings
    #[arg(long, value_name = "SHADER", conflicts_with_all = ["define", "cd3dx12"])]
    into: Option<PathBuf>,
    /// With --into, replace the shader's file
    #[arg(long, requires = "into", conflicts_with = "output")]
    in_place: bool,
    /// 1.0, 1.1 or 1.2 [default: a binary's own, or 1.1]
    #[arg(long, value_parser = version)]
    version: Option<RootSignatureVersion>,
    /// Make one that binds what the stages use
    #[arg(long)]
    generate: bool,
    /// The macro, string, subobject or entry to take it from, where there are several
    #[arg(long)]
    name: Option<String>,
    /// Print it as a #define of this name
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    define: Option<String>,
    /// Print it as C++ that builds it with the CD3DX12 helpers
    #[arg(long, alias = "cpp", conflicts_with_all = ["output", "define"])]
    cd3dx12: bool,
    /// Which shader to take of a file with several, from 0; repeatable [default: all]
    #[arg(long)]
    index: Vec<usize>,
    #[command(flatten)]
    preprocessing: Preprocessing,
}

fn version(text: &str) -> Result<RootSignatureVersion> {
    let known = RootSignatureVersion::NAMES.iter().find(|row| row.1 == text.replace('_', "."));
    known.map(|row| row.0.into()).ok_or_else(|| "the versions are 1.0, 1.1 and 1.2".into())
}

fn find(shader: &Shader, name: Option<&str>) -> Result<RootSignature> {
    let subobjects =
        shader.library_root_signatures.iter().map(|found| (Some(found.name.as_str()), &found.root_signature));
    let entries =
        shader.entries.iter().filter_map(|entry| Some((entry.name.as_deref(), entry.root_signature.as_ref()?)));
    let all: Vec<_> = shader.root_signature.iter().map(|own| (name, own)).chain(subobjects).chain(entries).collect();
    let names = all.iter().filter_map(|found| found.0).collect::<Vec<_>>().join(", ");
    if name.is_none() && all.len() > 1 {
        io::warn(&format!("the first of these was taken, and --name picks another: {names}"));
    }
    let damage = shader.diagnostics.iter().find(|found| found.severity == Severity::Error);
    match (all.iter().find(|found| name.is_none() || found.0 == name), damage) {
        (Some(found), _) => Ok(found.1.clone()),
        (None, Some(damage)) => Err(damage.message.clone()),
        _ if all.is_empty() => Err("the file has no root signature; --generate makes one for it".into()),
        _ => Err(format!("the file has no root signature of that name; it has {names}")),
    }
}

/// Says what to do, if a file builds its root signature with calls.
fn explain_calls(paths: &[PathBuf]) {
    let open = |path: &PathBuf| {
        io::with_input(path, |input| Host::open(input, &io::name(path), HostOptions::default())).ok()?
    };
    let mut hosts = paths.iter().filter(|path| path.is_file()).filter_map(open);
    if let Some(place) = hosts.find_map(|host| Some(host.locate(host.builds_root_signature?))) {
        io::warn(&format!(
            "{place} builds a root signature with calls, which cannot be read from source. Save its blob, and give that file:"
        ));
        SAVE_BLOB.lines().for_each(|line| eprintln!("  {line}"));
    }
}

/// Writes nothing if the two do not fit, as the compilers do not.
fn embed(arguments: &Arguments, path: &Path, root: &RootSignature) -> Result<Outcome> {
    if arguments.output.is_none() && !arguments.in_place {
        return Err("--into needs -o OUT or --in-place".into());
    }
    let mut fits = true;
    let written = edit::write(path, None, arguments.output.as_deref(), |file| {
        let bytes = file.with_root_signature(root).map_err(|error| error.to_string())?;
        let mut check = analysis::check(&[&Shader::read(&bytes).map_err(|error| error.to_string())?]);
        check.faults.retain(|own| own.severity != Severity::Note);
        text::document(&compose::faults(&check.faults, &|_| None)).lines().for_each(io::warn);
        fits = !check.has_errors();
        if fits { Ok(bytes) } else { Err("the root signature does not fit it, so nothing was written".into()) }
    });
    match written {
        Err(why) if !fits => {
            io::warn(&why);
            Ok(Outcome::Faults)
        }
        _ => written.map(|()| Outcome::Fine),
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let name = arguments.name.as_deref();
    let names = arguments.name.as_slice();
    let opener = Opener {
        indices: &arguments.index,
        names,
        preprocessing: &arguments.preprocessing,
        compiler: None,
        types: &[],
    };
    let opened = opener
        .open_all(if arguments.files.is_empty() { arguments.into.as_slice() } else { &arguments.files })
        .inspect_err(|_| explain_calls(&arguments.files))?;
    let files = Vec::from_iter(opened.into_iter().flat_map(|own| own.shaders));
    io::check_indices(&files, &arguments.index)?;
    for file in files.iter().filter(|file| file.is_from_text()) {
        ShaderFile::check_names(std::iter::once(file), names).map_err(|error| error.to_string())?;
        file.shader()
            .diagnostics
            .iter()
            .for_each(|found| io::warn(&format!("{}: {}", found.severity.name(), found.message)));
    }
    let shaders: Vec<&Shader> = files.iter().map(ShaderFile::shader).collect();
    let mut root = if arguments.generate {
        analysis::generate_root_signature(&shaders).map_err(|error| error.to_string())?
    } else {
        let mut found: Vec<Result<RootSignature>> = shaders.iter().map(|shader| find(shader, name)).collect();
        found.sort_by_key(Result::is_err);
        if found.is_empty() {
            return Err("the files have no root signature".into());
        }
        let first = found.remove(0)?;
        if found.iter().flatten().any(|other| other.to_bytes() != first.to_bytes()) {
            return Err("the files have different root signatures; give one, or use --generate".into());
        }
        first
    };
    for loss in root.convert(arguments.version.unwrap_or(root.version)) {
        io::warn(&format!("in version {}, {loss}", root.version));
    }
    if let Some(shader) = &arguments.into {
        return embed(arguments, shader, &root);
    }
    match (&arguments.output, &arguments.define) {
        (Some(path), _) => io::save(Some(path), &root.to_container()),
        (None, Some(name)) => io::print(&(root.to_define(name) + "\n")),
        (None, None) if arguments.cd3dx12 => io::print(&root.to_cpp()),
        (None, None) => {
            root.version_note().into_iter().for_each(io::warn);
            io::print(&format!("{root}\n"))
        }
    }?;
    let faults = root.validate();
    text::document(&compose::faults(&faults, &|_| None)).lines().for_each(io::warn);
    Ok(if faults.iter().any(|fault| fault.severity == Severity::Error) { Outcome::Faults } else { Outcome::Fine })
}
