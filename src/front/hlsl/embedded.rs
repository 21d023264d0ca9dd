//! What a binary's own source adds to its reflection.

use super::{
    Reader,
    text::{Text, among},
};
use crate::{
    base::{Diagnostic, DiagnosticKind, d3d::ShaderFlags},
    format::compiler_flags::Flags,
    model::{Binding, Buffer, Form, Shader},
};

/// The declarations in a binary's source, and the layouts of what it takes from the heap.
fn declared(shader: &Shader) -> Option<(Shader, Vec<Buffer>)> {
    let source = shader.source.as_ref()?;
    let (main, mut flags) = (source.files.first()?, Flags::parse(&source.arguments).ok()?);
    flags.profile.clone_from(&shader.profile);
    flags.defines.extend(source.defines.iter().cloned());
    let text = Text::read(&main.name, &main.text, &flags, &among(&source.files)).ok()?;
    text.check_includes().ok().filter(|()| text.unit.fault.is_none())?;
    let mut reader = Reader::new(&text, &flags);
    reader.read_resources(None).ok()?;
    let from_heap = reader.shader.buffers.extract_if(.., |own| own.binding.is_none()).collect();
    Some((reader.shader, from_heap))
}

/// Whether a declaration can have given a binding.
fn fits(declared: &Binding, stored: &Binding) -> bool {
    let key = |own: &Binding| {
        (own.resource.class, own.resource.kind, own.space, own.count, own.resource.stride, own.resource.size)
    };
    key(declared) == key(stored) && declared.register.is_none_or(|own| Some(own) == stored.register)
}

/// Gives a binary the names and layouts that its reflection lacks, if it has its source. It may be called again.
pub(crate) fn complete(shader: &mut Shader) {
    let uses_heap = shader.flags.is_some_and(|flags| flags.contains(ShaderFlags::RESOURCE_HEAP_INDEXING));
    let lacks_heap = uses_heap && shader.buffers.iter().all(|own| own.binding.is_some());
    let is_lacking = lacks_heap || shader.bindings.iter().any(|own| own.name.is_none());
    let Some((source, from_heap)) = (is_lacking && shader.form != Form::Source).then(|| declared(shader)).flatten()
    else {
        return;
    };
    let mut names = Vec::new();
    if source.bindings.len().saturating_mul(shader.bindings.len()) > 1 << 24 {
        return;
    }
    for (position, stored) in shader.bindings.iter_mut().enumerate().filter(|own| own.1.name.is_none()) {
        // Its own register decides. Without one, a declaration is taken only if no other could be it.
        let fitting = Vec::from_iter(source.bindings.iter().enumerate().filter(|own| fits(own.1, stored)));
        let [(at, declared)] = fitting[..] else { continue };
        (stored.name, stored.type_name) = (declared.name.clone(), declared.type_name.clone());
        names.extend(declared.name.clone());
        if let Some(layout) = source.buffers.iter().find(|own| own.binding == Some(at)) {
            shader.buffers.retain(|own| own.binding != Some(position));
            shader.buffers.push(Buffer { binding: Some(position), ..layout.clone() });
        }
    }
    shader.buffers.sort_by_cached_key(|own| own.binding.map_or(u64::MAX, |at| at as u64));
    for layout in from_heap.into_iter().filter(|_| lacks_heap) {
        names.push(layout.name.clone());
        shader.buffers.push(layout);
    }
    if !names.is_empty() {
        let message = format!(
            "these names and layouts are read from the source, since the reflection lacks them: {}",
            names.join(", ")
        );
        shader.diagnostics.push(Diagnostic::new(DiagnosticKind::FROM_SOURCE, message, None));
    }
}
