//! The layout of buffers' contents.

use crate::base::{
    Span,
    d3d::{ComponentType, Interpolation},
    macros::{apply, model},
};

/// Which packing rules a buffer follows.
#[apply(model)]
#[derive(Copy, Default, Eq, serde::Deserialize)]
pub enum BufferKind {
    /// A constant buffer, on 16-byte rows.
    #[default]
    Cbuffer,
    /// A texture buffer, packed like a constant buffer.
    Tbuffer,
    /// One element of a structured buffer, packed like a C struct.
    Structured,
}

/// A cbuffer, a tbuffer or the element of a structured buffer.
#[apply(model)]
#[derive(Default)]
pub struct Buffer {
    /// Its name.
    pub name: String,
    /// How it is packed.
    pub kind: BufferKind,
    /// Its size in bytes, as the compiler's listing gives it.
    pub size: u32,
    /// Its position among the shader's bindings.
    pub binding: Option<usize>,
    /// The HLSL type of a structured buffer's element.
    pub type_name: Option<String>,
    /// Its members. An element that is not a struct is one field, `$Element`.
    pub fields: Vec<Field>,
    /// Where HLSL source declares it. Absent if it was not read from source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub span: Option<Span>,
}

/// Which of a matrix's vectors lie together in memory.
#[apply(model)]
#[derive(Copy, Eq, serde::Deserialize)]
pub enum MatrixOrder {
    /// Its rows.
    RowMajor,
    /// Its columns.
    ColumnMajor,
}

/// The scalar, vector or matrix that a field is, or is an array of.
#[apply(model)]
#[derive(Copy, Default)]
pub struct Shape {
    /// The type of each component.
    pub component_type: ComponentType,
    /// The bytes that each component takes. A minimum-precision one takes 4.
    pub component_size: u32,
    /// HLSL's rows: 1 for a scalar or a vector.
    pub rows: u32,
    /// HLSL's columns: 1 for a scalar.
    pub columns: u32,
    /// A matrix's order. `None` for a scalar or a vector.
    pub order: Option<MatrixOrder>,
}

impl Shape {
    /// How many vectors it is stored as, and the components in each.
    pub fn vectors(self) -> (u32, u32) {
        match self.order {
            Some(MatrixOrder::ColumnMajor) => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        }
    }
}

/// Some bits of an integer field.
#[apply(model)]
#[derive(serde::Deserialize)]
pub struct BitField {
    /// Its name, which is empty for padding.
    pub name: String,
    /// Its HLSL type.
    pub type_name: String,
    /// Its lowest bit.
    pub bit: u32,
    /// How many bits it has.
    pub width: u32,
}

/// One member of a buffer or a struct.
#[apply(model)]
#[derive(Default)]
pub struct Field {
    /// Its name. An integer that only holds bit fields has an empty one.
    pub name: String,
    /// Where it starts, from the buffer's start. Inside an array of structs, this is the first element's.
    pub offset: u32,
    /// The bytes from its first to its last, all array elements included and trailing padding not.
    pub size: u32,
    /// Its HLSL type without array lengths or matrix order, such as `float4x4` or `PointLight`.
    pub type_name: String,
    /// Its numeric type. `None` for a struct.
    pub shape: Option<Shape>,
    /// Its array lengths, outermost first. Empty if it is not an array.
    pub dimensions: Vec<u32>,
    /// The distance between innermost array elements.
    pub stride: Option<u32>,
    /// Whether the code reads it. `None` where the file does not say.
    pub used: Option<bool>,
    /// The words of its initial value, which FXC records. The application must still write them.
    pub default: Option<Vec<u32>>,
    /// Its semantic.
    pub semantic: Option<String>,
    /// Its interpolation modifier.
    pub interpolation: Option<Interpolation>,
    /// Whether it is `precise`.
    pub precise: bool,
    /// The bit fields packed into it.
    pub bit_fields: Vec<BitField>,
    /// The template arguments of its struct type, in HLSL.
    pub template_arguments: Vec<String>,
    /// A struct's members.
    pub fields: Vec<Field>,
    /// Where HLSL source declares it. Absent if it was not read from source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub span: Option<Span>,
    /// The byte that its `packoffset` or `register` names, where that is known.
    #[doc(hidden)]
    #[serde(skip)]
    pub packed_at: Option<u32>,
    /// Whether the source spells its 16-bit type as one of minimum precision.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_promoted: bool,
}
