//! Calls of DXIL's operations, and the handles that they make.

use std::collections::HashSet;

use super::{Reader, Value, body::Ahead};
use crate::{
    base::d3d::ResourceClass,
    format::{
        bitcode::{Instruction, Operation, TypeId, ValueId},
        dxil::{DxCall, constant_fields},
    },
    front::lift::{layouts::Key, offsets::Sum, operations::Call, places::Address, resources::Handle},
    model::ir::{Effect, Op, Storage},
};

impl Reader<'_> {
    pub(super) fn operation(
        &mut self,
        at: usize,
        instruction: &Instruction,
        operation: DxCall,
        ahead: &Ahead,
    ) -> Option<Value> {
        let ids = Vec::from_iter(self.body.operands(instruction).skip(2).take(32));
        let result_type = instruction.result.and_then(|id| self.type_of(id));
        let (ty, lanes) = result_type
            .and_then(|ty| self.lanes_of(ty).or_else(|| self.lanes_of(self.module.fields(ty).next()?)))
            .unwrap_or_default();
        let call = Call {
            name: operation.name()?,
            parameters: operation.parameters().into(),
            args: ids.iter().map(|&id| self.operand(id).unwrap_or_default()).collect(),
            handle: ids
                .first()
                .and_then(|&id| if let Value::Handle(handle) = self.value(id) { Some(handle) } else { None }),
            stored: ids.get(3).and_then(|&id| self.lanes_of(self.type_of(id)?)).unwrap_or_default().0,
            is_precise: self.attached(at, "dx.precise").is_some(),
            ty,
            lanes,
            taken: instruction.result.and_then(|id| self.local(id)).map_or(0, |local| self.taken[local]),
        };
        if call.name.starts_with("CreateHandle") || call.name == "AnnotateHandle" {
            return self
                .handle_operation(&call, &ids, instruction.result.and_then(|id| ahead.annotations.get(&id)).copied())
                .map(Value::Handle);
        }
        if call.name == "GetMeshPayload" {
            return self.mesh_payload(result_type?);
        }
        self.node_operation(&call, result_type).or_else(|| self.to.perform(&call).map(Value::Lanes))
    }

    fn handle_operation(&mut self, call: &Call, ids: &[ValueId], annotation: Option<[u32; 2]>) -> Option<Handle> {
        let is_non_uniform = self.to.f.integer(call.at(call.args.len().checked_sub(1)?)).is_some_and(|flag| flag != 0);
        let class = |code: u32| ResourceClass::BY_NUMBER.get(code as usize).copied();
        let (variable, index) = match call.name {
            "CreateHandle" => (
                self.to
                    .resources
                    .by_id
                    .get(&(class(self.to.f.integer(call.at(0))? as u32)?, self.to.f.integer(call.at(1))? as u32)),
                call.at(2),
            ),
            "CreateHandleFromBinding" => {
                let [first, _, space, code] = constant_fields(self.module, self.body, *ids.first()?)?;
                (self.to.resources.by_register.get(&(class(code)?, space, first)), call.at(1))
            }
            "CreateHandleFromHeap" => {
                return Some(self.to.heap_handle(call.at(0), is_non_uniform, annotation.unwrap_or([11, 0])));
            }
            "AnnotateHandle" => {
                // One descriptor may be taken for several things.
                let (handle, annotation) = (call.handle?, constant_fields(self.module, self.body, *ids.get(1)?)?);
                let is_other = self
                    .to
                    .resources
                    .by_variable
                    .get(&handle.variable)
                    .is_some_and(|resource| matches!(resource.key, Key::Heap(_, own) if own != annotation));
                return Some(if is_other {
                    self.to.heap_handle(self.to.f.nodes[handle.object.node].arg(0), false, annotation)
                } else {
                    handle
                });
            }
            _ => return call.handle,
        };
        let variable = *variable?;
        let (Storage::Resource(binding) | Storage::Block(binding)) = self.to.out.variables[variable].storage else {
            return None;
        };
        let first = self.to.shader.bindings.get(binding)?.register.unwrap_or(0);
        let shifted =
            self.to.f.matching(index, Op::Add).and_then(|[inner, by]| {
                Some(Sum::opaque(&self.to.f, inner).plus(&Sum::constant(self.to.f.integer(by)?)))
            });
        let index = shifted.unwrap_or_else(|| Sum::opaque(&self.to.f, index)).plus(&Sum::constant(-i64::from(first)));
        Some(self.to.bound(variable, &index, is_non_uniform))
    }

    /// Whether the code only compares an input, as it does a `bool`, which a signature calls `uint`.
    pub(super) fn is_only_tested(&self, element: u32) -> bool {
        let (module, body) = (self.module, self.body);
        let is_load = |call: &&Instruction| {
            let id = || body.value(module, body.operands(call).nth(2)?)?.integer(module);
            DxCall::of(module, body, call).and_then(DxCall::name) == Some("LoadInput") && id() == Some(element.into())
        };
        let loads: HashSet<_> = body.instructions.iter().filter(is_load).filter_map(|call| call.result).collect();
        let mut others = body.instructions.iter().filter(|user| {
            !matches!(user.operation, Operation::Compare(..)) && !self.callee(user).starts_with(b"llvm.")
        });
        others.all(|user| !body.operands(user).any(|id| loads.contains(&id)))
    }

    fn mesh_payload(&mut self, pointer: TypeId) -> Option<Value> {
        let ty = self.convert(self.module.pointee(pointer)?, &Default::default(), false, 0).ok()?;
        let variable = self
            .to
            .interface
            .payload
            .unwrap_or_else(|| self.to.add_parameter("in payload ", "meshPayload", ty.clone()));
        self.to.interface.payload = Some(variable);
        Some(Value::Address(Address::new(self.to.f.variable(variable), ty, Effect::Fixed)))
    }
}
