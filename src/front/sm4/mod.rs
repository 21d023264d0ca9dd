//! Fills the model from a Shader Model 4 or 5 container.
//!
//! The declarations give the entry's state, and bindings where `RDEF` was stripped.

mod bindings;
mod buffers;
mod signatures;
mod state;

use super::{Scope, entry_stage};
use crate::{
    base::{
        DiagnosticKind,
        d3d::{Features, ShaderKind},
    },
    format::{
        container::{Container, Part, PartName},
        sm4::{LibraryParameter, VariableKind},
    },
    model::{Element, Entry, Shader},
};

pub(super) fn join(shader: &mut Shader, container: &Container<'_>, scope: Scope) {
    if !cfg!(dxlens_lean) && container.find_part(PartName::LIBF).is_some() {
        return join_library(shader, container, scope);
    }
    let mut entry = Entry::default();
    read_program(shader, container, scope, &mut entry);
    shader.flags = entry.flags;
    entry.name = container.debug_entry_name();
    if shader.model.is_some() || !entry.inputs.is_empty() || !entry.outputs.is_empty() {
        shader.entries.push(entry);
    }
    // FXC leaves the part out where it would be empty.
    shader.features =
        shader.features.or(shader.model.filter(|_| container.find_part(PartName::SFI0).is_none()).map(|_| Features(0)));
    if scope == Scope::Everything {
        shader.statistics =
            container.find_part(PartName::STAT).and_then(|part| shader.salvage(part, part.statistics()));
        shader.interfaces =
            container.find_part(PartName::IFCE).and_then(|part| shader.salvage(part, part.interfaces()));
    }
}

/// Adds a program's bindings and buffers to the shader. Returns the positions of the bindings.
fn read_program(shader: &mut Shader, container: &Container<'_>, scope: Scope, entry: &mut Entry) -> Vec<usize> {
    let mut declarations = Vec::new();
    if let Some(part) = container.token_part()
        && let Some(program) = shader.salvage(part, part.declarations())
    {
        shader.model.get_or_insert(program.model);
        shader.salvage(part, program.damage.map_or(Ok(()), Err));
        declarations = program.instructions;
        if let Some(unknown) = declarations.iter().find(|found| !found.opcode.is_valid()) {
            shader.warn(
                DiagnosticKind::UNKNOWN_OPCODE,
                part,
                unknown.offset,
                format!("opcode {} is unknown, and is shown as raw words", unknown.opcode.0),
            );
        }
    }
    entry.stage = entry_stage(shader.model.map_or(ShaderKind::UNKNOWN, |model| model.kind));
    state::read(entry, &declarations);
    super::rows::fill(shader, container, entry);
    signatures::normalise(entry, &declarations);

    let reflection = container.find_part(PartName::RDEF).and_then(|part| shader.salvage(part, part.reflection()));
    if let Some(reflection) = &reflection {
        (shader.reflection, shader.compile_flags) = (true, Some(reflection.flags));
        shader.compiler = Some(reflection.creator.clone());
    }
    let part = container.token_part().map(|part| part.name.to_string());
    bindings::read(shader, reflection.as_ref(), &declarations, part, scope)
}

fn join_library(shader: &mut Shader, container: &Container<'_>, scope: Scope) {
    let header = container.find_part(PartName::LIBH).and_then(|part| shader.salvage(part, part.library_header()));
    let mut names = header.map(|header| header.functions).unwrap_or_default().into_iter();
    for part in container.library_parts() {
        let mut entry = Entry { name: names.next(), ..Entry::default() };
        let Some(function) = shader.salvage(part, part.container()) else { continue };
        for (_, error) in &function.damage {
            shader.salvage::<()>(part, Err(error.clone()));
        }
        let mut used = read_program(shader, &function, scope, &mut entry);
        used.sort_unstable();
        entry.bindings = Some(used);
        let parameters = function
            .find_part(PartName::LFS0)
            .and_then(|part: &Part<'_>| shader.salvage(part, part.library_parameters()));
        for parameter in parameters.iter().flatten().filter(|parameter| parameter.kind != VariableKind::VOID) {
            for (place, elements) in [(parameter.input, &mut entry.inputs), (parameter.output, &mut entry.outputs)] {
                elements.extend(place.map(|place| element(parameter, place, elements.len() as u32)));
            }
        }
        shader.entries.push(entry);
    }
}

/// A parameter is named by its semantic, if it has one.
fn element(parameter: &LibraryParameter, (register, column): (u32, u32), id: u32) -> Element {
    let (rows, columns) = parameter.vectors();
    let (rows, component_type) = (rows.min(4), parameter.kind.component_type().unwrap_or_default());
    Element {
        id,
        semantic: if parameter.semantic.is_empty() { &parameter.name } else { &parameter.semantic }.clone(),
        register: Some(register),
        column: Some(column),
        rows,
        columns,
        component_type,
        type_name: component_type.hlsl(columns, false),
        interpolation: parameter.interpolation,
        ..Element::default()
    }
}
