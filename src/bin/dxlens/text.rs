//! Root signatures in source text: the flags that say how to read it, and the files that it includes.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dxlens::{
    ShaderFile, intake,
    preprocessor::{Include, Included},
    root_signature::TextOptions,
};

use crate::{Result, io};

#[derive(clap::Args)]
pub struct Preprocessing {
    /// Define a macro for a root signature's text; repeatable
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
}

impl Opener<'_> {
    pub fn open_all(&self, paths: &[PathBuf]) -> Result<Vec<Vec<ShaderFile>>> {
        paths.iter().map(|path| self.open(path).0).collect()
    }

    /// Also gives each path at which an included file was looked for.
    pub fn open(&self, path: &Path) -> (Result<Vec<ShaderFile>>, Vec<PathBuf>) {
        let (tried, names) = (RefCell::new(Vec::new()), RefCell::new(BTreeMap::new()));
        let resolver = |include: Include<'_>| {
            let file = |includer: &&str| if includer.is_empty() { path.into() } else { PathBuf::from(includer) };
            let mut folders: Vec<PathBuf> = include.includers.iter().map(|it| file(it).with_file_name("")).collect();
            let at = if include.is_system { 0 } else { folders.len() };
            folders.splice(at..at, self.preprocessing.folders.clone());
            let paths = folders.into_iter().map(|folder| folder.join(include.name));
            let Some(found) = paths.inspect(|path| tried.borrow_mut().push(path.clone())).find(|path| path.is_file())
            else {
                return Ok(None);
            };
            let text = intake::whole_text(&io::Input::open(&found)?)?;
            let text = text.ok_or_else(|| std::io::Error::other("this is not a text"))?;
            // A file that is reached in two ways is one file to `#pragma once`.
            let path = names.borrow_mut().entry(found.canonicalize()?).or_insert(found).to_string_lossy().into();
            Ok(Some(Included { path, text }))
        };
        let options = TextOptions { names: self.names, defines: &self.preprocessing.defines, resolver: &resolver };
        let opened = io::with_input(path, |input| ShaderFile::pipeline_members_with(input, self.indices, options));
        let mut tried = tried.take();
        tried.sort();
        tried.dedup();
        (opened, tried)
    }
}
