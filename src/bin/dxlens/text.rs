//! Opens the files of a pipeline, with the flags that say how to read those that are text.

use std::path::{Path, PathBuf};

use dxlens::{PipelineFile, ShaderFile, analysis::State, hlsl::Flags, host::Host, root_signature::TextOptions};

use crate::{Result, hlsl::Compiler, includes::Includes, io};

#[derive(clap::Args, Default, PartialEq)]
pub struct Preprocessing {
    /// Define a macro in each text; repeatable
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<String>,
    /// A folder in which #include looks, after that of the file; repeatable
    #[arg(short = 'I', value_name = "FOLDER", value_parser = folder)]
    folders: Vec<PathBuf>,
}

fn define(text: &str) -> Result<String> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    let is_name = name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_name { Ok(text.into()) } else { Err("it must start with a macro's name, as in -D LIGHTS=4".into()) }
}

fn folder(text: &str) -> Result<PathBuf> {
    if Path::new(text).is_dir() { Ok(text.into()) } else { Err("there is no such folder".into()) }
}

/// Opens what files give to a pipeline.
pub struct Opener<'a> {
    pub indices: &'a [usize],
    pub names: &'a [String],
    pub preprocessing: &'a Preprocessing,
    /// `None` if source counts only for its root signatures.
    pub compiler: Option<&'a Compiler>,
    /// The types that the user states for the program's files.
    pub types: &'a [String],
}

/// What one file gives to a pipeline.
#[derive(Default)]
pub struct Opened {
    pub shaders: Vec<ShaderFile>,
    pub host: Option<Host>,
    pub state: Option<State>,
}

impl Opener<'_> {
    pub fn open_all(&self, paths: &[PathBuf]) -> Result<Vec<Opened>> {
        (0..paths.len()).map(|at| self.open(paths, at).0).collect()
    }

    /// Opens the file at a position. Also gives each path at which an included file was looked for.
    pub fn open(&self, paths: &[PathBuf], position: usize) -> (Result<Opened>, Vec<PathBuf>) {
        let (path, mut tried) = (&paths[position], Vec::new());
        let mut state = None;
        let mut read = |input: &io::Input, line: &[String]| {
            state = State::open(input, &io::name(path))?;
            if state.is_some() {
                return Ok(PipelineFile::default());
            }
            let folders = Flags::parse(line)?.folders.into_iter().map(PathBuf::from);
            let includes = Includes::new(path, self.preprocessing.folders.iter().cloned().chain(folders));
            let options = TextOptions {
                names: self.names,
                defines: &self.preprocessing.defines,
                resolver: &|own| includes.find(own),
            };
            let files = match self.compiler {
                Some(_) => PipelineFile::open(input, &io::name(path), line, self.indices, options, self.types),
                None => ShaderFile::pipeline_members_with(input, self.indices, options)
                    .map(|shaders| PipelineFile { shaders, host: None }),
            };
            tried.extend(includes.tried());
            files
        };
        let lines = self.compiler.map_or(Ok(vec![&[][..]]), |compiler| compiler.lines(paths, position));
        let opened = lines.and_then(|lines| {
            io::with_input(path, |input| {
                lines.into_iter().map(|line| read(input, line)).collect::<dxlens::Result<Vec<_>>>()
            })
        });
        let joined = |all: Vec<PipelineFile>| {
            let (shaders, hosts): (Vec<_>, Vec<_>) = all.into_iter().map(|own| (own.shaders, own.host)).unzip();
            Opened { shaders: shaders.concat(), host: hosts.into_iter().flatten().next(), state }
        };
        (opened.map(joined), tried)
    }
}
