//! The views. Each is a function from a [`Scene`] to markup.

mod bindings;
mod buffers;
#[cfg(feature = "full")]
mod code;
#[cfg(feature = "full")]
mod compare;
#[cfg(feature = "full")]
mod container;
mod overview;
mod pipeline;
mod root_signature;
mod signatures;
#[cfg(feature = "full")]
mod source;

use dxlens::{
    Shader,
    render::{Target, View, packing},
    shader::Entry,
};
use yew::prelude::*;

use crate::{document::Document, route::Route, widgets::Selection};

/// What a view shows, and how it goes elsewhere.
#[derive(Clone, PartialEq, Properties)]
pub struct Scene {
    /// Every open file.
    pub documents: Vec<Document>,
    /// The one that the route names.
    pub document: Document,
    pub route: Route,
    pub navigate: Callback<Route>,
    /// Whether this view is shown alone, so that nothing may link to another.
    pub alone: bool,
}

impl Scene {
    /// `None` if no file is open. A route to a file or an entry that is not there leads to the first.
    pub fn new(documents: &[Document], mut route: Route, navigate: Callback<Route>) -> Option<Self> {
        if route.file >= documents.len() {
            route.file = 0;
        }
        let document = documents.get(route.file)?.clone();
        if route.entry >= document.shader.entries.len() {
            route.entry = 0;
        }
        Some(Self { documents: documents.to_vec(), document, route, navigate, alone: false })
    }

    /// The positions of the files in the pipeline, or of the two that are compared.
    pub fn pipeline(&self) -> Vec<usize> {
        if cfg!(feature = "full") && self.route.view == View::Compare {
            let (own, stage) =
                (self.route.file, |file: usize| self.documents[file].shader.model.map(|model| model.kind));
            let others =
                (0..self.documents.len()).filter(|&file| file != own && Document::owner(&self.documents, file) == file);
            let alike = || others.min_by_key(|&file| (stage(file) != stage(own), file.abs_diff(own), file < own));
            return [own]
                .into_iter()
                .chain(self.route.other.filter(|&file| file < self.documents.len()).or_else(alike))
                .collect();
        }
        match self.route.pipeline {
            Some(mask) => (0..self.documents.len().min(64)).filter(|file| mask >> file & 1 != 0).collect(),
            None => dxlens::render::pipeline::companions(
                &self.documents.iter().map(|found| &found.shader).collect::<Vec<_>>(),
                self.route.file,
            ),
        }
    }

    pub fn pipeline_shaders(&self) -> Vec<&Shader> {
        self.pipeline().into_iter().map(|file| &self.documents[file].shader).collect()
    }

    /// The files that the current view shows.
    pub fn shown(&self) -> Vec<&Document> {
        match self.route.view {
            View::Pipeline | View::Compare => self.pipeline().into_iter().map(|file| &self.documents[file]).collect(),
            _ => [&self.document]
                .into_iter()
                .chain(self.document.pdb.as_ref().filter(|_| self.route.view == View::Source))
                .collect(),
        }
    }

    pub fn shader(&self) -> &Shader {
        &self.document.shader
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.shader().entries.get(self.route.entry)
    }

    /// A click that leads to `route`.
    pub fn go(&self, route: Route) -> Callback<MouseEvent> {
        self.navigate.reform(move |_| route)
    }

    /// A link to something in another view. A view that stands alone has none.
    pub fn link(&self, label: &str, view: View, target: Target) -> Html {
        let route = Route { view, selection: Some(target), ..self.route };
        html! {
            if !self.alone || view == self.route.view {
                <button type="button" class="link" onclick={self.go(route)}>{ label }</button>
            }
        }
    }

    /// A link from the selection to its uses in the code.
    pub fn uses_link(&self) -> Html {
        self.route.selection.map(|target| self.link("Show its uses", View::Code, target)).unwrap_or_default()
    }

    /// Selecting things within the current view.
    pub fn selection(&self) -> Selection {
        let route = self.route;
        Selection {
            current: route.selection,
            related: self.entry().map(|entry| packing::related(entry, route.selection)).unwrap_or_default(),
            select: self.navigate.reform(move |target: Target| route.toggled(target)),
        }
    }
}

/// Whether this build can show a route.
pub fn is_built_in(route: Route) -> bool {
    match route.view {
        _ if route.structs => cfg!(feature = "full"),
        View::Overview | View::Signatures | View::Bindings | View::Buffers => cfg!(feature = "layout"),
        View::RootSignature | View::Pipeline => cfg!(feature = "pipeline"),
        _ => cfg!(feature = "full"),
    }
}

pub fn show(scene: &Scene) -> Html {
    match scene.route.view {
        View::Overview if cfg!(feature = "layout") => overview::view(scene),
        View::Signatures if cfg!(feature = "layout") => signatures::view(scene),
        View::Bindings if cfg!(feature = "layout") => bindings::view(scene),
        View::Buffers if cfg!(feature = "layout") => buffers::view(scene),
        View::RootSignature if cfg!(feature = "pipeline") => root_signature::view(scene),
        View::Pipeline if cfg!(feature = "pipeline") => pipeline::view(scene),
        #[cfg(feature = "full")]
        View::Container => container::view(scene),
        #[cfg(feature = "full")]
        View::Source => source::view(scene),
        #[cfg(feature = "full")]
        View::Code => code::view(scene),
        #[cfg(feature = "full")]
        View::Compare => compare::view(scene),
        // The element is fetching the full build.
        _ => crate::widgets::empty("Loading…"),
    }
}
