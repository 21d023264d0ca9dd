//! Bindings, from `RDEF` and from the declarations.

use super::buffers;
use crate::{
    base::{
        d3d::{ComponentType, ResourceClass, ResourceKind, ResourceType, SamplerKind},
        limits,
    },
    format::{
        container::PartName,
        sm4::{BindingKind, BoundResource, Instruction, Opcode as Op, Reflection},
    },
    front::{Scope, type_name},
    model::{Binding, Buffer, BufferKind, Shader},
};

/// A `D3D_RESOURCE_RETURN_TYPE`. A tbuffer's is "mixed".
fn element_type(code: u32) -> Option<ComponentType> {
    use ComponentType as Type;
    [Type::UNORM_F32, Type::SNORM_F32, Type::I32, Type::U32, Type::F32, Type::U32, Type::F64]
        .get((code as usize).wrapping_sub(1))
        .copied()
}

/// `kinds` gives DXIL's number for each of another enum's, from 1.
fn kind(kinds: [u8; 10], code: u32) -> ResourceKind {
    ResourceKind(kinds.get((code as usize).wrapping_sub(1)).copied().unwrap_or(0).into())
}

fn declared(declaration: &Instruction, part: &Option<String>) -> Option<Binding> {
    let operand = declaration
        .operands
        .first()
        .filter(|_| declaration.class() == crate::base::d3d::InstructionClass::Declaration)?;
    let mut resource = ResourceType { class: operand.kind.class()?, ..ResourceType::default() };
    let has_range = operand.indices.len() == 3;
    let first = declaration.word(0);
    match declaration.opcode {
        Op::DCL_CONSTANTBUFFER => {
            let rows = if has_range { first } else { operand.index(1)? };
            (resource.kind, resource.size) = (ResourceKind::CBUFFER, Some(rows.saturating_mul(16)));
        }
        Op::DCL_SAMPLER => {
            (resource.kind, resource.sampler_kind) = (ResourceKind::SAMPLER, Some(declaration.bits(11, 4).into()))
        }
        Op::DCL_RESOURCE_RAW | Op::DCL_UAV_RAW => resource.kind = ResourceKind::RAW_BUFFER,
        Op::DCL_RESOURCE_STRUCTURED | Op::DCL_UAV_STRUCTURED => {
            (resource.kind, resource.stride) = (ResourceKind::STRUCTURED_BUFFER, Some(first))
        }
        _ => {
            resource.kind = kind([10, 1, 2, 3, 4, 5, 6, 7, 8, 9], declaration.bits(11, 5));
            resource.element_type = element_type(first & 15);
            resource.sample_count =
                Some(declaration.bits(16, 7)).filter(|&count| count > 0 && resource.class == ResourceClass::Srv);
        }
    }
    if resource.class == ResourceClass::Uav {
        [resource.globally_coherent, resource.rasterizer_ordered, resource.counter] =
            [16, 17, 23].map(|bit| declaration.bits(bit, 1) != 0);
    }
    let (register, last) =
        if has_range { (operand.index(1)?, operand.index(2)?) } else { (operand.index(0)?, operand.index(0)?) };
    Some(Binding {
        resource,
        space: Some(if has_range { *declaration.words.last()? } else { 0 }),
        register: Some(register),
        count: (last != u32::MAX).then(|| last.saturating_sub(register) + 1),
        id: operand.index(0)?,
        part: part.clone(),
        ..Binding::default()
    })
}

/// A binding as `RDEF` has it, with what only its declaration says.
fn reflected(stored: &BoundResource, declared: &[Binding]) -> Binding {
    let (class, (space, id)) = (stored.kind.class(), stored.space_and_id.unwrap_or((0, stored.register)));
    // Before 5.1 an array is declared by the elements that are used.
    let ids = id..=id.saturating_add(if stored.space_and_id.is_some() { 0 } else { stored.count.saturating_sub(1) });
    let twin = declared.iter().find(|twin| twin.resource.class == class && ids.contains(&twin.id));
    let mut resource = twin.map_or(ResourceType { class, ..ResourceType::default() }, |twin| twin.resource.clone());
    match stored.kind {
        BindingKind::CBUFFER => resource.kind = ResourceKind::CBUFFER,
        BindingKind::TBUFFER => (resource.kind, resource.element_type) = (ResourceKind::TBUFFER, None),
        BindingKind::SAMPLER => {
            (resource.kind, resource.sampler_kind) = (ResourceKind::SAMPLER, Some(SamplerKind(stored.flags >> 1 & 1)))
        }
        BindingKind::BYTE_ADDRESS | BindingKind::RW_BYTE_ADDRESS => resource.kind = ResourceKind::RAW_BUFFER,
        BindingKind::TEXTURE | BindingKind::RW_TYPED => {
            resource.kind = kind([10, 1, 6, 2, 7, 3, 8, 4, 5, 9], stored.dimension);
            resource.element_type = element_type(stored.return_type);
        }
        _ => {
            (resource.kind, resource.stride) = (ResourceKind::STRUCTURED_BUFFER, Some(stored.samples));
            resource.counter = stored.kind >= BindingKind::APPEND;
        }
    }
    let count = Some(stored.count).filter(|&count| count != 0 && count != u32::MAX);
    let (name, part) = (Some(stored.name.clone()), Some(PartName::RDEF.to_string()));
    Binding {
        name,
        resource,
        space: Some(space),
        register: Some(stored.register),
        count,
        id,
        part,
        ..Binding::default()
    }
}

/// Names a binding's type. `variable` is what is known of it besides.
fn finish(mut binding: Binding, variable: &type_name::Variable) -> Binding {
    binding.type_name = type_name::of(&binding.resource, variable, false);
    binding.listing = binding.resource.listing_names();
    binding
}

/// Adds a program's bindings and their buffers, but for those that another function of its library has added.
pub(super) fn read(
    shader: &mut Shader,
    reflection: Option<&Reflection>,
    declarations: &[Instruction],
    part: Option<String>,
    scope: Scope,
) -> Vec<usize> {
    let most = limits::TOKEN_BINDINGS;
    let mut from_code: Vec<Binding> =
        declarations.iter().filter_map(|found| declared(found, &part)).take(most.max as usize + 1).collect();
    if let Err(error) = most.check(
        (from_code.len().max(reflection.map_or(0, |all| all.bindings.len().max(all.buffers.len())))
            + shader.bindings.len()) as u64,
    ) {
        shader.diagnostics.push(error.into());
        return Vec::new();
    }
    for counted in
        declarations.iter().filter(|found| matches!(found.opcode, Op::IMM_ATOMIC_ALLOC | Op::IMM_ATOMIC_CONSUME))
    {
        let id = counted.operands.get(1).and_then(|uav| uav.index(0));
        let uav = from_code.iter_mut().find(|found| found.resource.class == ResourceClass::Uav && Some(found.id) == id);
        uav.into_iter().for_each(|uav| uav.resource.counter = true);
    }
    let mut found: Vec<(Binding, Option<Buffer>)> = Vec::new();
    match reflection {
        Some(reflection) => {
            let mut layouts: Vec<_> = reflection.buffers.iter().collect();
            for stored in &reflection.bindings {
                let mut binding = reflected(stored, &from_code);
                let (code, kind) = match binding.resource.kind {
                    ResourceKind::CBUFFER => (0, BufferKind::Cbuffer),
                    ResourceKind::TBUFFER => (1, BufferKind::Tbuffer),
                    ResourceKind::STRUCTURED_BUFFER => (3, BufferKind::Structured),
                    _ => (u32::MAX, BufferKind::Cbuffer),
                };
                // Names can repeat, and an array's layout is named after its first element.
                let is_named = |name: &str| name == stored.name || name.split('[').next() == Some(&stored.name);
                let layout = layouts
                    .iter()
                    .position(|layout| layout.kind == code && is_named(&layout.name))
                    .map(|at| layouts.remove(at));
                if code == 0 {
                    binding.resource.size = layout.map(|layout| layout.size).or(binding.resource.size);
                }
                let element = layout.and_then(buffers::element_name);
                let queue = [(BindingKind::APPEND, "Append"), (BindingKind::CONSUME, "Consume")]
                    .into_iter()
                    .find(|queue| queue.0 == stored.kind);
                let variable = type_name::Variable {
                    name: queue.map(|queue| queue.1.into()),
                    element,
                    columns: Some((stored.flags >> 2 & 3) + 1),
                };
                let buffer = layout
                    .filter(|_| scope != Scope::Interface)
                    .map(|layout| buffers::read(&stored.name, kind, layout));
                found.push((finish(binding, &variable), buffer));
            }
        }
        None => found.extend(from_code.into_iter().map(|binding| {
            let kind = if binding.resource.stride.is_some() { BufferKind::Structured } else { BufferKind::Cbuffer };
            let size = binding.resource.size.or(binding.resource.stride).filter(|_| scope != Scope::Interface);
            (
                finish(binding, &type_name::Variable::default()),
                size.map(|size| Buffer { kind, size, ..Buffer::default() }),
            )
        })),
    }
    let earlier = shader.bindings.len();
    let add = |(binding, buffer): (Binding, Option<Buffer>)| {
        shader.bindings.iter().take(earlier).position(|known| *known == binding).unwrap_or_else(|| {
            shader.buffers.extend(buffer.map(|buffer| Buffer { binding: Some(shader.bindings.len()), ..buffer }));
            shader.bindings.push(binding);
            shader.bindings.len() - 1
        })
    };
    found.into_iter().map(add).collect()
}
