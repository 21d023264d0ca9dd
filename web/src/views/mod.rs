//! The views. Each is a function from a [`Scene`] to markup.

mod bindings;
mod overview;
mod signatures;

use dxlens::{Shader, render::Target, shader::Entry};
use yew::prelude::*;

use crate::{
    document::Document,
    route::{Route, View},
    widgets::Selection,
};

/// What a view shows, and how it goes elsewhere.
#[derive(Clone, PartialEq, Properties)]
pub struct Scene {
    pub document: Document,
    pub route: Route,
    pub navigate: Callback<Route>,
}

impl Scene {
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

    /// Selecting things within the current view.
    pub fn selection(&self) -> Selection {
        let route = self.route;
        Selection {
            current: route.selection,
            select: self.navigate.reform(move |target: Target| route.toggled(target)),
        }
    }
}

pub fn show(scene: &Scene) -> Html {
    match scene.route.view {
        View::Overview => overview::view(scene),
        View::Signatures => signatures::view(scene),
        View::Bindings => bindings::view(scene),
    }
}
