//! Counts what a shader's code costs and wastes.

use super::{
    super::disassemble::Stored,
    code_hash::code_hash,
    live::{self, Touch},
};
use crate::{
    base::{
        Result,
        d3d::{InstructionClass, SignatureKind, SystemValue},
        limits::Budget,
        listing::Listing,
    },
    format::{
        bitcode::{Body, DataLayout, Module, Operation, Type, ValueKind},
        dxil::Decoded,
    },
    model::{
        BufferKind, Field, Format, Shader,
        cost::Cost,
        program::{Declared, Instruction, Program},
        registers::Registers,
    },
};

/// In DXIL, and then in the tokens of any generation.
const TRANSCENDENTAL: &str =
    "Cos Sin Tan Acos Asin Atan Hcos Hsin Htan Exp Log Sqrt Rsqrt sincos exp expp log logp pow sqrt rsq";

/// Whether it is a sample or a gather. The rest of their class ask about samples or levels, or write feedback.
fn reads_texels(Instruction { class, opcode, .. }: &Instruction) -> bool {
    *class == InstructionClass::Sampling
        && !["Calculate", "Write", "Texture2DMS", "RenderTarget", "lod"].iter().any(|start| opcode.starts_with(start))
}

fn count(number: impl TryInto<u32>) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn live_in_body(module: &Module, body: &Body, budget: &Budget) -> Option<u32> {
    let mut touches = Vec::new();
    for (at, instruction) in body.instructions.iter().enumerate() {
        // A phi reads each value where the block that gives it ends.
        let ends = body.numbers(instruction).iter().filter(|_| instruction.operation == Operation::Phi);
        let ends =
            ends.map(|&block| body.blocks.get(block as usize).map_or(at, |own| own.instructions.end.saturating_sub(1)));
        let reads = body.operands(instruction).zip(ends.chain(std::iter::repeat(at))).map(|(id, at)| (id, at, false));
        for (id, instruction, is_write) in reads.chain(instruction.result.map(|id| (id, at, true))) {
            let Some(value) = body.value(module, id) else { continue };
            let ValueKind::Instruction(variable) = value.kind else { continue };
            // A struct is a handle, or a row whose scalars count once they are taken out.
            let width = match module.ty(value.ty) {
                Some(Type::Half | Type::Float | Type::Double | Type::Integer(_)) => 1,
                Some(Type::Vector(length, _)) => length,
                _ => continue,
            };
            touches.push(Touch { variable: variable as usize, instruction, is_write, width });
        }
    }
    let blocks = body
        .blocks
        .iter()
        .map(|own| (own.instructions.clone(), body.successors(own).iter().map(|&next| next as usize).collect()));
    live::peak(&Vec::from_iter(blocks), touches, budget)
}

/// The peak of live values, and the bytes of local arrays.
fn of_module(Decoded { module, bodies }: &Decoded, budget: &Budget) -> (Option<u32>, u32) {
    let (layout, bodies) = (DataLayout::new(module), bodies.iter().filter_map(|own| own.1.as_ref().ok()));
    let allocated = bodies.clone().flat_map(|body| &body.instructions).filter_map(|own| match own.operation {
        Operation::Allocate(ty, _) => Some(ty),
        _ => None,
    });
    let statics =
        module.variables.iter().filter(|own| own.address_space == 0 && !own.constant && own.initializer.is_some());
    let arrays =
        allocated.chain(statics.map(|own| own.ty)).filter(|&ty| matches!(module.ty(ty), Some(Type::Array(..))));
    let locals =
        arrays.filter_map(|ty| layout.room(ty, 0).ok()).fold(0, |sum: u32, room| sum.saturating_add(room.size));
    (bodies.clone().try_fold(0, |most, body| Some(live_in_body(module, body, budget)?.max(most))), locals)
}

fn live_in_registers(program: &Program, registers: &Registers, budget: &Budget) -> Option<u32> {
    let touch = |variable, instruction, is_write| Touch { variable, instruction, is_write, width: 1 };
    let writes = registers.definitions.iter().filter_map(|own| Some(touch(own.slot, own.instruction?, true)));
    let reads = registers.reads.iter().filter(|own| own.2 != 0).map(|own| touch(own.1, own.0, false));
    let mut all = Vec::from_iter(writes.chain(reads));
    all.sort_unstable_by_key(|own| own.instruction);
    // Where the registers could not be followed, there are none although the code has temporaries.
    (!all.is_empty() || program.counts.temporary_count == 0).then_some(())?;
    program.functions.iter().try_fold(0, |most, function| {
        let [start, end] = [function.instructions.start, function.instructions.end]
            .map(|bound| all.partition_point(|own| own.instruction < bound));
        let blocks =
            Vec::from_iter(function.blocks.iter().map(|own| (own.instructions.clone(), own.successors.clone())));
        Some(live::peak(&blocks, all.get(start..end)?.into(), budget)?.max(most))
    })
}

/// The bytes of some fields' numbers, and those of them that nothing reads. `next` numbers the fields.
fn field_bytes(fields: &[Field], next: &mut usize, is_unread: &dyn Fn(usize) -> bool) -> [u64; 2] {
    fields.iter().fold([0, 0], |[all, unread], field| {
        let number = std::mem::replace(next, *next + 1);
        let inner = field_bytes(&field.fields, next, is_unread);
        let one = field
            .shape
            .map(|shape| u64::from(shape.rows.saturating_mul(shape.columns)) * u64::from(shape.component_size));
        let one = one.map_or(inner, |bytes| [bytes, if is_unread(number) { bytes } else { 0 }]);
        let [own, own_unread] =
            one.map(|bytes| field.dimensions.iter().fold(bytes, |bytes, &length| bytes.saturating_mul(length.into())));
        [all.saturating_add(own), unread.saturating_add(own_unread)]
    })
}

fn add_waste(cost: &mut Cost, shader: &Shader, program: &Program) {
    let is_unread = |subject| program.use_of(subject).is_some_and(|own| own.is_whole && own.instructions.is_empty());
    let (mut padding, mut unread, mut is_known) = (0u64, 0u64, shader.reflection || shader.format != Format::D3d9);
    for (buffer, own) in shader.buffers.iter().enumerate().filter(|own| own.1.kind == BufferKind::Cbuffer) {
        let [all, never] = field_bytes(&own.fields, &mut 0, &|field| is_unread(Declared::Field { buffer, field }));
        padding = padding.saturating_add(u64::from(own.size).next_multiple_of(16).saturating_sub(all));
        (unread, is_known) = (unread.saturating_add(never), is_known && !own.fields.is_empty());
    }
    (cost.padding, cost.unread) = (is_known.then(|| count(padding)), is_known.then(|| count(unread)));
    let inputs = shader.entries.iter().enumerate().flat_map(|(entry, own)| {
        let plain = own.inputs.iter().enumerate().filter(|own| own.1.system_value == SystemValue::NONE);
        plain.map(move |(element, _)| Declared::Element { entry, signature: SignatureKind::Input, element })
    });
    // A hull shader with no code for its control points passes them all on.
    let passes = shader.entries.iter().any(|own| own.state.hull.is_some());
    cost.varyings = (!passes).then(|| count(inputs.filter(|&own| is_unread(own)).count()));
}

/// `registers` gives those of code that has them. It fails if some of the code could not be decoded.
pub(super) fn cost<'a>(
    bytes: &[u8],
    shader: &Shader,
    (listing, program): (&Listing, &Program),
    registers: impl FnOnce() -> &'a Registers,
) -> Result<Cost> {
    listing.damage().first().cloned().map_or(Ok(()), Err)?;
    let (mix, blocks) = (program.counts.mix, program.functions.iter().flat_map(|own| &own.blocks));
    let budget = Budget::for_input(bytes.len());
    let (live, locals) = match shader.format {
        Format::Dxil => match Stored::read(bytes)? {
            Stored::Dxil(_, code) => of_module(&code, &budget),
            _ => (None, 0),
        },
        _ => {
            let arrays =
                shader.entries.iter().filter_map(|own| own.tokens.as_ref()).flat_map(|own| &own.indexable_temporaries);
            let locals = arrays
                .fold(0u32, |sum, own| sum.saturating_add(own.count.saturating_mul(own.components).saturating_mul(4)));
            (live_in_registers(program, registers(), &budget), locals)
        }
    };
    let transcendental = Vec::from_iter(TRANSCENDENTAL.split(' '));
    let mut cost = Cost {
        instructions: count(program.counts.instruction_count),
        arithmetic: count(mix.arithmetic),
        transcendental: count(program.instructions.iter().filter(|own| transcendental.contains(&&*own.opcode)).count()),
        texture: count(program.instructions.iter().filter(|own| reads_texels(own)).count()),
        memory: count(mix.memory + mix.atomic),
        branches: count(blocks.clone().filter(|own| own.successors.len() > 1).count()),
        loops: count(blocks.filter(|own| own.starts_loop).count()),
        live,
        groupshared: program.group_shared_bytes,
        locals,
        code_hash: code_hash(bytes, shader, listing),
        ..Cost::default()
    };
    add_waste(&mut cost, shader, program);
    Ok(cost)
}
