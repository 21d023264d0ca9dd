//! Root signatures, versions 1.0 to 1.2: read, written, printed, parsed, converted and validated.
//!
//! ```
//! use dxlens::root_signature::RootSignature;
//!
//! let root: RootSignature = "CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))".parse()?;
//! assert_eq!(root.dwords(), 3);
//! assert!(root.validate().is_empty());
//! assert_eq!(RootSignature::from_bytes(&root.to_bytes())?, root);
//! # Ok::<(), dxlens::Error>(())
//! ```

mod binary;
mod convert;
mod cpp;
mod names;
mod parse;
mod print;
mod slots;
mod sniff;
mod spelling;
mod text;
mod uses;
mod validate;

#[doc(hidden)]
pub use cpp::SAVE_BLOB;
pub use names::{
    AddressMode, BorderColor, Comparison, Filter, ParameterKind, RangeFlags, RangeKind, RootDescriptorFlags, RootFlags,
    RootSignatureVersion, SamplerFlags, Visibility,
};
pub use slots::{Place, Slot};
pub(crate) use sniff::{Signs, signs, signs_alone, unfenced};
#[doc(hidden)]
pub use text::TextOptions;
pub(crate) use text::{Candidate, Text};

use crate::base::macros::{apply, model, shortest_float};

/// The most DWORDs that a root signature may take, unless it is a local one.
pub const MOST_DWORDS: u64 = 64;

/// How a pipeline's registers are bound. Its `Display` form is HLSL's root signature language.
#[apply(model)]
pub struct RootSignature {
    /// The version.
    pub version: RootSignatureVersion,
    /// The flags.
    pub flags: RootFlags,
    /// The root parameters.
    pub parameters: Vec<Parameter>,
    /// The static samplers.
    pub static_samplers: Vec<StaticSampler>,
}

impl Default for RootSignature {
    fn default() -> Self {
        Self { version: RootSignatureVersion::V1_1, flags: RootFlags(0), parameters: vec![], static_samplers: vec![] }
    }
}

impl RootSignature {
    /// The DWORDs that its parameters take.
    pub fn dwords(&self) -> u64 {
        self.parameters.iter().map(|parameter| u64::from(parameter.dwords())).sum()
    }
}

/// A table, root constants or a root descriptor. Fields that its kind lacks are zero or empty.
#[apply(model)]
#[derive(Default)]
pub struct Parameter {
    /// What it is.
    pub kind: ParameterKind,
    /// Which stages see it.
    pub visibility: Visibility,
    /// The register of constants or a descriptor.
    pub register: u32,
    /// The space of that register.
    pub space: u32,
    /// How many 32-bit constants it holds.
    pub constants: u32,
    /// A root descriptor's flags.
    pub flags: RootDescriptorFlags,
    /// A table's ranges.
    pub ranges: Vec<Range>,
}

impl Parameter {
    /// The DWORDs that it takes.
    pub fn dwords(&self) -> u32 {
        match self.kind {
            ParameterKind::TABLE => 1,
            ParameterKind::CONSTANTS => self.constants,
            _ => 2,
        }
    }

    /// Where each range starts in the table. `None` for one that is appended to an unbounded range.
    pub fn range_offsets(&self) -> impl Iterator<Item = Option<u64>> {
        self.ranges.iter().scan(Some(0), |next, range| {
            let start = range.offset.map(u64::from).or(*next);
            *next = start.zip(range.count).map(|(start, count)| start + u64::from(count));
            Some(start)
        })
    }
}

/// Consecutive registers in a descriptor table.
#[apply(model)]
pub struct Range {
    /// What the descriptors are.
    pub kind: RangeKind,
    /// The first register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// How many registers it has. `None` if unbounded.
    pub count: Option<u32>,
    /// Where it starts in the table. `None` if it follows the range before.
    pub offset: Option<u32>,
    /// Its flags.
    pub flags: RangeFlags,
}

impl Default for Range {
    fn default() -> Self {
        Self { kind: RangeKind::SRV, register: 0, space: 0, count: Some(1), offset: None, flags: RangeFlags(0) }
    }
}

/// A sampler that is part of the root signature. Its default is the language's.
#[apply(model)]
pub struct StaticSampler {
    /// Its register.
    pub register: u32,
    /// Its register space.
    pub space: u32,
    /// Which stages see it.
    pub visibility: Visibility,
    /// How it filters.
    pub filter: Filter,
    /// What it does outside the texture, in u, v and w.
    pub address: [AddressMode; 3],
    /// What it adds to the level of detail.
    #[serde(serialize_with = "shortest_float")]
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub mip_lod_bias: f32,
    /// The largest anisotropy.
    pub max_anisotropy: u32,
    /// How a comparison filter compares.
    pub comparison: Comparison,
    /// The colour outside the texture.
    pub border_color: BorderColor,
    /// The least level of detail.
    #[serde(serialize_with = "shortest_float")]
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub min_lod: f32,
    /// The greatest level of detail.
    #[serde(serialize_with = "shortest_float")]
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub max_lod: f32,
    /// Its flags.
    pub flags: SamplerFlags,
}

impl Default for StaticSampler {
    fn default() -> Self {
        Self {
            register: 0,
            space: 0,
            visibility: Visibility::ALL,
            filter: Filter::ANISOTROPIC,
            address: [AddressMode::WRAP; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison: Comparison::LESS_EQUAL,
            border_color: BorderColor::OPAQUE_WHITE,
            min_lod: 0.0,
            max_lod: f32::MAX,
            flags: SamplerFlags(0),
        }
    }
}
