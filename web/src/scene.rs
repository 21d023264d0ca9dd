//! What is on screen, and how it goes elsewhere.

use dxlens::{
    Shader,
    shader::Entry,
    view::{
        compose,
        shape::{Link, Target, View},
    },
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
        if route.entry >= document.shader().entries.len() {
            route.entry = 0;
        }
        Some(Self { documents: documents.to_vec(), document, route, navigate, alone: false })
    }

    /// The positions of the files in the pipeline, or of the two that are compared.
    pub fn pipeline(&self) -> Vec<usize> {
        if cfg!(feature = "full") && self.route.view == View::Compare {
            let (own, stage) =
                (self.route.file, |file: usize| self.documents[file].shader().model.map(|model| model.kind));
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
            None => dxlens::analysis::companions(
                &self.documents.iter().map(|found| found.shader()).collect::<Vec<_>>(),
                self.route.file,
            ),
        }
    }

    pub fn pipeline_shaders(&self) -> Vec<&Shader> {
        self.pipeline().into_iter().map(|file| self.documents[file].shader()).collect()
    }

    /// The files that the current view shows.
    pub fn shown(&self) -> Vec<&Document> {
        match self.route.view {
            View::Pipeline | View::Compare => self.pipeline().into_iter().map(|file| &self.documents[file]).collect(),
            _ => [&self.document]
                .into_iter()
                .chain(
                    self.documents.iter().filter(|pdb| self.route.view == View::Source && self.document.has_pdb(pdb)),
                )
                .collect(),
        }
    }

    pub fn shader(&self) -> &Shader {
        self.document.shader()
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.shader().entries.get(self.route.entry)
    }

    /// A click that leads to `route`.
    pub fn go(&self, route: Route) -> Callback<MouseEvent> {
        self.navigate.reform(move |_| route)
    }

    /// A button that follows a link.
    pub fn link(&self, link: &Link) -> Html {
        let file = link.member.and_then(|member| self.pipeline().get(member).copied()).unwrap_or(self.route.file);
        let route = Route { file, view: link.view, selection: Some(link.target), ..self.route };
        crate::widgets::button("link", None, self.go(route), crate::widgets::shown(&link.label))
    }

    /// Selecting things within the current view.
    pub fn selection(&self) -> Selection {
        let route = self.route;
        Selection {
            current: route.selection,
            related: Vec::new(),
            select: self.navigate.reform(move |target: Target| route.toggled(target)),
        }
    }

    /// The two files that are compared.
    pub fn compared(&self) -> Option<[&Document; 2]> {
        let files = <[usize; 2]>::try_from(self.pipeline()).ok().filter(|_| self.route.view == View::Compare)?;
        Some(files.map(|file| &self.documents[file]))
    }

    /// What the library composes a view from.
    pub fn subject(&self) -> compose::Scene<'_> {
        compose::Scene {
            selection: self.route.selection,
            pipeline: self.pipeline_shaders(),
            compared: self.compared().map(|pair| pair.map(|side| &*side.file)),
            pdb_name: self.documents.iter().find(|pdb| self.document.has_pdb(pdb)).map(|pdb| pdb.name.as_str()),
            alone: self.alone,
            is_live: true,
            ..compose::Scene::of_file(&self.document, self.route.entry)
        }
    }
}
