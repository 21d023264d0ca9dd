//! The places that code reads and writes: each variable, and each member in it.
//!
//! The elements of an array are one place, and a read depends on every write to its place, whether that comes earlier or
//! not. Two bindings are taken for different memory.

use super::graph::Edges;
use crate::{
    base::{
        Result,
        d3d::ResourceClass,
        limits::{Budget, deeper},
    },
    model::{
        Shader,
        ir::{Arena, Data, Function, Module, Op, Scalar, Storage, Type},
        program::Declared,
    },
};

/// The lanes of a longer vector are not told apart.
const MOST_LANES: u32 = 16;

/// The place that stands for all descriptors of the heaps.
pub const HEAP: usize = 0;

#[derive(Clone, Debug, Default)]
pub struct Place {
    /// Its variable or member. [`HEAP`] has neither.
    pub item: Data,
    pub subjects: Vec<Declared>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// That of its variable.
    pub storage: Storage,
    pub is_read_only: bool,
    /// The lanes that are told apart.
    pub lanes: u32,
    /// How many indices lead from it to a single value.
    indices: u32,
    /// The vertex that any read of it depends on: what is written to it as a whole, or lies there from the start.
    pub contents: usize,
}

impl Place {
    /// The vertex that depends on all in it.
    pub fn all(&self) -> usize {
        self.contents + 1
    }

    pub fn lane(&self, lane: u32) -> usize {
        self.contents + 2 + lane as usize
    }
}

/// Where an object may lie.
#[derive(Clone, Default)]
pub struct Path {
    pub places: Vec<usize>,
    /// How many indices follow the last member. `None` if the object is only known to be somewhere in the places.
    indices: Option<u32>,
}

pub struct Memory {
    pub places: Arena<Place>,
    /// The place of each variable.
    pub roots: Arena<usize>,
}

impl Memory {
    pub fn new(shader: &Shader, module: &Module, edges: &mut Edges, budget: &Budget) -> Result<Self> {
        let mut memory = Self { places: Arena::default(), roots: Arena::default() };
        memory.add(module, Place { storage: Storage::Heap, ..Place::default() }, 0, edges, budget)?;
        for (id, variable) in module.variables.iter().enumerate() {
            let is_read_only = match variable.storage {
                Storage::Resource(at) => {
                    shader.bindings.get(at).is_some_and(|own| own.resource.class != ResourceClass::Uav)
                }
                storage => matches!(storage, Storage::Block(_) | Storage::Constant | Storage::Uniform),
            };
            let place = Place { item: Data::Variable(id), storage: variable.storage, is_read_only, ..Place::default() };
            let root =
                if variable.storage == Storage::Heap { HEAP } else { memory.add(module, place, 0, edges, budget)? };
            memory.roots.add(root);
        }
        Ok(memory)
    }

    fn add(
        &mut self,
        module: &Module,
        mut place: Place,
        depth: u32,
        edges: &mut Edges,
        budget: &Budget,
    ) -> Result<usize> {
        budget.spend(size_of::<Place>())?;
        let mut ty = module.item(&place.item).map_or(&Type::Void, |declared| &declared.ty);
        while let Type::Array(.., element) | Type::Object(_, element, _) = ty {
            (ty, place.indices) = (element, place.indices + 1);
        }
        place.lanes = if let Type::Numeric(of) = ty
            && of.lanes() <= MOST_LANES
        {
            of.lanes()
        } else {
            0
        };
        place.contents = edges.vertices(2 + place.lanes as usize);
        place.subjects = module.subjects_of(&place.item).into();
        edges.link(place.all(), place.contents);
        for lane in 0..place.lanes {
            edges.link(place.all(), place.lane(lane));
            edges.link(place.lane(lane), place.contents);
        }
        if let Some(parent) = place.parent.map(|parent| &self.places[parent]) {
            edges.link(place.contents, parent.contents);
            edges.link(parent.all(), place.all());
        }
        let (storage, is_read_only) = (place.storage, place.is_read_only);
        let id = self.places.add(place);
        if let Type::Struct(owner) = *ty {
            for at in 0..module.structs[owner].members.len() {
                let member = Place {
                    item: Data::Member(owner, at),
                    parent: Some(id),
                    storage,
                    is_read_only,
                    ..Place::default()
                };
                let child = self.add(module, member, deeper(depth)?, edges, budget)?;
                self.places[id].children.push(child);
            }
        }
        Ok(id)
    }

    /// The place of a value with so many lanes, if it is known lane by lane.
    pub fn exact(&self, path: &Path, lanes: u32) -> Option<&Place> {
        let &[only] = &path.places[..] else { return None };
        Some(&self.places[only]).filter(|place| path.indices == Some(place.indices) && place.lanes == lanes)
    }

    /// Where each node of a function may lie. A number lies nowhere.
    pub fn paths(&self, f: &Function, budget: &Budget) -> Result<Arena<Path>> {
        let mut paths: Arena<Path> = Arena::filled(f.nodes.len());
        let objects = Vec::from_iter(f.nodes.ids().filter(|&id| f.nodes[id].ty == Scalar::Object));
        // A phi may come before its operands.
        loop {
            let mut has_changed = false;
            for &id in &objects {
                let path = self.path(f, id, &paths);
                budget.spend(8 + 8 * (path.places.len() + f.nodes[id].args.len()))?;
                has_changed |= path.places != paths[id].places || path.indices != paths[id].indices;
                paths[id] = path;
            }
            if !has_changed {
                return Ok(paths);
            }
        }
    }

    fn path(&self, f: &Function, id: usize, paths: &Arena<Path>) -> Path {
        let node = &f.nodes[id];
        let (outer, whole) = (&paths[node.arg(0).node], |place| Path { places: vec![place], indices: Some(0) });
        let member = |at: usize| {
            let (&[only], Some(_)) = (&outer.places[..], outer.indices) else { return None };
            self.places[only].children.get(at).copied().filter(|&child| self.places[child].item == node.data)
        };
        match (node.op, &node.data) {
            (_, &Data::Variable(variable)) => whole(self.roots[variable]),
            (Op::ResourceHeap | Op::SamplerHeap, _) => whole(HEAP),
            (_, &Data::Member(_, at)) => member(at).map_or_else(|| Path { indices: None, ..outer.clone() }, whole),
            (Op::Index | Op::NodeRecord, _) => Path { indices: outer.indices.map(|count| count + 1), ..outer.clone() },
            _ => {
                let mut places = Vec::from_iter(node.operands().flat_map(|operand| paths[operand].places.clone()));
                places.sort_unstable();
                places.dedup();
                Path { places, indices: None }
            }
        }
    }
}
