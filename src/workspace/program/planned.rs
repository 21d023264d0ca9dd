//! The pipelines that a project file names, in the workspace.

use super::file::{Given, ProgramFile};
use crate::{
    format::container::SourceFile,
    workspace::{Arrival, FileId, FromProject, Pipeline, Workspace},
};

/// One of a project's pipelines, with its files as the project's check has read them.
#[derive(Clone)]
pub struct ProjectPipeline {
    pub said: FromProject,
    /// Its stages and its root signature.
    pub members: Vec<Arrival>,
    /// Each header's text, and then those that it includes.
    pub headers: Vec<Vec<SourceFile>>,
    pub given: Given,
}

impl Workspace {
    /// The pipelines of the project file with this path that have an open file, each with what that says of it.
    pub fn project_pipelines<'a>(&'a self, file: &'a str) -> impl Iterator<Item = (&'a Pipeline, &'a FromProject)> {
        let all = self.pipelines.iter().filter_map(|own| Some((own, own.setup.project.as_ref()?)));
        all.filter(move |own| own.1.file == file && !self.members(own.0).is_empty())
    }

    /// Adds a project's pipeline, or brings the one of its name up to date. `members` are its files, which are open.
    /// What the reader has chosen for it stays. Gives its number.
    pub fn plan_pipeline(&mut self, planned: &ProjectPipeline, members: Vec<FileId>) -> u32 {
        let mut headers = Vec::new();
        for texts in &planned.headers {
            let header = ProgramFile::read(texts, false, planned.given.clone(), &self.program.types);
            headers.push((header.id, true));
            // What was changed in the page stays until the file itself is read again.
            if !self.program_files().any(|old| old.id == header.id && self.is_edited(old)) {
                self.add_program_build(header);
            }
        }
        let is_it = |own: &FromProject| (&own.file, &own.name) == (&planned.said.file, &planned.said.name);
        let known = self.pipelines.iter().find(|own| own.setup.project.as_ref().is_some_and(is_it));
        let number = known.map(|own| own.number).unwrap_or_else(|| self.add_pipeline(members.clone()));
        if let Some(pipeline) = self.pipelines.iter_mut().find(|own| own.number == number) {
            (pipeline.members, pipeline.setup.ticks) = (members, headers);
            pipeline.setup.project = Some(planned.said.clone());
        }
        number
    }
}
