//! What a binding is.

use crate::base::macros::{apply, model, open_enum};

/// The kind of descriptor that a binding takes.
#[apply(model)]
#[derive(Copy, Default, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
pub enum ResourceClass {
    /// A constant buffer view, in a `b` register.
    #[default]
    Cbv,
    /// A sampler, in an `s` register.
    Sampler,
    /// A shader resource view, in a `t` register.
    Srv,
    /// An unordered access view, in a `u` register.
    Uav,
}

impl ResourceClass {
    /// The classes in the order of their numbers in DXIL and in root signatures.
    pub const BY_NUMBER: [Self; 4] = [Self::Srv, Self::Uav, Self::Cbv, Self::Sampler];

    /// The letter of the class's registers.
    pub fn letter(self) -> char {
        match self {
            Self::Cbv => 'b',
            Self::Sampler => 's',
            Self::Srv => 't',
            Self::Uav => 'u',
        }
    }

    /// The name that HLSL's root signature language uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cbv => "CBV",
            Self::Sampler => "Sampler",
            Self::Srv => "SRV",
            Self::Uav => "UAV",
        }
    }
}

/// Registers in words, such as `t0` or `t4…t7, space1`. No count means unbounded.
pub fn registers(class: ResourceClass, space: u32, first: u32, count: Option<u32>) -> String {
    let letter = class.letter();
    let range = match count {
        Some(0 | 1) => format!("{letter}{first}"),
        Some(count) => format!("{letter}{first}…{letter}{}", first.saturating_add(count - 1)),
        None => format!("{letter}{first}…∞"),
    };
    if space == 0 { range } else { format!("{range}, space{space}") }
}

open_enum! {
    /// The shape of a resource.
    ResourceKind {
        INVALID = 0 "Invalid",
        TEXTURE_1D = 1 "Texture1D",
        TEXTURE_2D = 2 "Texture2D",
        TEXTURE_2D_MS = 3 "Texture2DMS",
        TEXTURE_3D = 4 "Texture3D",
        TEXTURE_CUBE = 5 "TextureCube",
        TEXTURE_1D_ARRAY = 6 "Texture1DArray",
        TEXTURE_2D_ARRAY = 7 "Texture2DArray",
        TEXTURE_2D_MS_ARRAY = 8 "Texture2DMSArray",
        TEXTURE_CUBE_ARRAY = 9 "TextureCubeArray",
        TYPED_BUFFER = 10 "TypedBuffer",
        RAW_BUFFER = 11 "RawBuffer",
        STRUCTURED_BUFFER = 12 "StructuredBuffer",
        CBUFFER = 13 "CBuffer",
        SAMPLER = 14 "Sampler",
        TBUFFER = 15 "TBuffer",
        ACCELERATION_STRUCTURE = 16 "RTAccelerationStructure",
        FEEDBACK_TEXTURE_2D = 17 "FeedbackTexture2D",
        FEEDBACK_TEXTURE_2D_ARRAY = 18 "FeedbackTexture2DArray",
    }
}

open_enum! {
    /// How a sampler filters.
    SamplerKind {
        DEFAULT = 0 "default",
        COMPARISON = 1 "comparison",
        MONO = 2 "mono",
    }
}

open_enum! {
    /// What a sampler feedback texture records.
    FeedbackKind {
        MIN_MIP = 0 "SAMPLER_FEEDBACK_MIN_MIP",
        MIP_REGION_USED = 1 "SAMPLER_FEEDBACK_MIP_REGION_USED",
    }
}

/// What a resource is, apart from its name and its registers.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct ResourceType {
    /// The kind of descriptor that it takes.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// The component type of a texture or typed buffer.
    pub element_type: Option<super::ComponentType>,
    /// Bytes in a structured buffer's element.
    pub stride: Option<u32>,
    /// Bytes in a cbuffer.
    pub size: Option<u32>,
    /// The declared sample count of a multisampled texture.
    pub sample_count: Option<u32>,
    /// How a sampler filters.
    pub sampler_kind: Option<SamplerKind>,
    /// What a feedback texture records.
    pub feedback: Option<FeedbackKind>,
    /// Whether a structured UAV's hidden counter is used.
    pub counter: bool,
    /// Whether the UAV is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether the UAV is `reordercoherent`.
    pub reorder_coherent: bool,
    /// Whether the UAV is rasterizer ordered.
    pub rasterizer_ordered: bool,
    /// Whether 64-bit atomics are used on it.
    pub atomic64: bool,
}

/// The Type, Format and Dim columns of DXC's table of bindings.
#[apply(model)]
#[derive(Default)]
pub struct ListingNames {
    /// `cbuffer`, `sampler`, `texture` or `UAV`.
    pub r#type: &'static str,
    /// Such as `f32`, `struct` or `byte`.
    pub format: &'static str,
    /// Such as `2darray` or `r/w+cnt`.
    pub dimension: String,
}

impl ResourceType {
    /// What DXC's listing calls this resource.
    pub fn listing_names(&self) -> ListingNames {
        const DIMENSIONS: [&str; 19] = [
            "invalid",
            "1d",
            "2d",
            "2dMS",
            "3d",
            "cube",
            "1darray",
            "2darray",
            "2darrayMS",
            "cubearray",
            "buf",
            "rawbuf",
            "structbuf",
            "cbuffer",
            "sampler",
            "tbuffer",
            "ras",
            "fbtex2d",
            "fbtex2darray",
        ];
        let (r#type, access) = match self.class {
            ResourceClass::Cbv => return ListingNames { r#type: "cbuffer", format: "NA", dimension: "NA".into() },
            ResourceClass::Sampler => return ListingNames { r#type: "sampler", format: "NA", dimension: "NA".into() },
            ResourceClass::Srv => ("texture", "r/o"),
            ResourceClass::Uav => ("UAV", if self.counter { "r/w+cnt" } else { "r/w" }),
        };
        let (format, dimension) = match self.kind {
            ResourceKind::RAW_BUFFER => ("byte", access),
            ResourceKind::STRUCTURED_BUFFER => ("struct", access),
            kind => (
                self.element_type.and_then(|component| component.name()).unwrap_or("invalid"),
                *DIMENSIONS.get(kind.0 as usize).unwrap_or(&"invalid"),
            ),
        };
        let dimension = self.sample_count.map_or_else(|| dimension.into(), |count| format!("{dimension}{count}"));
        ListingNames { r#type, format, dimension }
    }
}
