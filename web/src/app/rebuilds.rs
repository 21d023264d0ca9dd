//! The way into the workspace for what is read from disk again, long after the click or with none.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use dxlens::{
    Severity,
    view::desk::Opening,
    workspace::{
        Arrival, Build, Failure, FileId, Opened, ProgramDrop, ProgramFile, ProjectPipeline, Reading, SourceFile,
        TextFile, Texts,
    },
};
use yew::UseReducerDispatcher;

use super::state::{Action, Planning, State, now};
use crate::later::sleep;

/// A file that does not open may be half written, and is given this long before that is said.
const PATIENCE_MS: i32 = 1500;

#[derive(Clone)]
pub struct Rebuilds {
    dispatcher: UseReducerDispatcher<State>,
    state: Rc<RefCell<State>>,
    texts: Rc<RefCell<Texts>>,
}

impl PartialEq for Rebuilds {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl Rebuilds {
    pub fn new(dispatcher: UseReducerDispatcher<State>) -> Self {
        Self { dispatcher, state: Rc::default(), texts: Rc::default() }
    }

    /// Must be told of each new state.
    pub fn follow(&self, state: State) {
        self.state.replace(state);
    }

    pub fn open_builds(&self) -> Vec<Build> {
        self.state.borrow().desk.workspace.files().map(|file| file.current.clone()).collect()
    }

    /// The names of the open pipelines of a project file.
    pub fn planned(&self, file: &str) -> Vec<String> {
        self.state.borrow().desk.workspace.project_pipelines(file).map(|own| own.1.name.clone()).collect()
    }

    /// Whether it is a root signature that a project has read from a text, and so reads again.
    pub fn is_a_projects(&self, build: &Build) -> bool {
        let state = self.state.borrow();
        build.is_from_text()
            && state.desk.workspace.pipelines().iter().any(|own| own.setup.project.is_some() && own.holds(build.id))
    }

    pub fn plan(&self, file: String, planned: Vec<ProjectPipeline>, planning: Planning) {
        self.dispatcher.dispatch(Action::Plan(file, planned, planning, now()));
    }

    pub fn is_closed(&self, id: FileId) -> bool {
        self.state.borrow().desk.workspace.closed(id).is_some()
    }

    /// Reads texts for their root signatures or declarations, with the choices that the open files have made.
    pub fn drop_texts(&self, dropped: Vec<(TextFile, Opened)>) -> (Reading, ProgramDrop) {
        self.texts.borrow_mut().drop_all(dropped, &self.state.borrow().desk.workspace)
    }

    pub fn paste_text(&self, file: &TextFile, otherwise: Opened) -> (Reading, ProgramDrop) {
        let state = self.state.borrow();
        self.texts.borrow().paste_all(file, &state.name_for_paste(), otherwise, &state.desk.workspace)
    }

    pub fn program_files(&self) -> Vec<ProgramFile> {
        self.state.borrow().desk.workspace.program_files().cloned().collect()
    }

    /// Opens the first of `texts` as the program's. It may include the others, and those that were dropped.
    pub fn open_program(&self, texts: &[SourceFile]) -> Result<Option<ProgramFile>, Failure> {
        let (workspace, Some(main)) = (&self.state.borrow().desk.workspace, texts.first()) else { return Ok(None) };
        workspace.open_program(main, &[texts, &self.texts.borrow().includable(workspace)].concat())
    }

    /// Takes the program's files, which were read from the texts `fresh`.
    pub fn take_program(&self, opened: Opened, files: Vec<ProgramFile>, fresh: &[SourceFile], opening: Opening) {
        let program = self.state.borrow().desk.workspace.program_drop(files, fresh, &[]);
        self.dispatcher.dispatch(Action::Take(opened, program, opening, now()));
    }

    /// Gives the open sources the open and the dropped texts that have one of these keys, and then `others`.
    pub fn supply(&self, keys: &BTreeSet<String>, others: Vec<SourceFile>) {
        let mut found = self.texts.borrow().with_keys(keys, &self.state.borrow().desk.workspace);
        for other in others {
            found.extend(found.iter().all(|own| own.name != other.name).then_some(other));
        }
        if !found.is_empty() {
            self.dispatcher.dispatch(Action::Supply(found));
        }
    }

    /// The paths of the texts that are not open, but that another includes.
    pub fn included(&self) -> Vec<String> {
        self.texts.borrow().included()
    }

    pub fn open(&self, opened: Opened, opening: Opening) {
        self.dispatcher.dispatch(Action::Open(opened, opening, now()));
    }

    /// A damaged file does not take the place of a sound build unasked, or the next would be compared with it.
    fn sound(&self, arrival: Arrival) -> Result<Arrival, Failure> {
        let state = self.state.borrow();
        let is_sound = |build: &Build| !build.shader().has_errors();
        let error = arrival.file.shader().diagnostics.iter().find(|found| found.severity == Severity::Error);
        match error.filter(|_| state.desk.workspace.current(FileId::of(&arrival.path)).is_some_and(is_sound)) {
            Some(error) => Err(Failure { message: error.message.clone(), path: arrival.path }),
            None => Ok(arrival),
        }
    }

    /// Whether it would change what the page says. One that has not changed still ends the error about it.
    fn is_news(&self, found: &Result<Arrival, Failure>) -> bool {
        let state = self.state.borrow();
        let (failures, mut files) = (&state.notices.failures, state.desk.workspace.files());
        match found {
            Ok(arrival) => {
                let is_it = |build: &Build| {
                    let has_new_warnings = build.shader().diagnostics != arrival.file.shader().diagnostics;
                    build.path.starts_with(&arrival.path)
                        && build.is_same_as(&arrival.file)
                        && !(arrival.file.is_from_text() && has_new_warnings)
                };
                !files.any(|file| is_it(&file.current))
                    || failures.iter().any(|failure| arrival.path.starts_with(&failure.path))
            }
            Err(failure) => !failures.contains(failure),
        }
    }

    /// Adds the builds that `read` gives, and leaves the reader in place. `is_unasked` if a watch has found them.
    pub async fn take(&self, read: impl AsyncFn() -> Opened, is_unasked: bool) {
        let read = async || -> Opened {
            let vet = |arrival| if is_unasked { self.sound(arrival) } else { Ok(arrival) };
            read().await.into_iter().map(|found| found.and_then(vet)).collect()
        };
        let mut opened = read().await;
        if is_unasked && opened.iter().any(Result::is_err) {
            sleep(PATIENCE_MS).await;
            opened = read().await;
        }
        if opened.iter().any(|found| self.is_news(found)) {
            let is_first = self.state.borrow().desk.workspace.files().next().is_none();
            self.open(opened, if is_first { Opening::Drop } else { Opening::Quiet });
        }
    }
}
