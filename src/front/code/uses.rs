//! What the instructions use, from the typed program.

use super::recorder::Recorder;
use crate::{
    base::d3d::{InstructionClass, ResourceClass},
    model::ir::{Access, Module, Storage, Subject, Touch},
};

/// Of the textures and of the samplers that one instruction may take, so many are paired.
const MOST_PAIRED: usize = 64;

/// Records it, once all instructions are added.
pub(super) fn record(out: &mut Recorder<'_>, module: Module) {
    let mut touches = Vec::from_iter(module.functions.iter().flat_map(|function| &function.touches).copied());
    for touch in touches.extract_if(.., |touch| matches!(touch.subject, Subject::AnyArray { .. })) {
        if let Subject::AnyArray { binding } = touch.subject {
            out.shifted.insert(binding);
        }
    }
    touches.sort_by_key(|touch| touch.instruction);
    for own in touches.chunk_by(|a, b| a.instruction == b.instruction) {
        own.chunk_by(is_one_operand).for_each(|run| operand(out, &module, run));
        pairs(out, &module, own);
    }
    out.is_complete &= !module.is_partial;
    out.program.heap_accesses = module.heap_accesses;
    out.program.heap_accesses.sort_by_key(|found| found.instruction);
}

fn is_one_operand(a: &Touch, b: &Touch) -> bool {
    let subjects = (a.subject, b.subject);
    a.access == b.access
        && matches!(subjects, (Subject::Component { binding: a, .. }, Subject::Component { binding: b, .. }) if a == b)
}

fn binding_of(module: &Module, variable: usize) -> Option<usize> {
    if let Storage::Resource(at) | Storage::Block(at) = module.variables[variable].storage { Some(at) } else { None }
}

fn operand(out: &mut Recorder<'_>, module: &Module, run: &[Touch]) {
    let Some(&Touch { instruction, subject, access }) = run.first() else { return };
    out.current = instruction;
    match subject {
        Subject::Variable(variable) => binding_of(module, variable).into_iter().for_each(|at| out.binding(at, access)),
        Subject::Heap { is_sampler, index } if access != Access::Escape => {
            let index = index.map_or("…".into(), |index| index.to_string());
            out.name(format!("{}DescriptorHeap[{index}]", if is_sampler { "Sampler" } else { "Resource" }));
        }
        Subject::Heap { .. } | Subject::GivenSampler | Subject::AnyArray { .. } => {}
        Subject::Component { binding, .. } => {
            let offsets = run.iter().filter_map(|touch| match touch.subject {
                Subject::Component { offset, is_dynamic, .. } => Some((offset, is_dynamic)),
                _ => None,
            });
            out.buffer(binding).into_iter().for_each(|(buffer, _)| out.components(buffer, offsets.clone(), access));
        }
        Subject::Anywhere { binding } => out.binding(binding, Access::Escape),
        Subject::Element { entry, signature, id, row, mask } => {
            if let Some((element, _)) = out.elements(entry, signature).find(|found| found.1.id == id) {
                out.element((entry, signature, element), row, mask, access);
            }
        }
    }
}

fn pairs(out: &mut Recorder<'_>, module: &Module, own: &[Touch]) {
    if out.program.instructions.get(out.current).is_none_or(|found| found.class != InstructionClass::Sampling) {
        return;
    }
    let (mut textures, mut samplers) = (Vec::new(), Vec::new());
    for touch in own.iter().filter(|touch| touch.access == Access::Read) {
        let (binding, is_sampler) = match touch.subject {
            Subject::Variable(variable) => {
                let binding = binding_of(module, variable);
                let found = binding.and_then(|at| out.shader.bindings.get(at));
                let Some(class) = found.map(|found| found.resource.class) else { continue };
                if class == ResourceClass::Cbv {
                    continue;
                }
                (binding, class == ResourceClass::Sampler)
            }
            Subject::Heap { is_sampler, .. } => (None, is_sampler),
            Subject::GivenSampler => (None, true),
            _ => continue,
        };
        let list = if is_sampler { &mut samplers } else { &mut textures };
        list.extend((list.len() < MOST_PAIRED && !list.contains(&binding)).then_some(binding));
    }
    textures.extend(textures.is_empty().then_some(None));
    samplers.into_iter().for_each(|sampler| textures.iter().for_each(|&texture| out.pair(texture, sampler)));
}
