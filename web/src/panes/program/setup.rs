//! The form for what no shader and no header says: targets, depth, topology, and which layout and structs are meant.

use std::sync::Arc;

use dxlens::{
    analysis::{Check, State},
    d3d::DxgiFormat,
    view::{desk::Answer, layout::title},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{answers, select::Select};
use crate::{
    scene::{Editing, Scene},
    widgets::{button, element, group, shown},
};

const MOST_TARGETS: usize = 8;
/// The rest of a pipeline's buffers are paired in a state file.
const MOST_BUFFERS: usize = 64;
const NONE: &str = "none";

pub fn setup(scene: &Scene, check: &Arc<Check>) -> Html {
    if scene.editing != Editing::App {
        return Html::default();
    }
    html! { <Setup scene={scene.clone()} check={check.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    scene: Scene,
    check: Arc<Check>,
}

struct Form<'a> {
    check: &'a Check,
    chosen: State,
    /// What the state files say.
    filed: State,
    answer: Callback<Answer>,
}

fn plain(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<(String, String)> {
    names.into_iter().map(Into::into).map(|name| (name.clone(), name)).collect()
}

fn formats(fits: fn(DxgiFormat) -> bool) -> Vec<(String, String)> {
    plain([NONE].into_iter().chain(DxgiFormat::NAMES.iter().filter(|row| fits(row.0.into())).map(|row| row.1)))
}

/// The struct that the last of some pairs names for a buffer or a slot. It is empty if that is left out.
fn paired<'a>(pairs: &'a [String], other: &str) -> Option<&'a str> {
    pairs.iter().filter_map(|pair| pair.split_once('=')).rfind(|pair| pair.1.trim() == other).map(|pair| pair.0.trim())
}

impl Form<'_> {
    /// A list whose first option, `unset`, leaves the value to a file or to the check.
    fn select(
        &self,
        label: &str,
        (value, unset): (Option<&str>, Option<String>),
        options: Vec<(String, String)>,
        set: impl Fn(&mut State, Option<String>) + 'static,
    ) -> Html {
        let chosen = self.chosen.clone();
        let choose = self.answer.reform(move |value: String| {
            let mut state = chosen.clone();
            set(&mut state, Some(value).filter(|value| !value.is_empty()));
            Answer::Choose(state)
        });
        let options = Vec::from_iter(unset.map(|text| (String::new(), text)).into_iter().chain(options));
        html! { <Select label={label.to_owned()} value={value.unwrap_or_default().to_owned()} {options} {choose} /> }
    }

    fn unset(filed: Option<&str>, otherwise: &str) -> Option<String> {
        Some(filed.map_or(otherwise.into(), |value| format!("{value} (from a file)")))
    }

    /// Each target that has a format, and one more.
    fn targets(&self) -> Vec<Html> {
        let given = self.chosen.rtv.as_ref().or(self.filed.rtv.as_ref());
        let name = |word: &str| DxgiFormat::named(word.trim()).filter(|&own| own != DxgiFormat::UNKNOWN);
        let words = given.into_iter().flatten().flat_map(|words| words.split(','));
        let all = Vec::from_iter(words.map(|word| name(word).map_or(NONE.into(), |own| own.to_string())));
        let count = all.iter().rposition(|word| word != NONE).map_or(1, |last| last + 2).min(MOST_TARGETS);
        let target = |at: usize| {
            let (word, all) = (all.get(at).map_or(NONE, String::as_str), all.clone());
            let value = match (&self.chosen.rtv, &self.filed.rtv) {
                (None, filed) => (None, Self::unset(filed.as_ref().map(|_| word), "Not given")),
                (Some(_), None) => (Some(word), (at == 0).then(|| "Not given".into())),
                (Some(_), Some(_)) => (Some(word), (at == 0).then(|| "As the file says".into())),
            };
            self.select(&format!("Target {at}"), value, formats(DxgiFormat::is_target), move |state, value| {
                let word = |position, value: &String| match position == at {
                    true => value.clone(),
                    false => all.get(position).map_or(NONE.into(), String::clone),
                };
                state.rtv = value.map(|value| (0..all.len().max(at + 1)).map(|at| word(at, &value)).collect());
            })
        };
        (0..count).map(target).collect()
    }

    fn state(&self) -> Vec<Html> {
        let (chosen, filed) = (&self.chosen, &self.filed);
        let exact = ["linelist", "linelist_adj", "trianglelist", "trianglelist_adj"].map(String::from);
        let patches = (1..=32).map(|count| format!("{count}_control_point_patchlist"));
        let topologies =
            ["point", "line", "triangle", "patch"].map(String::from).into_iter().chain(exact).chain(patches);
        let (state, otherwise) = (chosen.clone(), filed.dual_source.unwrap_or(false));
        let onchange = self.answer.reform(move |event: Event| {
            let (mut state, is_on) = (state.clone(), event.target_unchecked_into::<HtmlInputElement>().checked());
            state.dual_source = Some(is_on).filter(|&is_on| is_on != otherwise);
            Answer::Choose(state)
        });
        let depth = (chosen.dsv.as_deref(), Self::unset(filed.dsv.as_deref(), "Not given"));
        let topology = (chosen.topology.as_deref(), Self::unset(filed.topology.as_deref(), "Not given"));
        vec![
            self.select("Depth", depth, formats(DxgiFormat::is_depth), |state, value| state.dsv = value),
            self.select("Topology", topology, plain(topologies), |state, value| state.topology = value),
            html! {
                <label class="switch">
                    <input type="checkbox" checked={chosen.dual_source.unwrap_or(otherwise)} {onchange} />
                    { "Dual-source blending" }
                </label>
            },
        ]
    }

    fn layout(&self) -> Option<Html> {
        let state = self.check.state.as_ref().filter(|own| !own.layouts.is_empty());
        state.map(drop).or(self.chosen.layout.as_ref().map(drop))?;
        let offers = state.iter().flat_map(|own| &own.layouts).map(|own| {
            (own.name.clone(), own.name.clone() + if own.fits == Some(false) { " (lacks an input)" } else { "" })
        });
        let taken = state.and_then(|own| own.layout.as_ref()).filter(|_| self.chosen.layout.is_none());
        let automatic = taken.map_or("Automatic".into(), |own| format!("Automatic: {}", own.name));
        let value = (self.chosen.layout.as_deref(), Self::unset(self.filed.layout.as_deref(), &automatic));
        let options = offers.chain(plain([NONE])).collect();
        Some(self.select("Input layout", value, options, |state, value| state.layout = value))
    }

    /// `other` is a buffer or a slot, and `taken` the struct that the check has for it.
    fn pair(&self, label: &str, other: String, taken: Option<&str>, structs: &[&str]) -> Html {
        /// No struct has this name.
        const LEFT_OUT: &str = "left out";
        let [chosen, filed] = [&self.chosen, &self.filed]
            .map(|state| paired(&state.pairs, &other).map(|name| if name.is_empty() { LEFT_OUT } else { name }));
        let automatic = match chosen {
            Some(_) => "Automatic".into(),
            None => format!("Automatic: {}", taken.unwrap_or("none found")),
        };
        let options = plain(structs.iter().copied().chain([LEFT_OUT]));
        self.select(label, (chosen, Self::unset(filed, &automatic)), options, move |state, value| {
            state.pairs.retain(|pair| paired(std::slice::from_ref(pair), &other).is_none());
            state.pairs.extend(value.map(|name| format!("{}={other}", if name == LEFT_OUT { "" } else { &name })));
        })
    }

    fn pairs(&self, scene: &Scene) -> Vec<Html> {
        let subject = scene.subject();
        let mut structs = Vec::from_iter(subject.hosts.iter().flat_map(|host| &host.structs).map(|own| &*own.name));
        structs.sort_unstable();
        structs.dedup();
        let mut all = Vec::new();
        let layout = self.check.state.as_ref().and_then(|own| own.layout.as_ref());
        for slot in layout.iter().flat_map(|own| &own.slots).filter(|_| !structs.is_empty()) {
            let taken = slot.vertex.as_ref().map(|own| &*own.name);
            all.push(self.pair(
                &format!("Struct for slot {}", slot.slot),
                format!("slot{}", slot.slot),
                taken,
                &structs,
            ));
        }
        let mut names = Vec::new();
        for shader in subject.pipeline.iter().filter(|_| !structs.is_empty()) {
            // An element that is one number or one vector has no struct.
            for buffer in
                shader.buffers.iter().filter(|own| own.fields.first().is_none_or(|own| own.name != "$Element"))
            {
                let name = title(shader, buffer);
                names.extend((names.len() < MOST_BUFFERS && !names.contains(&name)).then_some(name));
            }
        }
        for name in names {
            let taken = self.check.structs.iter().find(|own| own.buffer_name == name).map(|own| &*own.name);
            // One with a question is paired, and not yet compared.
            let start = format!(" against {name}: ");
            let waiting = || self.check.not_checked.iter().find_map(|own| Some(own.message.split_once(&start)?.0));
            all.push(self.pair(&format!("Struct for {name}"), name.clone(), taken.or_else(waiting), &structs));
        }
        all
    }

    /// What is given, in one line.
    fn summary(&self) -> String {
        let state = self.chosen.clone().or(self.filed.clone());
        let targets = state.rtv.map(|all| Vec::from_iter(all.iter().map(String::as_str)).join(", "));
        let given = [
            targets.map(|all| format!("targets {}", if all.is_empty() { NONE } else { &all })),
            state.dsv.map(|own| format!("depth {own}")),
            state.topology,
            state.dual_source.filter(|&is_on| is_on).map(|_| "dual-source".into()),
            state.layout.map(|own| format!("layout {own}")),
        ];
        let given = Vec::from_iter(given.into_iter().flatten().chain(state.pairs));
        if given.is_empty() { "targets, depth and topology: not checked".into() } else { given.join(" · ") }
    }
}

#[component]
fn Setup(Props { scene, check }: &Props) -> Html {
    let subject = scene.subject();
    let filed = subject.state_files.iter().fold(State::default(), |earlier, &own| own.clone().or(earlier));
    let form = Form { check, chosen: subject.state.cloned().unwrap_or_default(), filed, answer: answers(scene) };
    let choices = Vec::from_iter(form.layout().into_iter().chain(form.pairs(scene)));
    let reset = form.answer.reform(|_| Answer::Choose(State::default()));
    html! {
        <details class="card setup">
            <summary>{ "State and pairs" }{ " " }{ element("span", "quiet", vec![shown(&form.summary())]) }</summary>
            { group("div", "fields", "Render targets", form.targets()) }
            { group("div", "fields", "Depth, topology and blending", form.state()) }
            if !choices.is_empty() { { group("div", "fields", "The program's layout and structs", choices) } }
            <p class="quiet">
                if subject.hosts.is_empty() { { "Drop or paste C, C++ or Rust to have its structs and input layouts checked. " } }
                if form.chosen != State::default() { { button("link", None, reset, "Reset these choices".into()) } }
            </p>
        </details>
    }
}
