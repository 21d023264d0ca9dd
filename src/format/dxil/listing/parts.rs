//! The comments that come from a container's plain parts.

use std::fmt::Display;

use super::padded;
use crate::{
    base::{
        d3d::{Features, ShaderKind, mask_columns},
        listing::Listing,
    },
    format::container::{Container, Part, PartName, RowSystemValue, RuntimeInfo, SignatureRow, SubobjectValue},
};

pub(super) fn write(out: &mut Listing, container: &Container<'_>, stage: ShaderKind) {
    if let Some(Ok(features)) = container.find_part(PartName::SFI0).map(Part::features) {
        write_features(out, features);
    }
    for (name, title) in [(PartName::ISG1, "Input"), (PartName::OSG1, "Output"), (PartName::PSG1, "Patch Constant")] {
        if let Some(Ok(rows)) = container.find_part(name).map(Part::signature) {
            write_signature(out, title, &rows);
        }
    }
    if let Some(name) =
        container.find_part(PartName::ILDN).and_then(|part| part.debug_name().ok()).filter(|name| !name.is_empty())
    {
        out.comment(format_args!("; shader debug name: {name}"));
    }
    if let Some(Ok(hash)) = container.find_part(PartName::HASH).map(Part::shader_hash) {
        out.comment(format_args!(
            "; shader hash: {}{}",
            hash.value,
            if hash.includes_source { " (includes source)" } else { "" }
        ));
    }
    if let Some(Ok(state)) = container.find_part(PartName::PSV0).map(|part| part.pipeline_state(stage)) {
        out.comments(";\n; Pipeline Runtime Information: \n;\n;PSVRuntimeInfo:");
        write_runtime_info(out, state.info.stage.unwrap_or(stage), &state.info);
        out.comment(";");
    }
}

fn write_features(out: &mut Listing, features: Features) {
    const REQUIRED: u64 = (1 << 33) - 1;
    const OPTIONAL: u64 = 3 << 40;
    let mut list = |heading: &str, mask: u64| {
        out.comments(heading);
        Features(features.0 & mask).names().iter().for_each(|name| out.comment(format_args!(";       {name}")));
        out.comment(";");
    };
    if features.0 != 0 {
        list(";\n; Note: shader requires additional functionality:", REQUIRED);
    }
    if features.0 >> 40 != 0 {
        list("; Note: shader has optional feature flags set:", OPTIONAL);
    }
}

fn write_signature(out: &mut Listing, title: &str, rows: &[SignatureRow<'_>]) {
    out.comment(";");
    out.comment(format_args!("; {title} signature:"));
    out.comments(
        ";\n; Name                 Index   Mask Register SysValue  Format   Used\n\
         ; -------------------- ----- ------ -------- -------- ------- ------",
    );
    let has_streams = rows.iter().any(|row| row.stream != 0);
    for row in rows {
        let name = if has_streams { format!("m{}:{}", row.stream, row.semantic) } else { row.semantic.to_string() };
        // DXC takes patch constants for outputs even in a domain shader, and inverts all eight bits.
        let used = if title == "Input" { row.second_mask } else { !row.second_mask };
        let (mask, register, used) = match row.register {
            Some(register) => (mask_columns(row.mask), register.to_string(), mask_columns(used)),
            None => ("N/A".into(), row.special_register().into(), if used != 0 { "YES" } else { "NO" }.into()),
        };
        let value = if row.system_value.is_valid() { row.system_value } else { RowSystemValue::NONE };
        out.comment(format_args!(
            "; {} {:5} {mask:>6} {register:>8}{value:>9}{:>8} {used:>6}",
            padded(&name, 20),
            row.index,
            row.component_type
        ));
    }
    out.comment(if rows.is_empty() { "; no parameters" } else { ";" });
}

fn write_runtime_info(out: &mut Listing, stage: ShaderKind, info: &RuntimeInfo) {
    if stage.prefix().is_some_and(|prefix| prefix != "lib") {
        let mut name = stage.to_string();
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        out.comment(format_args!("; {name} Shader"));
    }
    let mut line = |label: &str, value: Option<&dyn Display>| {
        value.into_iter().for_each(|value| out.comment(format_args!("; {label}{value}")))
    };
    fn shown<T: Display>(value: &Option<T>) -> Option<&dyn Display> {
        value.as_ref().map(|value| value as _)
    }
    let or_invalid = |name: Option<&str>| name.filter(|&name| name != "undefined").unwrap_or("invalid").to_owned();
    line("InputControlPointCount=", shown(&info.input_control_points));
    line("OutputControlPointCount=", shown(&info.output_control_points));
    line("Domain=", shown(&info.domain.filter(|_| stage == ShaderKind::HULL).map(|domain| or_invalid(domain.name()))));
    line("OutputPrimitive=", shown(&info.tessellator_output.map(|output| or_invalid(output.name()))));
    let primitive = info
        .input_primitive
        .map(|found| found.control_points().map_or_else(|| or_invalid(found.name()), |count| format!("patch{count}")));
    line("InputPrimitive=", shown(&primitive));
    let topology =
        |code: u32| [(1, "point"), (3, "line"), (5, "triangle")].into_iter().find(|row| row.0 == code).map(|row| row.1);
    line("OutputTopology=", shown(&info.output_topology.map(|found| or_invalid(topology(found.0)))));
    line("OutputStreamMask=", shown(&info.stream_mask));
    line("OutputPositionPresent=", shown(&info.writes_position.map(u8::from)));
    line("DepthOutput=", shown(&info.writes_depth.map(u8::from)));
    line("SampleFrequency=", shown(&info.runs_per_sample.map(u8::from)));
    line("MeshOutputTopology=", shown(&info.mesh_topology));
    if [ShaderKind::COMPUTE, ShaderKind::AMPLIFICATION, ShaderKind::MESH].contains(&stage) {
        let [x, y, z] = info.thread_group.unwrap_or_default();
        line("NumThreads=", shown(&(info.size >= 48).then(|| format!("({x},{y},{z})"))));
        line("NumBytesGroupSharedMemory: ", shown(&info.group_shared_bytes.filter(|_| info.size >= 56)));
    }
    if info.min_wave_lanes == info.max_wave_lanes {
        line("WaveSize=", Some(&info.min_wave_lanes));
    } else {
        line("MinimumExpectedWaveLaneCount: ", Some(&info.min_wave_lanes));
        line("MaximumExpectedWaveLaneCount: ", Some(&info.max_wave_lanes));
    }
    if let Some(uses_view_id) = info.uses_view_id {
        line("UsesViewID: ", Some(&uses_view_id));
        for (name, count) in ["Input", "Output", "PatchConstOrPrim"].into_iter().zip(info.element_counts) {
            line(&format!("Sig{name}Elements: "), Some(&count));
        }
        line("SigInputVectors: ", Some(&info.input_registers));
        (0..)
            .zip(info.output_registers)
            .for_each(|(stream, count)| line(&format!("SigOutputVectors[{stream}]: "), Some(&count)));
    }
    line("EntryFunctionName: ", shown(&info.entry_name));
}

/// Flags as HLSL spells them: `SkipTriangles` gives `SKIP_TRIANGLES`.
fn flags(prefix: &str, names: Vec<std::borrow::Cow<'_, str>>) -> String {
    let word = |name: &std::borrow::Cow<'_, str>| {
        let letters =
            name.chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter.to_ascii_uppercase())]);
        format!("{prefix}_FLAG{}", letters.flatten().collect::<String>())
    };
    if names.is_empty() { "0".into() } else { names.iter().map(word).collect::<Vec<_>>().join(" | ") }
}

pub(super) fn write_subobjects(out: &mut Listing, container: &Container<'_>) {
    let Some(data) = container
        .find_part(PartName::RDAT)
        .and_then(|part| part.runtime_data().ok())
        .filter(|data| !data.subobjects.is_empty())
    else {
        return;
    };
    out.comments(";\n; Subobjects:\n;");
    for subobject in data.subobjects {
        let value = match subobject.value {
            SubobjectValue::Config { flags: set } => flags("STATE_OBJECT", set.names()),
            SubobjectValue::RootSignature { size, .. } => format!("<{size} bytes>"),
            SubobjectValue::Association { subobject, exports } => {
                format!(
                    "\"{subobject}\", {{ {} }} ",
                    exports.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
                )
            }
            SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
                format!("MaxPayloadSizeInBytes = {max_payload_size}, MaxAttributeSizeInBytes = {max_attribute_size}")
            }
            SubobjectValue::PipelineConfig { max_recursion_depth, flags: set } => {
                let set = set.map(|set| format!(", Flags = {}", flags("RAYTRACING_PIPELINE", set.names())));
                format!("MaxTraceRecursionDepth = {max_recursion_depth}{}", set.unwrap_or_default())
            }
            SubobjectValue::HitGroup { geometry, any_hit, closest_hit, intersection } => {
                let [any, closest, intersection] = [any_hit, closest_hit, intersection].map(Option::unwrap_or_default);
                format!(
                    "HitGroupType = {geometry}, Anyhit = \"{any}\", Closesthit = \"{closest}\", Intersection = \"{intersection}\""
                )
            }
            SubobjectValue::Unknown { .. } => String::new(),
        };
        out.comment(format_args!(";  {} {} = {{ {value} }};", subobject.kind, subobject.name));
    }
    out.comment(";");
}
