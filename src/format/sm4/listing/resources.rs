//! The comments that describe buffers and bindings.

use crate::{
    base::{
        d3d::{ResourceClass, Version},
        listing::Listing,
    },
    format::sm4::{BindingKind, BoundResource, Reflection, Variable, VariableClass, VariableType},
};

pub(super) fn write(out: &mut Listing, reflection: &Reflection) {
    if !reflection.buffers.is_empty() {
        out.comments("//\n// Buffer Definitions: \n//");
    }
    for buffer in &reflection.buffers {
        let kind = ["cbuffer", "tbuffer", "interfaces", "Resource bind info for"]
            .get(buffer.kind as usize)
            .unwrap_or(&"buffer");
        out.comment(format_args!("// {kind} {}", buffer.name));
        out.comments("// {\n//");
        let mut gap = Gap::Never;
        buffer.variables.iter().for_each(|variable| write_variable(out, variable, &mut gap));
        out.comments("//\n// }\n//");
    }
    if reflection.bindings.is_empty() {
        return;
    }
    let has_ids = reflection.version >= Version::new(5, 1);
    let (heading, rule) = if has_ids { ("      ID", " -------") } else { ("", "") };
    out.comments("//\n// Resource Bindings:\n//");
    out.comment(format_args!(
        "// Name                                 Type  Format         Dim{heading}      HLSL Bind  Count"
    ));
    out.comment(format_args!(
        "// ------------------------------ ---------- ------- -----------{rule} -------------- ------"
    ));
    for binding in &reflection.bindings {
        let prefix = if binding.kind.class() == ResourceClass::Cbv {
            "cb".into()
        } else {
            binding.kind.class().letter().to_string()
        };
        let (space, id) = binding.space_and_id.unwrap_or_default();
        let id = if has_ids { format!(" {:>7}", format!("{}{id}", prefix.to_uppercase())) } else { String::new() };
        let place = format!(
            "{prefix}{}{}",
            binding.register,
            if space == 0 { String::new() } else { format!(",space{space}") }
        );
        let count = if binding.count == 0 { "unbounded".into() } else { binding.count.to_string() };
        let (kind, format, dimension) = columns(binding);
        out.comment(format_args!(
            "// {:<30} {kind:>10} {format:>7} {dimension:>11}{id} {place:>14} {count:>6} ",
            binding.name
        ));
    }
    out.comment("//");
}

/// The Type, Format and Dim columns.
fn columns(binding: &BoundResource) -> (&'static str, String, String) {
    let kind = if binding.kind.class() == ResourceClass::Uav { "UAV" } else { "texture" };
    let (kind, format, dimension) = match binding.kind {
        BindingKind::CBUFFER => ("cbuffer", "NA", "NA"),
        BindingKind::TBUFFER => ("tbuffer", "NA", "NA"),
        BindingKind::SAMPLER => (if binding.flags & 2 != 0 { "sampler_c" } else { "sampler" }, "NA", "NA"),
        BindingKind::STRUCTURED => (kind, "struct", "r/o"),
        BindingKind::RW_STRUCTURED => (kind, "struct", "r/w"),
        BindingKind::BYTE_ADDRESS => (kind, "byte", "r/o"),
        BindingKind::RW_BYTE_ADDRESS => (kind, "byte", "r/w"),
        BindingKind::APPEND => (kind, "struct", "append"),
        BindingKind::CONSUME => (kind, "struct", "consume"),
        BindingKind::RW_STRUCTURED_WITH_COUNTER => (kind, "struct", "r/w+cnt"),
        _ => {
            const DIMENSIONS: [&str; 11] =
                ["NA", "buf", "1d", "1darray", "2d", "2darray", "2dMS", "2darrayMS", "3d", "cube", "cubearray"];
            let width = ["", "2", "3", "4"].get(binding.flags as usize >> 2 & 3).unwrap_or(&"");
            let samples = if matches!(binding.dimension, 6 | 7) && binding.samples != 0 {
                binding.samples.to_string()
            } else {
                String::new()
            };
            let dimension = DIMENSIONS.get(binding.dimension as usize).unwrap_or(&"NA");
            return (
                kind,
                format!("{}{width}", super::code::return_type(binding.return_type)),
                format!("{dimension}{samples}"),
            );
        }
    };
    (kind, format.into(), dimension.into())
}

/// When an empty line comes before the next declaration.
#[derive(PartialEq)]
enum Gap {
    Never,
    BeforeStruct,
    /// Until a struct that was opened has a member, even if it has closed without one.
    Always,
}

fn write_variable(out: &mut Listing, variable: &Variable, gap: &mut Gap) {
    let declaration = write_type(out, &variable.ty, &variable.name, variable.offset, 0, gap);
    let unused = if variable.flags & 2 == 0 { " [unused]" } else { "" };
    let place = match variable.offset {
        u32::MAX => " N/A Size:   N/A".into(),
        offset => format!("{offset:4} Size: {:5}", variable.size),
    };
    out.comment(format_args!("{declaration:<40}// Offset: {place}{unused}"));
    if let Some([texture, textures, sampler, samplers]) = variable.resources {
        let kinds = [("Texture", 't', texture, textures), ("Sampler", 's', sampler, samplers)];
        let ranges =
            kinds.into_iter().filter(|kind| kind.2 != u32::MAX && kind.3 > 0).map(|(name, letter, first, count)| {
                let range =
                    if count > 1 { format!("-{letter}{}", first.saturating_add(count - 1)) } else { String::new() };
                (format!("{name}{}:", if count > 1 { "s" } else { "" }), format!("{letter}{first}{range}"))
            });
        let words = |(number, (name, range))| {
            if number == 0 { format!("{name:<10} {range}") } else { format!("{name} {range}") }
        };
        let text = ranges.enumerate().map(words).collect::<Vec<_>>().join(", ");
        if !text.is_empty() {
            out.comment(format_args!("{:40}// {text}", ""));
        }
    }
    for (number, row) in variable.default.iter().flat_map(|words| words.chunks(4)).enumerate() {
        let words: String = row.iter().map(|word| format!("{word:#010x} ")).collect();
        out.comment(format_args!("//      {} {words}", if number == 0 { '=' } else { ' ' }));
    }
}

/// Writes the lines of a struct. Returns the last line of the declaration, which its offset follows.
fn write_type(out: &mut Listing, ty: &VariableType, name: &str, offset: u32, depth: usize, gap: &mut Gap) -> String {
    let start = format!("//   {}", "    ".repeat(depth));
    let length = if ty.elements > 1 { format!("[{}]", ty.elements) } else { String::new() };
    if *gap == Gap::Always || (*gap == Gap::BeforeStruct && ty.class == VariableClass::STRUCT) {
        out.comment(&start);
    }
    *gap = if ty.class == VariableClass::STRUCT { Gap::Always } else { Gap::BeforeStruct };
    let spelled = match ty.class {
        VariableClass::STRUCT => {
            out.comment(format_args!(
                "{start}struct{}",
                ty.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default()
            ));
            out.comment(format_args!("{start}{{"));
            for member in ty.members.iter().filter(|member| member.ty.class != VariableClass::OBJECT) {
                let offset = offset.wrapping_add(member.offset);
                let declaration = write_type(out, &member.ty, &member.name, offset, depth + 1, gap);
                out.comment(format_args!("{declaration:<40}// Offset: {offset:4}"));
            }
            out.comment("//");
            "}".into()
        }
        VariableClass::INTERFACE_POINTER => format!("interface {}", ty.name.as_deref().unwrap_or_default()),
        VariableClass::ROW_MAJOR => format!("row_major {}", ty.kind.spelled(ty.class, ty.rows, ty.columns)),
        _ => ty.kind.spelled(ty.class, ty.rows, ty.columns),
    };
    format!("{start}{spelled} {name}{length};")
}
