//! What feeds an output: the lines of HLSL, and the inputs, resources and constants.

use std::{collections::HashSet, ops::Range};

use super::{
    named::{Hlsl, Token},
    reconstruction::{Flow, Place, Source, Subject},
};
use crate::{
    back::hlsl::outline::{Kind, Usage},
    base::d3d::SystemValue,
    model::{Element, Shader, ir::Arena, program::Declared},
    view::shape::Facts,
};

/// A longer list of names is cut.
const MOST_NAMES: usize = 40;

/// All that one output, or one of its components, depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slice {
    /// Such as `SV_Target0.a`.
    pub title: String,
    /// In order.
    pub lines: Vec<usize>,
    /// The inputs, the resources and the constants, each under its heading and with what it is declared as.
    pub sources: [(&'static str, Vec<(String, Option<Declared>)>); 3],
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
fn in_words(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMES {
        let more = names.split_off(MOST_NAMES - 1).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

impl Hlsl {
    /// Why it is not known what feeds the outputs.
    pub fn why_no_slices(&self) -> Option<&str> {
        self.own.flow.as_ref().err().map(String::as_str)
    }

    /// An entry's elements that are outputs, and then the UAVs that the code writes.
    pub fn outputs(&self, entry: usize) -> Vec<Declared> {
        let all = self.own.flow.iter().flat_map(|flow| &flow.outputs).map(|output| output.0.0);
        let is_own = |subject: &Declared| matches!(*subject, Declared::Element { entry: own, .. } if own == entry);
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
        let symbol = || self.own.symbols.iter().position(|own| own.subjects.iter().any(|own| own.0 == output));
        let name = element(shader, output).map(Element::label).or_else(|| Some(self.name(symbol()?).into()));
        let all = Self::components(shader, output);
        let letters =
            String::from_iter(all.chars().zip(0..).filter(|letter| lanes >> letter.1 & 1 != 0).map(|letter| letter.0));
        name.unwrap_or_default() + &if letters == all { String::new() } else { format!(".{letters}") }
    }

    fn lanes_of(&self, output: Declared) -> Option<(&Flow, &[usize])> {
        let flow = self.own.flow.as_ref().ok()?;
        flow.outputs.iter().find(|own| own.0.0 == output).map(|own| (flow, &own.1[..]))
    }

    /// `None` if it is no output, or has no such component.
    pub fn slice(&self, shader: &Shader, output: Declared, lane: Option<u8>) -> Option<Slice> {
        let (flow, lanes) = self.lanes_of(output)?;
        let roots = lane.map_or(Some(lanes), |lane| lanes.get(lane.into()..=lane.into()))?;
        let is_reached = flow.graph.reached(roots.iter().copied());
        let lines = self.needed_lines(flow, &is_reached);
        Some(Slice {
            idle: self.idle(&lines, &is_reached),
            title: self.output_name(shader, output, lane.map_or(u8::MAX, |lane| 1 << lane)),
            lines,
            sources: self.sources(shader, flow, &is_reached, output),
        })
    }

    fn sources(
        &self,
        shader: &Shader,
        flow: &Flow,
        is_reached: &Arena<bool>,
        output: Declared,
    ) -> [(&'static str, Vec<(String, Option<Declared>)>); 3] {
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
            let declared = place.subjects.first().and_then(|own| element(shader, own.0)).map(Element::label);
            declared.unwrap_or_else(|| {
                if place.parent.is_none() && place.symbol.is_none() {
                    "the descriptor heaps".into()
                } else {
                    names.join(".")
                }
            })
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
            let named = flow
                .places
                .iter()
                .enumerate()
                .filter(is_named)
                .map(|(_, place)| (name(place), place.subjects.first().map(|own| own.0)));
            (heading, named.filter(|own| !own.0.is_empty() && seen.insert(own.0.clone())).collect())
        })
    }

    /// The expressions in some lines that are not reached, and the locals that none of the lines declares or assigns.
    fn idle(&self, lines: &[usize], is_reached: &Arena<bool>) -> Vec<Range<usize>> {
        let (own, mut is_set) = (&*self.own, Arena::<bool>::filled(self.own.symbols.len()));
        let mentions = || lines.iter().flat_map(|&line| own.mentions_in(&own.extent(line)));
        mentions().for_each(|mention| is_set[mention.symbol] |= mention.usage != Usage::Read);
        let unset = mentions().filter(|mention| own.is_local(mention.symbol) && !is_set[mention.symbol]);
        let pieces = lines.iter().flat_map(|&line| own.pieces_in(&own.extent(line)));
        let unreached = pieces.filter(|piece| piece.vertex.is_some_and(|vertex| !is_reached[vertex]));
        let mut all =
            Vec::from_iter(unset.map(|mention| mention.text.clone()).chain(unreached.map(|piece| piece.text.clone())));
        all.sort_unstable_by_key(|text| (text.start, usize::MAX - text.end));
        all.dedup_by(|inner, outer| inner.start < outer.end);
        all
    }

    /// The statements that compute what is reached, and those without which they would make no sense.
    fn needed_statements(&self, is_reached: &Arena<bool>, owners: &Arena<Option<usize>>) -> Arena<bool> {
        let statements = &self.own.statements;
        // What each statement, and after those each symbol, brings with it.
        let mut brings: Arena<Vec<usize>> = Arena::filled(statements.len() + self.own.symbols.len());
        let mut has_target: Arena<bool> = Arena::filled(statements.len());
        for mention in &self.own.mentions {
            let Some(at) = owners[self.own.line_at(mention.text.start)] else { continue };
            brings[at].push(statements.len() + mention.symbol);
            if statements.get(at).is_some_and(|own| own.kind == Kind::Bookkeeping)
                && !std::mem::replace(&mut has_target[at], true)
            {
                brings[statements.len() + mention.symbol].push(at);
            }
        }
        // An early return decides about all that comes after it, or in a loop around it.
        let mut last_return: Option<usize> = None;
        for (at, own) in statements.iter().enumerate() {
            let mut around = std::iter::successors(own.parent, |&outer| statements.get(outer)?.parent);
            let is = |at: &usize, kinds: &[Kind]| statements.get(*at).is_some_and(|own| kinds.contains(&own.kind));
            let left = match own.kind {
                Kind::Break => around.find(|outer| is(outer, &[Kind::Loop, Kind::Switch])),
                Kind::Continue => around.find(|outer| is(outer, &[Kind::Loop])),
                Kind::Return => around.find(|outer| is(outer, &[Kind::Loop])).or(own.parent),
                _ => None,
            };
            left.into_iter().for_each(|left| brings[left].push(at));
            last_return =
                last_return.filter(|&last| statements.get(last).is_some_and(|last| last.function == own.function));
            brings[at].extend(own.parent.into_iter().chain(last_return));
            last_return = (own.kind == Kind::Return).then_some(at).or(last_return);
        }
        let is_computed =
            |at: &usize| statements.get(*at).is_some_and(|own| own.vertices.iter().any(|&vertex| is_reached[vertex]));
        let mut pending = Vec::from_iter((0..statements.len()).filter(is_computed));
        let mut is_needed: Arena<bool> = Arena::filled(brings.len());
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_needed[at], true) {
                pending.extend(&brings[at]);
            }
        }
        is_needed
    }

    fn needed_lines(&self, flow: &Flow, is_reached: &Arena<bool>) -> Vec<usize> {
        let own = &*self.own;
        let mut owners: Arena<Option<usize>> = Arena::filled(own.line_count());
        for (at, statement) in own.statements.iter().enumerate() {
            statement.lines.clone().for_each(|line| owners[line] = Some(at));
        }
        let is_needed = self.needed_statements(is_reached, &owners);
        let mut is_run: Arena<bool> = Arena::filled(own.functions.len());
        own.statements.iter().enumerate().for_each(|(at, statement)| is_run[statement.function] |= is_needed[at]);
        let mut is_shown: Arena<bool> = owners.iter().map(|owner| owner.is_some_and(|at| is_needed[at])).collect();
        for statement in own.statements.iter().filter(|own| own.kind == Kind::Return && own.parent.is_none()) {
            is_shown[statement.lines.start] |= is_run[statement.function];
        }
        for (_, (lines, _)) in own.functions.iter().enumerate().filter(|function| is_run[function.0]) {
            lines.clone().filter(|&line| owners[line].is_none()).for_each(|line| is_shown[line] = true);
        }

        // Before the functions: the declarations of what is reached, in their braces.
        let mut is_declared: Arena<bool> = Arena::filled(own.symbols.len());
        flow.places
            .iter()
            .filter(|place| is_reached[place.vertex])
            .filter_map(|place| place.symbol)
            .for_each(|symbol| is_declared[symbol] = true);
        let end = own.functions.first().map_or(0, |first| first.0.start);
        let text = |line: usize| own.text.get(own.extent(line)).unwrap_or_default();
        let declares = |&line: &usize| {
            own.mentions_in(&own.extent(line))
                .iter()
                .any(|own| own.usage == Usage::Declaration && is_declared[own.symbol])
        };
        for paragraph in Vec::from_iter(0..end)
            .chunk_by(|_, &next| !text(next).is_empty())
            .filter(|lines| lines.iter().any(declares))
        {
            let is_frame = |&line: &usize| own.mentions_in(&own.extent(line)).is_empty();
            let is_braced = paragraph.last().is_some_and(|&line| text(line) == "};")
                && paragraph.iter().any(|&line| text(line) == "{");
            paragraph
                .iter()
                .filter(|line| declares(line) || text(**line).is_empty() || is_braced && is_frame(line))
                .for_each(|&line| is_shown[line] = true);
        }
        is_shown.ids().filter(|&line| is_shown[line]).skip_while(|&line| text(line).is_empty()).collect()
    }

    /// What an output depends on, with components that depend on the same put together, and which outputs depend on a
    /// binding, a field or an input.
    pub fn dependence(&self, shader: &Shader, entry: usize, subject: Declared) -> Facts {
        let (mut facts, Ok(flow)) = (Facts::default(), &self.own.flow) else {
            let mut facts = Facts::default();
            facts.maybe("Dependence not checked", self.why_no_slices());
            return facts;
        };
        let mut groups: Vec<(u8, Vec<String>)> = Vec::new();
        for (lane, &root) in (0..).zip(self.lanes_of(subject).map_or(&[][..], |own| own.1)) {
            let sources = self.sources(shader, flow, &flow.graph.reached([root]), subject);
            let names = Vec::from_iter(sources.into_iter().flat_map(|kind| kind.1).map(|source| source.0));
            match groups.iter_mut().find(|group| group.1 == names) {
                Some(group) => group.0 |= 1 << lane,
                None => groups.push((1 << lane, names)),
            }
        }
        let is_output = !groups.is_empty();
        for (lanes, names) in groups {
            let names = if names.is_empty() { "no input, resource or constant".into() } else { in_words(names) };
            facts.add(&format!("{} depends on", self.output_name(shader, subject, lanes)), names);
        }
        let roots = Vec::from_iter(
            flow.places.iter().filter(|place| place.subjects.contains(&Subject(subject))).map(|place| place.vertex),
        );
        let outputs = self.outputs(entry);
        if !is_output && !roots.is_empty() && !outputs.is_empty() {
            let is_fed = flow.graph.reversed().reached(roots);
            let fed = outputs.into_iter().filter_map(|output| {
                let lanes = (0..)
                    .zip(self.lanes_of(output)?.1)
                    .fold(0, |lanes, (lane, &root)| lanes | u8::from(is_fed[root]) << lane);
                (lanes != 0).then(|| self.output_name(shader, output, lanes))
            });
            let fed = Some(in_words(fed.collect())).filter(|names| !names.is_empty());
            facts.add("Outputs that depend on it", fed.as_deref().unwrap_or("none"));
        }
        facts
    }
}
