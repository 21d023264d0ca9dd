//! What is on screen, and how it goes elsewhere.

use std::rc::Rc;

use dxlens::{
    Shader,
    shader::Entry,
    view::{
        compose,
        desk::{Desk, Route, Step},
        shape::{Link, Target, View},
    },
    workspace::Build,
};
use yew::prelude::*;

use crate::widgets::{self, Selection};

/// Whether, and where, the reader may change a source.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Editing {
    #[default]
    Off,
    /// In someone else's page.
    Embedded,
    App,
}

/// What a view shows, and how it goes elsewhere.
#[derive(Clone, PartialEq, Properties)]
pub struct Scene {
    pub desk: Rc<Desk>,
    /// The desk's current build, and its route.
    pub document: Build,
    pub route: Route,
    pub step: Callback<Step>,
    pub navigate: Callback<Route>,
    /// Whether this view is shown alone, so that nothing may link to another.
    pub alone: bool,
    #[cfg(feature = "full")]
    pub kept: crate::kept::Kept,
    #[cfg(feature = "full")]
    pub decompiled: crate::decompiler::Decompiled,
    #[cfg(feature = "full")]
    pub editing: Editing,
}

impl Scene {
    /// `None` if no file is on screen.
    pub fn new(desk: &Rc<Desk>, step: Callback<Step>) -> Option<Self> {
        let document = desk.current().filter(|_| desk.gone.is_none())?.clone();
        let navigate = step.reform(Step::Go);
        Some(Self {
            desk: desk.clone(),
            document,
            route: desk.route,
            step,
            navigate,
            alone: false,
            #[cfg(feature = "full")]
            kept: Default::default(),
            #[cfg(feature = "full")]
            decompiled: Default::default(),
            #[cfg(feature = "full")]
            editing: Default::default(),
        })
    }

    /// What tells a file from the other open ones.
    pub fn label<'a>(&self, build: &'a Build) -> &'a str {
        self.desk.workspace.label(build)
    }

    pub fn shader(&self) -> &Shader {
        self.document.shader()
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.shader().entries.get(self.route.entry)
    }

    /// A click that takes `step`.
    pub fn take(&self, step: Step) -> Callback<MouseEvent> {
        self.step.reform(move |_| step.clone())
    }

    /// A click that leads to `route`.
    pub fn go(&self, route: Route) -> Callback<MouseEvent> {
        self.take(Step::Go(route))
    }

    /// A click that asks for what `route` selects.
    pub fn follow(&self, route: Route) -> Callback<MouseEvent> {
        #[cfg(feature = "full")]
        if let (View::Code | View::Hlsl, Some(file), kept) = (route.view, route.file, self.kept.clone()) {
            return self.go(route).reform(move |event| {
                kept.end_search((file, route.view));
                event
            });
        }
        self.go(route)
    }

    /// A click on a view's tab.
    pub fn visit(&self, view: View) -> Callback<MouseEvent> {
        let route = Route { view, ..self.route };
        #[cfg(feature = "full")]
        if let (View::Code | View::Hlsl, file, kept) = (view, self.document.id, self.kept.clone()) {
            return self.go(route).reform(move |event| {
                kept.return_by_tab((file, view), route.selection);
                event
            });
        }
        self.go(route)
    }

    /// A button that follows a link.
    pub fn link(&self, link: &Link) -> Html {
        let member = link.member.and_then(|member| Some(self.desk.members().get(member)?.id));
        let from = member.filter(|&id| id != self.document.id).map_or(self.route, |id| self.desk.route_to(id));
        let route = Route { view: link.view, selection: Some(link.target), ..from };
        widgets::button("link", None, self.follow(route), widgets::shown(&link.label))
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

    /// What the library composes a view from.
    pub fn subject(&self) -> compose::Scene<'_> {
        let scene = self.desk.scene().unwrap_or_else(|| compose::Scene::of_file(&self.document, 0));
        // The lean build opens no PDB.
        let pairing = if cfg!(feature = "full") { self.desk.pairing() } else { None };
        #[cfg(feature = "full")]
        let scene = {
            let difference = self.decompiled.difference.as_deref().map(Result::as_ref);
            let hlsl_diff = difference.map(|found| found.map(|found| &*found.text).map_err(String::as_str));
            compose::Scene { hlsl: self.decompiled.own.as_deref(), hlsl_diff, ..scene }
        };
        compose::Scene { alone: self.alone, pairing, ..scene }
    }
}
