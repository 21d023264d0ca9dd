//! A pipeline's own part of the program's side.

use super::FileId;
use crate::analysis::State;

/// What the user has said of one pipeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// The program's files that were put in, or taken out.
    pub(super) ticks: Vec<(FileId, bool)>,
    /// It goes before the state files.
    pub chosen: State,
    pub project: Option<FromProject>,
}

/// What a project file says of one of its pipelines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FromProject {
    /// The project file's path.
    pub file: String,
    /// No other pipeline of that file has it.
    pub name: String,
    pub state: State,
    /// The rules whose faults are only notes.
    pub allow: Vec<String>,
}

impl Setup {
    pub(super) fn tick(&self, id: FileId) -> Option<bool> {
        self.ticks.iter().find(|own| own.0 == id).map(|own| own.1)
    }

    pub fn set_tick(&mut self, id: FileId, is_in: bool) {
        self.ticks.retain(|own| own.0 != id);
        self.ticks.push((id, is_in));
    }
}
