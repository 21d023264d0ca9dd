//! Changes in entry points: their state and their signatures.

use std::collections::BTreeSet;

use super::{
    Diff,
    Impact::{self, *},
    Shift, at, build, is_mixed, pair,
};
use crate::{
    analysis::linkage::is_generated,
    base::d3d::{Interpolation, NodePort, ShaderKind, SignatureKind, StageState, SystemValue, component_letters},
    model::{Binding, Element, Entry, Shader},
};

pub(super) fn compare(diff: &mut Diff, shaders: [&Shader; 2]) {
    let entries = shaders.map(|shader| &shader.entries[..]);
    let is_library = shaders.iter().any(|shader| shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY));
    let name = |entry: &Entry| Some(entry.name.clone().filter(|_| is_library).unwrap_or_default());
    for places in pair(entries, &[&|entry| entry.mangled_name.clone(), &name]) {
        let found = at(entries, places);
        let path = format!("entries.{}", found.iter().flatten().find_map(|entry| entry.name.as_deref()).unwrap_or("0"));
        let ([Some(a), Some(b)], [Some(first), Some(second)]) = (found, places) else {
            diff.maybe(path, Impact::breaking_if(matches!(found, [_, None])), found.map(|entry| Some(entry?.stage)));
            continue;
        };
        let prefix = if is_library { path + "." } else { String::new() };
        // FXC stores the name only with debug data, so its lack is no change of name.
        if let (Some(had), Some(has)) = (&a.name, &b.name) {
            diff.value(format_args!("{prefix}name"), Internal, [had, has]);
        }
        diff.value(format_args!("{prefix}stage"), Breaking, [a.stage, b.stage]);
        // What an amplification shader sends is in its code.
        let is_unknown = is_mixed(shaders) && a.stage == ShaderKind::AMPLIFICATION;
        let known =
            |own: &StageState| StageState { payload_size: own.payload_size.filter(|_| !is_unknown), ..own.clone() };
        state(diff, &prefix, [&known(&a.state), &known(&b.state)]);
        if is_library && !is_mixed(shaders) {
            build::features(diff, &prefix, [a.features, b.features]);
            new_bindings(diff, &prefix, shaders, [a, b]);
        }
        for kind in SignatureKind::ALL {
            signature(diff, &prefix, kind, [a, b], [first, second]);
        }
        diff.root_signature(&format!("{prefix}rootSignature"), [a, b].map(|entry| entry.root_signature.as_ref()));
    }
}

/// An entry's own root signature may not cover a binding that only other entries of the library used.
fn new_bindings(diff: &mut Diff, prefix: &str, [before, after]: [&Shader; 2], [a, b]: [&Entry; 2]) {
    let (Some(had), Some(has)) = (&a.bindings, &b.bindings) else { return };
    let had = had.iter().filter_map(|&at| before.bindings.get(at));
    let place = |binding: &Binding| Some((binding.resource.class, binding.space, binding.register?));
    let names: BTreeSet<_> = had.clone().filter_map(|binding| binding.name.as_ref()).collect();
    let places: BTreeSet<_> = had.filter_map(place).collect();
    for binding in has.iter().filter_map(|&at| after.bindings.get(at)) {
        let is_known = binding.name.as_ref().is_some_and(|name| names.contains(name))
            || place(binding).map_or(binding.name.is_none(), |place| places.contains(&place));
        if !is_known {
            diff.maybe(
                format_args!("{prefix}bindings.{}", binding.label()),
                Breaking,
                [None, Some(binding.registers())],
            );
        }
    }
}

fn grid([x, y, z]: [u32; 3]) -> String {
    format!("{x} × {y} × {z}")
}

fn ports(ports: &[NodePort]) -> String {
    let port = |port: &NodePort| {
        let target = port.target.as_ref().map(|target| format!(" to {target}")).unwrap_or_default();
        let array = port.array_size.map(|size| format!("[{size}]")).unwrap_or_default();
        let grid = port.record_grid.as_ref().map(|grid| format!(", grid at byte {}", grid.offset)).unwrap_or_default();
        format!(
            "{}{array}{target}{grid}, at most {} of {} bytes",
            port.kind,
            port.max_records.unwrap_or(1),
            port.record_size.unwrap_or(0)
        )
    };
    ports.iter().map(port).collect::<Vec<_>>().join("; ")
}

fn state(diff: &mut Diff, prefix: &str, states: [&StageState; 2]) {
    type Get = fn(&StageState) -> Option<String>;
    let facts: [(&str, Impact, Get); 30] = [
        ("threadGroup", Breaking, |state| state.thread_group.map(grid)),
        ("payloadSize", Breaking, |state| Some(state.payload_size?.to_string())),
        ("attributeSize", Breaking, |state| Some(state.attribute_size?.to_string())),
        ("waveSize", Breaking, |state| state.wave_size.map(|size| format!("{} to {}", size.min, size.max))),
        ("geometry.inputPrimitive", Breaking, |state| Some(state.geometry.as_ref()?.input_primitive.to_string())),
        ("geometry.topology", Breaking, |state| Some(state.geometry.as_ref()?.topology.to_string())),
        ("geometry.streamMask", Breaking, |state| Some(state.geometry.as_ref()?.stream_mask.to_string())),
        ("geometry.maxVertices", Visible, |state| Some(state.geometry.as_ref()?.max_vertices.to_string())),
        ("geometry.instances", Visible, |state| Some(state.geometry.as_ref()?.instances.to_string())),
        ("hull.inputControlPoints", Breaking, |state| Some(state.hull.as_ref()?.input_control_points.to_string())),
        ("hull.outputControlPoints", Breaking, |state| Some(state.hull.as_ref()?.output_control_points.to_string())),
        ("hull.domain", Breaking, |state| Some(state.hull.as_ref()?.domain.to_string())),
        ("hull.outputPrimitive", Breaking, |state| Some(state.hull.as_ref()?.output_primitive.to_string())),
        ("hull.partitioning", Visible, |state| Some(state.hull.as_ref()?.partitioning.to_string())),
        ("hull.maxFactor", Visible, |state| Some(state.hull.as_ref()?.max_factor.to_string())),
        ("domain.domain", Breaking, |state| Some(state.domain.as_ref()?.domain.to_string())),
        ("domain.inputControlPoints", Breaking, |state| Some(state.domain.as_ref()?.input_control_points.to_string())),
        ("mesh.topology", Breaking, |state| Some(state.mesh.as_ref()?.topology.to_string())),
        ("mesh.maxVertices", Visible, |state| Some(state.mesh.as_ref()?.max_vertices.to_string())),
        ("mesh.maxPrimitives", Visible, |state| Some(state.mesh.as_ref()?.max_primitives.to_string())),
        ("node.id", Breaking, |state| Some(state.node.as_ref()?.id.to_string())),
        ("node.launch", Breaking, |state| Some(state.node.as_ref()?.launch.to_string())),
        ("node.isProgramEntry", Breaking, |state| Some(state.node.as_ref()?.is_program_entry.to_string())),
        ("node.dispatchGrid", Breaking, |state| state.node.as_ref()?.dispatch_grid.map(grid)),
        ("node.maxDispatchGrid", Breaking, |state| state.node.as_ref()?.max_dispatch_grid.map(grid)),
        ("node.maxRecursionDepth", Breaking, |state| Some(state.node.as_ref()?.max_recursion_depth?.to_string())),
        ("node.sharesInputOf", Breaking, |state| Some(state.node.as_ref()?.shares_input_of.as_ref()?.to_string())),
        ("node.localRootArgumentsIndex", Breaking, |state| {
            Some(state.node.as_ref()?.local_root_arguments_index?.to_string())
        }),
        ("node.inputs", Breaking, |state| Some(ports(&state.node.as_ref()?.inputs))),
        ("node.outputs", Breaking, |state| Some(ports(&state.node.as_ref()?.outputs))),
    ];
    facts
        .into_iter()
        .for_each(|(name, impact, get)| diff.maybe(format_args!("{prefix}{name}"), impact, states.map(get)));
}

fn place(element: &Element) -> String {
    let letters = component_letters(element.in_register(15));
    element.register.map_or("no register".into(), |register| format!("{register}.{letters}"))
}

fn declared(element: &Element) -> String {
    if element.rows > 1 { format!("{}[{}]", element.type_name, element.rows) } else { element.type_name.clone() }
}

/// Whether a vertex buffer or the stage before must supply an input.
fn needs_producer(input: &Element, stage: ShaderKind) -> bool {
    let is_index =
        stage == ShaderKind::VERTEX && [SystemValue::VERTEX_ID, SystemValue::INSTANCE_ID].contains(&input.system_value);
    !is_index
        && is_generated(input.system_value, ShaderKind::VERTEX, stage)
            .map_or(input.register.is_some(), |generated| !generated)
}

fn signature(diff: &mut Diff, prefix: &str, kind: SignatureKind, entries: [&Entry; 2], [first, second]: [usize; 2]) {
    let (elements, [entry, _]) = (entries.map(|entry| entry.signature(kind)), entries);
    let key = |element: &Element| {
        Some(format!("{} {:?} {}", element.semantic.to_ascii_lowercase(), element.indices.first(), element.stream))
    };
    let list = match kind {
        SignatureKind::Input => "inputs",
        SignatureKind::Output => "outputs",
        SignatureKind::PatchConstant => "patchConstants",
        SignatureKind::Primitive => "primitives",
    };
    for places @ [a, b] in pair(elements, &[&key]) {
        let (found, start) = (at(elements, places), diff.changes.len());
        let Some(either) = found.into_iter().flatten().next() else { continue };
        let stream = if either.stream > 0 { format!("stream{}.", either.stream) } else { String::new() };
        let path = format!("{prefix}{list}.{stream}{}", either.label());
        let row = format!("{prefix}{list}");
        if let [Some(before), Some(after)] = found {
            let both = [before, after];
            // An input layout finds a vertex shader's inputs by name. Between stages, registers must agree.
            let is_by_name = entry.stage == ShaderKind::VERTEX && kind == SignatureKind::Input;
            let (impact, places, types) = (Impact::breaking_if(!is_by_name), both.map(place), both.map(declared));
            diff.shifting(&row, &path, Shift::Moved, |diff| {
                diff.value(format_args!("{path}.register"), impact, places)
            });
            diff.shifting(&row, &path, Shift::Cause, |diff| diff.value(format_args!("{path}.type"), Breaking, types));
            if let (false, Some(had), Some(has)) = (entry.reads(kind), before.used_mask, after.used_mask) {
                let letters =
                    [had, has].map(|mask| if mask == 0 { "none".into() } else { component_letters(mask).to_string() });
                let impact = if had & !has & after.own_mask() != 0 { Breaking } else { Internal };
                diff.value(format_args!("{path}.written"), impact, letters);
            }
            // FXC stores a mode only for a pixel shader's inputs, where it has an effect.
            let is_interpolated = entry.stage == ShaderKind::PIXEL && kind == SignatureKind::Input;
            let is_interpolated = is_interpolated
                && (both.iter().all(|own| own.interpolation != Interpolation::UNDEFINED)
                    || both.iter().all(|own| own.member.is_none()));
            diff.maybe(
                format_args!("{path}.interpolation"),
                Visible,
                both.map(|element| is_interpolated.then_some(element.interpolation)),
            );
        } else {
            // Hull and domain shaders must agree exactly. Elsewhere, asking for less or giving more does no harm.
            let is_strict = kind == SignatureKind::PatchConstant
                || matches!(
                    (entry.stage, kind),
                    (ShaderKind::HULL, SignatureKind::Output) | (ShaderKind::DOMAIN, SignatureKind::Input)
                );
            let breaks =
                if entry.reads(kind) { a.is_none() && needs_producer(either, entry.stage) } else { b.is_none() };
            let texts =
                found.map(|element| element.map(|element| format!("{} at {}", declared(element), place(element))));
            diff.shifting(&row, &path, Shift::Cause, |diff| {
                diff.maybe(&path, Impact::breaking_if(breaks || is_strict), texts)
            });
        }
        let element = Some((kind, [a.map(|at| (first, at)), b.map(|at| (second, at))]));
        diff.changes.iter_mut().skip(start).for_each(|change| change.element = element);
    }
}
