//! The pieces of a view that are tools, or that are too long to draw whole. Only the full build has them.

mod code;
mod code_diff;
mod container;
mod cost;
mod hlsl;
pub mod program;
mod root_text;
mod seeking;
mod source;
mod structs;

use dxlens::view::shape::Pane;
use yew::prelude::*;

use crate::{scene::Scene, widgets::Selection};

pub fn pane(scene: &Scene, selection: &Selection, pane: &Pane<'_>) -> Html {
    match *pane {
        Pane::Listing(_) => html! { <><code::CodePane key={format!("{:?}", scene.document.id)} ..scene.clone() /></> },
        Pane::Hlsl(_) => html! { <><hlsl::HlslPane key={format!("{:?}", scene.document.id)} ..scene.clone() /></> },
        Pane::HlslDiff(_) => code_diff::of_hlsl(scene),
        Pane::CodeDiff(_) => html! { <code_diff::CodeDiff ..scene.clone() /> },
        Pane::Waiting(what) => html! { <p class="card empty" role="status" aria-busy="true">{ what }</p> },
        Pane::Source(_, file, line) => {
            html! { <source::SourcePane scene={scene.clone()} {file} {line} select={selection.select.clone()} /> }
        }
        Pane::Cost { is_quick } => html! { <cost::CostPane build={scene.document.clone()} {is_quick} /> },
        Pane::Scale => container::scale(scene, selection),
        Pane::Records => html! { <container::Records ..scene.clone() /> },
        Pane::Structs(buffer) => structs::folds(scene, buffer),
        Pane::Setup(ref check) => program::setup(scene, check),
        Pane::Questions(ref asked) => program::questions(scene, asked),
        Pane::RootText(ref root) => html! { <><root_text::RootText key={root.to_string()} root={root.clone()} /></> },
    }
}
