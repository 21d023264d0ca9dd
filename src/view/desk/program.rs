//! The program's side of the pipeline on screen: opening its files, and what the reader says of it.

use super::{Desk, Opening, Route};
use crate::{
    analysis::State,
    file::key,
    view::{compose::Scene, shape::View},
    workspace::{Arrived, FileId, ProgramDrop, ProgramFile, ProjectPipeline},
};

/// What the reader says of the program's side.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Puts one of the program's files in the pipeline, or takes it out.
    Tick(FileId, bool),
    /// All that is chosen for the pipeline.
    Choose(State),
    /// `NAME=TYPE`, or `NAME=` to take that back. It holds for every file.
    Type(String),
}

impl Desk {
    /// Takes the program's files of a drop, after its shaders. One that is new leads to the Pipeline view.
    pub fn open_program(&mut self, dropped: ProgramDrop, opening: Opening, time: u64) -> Vec<(FileId, Arrived)> {
        let is_drop = opening == Opening::Drop;
        let pipeline = self.pipeline().map(|own| own.number).filter(|_| is_drop);
        let taken = self.workspace.add_program(dropped, pipeline, time);
        // A header that the source on screen is, or includes, may have come for that.
        let texts = self.current().and_then(|build| build.draft()).map_or(&[][..], |draft| draft.texts());
        let is_news = |found: &(FileId, Arrived)| {
            let is_shared = |file: &ProgramFile| texts.iter().any(|own| key(&own.name) == key(file.path()));
            found.1 == Arrived::New && !self.workspace.program_file(found.0).is_some_and(is_shared)
        };
        if is_drop && self.current().is_some() && taken.iter().any(is_news) {
            self.go(self.route_to_pipeline());
        }
        taken
    }

    /// Opens pipelines of the project file `file`, or brings them up to date. The reader stays. With `is_whole`, that
    /// file's other pipelines go. Gives their numbers.
    pub fn open_planned(&mut self, file: &str, planned: &[ProjectPipeline], is_whole: bool, time: u64) -> Vec<u32> {
        let (link, mut numbers) = (self.link(), Vec::new());
        for own in planned {
            let members = self.open(own.members.clone(), Opening::Quiet, time).files;
            numbers.push(self.workspace.plan_pipeline(own, members.into_iter().map(|found| found.0).collect()));
        }
        let others = Vec::from_iter(self.workspace.project_pipelines(file).map(|own| own.0.number));
        for number in others.into_iter().filter(|number| is_whole && !numbers.contains(number)) {
            self.workspace.remove_pipeline(number);
        }
        if self.gone.is_some() {
            self.follow(&link);
        }
        numbers
    }

    /// Shows a pipeline in the Pipeline view.
    pub fn show_pipeline(&mut self, number: u32) {
        let first = self.workspace.pipeline(number).and_then(|own| Some(self.workspace.members(own).first()?.id));
        if let Some(file) = first {
            self.go(Route { view: View::Pipeline, pipeline: Some(number), ..self.route_to(file) });
        }
    }

    /// The route to the Pipeline view of the pipeline on screen.
    pub fn route_to_pipeline(&self) -> Route {
        let pipeline = self.pipeline().map(|own| own.number);
        Route { view: View::Pipeline, selection: None, sides: None, set: false, pipeline, ..self.route }
    }

    pub(super) fn answer(&mut self, answer: &Answer) {
        if let Answer::Type(statement) = answer {
            return self.workspace.state_type(statement);
        }
        let on_screen = self.pipeline().map(|own| own.number);
        let number = on_screen.unwrap_or_else(|| self.workspace.add_pipeline(Vec::from_iter(self.route.file)));
        match (self.workspace.setup_mut(number), answer) {
            (Some(setup), &Answer::Tick(id, is_in)) => setup.set_tick(id, is_in),
            (Some(setup), Answer::Choose(state)) => setup.chosen = state.clone(),
            _ => {}
        }
    }

    /// Runs `edit`, and gives the texts that it changes to the program's files that share them.
    pub(super) fn share(&mut self, edit: impl FnOnce(&mut Self)) {
        let draft = |desk: &Self| desk.current().and_then(|build| build.draft()).cloned();
        let before = draft(self);
        edit(self);
        if let Some((before, after)) = before.zip(draft(self)) {
            for text in after.texts().iter().filter(|text| !before.texts().contains(text)) {
                self.workspace.rewrite_program(text);
            }
        }
    }

    pub(super) fn with_program<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        let files = self.workspace.program_of(self.pipeline());
        let project = self.pipeline().and_then(|own| own.setup.project.as_ref());
        Scene {
            allowed: project.map_or(&[], |own| &own.allow),
            hosts: files.iter().filter_map(|file| file.host()).collect(),
            state: self.pipeline().map(|own| &own.setup.chosen),
            state_files: project
                .map(|own| &own.state)
                .into_iter()
                .chain(files.iter().filter_map(|file| file.state()))
                .collect(),
            ..scene
        }
    }
}
