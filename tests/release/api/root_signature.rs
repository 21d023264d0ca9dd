//! `dxlens::root_signature`, as released. Only ever added to.

use dxlens::{
    Error, Fault, Subject, d3d,
    root_signature::{
        AddressMode, BorderColor, Comparison, Filter, MOST_DWORDS, Parameter, ParameterKind, Place, Range, RangeFlags,
        RangeKind, RootDescriptorFlags, RootFlags, RootSignature, RootSignatureVersion, SamplerFlags, Slot,
        StaticSampler, Visibility,
    },
};

use super::shapes::*;

types! {
    Filter: [] { fn compares(self: Self) -> bool; }
    Parameter: [Model + Display + Default] {
        fields {
            kind: ParameterKind, visibility: Visibility, register: u32, space: u32, constants: u32,
            flags: RootDescriptorFlags, ranges: Vec<Range>
        }
        fn dwords(self: &Self) -> u32;
        fn range_offsets(self: &Self) -> impl Iterator<Item = Option<u64>>;
    }
    ParameterKind: [] { fn class(self: Self) -> Option<d3d::ResourceClass>; }
    Place: [Plain + Copy + PartialEq + Eq + Display] {
        variants { Constants(usize), Descriptor(usize), Range(usize, usize, Option<u64>), StaticSampler(usize) }
        fn subject(self: Self) -> Subject;
    }
    Range: [Model + Display + Default] {
        fields {
            kind: RangeKind, register: u32, space: u32, count: Option<u32>, offset: Option<u32>, flags: RangeFlags
        }
    }
    RangeKind: [From<d3d::ResourceClass>] { fn class(self: Self) -> Option<d3d::ResourceClass>; }
    RootSignature: [Model + FromStr<Err = Error> + Display + Default] {
        fields {
            version: RootSignatureVersion, flags: RootFlags, parameters: Vec<Parameter>,
            static_samplers: Vec<StaticSampler>
        }
        fn from_bytes(bytes: &[u8]) -> dxlens::Result<Self>;
        fn parameters_offset(self: &Self) -> usize;
        fn static_samplers_offset(self: &Self) -> usize;
        fn serialized_size(self: &Self) -> usize;
        fn to_bytes(self: &Self) -> Vec<u8>;
        fn to_container(self: &Self) -> Vec<u8>;
        fn convert(self: &mut Self, version: RootSignatureVersion) -> Vec<String>;
        fn parse(source: &str, name: Option<&str>) -> dxlens::Result<Self>;
        fn to_define(self: &Self, name: &str) -> String;
        fn slots(self: &Self) -> Vec<Slot>;
        fn validate(self: &Self) -> Vec<Fault>;
        fn dwords(self: &Self) -> u64;
    }
    Slot: [Plain + Copy + PartialEq + Eq] {
        fields {
            class: d3d::ResourceClass, space: u32, register: u32, count: Option<u32>, visibility: Visibility,
            place: Place
        }
        fn end(self: &Self) -> u64;
        fn registers(self: &Self) -> String;
    }
    StaticSampler: [Model + Display + Default] {
        fields {
            register: u32, space: u32, visibility: Visibility, filter: Filter, address: [AddressMode; 3],
            mip_lod_bias: f32, max_anisotropy: u32, comparison: Comparison, border_color: BorderColor, min_lod: f32,
            max_lod: f32, flags: SamplerFlags
        }
    }
    Visibility: [] {
        fn of(stage: d3d::ShaderKind) -> Self;
        fn includes(self: Self, stage: d3d::ShaderKind) -> bool;
        fn deny_flag(self: Self) -> Option<RootFlags>;
    }
}

open_enums! {
    AddressMode { WRAP MIRROR CLAMP BORDER MIRROR_ONCE }
    BorderColor { TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT }
    Comparison { NONE NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS }
    Filter {
        MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT MIN_POINT_MAG_MIP_LINEAR
        MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR MIN_MAG_LINEAR_MIP_POINT MIN_MAG_MIP_LINEAR
        MIN_MAG_ANISOTROPIC_MIP_POINT ANISOTROPIC COMPARISON_MIN_MAG_MIP_POINT COMPARISON_MIN_MAG_POINT_MIP_LINEAR
        COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT COMPARISON_MIN_POINT_MAG_MIP_LINEAR
        COMPARISON_MIN_LINEAR_MAG_MIP_POINT COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR
        COMPARISON_MIN_MAG_LINEAR_MIP_POINT COMPARISON_MIN_MAG_MIP_LINEAR COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT
        COMPARISON_ANISOTROPIC MINIMUM_MIN_MAG_MIP_POINT MINIMUM_MIN_MAG_POINT_MIP_LINEAR
        MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT MINIMUM_MIN_POINT_MAG_MIP_LINEAR MINIMUM_MIN_LINEAR_MAG_MIP_POINT
        MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR MINIMUM_MIN_MAG_LINEAR_MIP_POINT MINIMUM_MIN_MAG_MIP_LINEAR
        MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT MINIMUM_ANISOTROPIC MAXIMUM_MIN_MAG_MIP_POINT
        MAXIMUM_MIN_MAG_POINT_MIP_LINEAR MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT MAXIMUM_MIN_POINT_MAG_MIP_LINEAR
        MAXIMUM_MIN_LINEAR_MAG_MIP_POINT MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR MAXIMUM_MIN_MAG_LINEAR_MIP_POINT
        MAXIMUM_MIN_MAG_MIP_LINEAR MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT MAXIMUM_ANISOTROPIC
    }
    ParameterKind { TABLE CONSTANTS CBV SRV UAV }
    RangeKind { SRV UAV CBV SAMPLER }
    RootSignatureVersion { V1_0 V1_1 V1_2 }
    Visibility { ALL VERTEX HULL DOMAIN GEOMETRY PIXEL AMPLIFICATION MESH }
}

flag_sets! {
    RangeFlags { DESCRIPTORS_VOLATILE DATA_VOLATILE DATA_STATIC_WHILE_SET DATA_STATIC KEEP_BOUNDS_CHECKS }
    RootDescriptorFlags { DATA_VOLATILE DATA_STATIC_WHILE_SET DATA_STATIC }
    RootFlags {
        INPUT_LAYOUT DENY_VERTEX DENY_HULL DENY_DOMAIN DENY_GEOMETRY DENY_PIXEL STREAM_OUTPUT LOCAL DENY_AMPLIFICATION
        DENY_MESH RESOURCE_HEAP SAMPLER_HEAP
    }
    SamplerFlags { UINT_BORDER_COLOR NON_NORMALIZED_COORDINATES }
}

const _: u64 = MOST_DWORDS;
