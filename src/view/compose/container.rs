//! The parts to scale, and one part's stored records beside its bytes.

use super::{messages, scene::Scene};
use crate::{
    base::words::counted,
    view::{
        shape::{Figure, Pane},
        subject::container,
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let shader = scene.shader;
    if shader.is_source() {
        return vec![Figure::Empty("This is HLSL source. Compile it to get a container.".into())];
    }
    let part = container::selected(shader, scene.selection).and_then(|position| shader.parts.get(position));
    let parts = vec![Figure::Pane(Pane::Scale), Figure::Strips(vec![container::strip(shader)])];
    let body = vec![
        Figure::Lit { current: Some(container::target(shader, part)), related: Vec::new(), body: parts },
        Figure::InWords(container::table(shader)),
        messages::diagnostics(scene, true),
    ];
    let version = shader.container_version.map(|version| format!(" · container version {version}")).unwrap_or_default();
    vec![Figure::card("Parts", &(counted(shader.size, "byte") + &version), body), Figure::Pane(Pane::Records)]
}
