//! Puts scalars back into vectors. It starts from each operand of several lanes, and works towards the inputs for as
//! long as the lanes are computed alike.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::order::Order;
use crate::model::ir::{Data, Dialect, Effect, Function, Node, Op, Ref};

/// How far below a group its lanes are compared.
const DEPTH: u32 = 3;

pub fn run(f: &mut Function) {
    let mut order = Order::new(f);
    // The widest first, and of those the last, so that a part of a vector does not split the whole.
    let mut seeds = BinaryHeap::new();
    let sow = |seeds: &mut BinaryHeap<_>, f: &Function, id: usize| {
        let wide = f.nodes[id].args.iter().enumerate().filter(|arg| arg.1.len() > 1);
        seeds.extend(wide.map(|(position, lanes)| (alike(f, lanes).min(4), id, Reverse(position))));
    };
    f.nodes.ids().for_each(|id| sow(&mut seeds, f, id));
    let mut phis = f.blocks.ids();
    loop {
        while let Some((_, id, Reverse(position))) = seeds.pop() {
            let mut start = 0;
            while let Some(lanes) =
                f.nodes[id].args.get(position).and_then(|lanes| lanes.get(start..)).filter(|lanes| lanes.len() > 1)
            {
                let lanes = lanes.to_vec();
                let merged = pack(f, &mut order, &lanes);
                start += merged.map_or(1, |new| f.nodes[new].lanes as usize);
                merged.into_iter().for_each(|new| sow(&mut seeds, f, new));
            }
        }
        let Some(block) = phis.next() else { break };
        for lanes in phi_groups(f, block) {
            pack(f, &mut order, &lanes).into_iter().for_each(|new| sow(&mut seeds, f, new));
        }
    }
    order.finish(f);
}

/// The scalar phis of a block that take different lanes of one vector.
fn phi_groups(f: &Function, block: usize) -> Vec<Vec<Ref>> {
    let phis = f.blocks[block].nodes.iter().filter(|&&id| f.nodes[id].op == Op::Phi && f.nodes[id].lanes == 1);
    let source = |id: usize| f.nodes[id].args.iter().flatten().copied().find(|arg| f.nodes[arg.node].lanes > 1);
    let mut all: Vec<(Ref, usize)> = phis.filter_map(|&id| Some((source(id)?, id))).collect();
    all.sort_unstable();
    let groups = all.chunk_by(|a, b| a.0.node == b.0.node && a.0.lane != b.0.lane);
    groups.map(|group| group.iter().map(|&(_, node)| Ref { node, lane: 0 }).collect()).collect()
}

/// Merges as many lanes from the start as is worth it.
fn pack(f: &mut Function, order: &mut Order, lanes: &[Ref]) -> Option<usize> {
    let most = alike(f, lanes);
    (2..=most).rev().filter(|&count| count <= 4 || count == lanes.len()).find_map(|count| {
        let lanes = lanes.get(..count)?;
        let first = &f.nodes[lanes.first()?.node];
        let (op, args) = match cross(f, lanes) {
            Some(args) => (Op::Cross, args),
            None => (first.op, Some(operands(f, lanes)).filter(|args| is_worth(f, first, args))?),
        };
        let node = Node { op, args, lanes: count as u32, origins: Vec::new(), ..first.clone() };
        order.merge(f, &Vec::from_iter(lanes.iter().map(|lane| lane.node)), node)
    })
}

/// How many lanes from the start are distinct scalar nodes that one vector node could stand for.
fn alike(f: &Function, lanes: &[Ref]) -> usize {
    let Some(first) = lanes.first().map(|lane| &f.nodes[lane.node]) else { return 0 };
    if !first.op.is_lanewise() || first.object.is_some() || first.effect == Effect::Fixed {
        return 0;
    }
    let is_logic = matches!(first.op, Op::And | Op::Or);
    let is_other_test = |node: &Node| first.op == Op::Select && node.arg(0) != first.arg(0);
    let key =
        |node: &Node| (node.op, node.ty.with_sign(false), node.signed, node.is_precise, node.block, node.args.len());
    let is_alike = |(at, lane): &(usize, &Ref)| {
        let node = &f.nodes[lane.node];
        let mut pairs = first.op.operand_codes().zip(first.args.iter().zip(&node.args)).enumerate();
        (node.lanes, key(node), &node.data) == (1, key(first), &first.data)
            && !(f.dialect != Dialect::Dxc && is_logic || f.dialect == Dialect::Fxc && is_other_test(node))
            && !lanes.iter().take(*at).any(|earlier| earlier == *lane)
            && pairs.all(|(at, (code, (a, b)))| match code {
                "T" | "A" => {
                    first.op == Op::Phi || f.ty(first.arg(at)).with_sign(false) == f.ty(node.arg(at)).with_sign(false)
                }
                _ => a == b,
            })
    };
    lanes.iter().enumerate().take_while(is_alike).count()
}

/// How much two values look like lanes of one vector.
fn affinity(f: &Function, a: Ref, b: Ref, depth: u32) -> u32 {
    let (x, y) = (&f.nodes[a.node], &f.nodes[b.node]);
    if a.node == b.node {
        return 64;
    }
    if x.op != y.op {
        return 0;
    }
    if x.op == Op::Constant || x.op == Op::Phi && x.block == y.block {
        return 48;
    }
    if depth == 0 || x.lanes > 1 || y.lanes > 1 || !x.op.is_lanewise() {
        return 8;
    }
    let pair = |i, j| affinity(f, x.arg(i), y.arg(j), depth - 1);
    let straight = if x.args.len() > 1 { pair(0, 0) + pair(1, 1) } else { 2 * pair(0, 0) };
    12 + straight.max(if x.op.is_commutative() { pair(0, 1) + pair(1, 0) } else { 0 }) * 3 / 8
}

/// The operands that the merged node would have.
fn operands(f: &Function, lanes: &[Ref]) -> Vec<Vec<Ref>> {
    let first = &f.nodes[lanes.first().map_or(0, |lane| lane.node)];
    let mut args = first.args.clone();
    for node in lanes.iter().skip(1).map(|lane| &f.nodes[lane.node]) {
        let pair = |i, j| affinity(f, first.arg(i), node.arg(j), 2);
        let is_swapped = first.op.is_commutative() && pair(0, 1) + pair(1, 0) > pair(0, 0) + pair(1, 1);
        for (at, (arg, code)) in args.iter_mut().zip(first.op.operand_codes()).enumerate() {
            arg.extend(matches!(code, "T" | "A").then(|| node.arg(if is_swapped && at < 2 { 1 - at } else { at })));
        }
    }
    args
}

/// What an operand would be.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// One scalar, or constants.
    Neutral,
    Vector,
    /// It would have to be put together.
    Pieces,
}

fn fit(f: &Function, lanes: &[Ref], depth: u32) -> Fit {
    let first = lanes.first().copied().unwrap_or_default();
    let is_literal = |lane: &Ref| matches!(f.nodes[lane.node].op, Op::Constant | Op::Undefined);
    if lanes.iter().all(|&lane| lane == first) || lanes.iter().all(is_literal) {
        return Fit::Neutral;
    }
    if lanes.iter().all(|lane| lane.node == first.node) {
        return Fit::Vector;
    }
    if alike(f, lanes) < lanes.len() {
        return Fit::Pieces;
    }
    let node = &f.nodes[first.node];
    let is_vector =
        depth == 0 || node.op == Op::Phi || cross(f, lanes).is_some() || gains(f, &operands(f, lanes), depth - 1);
    if is_vector { Fit::Vector } else { Fit::Pieces }
}

fn gains(f: &Function, args: &[Vec<Ref>], depth: u32) -> bool {
    let fits: Vec<Fit> = args.iter().map(|lanes| fit(f, lanes, depth)).collect();
    let count = |wanted| fits.iter().filter(|&&fit| fit == wanted).count();
    // One operation on pieces is still shorter than one for each piece, unless they have nothing in common.
    let is_shared =
        args.len() == 1 || args.iter().any(|lanes| lanes.windows(2).all(|pair| pair.first() == pair.last()));
    count(Fit::Pieces) == 0 || count(Fit::Pieces) == 1 && (count(Fit::Vector) > 0 || is_shared)
}

fn is_worth(f: &Function, first: &Node, args: &[Vec<Ref>]) -> bool {
    let is_small = !matches!(&first.data, Data::Blocks(blocks) if blocks.len() > 256);
    first.effect < Effect::Write && if first.op == Op::Phi { is_small } else { gains(f, args, DEPTH) }
}

/// The two vectors whose cross product three lanes are.
fn cross(f: &Function, lanes: &[Ref]) -> Option<Vec<Vec<Ref>>> {
    let [x, y, z] = <[Ref; 3]>::try_from(lanes).ok()?.map(|lane| f.matching::<2>(lane, Op::Subtract));
    let (x, y, z) = (x?, y?, z?);
    let first = &f.nodes[lanes.first()?.node];
    if first.is_precise || !first.ty.is_float() || first.ty.bits() == 64 {
        return None;
    }
    let other = |product, factor| f.either(product, Op::Multiply).find(|pair| pair.0 == factor).map(|pair| pair.1);
    f.either(x[0], Op::Multiply).find_map(|(ay, bz)| {
        f.either(x[1], Op::Multiply).find_map(|(az, by)| {
            let (bx, ax) = (other(y[0], az)?, other(y[1], bz)?);
            (other(z[0], ax)? == by && other(z[1], ay)? == bx).then(|| vec![vec![ax, ay, az], vec![bx, by, bz]])
        })
    })
}
