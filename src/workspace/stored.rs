//! The form in which a browser keeps a workspace: a version, and then that version's records, in postcard.
//!
//! Users have these, so a version's records never change. A new version gets new ones, and a migration.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Build, File, FileId, Pipeline, Renames, Workspace};
use crate::{
    base::{Error, Result},
    file::ShaderFile,
    model::Origin,
};

/// Version 2 is version 1, and after it each file's renames. It is written only if there are any.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    files: Vec<(&'a str, Vec<StoredBuild<'a>>)>,
    /// Each one's number, and the paths of its files.
    pipelines: Vec<(u32, Vec<&'a str>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredBuild<'a> {
    number: u32,
    turn: u32,
    time: u64,
    url: Option<&'a str>,
    /// Its origin's path, array, offset and index.
    origin: (Option<&'a str>, Option<&'a str>, u64, Option<usize>),
    #[serde(with = "serde_bytes")]
    bytes: &'a [u8],
}

impl<'a> StoredBuild<'a> {
    fn of(build: &'a Build) -> Self {
        let Origin { path, array, offset, index } = &build.shader().origin;
        let origin = (path.as_deref(), array.as_deref(), *offset, *index);
        let Build { number, turn, time, .. } = *build;
        Self { number, turn, time, url: build.url.as_deref(), origin, bytes: build.bytes() }
    }

    fn open(&self, path: &str) -> Result<Build> {
        let Self { number, turn, time, url, origin: (inner, array, offset, index), bytes } = *self;
        let origin = Origin { path: inner.map(Into::into), array: array.map(Into::into), offset, index };
        let file = Arc::new(ShaderFile::read(bytes, origin)?);
        let (id, url) = (FileId::of(path), url.map(Into::into));
        Ok(Build { id, path: path.into(), url, number, turn, time, bare: file.clone(), file })
    }
}

impl Workspace {
    /// The open files with all their builds and renames, and the pipelines.
    pub fn store(&self) -> Vec<u8> {
        let files = self.files().map(|file| (&*file.current.path, file.builds().map(StoredBuild::of).collect()));
        let paths = |pipeline| self.members(pipeline).into_iter().map(|build| &*build.path).collect::<Vec<_>>();
        let pipelines = self.pipelines.iter().map(|pipeline| (pipeline.number, paths(pipeline)));
        let stored =
            Stored { files: files.collect(), pipelines: pipelines.filter(|found| !found.1.is_empty()).collect() };
        let renames = Vec::from_iter(self.files().map(|file| &*file.renames.0));
        if renames.iter().all(|own| own.is_empty()) {
            return postcard::to_allocvec(&(1u32, stored)).unwrap_or_default();
        }
        postcard::to_allocvec(&(VERSION, stored, renames)).unwrap_or_default()
    }

    /// Reads what [`store`](Self::store) wrote, in this release or an earlier one.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::malformed(format!("it is damaged ({error})"));
        let (version, rest) = postcard::take_from_bytes::<u32>(bytes).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::foreign(format!(
                "it has version {version}, and this dxlens reads versions up to {VERSION}"
            )));
        }
        let (stored, rest) = postcard::take_from_bytes::<Stored<'_>>(rest).map_err(damaged)?;
        let renames: Vec<Vec<(String, String)>> =
            if version > 1 { postcard::from_bytes(rest).map_err(damaged)? } else { Vec::new() };
        let mut renames = renames.into_iter();
        let mut workspace = Self::default();
        for (path, builds) in stored.files {
            let mut earlier = builds.iter().map(|build| build.open(path)).collect::<Result<Vec<_>>>()?;
            let renames = Renames::restored(
                renames.next().unwrap_or_default(),
                earlier.last().map_or(&[], |build| build.bytes()),
            );
            workspace.files.extend(earlier.pop().map(|current| File { current, earlier, renames, is_closed: false }));
        }
        let pipeline = |(number, paths): (u32, Vec<&str>)| Pipeline {
            number,
            members: paths.into_iter().map(FileId::of).collect(),
        };
        workspace.pipelines = stored.pipelines.into_iter().map(pipeline).collect();
        workspace.attach_pdbs();
        Ok(workspace)
    }
}
