//! Two builds of a folder or an archive, compared.

use std::collections::BTreeMap;

use dxlens::{
    analysis::{self, SetDiff},
    view::{compose::gate, paint::markdown},
    workspace::catalog::{Catalog, Snapshot},
};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{Data, Set};
use crate::{paint, widgets};

/// A dropped folder or archive, and whether it is meant as it was before it last changed.
type Side = (String, bool);

#[derive(Default)]
pub struct Builds {
    earlier: BTreeMap<String, Snapshot>,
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
        catalog.builds().into_iter().flat_map(both).collect()
    }
}

impl Data {
    /// Compares what the reader has chosen, or else a build with its earlier state, or else the last two if they have a path in common.
    pub(super) fn compare_builds(&mut self) {
        let (builds, all) = (&self.builds, self.builds.sides(&self.catalog));
        let rebuilt = builds.latest.clone().map(|name| [(name.clone(), true), (name, false)]);
        let sides = [builds.chosen.clone(), rebuilt, all.last_chunk().cloned()]
            .into_iter()
            .flatten()
            .find(|sides| sides.iter().all(|own| all.contains(own)));
        let build = |(name, is_earlier): &Side| match builds.earlier.get(name).filter(|_| *is_earlier) {
            Some(snapshot) => self.studies.build(snapshot),
            None => self.studies.build(&self.catalog.snapshot(name)),
        };
        let compare = |sides: [Side; 2]| {
            let diff = analysis::diff_sets(sides.each_ref().map(build).each_ref()).map_err(|error| error.to_string());
            let is_meant = builds.chosen.is_some() || sides[0].1 || diff.as_ref().is_ok_and(|own| own.paired > 0);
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
