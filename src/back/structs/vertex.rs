//! A vertex struct and an input layout that feed a vertex shader.

use std::fmt::Write;

use super::{INCLUDES, Language, names::Scope};
use crate::{
    base::d3d::{ComponentType, MinPrecision, ShaderKind},
    model::{Element, Entry},
};

/// A C++ string. No character of it can end the string or start a trigraph.
fn quoted(text: &str) -> String {
    let each = text.bytes().map(|byte| {
        if byte.is_ascii_alphanumeric() || byte == b'_' { char::from(byte).into() } else { format!("\\{byte:03o}") }
    });
    format!("\"{}\"", each.collect::<String>())
}

/// The C++ type of an input's numbers, their bytes, how many a row has, and its format.
fn storage(input: &Element) -> (&'static str, u32, u32, String) {
    let is_narrow = input.component_type.bits() == 16 && input.min_precision == MinPrecision::DEFAULT;
    let (wide, narrow, kind) = match input.component_type.widened() {
        ComponentType::U32 => ("uint32_t", "uint16_t", "UINT"),
        ComponentType::I32 => ("int32_t", "int16_t", "SINT"),
        _ => ("float", "uint16_t", "FLOAT"),
    };
    // No format has three channels of 16 bits.
    let count = if is_narrow && input.columns == 3 { 4 } else { input.columns.clamp(1, 4) };
    let (name, size) = if is_narrow { (narrow, 2) } else { (wide, 4) };
    let channels = String::from_iter("RGBA".chars().take(count as usize).map(|letter| format!("{letter}{}", 8 * size)));
    (name, size, count, format!("DXGI_FORMAT_{channels}_{kind},"))
}

/// `None` unless the entry is a vertex shader that takes attributes.
pub fn input_layout(entry: &Entry) -> Option<String> {
    let inputs = Vec::from_iter(entry.attributes().map(|own| own.1).filter(|own| !own.indices.is_empty()));
    if entry.stage != ShaderKind::VERTEX || inputs.is_empty() {
        return None;
    }
    let (mut names, mut members, mut rows, mut end) = (Scope::new(Language::Cpp), String::new(), Vec::new(), 0u32);
    names.claim("Vertex");
    for input in &inputs {
        let (type_name, size, count, format) = storage(input);
        let is_numbered =
            inputs.iter().take(64).filter(|other| other.semantic.eq_ignore_ascii_case(&input.semantic)).count() > 1;
        let number = input.indices.first().filter(|_| is_numbered).map(u32::to_string).unwrap_or_default();
        let by_semantic = || input.semantic.to_ascii_lowercase().trim_start_matches("sv_").to_owned() + &number;
        let name = names.claim(&input.member.clone().unwrap_or_else(by_semantic));
        let lengths = String::from_iter(
            [input.indices.len() as u32, count].iter().filter(|&&own| own > 1).map(|own| format!("[{own}]")),
        );
        if !end.is_multiple_of(4) && size * count >= 4 {
            let _ = writeln!(members, "    uint16_t {};", names.claim("padding"));
            end += 2;
        }
        let note = if size == 2 && format.contains("FLOAT") { " // half" } else { "" };
        let _ = writeln!(members, "    {type_name} {name}{lengths};{note}");
        for (index, row) in input.indices.iter().zip(0..) {
            let further = if row == 0 { String::new() } else { format!(" + {}", row * size * count) };
            rows.push([
                format!("{}, {index},", quoted(&input.semantic)),
                format.clone(),
                format!("0, offsetof(Vertex, {name}){further},"),
            ]);
            end = end.wrapping_add(size * count);
        }
    }
    // Every vertex must start as aligned as the first.
    if !end.is_multiple_of(4) {
        let _ = writeln!(members, "    uint16_t {};", names.claim("padding"));
    }
    let [a, b, c] =
        [0, 1, 2].map(|at| rows.iter().filter_map(|row| row.get(at)).map(String::len).max().unwrap_or(0).min(48));
    let mut out = format!(
        "#include <d3d12.h>\n{INCLUDES}struct Vertex {{\n{members}}};\n\nconst D3D12_INPUT_ELEMENT_DESC VertexLayout[] = {{\n"
    );
    for [semantic, format, offset] in rows {
        let _ = writeln!(
            out,
            "    {{ {semantic:a$} {format:b$} {offset:c$} D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0 }},"
        );
    }
    Some(out + "};\n")
}
