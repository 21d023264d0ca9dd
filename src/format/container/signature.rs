//! Signature parts: one row for each register of each element.
//!
//! `ISGN`, `OSGN` and `PCSG` have 24-byte rows. `OSG5` puts a stream in front. `ISG1`, `OSG1` and `PSG1` have the
//! stream and end with a minimum precision.

use std::borrow::Cow;

use super::Part;
use crate::base::{
    Result,
    d3d::{ComponentType, MinPrecision, SystemValue, component_letters},
    limits,
    macros::open_enum,
    reader::Strings,
};

open_enum! {
    /// A system value as signature parts number it (`D3D_NAME`), with the listings' abbreviation.
    RowSystemValue {
        NONE = 0 "NONE",
        POSITION = 1 "POS",
        CLIP_DISTANCE = 2 "CLIPDST",
        CULL_DISTANCE = 3 "CULLDST",
        RENDER_TARGET_ARRAY_INDEX = 4 "RTINDEX",
        VIEWPORT_ARRAY_INDEX = 5 "VPINDEX",
        VERTEX_ID = 6 "VERTID",
        PRIMITIVE_ID = 7 "PRIMID",
        INSTANCE_ID = 8 "INSTID",
        IS_FRONT_FACE = 9 "FFACE",
        SAMPLE_INDEX = 10 "SAMPLE",
        QUAD_EDGE = 11 "QUADEDGE",
        QUAD_INSIDE = 12 "QUADINT",
        TRIANGLE_EDGE = 13 "TRIEDGE",
        TRIANGLE_INSIDE = 14 "TRIINT",
        LINE_DETAIL = 15 "LINEDET",
        LINE_DENSITY = 16 "LINEDEN",
        BARYCENTRICS = 23 "BARYCEN",
        SHADING_RATE = 24 "SHDINGRATE",
        CULL_PRIMITIVE = 25 "CULLPRIM",
        TARGET = 64 "TARGET",
        DEPTH = 65 "DEPTH",
        COVERAGE = 66 "COVERAGE",
        DEPTH_GREATER_EQUAL = 67 "DEPTHGE",
        DEPTH_LESS_EQUAL = 68 "DEPTHLE",
        STENCIL_REF = 69 "STENCILREF",
        INNER_COVERAGE = 70 "INNERCOV",
    }
}

impl From<RowSystemValue> for SystemValue {
    fn from(value: RowSystemValue) -> Self {
        use RowSystemValue as Row;
        match value {
            Row::NONE => Self::NONE,
            Row::POSITION => Self::POSITION,
            Row::CLIP_DISTANCE => Self::CLIP_DISTANCE,
            Row::CULL_DISTANCE => Self::CULL_DISTANCE,
            Row::RENDER_TARGET_ARRAY_INDEX => Self::RENDER_TARGET_ARRAY_INDEX,
            Row::VIEWPORT_ARRAY_INDEX => Self::VIEWPORT_ARRAY_INDEX,
            Row::VERTEX_ID => Self::VERTEX_ID,
            Row::PRIMITIVE_ID => Self::PRIMITIVE_ID,
            Row::INSTANCE_ID => Self::INSTANCE_ID,
            Row::IS_FRONT_FACE => Self::IS_FRONT_FACE,
            Row::SAMPLE_INDEX => Self::SAMPLE_INDEX,
            Row::QUAD_EDGE | Row::TRIANGLE_EDGE | Row::LINE_DETAIL | Row::LINE_DENSITY => Self::TESS_FACTOR,
            Row::QUAD_INSIDE | Row::TRIANGLE_INSIDE => Self::INSIDE_TESS_FACTOR,
            Row::BARYCENTRICS => Self::BARYCENTRICS,
            Row::SHADING_RATE => Self::SHADING_RATE,
            Row::CULL_PRIMITIVE => Self::CULL_PRIMITIVE,
            Row::TARGET => Self::TARGET,
            Row::DEPTH => Self::DEPTH,
            Row::COVERAGE => Self::COVERAGE,
            Row::DEPTH_GREATER_EQUAL => Self::DEPTH_GREATER_EQUAL,
            Row::DEPTH_LESS_EQUAL => Self::DEPTH_LESS_EQUAL,
            Row::STENCIL_REF => Self::STENCIL_REF,
            Row::INNER_COVERAGE => Self::INNER_COVERAGE,
            // Kept apart from DXIL's own numbers, which mean something else.
            RowSystemValue(unknown) => Self(unknown | 0x1_0000),
        }
    }
}

open_enum! {
    /// A component type as signature parts number it.
    RowComponentType {
        UNKNOWN = 0 "unknown",
        U32 = 1 "uint",
        I32 = 2 "int",
        F32 = 3 "float",
        U16 = 4 "uint16",
        I16 = 5 "int16",
        F16 = 6 "fp16",
        U64 = 7 "uint64",
        I64 = 8 "int64",
        F64 = 9 "double",
    }
}

/// One row of a signature part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignatureRow<'a> {
    /// Where the row lies, from the shader's first byte.
    pub offset: usize,
    /// The geometry shader stream.
    pub stream: u32,
    /// The semantic, without its index.
    pub semantic: Cow<'a, str>,
    /// The semantic index.
    pub index: u32,
    /// What the row means to the pipeline.
    pub system_value: RowSystemValue,
    /// The type of each component.
    pub component_type: RowComponentType,
    /// The register, if the element has one.
    pub register: Option<u32>,
    /// The components that the row takes.
    pub mask: u8,
    /// For an input the components always read, for an output those never written.
    pub second_mask: u8,
    /// The minimum precision.
    pub min_precision: MinPrecision,
}

impl SignatureRow<'_> {
    /// Its system value. FXC stores none for a pixel shader's outputs, so their semantics tell.
    pub fn meaning(&self) -> RowSystemValue {
        if self.system_value != RowSystemValue::NONE {
            return self.system_value;
        }
        let outputs = (RowSystemValue::TARGET.0..=RowSystemValue::INNER_COVERAGE.0).map(RowSystemValue);
        let mut named = outputs.filter(|&value| {
            SystemValue::from(value).name().is_some_and(|name| name.eq_ignore_ascii_case(&self.semantic))
        });
        named.next().unwrap_or_default()
    }

    /// What listings print for its register if it has none.
    pub(crate) fn special_register(&self) -> &'static str {
        match self.meaning() {
            RowSystemValue::PRIMITIVE_ID => "primID",
            RowSystemValue::DEPTH => "oDepth",
            RowSystemValue::DEPTH_GREATER_EQUAL => "oDepthGE",
            RowSystemValue::DEPTH_LESS_EQUAL => "oDepthLE",
            RowSystemValue::COVERAGE => "oMask",
            RowSystemValue::STENCIL_REF => "   oStencilRef",
            _ => "special",
        }
    }

    /// The component type as DXIL would state it, in which a minimum-precision type has 16 bits.
    pub fn dxil_component_type(&self) -> ComponentType {
        use RowComponentType as Row;
        match (self.min_precision, self.component_type) {
            (MinPrecision::FLOAT_16 | MinPrecision::FLOAT_2_8, _) | (_, Row::F16) => ComponentType::F16,
            (MinPrecision::INT_16, _) | (_, Row::I16) => ComponentType::I16,
            (MinPrecision::UINT_16, _) | (_, Row::U16) => ComponentType::U16,
            (_, Row::U32) => ComponentType::U32,
            (_, Row::I32) => ComponentType::I32,
            (_, Row::F32) => ComponentType::F32,
            (_, Row::U64) => ComponentType::U64,
            (_, Row::I64) => ComponentType::I64,
            (_, Row::F64) => ComponentType::F64,
            _ => ComponentType::INVALID,
        }
    }
}

/// Shows a mask's letters only if a trace asks for them.
struct Letters(u8);

impl std::fmt::Display for Letters {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&component_letters(self.0))
    }
}

impl<'a> Part<'a> {
    /// Reads any of the signature parts.
    pub fn signature(&self) -> Result<Vec<SignatureRow<'a>>> {
        let has_precision = self.name.0.ends_with(b"1");
        let has_stream = has_precision || self.name.0.ends_with(b"5");
        let stride = 24 + 4 * (u64::from(has_stream) + u64::from(has_precision));
        let strings = Strings::new(self.data);
        let mut reader = self.reader();
        let rows = (reader.stated("row count")?.within(limits::SIGNATURE_ROWS)?, reader.stated("offset of the rows")?);
        reader.list("row", rows, stride, |row| {
            Ok(SignatureRow {
                offset: row.offset(),
                stream: if has_stream { row.u32("stream")? } else { 0 },
                semantic: strings.read(row, "semantic")?,
                index: row.u32("semantic index")?,
                system_value: row.named("system value")?,
                component_type: row.named("component type")?,
                register: Some(row.u32("register")?).filter(|&register| register != u32::MAX),
                mask: row.u8("mask").map(|mask| row.explained(Letters(mask)).0)?,
                second_mask: row.u8("always read, or never written").map(|mask| row.explained(Letters(mask)).0)?,
                min_precision: {
                    row.u16("padding")?;
                    row.optional(|row| row.named("minimum precision"))?.unwrap_or_default()
                },
            })
        })
    }
}
