//! A function's nodes and blocks, and how to add to them.

use std::{collections::HashMap, mem::take};

use super::{Arena, Effect, Member, Op, Scalar, Subject, Touch, Type};

/// One lane of a node, or the whole of an object or a matrix. The default is an undefined value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref {
    pub node: usize,
    pub lane: u32,
}

impl Ref {
    pub const WHOLE: u32 = u32::MAX;

    pub fn at(self, lane: u32) -> Self {
        Self { lane, ..self }
    }

    pub fn whole(self) -> Self {
        self.at(Self::WHOLE)
    }

    pub fn lanes(self, count: u32) -> Vec<Self> {
        (0..count).map(|lane| self.at(lane)).collect()
    }
}

/// What an operation needs besides its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Data {
    #[default]
    None,
    /// A constant's.
    Bits(u64),
    Variable(usize),
    /// A struct, and a position in it.
    Member(usize, usize),
    /// Those that a store writes, or a swizzle takes.
    Lanes(Vec<u32>),
    /// Where each operand of a phi comes from.
    Blocks(Vec<usize>),
    /// The value for each successor of a switch but the first, which is the default.
    Cases(Vec<u64>),
    Function(usize),
    Name(&'static str),
    /// A spelling that was put together, or the name of what cannot be expressed.
    Text(String),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub op: Op,
    pub data: Data,
    pub args: Vec<Vec<Ref>>,
    pub ty: Scalar,
    pub lanes: u32,
    /// 0 unless it is a matrix, whose lanes go row by row.
    pub rows: u32,
    /// Whether it takes its integer operands as signed. `None` if that makes no difference.
    pub signed: Option<bool>,
    pub effect: Effect,
    /// Whether the compiler may not rearrange it.
    pub is_precise: bool,
    pub block: usize,
    /// The instructions that it came from, by their positions in the whole program.
    pub origins: Vec<usize>,
    /// What the source called it.
    pub name: Option<String>,
    /// The type of an object that needs a variable.
    pub object: Option<Type>,
}

impl Node {
    pub fn new(op: Op, ty: Scalar, args: Vec<Vec<Ref>>) -> Self {
        Self { op, ty, args, lanes: 1, effect: op.row().effect, ..Self::default() }
    }

    /// One whose operands are single lanes.
    pub fn scalar(op: Op, ty: Scalar, args: &[Ref]) -> Self {
        Self::new(op, ty, args.iter().map(|&arg| vec![arg]).collect())
    }

    pub fn with(self, data: Data) -> Self {
        Self { data, ..self }
    }

    pub fn wide(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub fn signed(self, is_signed: bool) -> Self {
        let is_shared = self.op.row().result == "T";
        Self { signed: Some(is_signed), ty: if is_shared { self.ty.with_sign(is_signed) } else { self.ty }, ..self }
    }

    /// The first lane of an operand.
    pub fn arg(&self, position: usize) -> Ref {
        self.args.get(position).and_then(|lanes| lanes.first()).copied().unwrap_or_default()
    }

    /// The node of each run of lanes in its operands.
    pub fn operands(&self) -> impl Iterator<Item = usize> {
        let runs = self.args.iter().flat_map(|lanes| lanes.chunk_by(|a, b| a.node == b.node));
        runs.filter_map(|run| Some(run.first()?.node))
    }
}

/// What the source asked the compiler to do with a branch or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    Loop,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// In the order in which they run. Phis come first, and the last one leaves the block.
    pub nodes: Vec<usize>,
    pub successors: Vec<usize>,
    pub hint: Hint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// The entry at this position.
    Entry(usize),
    /// The patch constant function of that entry.
    Patch(usize),
    Exported,
    #[default]
    Internal,
    /// Another library defines it.
    Declared,
}

/// The HLSL that a function is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// DXC's 2021.
    #[default]
    Dxc,
    /// What FXC and DXC both take. They disagree on `?:`, `&&` and `||` for vectors, and on skipping their operands.
    Fxc,
    /// FXC's for Direct3D 9, which has no unsigned integers.
    Direct3D9,
}

/// What makes two nodes the same.
type Identity = (Op, Data, Vec<Vec<Ref>>, (Scalar, u32, u32, Option<bool>, bool), Option<Type>, [usize; 2]);

#[derive(Clone, Default)]
pub struct Function {
    /// Its name, and what it returns.
    pub declared: Member,
    pub role: Role,
    pub dialect: Dialect,
    pub parameters: Vec<usize>,
    /// The first is the undefined value.
    pub nodes: Arena<Node>,
    /// In reverse postorder, so each comes after those that dominate it.
    pub blocks: Arena<Block>,
    /// The block that nodes are added to.
    pub cursor: usize,
    /// The instruction that they come from.
    pub origin: Option<usize>,
    /// In the order in which they were noted.
    pub touches: Vec<Touch>,
    /// The component that a value was read from.
    pub(super) sources: HashMap<Ref, Subject>,
    writes: usize,
    /// SipHash, the usual hasher, would take a seventh of a decompilation here.
    known: HashMap<Identity, usize, foldhash::fast::RandomState>,
}

impl Function {
    pub fn new(blocks: usize) -> Self {
        Self { nodes: Arena::filled(1), blocks: Arena::filled(blocks), ..Self::default() }
    }

    /// Adds a node to the end of the current block, unless an equal one can stand for it.
    pub fn add(&mut self, mut node: Node) -> Ref {
        self.touch_operands(&node);
        let scope = match node.effect {
            Effect::Write => None,
            _ if node.op == Op::Phi => None,
            Effect::Fixed => Some([usize::MAX; 2]),
            Effect::Pure => Some([self.cursor, usize::MAX]),
            Effect::Read | Effect::Convergent => Some([self.cursor, self.writes]),
        };
        let (lane, fresh) = (if node.ty == Scalar::Object { Ref::WHOLE } else { 0 }, self.nodes.len());
        let id = scope.map_or(fresh, |scope| {
            let shape = (node.ty, node.lanes, node.rows, node.signed, node.is_precise);
            let identity = (node.op, node.data.clone(), node.args.clone(), shape, node.object.clone(), scope);
            *self.known.entry(identity).or_insert(fresh)
        });
        let origin = self.origin.filter(|_| node.op != Op::Constant && node.op != Op::Variable);
        if id == fresh {
            node.block = self.cursor;
            self.nodes.add(node);
            self.place(id);
        }
        let origins = &mut self.nodes[id].origins;
        origins.extend(origin.filter(|origin| origins.last() != Some(origin)));
        Ref { node: id, lane }
    }

    fn place(&mut self, id: usize) {
        if self.nodes[id].effect != Effect::Fixed {
            self.blocks[self.cursor].nodes.push(id);
        }
        self.writes += usize::from(self.nodes[id].effect == Effect::Write);
    }

    pub fn apply(&mut self, op: Op, ty: Scalar, args: &[Ref]) -> Ref {
        self.add(Node::scalar(op, ty, args))
    }

    /// A constant integer has no sign of its own.
    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Ref {
        self.add(Node::scalar(Op::Constant, ty.with_sign(false), &[]).with(Data::Bits(ty.wrap(bits))))
    }

    pub fn real(&mut self, ty: Scalar, value: f64) -> Ref {
        self.constant(ty, ty.nearest(value))
    }

    pub fn variable(&mut self, id: usize) -> Ref {
        self.add(Node::scalar(Op::Variable, Scalar::Object, &[]).with(Data::Variable(id)))
    }

    pub fn ty(&self, value: Ref) -> Scalar {
        self.nodes[value.node].ty
    }

    /// The bits of a constant.
    pub fn bits(&self, value: Ref) -> Option<u64> {
        if let Data::Bits(bits) = self.nodes[value.node].data { Some(bits) } else { None }
    }

    pub fn integer(&self, value: Ref) -> Option<i64> {
        let ty = self.ty(value);
        self.bits(value).filter(|_| !ty.is_float()).map(|bits| ty.signed(bits))
    }

    pub fn float(&self, value: Ref) -> Option<f64> {
        let ty = self.ty(value);
        self.bits(value).filter(|_| ty.is_float()).map(|bits| ty.real(bits))
    }

    pub fn is_undefined(&self, value: Ref) -> bool {
        self.nodes[value.node].op == Op::Undefined
    }

    /// The operands of a scalar node with this operation.
    pub fn matching<const N: usize>(&self, value: Ref, op: Op) -> Option<[Ref; N]> {
        let node = &self.nodes[value.node];
        (node.op == op && node.lanes == 1 && node.args.len() == N).then(|| std::array::from_fn(|at| node.arg(at)))
    }

    /// The operands of a commutative one, in both orders.
    pub fn either(&self, value: Ref, op: Op) -> impl Iterator<Item = (Ref, Ref)> + use<> {
        self.matching(value, op).into_iter().flat_map(|[a, b]| [(a, b), (b, a)])
    }

    /// Visits each node in a block that a node needs, through any that are fixed.
    pub fn needs(&self, id: usize, visit: &mut impl FnMut(usize)) {
        for operand in self.nodes[id].operands() {
            if self.nodes[operand].effect == Effect::Fixed { self.needs(operand, visit) } else { visit(operand) }
        }
    }

    /// Offers each scalar node to a rule, which may add nodes before it and give a value that takes its place.
    pub fn rewrite(&mut self, mut rule: impl FnMut(&mut Self, Ref) -> Option<Ref>) {
        let mut replaced: Arena<Option<Ref>> = Arena::filled(self.nodes.len());
        let follow = |node: &mut Node, replaced: &Arena<Option<Ref>>| {
            node.args.iter_mut().flatten().for_each(|lane| *lane = replaced[lane.node].unwrap_or(*lane));
        };
        self.known.retain(|identity, _| identity.5 == [usize::MAX; 2]);
        self.origin = None;
        for block in self.blocks.ids() {
            self.cursor = block;
            for id in take(&mut self.blocks[block].nodes) {
                follow(&mut self.nodes[id], &replaced);
                let (value, node) = (Ref { node: id, lane: 0 }, &self.nodes[id]);
                let is_offered = node.lanes == 1 && node.rows == 0 && node.effect == Effect::Pure;
                match is_offered.then(|| rule(self, value)).flatten().filter(|new| new.node != id) {
                    Some(new) => {
                        replaced[id] = Some(new);
                        let name = self.nodes[id].name.take();
                        self.nodes[new.node].name = self.nodes[new.node].name.take().or(name);
                    }
                    None => self.place(id),
                }
            }
        }
        // A phi may have been replaced by what was replaced later.
        for id in replaced.ids().rev() {
            replaced[id] =
                replaced[id].and_then(|new| std::iter::successors(Some(new), |at| replaced[at.node]).take(64).last());
        }
        self.nodes.iter_mut().for_each(|node| follow(node, &replaced));
        self.sweep(replaced.iter().map(|new| new.map(|new| new.node)).collect());
    }

    /// Drops what no write needs. Its origins go to its heir, or to that of what used it.
    pub fn sweep(&mut self, mut heirs: Arena<Option<usize>>) {
        let mut is_live: Arena<bool> = Arena::filled(self.nodes.len());
        let placed = self.blocks.iter().flat_map(|block| &block.nodes).copied();
        let mut pending: Vec<usize> = placed.filter(|&id| self.nodes[id].effect == Effect::Write).collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_live[id], true) {
                pending.extend(self.nodes[id].operands());
            }
        }
        self.blocks.iter_mut().for_each(|block| block.nodes.retain(|&id| is_live[id]));
        self.known.retain(|_, id| is_live[*id]);
        for id in self.nodes.ids().skip(1).rev().filter(|&id| !is_live[id]) {
            let node = take(&mut self.nodes[id]);
            if let Some(heir) = heirs[id].filter(|&heir| is_live[heir] && id < heirs.len()) {
                node.operands().for_each(|operand| heirs[operand] = heirs[operand].or(Some(heir)));
                self.nodes[heir].origins.extend(node.origins);
            }
        }
    }
}
