//! What signature elements and buffer fields are made of.

use crate::base::macros::{apply, model, open_enum};

open_enum! {
    /// The type of one component.
    ComponentType {
        INVALID = 0 "invalid",
        BOOL = 1 "i1",
        I16 = 2 "i16",
        U16 = 3 "u16",
        I32 = 4 "i32",
        U32 = 5 "u32",
        I64 = 6 "i64",
        U64 = 7 "u64",
        F16 = 8 "f16",
        F32 = 9 "f32",
        F64 = 10 "f64",
        SNORM_F16 = 11 "snorm_f16",
        UNORM_F16 = 12 "unorm_f16",
        SNORM_F32 = 13 "snorm_f32",
        UNORM_F32 = 14 "unorm_f32",
        SNORM_F64 = 15 "snorm_f64",
        UNORM_F64 = 16 "unorm_f64",
        PACKED_I8X4 = 17 "p32i8",
        PACKED_U8X4 = 18 "p32u8",
    }
}

impl ComponentType {
    /// The same type without `snorm` or `unorm`, and that word with a space after it.
    pub fn split_norm(self) -> (Self, &'static str) {
        match self.0 {
            11..=16 => (Self(8 + (self.0 - 11) / 2), if self.0 % 2 == 1 { "snorm " } else { "unorm " }),
            _ => (self, ""),
        }
    }

    /// The 32-bit type of the same kind: `F32`, `I32` or `U32`.
    pub(crate) fn widened(self) -> Self {
        match self.split_norm().0 {
            Self::F16 | Self::F32 | Self::F64 => Self::F32,
            Self::I16 | Self::I32 | Self::I64 => Self::I32,
            _ => Self::U32,
        }
    }

    /// Bits in the type. A minimum-precision type counts as 16.
    pub fn bits(self) -> u32 {
        match self.split_norm().0 {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I64 | Self::U64 | Self::F64 => 64,
            _ => 32,
        }
    }

    /// HLSL's name for a vector of `columns` components. Without `native_16_bit`, 16 bits mean minimum precision.
    pub fn hlsl(self, columns: u32, native_16_bit: bool) -> String {
        let (plain, norm) = self.split_norm();
        let scalar = match (plain, native_16_bit) {
            (Self::BOOL, _) => "bool",
            (Self::I16, true) => "int16_t",
            (Self::I16, false) => "min16int",
            (Self::U16, true) => "uint16_t",
            (Self::U16, false) => "min16uint",
            (Self::F16, true) => "half",
            (Self::F16, false) => "min16float",
            (Self::I32, _) => "int",
            (Self::U32, _) => "uint",
            (Self::I64, _) => "int64_t",
            (Self::U64, _) => "uint64_t",
            (Self::F32, _) => "float",
            (Self::F64, _) => "double",
            (Self::PACKED_I8X4, _) => "int8_t4_packed",
            (Self::PACKED_U8X4, _) => "uint8_t4_packed",
            _ => "unknown",
        };
        match columns {
            0..=4 => [norm, scalar, ["", "", "2", "3", "4"].get(columns as usize).unwrap_or(&"")].concat(),
            _ => format!("vector<{norm}{scalar}, {columns}>"),
        }
    }
}

open_enum! {
    /// How the rasterizer interpolates an element.
    Interpolation {
        UNDEFINED = 0 "undefined",
        CONSTANT = 1 "nointerpolation",
        LINEAR = 2 "linear",
        CENTROID = 3 "centroid",
        NO_PERSPECTIVE = 4 "noperspective",
        NO_PERSPECTIVE_CENTROID = 5 "noperspective centroid",
        SAMPLE = 6 "sample",
        NO_PERSPECTIVE_SAMPLE = 7 "noperspective sample",
    }
}

open_enum! {
    /// What an element means to the pipeline.
    SystemValue {
        NONE = 0 "none",
        VERTEX_ID = 1 "SV_VertexID",
        INSTANCE_ID = 2 "SV_InstanceID",
        POSITION = 3 "SV_Position",
        RENDER_TARGET_ARRAY_INDEX = 4 "SV_RenderTargetArrayIndex",
        VIEWPORT_ARRAY_INDEX = 5 "SV_ViewportArrayIndex",
        CLIP_DISTANCE = 6 "SV_ClipDistance",
        CULL_DISTANCE = 7 "SV_CullDistance",
        OUTPUT_CONTROL_POINT_ID = 8 "SV_OutputControlPointID",
        DOMAIN_LOCATION = 9 "SV_DomainLocation",
        PRIMITIVE_ID = 10 "SV_PrimitiveID",
        GS_INSTANCE_ID = 11 "SV_GSInstanceID",
        SAMPLE_INDEX = 12 "SV_SampleIndex",
        IS_FRONT_FACE = 13 "SV_IsFrontFace",
        COVERAGE = 14 "SV_Coverage",
        INNER_COVERAGE = 15 "SV_InnerCoverage",
        TARGET = 16 "SV_Target",
        DEPTH = 17 "SV_Depth",
        DEPTH_LESS_EQUAL = 18 "SV_DepthLessEqual",
        DEPTH_GREATER_EQUAL = 19 "SV_DepthGreaterEqual",
        STENCIL_REF = 20 "SV_StencilRef",
        DISPATCH_THREAD_ID = 21 "SV_DispatchThreadID",
        GROUP_ID = 22 "SV_GroupID",
        GROUP_INDEX = 23 "SV_GroupIndex",
        GROUP_THREAD_ID = 24 "SV_GroupThreadID",
        TESS_FACTOR = 25 "SV_TessFactor",
        INSIDE_TESS_FACTOR = 26 "SV_InsideTessFactor",
        VIEW_ID = 27 "SV_ViewID",
        BARYCENTRICS = 28 "SV_Barycentrics",
        SHADING_RATE = 29 "SV_ShadingRate",
        CULL_PRIMITIVE = 30 "SV_CullPrimitive",
        START_VERTEX_LOCATION = 31 "SV_StartVertexLocation",
        START_INSTANCE_LOCATION = 32 "SV_StartInstanceLocation",
    }
}

open_enum! {
    /// The least precision that a minimum-precision type guarantees.
    MinPrecision {
        DEFAULT = 0 "default",
        FLOAT_16 = 1 "min16f",
        FLOAT_2_8 = 2 "min2_8f",
        INT_16 = 4 "min16i",
        UINT_16 = 5 "min16u",
        ANY_16 = 0xf0 "any16",
        ANY_10 = 0xf1 "any10",
    }
}

/// One of an entry's signatures.
#[apply(model)]
#[derive(Copy, Eq, PartialOrd, Ord, Hash)]
pub enum SignatureKind {
    /// What the stage reads for each vertex or pixel.
    Input,
    /// What it writes for each.
    Output,
    /// What a hull shader writes, and a domain shader reads, for each patch.
    PatchConstant,
    /// What a mesh shader writes for each primitive.
    Primitive,
}

impl SignatureKind {
    /// Every kind, in the order of display.
    pub const ALL: [Self; 4] = [Self::Input, Self::Output, Self::PatchConstant, Self::Primitive];

    /// Files keep patch constants and a mesh shader's primitive outputs in the same place.
    pub(crate) fn third(stage: super::ShaderKind) -> Self {
        if stage == super::ShaderKind::MESH { Self::Primitive } else { Self::PatchConstant }
    }

    /// The name used in reports and links.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::PatchConstant => "patch-constant",
            Self::Primitive => "primitive",
        }
    }
}

/// The letters of a component mask, such as `xzw` for `0b1101`.
pub fn component_letters(mask: u8) -> String {
    "xyzw".chars().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0).map(|(_, letter)| letter).collect()
}

/// The same in four columns, as listings have them: `x zw`.
pub(crate) fn mask_columns(mask: u8) -> String {
    "xyzw".chars().enumerate().map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { ' ' }).collect()
}

impl SystemValue {
    /// Whether it is one of a pixel shader's three depth outputs.
    pub(crate) fn is_depth(self) -> bool {
        [Self::DEPTH, Self::DEPTH_LESS_EQUAL, Self::DEPTH_GREATER_EQUAL].contains(&self)
    }
}
