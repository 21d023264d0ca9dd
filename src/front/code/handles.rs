//! Follows a DXIL handle back to where it was made.

use std::collections::{BTreeMap, HashMap};

use super::recorder::Index;
use crate::{
    base::d3d::ResourceClass,
    format::{
        bitcode::{Body, Constant, Instruction, Module, Operation, ValueId, ValueKind},
        dxil::{DxCall, Records, constant_fields},
    },
    model::Shader,
};

/// A search gives up after this many values, so that the work stays linear. Compilers need a few.
const MOST_STEPS: usize = 64;

/// Where a handle comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Binding(usize),
    /// The instruction at this position in the function's body indexes a heap.
    Heap(u32),
}

/// The positions of a shader's bindings, by each name that code has for them.
pub(super) struct Bindings {
    by_id: BTreeMap<(ResourceClass, u32), usize>,
    by_register: BTreeMap<(ResourceClass, Option<u32>, Option<u32>), usize>,
    by_variable: BTreeMap<u32, usize>,
}

impl Bindings {
    pub fn new(shader: &Shader, records: Option<&Records>) -> Self {
        let all = || shader.bindings.iter().zip(0..);
        let by_id: BTreeMap<_, _> = all().map(|(found, at)| ((found.resource.class, found.id), at)).collect();
        let resources = records.into_iter().flat_map(|records| &records.resources);
        Self {
            by_register: all().map(|(found, at)| ((found.resource.class, found.space, found.register), at)).collect(),
            by_variable: resources
                .filter_map(|found| Some((found.variable?, *by_id.get(&(found.ty.class, found.id))?)))
                .collect(),
            by_id,
        }
    }
}

/// Answers questions about the values of one function.
pub(super) struct Values<'m> {
    pub module: &'m Module,
    pub body: &'m Body,
    bindings: &'m Bindings,
    /// What is stored in each local or global variable.
    stored: HashMap<ValueId, Vec<ValueId>>,
}

impl<'m> Values<'m> {
    pub fn new(module: &'m Module, body: &'m Body, bindings: &'m Bindings) -> Self {
        let mut values = Self { module, body, bindings, stored: HashMap::new() };
        for store in body.instructions.iter().filter(|found| matches!(found.operation, Operation::Store(_))) {
            let mut operands = body.operands(store);
            if let Some((value, address)) = operands.next().zip(operands.next()).filter(|pair| values.is_struct(pair.0))
            {
                values.stored.entry(values.base(address)).or_default().push(value);
            }
        }
        values
    }

    /// Whether it could be a handle or a resource.
    pub fn is_struct(&self, id: ValueId) -> bool {
        self.body.value(self.module, id).is_some_and(|value| self.module.fields(value.ty).len() > 0)
    }

    /// The instruction that gives a value.
    pub fn definition(&self, id: ValueId) -> Option<&'m Instruction> {
        let ValueKind::Instruction(position) = self.body.value(self.module, id)?.kind else { return None };
        self.body.instructions.get(position as usize)
    }

    /// An argument of a DXIL operation, counted from the one after its number.
    pub fn argument(&self, call: &Instruction, position: usize) -> Option<ValueId> {
        self.body.operands(call).nth(position + 2)
    }

    pub fn constant(&self, call: &Instruction, position: usize) -> Option<u32> {
        self.body.value(self.module, self.argument(call, position)?)?.integer(self.module).map(|value| value as u32)
    }

    /// The constant part of a sum such as `i * 3 + 20`.
    pub fn index(&self, id: ValueId, depth: u32) -> Index {
        const ADD: u8 = 0;
        const MULTIPLY: u8 = 2;
        const SHIFT: u8 = 7;
        const OR: u8 = 11;
        if let Some(value) = self.body.value(self.module, id).and_then(|value| value.integer(self.module)) {
            return Index { base: value as u32, is_dynamic: false };
        }
        let base = self.definition(id).filter(|_| depth < 5).and_then(|found| {
            let Operation::Binary(code, _) = found.operation else { return None };
            let mut sides = self.body.operands(found).map(|side| self.index(side, depth + 1));
            let (left, right) = sides.next().zip(sides.next())?;
            match code {
                ADD | OR => Some(left.base.wrapping_add(right.base)),
                MULTIPLY if !(left.is_dynamic && right.is_dynamic) => Some(left.base.wrapping_mul(right.base)),
                SHIFT if !right.is_dynamic => left.base.checked_shl(right.base),
                _ => None,
            }
        });
        Index { base: base.unwrap_or(0), is_dynamic: true }
    }

    /// The variable that an address lies in.
    fn base(&self, address: ValueId) -> ValueId {
        let inner = |&id: &ValueId| match self.body.value(self.module, id)?.kind {
            ValueKind::Constant(Constant::Cast(_, inner)) => Some(inner),
            ValueKind::Constant(Constant::ElementPointer { operands, .. }) => {
                self.module.numbers(operands).first().map(|&id| ValueId::new(id))
            }
            _ => {
                let step = self
                    .definition(id)
                    .filter(|found| matches!(found.operation, Operation::Cast(_) | Operation::ElementPointer(..)));
                self.body.operands(step?).next()
            }
        };
        std::iter::successors(Some(address), inner).take(MOST_STEPS).last().unwrap_or(address)
    }

    /// Where a handle that an operation makes from nothing comes from.
    fn made(&self, operation: DxCall, call: &Instruction, position: u32) -> Option<Origin> {
        let class = |code: u32| ResourceClass::BY_NUMBER.get(code as usize).copied();
        let binding = match operation.name()? {
            "CreateHandle" => self.bindings.by_id.get(&(class(self.constant(call, 0)?)?, self.constant(call, 1)?)),
            "CreateHandleFromBinding" => {
                let [first, _, space, code] = constant_fields(self.module, self.body, self.argument(call, 0)?)?;
                self.bindings.by_register.get(&(class(code)?, Some(space), Some(first)))
            }
            "CreateHandleFromHeap" => return Some(Origin::Heap(position)),
            _ => None,
        };
        binding.copied().map(Origin::Binding)
    }

    /// Everything that a handle, a resource or its address may be.
    pub fn origins(&self, handle: ValueId) -> Vec<Origin> {
        let (mut origins, mut seen, mut next) = (Vec::new(), vec![handle], 0);
        while let Some(id) = seen.get(next).map(|&id| self.base(id)) {
            next += 1;
            let mut follow = |ids: &mut dyn Iterator<Item = ValueId>| {
                for id in ids.take(MOST_STEPS) {
                    seen.extend((seen.len() < MOST_STEPS && !seen.contains(&id)).then_some(id));
                }
            };
            self.stored.get(&id).into_iter().for_each(|values| follow(&mut values.iter().copied()));
            match (self.body.value(self.module, id).map(|value| value.kind), self.definition(id)) {
                (Some(ValueKind::Variable(variable)), _) => {
                    origins.extend(self.bindings.by_variable.get(&variable).copied().map(Origin::Binding))
                }
                (Some(ValueKind::Instruction(position)), Some(found)) => {
                    match (DxCall::of(self.module, self.body, found), found.operation) {
                        (Some(operation), _)
                            if matches!(operation.name(), Some("AnnotateHandle" | "CreateHandleForLib")) =>
                        {
                            follow(&mut self.argument(found, 0).into_iter())
                        }
                        (Some(operation), _) => origins.extend(self.made(operation, found, position)),
                        (_, Operation::Select) => follow(&mut self.body.operands(found).skip(1)),
                        (_, Operation::Phi | Operation::Load(_) | Operation::InsertValue | Operation::ExtractValue) => {
                            follow(&mut self.body.operands(found))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        origins
    }
}
