//! A file's identity, and one build of it.

use std::{
    ops::{ControlFlow, Deref},
    sync::Arc,
};

use crate::{
    base::{Result, fnv::Fnv},
    file::ShaderFile,
    intake,
    model::{Form, Origin},
};

/// What the path of one of the app's own samples starts with.
pub const SAMPLE: &str = "sample:";

/// Names a file by its path, whatever its build and whatever else is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64);

impl FileId {
    pub fn of(path: &str) -> Self {
        Self(Fnv::of(path.as_bytes()).0[0])
    }
}

/// Whether `end` is a path, or its last few names.
pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// A shader on its way into the workspace.
#[derive(Clone)]
pub struct Arrival {
    /// Its folders and its name, and then its place in an archive or header: `dump.zip/blit.h › g_main`.
    pub path: String,
    /// Where the file that holds it was fetched from.
    pub url: Option<String>,
    pub file: Arc<ShaderFile>,
}

/// Why a file did not open.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub path: String,
    pub message: String,
}

/// What became of each shader in some files.
pub type Opened = Vec<std::result::Result<Arrival, Failure>>;

impl Arrival {
    pub fn new(path: &str, url: Option<String>, file: Result<ShaderFile>) -> std::result::Result<Self, Failure> {
        match file {
            Ok(file) => Ok(Self { path: path.into(), url, file: file.into() }),
            Err(error) => Err(Failure { path: path.into(), message: error.to_string() }),
        }
    }

    /// The `most` first shaders of the file at `path`, or the one at `index`.
    pub fn all(path: &str, url: Option<String>, bytes: &[u8], index: Option<usize>, most: usize) -> Opened {
        let within = |origin: &Origin| origin.clone().within(path).label();
        if index.is_some() {
            let file = ShaderFile::pick(&bytes, index);
            let path = file.as_ref().map_or(path.into(), |file| within(&file.shader().origin));
            return vec![Self::new(&path, url, file)];
        }
        let opened = ShaderFile::all(&bytes, most);
        let is_only = opened.len() == 1;
        let named = |found: std::result::Result<ShaderFile, crate::file::Unopened>| match found {
            // The only shader in a header or behind an engine's own header goes by the file's name.
            Ok(file) if is_only && file.shader().origin.path.is_none() => Self::new(path, url.clone(), Ok(file)),
            Ok(file) => Self::new(&within(&file.shader().origin), url.clone(), Ok(file)),
            Err(unopened) => Self::new(&within(&unopened.origin), None, Err(unopened.error)),
        };
        opened.into_iter().map(named).collect()
    }

    /// The shaders of the archive or pack at `path` whose own paths are, or end in, one of `wanted`.
    pub fn named(path: &str, url: &str, bytes: &[u8], wanted: &[String]) -> Opened {
        let mut opened = Vec::new();
        intake::walk(&bytes, &mut |found| {
            let own = found.origin.clone().within(path).label();
            if wanted.iter().any(|end| ends_with(&own, end)) {
                let file = found.bytes.and_then(|bytes| ShaderFile::read(bytes, found.origin));
                opened.push(Self::new(&own, Some(url.into()), file));
            }
            ControlFlow::Continue(())
        });
        opened
    }
}

/// A file as it was when it was dropped once. Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Build {
    pub id: FileId,
    pub path: Arc<str>,
    pub url: Option<Arc<str>>,
    /// Counts the builds of its file, from 1.
    pub number: u32,
    /// Counts the builds of all files, so that of any two one is the older.
    pub turn: u32,
    /// When it arrived, in milliseconds since 1970.
    pub time: u64,
    /// The shader, with its PDB if that is open.
    pub file: Arc<ShaderFile>,
    pub(super) bare: Arc<ShaderFile>,
}

impl Build {
    /// Its name without folders.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Its name without an extension either, for files that are saved from it.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |pieces| pieces.0)
    }

    /// The start of its digest, or of the hash of its bytes where it has no true digest.
    pub fn short_digest(&self) -> &str {
        if let Some(draft) = self.draft() {
            return draft.digest.get(..8).unwrap_or_default();
        }
        let (hashes, digest) = (&self.shader().hashes, self.shader().digest.as_ref());
        let is_valid = digest.is_some_and(|digest| digest.state == crate::format::container::DigestState::Valid);
        hashes.digest.as_ref().filter(|_| is_valid).unwrap_or(&hashes.vkd3d_proton).get(..8).unwrap_or_default()
    }

    /// Its profile, or what it is instead.
    pub fn kind(&self) -> &str {
        let other = if self.shader().is_source() { "HLSL" } else { "root signature" };
        self.shader().profile.as_deref().unwrap_or(other)
    }

    pub fn is_pdb(&self) -> bool {
        self.shader().form == Form::Pdb
    }

    /// Whether `pdb` is attached to this one.
    pub fn has_pdb(&self, pdb: &Self) -> bool {
        self.pdb().is_some_and(|own| Arc::ptr_eq(own, &pdb.file))
    }
}

impl Deref for Build {
    type Target = ShaderFile;

    fn deref(&self) -> &ShaderFile {
        &self.file
    }
}

impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && Arc::ptr_eq(&self.file, &other.file)
    }
}
