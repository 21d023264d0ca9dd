//! Operations on constant, structured and raw buffers, and atomics on any resource.

use super::{Lifter, memory::Atomic, offsets::Sum, operations::Call, places::Address, resources::Handle};
use crate::{
    base::d3d::ResourceKind,
    model::ir::{Access, Data, Effect, Node, Numeric, Op, Ref, Scalar, Storage, Type},
};

pub const COMPARE_EXCHANGE: Atomic = ("InterlockedCompareExchange", None);

/// By DXIL's code.
pub fn atomic(code: i64) -> Option<Atomic> {
    let names = [
        "InterlockedAdd",
        "InterlockedAnd",
        "InterlockedOr",
        "InterlockedXor",
        "InterlockedMin",
        "InterlockedMax",
        "InterlockedMin",
        "InterlockedMax",
        "InterlockedExchange",
    ];
    Some((names.get(usize::try_from(code).ok()?)?, (4..8).contains(&code).then_some(code < 6)))
}

impl Lifter<'_> {
    fn at_offset(&mut self, handle: Handle, element: Option<Ref>, offset: Ref, scale: i64) -> Option<Address> {
        Some(Address { offset: Sum::of(&mut self.f, offset).scaled(scale), ..self.contents(handle, element)? })
    }

    /// Reads those of so many lanes that `taken` has.
    fn read_lanes(&mut self, address: &Address, ty: Scalar, count: u32, taken: u32) -> Vec<Ref> {
        let is_taken = |lane: u32| taken.checked_shr(lane).is_none_or(|bits| bits & 1 != 0);
        let read = |lane| {
            if is_taken(lane) { self.read(&address.plus(lane * self.size_of(ty)), ty) } else { Ref::default() }
        };
        let lanes = (0..count).map(read).collect();
        self.touch_resource(address, Access::Read);
        lanes
    }

    /// A variable for the status of an access, if the code asks for it.
    pub(super) fn status(&mut self, call: &Call) -> Option<Ref> {
        let member = if call.lanes > 1 { 1 } else { 4 };
        let variable = (call.taken >> member & 1 != 0)
            .then(|| self.add_variable("status", Type::vector(Scalar::UINT, 1), Storage::Local))?;
        Some(self.f.variable(variable))
    }

    /// Adds an access, which also writes `status` if there is one. Gives its lanes, and then that.
    pub(super) fn access(&mut self, mut node: Node, status: Option<Ref>, call: &Call) -> Vec<Ref> {
        node.args.extend(status.map(|status| vec![status]));
        node.effect = if status.is_some() { Effect::Write } else { node.effect.max(Effect::Pure) };
        let (count, is_split) = (node.lanes, node.ty.bits() == 64 && call.ty.bits() == 32);
        let mut lanes = self.f.add(node).lanes(count);
        if is_split {
            lanes = lanes.into_iter().flat_map(|lane| self.halves(lane)).collect();
        }
        lanes = lanes.into_iter().map(|lane| self.reinterpret(lane, call.ty)).collect();
        lanes.resize(if call.lanes > 1 { call.lanes as usize } else { 4 }, Ref::default());
        lanes.extend(status.map(|status| self.load(status, Numeric::vector(Scalar::UINT, 1), Effect::Read)));
        lanes
    }

    /// The lanes that a store writes, up to the last in its mask.
    pub(super) fn stored(&self, call: &Call) -> Option<Vec<Ref>> {
        let Some(&mask) = call.named(&["mask"]).first() else { return call.args.get(3).cloned() };
        let mask = self.f.integer(mask)?;
        let lanes = (0..).zip(call.named(&["value"])).take_while(|lane| mask >> lane.0 != 0);
        Some(lanes.map(|(at, lane)| if mask >> at & 1 != 0 { lane } else { Ref::default() }).collect())
    }

    pub(super) fn buffer_operation(&mut self, call: &Call) -> Option<Vec<Ref>> {
        let handle = call.handle?;
        let resource = self.resources.by_variable.get(&handle.variable)?.clone();
        let (count, taken) =
            if call.lanes > 1 { (call.lanes, u32::MAX) } else { (32 - (call.taken & 15).leading_zeros(), call.taken) };
        let is_load = matches!(call.name, "BufferLoad" | "RawBufferLoad" | "RawBufferVectorLoad");
        let is_store = matches!(call.name, "BufferStore" | "RawBufferStore" | "RawBufferVectorStore");
        Some(match (call.name, resource.ty.kind) {
            ("CBufferLoadLegacy", _) | ("BufferLoad", ResourceKind::TBUFFER) => {
                let address = self.at_offset(handle, None, call.at(1), 16)?;
                self.read_lanes(&address, call.ty, 16 / self.size_of(call.ty), call.taken)
            }
            ("CBufferLoad", _) => {
                let address = self.at_offset(handle, None, call.at(1), 1)?;
                self.read_lanes(&address, call.ty, 1, 1)
            }
            (_, ResourceKind::STRUCTURED_BUFFER) if is_load => {
                let mut address = self.at_offset(handle, Some(call.at(1)), call.at(2), 1)?;
                let status = self.status(call);
                if let Some(status) = status {
                    let (object, name) = (Some(resource.contents), Some("element".into()));
                    let node = Node {
                        effect: Effect::Write,
                        object,
                        name,
                        ..Node::scalar(Op::Fetch, Scalar::Object, &[handle.object, call.at(1), status])
                    };
                    (address.object, address.effect) = (self.f.add(node.with(Data::Name("Load"))), Effect::Fixed);
                }
                let mut lanes = self.read_lanes(&address, call.ty, if call.lanes > 1 { call.lanes } else { 4 }, taken);
                lanes.extend(status.map(|status| self.load(status, Numeric::vector(Scalar::UINT, 1), Effect::Read)));
                lanes
            }
            (_, ResourceKind::STRUCTURED_BUFFER) if is_store => {
                let (address, ty) = (self.at_offset(handle, Some(call.at(1)), call.at(2), 1)?, call.stored);
                let lanes = self.stored(call)?;
                self.write_lanes(&address, &lanes, ty);
                Vec::new()
            }
            (_, ResourceKind::RAW_BUFFER) if is_load => {
                let node = Node {
                    effect: resource.effect(),
                    ..Node::scalar(Op::RawLoad, call.ty, &[handle.object, call.at(1)]).wide(count.max(1))
                };
                let status = self.status(call);
                self.access(node, status, call)
            }
            (_, ResourceKind::RAW_BUFFER) if is_store => {
                let (lanes, ty) = (self.stored(call)?, call.stored);
                self.f.add(
                    Node::new(Op::RawStore, ty, vec![vec![handle.object], vec![call.at(1)], lanes.clone()])
                        .wide(lanes.len() as u32),
                );
                Vec::new()
            }
            ("BufferUpdateCounter", _) => {
                // The step is a byte, which is kept with zeros above it.
                let name = if self.f.integer(call.at(1))? as i8 > 0 { "IncrementCounter" } else { "DecrementCounter" };
                vec![self.f.add(Node::scalar(Op::Counter, Scalar::UINT, &[handle.object]).with(Data::Name(name)))]
            }
            ("AtomicBinOp" | "AtomicCompareExchange", kind) => {
                let atomic =
                    if call.name == "AtomicBinOp" { atomic(self.f.integer(call.at(1))?)? } else { COMPARE_EXCHANGE };
                let (at, values) = (call.named(&["offset"]), call.named(&["compareValue", "newValue"]));
                vec![match kind {
                    ResourceKind::STRUCTURED_BUFFER => {
                        let address = self.at_offset(handle, Some(*at.first()?), *at.get(1)?, 1)?;
                        self.atomic(&address, atomic, &values, call.ty)
                    }
                    ResourceKind::RAW_BUFFER => {
                        let name = [atomic.0, if call.ty.bits() == 64 { "64" } else { "" }].concat();
                        let node = Node::scalar(
                            Op::RawInterlocked,
                            call.ty.with_sign(atomic.1 == Some(true)),
                            &[&[handle.object, *at.first()?], &values[..]].concat(),
                        );
                        self.f.add(Node { signed: atomic.1, ..node.with(Data::Text(name)) })
                    }
                    _ => {
                        let at = at.into_iter().take(super::textures::sizes(kind).0).collect();
                        let object = self.f.add(Node::new(Op::Index, Scalar::Object, vec![vec![handle.object], at]));
                        self.f.touch_object(object, Access::Atomic);
                        let element =
                            Some(resource.element().scalar).filter(|element| element.bits() == call.ty.bits());
                        let done = element.and_then(|element| self.interlocked(object, element, atomic, &values));
                        if done.is_none() {
                            self.layouts.miss(resource.key, atomic.1);
                        }
                        done?
                    }
                }]
            }
            _ => return None,
        })
    }
}
