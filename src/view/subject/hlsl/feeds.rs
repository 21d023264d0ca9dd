//! What feeds an output: the lines of HLSL, and the inputs, resources and constants.

use std::{collections::HashSet, ops::Range};

use super::{
    named::{Hlsl, Token},
    reconstruction::{Flow, Place, Source, Subject},
};
use crate::{
    base::d3d::SystemValue,
    model::{Element, Shader, ir::Arena, program::Declared},
    view::shape::Facts,
};

/// A longer list of names is cut.
const MOST_NAMES: usize = 40;

/// The inputs, the resources and the constants, each under its heading and with what it is declared as.
type Sources = [(&'static str, Vec<(String, Option<Declared>)>); 3];

/// All that one output, or one of its components, depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slice {
    /// Such as `SV_Target0.a`.
    pub title: String,
    /// In order.
    pub lines: Vec<usize>,
    pub sources: Sources,
    /// The text in those lines that feeds only other components, in order.
    idle: Vec<Range<usize>>,
}

impl Slice {
    /// Whether a token of one of its lines makes no difference to it.
    pub fn is_idle(&self, token: &Token<'_>) -> bool {
        token.lies_in(&self.idle)
    }
}

fn element(shader: &Shader, subject: Declared) -> Option<&Element> {
    let Declared::Element { entry, signature, element } = subject else { return None };
    shader.entries.get(entry)?.signature(signature).get(element)
}

/// Such as `a, b and c`.
fn in_words(mut names: Vec<String>, none: &str) -> String {
    if names.len() > MOST_NAMES {
        let more = names.split_off(MOST_NAMES - 1).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop().unwrap_or_else(|| none.into());
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

impl Hlsl {
    /// Why it is not known what feeds the outputs.
    pub fn why_no_slices(&self) -> Option<&str> {
        self.own.flow.as_ref().err().map(String::as_str)
    }

    /// An entry's elements that are outputs or the members of its payload, and then the UAVs that the code writes.
    pub fn outputs(&self, entry: usize) -> Vec<Declared> {
        let all = self.own.flow.iter().flat_map(|flow| &flow.outputs).map(|output| output.0.0);
        let is_own = |subject: &Declared| matches!(*subject, Declared::Element { entry: own, .. } | Declared::Payload { entry: own, .. } if own == entry);
        all.clone().filter(is_own).chain(all.filter(|subject| matches!(subject, Declared::Binding { .. }))).collect()
    }

    /// The letter of each component of an output that has several.
    pub fn components(shader: &Shader, output: Declared) -> &'static str {
        let Some(own) = element(shader, output).filter(|own| own.columns > 1) else { return "" };
        let letters = if own.system_value == SystemValue::TARGET { "rgba" } else { "xyzw" };
        letters.get(..own.columns as usize).unwrap_or(letters)
    }

    /// An output's name, with the components whose bits `lanes` has unless that is all of them.
    pub fn output_name(&self, shader: &Shader, output: Declared, lanes: u8) -> String {
        let name = element(shader, output)
            .map(Element::label)
            .or_else(|| Some(self.name(self.binding_symbol(output).or_else(|| self.payload_symbol(output))?).into()));
        let all = Self::components(shader, output);
        let letters =
            String::from_iter(all.chars().zip(0..).filter(|letter| lanes >> letter.1 & 1 != 0).map(|letter| letter.0));
        name.unwrap_or_default() + &if letters == all { String::new() } else { format!(".{letters}") }
    }

    fn binding_symbol(&self, subject: Declared) -> Option<usize> {
        let Declared::Binding { binding } = subject else { return None };
        *self.own.flow.as_ref().ok()?.bindings.get(binding)?
    }

    fn payload_symbol(&self, subject: Declared) -> Option<usize> {
        self.own.flow.as_ref().ok()?.payloads.iter().find(|own| own.0 == Subject(subject))?.1
    }

    fn lanes_of(&self, output: Declared) -> Option<(&Flow, &[usize])> {
        let flow = self.own.flow.as_ref().ok()?;
        Some((flow, &flow.outputs.get(flow.outputs.binary_search_by_key(&output, |own| own.0.0).ok()?)?.1))
    }

    /// `None` if it is no output, or has no such component.
    pub fn slice(&self, shader: &Shader, output: Declared, lane: Option<u8>) -> Option<Slice> {
        let (flow, lanes) = self.lanes_of(output)?;
        let roots = lane.map_or(Some(lanes), |lane| lanes.get(lane.into()..=lane.into()))?;
        let is_reached = flow.graph.reached(roots.iter().copied());
        let lines = self.own.needed_lines(flow, &is_reached);
        Some(Slice {
            idle: self.own.idle(&lines, &is_reached),
            title: self.output_name(shader, output, lane.map_or(u8::MAX, |lane| 1 << lane)),
            lines,
            sources: self.sources(shader, flow, &is_reached, output),
        })
    }

    fn sources(&self, shader: &Shader, flow: &Flow, is_reached: &Arena<bool>, output: Declared) -> Sources {
        let mut has_inner: Arena<bool> = Arena::filled(flow.places.len());
        flow.places
            .iter()
            .filter(|own| is_reached[own.vertex])
            .filter_map(|own| own.parent)
            .for_each(|parent| has_inner[parent] = true);
        let name = |place: &Place| {
            let outward = std::iter::successors(Some(place), |inner| flow.places.get(inner.parent?));
            let mut names =
                Vec::from_iter(outward.filter(|own| !own.is_block).filter_map(|own| Some(self.name(own.symbol?))));
            names.reverse();
            let labelled = |own: &Subject| Some((element(shader, own.0)?.label(), Some(own.0)));
            let mut all = Vec::from_iter(place.subjects.iter().filter_map(labelled));
            let is_heap = place.source == Some(Source::Resource) && place.symbol.is_none();
            let name = if is_heap { "the descriptor heaps".into() } else { names.join(".") };
            all.extend(all.is_empty().then(|| (name, place.subjects.first().map(|own| own.0))));
            all
        };
        let kinds = [("Inputs", Source::Input), ("Resources", Source::Resource), ("Constants", Source::Constant)];
        kinds.map(|(heading, source)| {
            let is_named = |(at, place): &(usize, &Place)| {
                let is_whole = if source == Source::Resource { place.parent.is_none() } else { !has_inner[*at] };
                place.source == Some(source)
                    && is_reached[place.vertex]
                    && is_whole
                    && !place.subjects.contains(&Subject(output))
            };
            let mut seen = HashSet::new();
            let named = flow.places.iter().enumerate().filter(is_named).flat_map(|(_, place)| name(place));
            (heading, named.filter(|own| !own.0.is_empty() && seen.insert(own.0.clone())).collect())
        })
    }

    /// The outputs of an entry that depend on a binding, a field or an input, each with a bit for each such component.
    /// `None` if that is not known.
    pub fn fed_by(&self, entry: usize, subject: Declared) -> Option<Vec<(Declared, u8)>> {
        let (flow, outputs) = (self.own.flow.as_ref().ok()?, self.outputs(entry));
        let places = flow.places.iter().filter(|place| place.subjects.contains(&Subject(subject)));
        let roots = Some(Vec::from_iter(places.map(|place| place.vertex)))
            .filter(|roots| !roots.is_empty() && !outputs.is_empty())?;
        let is_fed = flow.graph.reversed().reached(roots);
        let fed = outputs.into_iter().filter_map(|output| {
            let lanes = (0..)
                .zip(self.lanes_of(output)?.1)
                .fold(0, |lanes, (lane, &root)| lanes | u8::from(is_fed[root]) << lane);
            (lanes != 0).then_some((output, lanes))
        });
        Some(fed.collect())
    }

    /// The inputs that an output depends on, or the outputs that depend on an input.
    pub fn related(&self, shader: &Shader, entry: usize, subject: Declared) -> Vec<Declared> {
        let Some((flow, roots)) = self.lanes_of(subject) else {
            return self.fed_by(entry, subject).into_iter().flatten().map(|fed| fed.0).collect();
        };
        let [(_, inputs), ..] = self.sources(shader, flow, &flow.graph.reached(roots.iter().copied()), subject);
        inputs.into_iter().filter_map(|input| input.1).collect()
    }

    /// In words, what an output depends on or which outputs depend on something else. Components that depend on the same
    /// are put together.
    pub fn dependence(&self, shader: &Shader, entry: usize, subject: Declared) -> Facts {
        let mut facts = Facts::default();
        facts.maybe("Dependence not checked", self.why_no_slices());
        facts.maybe(
            "In the HLSL",
            self.binding_symbol(subject).filter(|&own| self.can_rename(own)).map(|own| self.name(own)),
        );
        let Some((flow, roots)) = self.lanes_of(subject) else {
            let name = |(output, lanes)| self.output_name(shader, output, lanes);
            let fed = self.fed_by(entry, subject).map(|fed| in_words(fed.into_iter().map(name).collect(), "none"));
            facts.maybe("Outputs that depend on it", fed);
            return facts;
        };
        let mut groups: Vec<(u8, Vec<String>)> = Vec::new();
        for (lane, &root) in (0..).zip(roots) {
            let sources = self.sources(shader, flow, &flow.graph.reached([root]), subject);
            let names = Vec::from_iter(sources.into_iter().flat_map(|kind| kind.1).map(|source| source.0));
            match groups.iter_mut().find(|group| group.1 == names) {
                Some(group) => group.0 |= 1 << lane,
                None => groups.push((1 << lane, names)),
            }
        }
        for (lanes, names) in groups {
            facts.add(
                &format!("{} depends on", self.output_name(shader, subject, lanes)),
                in_words(names, "no input, resource or constant"),
            );
        }
        facts
    }
}
