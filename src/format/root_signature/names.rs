//! The enums and flag sets of a root signature. Their names are those of HLSL's root signature language.

use crate::base::{
    d3d::{ResourceClass, ShaderKind},
    macros::{flag_set, open_enum},
};

open_enum! {
    /// The version of the serialised form.
    RootSignatureVersion {
        V1_0 = 1 "1.0",
        V1_1 = 2 "1.1",
        V1_2 = 3 "1.2",
    }
}

flag_set! {
    /// The flags of a whole root signature.
    RootFlags {
        INPUT_LAYOUT = 0 "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
        DENY_VERTEX = 1 "DENY_VERTEX_SHADER_ROOT_ACCESS",
        DENY_HULL = 2 "DENY_HULL_SHADER_ROOT_ACCESS",
        DENY_DOMAIN = 3 "DENY_DOMAIN_SHADER_ROOT_ACCESS",
        DENY_GEOMETRY = 4 "DENY_GEOMETRY_SHADER_ROOT_ACCESS",
        DENY_PIXEL = 5 "DENY_PIXEL_SHADER_ROOT_ACCESS",
        STREAM_OUTPUT = 6 "ALLOW_STREAM_OUTPUT",
        LOCAL = 7 "LOCAL_ROOT_SIGNATURE",
        DENY_AMPLIFICATION = 8 "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS",
        DENY_MESH = 9 "DENY_MESH_SHADER_ROOT_ACCESS",
        RESOURCE_HEAP = 10 "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
        SAMPLER_HEAP = 11 "SAMPLER_HEAP_DIRECTLY_INDEXED",
        LOW_TIER_RESERVED_LIMIT = 31 "AllowLowTierReservedHwCbLimit",
    }
}

flag_set! {
    /// The flags of a root descriptor, from version 1.1 on.
    RootDescriptorFlags {
        DATA_VOLATILE = 1 "DATA_VOLATILE",
        DATA_STATIC_WHILE_SET = 2 "DATA_STATIC_WHILE_SET_AT_EXECUTE",
        DATA_STATIC = 3 "DATA_STATIC",
    }
}

flag_set! {
    /// The flags of a range, from version 1.1 on.
    RangeFlags {
        DESCRIPTORS_VOLATILE = 0 "DESCRIPTORS_VOLATILE",
        DATA_VOLATILE = 1 "DATA_VOLATILE",
        DATA_STATIC_WHILE_SET = 2 "DATA_STATIC_WHILE_SET_AT_EXECUTE",
        DATA_STATIC = 3 "DATA_STATIC",
        KEEP_BOUNDS_CHECKS = 16 "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
    }
}

flag_set! {
    /// The flags of a static sampler, from version 1.2 on.
    SamplerFlags {
        UINT_BORDER_COLOR = 0 "UINT_BORDER_COLOR",
        NON_NORMALIZED_COORDINATES = 1 "NON_NORMALIZED_COORDINATES",
    }
}

open_enum! {
    /// What a root parameter is.
    ParameterKind {
        TABLE = 0 "DescriptorTable",
        CONSTANTS = 1 "RootConstants",
        CBV = 2 "CBV",
        SRV = 3 "SRV",
        UAV = 4 "UAV",
    }
}

open_enum! {
    /// What a range's descriptors are.
    RangeKind {
        SRV = 0 "SRV",
        UAV = 1 "UAV",
        CBV = 2 "CBV",
        SAMPLER = 3 "Sampler",
    }
}

impl RangeKind {
    /// The class of its registers.
    pub fn class(self) -> Option<ResourceClass> {
        ResourceClass::BY_NUMBER.get(self.0 as usize).copied()
    }
}

impl From<ResourceClass> for RangeKind {
    fn from(class: ResourceClass) -> Self {
        Self(ResourceClass::BY_NUMBER.iter().take_while(|&&known| known != class).count() as u32)
    }
}

impl ParameterKind {
    /// The class of its register. A table has none of its own.
    pub fn class(self) -> Option<ResourceClass> {
        match self {
            Self::CONSTANTS | Self::CBV => Some(ResourceClass::Cbv),
            Self::SRV => Some(ResourceClass::Srv),
            Self::UAV => Some(ResourceClass::Uav),
            _ => None,
        }
    }
}

open_enum! {
    /// Which stages see a parameter.
    Visibility {
        ALL = 0 "all",
        VERTEX = 1 "vertex",
        HULL = 2 "hull",
        DOMAIN = 3 "domain",
        GEOMETRY = 4 "geometry",
        PIXEL = 5 "pixel",
        AMPLIFICATION = 6 "amplification",
        MESH = 7 "mesh",
    }
}

impl Visibility {
    /// The visibility that names a stage. Compute, ray tracing and node shaders have only `ALL`.
    pub fn of(stage: ShaderKind) -> Self {
        Self(Self::NAMES.iter().find(|row| Some(row.1) == stage.name()).map_or(0, |row| row.0))
    }

    /// Whether a stage sees a parameter with this visibility.
    pub fn includes(self, stage: ShaderKind) -> bool {
        self == Self::ALL || self == Self::of(stage)
    }

    /// The flag that denies root access to the stage that it names.
    pub fn deny_flag(self) -> Option<RootFlags> {
        match self.0 {
            1..=5 => Some(RootFlags(1 << self.0)),
            6..=7 => Some(RootFlags(4 << self.0)),
            _ => None,
        }
    }
}

open_enum! {
    /// How a sampler filters.
    Filter {
        MIN_MAG_MIP_POINT = 0 "MIN_MAG_MIP_POINT",
        MIN_MAG_POINT_MIP_LINEAR = 0x1 "MIN_MAG_POINT_MIP_LINEAR",
        MIN_POINT_MAG_LINEAR_MIP_POINT = 0x4 "MIN_POINT_MAG_LINEAR_MIP_POINT",
        MIN_POINT_MAG_MIP_LINEAR = 0x5 "MIN_POINT_MAG_MIP_LINEAR",
        MIN_LINEAR_MAG_MIP_POINT = 0x10 "MIN_LINEAR_MAG_MIP_POINT",
        MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x11 "MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MIN_MAG_LINEAR_MIP_POINT = 0x14 "MIN_MAG_LINEAR_MIP_POINT",
        MIN_MAG_MIP_LINEAR = 0x15 "MIN_MAG_MIP_LINEAR",
        MIN_MAG_ANISOTROPIC_MIP_POINT = 0x54 "MIN_MAG_ANISOTROPIC_MIP_POINT",
        ANISOTROPIC = 0x55 "ANISOTROPIC",
        COMPARISON_MIN_MAG_MIP_POINT = 0x80 "COMPARISON_MIN_MAG_MIP_POINT",
        COMPARISON_MIN_MAG_POINT_MIP_LINEAR = 0x81 "COMPARISON_MIN_MAG_POINT_MIP_LINEAR",
        COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x84 "COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT",
        COMPARISON_MIN_POINT_MAG_MIP_LINEAR = 0x85 "COMPARISON_MIN_POINT_MAG_MIP_LINEAR",
        COMPARISON_MIN_LINEAR_MAG_MIP_POINT = 0x90 "COMPARISON_MIN_LINEAR_MAG_MIP_POINT",
        COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x91 "COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        COMPARISON_MIN_MAG_LINEAR_MIP_POINT = 0x94 "COMPARISON_MIN_MAG_LINEAR_MIP_POINT",
        COMPARISON_MIN_MAG_MIP_LINEAR = 0x95 "COMPARISON_MIN_MAG_MIP_LINEAR",
        COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT = 0xd4 "COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT",
        COMPARISON_ANISOTROPIC = 0xd5 "COMPARISON_ANISOTROPIC",
        MINIMUM_MIN_MAG_MIP_POINT = 0x100 "MINIMUM_MIN_MAG_MIP_POINT",
        MINIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x101 "MINIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x104 "MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MINIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x105 "MINIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MINIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x110 "MINIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x111 "MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MINIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x114 "MINIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MINIMUM_MIN_MAG_MIP_LINEAR = 0x115 "MINIMUM_MIN_MAG_MIP_LINEAR",
        MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT = 0x154 "MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MINIMUM_ANISOTROPIC = 0x155 "MINIMUM_ANISOTROPIC",
        MAXIMUM_MIN_MAG_MIP_POINT = 0x180 "MAXIMUM_MIN_MAG_MIP_POINT",
        MAXIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x181 "MAXIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x184 "MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MAXIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x185 "MAXIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MAXIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x190 "MAXIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x191 "MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MAXIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x194 "MAXIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MAXIMUM_MIN_MAG_MIP_LINEAR = 0x195 "MAXIMUM_MIN_MAG_MIP_LINEAR",
        MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT = 0x1d4 "MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MAXIMUM_ANISOTROPIC = 0x1d5 "MAXIMUM_ANISOTROPIC",
    }
}

impl Filter {
    /// Whether it compares each texel with a reference.
    pub fn compares(self) -> bool {
        self.0 >> 7 == 1
    }
}

open_enum! {
    /// What a sampler does outside the texture.
    AddressMode {
        WRAP = 1 "WRAP",
        MIRROR = 2 "MIRROR",
        CLAMP = 3 "CLAMP",
        BORDER = 4 "BORDER",
        MIRROR_ONCE = 5 "MIRROR_ONCE",
    }
}

open_enum! {
    /// How a comparison filter compares.
    Comparison {
        NONE = 0 "NONE",
        NEVER = 1 "NEVER",
        LESS = 2 "LESS",
        EQUAL = 3 "EQUAL",
        LESS_EQUAL = 4 "LESS_EQUAL",
        GREATER = 5 "GREATER",
        NOT_EQUAL = 6 "NOT_EQUAL",
        GREATER_EQUAL = 7 "GREATER_EQUAL",
        ALWAYS = 8 "ALWAYS",
    }
}

open_enum! {
    /// The colour outside a texture.
    BorderColor {
        TRANSPARENT_BLACK = 0 "TRANSPARENT_BLACK",
        OPAQUE_BLACK = 1 "OPAQUE_BLACK",
        OPAQUE_WHITE = 2 "OPAQUE_WHITE",
        OPAQUE_BLACK_UINT = 3 "OPAQUE_BLACK_UINT",
        OPAQUE_WHITE_UINT = 4 "OPAQUE_WHITE_UINT",
    }
}

/// What the language puts in front of the names of an enum's values.
pub(super) mod prefix {
    pub const VISIBILITY: &str = "SHADER_VISIBILITY_";
    pub const FILTER: &str = "FILTER_";
    pub const ADDRESS: &str = "TEXTURE_ADDRESS_";
    pub const COMPARISON: &str = "COMPARISON_";
    pub const BORDER: &str = "STATIC_BORDER_COLOR_";
}
