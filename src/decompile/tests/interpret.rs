//! Runs a function on made-up inputs.
//!
//! An unwritten place, a texture, a wave and whatever else has no meaning in [`arithmetic`] answers with a hash of the
//! seed and of its integer operands, which its float operands bend smoothly. So rounding changes an answer little.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    mem::take,
};

use super::{
    arithmetic::{self, Lane},
    trace::{Event, Path, Trace, Value},
};
use crate::model::ir::{Arena, Data, Effect, Function, Node, Op, Ref, Scalar, Storage, Variable};

/// A run is stopped after so many blocks.
const MOST_BLOCKS: usize = 1000;

struct Machine<'f> {
    f: &'f Function,
    variables: &'f Arena<Variable>,
    seed: u64,
    /// The lanes of each node that has run.
    values: Vec<Option<Vec<Value>>>,
    memory: BTreeMap<Path, Value>,
    /// What has been stored since the last event.
    stored: BTreeMap<Path, Value>,
    /// What was read of the parameters. Only an event that is given one can change it.
    given: BTreeMap<Path, Value>,
    trace: Trace,
}

/// Panics if a node is used before it has run, or has other lanes than it says.
pub fn run(f: &Function, variables: &Arena<Variable>, seed: u64) -> Trace {
    let (memory, stored, given, trace) = Default::default();
    let mut machine = Machine { f, variables, seed, values: vec![None; f.nodes.len()], memory, stored, given, trace };
    let mut edge = Some((0, 0));
    for _ in 0..MOST_BLOCKS {
        let Some((from, block)) = edge else { break };
        edge = machine.block(from, block).map(|next| (block, next));
    }
    if edge.is_some() {
        machine.record(&Node::default(), Vec::new());
    }
    machine.trace
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// Where a lane lies. Zeros at the end are dropped, so that `v[1]` and the second lane of `v` are one place.
fn cell(place: &[u64], node: &Node, lane: u32) -> Path {
    let steps = node.lanes.checked_div(node.rows).map_or([lane, 0], |columns| [lane / columns, lane % columns]);
    let mut path = [place, &steps.map(u64::from)].concat();
    while path.pop_if(|step| *step == 0).is_some() {}
    path
}

fn values(lanes: &[Lane]) -> Vec<Value> {
    lanes.iter().map(|lane| lane.1.clone()).collect()
}

impl Machine<'_> {
    /// Gives the block that comes next.
    fn block(&mut self, from: usize, id: usize) -> Option<usize> {
        let (f, block) = (self.f, &self.f.blocks[id]);
        let (phis, rest) =
            block.nodes.split_at(block.nodes.iter().take_while(|&&id| f.nodes[id].op == Op::Phi).count());
        let taken = Vec::from_iter(phis.iter().map(|&phi| {
            let Node { data: Data::Blocks(blocks), args, .. } = &f.nodes[phi] else { panic!("a phi has no blocks") };
            values(&self.operand(&args[blocks.iter().position(|&block| block == from).unwrap()]))
        }));
        phis.iter().zip(taken).for_each(|(&phi, lanes)| self.values[phi] = Some(lanes));
        rest.iter().for_each(|&id| self.values[id] = None);
        for &id in rest {
            let (node, args) = (&f.nodes[id], self.operands(&f.nodes[id]));
            let first = args.first().map(|lanes| &lanes[0]);
            match (node.op, &node.data) {
                (Op::Jump, _) => return Some(block.successors[0]),
                (Op::Branch, _) => return Some(block.successors[usize::from(first?.1.bits()? == 0)]),
                (Op::Switch, Data::Cases(cases)) => {
                    let (ty, selector) = (first?.0, first?.1.bits()?);
                    let case = cases.iter().position(|&case| ty.wrap(case) == selector);
                    return Some(block.successors[case.map_or(0, |at| at + 1)]);
                }
                (Op::Return | Op::Unreachable, _) => {
                    self.end(node, values(&args.concat()));
                    return None;
                }
                (Op::Store, Data::Lanes(lanes)) => {
                    let Value::Object(place) = &first?.1 else { return None };
                    assert_eq!(lanes.len(), args[1].len(), "a store has other lanes than values");
                    for (&lane, (_, value)) in lanes.iter().zip(&args[1]) {
                        let path = cell(place, node, lane);
                        if self.given.get(&path) != Some(value) || self.memory.contains_key(&path) {
                            self.memory.insert(path.clone(), value.clone());
                            self.stored.insert(path, value.clone());
                        }
                    }
                }
                _ => {
                    assert_ne!(node.op, Op::Phi, "a phi is not at the start of its block");
                    let lanes = self.compute(node, &args);
                    if let (Op::Load, Some((_, Value::Object(place)))) = (node.op, first)
                        && f.parameters.iter().any(|&id| id as u64 + 1 == place[0])
                    {
                        self.given.extend((0..).map(|lane| cell(place, node, lane)).zip(lanes.clone()));
                    }
                    self.values[id] = Some(lanes);
                    if node.effect == Effect::Write {
                        self.record(node, values(&args.concat()));
                    }
                }
            }
        }
        panic!("block {id} has no exit")
    }

    fn record(&mut self, node: &Node, operands: Vec<Value>) {
        let stored = take(&mut self.stored);
        self.given.retain(|path, _| !operands.iter().any(|it| matches!(it, Value::Object(it) if it[0] == path[0])));
        self.trace.events.push(Event { stored, op: node.op, data: node.data.clone(), operands });
    }

    /// Of the function's own memory, only what it returns can still be seen.
    fn end(&mut self, node: &Node, mut returned: Vec<Value>) {
        if let [Value::Object(place)] = &returned[..] {
            returned = match node.ty {
                Scalar::Object | Scalar::Void => {
                    let members = self.memory.iter().filter(|pair| pair.0.starts_with(place));
                    members.flat_map(|(path, value)| [Value::Object(path.clone()), value.clone()]).collect()
                }
                _ => self.load(place, node),
            };
        }
        let is_own = |root: u64| {
            let id = usize::try_from(root - 1).ok().filter(|id| self.variables.ids().contains(id));
            id.is_some_and(|id| self.variables[id].storage == Storage::Local)
        };
        self.stored.retain(|path, _| !is_own(path[0]));
        self.record(node, returned);
        self.trace.has_ended = true;
    }

    fn operands(&self, node: &Node) -> Vec<Vec<Lane>> {
        node.args.iter().map(|lanes| self.operand(lanes)).collect()
    }

    fn operand(&self, lanes: &[Ref]) -> Vec<Lane> {
        let mut all = Vec::new();
        for run in lanes.chunk_by(|a, b| a.node == b.node) {
            let node = &self.f.nodes[run[0].node];
            let given = match &self.values[run[0].node] {
                _ if node.op == Op::Undefined => {
                    assert_eq!(run[0].node, 0, "a node that was dropped is used");
                    all.extend(run.iter().map(|_| (node.ty, Value::Undefined)));
                    continue;
                }
                _ if node.effect == Effect::Fixed => &self.compute(node, &self.operands(node)),
                Some(given) => given,
                None => panic!("{:?} is used before it has run", node.op),
            };
            for lane in run.iter().map(|lane| lane.lane) {
                let taken = if lane == Ref::WHOLE { &given[..] } else { &given[lane as usize..=lane as usize] };
                all.extend(taken.iter().map(|value| (node.ty, value.clone())));
            }
        }
        all
    }

    fn compute(&self, node: &Node, args: &[Vec<Lane>]) -> Vec<Value> {
        let all = || values(&args.concat());
        let inside = |place: &Path, steps: &[u64]| vec![Value::Object([place, steps].concat())];
        match (node.op, &node.data, args.first().and_then(|lanes| lanes.first()).map(|lane| &lane.1)) {
            (Op::Constant, &Data::Bits(bits), _) if node.ty.is_float() => vec![Value::Real(node.ty, bits)],
            (Op::Constant, &Data::Bits(bits), _) => vec![Value::Bits(bits)],
            (Op::Variable, &Data::Variable(id), _) => vec![Value::Object(vec![id as u64 + 1])],
            (Op::Member, &Data::Member(_, position), Some(Value::Object(place))) => inside(place, &[position as u64]),
            (Op::Index, _, Some(first)) => match (first, args[1][0].1.bits()) {
                (Value::Object(place), Some(index)) => inside(place, &[index]),
                (_, index) => {
                    vec![index.and_then(|at| args[0].get(at as usize)).map_or(Value::Undefined, |x| x.1.clone())]
                }
            },
            (Op::Load, _, Some(Value::Object(place))) => self.load(place, node),
            (Op::Load, _, Some(lane)) => vec![lane.clone(); node.lanes as usize],
            (Op::Copy | Op::Construct | Op::NonUniform, ..) => all(),
            (Op::SplitDouble, _, Some(&Value::Real(_, bits))) => {
                [bits & 0xffff_ffff, bits >> 32].map(Value::Bits).into()
            }
            (op, ..) if op.is_lanewise() => (0..node.lanes).map(|lane| self.lane(node, args, lane)).collect(),
            _ => {
                let rows = [0, 1].map(|at| node.arg(at));
                let rows =
                    rows.map(|arg| if arg.lane == Ref::WHOLE { self.f.nodes[arg.node].rows as usize } else { 0 });
                let exact = arithmetic::geometric(node, args, rows);
                let exact = exact.inspect(|lanes| assert_eq!(lanes.len(), node.lanes as usize, "{:?}", node.op));
                exact.unwrap_or_else(|| (0..node.lanes).map(|lane| self.opaque(node, lane, &all())).collect())
            }
        }
    }

    fn lane(&self, node: &Node, args: &[Vec<Lane>], lane: u32) -> Value {
        let own = args.iter().zip(node.op.operand_codes()).flat_map(|(lanes, code)| {
            if !matches!(code, "T" | "A") {
                return &lanes[..];
            }
            assert_eq!(lanes.len(), node.lanes as usize, "an operand of {:?} has other lanes than it", node.op);
            &lanes[lane as usize..=lane as usize]
        });
        let own = Vec::from_iter(own.cloned());
        arithmetic::lanewise(node, &own).unwrap_or_else(|| self.opaque(node, 0, &values(&own)))
    }

    fn load(&self, place: &[u64], node: &Node) -> Vec<Value> {
        // Any event may have written to it.
        let age = if node.effect == Effect::Read { self.trace.events.len() } else { 0 };
        let lane = |path: Path| match self.memory.get(&path) {
            Some(value) => value.clone(),
            None => self.make_up(node.ty, hash((self.seed, path, age)), 0.0),
        };
        (0..node.lanes).map(|at| lane(cell(place, node, at))).collect()
    }

    fn opaque(&self, node: &Node, lane: u32, operands: &[Value]) -> Value {
        let state = match node.effect {
            Effect::Fixed | Effect::Pure => [0; 2],
            Effect::Convergent => [self.trace.events.len(), node.block],
            Effect::Read | Effect::Write => [self.trace.events.len(), self.stored.len()],
        };
        let (mut key, mut bend) = (hash((self.seed, node.op, &node.data, lane, state)), 0.0);
        for (position, operand) in operands.iter().enumerate() {
            match *operand {
                Value::Undefined => return Value::Undefined,
                Value::Bits(bits) => key = hash((key, bits)),
                Value::Object(ref place) => key = hash((key, place)),
                Value::Real(ty, bits) if ty.real(bits).is_nan() => {}
                Value::Real(ty, bits) => bend += ty.real(bits).atan() / (position as f64 + 1.0).sqrt(),
            }
        }
        // A pass may choose the sign of the result.
        self.make_up(node.ty.with_sign(false), key, bend)
    }

    /// Integers are small, so that loops end. With an even seed nothing is negative, so that fewer results are NaN.
    fn make_up(&self, ty: Scalar, key: u64, bend: f64) -> Value {
        let turns = (key >> 11) as f64 / (1u64 << 53) as f64 + bend / 4.0;
        let share = (turns.rem_euclid(1.0) * 2.0 - 1.0).abs();
        let low = -((self.seed % 2) as f64);
        match ty {
            Scalar::Void | Scalar::Object => Value::Object(vec![key | 1 << 63]),
            Scalar::Bool => Value::Bits((share < 0.5).into()),
            Scalar::Float(_) => Value::of(ty, low + share * (1.5 - low)),
            Scalar::Int(_) => Value::Bits(ty.wrap((share * 8.0 + low * 3.0).floor() as i64 as u64)),
            Scalar::Uint(_) => Value::Bits((share * 8.0) as u64),
        }
    }
}
