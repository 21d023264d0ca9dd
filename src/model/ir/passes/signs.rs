//! Chooses `int` or `uint` for each value that could be either, so that few casts are needed.
//!
//! Values that flow into each other form a class, in which each producer and consumer with a sign has a vote.

use crate::model::ir::{Arena, Dialect, Function, Node, Op};

fn is_free(node: &Node) -> bool {
    let result = node.op.row().result;
    node.ty.sign().is_some() && (result == "n" || result == "T" && node.signed.is_none())
}

fn root(parents: &mut Arena<usize>, mut id: usize) -> usize {
    while parents[id] != id {
        parents[id] = parents[parents[id]];
        id = parents[id];
    }
    id
}

pub fn run(f: &mut Function) {
    let mut parents: Arena<usize> = f.nodes.ids().collect();
    let mut votes: Vec<(usize, bool)> = Vec::new();
    for (id, node) in f.nodes.iter().enumerate() {
        let with = |wanted| {
            node.args.iter().zip(node.op.operand_codes()).filter(move |arg| arg.1 == wanted).flat_map(|arg| arg.0)
        };
        let is_open = |id: &usize| is_free(&f.nodes[*id]);
        let own = Some(id).filter(|id| is_open(id) && node.op.row().result == "T");
        let shared: Vec<usize> = with("T").map(|lane| lane.node).filter(is_open).chain(own).collect();
        votes.extend(node.ty.sign().into_iter().flat_map(|sign| with("x").map(move |lane| (lane.node, sign))));
        // The compiler marks a sum that cannot overflow as signed.
        votes.extend(own.filter(|_| node.ty.sign() == Some(true) || node.op == Op::Negate).map(|id| (id, true)));
        match (node.signed, shared.first()) {
            (Some(sign), _) => votes.extend(shared.iter().map(|&id| (id, sign))),
            (None, Some(&first)) => {
                for &other in &shared {
                    let (a, b) = (root(&mut parents, first), root(&mut parents, other));
                    parents[b] = a;
                }
                let fixed = with("T").filter(|lane| !is_open(&lane.node) && f.nodes[lane.node].op != Op::Constant);
                votes.extend(fixed.filter_map(|&lane| Some((first, f.ty(lane).sign()?))));
            }
            (None, None) => {}
        }
    }
    let mut tally: Arena<i32> = Arena::filled(f.nodes.len());
    for (id, is_signed) in votes {
        tally[root(&mut parents, id)] += if is_signed { 1 } else { -1 };
    }
    let is_all_signed = f.dialect == Dialect::Direct3D9;
    for (id, node) in f.nodes.iter_mut().enumerate().filter(|pair| is_free(pair.1)) {
        node.ty = node.ty.with_sign(is_all_signed || tally[root(&mut parents, id)] > 0);
    }
}
