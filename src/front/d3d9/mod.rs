//! Fills the model from a Direct3D 9 shader.

mod constants;
mod signatures;
mod uses;

use crate::{
    base::{
        Diagnostic, DiagnosticKind, Result,
        d3d::{ShaderKind, ShaderModel, Version},
    },
    format::{
        container::PartName,
        d3d9::{Program, RegisterSet, Usage},
    },
    model::{Entry, Format, PartInfo, RegisterUse, Shader, SignatureForm},
};
use uses::Uses;

pub(super) fn read(bytes: &[u8]) -> Result<Shader> {
    let program = Program::parse(bytes)?;
    let profile = program.profile;
    let stage = if profile.is_pixel { ShaderKind::PIXEL } else { ShaderKind::VERTEX };
    let minor = match (profile.major, profile.minor) {
        (2, 1) => 15,
        (_, 0xff) => 0,
        (_, minor) => minor,
    };
    let uses = Uses::of(&program);
    let mut entry = Entry { name: program.entry_name.clone(), stage, ..Entry::default() };
    let overflow = signatures::fill(&program, &uses, &mut entry).err();
    let written = |usage: Usage| {
        let outputs = entry.outputs.iter().filter(|_| !profile.is_pixel);
        let found = outputs.filter(|output| Some(&*output.semantic) == usage.name() && output.indices == [0]);
        found.fold(0, |mask, output| mask | output.in_register(output.used_mask.unwrap_or(0)))
    };
    let registers = RegisterUse {
        float_constants: uses.count(RegisterSet::FLOAT),
        integer_constants: uses.count(RegisterSet::INTEGER),
        boolean_constants: uses.count(RegisterSet::BOOLEAN),
        writes_point_size: written(Usage::POINT_SIZE) != 0,
        diffuse_mask: written(Usage::COLOR),
    };
    let mut diagnostics: Vec<_> = program.damage.clone().into_iter().chain(overflow).map(Diagnostic::from).collect();
    if let Some(unknown) = program.instructions.iter().find(|instruction| !instruction.opcode.is_valid()) {
        let message = format!("opcode {} is unknown", unknown.opcode.0);
        diagnostics.push(Diagnostic::new(DiagnosticKind::UNKNOWN_OPCODE, message, Some(unknown.offset)));
    }
    Ok(Shader {
        format: Format::D3d9,
        profile: Some(profile.to_string()),
        model: Some(ShaderModel { kind: stage, version: Version::new(profile.major.into(), minor.into()) }),
        size: program.size,
        parts: vec![PartInfo { name: PartName::D3D9.to_string(), offset: 0, size: program.size }],
        compiler: program.constants.as_ref().map(|table| table.creator.clone()),
        reflection: program.constants.is_some(),
        entries: vec![entry],
        bindings: constants::samplers(&program, &uses),
        buffers: constants::buffers(&program, &uses),
        d3d9: Some(registers),
        signature_form: Some(SignatureForm::Derived),
        diagnostics,
        ..Shader::default()
    })
}
