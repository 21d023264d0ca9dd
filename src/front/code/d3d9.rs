//! The model of a Direct3D 9 shader.

use std::collections::BTreeSet;

use super::{
    recorder::{Index, Recorder, Routine},
    structured::Flow,
};
use crate::{
    base::{
        Result,
        d3d::{InstructionClass, SignatureKind},
    },
    format::d3d9::{Instruction, Opcode as Op, Program, RegisterKind as Kind, TextureType, Touch},
    model::ir::Access,
};

fn flow(instruction: &Instruction) -> Flow {
    match instruction.opcode {
        Op::IF | Op::IF_COMPARE => Flow::If,
        Op::ELSE => Flow::Else,
        Op::LOOP | Op::REP => Flow::CountedLoop,
        Op::ENDIF | Op::ENDLOOP | Op::ENDREP => Flow::End,
        Op::BREAK => Flow::Break(instruction.predicate.is_some()),
        Op::BREAK_COMPARE | Op::BREAK_PREDICATE => Flow::Break(true),
        Op::RET => Flow::Return(false),
        Op::CALL | Op::CALLNZ => {
            Flow::Call(instruction.sources.iter().take(1).map(|label| label.register_name()).collect())
        }
        _ => Flow::Next,
    }
}

pub(super) fn read(out: &mut Recorder<'_>, program: &Program) -> Result<()> {
    let (mut routines, mut routine) = (Vec::new(), Routine { name: "main".into(), ..Routine::default() });
    // A `def` takes the place of whatever the application puts in that register.
    let (mut defined, mut textures, mut temporaries) = (BTreeSet::new(), [TextureType::UNKNOWN; 16], BTreeSet::new());
    for instruction in &program.instructions {
        out.advance()?;
        let (opcode, destination) = (instruction.opcode, instruction.destination.as_ref());
        if opcode.is_declaration() {
            match (instruction.declaration, destination) {
                (None, Some(constant)) => defined.extend([(constant.kind, constant.number)]),
                (Some(declared), Some(sampler)) if sampler.kind == Kind::SAMPLER => {
                    textures.get_mut(sampler.number as usize).into_iter().for_each(|slot| *slot = declared.texture);
                }
                _ => {}
            }
            continue;
        }
        if let Some(label) = instruction.sources.first().filter(|_| opcode == Op::LABEL) {
            routines
                .push(std::mem::replace(&mut routine, Routine { name: label.register_name(), ..Routine::default() }));
            continue;
        }
        let sampler = instruction.sources.iter().find(|source| source.kind == Kind::SAMPLER);
        let texture = sampler.and_then(|sampler| textures.get(sampler.number as usize)).copied().unwrap_or_default();
        let touches = instruction.touches(program.profile, texture);
        let class = match routine.flow.push_mut(flow(instruction)) {
            _ if touches.iter().any(|touch| touch.kind == Kind::SAMPLER) => InstructionClass::Sampling,
            Flow::Next if destination.is_none() => InstructionClass::Other,
            Flow::Next if opcode != Op::TEXKILL => InstructionClass::Arithmetic,
            _ => InstructionClass::Flow,
        };
        let operands =
            destination.into_iter().chain(&instruction.sources).chain(&instruction.predicate).map(ToString::to_string);
        let written = usize::from(destination.is_some() && opcode != Op::TEXKILL);
        let registers = destination.into_iter().take(written).map(|operand| operand.register_name()).collect();
        let mnemonic = instruction.mnemonic(program.profile).into();
        out.add(mnemonic, class, operands.collect(), written, instruction.offset).registers_written = registers;
        out.is_complete &= opcode.is_valid();
        for touch in touches.iter().filter(|touch| touch.is_relative || !defined.contains(&(touch.kind, touch.number)))
        {
            routine.temporaries += usize::from(touch.kind == Kind::TEMPORARY && temporaries.insert(touch.number));
            record(out, touch);
        }
    }
    routines.push(routine);
    out.is_complete &= program.damage.is_none();
    out.structured(0, routines);
    Ok(())
}

fn record(out: &mut Recorder<'_>, touch: &Touch) {
    let Touch { kind, number, mask, is_relative, .. } = *touch;
    let shader = out.shader;
    match kind {
        Kind::SAMPLER => {
            let holds = |first: u32, count: u32| number.checked_sub(first).is_some_and(|place| place < count);
            let binding = shader.bindings.iter().position(|found| holds(found.id, found.count.unwrap_or(1)));
            binding.into_iter().for_each(|binding| out.binding(binding, Access::Read));
        }
        Kind::CONSTANT | Kind::INTEGER_CONSTANT | Kind::BOOLEAN_CONSTANT => {
            let buffer = shader.buffers.iter().position(|buffer| Some(buffer.name.as_str()) == kind.name());
            let offset = Index { base: number * 16, is_dynamic: is_relative };
            let mask = if kind == Kind::CONSTANT { mask } else { 15 };
            buffer.into_iter().for_each(|buffer| out.bytes(buffer, offset, (mask.into(), 4), Access::Read));
        }
        // Of the temporaries, only what is written to `r0` can be a result.
        Kind::TEMPORARY if number != 0 || !touch.is_written => {}
        _ => {
            let (signature, access) = if touch.is_written {
                (SignatureKind::Output, Access::Write)
            } else {
                (SignatureKind::Input, Access::Read)
            };
            let name = Some(kind.register_name(number));
            for (position, element) in out.elements(0, signature) {
                let is_reached = is_relative && element.dynamic_mask != 0 && element.register >= Some(number);
                let own = if element.columns == 1
                    && element.column.unwrap_or(0) == 0
                    && !matches!(kind, Kind::INPUT | Kind::OUTPUT)
                {
                    1
                } else {
                    mask >> element.column.unwrap_or(0) & element.own_mask()
                };
                if (element.register_name == name || is_reached) && own != 0 {
                    out.element((0, signature, position), None, own, access);
                }
            }
        }
    }
}
