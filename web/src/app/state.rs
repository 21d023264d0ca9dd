//! The app's state, and the actions that change it.

use std::rc::Rc;

use dxlens::{
    view::{
        desk::{Desk, Opening, Outcome, Route, Step, link},
        shape::View,
    },
    workspace::{Arrived, Failure, FileId, Opened, ProgramDrop, ProgramFile, ProjectPipeline, Question, SourceFile},
};
use yew::{Reducible, UseReducerHandle};

use super::samples::{SAMPLES, Sample};

pub type Store = UseReducerHandle<State>;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub desk: Rc<Desk>,
    /// Whether the last change was a step that Back should undo, and not a correction of the address.
    pub is_step: bool,
    /// Whether the last change was one of those that come with every key press.
    pub is_typing: bool,
    /// Whether the files of `?src=` are on their way.
    pub fetching: bool,
    /// Whether anything has gone to the set.
    pub has_set: bool,
    pub notices: Notices,
    /// The texts with several root signatures. One that has its answer stays until the next files arrive.
    pub questions: Vec<Question>,
}

/// What the page has to tell, until it is dismissed or the next files arrive.
#[derive(Clone, Default, PartialEq)]
pub struct Notices {
    pub failures: Vec<Failure>,
    pub outcome: Outcome,
    /// The number of the pipeline in which each of the outcome's replacements was made.
    pub replaced_in: Vec<u32>,
    /// What became of the program's files.
    pub program: Vec<(FileId, Arrived)>,
    /// The name of the open text that a paste has changed.
    pub pasted_into: Option<String>,
    /// The files that were closed last.
    pub closed: Vec<FileId>,
    /// Whether the workspace has just come out of storage.
    pub is_restored: bool,
    /// What went wrong with dxlens itself.
    pub trouble: Option<String>,
}

/// The fragment of the page's address.
pub struct Link {
    pub text: String,
    /// Whether this tab has written it, so that any source in it is no newer than what is open.
    pub is_own: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Planning {
    /// They are all that the workspace is to have of the project, and the reader stays.
    Fill,
    /// The reader has asked for the one.
    Show,
}

pub enum Action {
    /// With the time in milliseconds.
    Open(Opened, Opening, u64),
    /// The same, and then the program's files.
    Take(Opened, ProgramDrop, Opening, u64),
    /// The files of `?src=` have arrived, if there are any. The link says what to show.
    Enter(Opened, Link, u64),
    /// Shaders whose paths start with [`PASTED`], or what is the program's.
    Paste(Opened, ProgramDrop, u64),
    /// Files have been read, with these paths, and these of them need a choice.
    Ask(Vec<String>, Vec<Question>),
    /// The path of a question, and the name that is chosen.
    Choose(String, String, u64),
    Sample(&'static Sample, u64),
    /// The address has changed.
    Follow(Link, u64),
    /// Opens a new text to write in.
    Start(u64),
    /// Texts that the open sources include and lack.
    Supply(Vec<SourceFile>),
    Step(Step),
    ShowSet,
    /// Pipelines of the project file with this path.
    Plan(String, Vec<ProjectPipeline>, Planning, u64),
    /// There is a set, and the reader stays.
    KeepSet,
    CloseSet,
    Close(Vec<FileId>),
    Reopen(Vec<FileId>),
    Split(FileId),
    Dismiss,
}

/// What a paste is called, before it has its number.
pub const PASTED: &str = "pasted";

pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

impl State {
    fn desk(&mut self) -> &mut Desk {
        Rc::make_mut(&mut self.desk)
    }

    fn open(&mut self, opened: Opened, opening: Opening, time: u64) -> Vec<FileId> {
        let (mut arrivals, mut failures) = (Vec::new(), Vec::new());
        for result in opened {
            match result {
                Ok(arrival) => arrivals.push(arrival),
                Err(failure) => failures.push(failure),
            }
        }
        let outcome = self.desk().open(arrivals, opening, time);
        let files = outcome.files.iter().map(|found| found.0).collect();
        if !failures.is_empty() || !outcome.files.is_empty() {
            let holder = |pair: &[FileId; 2]| self.desk.workspace.pipeline_with(pair[0], self.desk.route.pipeline);
            let replaced_in = outcome.replaced.iter().map(|pair| holder(pair).map_or(0, |own| own.number)).collect();
            self.notices = Notices { failures, outcome, replaced_in, ..Notices::default() };
        }
        files
    }

    fn take(&mut self, opened: Opened, program: ProgramDrop, opening: Opening, time: u64) {
        let (has_others, pasted_into) = (!opened.is_empty(), program.pasted_into().map(String::from));
        self.open(opened, opening, time);
        let mut program = self.desk().open_program(program, opening, time);
        if opening == Opening::Quiet {
            // One that has not changed still ends the error about it.
            let files = Vec::from_iter(program.iter().filter_map(|own| self.desk.workspace.program_file(own.0)));
            self.notices.failures.retain(|failure| files.iter().all(|file| file.path() != failure.path));
            program.retain(|own| own.1 == Arrived::Rebuilt);
        }
        if !program.is_empty() || pasted_into.is_some() {
            let others = if has_others { std::mem::take(&mut self.notices) } else { Notices::default() };
            self.notices = Notices { program, pasted_into, ..others };
        }
    }

    /// The name for a paste that is the program's.
    pub fn name_for_paste(&self) -> String {
        let workspace = &self.desk.workspace;
        let is_free = |path: &String| {
            let id = FileId::of(path);
            workspace.current(id).or(workspace.closed(id)).is_none()
                && workspace.program_file(ProgramFile::id_of(path)).is_none()
        };
        (1..).map(|number| format!("{PASTED} {number}")).find(is_free).unwrap_or_default()
    }

    fn choose(&mut self, path: &str, name: String, time: u64) {
        let Some(question) =
            self.questions.iter_mut().find(|own| own.path == path && own.choices.iter().any(|it| it.0 == name))
        else {
            return;
        };
        let mut opened: Opened = question.choices.iter().filter(|it| it.0 == name).map(|it| it.1.clone()).collect();
        let is_source = question.offers_source();
        if opened.iter().all(Result::is_ok) {
            question.chosen = Some(name);
        }
        if path == PASTED {
            self.number_paste(&mut opened);
        }
        self.open(opened, Opening::Drop, time);
        self.questions.retain(|own| !(is_source && own.path == path && own.offers_source()));
        if is_source {
            self.desk().route.view = View::Overview;
        }
        // The file has not been rebuilt.
        self.notices.outcome.files.clear();
    }

    /// Gives a paste the next number, or that of the same text pasted before.
    fn number_paste(&self, opened: &mut Opened) {
        let pastes = self.desk.workspace.files().filter_map(|file| {
            let rest = file.current.path.strip_prefix(PASTED)?;
            Some((rest.split_whitespace().next()?.parse::<u32>().ok()?, file.current.bytes()))
        });
        let pastes: Vec<_> = pastes.collect();
        let first = opened.iter().flatten().next().map(|arrival| arrival.file.bytes());
        let same = pastes.iter().find(|paste| Some(paste.1) == first).map(|paste| paste.0);
        let is_free = |number: &u32| {
            let (workspace, path) = (&self.desk.workspace, format!("{PASTED} {number}"));
            workspace.closed(FileId::of(&path)).is_none() && workspace.program_file(ProgramFile::id_of(&path)).is_none()
        };
        let next = || (pastes.iter().map(|paste| paste.0).max().unwrap_or(0) + 1..).find(is_free);
        let name = format!("{PASTED} {}", same.or_else(next).unwrap_or(0));
        opened.iter_mut().flatten().for_each(|arrival| arrival.path = arrival.path.replacen(PASTED, &name, 1));
    }

    /// Opens the source that a link carries. Gives the link without it, and its files.
    fn open_carried(&mut self, link: Link, time: u64) -> (String, Vec<FileId>) {
        self.desk().open_carried(&link.text, link.is_own, time).unwrap_or_else(|cause| {
            self.notices.failures.push(Failure { path: "The link".into(), message: cause.into() });
            (link.text, Vec::new())
        })
    }

    /// Opens the samples that a link names, unless the user has just closed them.
    fn open_samples(&mut self, link: &str, time: u64) {
        let paths = link::paths(link);
        for sample in SAMPLES {
            let workspace = &self.desk.workspace;
            let is_wanted = |path: &String| {
                let id = FileId::of(path);
                sample.has(path) && workspace.file(id).is_none() && workspace.closed(id).is_none()
            };
            if paths.iter().any(is_wanted) {
                sample.open(self.desk(), time);
            }
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.is_typing = match &action {
            Action::Step(Step::Edit(edit, _)) => edit.is_typing(),
            Action::Supply(_) => state.is_typing,
            _ => false,
        };
        state.is_step = !state.is_typing
            && !matches!(
                action,
                Action::Open(_, Opening::Quiet, _)
                    | Action::Take(_, _, Opening::Quiet, _)
                    | Action::Enter(..)
                    | Action::Follow(..)
                    | Action::Step(Step::Rename(..) | Step::Answer(_))
                    | Action::Plan(_, _, Planning::Fill, _)
                    | Action::KeepSet
                    | Action::Supply(_)
                    | Action::Ask(..)
            );
        match action {
            Action::Open(opened, opening, time) => drop(state.open(opened, opening, time)),
            Action::Take(opened, program, opening, time) => state.take(opened, program, opening, time),
            Action::Enter(opened, link, time) => {
                let Notices { is_restored, trouble, .. } = state.notices.clone();
                let (mut linked, is_own) = (state.open(opened, Opening::Quiet, time), link.is_own);
                let (link, carried) = state.open_carried(link, time);
                linked.extend(carried.into_iter().filter(|id| !is_own && !linked.contains(id)).collect::<Vec<_>>());
                // Whoever follows a link came for its files, and need not be told of them or of the rest.
                state.notices.outcome.files.retain(|found| found.1 == dxlens::workspace::Arrived::Rebuilt);
                (state.notices.is_restored, state.notices.trouble) = (is_restored && linked.is_empty(), trouble);
                state.open_samples(&link, time);
                state.desk().enter(&link, linked);
                state.fetching = false;
            }
            Action::Paste(mut opened, program, time) => {
                state.number_paste(&mut opened);
                state.take(opened, program, Opening::Drop, time);
            }
            Action::Ask(paths, questions) => {
                let is_renewed = |path| paths.contains(path) || questions.iter().any(|new| new.path == *path);
                state.questions = state
                    .questions
                    .iter()
                    .filter(|old| old.chosen.is_none() && !is_renewed(&old.path))
                    .cloned()
                    .collect();
                state.notices.failures.retain(|failure| questions.iter().all(|new| new.path != failure.path));
                state.questions.extend(questions);
            }
            Action::Choose(path, name, time) => state.choose(&path, name, time),
            Action::Sample(sample, time) => {
                sample.open(state.desk(), time);
                (state.desk().route.view, state.notices) = (sample.view, Notices::default());
            }
            Action::Follow(link, time) => {
                let is_own = link.is_own;
                let (link, carried) = state.open_carried(link, time);
                state.open_samples(&link, time);
                if is_own || carried.is_empty() {
                    state.desk().follow(&link)
                } else {
                    state.desk().enter(&link, carried)
                }
            }
            Action::Start(time) => {
                state.desk().start_source("untitled", include_str!("starter.hlsl"), time);
                (state.notices, state.questions) = Default::default();
            }
            Action::Supply(found) => state.desk().supply(&found),
            Action::Step(step) => {
                state.desk().step(step);
                state.notices.is_restored = false;
            }
            Action::ShowSet | Action::CloseSet => {
                state.has_set = matches!(action, Action::ShowSet);
                let route = Route { set: state.has_set, ..state.desk.route };
                state.desk().go(route);
            }
            Action::Plan(file, planned, planning, time) => {
                let numbers = state.desk().open_planned(&file, &planned, planning == Planning::Fill, time);
                numbers
                    .into_iter()
                    .filter(|_| planning == Planning::Show)
                    .for_each(|own| state.desk().show_pipeline(own));
            }
            Action::KeepSet => state.has_set = true,
            Action::Close(files) => {
                state.desk().close(&files);
                state.notices = Notices { closed: files, ..Notices::default() };
            }
            Action::Reopen(files) => {
                state.desk().reopen(&files);
                state.notices = Notices::default();
            }
            Action::Split(file) => {
                state.desk().split(file);
                state.notices = Notices::default();
            }
            Action::Dismiss => (state.notices, state.questions) = Default::default(),
        }
        state.into()
    }
}

/// A click that dispatches an action.
pub fn act(store: &Store, action: impl Fn() -> Action + 'static) -> yew::Callback<yew::MouseEvent> {
    let dispatcher = store.dispatcher();
    yew::Callback::from(move |_| dispatcher.dispatch(action()))
}

/// A click that leads to `route`.
pub fn go(store: &Store, route: Route) -> yew::Callback<yew::MouseEvent> {
    act(store, move || Action::Step(Step::Go(route)))
}

#[cfg(test)]
mod tests {
    use dxlens::workspace::Arrival;

    use super::*;

    #[test]
    fn a_bad_file_leaves_the_open_ones_alone() {
        let before = Rc::new(State::default()).reduce(Action::Sample(&SAMPLES[0], 0));
        let after =
            before.clone().reduce(Action::Open(Arrival::all("empty.cso", None, &[], None, 1), Opening::Drop, 1));
        assert!(after.desk == before.desk);
        assert_eq!(after.notices.failures[0].path, "empty.cso");
    }

    #[test]
    fn a_link_opens_the_sample_that_it_names() {
        for sample in SAMPLES {
            let shown = Rc::new(State::default()).reduce(Action::Sample(sample, 0));
            let linked = Rc::new(State::default()).reduce(Action::Enter(
                Vec::new(),
                Link { text: shown.desk.link(), is_own: false },
                0,
            ));
            assert_eq!(linked.desk.link(), shown.desk.link());
            assert!(linked.desk.scene().is_some());
        }
    }
}
