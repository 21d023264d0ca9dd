//! A library's functions and subobjects, from `RDAT`.

use super::calls::Calls;
use crate::{
    base::{DiagnosticKind, d3d::ShaderKind},
    format::{
        container::{Container, Part, RuntimeData, RuntimeFunction},
        dxil::demangle,
    },
    model::{Function, Shader},
};

/// Whether a function that is no entry uses a resource or a feature. Only then is the code decoded for its calls.
fn has_helpers(data: &RuntimeData) -> bool {
    let mut helpers = data.functions.iter().filter(|function| function.kind == ShaderKind::LIBRARY);
    data.functions.iter().any(|function| function.kind != ShaderKind::LIBRARY)
        && helpers.any(|function| !function.resources.is_empty() || function.features.0 != 0)
}

pub(super) fn join(shader: &mut Shader, container: &Container<'_>, part: &Part<'_>) {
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

    let has_helpers = has_helpers(&data);
    let calls = if has_helpers { Calls::read(container, &shader.functions) } else { Ok(None) };
    let calls = calls.map_err(|error| shader.add_damage(vec![error])).ok().flatten();

    let mut by_symbol: Vec<_> = shader.functions.iter().zip(0_usize..).collect();
    by_symbol.sort_by_cached_key(|pair| pair.0.mangled_name.as_str());
    let mut by_name = by_symbol.clone();
    by_name.sort_by_cached_key(|pair| pair.0.name.as_str());
    for entry in &mut shader.entries {
        let symbol = entry.mangled_name.as_deref().or(entry.name.as_deref());
        let found = by_symbol.binary_search_by_key(&symbol, |pair| Some(pair.0.mangled_name.as_str()));
        let Some(&(function, position)) = found.ok().and_then(|position| by_symbol.get(position)) else { continue };
        let Some(stored) = data.functions.get(position) else { continue };
        let patch = entry.state.hull.as_ref().and_then(|hull| hull.patch_constant_function.as_deref());
        let patch = by_name.binary_search_by_key(&patch, |pair| Some(pair.0.name.as_str())).ok();
        let own: Vec<usize> = [position].into_iter().chain(patch.and_then(|at| Some(by_name.get(at)?.1))).collect();
        // Where its calls are not known, neither are its bindings.
        let reached = match &calls {
            Some(calls) => calls.reached(own, &shader.functions).ok(),
            None => (!has_helpers).then_some(own),
        };
        let functions = || reached.iter().flatten().filter_map(|&at| shader.functions.get(at));
        let mut used: Vec<usize> = functions().flat_map(|found| found.bindings.clone()).collect();
        used.sort_unstable();
        used.dedup();
        entry.bindings = reached.is_some().then_some(used);
        entry.features = Some(functions().fold(function.features, |all, found| all | found.features));
        entry.least_model = Some(functions().map(|found| found.least_model).fold(function.least_model, Ord::max));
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
