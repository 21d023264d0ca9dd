//! Keeps only the rows that link with the open shader.

use std::collections::{HashMap, HashSet};

use dxlens::{
    Shader, analysis,
    d3d::ShaderKind,
    workspace::{
        Build,
        catalog::{Query, Row},
    },
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Data, Props, Set};
use crate::app::state::{Action, act};

#[derive(Clone, PartialEq)]
pub struct Linking {
    pub build: Build,
    /// The set's, when the question was asked.
    revision: usize,
    /// How many interfaces could not be read. `None` until all have been tried.
    pub unread: Option<usize>,
}

fn stage(build: &Build) -> ShaderKind {
    build.shader().model.map(|model| model.kind).unwrap_or_default()
}

fn has_neighbours(build: &Build) -> bool {
    !build.is_pdb() && ShaderKind::NAMES.iter().any(|other| analysis::are_neighbours(stage(build), other.0.into()))
}

/// Leads to the shaders in the set that link with the one on screen.
#[component]
pub fn LinkButton(Props { set, store }: &Props) -> Html {
    let Some(build) = store.desk.current().filter(|build| store.has_set && has_neighbours(build)) else {
        return crate::widgets::placeholder();
    };
    let (set, build) = (set.clone(), build.clone());
    let onclick = act(store, move || {
        set.search(String::new());
        set.link_with(Some(build.clone()));
        Action::ShowSet
    });
    html! { <button type="button" class="link linking" {onclick}>{ "What in the set links with it?" }</button> }
}

impl Data {
    fn restrict(&mut self, interfaces: Option<HashSet<u64>>) {
        if self.query.filter.interfaces != interfaces {
            let mut filter = self.query.filter.clone();
            filter.interfaces = interfaces;
            self.query = Query::new(filter, self.query.order);
        }
    }
}

impl Set {
    /// Asks again, if the question was about another shader or build than `open`, or the set has changed since.
    pub(super) fn follow_link(&self, open: Option<Build>) {
        let data = self.data.borrow();
        let is_stale = |old: &Linking| Some(&old.build) != open.as_ref() || old.revision != data.revision;
        if data.linking.as_ref().is_some_and(is_stale) {
            drop(data);
            self.link_with(open.filter(has_neighbours));
        }
    }

    /// Shows only the shaders that link with one, or with `None` all again. One of each distinct interface is read.
    pub fn link_with(&self, build: Option<Build>) {
        let asked = build.map(|build| Linking { build, revision: self.data.borrow().revision, unread: None });
        self.change(|data| {
            if data.linking.as_ref().map(|old| &old.build) != asked.as_ref().map(|new| &new.build) {
                data.restrict(asked.as_ref().map(|_| HashSet::new()));
            }
            data.linking = asked.clone();
        });
        let (set, Some(asked)) = (self.clone(), asked) else { return };
        let own = stage(&asked.build);
        let fits = |row: &Row| {
            !row.is_broken && row.kind.is_some_and(|kind| analysis::are_neighbours(own, ShaderKind::from(kind)))
        };
        let data = self.data.borrow();
        let rows = data.catalog.rows.iter().zip(0..).filter(|(row, _)| fits(row) && !row.is_pdb);
        let candidates: HashMap<u64, usize> = rows.map(|(row, at)| (row.interface, at)).collect();
        spawn_local(async move {
            let (mut linked, mut unread) = (HashSet::new(), 0);
            let is_wanted = || set.data.borrow().linking.as_ref() == Some(&asked);
            for (interface, position) in candidates {
                let row = set.data.borrow().catalog.rows.get(position).cloned().unwrap_or_default();
                let read = set.read(&row, Some(position)).await.ok().filter(|read| read.0.interface == interface);
                if !is_wanted() {
                    return;
                }
                match read.and_then(|(_, bytes)| Shader::read_interface(&bytes).ok()) {
                    Some(other) => {
                        linked.extend(analysis::links_with(asked.build.shader(), &other).then_some(interface))
                    }
                    None => unread += 1,
                }
            }
            if is_wanted() {
                set.change(|data| {
                    data.restrict(Some(linked));
                    data.linking = Some(Linking { unread: Some(unread), ..asked });
                });
            }
        });
    }
}
