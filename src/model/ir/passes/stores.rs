//! Joins the stores to the components of one vector, and returns a value where it would be stored and then returned.

use std::{collections::HashSet, mem::take};

use crate::model::ir::{Arena, Data, Effect, Function, Node, Op, Ref};

/// So many stores may wait for their other components.
const MOST_OPEN: usize = 64;

pub fn run(f: &mut Function) {
    drop_copies_back(f);
    let mut heirs: Arena<Option<usize>> = Arena::filled(f.nodes.len());
    for block in f.blocks.ids() {
        let (mut open, mut nodes) = (Vec::<usize>::new(), take(&mut f.blocks[block].nodes));
        for &id in &nodes {
            let place = f.nodes[id].arg(0);
            match (f.nodes[id].op, f.nodes[id].effect) {
                (Op::Store, _) => {
                    if let Some(&earlier) = open.iter().find(|&&earlier| f.nodes[earlier].arg(0) == place) {
                        join(f, earlier, id);
                        heirs[earlier] = Some(id);
                    }
                    open.retain(|&earlier| are_apart(f, f.nodes[earlier].arg(0), place));
                    open.drain(..open.len().saturating_sub(MOST_OPEN));
                    open.push(id);
                }
                (Op::Load, Effect::Read) => open.retain(|&earlier| are_apart(f, f.nodes[earlier].arg(0), place)),
                (Op::Return, _) => {
                    if let Some(&store) = open.iter().find(|&&store| {
                        f.nodes[store].arg(0) == place
                            && f.nodes[store].lanes == f.nodes[id].lanes
                            && is_whole(f, store)
                    }) {
                        f.nodes[id].args = f.nodes[store].args.iter().skip(1).cloned().collect();
                        heirs[store] = Some(id);
                    }
                }
                (_, Effect::Read | Effect::Write) => open.clear(),
                _ => {}
            }
        }
        nodes.retain(|&id| heirs[id].is_none());
        f.blocks[block].nodes = nodes;
    }
    f.sweep(heirs);
}

/// The compiler writes a whole `inout` parameter back, also the members that keep their values.
fn drop_copies_back(f: &mut Function) {
    let path = |place: Ref| {
        Vec::from_iter(std::iter::successors(Some(place), |at| {
            matches!(f.nodes[at.node].op, Op::Member | Op::Index).then(|| f.nodes[at.node].arg(0))
        }))
    };
    // A parameter and its member, for a place in one.
    let member = |place: Ref| match path(place)[..] {
        [.., member, root] if matches!(f.nodes[root.node].data, Data::Variable(id) if f.parameters.contains(&id)) => {
            Some((root, member))
        }
        _ => None,
    };
    let is_copy_back = |node: &Node| {
        let source = &f.nodes[node.arg(1).node];
        (node.op, source.op, source.arg(0)) == (Op::Store, Op::Load, node.arg(0))
            && node.data == Data::Lanes(vec![node.arg(1).lane])
    };
    let writes = f.nodes.iter().filter(|node| node.effect == Effect::Write && !is_copy_back(node));
    let changed: HashSet<Ref> = writes
        .flat_map(|node| node.args.iter().flatten())
        .map(|&arg| {
            member(arg).map_or(arg, |(root, member)| if f.nodes[member.node].op == Op::Member { member } else { root })
        })
        .collect();
    let is_idle = |node: &Node| {
        is_copy_back(node)
            && member(node.arg(0)).is_some_and(|(root, member)| !changed.contains(&root) && !changed.contains(&member))
    };
    let idle: Arena<bool> = f.nodes.iter().map(is_idle).collect();
    f.blocks.iter_mut().for_each(|block| block.nodes.retain(|&id| !idle[id]));
}

fn is_whole(f: &Function, store: usize) -> bool {
    matches!(&f.nodes[store].data, Data::Lanes(lanes) if lanes.len() == f.nodes[store].lanes as usize)
}

/// Gives the later store what the earlier one writes and it does not.
fn join(f: &mut Function, earlier: usize, later: usize) {
    let written = |id: usize| match (&f.nodes[id].data, f.nodes[id].args.get(1)) {
        (Data::Lanes(lanes), Some(values)) => lanes.iter().copied().zip(values.iter().copied()).collect(),
        _ => Vec::new(),
    };
    let all: std::collections::BTreeMap<u32, Ref> = written(earlier).into_iter().chain(written(later)).collect();
    let (lanes, values) = all.into_iter().unzip();
    f.nodes[later].args = vec![vec![f.nodes[later].arg(0)], values];
    f.nodes[later].data = Data::Lanes(lanes);
}

/// Whether two places are sure not to overlap. Two resources may be views of the same memory.
fn are_apart(f: &Function, a: Ref, b: Ref) -> bool {
    let path = |place: Ref| {
        let inner = |at: &Ref| matches!(f.nodes[at.node].op, Op::Member | Op::Index).then(|| f.nodes[at.node].arg(0));
        Vec::from_iter(std::iter::successors(Some(place), inner))
    };
    let (a, b) = (path(a), path(b));
    a.last() == b.last()
        && a.iter().rev().zip(b.iter().rev()).skip(1).any(|(a, b)| {
            let (a, b) = (&f.nodes[a.node], &f.nodes[b.node]);
            a.data != b.data || f.integer(a.arg(1)).zip(f.integer(b.arg(1))).is_some_and(|(a, b)| a != b)
        })
}
