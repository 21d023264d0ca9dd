//! Tells the program's files from the other texts of a drop, and reads them.

use std::collections::BTreeSet;

use super::{file::ProgramFile, pasting};
use crate::{
    file::key,
    format::{
        container::SourceFile,
        root_signature::{self, Signs},
    },
    model::host::Host,
    workspace::{
        Arrival, Failure, Opened, Reading, TextFile, Texts, Workspace,
        sources::{distinct, replaces},
    },
};

/// The program's files on their way into the workspace.
#[derive(Clone, Default)]
pub struct ProgramDrop {
    pub files: Vec<ProgramFile>,
    /// The [`key`] of each text that has come from outside.
    pub(super) fresh: BTreeSet<String>,
    /// An open text, and what a paste makes of it.
    pub(super) pasted: Option<(SourceFile, String)>,
}

impl ProgramDrop {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.pasted.is_none()
    }

    /// The name of the open text that a paste changes.
    pub fn pasted_into(&self) -> Option<&str> {
        self.pasted.as_ref().map(|own| &*own.0.name)
    }
}

impl Reading {
    /// Takes back what was made of a text before it was known to be the program's. Its root signatures stay, and so does
    /// the HLSL of a header that both languages share.
    fn leave_to_program(&mut self, file: &SourceFile, workspace: &Workspace) {
        let is_hlsl_too = |own: &Arrival| {
            workspace.draft_at(&file.name).is_some()
                || file.text.contains("__cplusplus") && !own.file.shader().bindings.is_empty()
        };
        let stays = |own: &Arrival| own.path != file.name || !own.file.shader().is_source() || is_hlsl_too(own);
        let has_root = root_signature::signs(&file.text) == Signs::RootSignature;
        self.opened.retain(|found| found.as_ref().map_or_else(|own| own.path != file.name || has_root, stays));
        self.questions.retain(|own| own.choices.iter().all(|choice| choice.1.as_ref().map_or(true, stays)));
    }
}

/// Whether a header that HLSL includes is of no use as C++.
fn is_only_hlsl(host: &Host) -> bool {
    let is_unread = host.structs.iter().any(|own| own.question.is_some());
    let is_shared = host.files.first().is_some_and(|own| own.text.contains("__cplusplus"));
    host.layouts.is_empty() && (host.structs.is_empty() || is_unread && !is_shared)
}

impl Workspace {
    /// Opens `main` as the program's, or as the next build of the open file that it stands for. It may include `others`.
    /// `None` if it is something else.
    pub fn open_program(&self, main: &SourceFile, others: &[SourceFile]) -> Result<Option<ProgramFile>, Failure> {
        let same = self.program_files().filter(|own| own.texts().first().is_some_and(|old| replaces(main, old)));
        let open = same.max_by_key(|own| own.path() == main.name);
        let named = SourceFile::new(open.map_or(&*main.name, ProgramFile::path).into(), &main.text);
        let texts = distinct(named, others.iter().cloned());
        let failure = |message| Failure { path: main.name.clone(), message };
        let file = match open {
            Some(open) => Some(open.with_texts(&texts, self.stated_types())),
            None => ProgramFile::open(&texts, self.stated_types()).map_err(|error| failure(error.to_string()))?,
        };
        match file.as_ref().and_then(|own| own.error.as_deref()) {
            Some(error) => Err(failure(error.into())),
            None => Ok(file),
        }
    }

    /// `files`, and new builds of the open files that include one of `fresh`. They may include `others` too.
    pub fn program_drop(
        &self,
        mut files: Vec<ProgramFile>,
        fresh: &[SourceFile],
        others: &[SourceFile],
    ) -> ProgramDrop {
        let keys = BTreeSet::from_iter(fresh.iter().map(|own| key(&own.name)));
        for old in self.program_files().filter(|old| !old.wants.is_disjoint(&keys)) {
            let Some((main, included)) = old.texts().split_first().filter(|_| files.iter().all(|own| own.id != old.id))
            else {
                continue;
            };
            let texts = distinct(main.clone(), fresh.iter().chain(included).chain(others).cloned());
            files.extend(Some(old.with_texts(&texts, self.stated_types())).filter(|new| new.texts() != old.texts()));
        }
        ProgramDrop { files, fresh: keys, pasted: None }
    }
}

impl Texts {
    /// Reads the texts of one drop, as [`drop`](Self::drop) does, and gives apart those that are the program's.
    pub fn drop_all(&mut self, dropped: Vec<(TextFile, Opened)>, workspace: &Workspace) -> (Reading, ProgramDrop) {
        let fresh = Vec::from_iter(dropped.iter().map(|own| own.0.as_source()));
        let mut reading = self.drop(dropped, workspace);
        let others = if fresh.is_empty() { Vec::new() } else { [fresh.clone(), self.includable(workspace)].concat() };
        let mut files = Vec::new();
        for main in &fresh {
            let Some(found) = workspace.open_program(main, &others).transpose() else { continue };
            reading.leave_to_program(main, workspace);
            let is_open = |own: &Arrival| own.path == main.name;
            match found {
                Ok(file) => files.push(file),
                // A shared header's error is shown with its HLSL.
                Err(_) if reading.opened.iter().flatten().any(is_open) => {}
                Err(failure) => reading.opened.push(Err(failure)),
            }
        }
        let arriving = reading.opened.iter().flatten().filter_map(|own| own.file.draft());
        let drafts = arriving.chain(workspace.drafts().map(|own| own.1));
        let of_roots = self.included().into_iter().map(|path| key(&path));
        let wanted = BTreeSet::from_iter(drafts.flat_map(|draft| draft.wants.iter().cloned()).chain(of_roots));
        files.retain(|file| {
            workspace.program_files().any(|own| own.id == file.id)
                || !(wanted.contains(&key(file.path())) && file.host().is_some_and(is_only_hlsl))
        });
        (reading, workspace.program_drop(files, &fresh, &others))
    }

    /// Reads a paste, as [`paste`](Self::paste) does. If it is the program's, it is called `name`, unless it only defines
    /// again what an open file does.
    pub fn paste_all(
        &self,
        file: &TextFile,
        name: &str,
        otherwise: Opened,
        workspace: &Workspace,
    ) -> (Reading, ProgramDrop) {
        let (mut reading, mut program) = (self.paste(file, otherwise, workspace), ProgramDrop::default());
        let main = SourceFile::new(name.into(), &file.text);
        let same = workspace.program_files().find(|own| own.texts().first().is_some_and(|own| own.text == main.text));
        let found = match same {
            Some(same) => Ok(Some(same.clone())),
            None => workspace.open_program(&main, &self.includable(workspace)),
        };
        let own = found.as_ref().ok().and_then(Option::as_ref);
        program.pasted = same.is_none().then(|| pasting::target(workspace, &main.text, own)).flatten();
        if program.pasted.is_some() || !matches!(found, Ok(None)) {
            reading.leave_to_program(&file.as_source(), workspace);
        }
        match found {
            _ if program.pasted.is_some() => {}
            Ok(found) => program.files.extend(found),
            Err(failure) => reading.opened.push(Err(Failure { path: file.path.clone(), ..failure })),
        }
        (reading, program)
    }
}
