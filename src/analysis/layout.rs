//! How a buffer and its fields lie in memory, and how they are spelled. Diagrams and generated structs share it.

use crate::{
    base::words::counted,
    model::{Buffer, BufferKind, Field, Format, MatrixOrder, Shader, Shape},
};

/// Bytes in a row.
pub const ROW: u64 = 16;

/// Why a shader has no buffer to show.
pub fn why_empty(shader: &Shader) -> &'static str {
    match shader.profile {
        _ if shader.is_source() => "This source declares no cbuffer, tbuffer or structured buffer.",
        None => "This file has no program, so it has no buffers.",
        _ if shader.has_errors() => "No buffer could be read from this damaged file.",
        _ => "This shader declares no cbuffer, tbuffer or structured buffer.",
    }
}

/// A buffer's name, or its binding's label where the name was stripped.
pub fn title(shader: &Shader, buffer: &Buffer) -> String {
    match buffer.binding.and_then(|index| shader.bindings.get(index)) {
        Some(binding) if buffer.name.is_empty() => binding.label(),
        None if buffer.name == "c" => "Float constants".into(),
        None if buffer.name == "i" => "Integer constants".into(),
        None if buffer.name == "b" => "Boolean constants".into(),
        _ => buffer.name.clone(),
    }
}

/// A buffer's kind, registers and size.
pub fn summary(shader: &Shader, buffer: &Buffer) -> String {
    let binding = buffer.binding.and_then(|index| shader.bindings.get(index));
    if shader.format == Format::D3d9 {
        return counted(buffer.size as usize / 16, "register");
    }
    let (kind, each) = match buffer.kind {
        BufferKind::Cbuffer => ("cbuffer", ""),
        BufferKind::Tbuffer => ("tbuffer", ""),
        BufferKind::Structured => (binding.map_or("structured buffer", |binding| &binding.type_name), " each"),
    };
    let registers = binding.map(|binding| binding.registers() + " · ").unwrap_or_default();
    format!("{kind} · {registers}{}{each}", counted(buffer.size as usize, "byte"))
}

/// The bit fields in an integer, such as `uint lod : 3 at bit 12`.
pub fn bit_fields(field: &Field) -> String {
    let each = field
        .bit_fields
        .iter()
        .map(|bits| format!("{} {} : {} at bit {}", bits.type_name, bits.name, bits.width, bits.bit));
    each.collect::<Vec<_>>().join(", ")
}

/// A field's type as it would be declared, such as `row_major int3x2[2]`.
pub fn declared_type(field: &Field) -> String {
    let order = match field.shape.and_then(|shape| shape.order) {
        Some(MatrixOrder::RowMajor) => "row_major ",
        Some(MatrixOrder::ColumnMajor) => "column_major ",
        None => "",
    };
    field.dimensions.iter().fold([order, &field.type_name].concat(), |text, length| format!("{text}[{length}]"))
}

/// How many elements a field has. One that is not an array has 1.
pub fn elements(field: &Field) -> u64 {
    field.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length)).into()
}

/// The alignment that C gives a field.
pub fn alignment(field: &Field) -> u64 {
    let own = field.shape.map(|shape| shape.component_size.clamp(1, 8).next_power_of_two().into());
    own.or_else(|| field.fields.iter().map(alignment).max()).unwrap_or(1)
}

/// How a scalar, a vector or a matrix lies in memory. Each number fits in 32 bits.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub count: u64,
    /// The bytes in each.
    pub size: u64,
    /// The distance from one to the next.
    pub step: u64,
}

impl Vectors {
    pub fn of(shape: Shape, kind: BufferKind) -> Self {
        let (count, length) = shape.vectors();
        let size = u64::from(length.saturating_mul(shape.component_size).min(1 << 31));
        Self {
            count: count.into(),
            size,
            step: if kind == BufferKind::Structured { size } else { size.next_multiple_of(ROW) },
        }
    }
}
