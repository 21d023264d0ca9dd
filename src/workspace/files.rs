//! The open files: adding a build, closing, and telling them apart.

use std::sync::Arc;

use super::{Arrival, Build, FileId, Renames, Slot, Workspace, ends_with};

/// A file keeps this many builds, the current one included.
pub const MOST_BUILDS: usize = 20;

#[derive(Clone, PartialEq)]
pub struct File {
    /// The newest build.
    pub current: Build,
    /// The oldest first.
    pub earlier: Vec<Build>,
    pub renames: Renames,
    pub(super) is_closed: bool,
}

impl File {
    /// The oldest first.
    pub fn builds(&self) -> impl DoubleEndedIterator<Item = &Build> {
        self.earlier.iter().chain([&self.current])
    }
}

/// What an arrival turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrived {
    New,
    /// A new build of an open file.
    Rebuilt,
    /// The current build of an open file, once more.
    Unchanged,
}

impl Workspace {
    /// The files that are open.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| !file.is_closed)
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        self.files().find(|file| file.current.id == id)
    }

    /// The newest build of an open file.
    pub fn current(&self, id: FileId) -> Option<&Build> {
        self.file(id).map(|file| &file.current)
    }

    /// A closed file that can still be reopened.
    pub fn closed(&self, id: FileId) -> Option<&Build> {
        self.files.iter().find(|file| file.is_closed && file.current.id == id).map(|file| &file.current)
    }

    /// The shader that a PDB is attached to, or else the file itself.
    pub fn owner(&self, id: FileId) -> FileId {
        let pdb = self.current(id);
        let owner = self.files().find(|file| pdb.is_some_and(|pdb| file.current.has_pdb(pdb)));
        owner.map_or(id, |file| file.current.id)
    }

    /// A file's name, with as many of its folders as tell it from the others.
    pub fn label<'a>(&self, build: &'a Build) -> &'a str {
        let path = &*build.path;
        let is_shared =
            |end| self.files().any(|other| other.current.id != build.id && ends_with(&other.current.path, end));
        let mut ends = path.rmatch_indices('/').filter_map(|(at, _)| path.get(at + 1..));
        ends.find(|&end| !is_shared(end)).unwrap_or(path)
    }

    /// Takes the files of one drop.
    pub fn add(&mut self, arrivals: Vec<Arrival>, time: u64) -> Vec<(FileId, Arrived)> {
        let mut taken = Vec::new();
        for arrival in arrivals {
            let path = self.path_for(&arrival, &taken);
            let id = FileId::of(&path);
            if !taken.iter().any(|(other, _)| *other == id) {
                taken.push((id, self.add_build(&path, arrival, time)));
            }
        }
        self.attach_pdbs();
        taken
    }

    /// A browser does not say which folder a loose file is from. So one of another stage, or a second of one name in
    /// one drop, is taken for another file, and numbered.
    fn path_for(&self, arrival: &Arrival, taken: &[(FileId, Arrived)]) -> String {
        let slot = Slot::of(arrival.file.shader());
        let mut best: Option<(&Build, (bool, u32))> = None;
        for file in self
            .files()
            .map(|file| &file.current)
            .filter(|file| unnumbered(&file.path) == arrival.path || *file.path == arrival.path)
        {
            let is_same = file.is_same_as(&arrival.file);
            let is_alike = arrival.path.contains('/') || slot.zip(Slot::of(file.shader())).is_none_or(|(a, b)| a == b);
            // One text can be open as its root signature and as source.
            let is_alike = is_alike && file.shader().is_source() == arrival.file.shader().is_source();
            let is_free = !taken.iter().any(|(id, _)| *id == file.id);
            if (is_same || is_alike && is_free) && best.is_none_or(|best| best.1 < (is_same, file.turn)) {
                best = Some((file, (is_same, file.turn)));
            }
        }
        best.map_or_else(|| self.free_path(&arrival.path), |best| best.0.path.to_string())
    }

    /// `path`, with a number if an open file has it.
    pub(super) fn free_path(&self, path: &str) -> String {
        let (mut free, mut number) = (path.to_owned(), 1);
        while self.file(FileId::of(&free)).is_some() {
            number += 1;
            free = format!("{path} ({number})");
        }
        free
    }

    pub(super) fn add_build(&mut self, path: &str, arrival: Arrival, time: u64) -> Arrived {
        let turn = self.files.iter().map(|file| file.current.turn).max().unwrap_or(0).saturating_add(1);
        let (id, url, file) = (FileId::of(path), arrival.url.map(Arc::from), arrival.file);
        let build = Build { id, path: path.into(), url, number: 1, turn, time, bare: file.clone(), file };
        self.forget(|file| file.is_closed && file.current.id == id);
        let Some(file) = self.files.iter_mut().find(|file| file.current.id == id) else {
            self.files.push(File {
                current: build,
                earlier: Vec::new(),
                renames: Renames::default(),
                is_closed: false,
            });
            return Arrived::New;
        };
        if file.current.is_same_as(&build) {
            file.current.url = build.url.or(file.current.url.take());
            // Another text may give the same root signature, under another name or with other warnings.
            if !cfg!(dxlens_lean) && build.file.is_from_text() {
                (file.current.bare, file.current.file) = (build.bare, build.file);
            }
            return Arrived::Unchanged;
        }
        let number = file.current.number.saturating_add(1);
        file.earlier.push(std::mem::replace(&mut file.current, Build { number, ..build }));
        if file.earlier.len() >= MOST_BUILDS {
            file.earlier.remove(0);
        }
        Arrived::Rebuilt
    }

    /// Makes a file's newest build a file of its own, since it was no rebuild after all.
    pub fn split(&mut self, id: FileId) -> Option<FileId> {
        let file = self.files.iter_mut().find(|file| file.current.id == id)?;
        let newest = std::mem::replace(&mut file.current, file.earlier.pop()?);
        let path = self.free_path(unnumbered(&newest.path));
        let arrival = Arrival { path: String::new(), url: newest.url.as_deref().map(Into::into), file: newest.bare };
        self.add_build(&path, arrival, newest.time);
        self.attach_pdbs();
        Some(FileId::of(&path))
    }

    /// Closed files keep their builds and their places, until the next few are closed.
    pub fn close(&mut self, ids: &[FileId]) {
        const MOST_CLOSED: usize = 16;
        if self.files.len() - self.files().count() >= MOST_CLOSED {
            self.forget(|file| file.is_closed);
        }
        self.set_closed(ids, true);
    }

    pub fn reopen(&mut self, ids: &[FileId]) {
        self.set_closed(ids, false);
    }

    fn set_closed(&mut self, ids: &[FileId], is_closed: bool) {
        for file in self.files.iter_mut().filter(|file| ids.contains(&file.current.id)) {
            file.is_closed = is_closed;
        }
        #[cfg(feature = "state-file")]
        self.set_program_closed(ids, is_closed);
        self.attach_pdbs();
    }

    fn forget(&mut self, is_gone: impl Fn(&File) -> bool) {
        for file in self.files.extract_if(.., |file| is_gone(file)) {
            self.pipelines.iter_mut().for_each(|pipeline| pipeline.members.retain(|id| *id != file.current.id));
        }
    }

    /// Gives each build the open PDB that has its hash, and takes away any other.
    pub(super) fn attach_pdbs(&mut self) {
        if cfg!(dxlens_lean) {
            return;
        }
        let pdbs: Vec<Build> = self.files().flat_map(File::builds).filter(|build| build.is_pdb()).cloned().collect();
        for file in &mut self.files {
            for build in file.earlier.iter_mut().chain([&mut file.current]) {
                let pdb = pdbs.iter().rfind(|pdb| build.bare.shader().matches_pdb(pdb.shader()));
                if !pdb.is_some_and(|pdb| build.has_pdb(pdb)) {
                    let attached = pdb.and_then(|pdb| build.bare.with_pdb(pdb.file.clone()).ok());
                    build.file = attached.map_or_else(|| build.bare.clone(), Arc::new);
                }
            }
        }
    }
}

/// A path without the number that tells it from another of the same name.
pub(super) fn unnumbered(path: &str) -> &str {
    let pieces = path.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let numbered = pieces.filter(|pieces| pieces.1.parse::<u32>().is_ok());
    numbered.and_then(|pieces| pieces.0.strip_suffix(' ')).unwrap_or(path)
}
