//! Two builds of a folder or an archive, compared.

use std::collections::BTreeMap;

use dxlens::{
    analysis::{self, SetDiff, ShaderSet},
    view::{compose::gate, paint::markdown},
    workspace::{
        catalog::{Catalog, Snapshot},
        lock,
    },
};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{Data, Set, project_folder::Folder};
use crate::{paint, widgets};

/// A dropped folder or archive, or a lock file in a folder, and whether it is meant as it was before it last changed.
type Side = (String, bool);

#[derive(Default)]
pub struct Builds {
    earlier: BTreeMap<String, Snapshot>,
    /// By their paths.
    locks: BTreeMap<String, Result<ShaderSet, String>>,
    /// The one that changed last.
    latest: Option<String>,
    /// What the reader has chosen.
    chosen: Option<[Side; 2]>,
    compared: Option<([Side; 2], Result<SetDiff, String>)>,
}

impl Builds {
    /// Is told of files and folders before their rows go. A build changes file by file, and so the first state stays
    /// until the whole is dropped again.
    pub fn keep_earlier(&mut self, catalog: &Catalog, gone: &[String]) {
        for name in catalog.builds() {
            let is_touched = gone.iter().any(|path| path.split('/').next() == Some(name));
            if gone.iter().any(|path| path == name) || is_touched && !self.earlier.contains_key(name) {
                self.earlier.insert(name.into(), catalog.snapshot(name));
            }
            if is_touched {
                (self.latest, self.compared) = (Some(name.into()), None);
            }
        }
    }

    fn sides(&self, catalog: &Catalog) -> Vec<Side> {
        let both = |name: &str| {
            self.earlier.contains_key(name).then(|| (name.to_owned(), true)).into_iter().chain([(name.into(), false)])
        };
        self.locks.keys().map(|path| (path.clone(), false)).chain(catalog.builds().into_iter().flat_map(both)).collect()
    }
}

impl Set {
    pub(super) async fn read_locks(&self) {
        let (folder, mut locks) = (Folder::new(self, ""), BTreeMap::new());
        for path in folder.paths.iter().filter(|path| path.ends_with(".lock")) {
            let text = folder.text(path).await.ok().filter(|text| lock::is_lock(text));
            locks
                .extend(text.map(|text| (path.clone(), lock::read(&text).map_err(|error| format!("{path}: {error}")))));
        }
        self.data.borrow_mut().builds.locks = locks;
    }
}

impl Data {
    /// Compares what the reader has chosen, or else a build with its earlier state, or else a lock with its folder, or
    /// else the last two builds if they have a path in common.
    pub(super) fn compare_builds(&mut self) {
        let (builds, all) = (&self.builds, self.builds.sides(&self.catalog));
        let rebuilt = builds.latest.clone().map(|name| [(name.clone(), true), (name, false)]);
        let locked = builds
            .locks
            .keys()
            .find_map(|path| Some([path, path.split_once('/')?.0].map(|own| (own.to_owned(), false))));
        let sides = [builds.chosen.clone(), rebuilt, locked, all.last_chunk().cloned()]
            .into_iter()
            .flatten()
            .find(|sides| sides.iter().all(|own| all.contains(own)));
        let build = |(name, is_earlier): &Side| match builds.earlier.get(name).filter(|_| *is_earlier) {
            Some(snapshot) => Ok(self.studies.build(snapshot)),
            None => {
                builds.locks.get(name).cloned().unwrap_or_else(|| Ok(self.studies.build(&self.catalog.snapshot(name))))
            }
        };
        let compare = |sides: [Side; 2]| {
            let diff = match sides.each_ref().map(build) {
                [Ok(before), Ok(after)] => analysis::diff_sets([&before, &after]).map_err(|error| error.to_string()),
                [Err(why), _] | [_, Err(why)] => Err(why),
            };
            let is_asked = builds.chosen.is_some() || sides[0].1 || builds.locks.contains_key(&sides[0].0);
            let is_meant = is_asked || diff.as_ref().is_ok_and(|own| own.paired > 0);
            is_meant.then_some((sides, diff))
        };
        self.builds.compared = sides.and_then(compare);
    }
}

pub fn card(set: &Set, data: &Data) -> Html {
    let Some((sides, diff)) = data.builds.compared.as_ref().filter(|_| !data.is_running) else {
        return Html::default();
    };
    let all = data.builds.sides(&data.catalog);
    let select = |(at, label): (usize, &'static str)| {
        let option = |own: &Side| html! { <option selected={*own == sides[at]}>{ widgets::shown(&own.0) }{ own.1.then_some(", as it was") }</option> };
        let (set, choices, sides) = (set.clone(), all.clone(), sides.clone());
        let onchange = move |event: Event| {
            let mut sides = sides.clone();
            let chosen = choices.get(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
            chosen.into_iter().for_each(|own| sides[at] = own.clone());
            set.change(|data| {
                data.builds.chosen = Some(sides);
                data.compare_builds();
            });
        };
        html! { <label key={format!("{label}{:?}", data.builds.compared.as_ref().map(|own| &own.0))}>{ label }{ " " }<select {onchange}>{ for all.iter().map(option) }</select></label> }
    };
    let figure = diff.as_ref().map(gate::set_diff);
    let body = html! {
        <>
            <p class="toolbar">
                { for ["Before", "After"].into_iter().enumerate().map(select) }
                if let Ok(figure) = &figure { <span class="quiet">{ "As Markdown " }<widgets::CopyButton text={markdown::document(figure)} what="the comparison" /></span> }
            </p>
            { figure.as_ref().map_or_else(|why| widgets::empty(&format!("Not compared: {why}.")), paint::findings) }
        </>
    };
    widgets::card("Two builds", "grouped by cause", body)
}
