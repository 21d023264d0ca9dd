//! The program's side in the Pipeline view: its files, the form for its state, and its questions. Only the app has them.

mod questions;
mod select;
mod setup;

use dxlens::{
    view::desk::{Answer, Step},
    workspace::ProgramFile,
};
use yew::prelude::*;

pub use questions::questions;
pub use setup::setup;

use crate::{
    scene::Scene,
    widgets::{button, element, group, shown},
};

fn answers(scene: &Scene) -> Callback<Answer> {
    scene.step.reform(|answer: Answer| Step::Answer(answer.into()))
}

/// A switch for each of the program's files.
pub fn switches(scene: &Scene) -> Html {
    let (workspace, pipeline) = (&scene.desk.workspace, scene.desk.pipeline());
    let read = workspace.program_of(pipeline);
    let switch = |file: &ProgramFile| {
        let (id, is_in) = (file.id, workspace.has_program_file(pipeline, file));
        let notes = [
            Some(file.kind().to_owned()),
            (file.number > 1).then(|| format!("build {}", file.number)),
            workspace.is_edited(file).then(|| "changed here".into()),
            (is_in && !read.contains(&file)).then(|| "included".into()),
        ];
        let notes = element("code", "quiet", vec![Vec::from_iter(notes.into_iter().flatten()).join(" · ").into()]);
        let label = [shown(workspace.program_label(file)), " ".into(), notes].into_iter().collect();
        button("chip tick", Some(is_in), answers(scene).reform(move |_| Answer::Tick(id, !is_in)), label)
    };
    let mut all = Vec::from_iter(workspace.program_files().map(switch));
    all.extend(read.iter().filter_map(|file| {
        let text = format!("{} cannot be read: {}", workspace.program_label(file), file.error.as_ref()?);
        Some(element("span", "error refusal", vec![shown(&text)]))
    }));
    if all.is_empty() { Html::default() } else { group("p", "toolbar files", "The program's files", all) }
}
