//! A library's functions and subobjects, from `RDAT`.

use crate::{
    base::{DiagnosticKind, d3d::ShaderKind},
    format::{
        container::{Part, RuntimeData, RuntimeFunction},
        dxil::demangle,
    },
    model::{Function, Shader},
};

pub(super) fn join(shader: &mut Shader, part: &Part<'_>) {
    let Some(mut data) = shader.salvage(part, part.runtime_data()) else { return };
    for error in std::mem::take(&mut data.damage) {
        shader.salvage::<()>(part, Err(error));
    }
    let positions = find_resources(shader, part, &data);
    let plain = |symbol: &String| demangle(symbol).unwrap_or_else(|| symbol.clone());
    let function = |stored: &RuntimeFunction| Function {
        name: plain(&stored.name),
        mangled_name: stored.name.clone(),
        kind: stored.kind,
        bindings: stored.resources.iter().filter_map(|&at| *positions.get(at as usize)?).collect(),
        dependencies: stored.dependencies.iter().map(plain).collect(),
        payload_size: stored.payload_size,
        attribute_size: stored.attribute_size,
        features: stored.features,
        stages: stored.stages.clone(),
        least_model: stored.least_target.version,
    };
    shader.functions = data.functions.iter().map(function).collect();

    let mut by_symbol: Vec<_> = shader.functions.iter().zip(&data.functions).collect();
    by_symbol.sort_by_cached_key(|pair| pair.0.mangled_name.as_str());
    let mut by_name: Vec<_> = shader.functions.iter().collect();
    by_name.sort_by_cached_key(|function| function.name.as_str());
    for entry in &mut shader.entries {
        let symbol = entry.mangled_name.as_deref().or(entry.name.as_deref());
        let found = by_symbol.binary_search_by_key(&symbol, |pair| Some(pair.0.mangled_name.as_str()));
        let Some((function, stored)) = found.ok().and_then(|position| by_symbol.get(position)) else { continue };
        let patch = entry.state.hull.as_ref().and_then(|hull| hull.patch_constant_function.as_deref());
        let patch =
            by_name.binary_search_by_key(&patch, |found| Some(found.name.as_str())).ok().and_then(|at| by_name.get(at));
        let mut used: Vec<usize> =
            [function].into_iter().chain(patch).flat_map(|found| found.bindings.clone()).collect();
        used.sort_unstable();
        used.dedup();
        entry.bindings = Some(used);
        entry.features = Some(function.features);
        entry.least_model = Some(function.least_model);
        let node = stored.stage_record.filter(|_| stored.kind == ShaderKind::NODE);
        entry.state.group_shared_bytes = node.and_then(|at| Some(data.nodes.get(at as usize)?.group_shared_bytes));
    }
    shader.subobjects = data.subobjects;
}

/// The position among the bindings of each resource of `RDAT`, which also names those that were stripped.
fn find_resources(shader: &mut Shader, part: &Part<'_>, data: &RuntimeData) -> Vec<Option<usize>> {
    let mut positions = Vec::new();
    for resource in &data.resources {
        let key = (resource.class, resource.id);
        let position = shader.bindings.binary_search_by_key(&key, |found| (Some(found.resource.class), found.id)).ok();
        positions.push(position);
        let Some(binding) = position.and_then(|position| shader.bindings.get_mut(position)) else { continue };
        if binding.name.is_none() && !resource.name.is_empty() {
            binding.name = Some(resource.name.clone());
        }
        let place = (binding.register.unwrap_or(u32::MAX), binding.space.unwrap_or(u32::MAX));
        if (resource.lower_bound, resource.space) != place {
            let (name, register, space, there) =
                (&resource.name, resource.lower_bound, resource.space, binding.registers());
            let message = format!("{name} has register {register} in space {space} here, but {there} in the metadata");
            shader.warn(DiagnosticKind::RUNTIME_DATA_DIFFERS, part, part.offset, message);
        }
    }
    positions
}
