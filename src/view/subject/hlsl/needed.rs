//! The lines of HLSL that a slice keeps.

use std::ops::Range;

use super::reconstruction::{Flow, Reconstruction};
use crate::{
    back::hlsl::outline::{Kind, Usage},
    model::ir::Arena,
};

/// In order, and without those that lie in others.
fn outermost(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|text| (text.start, usize::MAX - text.end));
    spans.dedup_by(|inner, outer| inner.start < outer.end);
    spans
}

impl Reconstruction {
    /// The expressions in some lines that are not reached, and the locals that none of the lines declares or assigns.
    pub(super) fn idle(&self, lines: &[usize], is_reached: &Arena<bool>) -> Vec<Range<usize>> {
        let mut is_set: Arena<bool> = Arena::filled(self.symbols.len());
        let mentions = || lines.iter().flat_map(|&line| self.mentions_in(&self.extent(line)));
        mentions().for_each(|mention| is_set[mention.symbol] |= mention.usage != Usage::Read);
        let unset = mentions().filter(|mention| self.is_local(mention.symbol) && !is_set[mention.symbol]);
        let pieces = lines.iter().flat_map(|&line| self.pieces_in(&self.extent(line)));
        let unreached = pieces.filter(|piece| piece.vertex.is_some_and(|vertex| !is_reached[vertex]));
        outermost(unset.map(|mention| mention.text.clone()).chain(unreached.map(|piece| piece.text.clone())).collect())
    }

    /// The statements that compute what is reached, and those without which they would make no sense.
    fn needed_statements(&self, is_reached: &Arena<bool>, owners: &Arena<Option<usize>>) -> Arena<bool> {
        let statements = &self.statements;
        // What each statement, and after those each symbol, brings with it.
        let mut brings: Arena<Vec<usize>> = Arena::filled(statements.len() + self.symbols.len());
        let mut has_target: Arena<bool> = Arena::filled(statements.len());
        let mut is_idle: Arena<bool> = Arena::filled(self.mentions.len());
        let unreached = self.pieces.iter().filter(|piece| piece.vertex.is_some_and(|vertex| !is_reached[vertex]));
        for text in outermost(unreached.map(|piece| piece.text.clone()).collect()) {
            let first = self.mentions.partition_point(|own| own.text.start < text.start);
            (first..first + self.mentions_in(&text).len()).for_each(|at| is_idle[at] = true);
        }
        for (number, mention) in self.mentions.iter().enumerate() {
            let Some(at) = owners[self.line_at(mention.text.start)] else { continue };
            brings[at].extend((!is_idle[number]).then_some(statements.len() + mention.symbol));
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

    /// Those statements, with their functions' heads and the declarations of the places that are reached.
    pub(super) fn needed_lines(&self, flow: &Flow, is_reached: &Arena<bool>) -> Vec<usize> {
        let mut owners: Arena<Option<usize>> = Arena::filled(self.line_count());
        for (at, statement) in self.statements.iter().enumerate() {
            statement.lines.clone().for_each(|line| owners[line] = Some(at));
        }
        let is_needed = self.needed_statements(is_reached, &owners);
        let mut is_run: Arena<bool> = Arena::filled(self.functions.len());
        self.statements.iter().enumerate().for_each(|(at, statement)| is_run[statement.function] |= is_needed[at]);
        let mut is_shown: Arena<bool> = owners.iter().map(|owner| owner.is_some_and(|at| is_needed[at])).collect();
        for statement in self.statements.iter().filter(|own| own.kind == Kind::Return && own.parent.is_none()) {
            is_shown[statement.lines.start] |= is_run[statement.function];
        }
        for (_, (lines, _)) in self.functions.iter().enumerate().filter(|function| is_run[function.0]) {
            lines.clone().filter(|&line| owners[line].is_none()).for_each(|line| is_shown[line] = true);
        }

        // Before the functions: the declarations of what is reached, in their braces.
        let mut is_declared: Arena<bool> = Arena::filled(self.symbols.len());
        flow.places
            .iter()
            .filter(|place| is_reached[place.vertex])
            .filter_map(|place| place.symbol)
            .for_each(|symbol| is_declared[symbol] = true);
        let end = self.functions.first().map_or(0, |first| first.0.start);
        let text = |line: usize| self.text.get(self.extent(line)).unwrap_or_default();
        let declares = |&line: &usize| {
            self.mentions_in(&self.extent(line))
                .iter()
                .any(|own| own.usage == Usage::Declaration && is_declared[own.symbol])
        };
        for paragraph in Vec::from_iter(0..end)
            .chunk_by(|_, &next| !text(next).is_empty())
            .filter(|lines| lines.iter().any(declares))
        {
            let is_frame = |&line: &usize| self.mentions_in(&self.extent(line)).is_empty();
            let is_braced = paragraph.last().is_some_and(|&line| text(line) == "};")
                && paragraph.iter().any(|&line| text(line) == "{");
            paragraph
                .iter()
                .filter(|line| declares(line) || text(**line).is_empty() || is_braced && is_frame(line))
                .for_each(|&line| is_shown[line] = true);
        }
        is_shown.ids().filter(|&line| is_shown[line]).skip_while(|&line| text(line).is_empty()).collect()
    }
}
