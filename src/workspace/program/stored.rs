//! The program's side in versions 4 and 5 of the stored form. These records never change.

use serde::{Deserialize, Serialize};

use super::{Given, ProgramFile};
use crate::{
    analysis::State,
    format::container::SourceFile,
    workspace::{FromProject, Setup, Workspace},
};

#[derive(Default, Serialize, Deserialize)]
pub struct StoredProgram {
    files: Vec<StoredFile>,
    types: Vec<String>,
    /// The keys of the texts that were changed in the page.
    edited: Vec<String>,
    setups: Vec<StoredSetup>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    number: u32,
    is_state: bool,
    /// Each one's name and text, its own first.
    texts: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredSetup {
    pipeline: u32,
    /// The paths of the files that were put in or taken out.
    ticks: Vec<(String, bool)>,
    rtv: Option<Vec<String>>,
    dsv: Option<String>,
    topology: Option<String>,
    dual_source: Option<bool>,
    layout: Option<String>,
    pairs: Vec<String>,
}

/// What version 5 adds.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredProjects {
    /// The defines and the types of each of the program's files.
    given: Vec<(Vec<String>, Vec<String>)>,
    pipelines: Vec<StoredPlanned>,
}

#[derive(Serialize, Deserialize)]
struct StoredPlanned {
    file: String,
    name: String,
    allow: Vec<String>,
    /// Its number and its state. It has no ticks.
    state: StoredSetup,
}

impl StoredSetup {
    fn new(pipeline: u32, ticks: Vec<(String, bool)>, state: &State) -> Self {
        let State { rtv, dsv, topology, dual_source, layout, pairs, .. } = state.clone();
        Self { pipeline, ticks, rtv, dsv, topology, dual_source, layout, pairs }
    }

    fn state(self) -> State {
        let mut state = State::default();
        (state.rtv, state.dsv, state.topology) = (self.rtv, self.dsv, self.topology);
        (state.dual_source, state.layout, state.pairs) = (self.dual_source, self.layout, self.pairs);
        state
    }
}

impl StoredProjects {
    /// `None` if there is nothing to store.
    pub fn of(workspace: &Workspace) -> Option<Self> {
        let given = workspace.program_files().map(|file| (file.given.defines.clone(), file.given.types.clone()));
        let open = workspace.pipelines.iter().filter(|own| !workspace.members(own).is_empty());
        let pipelines = open.filter_map(|own| {
            let FromProject { file, name, state, allow } = own.setup.project.clone()?;
            Some(StoredPlanned { file, name, allow, state: StoredSetup::new(own.number, Vec::new(), &state) })
        });
        let own = Self { given: given.collect(), pipelines: pipelines.collect() };
        (!own.pipelines.is_empty() || workspace.program_files().any(|file| file.given != Given::default()))
            .then_some(own)
    }
}

impl StoredProgram {
    /// `None` if there is nothing to store.
    pub fn of(workspace: &Workspace) -> Option<Self> {
        let file = |own: &ProgramFile| StoredFile {
            number: own.number,
            is_state: own.host().is_none(),
            texts: own.texts().iter().map(|text| (text.name.clone(), text.text.clone())).collect(),
        };
        let mut setups = Vec::new();
        for pipeline in workspace.pipelines.iter().filter(|own| !workspace.members(own).is_empty()) {
            let tick = |file: &ProgramFile| Some((file.path().to_owned(), pipeline.setup.tick(file.id)?));
            let ticks = Vec::from_iter(workspace.program_files().filter_map(tick));
            if !ticks.is_empty() || pipeline.setup.chosen != State::default() {
                setups.push(StoredSetup::new(pipeline.number, ticks, &pipeline.setup.chosen));
            }
        }
        let (files, program) = (Vec::from_iter(workspace.program_files().map(file)), &workspace.program);
        let (types, edited) = (program.types.clone(), program.edited.iter().cloned().collect());
        (!files.is_empty() || !setups.is_empty()).then_some(Self { files, types, edited, setups })
    }

    /// Gives it to a workspace that has its pipelines.
    pub fn restore(self, projects: StoredProjects, workspace: &mut Workspace) {
        let mut given = projects.given.into_iter().map(|(defines, types)| Given { defines, types });
        for StoredFile { number, is_state, texts } in self.files {
            let texts = Vec::from_iter(texts.into_iter().map(|(name, text)| SourceFile::new(name, &text)));
            let file = ProgramFile::read(&texts, is_state, given.next().unwrap_or_default(), &self.types);
            workspace.program.files.push(ProgramFile { number, ..file });
        }
        (workspace.program.types, workspace.program.edited) = (self.types, self.edited.into_iter().collect());
        for stored in self.setups {
            let ticks = stored.ticks.iter().map(|(path, is_in)| (ProgramFile::id_of(path), *is_in)).collect();
            if let Some(setup) = workspace.setup_mut(stored.pipeline) {
                *setup = Setup { ticks, chosen: stored.state(), project: None };
            }
        }
        for StoredPlanned { file, name, allow, state } in projects.pipelines {
            if let Some(setup) = workspace.setup_mut(state.pipeline) {
                setup.project = Some(FromProject { file, name, state: state.state(), allow });
            }
        }
    }
}
