//! What a DXIL instruction uses.

use std::collections::{BTreeMap, HashMap};

use super::{
    handles::{Origin, Values},
    recorder::{Access, Index, Recorder},
};
use crate::{
    base::d3d::{InstructionClass, ResourceClass, ResourceKind, SignatureKind, SystemValue},
    format::{
        bitcode::{DataLayout, Instruction, Operation, Type, ValueId},
        dxil::{DxCall, constant_fields, resource_type},
    },
    model::{BufferKind, program::HeapAccess},
};

pub(super) struct Uses<'m> {
    values: Values<'m>,
    layout: &'m DataLayout<'m>,
    entry: Option<usize>,
    /// The members that the code takes from each struct that an operation gives.
    taken: HashMap<ValueId, u64>,
    /// The position in the model's list of each instruction that indexes a heap.
    heaps: BTreeMap<u32, usize>,
}

impl<'m> Uses<'m> {
    pub fn new(values: Values<'m>, layout: &'m DataLayout<'m>, entry: Option<usize>) -> Self {
        let (body, mut taken) = (values.body, HashMap::new());
        for instruction in &body.instructions {
            let mask = match (instruction.operation, body.numbers(instruction)) {
                (Operation::ExtractValue, [member, ..]) => 1 << (member & 63),
                (Operation::Phi | Operation::Select | Operation::Store(_), _) => u64::MAX,
                _ => continue,
            };
            body.operands(instruction)
                .filter(|&id| values.is_struct(id))
                .for_each(|id| *taken.entry(id).or_default() |= mask);
        }
        Self { values, layout, entry, taken, heaps: BTreeMap::new() }
    }

    /// Records what the instruction that was added last uses. `position` is its place in the body.
    pub fn record(&mut self, out: &mut Recorder<'_>, position: u32, instruction: &Instruction) {
        let Values { module, body, .. } = self.values;
        match (DxCall::of(module, body, instruction), instruction.operation) {
            (Some(operation), _) => self.operation(out, position, instruction, operation),
            // A function that is handed a resource is taken to read it.
            (_, Operation::Call(..)) => {
                let origins = body.operands(instruction).skip(1).flat_map(|id| self.values.origins(id));
                origins.for_each(|origin| self.resource(out, origin, Access::Read));
            }
            (_, Operation::ExtractValue) => {
                let load = body.operands(instruction).next().and_then(|id| self.values.definition(id));
                let (Some(load), [member]) = (load, body.numbers(instruction)) else { return };
                let (Some(operation), Some(handle)) = (DxCall::of(module, body, load), self.values.argument(load, 0))
                else {
                    return;
                };
                for origin in self.values.origins(handle) {
                    self.contents(out, origin, load, operation, Some(1 << (member & 63)), Access::Mention);
                }
            }
            _ => {}
        }
    }

    fn operation(&mut self, out: &mut Recorder<'_>, position: u32, call: &Instruction, operation: DxCall) {
        let name = operation.name().unwrap_or_default();
        self.element(out, call, name);
        if name == "CreateHandleFromHeap" {
            let flag = |name| {
                let position = operation.parameters().split(',').position(|parameter| parameter == name);
                position.and_then(|position| self.values.constant(call, position)).is_some_and(|flag| flag != 0)
            };
            let (instruction, index) = (out.position() - 1, self.values.constant(call, 0));
            self.heaps.insert(position, out.program.heap_accesses.len());
            out.program.heap_accesses.push(HeapAccess {
                instruction,
                sampler: flag("samplerHeap"),
                index,
                non_uniform: flag("nonUniformIndex"),
                type_name: None,
                constant_bytes: None,
            });
        }
        if name.starts_with("CreateHandle") || name == "AnnotateHandle" {
            for origin in call.result.into_iter().flat_map(|handle| self.values.origins(handle)) {
                let properties = self
                    .values
                    .argument(call, 1)
                    .and_then(|id| constant_fields(self.values.module, self.values.body, id));
                if let Some((access, properties)) = self
                    .heap(origin)
                    .and_then(|at| out.program.heap_accesses.get_mut(at))
                    .zip(properties.filter(|_| name == "AnnotateHandle"))
                {
                    access.type_name = Some(resource_type(properties));
                    let [kind, size] = properties;
                    access.constant_bytes = (ResourceKind(kind & 0xff) == ResourceKind::CBUFFER).then_some(size);
                }
                self.resource(out, origin, Access::Mention);
            }
            return;
        }
        let handles: Vec<Vec<Origin>> = self
            .values
            .body
            .operands(call)
            .skip(2)
            .filter(|&id| self.values.is_struct(id))
            .take(4)
            .map(|id| self.values.origins(id))
            .collect();
        for (number, origins) in handles.iter().enumerate() {
            let access = match operation.class() {
                _ if matches!(
                    name,
                    "GetDimensions" | "BufferUpdateCounter" | "Texture2DMSGetSamplePosition" | "BarrierByMemoryHandle"
                ) =>
                {
                    Access::Other
                }
                InstructionClass::Atomic => Access::Atomic,
                _ if name.ends_with("AccumulateToDescriptor") => Access::Atomic,
                _ if name.contains("Store") || (number == 0 && name.starts_with("WriteSamplerFeedback")) => {
                    Access::Write
                }
                _ => Access::Read,
            };
            for &origin in origins {
                self.contents(out, origin, call, operation, None, access);
                self.resource(out, origin, access);
            }
        }
        if let (InstructionClass::Sampling, [.., textures, samplers]) = (operation.class(), &handles[..]) {
            let bindings = |origins: &[Origin]| -> Vec<Option<usize>> {
                let all = origins
                    .iter()
                    .map(|origin| if let Origin::Binding(binding) = *origin { Some(binding) } else { None });
                all.chain(origins.is_empty().then_some(None)).collect()
            };
            let is_sampler = |binding: &Option<usize>| {
                binding
                    .and_then(|at| out.shader.bindings.get(at))
                    .is_none_or(|found| found.resource.class == ResourceClass::Sampler)
            };
            for sampler in bindings(samplers).into_iter().filter(is_sampler).collect::<Vec<_>>() {
                bindings(textures).into_iter().for_each(|texture| out.pair(texture, sampler));
            }
        }
    }

    fn heap(&self, origin: Origin) -> Option<usize> {
        if let Origin::Heap(position) = origin { self.heaps.get(&position).copied() } else { None }
    }

    fn resource(&self, out: &mut Recorder<'_>, origin: Origin, access: Access) {
        if let Origin::Binding(binding) = origin {
            out.binding(binding, access);
        } else if let Some(heap) = self.heap(origin).and_then(|at| out.program.heap_accesses.get(at)) {
            let index = heap.index.map_or("…".into(), |index| index.to_string());
            out.name(format!("{}DescriptorHeap[{index}]", if heap.sampler { "Sampler" } else { "Resource" }));
        }
    }

    /// The fields that a load, a store or an atomic reaches. `only` picks members of a load's result.
    fn contents(
        &self,
        out: &mut Recorder<'_>,
        origin: Origin,
        call: &Instruction,
        operation: DxCall,
        only: Option<u64>,
        access: Access,
    ) -> Option<()> {
        let Origin::Binding(binding) = origin else { return None };
        let ((buffer, kind), Values { module, body, .. }) = (out.buffer(binding)?, &self.values);
        let (address, scale, value, mask) = match (operation.name()?, kind) {
            ("CBufferLoadLegacy", _) | ("BufferLoad", BufferKind::Tbuffer) => (1, 16, call.result, None),
            ("CBufferLoad", _) => (1, 1, call.result, Some(1)),
            ("BufferLoad" | "RawBufferLoad" | "RawBufferVectorLoad", _) => (2, 1, call.result, None),
            ("BufferStore" | "RawBufferStore", _) => {
                (2, 1, self.values.argument(call, 3), self.values.constant(call, 7).map(u64::from))
            }
            ("RawBufferVectorStore", _) => (2, 1, self.values.argument(call, 3), Some(1)),
            ("AtomicBinOp", _) => (3, 1, call.result, Some(1)),
            ("AtomicCompareExchange", _) => (2, 1, call.result, Some(1)),
            _ => return None,
        };
        let ty = body.value(module, value?)?.ty;
        // A resource's result ends with its status.
        let members = module.fields(ty).len().saturating_sub(usize::from(kind != BufferKind::Cbuffer)).clamp(1, 8);
        let mask = only.or(mask).or_else(|| self.taken.get(&call.result?).copied())? & ((1 << members) - 1);
        let member = module.fields(ty).next().unwrap_or(ty);
        let (mask, component) = match module.ty(member) {
            Some(Type::Vector(length, element)) => ((mask & 1) * (u64::MAX >> (64 - length.clamp(1, 64))), element),
            _ => (mask, member),
        };
        // Minimum-precision values take four bytes, which the number of members in a row shows.
        let size = if scale == 16 && kind == BufferKind::Cbuffer {
            16 / members as u32
        } else {
            self.layout.room(component, 0).ok()?.size
        };
        let index = self.values.index(self.values.argument(call, address)?, 0);
        out.bytes(
            buffer,
            Index { base: (index.base as i32).max(0).saturating_mul(scale) as u32, ..index },
            (mask, size),
            access,
        );
        Some(())
    }

    fn element(&self, out: &mut Recorder<'_>, call: &Instruction, name: &str) -> Option<()> {
        use SignatureKind::{Input, Output, PatchConstant, Primitive};
        let (signature, value) = match name {
            "LoadInput" | "EvalSnapped" | "EvalSampleIndex" | "EvalCentroid" | "AttributeAtVertex" => (Input, None),
            "StoreOutput" | "StoreVertexOutput" | "LoadOutputControlPoint" => (Output, None),
            "LoadPatchConstant" | "StorePatchConstant" => (PatchConstant, None),
            "StorePrimitiveOutput" => (Primitive, None),
            "SampleIndex" => (Input, Some(SystemValue::SAMPLE_INDEX)),
            "PrimitiveID" => (Input, Some(SystemValue::PRIMITIVE_ID)),
            _ => return None,
        };
        let (entry, id) = (self.entry?, self.values.constant(call, 0));
        let (position, _) = out
            .elements(entry, signature)
            .find(|(_, found)| value.map_or(Some(found.id) == id, |value| found.system_value == value))?;
        let mask = self.values.constant(call, 2).map_or(15, |column| 1 << (column & 3));
        out.element(
            (entry, signature, position),
            self.values.constant(call, 1),
            mask,
            if name.starts_with("Store") { Access::Write } else { Access::Read },
        );
        Some(())
    }
}
