//! Where each phi is assigned.
//!
//! A phi has a variable of its own that only these moves write, so one may come early: a value that several ways bring,
//! or one that would need an `else`, is assigned before the branch, and a loop's values before its test.

use std::collections::BTreeMap;

use crate::model::ir::{Data, Function, Op, Ref, graph::Graph};

pub struct Move {
    pub phi: usize,
    pub value: Vec<Ref>,
    /// The block at whose end it is made.
    pub block: usize,
    /// The successor, if it is made only on the way there.
    pub edge: Option<usize>,
}

pub fn plan(f: &Function, graph: &Graph) -> Vec<Move> {
    let mut moves = Vec::new();
    for (block, phi) in f.blocks.ids().flat_map(|block| f.blocks[block].nodes.iter().map(move |&id| (block, id))) {
        let Data::Blocks(sources) = &f.nodes[phi].data else { continue };
        let incoming = || sources.iter().copied().zip(&f.nodes[phi].args);
        // What a loop carries, and gives as it is when its first test fails, can be the phi's own variable.
        let is_carried = |(from, value): (usize, &Vec<Ref>)| {
            let is_own = |lane: &Ref| (f.nodes[lane.node].op, f.nodes[lane.node].block) == (Op::Phi, from);
            graph.latches[from].iter().any(|&latch| latch != from) && value.iter().all(is_own)
        };
        let early = (graph.latches[block].is_empty() && !incoming().any(is_carried))
            .then(|| default(f, graph, block, incoming()))
            .flatten();
        moves.extend(early.map(|(value, block)| Move { phi, value: value.clone(), block, edge: None }));
        for (from, value) in incoming().filter(|pair| early.is_none_or(|early| early.0 != pair.1)) {
            let is_undefined = value.iter().all(|&lane| f.is_undefined(lane));
            if !is_undefined || early.is_none() {
                let edge = (f.blocks[from].successors.len() > 1 && from < block).then_some(block);
                moves.push(Move { phi, value: value.clone(), block: from, edge });
            }
        }
    }
    moves
}

/// The value to assign early, and the block for that.
fn default<'f>(
    f: &Function,
    graph: &Graph,
    block: usize,
    incoming: impl Iterator<Item = (usize, &'f Vec<Ref>)>,
) -> Option<(&'f Vec<Ref>, usize)> {
    let mut counts: BTreeMap<&Vec<Ref>, usize> = BTreeMap::new();
    let is_bare = |from: usize| f.blocks[from].successors.len() > 1 || f.blocks[from].nodes.len() == 1;
    incoming.filter(|pair| is_bare(pair.0)).for_each(|(_, value)| *counts.entry(value).or_default() += 1);
    let near = graph.dominator[block];
    let far = std::iter::successors(Some(near), |&at| {
        graph.loop_left(at, block).map(|header| graph.dominator[header]).filter(|&before| before < at)
    })
    .last()?;
    let is_ready = |value: &[Ref], at: usize| {
        let mut is_ready = true;
        let mut check = |id: usize| is_ready &= graph.dominates(f.nodes[id].block, at);
        value.iter().for_each(|lane| {
            if f.nodes[lane.node].effect == Default::default() {
                f.needs(lane.node, &mut check)
            } else {
                check(lane.node)
            }
        });
        is_ready
    };
    let ready = counts.into_iter().filter(|pair| is_ready(pair.0, far));
    // A value that is kept needs no statement at all, and a constant reads as a default.
    let rank = |value: &[Ref]| {
        [Op::Phi, Op::Undefined, Op::Constant].map(|op| value.iter().all(|lane| f.nodes[lane.node].op == op))
    };
    ready.max_by_key(|&(value, count)| (count, rank(value))).map(|(value, _)| (value, far))
}
