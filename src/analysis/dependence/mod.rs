//! What each output of the typed program depends on, lane by lane: through values, [`memory`], calls and [`control`].
//!
//! It may name something that makes no difference, and misses nothing that does. Whether a pixel is discarded and how
//! many vertices are emitted count for every output.

mod control;
mod graph;
mod memory;

use std::collections::BTreeMap;

use self::{
    graph::Edges,
    memory::{Memory, Path},
};
pub use self::{graph::Graph, memory::Place};
use crate::{
    base::{
        Result,
        d3d::{ShaderKind, SignatureKind},
        limits::Budget,
    },
    model::{
        Shader,
        ir::{Arena, Data, Effect, Function, Module, Node, Op, Ref, Role, Scalar, Storage},
        program::Declared,
    },
};

pub struct Dependence {
    pub graph: Graph,
    /// For each function and node, the vertex that says that it has to run.
    pub runs: Arena<Arena<usize>>,
    pub places: Arena<Place>,
    /// The vertex of each lane of each element that is an output, and the one vertex of each UAV that is written and of
    /// each member of a payload.
    pub outputs: BTreeMap<Declared, Vec<usize>>,
    /// The place of each member of a payload.
    pub payloads: Vec<(Declared, usize)>,
}

/// A function's vertices, each as an offset from its first.
const IS_CALLED: usize = 0;
const RESULT: usize = 1;
/// What decides whether the outputs and writes count at all.
const FATE: usize = 2;

struct Builder<'a> {
    shader: &'a Shader,
    module: &'a Module,
    budget: &'a Budget,
    edges: Edges,
    memory: Memory,
    /// The first vertex of each function.
    functions: Arena<usize>,
    /// The vertex that depends on every barrier.
    barriers: usize,
    outputs: BTreeMap<Declared, Vec<usize>>,
}

/// A function that is being read.
struct Body<'a> {
    f: &'a Function,
    first: usize,
    /// A node has a vertex that says that it runs, one for its whole value, and perhaps one for each lane.
    runs: Arena<usize>,
    paths: Arena<Path>,
}

/// Whether the lanes of a node's value may depend on different things.
fn has_lanes(node: &Node) -> bool {
    let is_by_lane = node.op.is_lanewise() || matches!(node.op, Op::Load | Op::Copy | Op::Construct);
    is_by_lane && (2..=1024).contains(&node.lanes)
}

impl Body<'_> {
    fn value(&self, of: Ref) -> usize {
        let node = &self.f.nodes[of.node];
        self.runs[of.node] + if of.lane < node.lanes && has_lanes(node) { 2 + of.lane as usize } else { 1 }
    }

    fn whole(&self, id: usize) -> usize {
        self.runs[id] + 1
    }

    /// The vertex of the node that leaves a block.
    fn exit(&self, block: usize) -> usize {
        self.whole(self.f.blocks[block].nodes.last().copied().unwrap_or(0))
    }
}

impl Dependence {
    pub fn of(shader: &Shader, module: &Module, budget: &Budget) -> Result<Self> {
        let mut edges = Edges::default();
        let memory = Memory::new(shader, module, &mut edges, budget)?;
        let (functions, barriers) = (module.functions.iter().map(|_| edges.vertices(3)).collect(), edges.vertices(1));
        let mut builder =
            Builder { shader, module, budget, edges, memory, functions, barriers, outputs: BTreeMap::new() };
        builder.interface();
        let payloads = builder.payloads();
        let runs = module.functions.iter().enumerate().map(|(at, f)| builder.function(at, f)).collect::<Result<_>>()?;
        let (places, outputs) = (builder.memory.places, builder.outputs);
        Ok(Self { graph: builder.edges.finish(), runs, places, outputs, payloads })
    }
}

impl Builder<'_> {
    /// The vertices of an output's lanes. Nothing, if the subject is an input.
    fn output(&mut self, subject: Option<Declared>) -> Vec<usize> {
        let lanes = match subject {
            Some(Declared::Binding { .. } | Declared::Payload { .. }) => Some(1),
            Some(Declared::Element { entry, signature, element }) => {
                let own = self.shader.entries.get(entry).filter(|own| !own.reads(signature));
                own.and_then(|own| own.signature(signature).get(element)).map(|own| own.columns.clamp(1, 4) as usize)
            }
            _ => None,
        };
        let Some((subject, lanes)) = subject.zip(lanes) else { return Vec::new() };
        self.outputs.entry(subject).or_insert_with(|| (0..lanes).map(|_| self.edges.vertices(1)).collect()).clone()
    }

    /// Where an element starts in a value of so many lanes. In Direct3D 9 that has those before it in its register too.
    fn first_lane(&self, subject: Declared, lanes: u32) -> u32 {
        let Declared::Element { entry, signature, element } = subject else { return 0 };
        let own = self.shader.entries.get(entry).and_then(|own| own.signature(signature).get(element));
        own.filter(|own| lanes > own.columns).and_then(|own| own.column).unwrap_or(0)
    }

    /// Joins the outputs to the places that hold them.
    fn interface(&mut self) {
        let functions = || self.module.functions.iter();
        // A patch function is given the control points that its entry has made.
        let mut is_given: Arena<bool> = Arena::filled(self.memory.places.len());
        let given = functions().filter(|f| matches!(f.role, Role::Patch(_))).flat_map(|f| &f.parameters);
        given.for_each(|&id| is_given[self.memory.roots[id]] = true);
        let mut fates: Arena<Option<usize>> = Arena::filled(self.shader.entries.len());
        for (at, f) in functions().enumerate() {
            if let Role::Entry(entry) = f.role {
                fates[entry] = Some(self.functions[at] + FATE);
            }
        }
        for id in self.memory.places.ids() {
            let place = self.memory.places[id].clone();
            is_given[id] |= place.parent.is_some_and(|parent| is_given[parent]);
            if place.storage == Storage::GroupShared {
                self.edges.link(place.contents, self.barriers);
            }
            place.subjects.iter().for_each(|&subject| self.join(&place, subject, is_given[id], &fates));
        }
    }

    /// Makes an output of each member of a payload, which is the first parameter of the stages that have one.
    fn payloads(&mut self) -> Vec<(Declared, usize)> {
        let mut found = Vec::new();
        for (at, f) in self.module.functions.iter().enumerate() {
            let (Role::Entry(entry), Some(&first)) = (f.role, f.parameters.first()) else { continue };
            let stages = [ShaderKind::ANY_HIT, ShaderKind::CLOSEST_HIT, ShaderKind::MISS, ShaderKind::CALLABLE];
            if !self.shader.entries.get(entry).is_some_and(|own| stages.contains(&own.stage)) {
                continue;
            }
            for (member, place) in self.memory.places[self.memory.roots[first]].children.clone().into_iter().enumerate()
            {
                let subject = Declared::Payload { entry, member };
                for output in self.output(Some(subject)) {
                    self.edges.link(output, self.memory.places[place].all());
                    self.edges.link(output, self.functions[at] + FATE);
                }
                found.push((subject, place));
            }
        }
        found
    }

    fn join(&mut self, place: &Place, subject: Declared, is_given: bool, fates: &Arena<Option<usize>>) {
        let Declared::Element { entry, signature, .. } = subject else { return };
        for (lane, output) in (self.first_lane(subject, place.lanes)..).zip(self.output(Some(subject))) {
            let own = if lane < place.lanes { place.lane(lane) } else { place.all() };
            let is_read = is_given && signature == SignatureKind::Output;
            if is_read {
                self.edges.link(own, output)
            } else {
                self.edges.link(output, own)
            }
            fates[entry].into_iter().for_each(|fate| self.edges.link(output, fate));
        }
    }

    fn function(&mut self, at: usize, f: &Function) -> Result<Arena<usize>> {
        let vertices = |node: &Node| 2 + if has_lanes(node) { node.lanes as usize } else { 0 };
        let runs = f.nodes.iter().map(|node| self.edges.vertices(vertices(node))).collect();
        let body = Body { f, first: self.functions[at], runs, paths: self.memory.paths(f, self.budget)? };
        let blocks = self.edges.vertices(f.blocks.len());
        for (block, own) in f.blocks.iter().enumerate() {
            self.edges.link(blocks + block, body.first + IS_CALLED);
            own.nodes.iter().for_each(|&id| self.edges.link(body.runs[id], blocks + block));
        }
        for [block, decider] in control::deciders(f, self.budget)? {
            self.edges.link(blocks + block, body.exit(decider));
        }
        for id in f.nodes.ids().filter(|&id| f.nodes[id].op != Op::Undefined) {
            let before = self.edges.size();
            self.node(&body, at, id);
            self.budget.spend(4 * (self.edges.size() - before))?;
        }
        Ok(body.runs)
    }

    /// Makes a vertex depend on some values, and on all in those that are places.
    fn read<'r>(&mut self, body: &Body, from: usize, values: impl IntoIterator<Item = &'r Ref>) {
        for &value in values {
            self.edges.link(from, body.value(value));
            body.paths[value.node]
                .places
                .iter()
                .for_each(|&place| self.edges.link(from, self.memory.places[place].all()));
        }
    }

    /// Makes a place depend on a write. Without `lane`, all in it does.
    fn write(&mut self, body: &Body, place: usize, lane: Option<u32>, to: usize) {
        let own = &self.memory.places[place];
        if own.is_read_only {
            return;
        }
        self.edges.link(lane.map_or(own.contents, |lane| own.lane(lane)), to);
        let root =
            std::iter::successors(Some(own), |inner| Some(&self.memory.places[inner.parent?])).last().unwrap_or(own);
        if matches!(root.storage, Storage::Resource(_)) {
            for output in self.output(root.subjects.first().copied()) {
                self.edges.link(output, to);
                self.edges.link(output, body.first + FATE);
            }
        }
    }

    fn node(&mut self, body: &Body, function: usize, id: usize) {
        let (node, run, whole) = (&body.f.nodes[id], body.runs[id], body.whole(id));
        let lanes = Vec::from_iter(
            (0..if has_lanes(node) { node.lanes } else { 1 }).map(|lane| body.value(Ref { node: id, lane })),
        );
        for &lane in &lanes {
            self.edges.link(whole, lane);
            self.edges.link(lane, run);
        }
        let (all, first) = (|| node.args.iter().flatten(), node.arg(0));
        match node.op {
            // An address depends on its indices, and not on what lies there.
            Op::Member | Op::Index | Op::NodeRecord => all().for_each(|&arg| self.edges.link(whole, body.value(arg))),
            Op::Load => {
                self.edges.link(run, body.value(first));
                match self.memory.exact(&body.paths[first.node], node.lanes) {
                    Some(place) => (0..).zip(&lanes).for_each(|(at, &lane)| self.edges.link(lane, place.lane(at))),
                    None => self.read(body, run, all()),
                }
            }
            Op::Store => self.store(body, id),
            Op::Return => self.returned(body, function, id),
            Op::Emit | Op::Cut => self.edges.link(body.first + FATE, run),
            Op::Copy | Op::Construct if all().count() == lanes.len() => {
                lanes.iter().zip(all()).for_each(|(&lane, arg)| self.read(body, lane, [arg]));
            }
            op if op.is_lanewise() => {
                for (arg, code) in node.args.iter().zip(op.operand_codes()) {
                    if matches!(code, "T" | "A") && arg.len() == lanes.len() {
                        lanes.iter().zip(arg).for_each(|(&lane, arg)| self.read(body, lane, [arg]));
                    } else {
                        self.read(body, run, arg);
                    }
                }
            }
            _ => self.other(body, id),
        }
        if let Data::Blocks(sources) = &node.data {
            sources.iter().for_each(|&source| self.edges.link(run, body.exit(source)));
        }
    }

    fn store(&mut self, body: &Body, id: usize) {
        let (node, run) = (&body.f.nodes[id], body.runs[id]);
        let (path, values) = (&body.paths[node.arg(0).node], node.args.get(1).map_or(&[][..], Vec::as_slice));
        self.edges.link(run, body.value(node.arg(0)));
        let is_exact = self.memory.exact(path, node.lanes).is_some();
        match (&node.data, &path.places[..]) {
            (Data::Lanes(lanes), &[place])
                if is_exact && lanes.len() == values.len() && lanes.iter().all(|&lane| lane < node.lanes) =>
            {
                for (&lane, value) in lanes.iter().zip(values) {
                    let written = self.edges.vertices(1);
                    self.edges.link(written, run);
                    self.read(body, written, [value]);
                    self.write(body, place, Some(lane), written);
                }
            }
            _ => {
                self.read(body, body.whole(id), values);
                path.places.iter().for_each(|&place| self.write(body, place, None, body.whole(id)));
            }
        }
    }

    fn returned(&mut self, body: &Body, function: usize, id: usize) {
        let (values, whole) = (body.f.nodes[id].args.first().map_or(&[][..], Vec::as_slice), body.whole(id));
        self.read(body, whole, values);
        self.edges.link(body.first + RESULT, whole);
        // A variable that is returned is an output by itself.
        let is_value = values.iter().all(|&value| body.f.ty(value) != Scalar::Object);
        let Some(&subject) = self.module.subjects_of(&Data::Function(function)).first().filter(|_| is_value) else {
            return;
        };
        let lanes = body.f.nodes[id].lanes;
        for (lane, output) in (self.first_lane(subject, lanes) as usize..).zip(self.output(Some(subject))) {
            self.edges.link(output, body.runs[id]);
            self.edges.link(output, body.first + FATE);
            self.read(
                body,
                output,
                values.get(lane..=lane).filter(|_| values.len() == lanes as usize).unwrap_or(values),
            );
        }
    }

    /// A node whose whole result depends on all its operands.
    fn other(&mut self, body: &Body, id: usize) {
        let (node, whole) = (&body.f.nodes[id], body.whole(id));
        let places = || node.operands().flat_map(|operand| &body.paths[operand].places).copied();
        self.read(body, if has_lanes(node) { body.runs[id] } else { whole }, node.args.iter().flatten());
        match (node.op, &node.data) {
            (_, &Data::Function(callee))
                if self.module.functions.get(callee).is_some_and(|own| own.role != Role::Declared) =>
            {
                return self.call(body, id, callee);
            }
            (Op::Discard | Op::Clip | Op::SetMeshOutputCounts | Op::IgnoreHit | Op::AcceptHitAndEndSearch, _) => {
                self.edges.link(body.first + FATE, whole);
            }
            (Op::Fence | Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle, _) => {
                return self.edges.link(self.barriers, whole);
            }
            (Op::Unexpressed, _) => {
                // It may do anything, so all that the function gives depends on it.
                self.edges.link(body.first + FATE, whole);
            }
            _ => {}
        }
        if node.effect == Effect::Write {
            places().for_each(|place| self.write(body, place, None, whole));
        }
    }

    /// All calls of a function are taken for one.
    fn call(&mut self, body: &Body, id: usize, callee: usize) {
        let (node, whole, first) = (&body.f.nodes[id], body.whole(id), self.functions[callee]);
        self.edges.link(whole, first + RESULT);
        self.edges.link(first + IS_CALLED, body.runs[id]);
        self.edges.link(body.first + FATE, first + FATE);
        let parameters = self.module.functions.get(callee).map_or(&[][..], |own| &own.parameters);
        // A struct that is returned comes before them.
        let given = std::iter::repeat_n(None, node.args.len().saturating_sub(parameters.len()));
        for (arg, parameter) in node.args.iter().zip(given.chain(parameters.iter().map(Some))) {
            let inner =
                parameter.map(|&id| &self.memory.places[self.memory.roots[id]]).map(|own| (own.contents, own.all()));
            inner.into_iter().for_each(|(contents, _)| self.read(body, contents, arg));
            for &place in arg.iter().flat_map(|value| &body.paths[value.node].places) {
                self.write(body, place, None, whole);
                inner.into_iter().for_each(|(_, all)| self.write(body, place, None, all));
            }
        }
    }
}
