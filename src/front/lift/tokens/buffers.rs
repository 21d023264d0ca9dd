//! Instructions on structured and raw buffers and on group-shared memory, and all atomics.

use super::{
    Reader,
    operands::{component, components_taken, written},
};
use crate::{
    base::d3d::{InstructionClass, ResourceKind},
    format::sm4::{Instruction, Opcode as Code, Operand, OperandKind},
    front::lift::{
        buffers::{COMPARE_EXCHANGE, atomic},
        offsets::Sum,
        operations::Call,
        places::Address,
        resources::Handle,
        textures::sizes,
    },
    model::ir::{Effect, Node, Op, Ref, Scalar, Storage, Type},
};

const UINT: Scalar = Scalar::UINT;

/// DXIL's code for an atomic that is no comparison.
fn atomic_code(opcode: Code) -> Option<u32> {
    Some(match opcode {
        Code::ATOMIC_IADD | Code::IMM_ATOMIC_IADD => 0,
        Code::ATOMIC_AND | Code::IMM_ATOMIC_AND => 1,
        Code::ATOMIC_OR | Code::IMM_ATOMIC_OR => 2,
        Code::ATOMIC_XOR | Code::IMM_ATOMIC_XOR => 3,
        Code::ATOMIC_IMIN | Code::IMM_ATOMIC_IMIN => 4,
        Code::ATOMIC_IMAX | Code::IMM_ATOMIC_IMAX => 5,
        Code::ATOMIC_UMIN | Code::IMM_ATOMIC_UMIN => 6,
        Code::ATOMIC_UMAX | Code::IMM_ATOMIC_UMAX => 7,
        Code::IMM_ATOMIC_EXCH => 8,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn kind_of(&self, handle: Handle) -> Option<ResourceKind> {
        self.m.to.resources.by_variable.get(&handle.variable).map(|resource| resource.ty.kind)
    }

    fn is_queue(&self, handle: Handle) -> bool {
        self.queues.contains(&handle.variable)
    }

    /// Bytes of group-shared memory, or of an element of a structured buffer. Each number is an operand's position.
    fn address(
        &mut self,
        memory: &Operand,
        element: Option<(&Operand, u32)>,
        bytes: (&Operand, u32),
    ) -> Option<Address> {
        let handle = (memory.kind != OperandKind::GROUP_SHARED).then(|| self.handle(memory));
        let start = match (handle, element) {
            (None, None) => self.memory(memory.kind, memory.index(0)?)?,
            (None, Some((index, at))) => {
                let (whole, index) = (self.memory(memory.kind, memory.index(0)?)?, self.value(index, at, UINT));
                let Type::Array(.., one) = &whole.ty else { return None };
                Address { object: self.m.to.index(whole.object, index), ty: (**one).clone(), ..whole }
            }
            (Some(Some(handle)), Some((index, at))) if self.is_queue(handle) => {
                let index = self.word(index, at);
                Address { object: self.m.object(index)?, effect: Effect::Read, ..self.m.to.contents(handle, None)? }
            }
            (Some(handle), Some((index, at))) => {
                let index = self.value(index, at, UINT);
                self.m.to.contents(handle?, Some(index))?
            }
            _ => return None,
        };
        let offset = self.value(bytes.0, bytes.1, UINT);
        Some(Address { offset: Sum::of(&mut self.m.to.f, offset), ..start })
    }

    pub(super) fn buffer_instruction(
        &mut self,
        at: usize,
        instruction: &Instruction,
        targets: &[Operand],
        sources: &[Operand],
    ) -> Option<()> {
        let is_shared = |memory: &Operand| memory.kind == OperandKind::GROUP_SHARED;
        match (instruction.opcode, targets, sources) {
            (Code::LD_STRUCTURED, [target], [index, bytes, memory]) => {
                let address = self.address(memory, Some((index, 0)), (bytes, 0))?;
                self.load_words(at, target, memory, &address)
            }
            (Code::LD_RAW, [target], [bytes, memory]) if is_shared(memory) => {
                let address = self.address(memory, None, (bytes, 0))?;
                self.load_words(at, target, memory, &address)
            }
            (Code::LD_RAW | Code::LD_RAW_S | Code::LD_STRUCTURED_S, [target, ..], [places @ .., memory]) => {
                let places = Vec::from_iter(places.iter().map(|place| ("index", vec![self.value(place, 0, UINT)])));
                let call = Call::on(self.handle(memory)?, "RawBufferLoad", UINT, places);
                self.access(at, instruction, memory, Call { taken: components_taken(target, memory), ..call })
            }
            (Code::STORE_RAW, [memory], [bytes, source]) if !is_shared(memory) => {
                let words = Vec::from_iter(written(memory).into_iter().map(|position| self.word(source, position)));
                let lanes = Vec::from_iter(words.into_iter().map(|word| self.m.raw(word)));
                let (mask, bytes) = (self.m.number((1 << lanes.len()) - 1), self.value(bytes, 0, UINT));
                let args = vec![("index", vec![bytes]), ("value", lanes), ("mask", vec![mask])];
                let call = Call::on(self.handle(memory)?, "RawBufferStore", Scalar::Void, args);
                self.m.to.perform(&Call { stored: UINT, ..call }).map(drop)
            }
            (Code::STORE_RAW | Code::STORE_STRUCTURED, [memory], [index @ .., bytes, source]) => {
                let address = self.address(memory, index.first().map(|index| (index, 0)), (bytes, 0))?;
                let words =
                    Vec::from_iter(written(memory).into_iter().map(|position| (position, self.word(source, position))));
                self.m.put(&address, &words);
                self.append_if_whole(at, memory, address.object);
                Some(())
            }
            (Code::IMM_ATOMIC_ALLOC | Code::IMM_ATOMIC_CONSUME, [target, buffer], []) => {
                let value = self.counted(buffer, instruction.opcode == Code::IMM_ATOMIC_ALLOC)?;
                self.assign_picked(at, instruction, target, &[value])
            }
            (opcode, [.., memory], [place, values @ ..]) if opcode.class() == InstructionClass::Atomic => {
                let before = self.atomic(opcode, memory, place, values)?;
                if targets.len() == 2 { self.assign_picked(at, instruction, memory, &[before]) } else { Some(()) }
            }
            (Code::SYNC, ..) => {
                // DXIL's flags. HLSL has no barrier for the threads alone, nor for a group's UAVs alone.
                let [threads, shared, group, global] = [11, 12, 13, 14].map(|bit| instruction.bits(bit, 1));
                let flags = threads | (group | global) << 1 | (shared | (group | global) ^ 1) << 3;
                let flags = self.m.number(flags);
                self.m.to.perform(&Call::plain("Barrier", Scalar::Void, &[flags])).map(drop)
            }
            _ => None,
        }
    }

    pub(super) fn load_words(
        &mut self,
        at: usize,
        target: &Operand,
        memory: &Operand,
        address: &Address,
    ) -> Option<()> {
        let fetch = |position| (position, self.m.fetch(&address.plus(4 * component(memory, position))));
        let words = Vec::from_iter(written(target).into_iter().map(fetch));
        self.assign(at, target, &words)
    }

    /// A counter's value. For a queue it is the element itself: one that was consumed, or one that is to be appended.
    fn counted(&mut self, buffer: &Operand, is_raised: bool) -> Option<Ref> {
        let handle = self.handle(buffer)?;
        if !self.is_queue(handle) {
            let step = self.m.number(if is_raised { 1 } else { u32::MAX });
            let call = Call::on(handle, "BufferUpdateCounter", UINT, vec![("step", vec![step])]);
            return self.m.to.perform(&call)?.first().copied();
        }
        let (to, name) = (&mut self.m.to, "element");
        let ty = to.contents(handle, None)?.ty;
        Some(if is_raised {
            let variable = to.add_variable(name, ty, Storage::Local);
            to.f.variable(variable)
        } else {
            let node = Node::scalar(Op::Consume, Scalar::Object, &[handle.object]);
            to.f.add(Node { object: Some(ty), name: Some(name.into()), ..node })
        })
    }

    /// FXC writes an appended element by stores that follow each other.
    fn append_if_whole(&mut self, at: usize, buffer: &Operand, element: Ref) {
        let Some(handle) = self.handle(buffer).filter(|&handle| self.is_queue(handle)) else { return };
        let is_own = |other: &Operand| (other.kind, other.index(0)) == (buffer.kind, buffer.index(0));
        let mut rest = self.unit.from(at + 1).iter().take_while(|next| next.class() != InstructionClass::Flow);
        let next = rest.find(|next| self.m.to.budget.spend(1).is_err() || next.operands.iter().any(is_own));
        if next.is_none_or(|next| next.opcode != Code::STORE_STRUCTURED) {
            self.m.to.f.apply(Op::Emit, Scalar::Void, &[handle.object, element]);
        }
    }

    /// Gives what was there before.
    fn atomic(&mut self, opcode: Code, memory: &Operand, place: &Operand, values: &[Operand]) -> Option<Ref> {
        let values = Vec::from_iter(values.iter().map(|value| self.value(value, 0, UINT)));
        let (code, handle) = (atomic_code(opcode), self.handle(memory));
        let kind = match handle {
            Some(handle) => self.kind_of(handle)?,
            None if matches!(self.memory(memory.kind, memory.index(0)?)?.ty, Type::Array(..)) => {
                ResourceKind::STRUCTURED_BUFFER
            }
            None => ResourceKind::RAW_BUFFER,
        };
        let is_structured = kind == ResourceKind::STRUCTURED_BUFFER;
        let Some(handle) = handle.filter(|_| !is_structured) else {
            let address = self.address(memory, is_structured.then_some((place, 0)), (place, is_structured.into()))?;
            let what = code.map_or(Some(COMPARE_EXCHANGE), |code| atomic(code.into()))?;
            self.m.note_atomic(&address, what.1);
            return Some(self.m.to.atomic(&address, what, &values, UINT));
        };
        let place = self.values(place, sizes(kind).0, UINT);
        let args = vec![("code", vec![self.m.number(code.unwrap_or(0))]), ("offset", place), ("newValue", values)];
        let call = Call::on(handle, if code.is_some() { "AtomicBinOp" } else { "AtomicCompareExchange" }, UINT, args);
        self.m.to.perform(&call)?.first().copied()
    }
}
