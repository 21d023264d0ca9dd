//! Finds the files that a text includes, as the compilers do.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dxlens::{
    hlsl::{Include, Included},
    intake,
};

use crate::io;

pub struct Includes<'a> {
    /// The text's own.
    path: &'a Path,
    folders: Vec<PathBuf>,
    tried: RefCell<Vec<PathBuf>>,
    /// The first path by which each file was reached. It is one file to `#pragma once`.
    names: RefCell<BTreeMap<PathBuf, PathBuf>>,
}

/// A path as Windows finds it, where letter case does not count. Sources written there rely on that.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    let (folder, name) = (path.parent()?, path.file_name());
    let folder = if folder.as_os_str().is_empty() || folder.is_dir() { folder.into() } else { in_any_case(folder)? };
    let Some(name) = name else { return Some(folder.join("..")) };
    let mut entries = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    entries.find(|known| known.eq_ignore_ascii_case(name)).map(|known| folder.join(known))
}

impl<'a> Includes<'a> {
    pub fn new(path: &'a Path, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let folders = folders.into_iter().map(Into::into).collect();
        Self { path, folders, tried: RefCell::default(), names: RefCell::default() }
    }

    pub fn find(&self, include: Include<'_>) -> dxlens::Result<Option<Included>> {
        let file = |includer: &&str| if includer.is_empty() { self.path.into() } else { PathBuf::from(includer) };
        let mut folders: Vec<PathBuf> = include.includers.iter().map(|it| file(it).with_file_name("")).collect();
        let at = if include.is_system { 0 } else { folders.len() };
        folders.splice(at..at, self.folders.clone());
        let paths = || folders.iter().map(|folder| folder.join(include.name));
        let exact = paths().inspect(|path| self.tried.borrow_mut().push(path.clone())).find(|path| path.is_file());
        let Some(found) = exact.or_else(|| paths().filter_map(|path| in_any_case(&path)).find(|path| path.is_file()))
        else {
            return Ok(None);
        };
        self.tried.borrow_mut().push(found.clone());
        let text = intake::whole_text(&io::Input::open(&found)?)?;
        let text = text.ok_or_else(|| std::io::Error::other("this is not a text"))?;
        let path = self.names.borrow_mut().entry(found.canonicalize()?).or_insert(found).to_string_lossy().into();
        Ok(Some(Included { path, text }))
    }

    /// Each path at which a file was looked for.
    pub fn tried(self) -> Vec<PathBuf> {
        let mut tried = self.tried.take();
        tried.sort();
        tried.dedup();
        tried
    }
}
