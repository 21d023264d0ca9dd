//! The command that builds the text as the shader was built.

use crate::{
    base::d3d::{ShaderFlags, ShaderKind, SystemValue, Version},
    format::root_signature::RootSignatureVersion,
    model::{
        Element, Format, Shader,
        ir::{Function, Module, Op},
    },
};

/// Whether no arithmetic may be rearranged, which one flag says better than `precise` on each value.
pub fn is_strict(functions: &[Function]) -> bool {
    let nodes = functions.iter().flat_map(|function| function.nodes.iter());
    let arithmetic = nodes
        .filter(|node| node.ty.is_float() && matches!(node.op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide));
    arithmetic.clone().all(|node| node.is_precise) && arithmetic.count() > 0
}

/// The usual packing puts each element in the first place where it fits, so none comes before room that an earlier left.
fn is_reordered(elements: &[Element]) -> bool {
    let packed = elements.iter().filter(|element| {
        element.stream == 0
            && !matches!(
                element.system_value,
                SystemValue::TARGET | SystemValue::TESS_FACTOR | SystemValue::INSIDE_TESS_FACTOR
            )
    });
    let mut placed: Vec<(u32, u32, &Element)> = Vec::new();
    for (row, column, element) in packed.filter_map(|element| Some((element.register?, element.column?, element))) {
        let end = placed.iter().map(|other| other.0.saturating_add(other.2.rows)).max().unwrap_or(0);
        let is_beside = |other: &(u32, u32, &Element)| {
            other.1 < column && other.0 < row.saturating_add(element.rows) && row < other.0.saturating_add(other.2.rows)
        };
        if row > end || column > 0 && !placed.iter().any(is_beside) {
            return true;
        }
        placed.push((row, column, element));
    }
    false
}

/// FXC's, with a line after it for each remark.
fn older_line(shader: &Shader, module: &Module, entry: Option<&str>, is_strict: bool) -> String {
    let own = shader.profile.as_deref().unwrap_or_default();
    let switches = [
        (is_strict, "-Gis"),
        (shader.bindings.iter().any(|binding| binding.count.is_none()), "-enable_unbounded_descriptor_tables"),
        (shader.flags.is_some_and(|flags| flags.contains(ShaderFlags::ALL_RESOURCES_BOUND)), "-all_resources_bound"),
        (
            shader.root_signature.iter().any(|root| root.version == RootSignatureVersion::V1_0),
            "-force_rootsig_ver rootsig_1_0",
        ),
    ];
    let mut words = vec![format!("// fxc -T {}", module.target.unwrap_or(own))];
    words.extend(entry.map(|name| format!("-E {name}")));
    words.extend(switches.into_iter().filter(|switch| switch.0).map(|switch| switch.1.into()));
    module.remarks.iter().fold(words.join(" "), |lines, remark| format!("{lines}\n// {remark}"))
}

pub fn line(shader: &Shader, module: &Module, entry: Option<&str>, is_strict: bool) -> String {
    if shader.format != Format::Dxil {
        return older_line(shader, module, entry, is_strict);
    }
    let (flags, is_library) =
        (shader.flags.unwrap_or_default(), shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY));
    let version = shader.model.map(|model| model.version).unwrap_or_default();
    let attributes = || shader.entries.iter().flat_map(|entry| &entry.attributes);
    let denormals = attributes()
        .find(|attribute| attribute.name == "fp32-denorm-mode" && matches!(&*attribute.value, "ftz" | "preserve"));
    let is_packed_tightly = shader.entries.iter().any(|entry| {
        is_reordered(&entry.outputs)
            || is_reordered(&entry.primitives)
            || entry.stage != ShaderKind::VERTEX && is_reordered(&entry.inputs)
    });
    let roots =
        shader.root_signature.iter().chain(shader.library_root_signatures.iter().map(|named| &named.root_signature));
    let has_payloads = shader.entries.iter().any(|entry| entry.stage.is_ray_tracing());
    let switches = [
        (module.native_16_bit, "-enable-16bit-types"),
        (true, "-HV 2021"),
        (is_strict, "-Gis"),
        (is_packed_tightly, "-pack-optimized"),
        (flags.contains(ShaderFlags::ALL_RESOURCES_BOUND), "-all-resources-bound"),
        (roots.into_iter().any(|root| root.version == RootSignatureVersion::V1_0), "-force-rootsig-ver rootsig_1_0"),
        (shader.payload_qualifiers && version < Version::new(6, 7), "-enable-payload-qualifiers"),
        (
            !shader.payload_qualifiers && has_payloads && version >= Version::new(6, 7) && version.minor != 15,
            "-disable-payload-qualifiers",
        ),
    ];
    let mut words = vec![format!("// dxc -T {}", shader.profile.as_deref().unwrap_or_default())];
    words.extend(entry.filter(|_| !is_library).map(|name| format!("-E {name}")));
    words.extend(switches.into_iter().filter(|switch| switch.0).map(|switch| switch.1.into()));
    words.extend(denormals.map(|attribute| format!("-denorm {}", attribute.value)));
    words.extend(
        shader
            .auto_binding_space
            .filter(|&space| is_library && space != u32::MAX)
            .map(|space| format!("-auto-binding-space {space}")),
    );
    words.join(" ")
}
