//! The comments that come from a module's metadata, but for buffers.

use std::collections::BTreeMap;

use super::padded;
use crate::{
    base::{
        d3d::{Interpolation, ResourceClass, ShaderFlags, ShaderKind, SignatureKind, SystemValue, component_letters},
        listing::Listing,
    },
    format::{
        bitcode::Module,
        dxil::{Records, Resource, ViewIdState},
    },
};

pub(super) fn write_signatures(out: &mut Listing, records: &Records) {
    let Some(entry) = records.entry_points.first().filter(|_| records.model.kind != ShaderKind::LIBRARY) else {
        return;
    };
    let titles = if records.model.kind == ShaderKind::MESH {
        ["Input", "Vertex Output", "Primitive Output"]
    } else {
        ["Input", "Output", "Patch Constant"]
    };
    for (title, elements) in
        titles.into_iter().zip([&entry.inputs, &entry.outputs, &entry.patch_constants_or_primitives])
    {
        if elements.is_empty() {
            continue;
        }
        out.comment(";");
        out.comment(format_args!("; {title} signature:"));
        out.comments(";\n; Name                 Index             InterpMode DynIdx\n; -------------------- ----- ---------------------- ------");
        for element in elements {
            let name = element
                .system_value
                .name()
                .filter(|_| element.system_value != SystemValue::NONE)
                .unwrap_or(&element.semantic);
            let mode = element
                .interpolation
                .name()
                .filter(|_| element.interpolation != Interpolation::UNDEFINED)
                .unwrap_or_default();
            let index = element.indices.first().unwrap_or(&0);
            out.comment(format_args!(
                "; {} {index:5} {mode:>22} {:>6}",
                padded(name, 20),
                component_letters(element.dynamic_mask)
            ));
        }
    }
}

/// The resources in the order of the listing: cbuffers, samplers, SRVs and UAVs.
pub(super) fn in_order(records: &Records) -> Vec<&Resource> {
    let mut resources: Vec<&Resource> = records.resources.iter().collect();
    resources.sort_by_key(|resource| resource.ty.class);
    resources
}

pub(super) fn write_bindings(out: &mut Listing, records: &Records) {
    out.comments(
        ";\n; Resource Bindings:\n;\n; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n\
         ; ------------------------------ ---------- ------- ----------- ------- -------------- ------",
    );
    for resource in in_order(records) {
        let prefix =
            if resource.ty.class == ResourceClass::Cbv { "cb".into() } else { resource.ty.class.letter().to_string() };
        let id = format!("{}{}", prefix.to_uppercase(), resource.id);
        let space = if resource.space == 0 { String::new() } else { format!(",space{}", resource.space) };
        let place = format!("{prefix}{}{space}", resource.lower_bound);
        let count = if resource.range_size == u32::MAX { "unbounded".into() } else { resource.range_size.to_string() };
        let names = resource.ty.listing_names();
        out.comment(format_args!(
            "; {}{:>10}{:>8}{:>12}{id:>8}{place:>15}{count:>6}",
            padded(&resource.name, 31),
            names.r#type,
            names.format,
            names.dimension
        ));
    }
    out.comment(";");
}

fn set(numbers: &[u32]) -> String {
    format!("{{ {} }}", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
}

pub(super) fn write_view_id(out: &mut Listing, module: &Module, records: &Records) {
    use SignatureKind::{Input, Output, PatchConstant, Primitive};
    let flags = records.entry_points.first().and_then(|entry| entry.flags).unwrap_or_default();
    let stage = records.model.kind;
    let Ok(Some(state)) = ViewIdState::read(module, stage, flags.contains(ShaderFlags::VIEW_ID)) else { return };
    let ([first, ..], third) = (state.outputs, state.patch_constants_or_primitives);
    let mut written = vec![("Outputs".to_owned(), Output, 0)];
    let counts = match stage {
        ShaderKind::GEOMETRY => {
            written = (0..)
                .zip(state.outputs)
                .filter(|stream| stream.1 > 0)
                .map(|(stream, _)| (format!("Outputs for Stream {stream}"), Output, stream))
                .collect();
            format!("outputs per stream: {}", set(&state.outputs))
        }
        ShaderKind::HULL | ShaderKind::DOMAIN => format!("outputs: {first}, patchconst: {third}"),
        ShaderKind::MESH => format!("outputs: {first}, primitive outputs: {third}"),
        _ => format!("outputs: {first}"),
    };
    written.extend((stage == ShaderKind::HULL).then(|| ("PCOutputs".into(), PatchConstant, 0)));
    written.extend((stage == ShaderKind::MESH).then(|| ("Primitive Outputs".into(), Primitive, 0)));
    out.comments(";\n; ViewId state:\n;");
    out.comment(format_args!("; Number of inputs: {}, {counts}", state.inputs));
    for (name, signature, stream) in &written {
        let mask =
            state.dependencies.view_id.iter().find(|mask| (mask.signature, mask.stream) == (*signature, *stream));
        out.comment(format_args!("; {name} dependent on ViewId: {}", set(mask.map_or(&[], |mask| &mask.components))));
    }
    let mut tables: Vec<_> = written
        .iter()
        .map(|(name, signature, stream)| ("Inputs", name.as_str(), (Input, *signature, *stream)))
        .collect();
    tables.extend((stage == ShaderKind::DOMAIN).then_some(("PCInputs", "Outputs", (PatchConstant, Output, 0))));
    for (from, to, key) in tables {
        out.comment(format_args!("; {from} contributing to computation of {to}:"));
        let mut by_output = BTreeMap::<u32, Vec<u32>>::new();
        for (input, outputs) in state
            .dependencies
            .tables
            .iter()
            .filter(|table| (table.from, table.to, table.stream) == key)
            .flat_map(|table| &table.feeds)
        {
            outputs.iter().for_each(|&output| by_output.entry(output).or_default().push(*input));
        }
        by_output.iter().for_each(|(output, inputs)| {
            out.comment(format_args!(";   output {output} depends on inputs: {}", set(inputs)))
        });
    }
    out.comment(";");
}
