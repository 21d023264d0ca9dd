//! Variables for the bindings, and for a program's own memory.

use std::collections::HashMap;

use super::{Reader, Unit, operands::components_taken};
use crate::{
    base::{
        Result,
        d3d::{ComponentType, Features, InstructionClass, ResourceClass, ResourceKind},
    },
    format::sm4::{BindingKind, Components, Instruction, Opcode as Code, OperandKind},
    front::lift::{layouts::Key, places::Address, resources::made_up_name},
    model::{
        Binding,
        ir::{Arena, Data, Effect, Member, Scalar, Storage, Type},
        program::Declared,
    },
};

/// The class of custom data that holds the immediate constants.
const CONSTANTS: u32 = 3;
/// A signature has no more rows.
const MOST_RANGES: usize = 32;

/// What the code does with a register of a resource.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// How many components of a texel it needs.
    columns: u32,
    is_loaded: bool,
    is_atomic: bool,
    /// `Append` or `Consume`, if it moves the counter that way.
    queue: Option<&'static str>,
    /// Whether its counter keeps order, as only that of a `RWStructuredBuffer` does.
    is_ordered: bool,
}

fn usages(unit: &Unit) -> HashMap<(ResourceClass, u32), Usage> {
    let mut all: HashMap<_, Usage> = HashMap::new();
    for instruction in &unit.program.instructions {
        let (opcode, operands) = (instruction.opcode, &instruction.operands);
        let resource = operands.iter().find(|found| matches!(found.kind, OperandKind::RESOURCE | OperandKind::UAV));
        let Some((resource, key)) = resource.and_then(|found| Some((found, (found.kind.class()?, found.index(0)?))))
        else {
            continue;
        };
        let usage = all.entry(key).or_default();
        match opcode {
            Code::DCL_UAV_STRUCTURED => usage.is_ordered = instruction.bits(23, 1) != 0,
            Code::IMM_ATOMIC_ALLOC => usage.queue = Some("Append"),
            Code::IMM_ATOMIC_CONSUME => usage.queue = Some("Consume"),
            _ if opcode.class() == InstructionClass::Atomic => usage.is_atomic = true,
            _ if super::textures::gives_texel(opcode) && resource.components != Components::Whole => {
                let taken = operands.first().map_or(0, |target| components_taken(target, resource));
                (usage.columns, usage.is_loaded) = (usage.columns.max(32 - taken.leading_zeros()), true);
            }
            _ => {}
        }
    }
    all
}

impl Reader<'_> {
    /// Gives the variable of each binding.
    pub(super) fn declare_bindings(&mut self, units: &[Unit]) -> Result<Arena<usize>> {
        let mut used: Vec<_> = units.iter().flat_map(usages).collect();
        used.sort_by_key(|pair| (pair.0, pair.1.columns));
        let stored = units.iter().flat_map(|unit| &unit.reflection).flat_map(|reflection| &reflection.bindings);
        let stored: HashMap<_, _> = stored.map(|found| ((found.kind.class(), &*found.name), found)).collect();
        let mut variables = Arena::default();
        for (position, binding, buffer) in self.m.to.bindings() {
            self.m.to.budget.spend(used.len())?;
            let own =
                used.iter().filter(|pair| pair.0.0 == binding.resource.class && self.is_within(binding, pair.0.1));
            let usage = own.fold(Usage::default(), |all, (_, one)| Usage {
                columns: all.columns.max(one.columns),
                is_loaded: all.is_loaded || one.is_loaded,
                is_atomic: all.is_atomic || one.is_atomic,
                queue: all.queue.or(one.queue),
                is_ordered: all.is_ordered || one.is_ordered,
            });
            let stored = binding.name.as_deref().and_then(|name| stored.get(&(binding.resource.class, name)));
            let columns =
                stored.map_or_else(|| self.guessed_columns(binding, usage), |stored| (stored.flags >> 2 & 3) + 1);
            // A double takes two components.
            let is_double = binding.resource.element_type == Some(ComponentType::F64);
            let texel = (Scalar::FLOAT, columns.max(usage.columns).div_ceil(1 + u32::from(is_double)));
            let variable = self.m.to.declare_binding(position, binding, buffer, None, texel);
            self.m.untyped.extend(buffer.is_none().then_some(Key::Binding(position)));
            let is_ordered =
                stored.map_or(usage.is_ordered, |stored| stored.kind == BindingKind::RW_STRUCTURED_WITH_COUNTER);
            let queue = usage.queue.filter(|_| !is_ordered);
            self.queues.extend(queue.map(|_| variable));
            self.respell(variable, position, binding, queue);
            variables.add(variable);
        }
        self.join_arrays(&mut variables);
        Ok(variables)
    }

    /// Before 5.1, `RDEF` lists each element of an array that is used, as `layers[2]`.
    fn join_arrays(&mut self, variables: &mut Arena<usize>) {
        let (bindings, out) = (&self.m.to.shader.bindings, &mut self.m.to.out);
        let mut order = Vec::from_iter(bindings.iter().enumerate().filter(|pair| pair.1.count == Some(1)));
        order.sort_by_key(|pair| (pair.1.resource.class, pair.1.register));
        let stem = |binding: &Binding| {
            binding.name.as_deref()?.strip_suffix(']')?.rsplit_once('[').map(|pair| pair.0.to_owned())
        };
        for group in
            order.chunk_by(|a, b| stem(a.1).is_some() && stem(a.1) == stem(b.1) && a.1.resource == b.1.resource)
        {
            let Some((&(start, first), name)) = group.first().and_then(|first| Some((first, stem(first.1)?))) else {
                continue;
            };
            let place = |binding: &Binding| binding.id.saturating_sub(first.id);
            let (whole, ty) = (variables[start], out.variables[variables[start]].declared.ty.clone());
            let is_element = |&(at, binding): &(usize, &Binding)| {
                binding.name == Some(format!("{name}[{}]", place(binding)))
                    && out.variables[variables[at]].declared.ty == ty
            };
            if !group.iter().all(is_element) || !matches!(ty, Type::Object(..)) {
                continue;
            }
            for &(at, _) in group.iter().skip(1) {
                out.variables[std::mem::replace(&mut variables[at], whole)].storage = Storage::Temporary;
                out.subjects.entry(Data::Variable(whole)).or_default().push(Declared::Binding { binding: at });
            }
            let length = group.last().map_or(0, |last| place(last.1)).saturating_add(1);
            out.variables[whole].declared = Member::new(name, ty.array(length, 1), 0);
        }
    }

    /// Before 5.1 the code names a register, which may lie inside an array.
    pub(super) fn is_within(&self, binding: &Binding, id: u32) -> bool {
        let count = if self.has_ranges() { Some(1) } else { binding.count };
        id.checked_sub(binding.id).is_some_and(|place| count.is_none_or(|count| place < count))
    }

    pub(super) fn has_ranges(&self) -> bool {
        self.unit.program.model.version >= crate::base::d3d::Version::new(5, 1)
    }

    /// Atomics need one component, and so do loads from a UAV unless a feature allows more.
    fn guessed_columns(&self, binding: &Binding, usage: Usage) -> u32 {
        let has_formats = self.m.to.shader.features.is_some_and(|all| all.contains(Features::TYPED_UAV_LOAD_FORMATS));
        let is_single = usage.is_atomic || usage.is_loaded && !has_formats;
        if binding.resource.class == ResourceClass::Uav && is_single { 1 } else { 4 }
    }

    /// Declares a binding as FXC has it. `ConstantBuffer<T>` came only with 5.1.
    fn respell(&mut self, variable: usize, position: usize, binding: &Binding, queue: Option<&str>) {
        let (has_ranges, to) = (self.has_ranges(), &mut self.m.to);
        let Some(contents) = to.resources.by_variable.get(&variable).map(|resource| resource.contents.clone()) else {
            return;
        };
        let variable = &mut to.out.variables[variable];
        match (binding.resource.kind, queue, &contents) {
            (ResourceKind::STRUCTURED_BUFFER, Some(queue), _) => {
                let one = Type::template(&format!("{queue}StructuredBuffer"), contents);
                variable.declared.ty =
                    if binding.count == Some(1) { one } else { one.array(binding.count.unwrap_or(0), 1) };
            }
            (ResourceKind::CBUFFER | ResourceKind::TBUFFER, _, &Type::Struct(id))
                if !has_ranges && variable.storage != Storage::Block(position) =>
            {
                let prefix = binding.name.clone().unwrap_or_else(|| made_up_name(binding).replace("constants_", "c"));
                let owner = &mut to.out.structs[id];
                owner.members.iter_mut().for_each(|member| member.name = format!("{prefix}_{}", member.name));
                owner.order = (0..owner.members.len()).collect();
                (variable.storage, variable.declared.ty) = (Storage::Block(position), contents);
            }
            _ => {}
        }
    }

    /// Takes in a declaration that has no binding.
    pub(super) fn declare(&mut self, declaration: &Instruction) -> Result<()> {
        self.m.to.budget.spend(16 + 16 * declaration.words.len())?;
        let (first, key) = (declaration.operands.first(), Key::Global(declaration.offset as u32));
        let (number, [a, b]) =
            (first.and_then(|first| first.index(0)).unwrap_or(0), [0, 1].map(|at| declaration.word(at)));
        let to = &mut self.m.to;
        let (scalar, columns) = to.layouts.row_type(key);
        let numbers =
            declaration.words.iter().map(|&bits| bits as i32).filter(|_| declaration.opcode == Code::CUSTOMDATA);
        let scalar = scalar.with_sign(numbers.min().is_some_and(|least| (-0x100_0000..0).contains(&least)));
        let rows = |count: u32, columns| Type::vector(scalar, columns).array(count.max(1), 16);
        let (register, name, ty, storage) = match declaration.opcode {
            Code::DCL_INDEXRANGE if self.ranges.len() < MOST_RANGES => {
                self.ranges.extend(first.map(|first| {
                    let start = first.indices.last().map_or(0, |index| index.offset as u32);
                    (first.kind, start..start.saturating_add(a.min(32)), first.components.mask())
                }));
                return Ok(());
            }
            Code::DCL_INDEXABLE_TEMP => ((OperandKind::INDEXABLE_TEMP, a), "values", rows(b, columns), Storage::Local),
            Code::CUSTOMDATA if declaration.token >> 11 == CONSTANTS => {
                let ty = rows(declaration.words.len() as u32 / 4, columns);
                ((OperandKind::IMMEDIATE_BUFFER, 0), "table", ty, Storage::Constant)
            }
            Code::DCL_TGSM_RAW | Code::DCL_TGSM_STRUCTURED => {
                let one = to.made_up_type(key, "Shared", a, false);
                let ty = if declaration.opcode == Code::DCL_TGSM_RAW { one } else { one.array(b.max(1), a) };
                ((OperandKind::GROUP_SHARED, number), "cache", ty, Storage::GroupShared)
            }
            _ => return Ok(()),
        };
        let variable = to.add_variable(name, ty.clone(), storage);
        if storage == Storage::Constant {
            let taken = declaration.words.as_chunks::<4>().0.iter().flat_map(|row| row.iter().take(columns as usize));
            to.out.variables[variable].initial = taken.map(|&bits| (scalar, bits.into())).collect();
        }
        self.memories.insert(register, (variable, key));
        Ok(())
    }

    /// The start of group-shared memory, of an indexable temporary or of the immediate constants.
    pub(super) fn memory(&mut self, kind: OperandKind, number: u32) -> Option<Address> {
        let (variable, key) = *self.memories.get(&(kind, number))?;
        let effect = if kind == OperandKind::IMMEDIATE_BUFFER { Effect::Fixed } else { Effect::Read };
        let ty = self.m.to.out.variables[variable].declared.ty.clone();
        Some(Address { key: Some(key), ..Address::new(self.m.to.f.variable(variable), ty, effect) })
    }
}
