//! Each view, composed once. A view is a function from a [`Scene`] to a [`Figure`].

mod bindings;
mod buffers;
mod code;
mod compare;
mod container;
mod declarations;
#[cfg(feature = "project")]
pub mod gate;
mod hlsl;
mod messages;
mod overview;
mod pipeline;
mod placement;
mod program;
mod report;
mod root_signature;
mod scene;
mod signatures;
mod source;
mod state;

pub use compare::{changes, code_changes, cost_changes};
pub use messages::{diagnostic_text, faults};
pub use pipeline::{check_report, checked_pipeline};
pub use program::check;
pub use report::report;
pub use scene::Scene;

use super::shape::{Figure, View};

/// The views that are diagrams of the interface. They are apart so that a program which shows only them, as an
/// embedded diagram does, links no disassembler.
pub fn diagram<'a>(scene: &Scene<'a>, view: View) -> Option<Figure<'a>> {
    Some(Figure::Stack(match view {
        View::Overview if !cfg!(dxlens_lean) && scene.shader.is_source() => declarations::view(scene),
        View::Overview => overview::view(scene),
        View::Signatures => signatures::view(scene),
        View::Bindings => bindings::view(scene),
        View::Buffers => buffers::view(scene),
        View::RootSignature => root_signature::view(scene),
        View::Pipeline => pipeline::view(scene),
        View::Code | View::Hlsl | View::Source | View::Container | View::Compare => return None,
    }))
}

/// Any view.
pub fn view<'a>(scene: &Scene<'a>, view: View) -> Figure<'a> {
    Figure::Stack(match view {
        View::RootSignature => root_signature::view_or_generated(scene),
        View::Signatures => [signatures::view(scene), Vec::from_iter(state::offer(scene))].concat(),
        View::Code => code::view(scene),
        View::Hlsl => hlsl::view(scene),
        View::Source => source::view(scene),
        View::Container => container::view(scene),
        View::Compare => compare::view(scene),
        _ => return diagram(scene, view).unwrap_or(Figure::Stack(Vec::new())),
    })
}
