//! An open shader, with the name that the user knows it by.

use std::{ops::Deref, sync::Arc};

use dxlens::{
    ShaderFile,
    intake::{self, Origin},
    shader::Form,
};

/// An embedded view has no table of shaders. It shows this many of a file's.
pub const MOST_EMBEDDED: usize = 64;

#[cfg(feature = "full")]
pub const UNREADABLE: &str = "the browser could not read it; it may have changed or moved";

/// Clones share the file, and compare by identity.
#[derive(Clone)]
pub struct Document {
    pub name: String,
    /// Where it was fetched from.
    pub url: Option<String>,
    pub file: Arc<ShaderFile>,
}

/// Why a file did not open.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub name: String,
    pub message: String,
}

impl Document {
    /// Whether this build can open a file. The lean one reads only bare shaders.
    pub fn can_open(start: &[u8], size: u64) -> bool {
        cfg!(feature = "full") || intake::is_single(start, size)
    }

    pub fn new(name: &str, url: Option<String>, file: dxlens::Result<ShaderFile>) -> Result<Self, Failure> {
        match file {
            Ok(file) => Ok(Self { name: name.into(), url, file: file.into() }),
            Err(error) => Err(Failure { name: name.into(), message: error.to_string() }),
        }
    }

    /// The `most` first shaders of a file, or the one at `index`.
    pub fn all(
        name: &str,
        url: Option<String>,
        bytes: &[u8],
        index: Option<usize>,
        most: usize,
    ) -> Vec<Result<Self, Failure>> {
        if !cfg!(feature = "full") {
            return vec![Self::new(name, url, ShaderFile::read_without_source(bytes))];
        }
        let label = |origin: &Origin| origin.clone().within(name).label();
        if index.is_some() {
            let file = ShaderFile::pick(&bytes, index);
            return vec![Self::new(&file.as_ref().map_or(name.into(), |file| label(&file.shader().origin)), url, file)];
        }
        let opened = ShaderFile::all(&bytes, most);
        // The only shader in a file goes by the file's name.
        let is_only = opened.len() == 1;
        let named = |found: Result<ShaderFile, dxlens::Unopened>| match found {
            Ok(file) => {
                Self::new(&if is_only { name.into() } else { label(&file.shader().origin) }, url.clone(), Ok(file))
            }
            Err(unopened) => Self::new(&label(&unopened.origin), None, Err(unopened.error)),
        };
        opened.into_iter().map(named).collect()
    }

    /// Its name without folders or an extension, for files that are saved from it.
    pub fn stem(&self) -> &str {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |pieces| pieces.0)
    }

    /// Gives each shader its PDB, if that is open too.
    pub fn attach_pdbs(documents: &mut [Self]) {
        let pdbs: Vec<Self> = documents.iter().filter(|found| found.shader().form == Form::Pdb).cloned().collect();
        for document in documents.iter_mut().filter(|document| document.pdb().is_none()) {
            if let Some(file) = pdbs.iter().find_map(|pdb| document.with_pdb(pdb.file.clone()).ok()) {
                document.file = file.into();
            }
        }
    }

    /// Whether `pdb` is attached to this one.
    pub fn has_pdb(&self, pdb: &Self) -> bool {
        self.pdb().is_some_and(|own| Arc::ptr_eq(own, &pdb.file))
    }

    /// The position of the shader that the file at `position` is the PDB of, or else `position`.
    pub fn owner(documents: &[Self], position: usize) -> usize {
        let pdb = documents.get(position);
        documents.iter().position(|found| pdb.is_some_and(|pdb| found.has_pdb(pdb))).unwrap_or(position)
    }
}

impl Deref for Document {
    type Target = ShaderFile;

    fn deref(&self) -> &ShaderFile {
        &self.file
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
    }
}
