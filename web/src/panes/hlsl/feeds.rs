//! The choice of an output, and what feeds it.

use dxlens::{
    analysis::program::Declared,
    view::{
        desk::Route,
        shape::Target,
        subject::{
            code,
            hlsl::{Hlsl, Slice},
        },
    },
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{button, element, group, shown},
};

/// Of the outputs, and of each kind of source, this many are named.
const MOST_NAMED: usize = 60;

/// The output that the route asks about, and its component. To select an element that is an output is to ask.
pub fn chosen(scene: &Scene, hlsl: &Hlsl) -> Option<(Target, Option<u8>)> {
    let Route { selection, feeds, entry, .. } = scene.route;
    let is_output =
        |&target: &Target| code::declared(target, entry).is_some_and(|subject| hlsl.outputs(entry).contains(&subject));
    let selected = selection.filter(|target| matches!(target, Target::Element(..))).filter(is_output);
    feeds.or(selected.map(|output| (output, None)))
}

/// `route` has the output that is on screen.
pub fn choices(scene: &Scene, hlsl: &Hlsl, route: Route, go: &Callback<Route>) -> Html {
    if let Some(reason) = hlsl.why_no_slices() {
        return element("p", "quiet", vec![shown(&format!("What feeds each output is not known: {reason}."))]);
    }
    let chip = |label: &str, is_pressed: bool, feeds: Option<(Target, Option<u8>)>| {
        button("chip", Some(is_pressed), go.reform(move |_| Route { feeds, selection: None, ..route }), shown(label))
    };
    let mut chips = Vec::new();
    let outputs = hlsl.outputs(route.entry);
    for &output in outputs.iter().take(MOST_NAMED) {
        let (target, name) = (code::target(output).0, hlsl.output_name(scene.shader(), output, u8::MAX));
        let is_chosen = route.feeds.is_some_and(|feeds| feeds.0 == target);
        chips.push(chip(&name, is_chosen, (!is_chosen).then_some((target, None))));
        for (lane, letter) in (0..).zip(Hlsl::components(scene.shader(), output).chars()).filter(|_| is_chosen) {
            let is_pressed = route.feeds == Some((target, Some(lane)));
            chips.push(chip(&format!(".{letter}"), is_pressed, Some((target, (!is_pressed).then_some(lane)))));
        }
    }
    if chips.is_empty() {
        return Html::default();
    }
    chips.extend((outputs.len() > MOST_NAMED).then(|| format!("and {} more", outputs.len() - MOST_NAMED).into()));
    chips.insert(0, element("span", "quiet", vec!["Only what feeds".into()]));
    group("p", "toolbar feeds", "Only what feeds an output", chips)
}

/// The inputs, resources and constants of a slice. A click on one marks its uses.
pub fn sources(slice: &Slice, entry: usize, select: &Callback<Target>) -> Html {
    let source = |(name, subject): &(String, Option<Declared>)| {
        let target = subject.map(code::target).filter(|found| found.1.is_none_or(|own| own == entry));
        target.map_or_else(
            || element("span", "", vec![shown(name)]),
            |(target, _)| button("link", None, select.reform(move |_| target), shown(name)),
        )
    };
    let kind = |(heading, names): &(&'static str, Vec<_>)| {
        let mut all = Vec::from_iter(names.iter().take(MOST_NAMED).map(source));
        all.extend((names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED).into()));
        all.extend(names.is_empty().then(|| element("span", "quiet", vec!["none".into()])));
        element("div", "", vec![element("dt", "", vec![(*heading).into()]), element("dd", "", all)])
    };
    let title = format!("{} depends on", slice.title);
    let body = vec![
        element("p", "", vec![element("strong", "", vec![shown(&title)])]),
        element("dl", "facts", slice.sources.iter().map(kind).collect()),
    ];
    group("div", "details sources", &title, body)
}
