//! Which nodes are spelled where they are used, and which get a variable.

use super::moves::Move;
use crate::model::ir::{Arena, Data, Dialect, Effect, Function, Module, Op, Ref, Scalar, graph::Graph};

/// About so many characters make an expression too long to read.
const WIDEST: usize = 96;

#[derive(Default)]
pub struct Plan {
    pub is_inlined: Arena<bool>,
    pub is_used: Arena<bool>,
    /// Whether a node's variable is `precise`, which holds for all that it is computed from.
    pub is_precise: Arena<bool>,
}

/// Where an expression is evaluated.
#[derive(Clone, Copy, Default)]
struct Site {
    block: usize,
    /// How many writes come before it in its block.
    writes: usize,
    /// Whether some threads may skip it.
    is_conditional: bool,
}

/// `-x` and `!x` are no longer than a variable's name, so they are spelled at each use.
pub fn float_cheap_nodes(f: &mut Function) {
    let is_cheap = |f: &Function, id: usize| {
        let node = &f.nodes[id];
        let operand = &f.nodes[node.arg(0).node];
        match node.op {
            Op::Not | Op::Negate | Op::Bitcast => {
                node.name.is_none() && !node.is_precise && node.operands().count() == 1
            }
            Op::Resize => operand.ty == Scalar::Bool && node.lanes == 1,
            _ => false,
        }
    };
    let is_simple = |id: usize| {
        f.nodes[id].effect != Effect::Fixed && !is_cheap(f, id)
            || f.nodes[id].op == Op::Load && f.nodes[f.nodes[id].arg(0).node].op != Op::Index
    };
    let cheap = Vec::from_iter(f.nodes.ids().filter(|&id| is_cheap(f, id) && is_simple(f.nodes[id].arg(0).node)));
    cheap.into_iter().for_each(|id| f.nodes[id].effect = Effect::Fixed);
    f.blocks.iter_mut().for_each(|block| block.nodes.retain(|&id| f.nodes[id].effect != Effect::Fixed));
}

/// Visits each node in a block that an operand needs.
fn needs(f: &Function, lanes: &[Ref], visit: &mut impl FnMut(usize)) {
    for first in lanes.chunk_by(|a, b| a.node == b.node).filter_map(<[Ref]>::first) {
        if f.nodes[first.node].effect == Effect::Fixed { f.needs(first.node, visit) } else { visit(first.node) }
    }
}

pub fn plan(module: &Module, f: &Function, graph: &Graph, moves: &[Move], is_strict: bool) -> Plan {
    let count = f.nodes.len();
    let (mut uses, mut own, mut ends) =
        (Arena::<usize>::filled(count), Arena::<Site>::filled(count), Arena::<Site>::default());
    let mut plan =
        Plan { is_inlined: Arena::filled(count), is_used: Arena::filled(count), is_precise: Arena::filled(count) };
    let placed = || f.blocks.iter().flat_map(|block| &block.nodes).copied().filter(|&id| f.nodes[id].op != Op::Phi);
    for block in f.blocks.ids() {
        let mut site = Site { block, ..Site::default() };
        for &id in &f.blocks[block].nodes {
            own[id] = site;
            site.writes += usize::from(f.nodes[id].effect == Effect::Write);
        }
        ends.add(Site { writes: site.writes.saturating_sub(1), ..site });
    }
    let mut used = |operand: usize, is_by_precise: bool| {
        uses[operand] += 1;
        plan.is_precise[operand] |=
            !is_strict && !is_by_precise && f.nodes[operand].is_precise && f.nodes[operand].ty.is_float();
    };
    placed()
        .for_each(|id| f.needs(id, &mut |operand| used(operand, f.nodes[id].is_precise && f.nodes[id].ty.is_float())));
    moves.iter().for_each(|made| needs(f, &made.value, &mut |operand| used(operand, false)));

    let mut widths = Widths { module, f, of: Arena::filled(count) };
    for id in placed() {
        let node = &f.nodes[id];
        let is_value = node.object.is_none()
            && node.lanes <= 4
            && !node.op.row().spelling.contains("$R")
            && node.op != Op::Unexpressed;
        (plan.is_used[id], plan.is_inlined[id]) = (uses[id] > 0, uses[id] == 1 && is_value && !plan.is_precise[id]);
        while widths.measure(id, &plan.is_inlined) > WIDEST + if node.effect == Effect::Write { 40 } else { 0 } {
            let mut widest: Option<usize> = None;
            f.needs(id, &mut |operand| {
                widest = widest
                    .filter(|&other| !plan.is_inlined[operand] || widths.of[other] >= widths.of[operand])
                    .or(plan.is_inlined[operand].then_some(operand))
            });
            let Some(widest) = widest.filter(|&widest| widths.of[widest] > 12) else { break };
            plan.is_inlined[widest] = false;
        }
    }

    let mut sites: Arena<(Site, Op)> = Arena::filled(count);
    for made in moves {
        needs(f, &made.value, &mut |operand| {
            sites[operand] = (Site { is_conditional: made.edge.is_some(), ..ends[made.block] }, Op::Phi)
        });
    }
    for id in Vec::from_iter(placed()).into_iter().rev() {
        let (node, (site, user), here) = (&f.nodes[id], sites[id], own[id]);
        let is_near = site.block == here.block && site.writes == here.writes;
        plan.is_inlined[id] &= match node.effect {
            Effect::Fixed | Effect::Pure => graph.innermost[site.block] == graph.innermost[here.block],
            Effect::Read => is_near,
            Effect::Convergent => is_near && !site.is_conditional,
            Effect::Write => {
                f.dialect == Dialect::Dxc
                    && user == Op::Branch
                    && site.block == here.block
                    && site.writes == here.writes + 1
            }
        };
        let site = if plan.is_inlined[id] && node.effect != Effect::Write { site } else { here };
        for (position, lanes) in node.args.iter().enumerate() {
            let is_conditional =
                site.is_conditional || position > 0 && matches!(node.op, Op::Select | Op::And | Op::Or);
            needs(f, lanes, &mut |operand| sites[operand] = (Site { is_conditional, ..site }, node.op));
        }
    }
    plan
}

/// Estimates how long each node's text is.
struct Widths<'a> {
    module: &'a Module,
    f: &'a Function,
    of: Arena<usize>,
}

impl Widths<'_> {
    fn measure(&mut self, id: usize, is_inlined: &Arena<bool>) -> usize {
        self.of[id] = self.text(id, is_inlined);
        self.of[id]
    }

    fn text(&self, id: usize, is_inlined: &Arena<bool>) -> usize {
        let node = &self.f.nodes[id];
        let own = match &node.data {
            Data::Variable(variable) => self.module.variables[*variable].declared.name.len(),
            Data::Member(owner, position) => {
                self.module.structs[*owner].members.get(*position).map_or(0, |member| member.name.len())
            }
            Data::Bits(bits) => {
                if bits.trailing_zeros() > 19 || *bits < 1000 {
                    2
                } else {
                    7
                }
            }
            Data::Name(name) => name.len(),
            Data::Text(name) => name.len(),
            _ if node.op == Op::Load => return self.text(node.arg(0).node, is_inlined) + usize::from(node.lanes > 1),
            _ => node.op.row().spelling.len().saturating_sub(4),
        };
        let operand = |id: usize| match self.f.nodes[id].effect {
            Effect::Fixed => self.text(id, is_inlined),
            _ if is_inlined[id] => self.of[id] + 1,
            _ => 8,
        };
        let constructors = node.args.iter().filter(|lanes| {
            lanes.windows(2).any(|pair| pair.first().map(|lane| lane.node) != pair.last().map(|lane| lane.node))
        });
        own.min(40) + 1 + 8 * constructors.count() + node.operands().map(operand).sum::<usize>()
    }
}
