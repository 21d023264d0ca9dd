//! Which views the file on screen has.

use super::Desk;
use crate::{
    base::d3d::{ResourceClass, SignatureKind},
    model::{Format, Shader},
    view::shape::View,
};

impl Desk {
    fn has_view(&self, view: View) -> bool {
        cfg!(dxlens_lean) || !(view.needs_binary() && self.current().is_some_and(|build| build.shader().is_source()))
    }

    /// Leaves a view that the file on screen does not have.
    pub(super) fn keep_to_its_views(&mut self) {
        if !self.has_view(self.route.view) {
            self.route.view = View::Overview;
        }
    }

    /// Whether a view would only say that there is nothing. One that tells what was stripped, or which PDB to drop, is of use.
    fn is_bare(&self, shader: &Shader, view: View) -> bool {
        let has_elements =
            |entry: &crate::model::Entry| SignatureKind::ALL.iter().any(|&kind| !entry.signature(kind).is_empty());
        let is_stripped =
            !shader.reflection && shader.bindings.iter().any(|own| own.resource.class == ResourceClass::Cbv);
        match view {
            View::Signatures => !shader.entries.iter().any(has_elements),
            View::Bindings => shader.bindings.is_empty(),
            View::Buffers => shader.buffers.is_empty() && !is_stripped,
            View::RootSignature => shader.format == Format::D3d9,
            View::Code | View::Hlsl => shader.profile.is_none(),
            View::Source => {
                shader.source.is_none()
                    && shader.debug_name.is_none()
                    && shader.find_part(crate::format::container::PartName::ILDB).is_none()
            }
            View::Compare => self.workspace.files().flat_map(|file| file.builds()).nth(1).is_none(),
            _ => false,
        }
    }

    /// The views that get a tab: the one on screen, and those with something to show. A damaged file has them all,
    /// and so has source, whose tabs must not come and go with each key.
    pub fn views(&self) -> impl Iterator<Item = View> {
        let shader = self.current().map(|build| build.shader()).filter(|own| !own.has_errors() && !own.is_source());
        let is_shown =
            move |view: &View| *view == self.route.view || !shader.is_some_and(|own| self.is_bare(own, *view));
        View::ALL.iter().copied().filter(|view| self.has_view(*view)).filter(is_shown)
    }
}
