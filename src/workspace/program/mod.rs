//! The program's side in the workspace: its headers and state files, the types that the user states, and what each
//! pipeline takes of them.

mod file;
mod pasting;
mod planned;
mod reading;
#[cfg(feature = "stored-workspace")]
pub(super) mod stored;

use std::collections::BTreeSet;

use file::stated_name;
pub use file::{Content, Given, ProgramFile};
pub use planned::ProjectPipeline;
pub use reading::ProgramDrop;

use super::{Arrived, FileId, Pipeline, SAMPLE, Setup, Workspace};
use crate::{
    base::Result,
    file::{Draft, key},
    format::{container::SourceFile, declarations::cpp::StatedType},
};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Program {
    /// In the order of their first builds. The last few that were closed are among them.
    files: Vec<ProgramFile>,
    /// Each is `NAME=TYPE`.
    types: Vec<String>,
    /// The [`key`] of each text that was changed in the page.
    edited: BTreeSet<String>,
}

/// Fails unless a text states a type, as `Vec3=float3` does.
pub fn validate_type(statement: &str) -> Result<()> {
    StatedType::parse(statement).map(drop)
}

impl Workspace {
    /// The program's files that are open.
    pub fn program_files(&self) -> impl DoubleEndedIterator<Item = &ProgramFile> {
        self.program.files.iter().filter(|file| !file.is_closed)
    }

    /// One of them, even if it is closed.
    pub fn program_file(&self, id: FileId) -> Option<&ProgramFile> {
        self.program.files.iter().find(|file| file.id == id)
    }

    /// Its name, or its whole path if another has that name.
    pub fn program_label<'a>(&self, file: &'a ProgramFile) -> &'a str {
        let is_shared = self.program_files().any(|other| other.id != file.id && key(other.path()) == key(file.path()));
        file.path().rsplit('/').next().filter(|_| !is_shared).unwrap_or(file.path())
    }

    /// Whether it, or a file that it includes, was changed in the page and so is not as on disk.
    pub fn is_edited(&self, file: &ProgramFile) -> bool {
        file.texts().iter().any(|text| self.program.edited.contains(&key(&text.name)))
    }

    pub fn stated_types(&self) -> &[String] {
        &self.program.types
    }

    fn is_claimed(&self, id: FileId) -> bool {
        self.pipelines.iter().any(|pipeline| pipeline.setup.tick(id).is_some())
    }

    /// Whether a pipeline, or a shader that is in none, has one of the program's files.
    ///
    /// Unless the user says otherwise, a header is in all but the samples and a project's, and a state file in the one that it was
    /// dropped on.
    pub fn has_program_file(&self, pipeline: Option<&Pipeline>, file: &ProgramFile) -> bool {
        pipeline.and_then(|own| own.setup.tick(file.id)).unwrap_or_else(|| {
            let is_sample = |own: &Pipeline| self.members(own).iter().any(|member| member.path.starts_with(SAMPLE));
            !pipeline.is_some_and(|own| own.setup.project.is_some() || is_sample(own))
                && !file.path().starts_with(SAMPLE)
                && (file.host().is_some() || !self.is_claimed(file.id))
        })
    }

    /// The files that a pipeline's check is given. One that another includes is read only there.
    pub fn program_of(&self, pipeline: Option<&Pipeline>) -> Vec<&ProgramFile> {
        let mut taken = Vec::<&ProgramFile>::new();
        for file in self.program_files().filter(|file| self.has_program_file(pipeline, file)) {
            if !taken.iter().any(|other| other.includes(file)) {
                taken.retain(|other| !file.includes(other));
                taken.push(file);
            }
        }
        taken
    }

    pub fn setup_mut(&mut self, number: u32) -> Option<&mut Setup> {
        self.pipelines.iter_mut().find(|own| own.number == number).map(|own| &mut own.setup)
    }

    /// Takes the program's files of one drop. They join the pipeline with this number, but for new builds.
    pub fn add_program(&mut self, dropped: ProgramDrop, pipeline: Option<u32>, time: u64) -> Vec<(FileId, Arrived)> {
        self.program.edited.retain(|name| !dropped.fresh.contains(name));
        let mut taken = Vec::from_iter(dropped.files.into_iter().map(|file| (file.id, self.add_program_build(file))));
        if let Some((old, text)) = dropped.pasted {
            let holds = |draft: &Draft| draft.texts().iter().position(|own| *own == old);
            for id in Vec::from_iter(self.drafts().map(|own| own.0.id)) {
                if let Some(position) = self.current(id).and_then(|build| holds(build.draft()?)) {
                    self.write(id, position, &text, time);
                }
            }
            taken
                .extend(self.rewrite_program(&SourceFile { text, ..old }).into_iter().map(|id| (id, Arrived::Rebuilt)));
        }
        let joins = |file: &&ProgramFile| {
            taken.iter().any(|own| own.0 == file.id && own.1 != Arrived::Rebuilt)
                || file.host().is_none() && !self.is_claimed(file.id)
        };
        let joining = Vec::from_iter(self.program_files().filter(joins).map(|file| file.id));
        if let Some(setup) = pipeline.and_then(|number| self.setup_mut(number)) {
            joining.into_iter().for_each(|id| setup.set_tick(id, true));
        }
        taken
    }

    fn add_program_build(&mut self, new: ProgramFile) -> Arrived {
        self.program.files.retain(|file| !(file.is_closed && file.id == new.id));
        match self.program.files.iter_mut().find(|file| file.id == new.id) {
            Some(old) if old.texts() == new.texts() && old.given == new.given => Arrived::Unchanged,
            Some(old) => {
                *old = ProgramFile { number: old.number.saturating_add(1), ..new };
                Arrived::Rebuilt
            }
            None => {
                self.pipelines.iter_mut().for_each(|own| own.setup.ticks.retain(|tick| tick.0 != new.id));
                self.program.files.push(new);
                Arrived::New
            }
        }
    }

    /// Gives a changed text to each of the program's files that rests on it, and says which those are.
    pub fn rewrite_program(&mut self, new: &SourceFile) -> Vec<FileId> {
        let Program { files, types, edited } = &mut self.program;
        let is_stale = |old: &SourceFile| super::sources::replaces(new, old) && old.text != new.text;
        let mut changed = Vec::new();
        for file in files.iter_mut().filter(|file| !file.is_closed && file.texts().iter().any(is_stale)) {
            let mut texts = file.texts().to_vec();
            texts.iter_mut().filter(|old| is_stale(old)).for_each(|old| old.text.clone_from(&new.text));
            *file = file.with_texts(&texts, types);
            changed.push(file.id);
            edited.insert(key(&new.name));
        }
        changed
    }

    /// Keeps `NAME=TYPE` in place of what was said of that name. `NAME=` only takes that back.
    pub fn state_type(&mut self, statement: &str) {
        let Program { files, types, .. } = &mut self.program;
        types.retain(|old| stated_name(old) != stated_name(statement));
        types.extend(validate_type(statement).is_ok().then(|| statement.into()));
        for file in files.iter_mut().filter(|file| file.host().is_some()) {
            *file = file.with_texts(file.texts(), types);
        }
    }

    pub(super) fn set_program_closed(&mut self, ids: &[FileId], is_closed: bool) {
        const MOST_CLOSED: usize = 16;
        if is_closed && self.program.files.len() - self.program_files().count() >= MOST_CLOSED {
            self.program.files.retain(|file| !file.is_closed);
        }
        for file in self.program.files.iter_mut().filter(|file| ids.contains(&file.id)) {
            file.is_closed = is_closed;
        }
    }
}
