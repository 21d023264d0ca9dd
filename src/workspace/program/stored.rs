//! The program's side in version 4 of the stored form. These records never change.

use serde::{Deserialize, Serialize};

use super::ProgramFile;
use crate::{
    analysis::State,
    format::container::SourceFile,
    workspace::{Setup, Workspace},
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
                let State { rtv, dsv, topology, dual_source, layout, pairs, .. } = pipeline.setup.chosen.clone();
                let pipeline = pipeline.number;
                setups.push(StoredSetup { pipeline, ticks, rtv, dsv, topology, dual_source, layout, pairs });
            }
        }
        let (files, program) = (Vec::from_iter(workspace.program_files().map(file)), &workspace.program);
        let (types, edited) = (program.types.clone(), program.edited.iter().cloned().collect());
        (!files.is_empty() || !setups.is_empty()).then_some(Self { files, types, edited, setups })
    }

    /// Gives it to a workspace that has its pipelines.
    pub fn restore(self, workspace: &mut Workspace) {
        for StoredFile { number, is_state, texts } in self.files {
            let texts = Vec::from_iter(texts.into_iter().map(|(name, text)| SourceFile::new(name, &text)));
            workspace.program.files.push(ProgramFile { number, ..ProgramFile::read(&texts, is_state, &self.types) });
        }
        (workspace.program.types, workspace.program.edited) = (self.types, self.edited.into_iter().collect());
        for StoredSetup { pipeline, ticks, rtv, dsv, topology, dual_source, layout, pairs } in self.setups {
            let mut chosen = State::default();
            (chosen.rtv, chosen.dsv, chosen.topology) = (rtv, dsv, topology);
            (chosen.dual_source, chosen.layout, chosen.pairs) = (dual_source, layout, pairs);
            let ticks = ticks.into_iter().map(|(path, is_in)| (ProgramFile::id_of(&path), is_in)).collect();
            if let Some(setup) = workspace.setup_mut(pipeline) {
                *setup = Setup { ticks, chosen };
            }
        }
    }
}
