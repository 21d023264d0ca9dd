//! The app's state, and the actions that change it.

use std::rc::Rc;

use dxlens::view::shape::View;
use yew::Reducible;

use crate::{
    document::{Document, Failure},
    route::Route,
};

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub documents: Vec<Document>,
    pub route: Route,
    /// The files of the last drop that did not open.
    pub failures: Vec<Failure>,
    /// Whether the files of `?src=` are on their way.
    pub fetching: bool,
    /// Whether anything has gone to the set.
    pub has_set: bool,
    /// Why the app had to start again.
    pub restart: Option<String>,
}

pub enum Action {
    Open(Vec<Result<Document, Failure>>),
    /// The files of `?src=` have arrived. The link says which to show.
    Fetched(Vec<Result<Document, Failure>>),
    Sample(&'static super::samples::Sample),
    /// Opens two shaders, and compares them.
    Compare(Vec<Result<Document, Failure>>),
    ShowSet,
    CloseSet,
    Close(usize),
    Navigate(Route),
    DismissFailures,
}

impl State {
    /// The route to another file, in the same view.
    pub fn route_to(&self, file: usize) -> Route {
        Route { file, entry: 0, selection: None, other: None, set: false, ..self.route }
    }

    /// Returns the position of the last file that opened.
    fn open(&mut self, results: Vec<Result<Document, Failure>>) -> Option<usize> {
        self.failures.clear();
        let (mut first, mut last) = (None, None);
        for result in results {
            match result {
                Ok(document) => {
                    // A file that is already open is shown, not listed twice.
                    let same = |open: &Document| open.name == document.name && open.bytes() == document.bytes();
                    let position = self.documents.iter().position(same).unwrap_or_else(|| {
                        self.documents.push(document);
                        self.documents.len() - 1
                    });
                    (first, last) = (first.or(Some(position)), Some(position));
                }
                Err(failure) => self.failures.push(failure),
            }
        }
        Document::attach_pdbs(&mut self.documents);
        if let Some(file) = first {
            self.route = Route { pipeline: None, ..self.route_to(Document::owner(&self.documents, file)) };
            let is_root_signature = self.documents[file].shader().format == dxlens::shader::Format::RootSignature;
            if is_root_signature && self.route.view != View::Pipeline {
                self.route.view = View::RootSignature;
            }
        }
        last
    }

    fn close(&mut self, file: usize) {
        if file >= self.documents.len() {
            return;
        }
        self.documents.remove(file);
        (self.route.pipeline, self.route.other) = (None, None);
        if file == self.route.file {
            self.route = self.route_to(file.min(self.documents.len().saturating_sub(1)));
        } else if file < self.route.file {
            self.route.file -= 1;
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Open(results) => {
                state.open(results);
            }
            Action::Compare(results) => (state.route.other, state.route.view) = (state.open(results), View::Compare),
            Action::ShowSet => (state.has_set, state.route.set) = (true, true),
            Action::CloseSet => (state.has_set, state.route.set) = (false, false),
            Action::Fetched(results) => {
                let route = state.route;
                state.open(results);
                (state.route, state.fetching) = (route, false);
            }
            Action::Sample(sample) => {
                state.open(sample.open());
                state.route.view = sample.view;
            }
            Action::Close(file) => state.close(file),
            Action::Navigate(route) => state.route = route,
            Action::DismissFailures => (state.failures, state.restart) = Default::default(),
        }
        state.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::samples::SAMPLES;

    fn with_two_files() -> Rc<State> {
        Rc::new(State::default()).reduce(Action::Open(SAMPLES[0].open()))
    }

    #[test]
    fn a_bad_file_leaves_the_open_ones_alone() {
        let before = with_two_files().reduce(Action::Navigate(Route { file: 1, ..Route::default() }));
        let after = before.clone().reduce(Action::Open(Document::all("empty.cso", None, &[], None, 1)));
        assert!(after.documents == before.documents && after.route == before.route);
        assert_eq!(after.failures[0].name, "empty.cso");
    }

    #[test]
    fn closing_an_earlier_file_keeps_the_current_one() {
        let before = with_two_files().reduce(Action::Navigate(Route { file: 1, ..Route::default() }));
        let after = before.clone().reduce(Action::Close(0));
        assert!(after.documents[after.route.file] == before.documents[1]);
    }

    #[test]
    fn a_file_opened_twice_is_listed_once() {
        assert_eq!(with_two_files().reduce(Action::Open(SAMPLES[0].open())).documents.len(), 2);
    }
}
