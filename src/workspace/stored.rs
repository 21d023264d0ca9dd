//! The form in which a browser keeps a workspace: a version, and then that version's records, in postcard.
//!
//! Users have these, so a version's records never change. A new version gets new ones, and a migration.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Build, File, FileId, Pipeline, Renames, Workspace,
    program::stored::{StoredProgram, StoredProjects},
};
use crate::{
    base::{Error, Result},
    file::{Draft, Settings, ShaderFile},
    format::container::SourceFile,
    model::Origin,
};

/// Version 2 is version 1, and after it each file's renames. Version 3 is that, and after it a [`StoredDraft`] or none
/// for each build of each file. Version 4 is that, and after it a [`StoredProgram`]. Version 5 is that, and after it
/// [`StoredProjects`]. The lowest that holds the workspace is written.
const VERSION: u32 = 5;

/// What source has beside its text: the text's name, the other files, the settings, and whether it was edited.
type StoredDraft<'a> = (&'a str, Vec<(&'a str, &'a str)>, Settings, bool);

fn stored_draft(build: &Build) -> Option<StoredDraft<'_>> {
    let draft = build.draft()?;
    let (main, others) = draft.files.split_first()?;
    let others = others.iter().map(|file| (&*file.name, &*file.text)).collect();
    Some((&main.name, others, draft.settings.clone(), draft.is_edited))
}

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

    fn open(&self, path: &str, draft: Option<StoredDraft<'_>>) -> Result<Build> {
        let Self { number, turn, time, url, origin: (inner, array, offset, index), bytes } = *self;
        let origin = Origin { path: inner.map(Into::into), array: array.map(Into::into), offset, index };
        let file = Arc::new(match draft {
            None => ShaderFile::read(bytes, origin)?,
            Some((name, others, settings, is_edited)) => {
                let main = SourceFile::new(name.into(), &String::from_utf8_lossy(bytes));
                let others = others.into_iter().map(|(name, text)| SourceFile::new(name.into(), text));
                Draft::read([main].into_iter().chain(others).collect(), settings, is_edited, None)
            }
        });
        let (id, url) = (FileId::of(path), url.map(Into::into));
        Ok(Build { id, path: path.into(), url, number, turn, time, bare: file.clone(), file })
    }
}

impl Workspace {
    /// The open files with all their builds and renames, the pipelines, and the program's side.
    pub fn store(&self) -> Vec<u8> {
        let files = self.files().map(|file| (&*file.current.path, file.builds().map(StoredBuild::of).collect()));
        let paths = |pipeline| self.members(pipeline).into_iter().map(|build| &*build.path).collect::<Vec<_>>();
        let pipelines = self.pipelines.iter().map(|pipeline| (pipeline.number, paths(pipeline)));
        let stored =
            Stored { files: files.collect(), pipelines: pipelines.filter(|found| !found.1.is_empty()).collect() };
        let renames = Vec::from_iter(self.files().map(|file| &*file.renames.0));
        let drafts = Vec::from_iter(self.files().flat_map(File::builds).map(stored_draft));
        let bytes = match (StoredProgram::of(self), StoredProjects::of(self)) {
            (program, Some(projects)) => {
                postcard::to_allocvec(&(VERSION, stored, renames, drafts, program.unwrap_or_default(), projects))
            }
            (Some(program), _) => postcard::to_allocvec(&(4u32, stored, renames, drafts, program)),
            _ if drafts.iter().any(Option::is_some) => postcard::to_allocvec(&(3u32, stored, renames, drafts)),
            _ if renames.iter().any(|own| !own.is_empty()) => postcard::to_allocvec(&(2u32, stored, renames)),
            _ => postcard::to_allocvec(&(1u32, stored)),
        };
        bytes.unwrap_or_default()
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
        let (renames, rest): (Vec<Vec<(String, String)>>, _) =
            if version > 1 { postcard::take_from_bytes(rest).map_err(damaged)? } else { (Vec::new(), rest) };
        let (drafts, rest): (Vec<Option<StoredDraft<'_>>>, _) =
            if version > 2 { postcard::take_from_bytes(rest).map_err(damaged)? } else { (Vec::new(), rest) };
        let (program, rest) = if version > 3 {
            postcard::take_from_bytes(rest).map_err(damaged)?
        } else {
            (StoredProgram::default(), rest)
        };
        let projects =
            if version > 4 { postcard::from_bytes(rest).map_err(damaged)? } else { StoredProjects::default() };
        let (mut renames, mut drafts) = (renames.into_iter(), drafts.into_iter());
        let mut workspace = Self::default();
        for (path, builds) in stored.files {
            let mut earlier =
                builds.iter().map(|build| build.open(path, drafts.next().flatten())).collect::<Result<Vec<_>>>()?;
            let renames = Renames::restored(
                renames.next().unwrap_or_default(),
                earlier.last().map_or(&[], |build| build.bytes()),
            );
            workspace.files.extend(earlier.pop().map(|current| File { current, earlier, renames, is_closed: false }));
        }
        let pipeline =
            |(number, paths): (u32, Vec<&str>)| Pipeline::new(number, paths.into_iter().map(FileId::of).collect());
        workspace.pipelines = stored.pipelines.into_iter().map(pipeline).collect();
        workspace.attach_pdbs();
        program.restore(projects, &mut workspace);
        Ok(workspace)
    }
}
