//! The formats of vertex elements and of render targets.

use super::ComponentType;
use crate::base::macros::open_enum;

open_enum! {
    /// A `DXGI_FORMAT`. The video formats have no names here.
    DxgiFormat {
        UNKNOWN = 0 "UNKNOWN",
        R32G32B32A32_TYPELESS = 1 "R32G32B32A32_TYPELESS",
        R32G32B32A32_FLOAT = 2 "R32G32B32A32_FLOAT",
        R32G32B32A32_UINT = 3 "R32G32B32A32_UINT",
        R32G32B32A32_SINT = 4 "R32G32B32A32_SINT",
        R32G32B32_TYPELESS = 5 "R32G32B32_TYPELESS",
        R32G32B32_FLOAT = 6 "R32G32B32_FLOAT",
        R32G32B32_UINT = 7 "R32G32B32_UINT",
        R32G32B32_SINT = 8 "R32G32B32_SINT",
        R16G16B16A16_TYPELESS = 9 "R16G16B16A16_TYPELESS",
        R16G16B16A16_FLOAT = 10 "R16G16B16A16_FLOAT",
        R16G16B16A16_UNORM = 11 "R16G16B16A16_UNORM",
        R16G16B16A16_UINT = 12 "R16G16B16A16_UINT",
        R16G16B16A16_SNORM = 13 "R16G16B16A16_SNORM",
        R16G16B16A16_SINT = 14 "R16G16B16A16_SINT",
        R32G32_TYPELESS = 15 "R32G32_TYPELESS",
        R32G32_FLOAT = 16 "R32G32_FLOAT",
        R32G32_UINT = 17 "R32G32_UINT",
        R32G32_SINT = 18 "R32G32_SINT",
        R32G8X24_TYPELESS = 19 "R32G8X24_TYPELESS",
        D32_FLOAT_S8X24_UINT = 20 "D32_FLOAT_S8X24_UINT",
        R32_FLOAT_X8X24_TYPELESS = 21 "R32_FLOAT_X8X24_TYPELESS",
        X32_TYPELESS_G8X24_UINT = 22 "X32_TYPELESS_G8X24_UINT",
        R10G10B10A2_TYPELESS = 23 "R10G10B10A2_TYPELESS",
        R10G10B10A2_UNORM = 24 "R10G10B10A2_UNORM",
        R10G10B10A2_UINT = 25 "R10G10B10A2_UINT",
        R11G11B10_FLOAT = 26 "R11G11B10_FLOAT",
        R8G8B8A8_TYPELESS = 27 "R8G8B8A8_TYPELESS",
        R8G8B8A8_UNORM = 28 "R8G8B8A8_UNORM",
        R8G8B8A8_UNORM_SRGB = 29 "R8G8B8A8_UNORM_SRGB",
        R8G8B8A8_UINT = 30 "R8G8B8A8_UINT",
        R8G8B8A8_SNORM = 31 "R8G8B8A8_SNORM",
        R8G8B8A8_SINT = 32 "R8G8B8A8_SINT",
        R16G16_TYPELESS = 33 "R16G16_TYPELESS",
        R16G16_FLOAT = 34 "R16G16_FLOAT",
        R16G16_UNORM = 35 "R16G16_UNORM",
        R16G16_UINT = 36 "R16G16_UINT",
        R16G16_SNORM = 37 "R16G16_SNORM",
        R16G16_SINT = 38 "R16G16_SINT",
        R32_TYPELESS = 39 "R32_TYPELESS",
        D32_FLOAT = 40 "D32_FLOAT",
        R32_FLOAT = 41 "R32_FLOAT",
        R32_UINT = 42 "R32_UINT",
        R32_SINT = 43 "R32_SINT",
        R24G8_TYPELESS = 44 "R24G8_TYPELESS",
        D24_UNORM_S8_UINT = 45 "D24_UNORM_S8_UINT",
        R24_UNORM_X8_TYPELESS = 46 "R24_UNORM_X8_TYPELESS",
        X24_TYPELESS_G8_UINT = 47 "X24_TYPELESS_G8_UINT",
        R8G8_TYPELESS = 48 "R8G8_TYPELESS",
        R8G8_UNORM = 49 "R8G8_UNORM",
        R8G8_UINT = 50 "R8G8_UINT",
        R8G8_SNORM = 51 "R8G8_SNORM",
        R8G8_SINT = 52 "R8G8_SINT",
        R16_TYPELESS = 53 "R16_TYPELESS",
        R16_FLOAT = 54 "R16_FLOAT",
        D16_UNORM = 55 "D16_UNORM",
        R16_UNORM = 56 "R16_UNORM",
        R16_UINT = 57 "R16_UINT",
        R16_SNORM = 58 "R16_SNORM",
        R16_SINT = 59 "R16_SINT",
        R8_TYPELESS = 60 "R8_TYPELESS",
        R8_UNORM = 61 "R8_UNORM",
        R8_UINT = 62 "R8_UINT",
        R8_SNORM = 63 "R8_SNORM",
        R8_SINT = 64 "R8_SINT",
        A8_UNORM = 65 "A8_UNORM",
        R1_UNORM = 66 "R1_UNORM",
        R9G9B9E5_SHAREDEXP = 67 "R9G9B9E5_SHAREDEXP",
        R8G8_B8G8_UNORM = 68 "R8G8_B8G8_UNORM",
        G8R8_G8B8_UNORM = 69 "G8R8_G8B8_UNORM",
        BC1_TYPELESS = 70 "BC1_TYPELESS",
        BC1_UNORM = 71 "BC1_UNORM",
        BC1_UNORM_SRGB = 72 "BC1_UNORM_SRGB",
        BC2_TYPELESS = 73 "BC2_TYPELESS",
        BC2_UNORM = 74 "BC2_UNORM",
        BC2_UNORM_SRGB = 75 "BC2_UNORM_SRGB",
        BC3_TYPELESS = 76 "BC3_TYPELESS",
        BC3_UNORM = 77 "BC3_UNORM",
        BC3_UNORM_SRGB = 78 "BC3_UNORM_SRGB",
        BC4_TYPELESS = 79 "BC4_TYPELESS",
        BC4_UNORM = 80 "BC4_UNORM",
        BC4_SNORM = 81 "BC4_SNORM",
        BC5_TYPELESS = 82 "BC5_TYPELESS",
        BC5_UNORM = 83 "BC5_UNORM",
        BC5_SNORM = 84 "BC5_SNORM",
        B5G6R5_UNORM = 85 "B5G6R5_UNORM",
        B5G5R5A1_UNORM = 86 "B5G5R5A1_UNORM",
        B8G8R8A8_UNORM = 87 "B8G8R8A8_UNORM",
        B8G8R8X8_UNORM = 88 "B8G8R8X8_UNORM",
        R10G10B10_XR_BIAS_A2_UNORM = 89 "R10G10B10_XR_BIAS_A2_UNORM",
        B8G8R8A8_TYPELESS = 90 "B8G8R8A8_TYPELESS",
        B8G8R8A8_UNORM_SRGB = 91 "B8G8R8A8_UNORM_SRGB",
        B8G8R8X8_TYPELESS = 92 "B8G8R8X8_TYPELESS",
        B8G8R8X8_UNORM_SRGB = 93 "B8G8R8X8_UNORM_SRGB",
        BC6H_TYPELESS = 94 "BC6H_TYPELESS",
        BC6H_UF16 = 95 "BC6H_UF16",
        BC6H_SF16 = 96 "BC6H_SF16",
        BC7_TYPELESS = 97 "BC7_TYPELESS",
        BC7_UNORM = 98 "BC7_UNORM",
        BC7_UNORM_SRGB = 99 "BC7_UNORM_SRGB",
        B4G4R4A4_UNORM = 115 "B4G4R4A4_UNORM",
        A4B4G4R4_UNORM = 191 "A4B4G4R4_UNORM",
    }
}

/// What a format can be used for is that of the Direct3D 11.3 specification's tables, with all that is optional.
impl DxgiFormat {
    /// The letter and the bits of each channel, as its name gives them.
    fn channels(self) -> impl Iterator<Item = (char, u32)> {
        let name = self.name().and_then(|name| name.split('_').next()).unwrap_or_default();
        let bits = name.split(char::is_alphabetic).filter_map(|digits| digits.parse().ok());
        name.chars().filter(char::is_ascii_alphabetic).zip(bits)
    }

    /// Whether it is a depth buffer's.
    pub fn is_depth(self) -> bool {
        self.channels().next().is_some_and(|channel| channel.0 == 'D')
    }

    /// Whether a render target can have it.
    pub fn is_target(self) -> bool {
        let is_special = matches!(self.0, 0 | 66 | 68..=84 | 89 | 94..=99) || self.is_depth();
        !is_special && self.name().is_some_and(|name| !name.contains("TYPELESS"))
    }

    /// Whether an element of an input layout can have it.
    pub fn is_vertex(self) -> bool {
        let is_srgb = self.name().is_some_and(|name| name.ends_with("SRGB"));
        self.is_target() && !is_srgb && ![Self::A8_UNORM, Self::R9G9B9E5_SHAREDEXP].contains(&self)
    }

    /// The bytes of one value, if a render target or a vertex can have the format.
    pub fn size(self) -> Option<u32> {
        self.is_target().then(|| self.channels().map(|channel| channel.1).sum::<u32>() / 8)
    }

    /// How many components a shader must write to fill it. Alpha is the fourth.
    pub(crate) fn components(self) -> u32 {
        self.channels().filter_map(|channel| "RGBA".find(channel.0)).max().map_or(0, |last| last as u32 + 1)
    }

    /// The 32-bit type that a shader sees.
    pub(crate) fn component_type(self) -> ComponentType {
        match self.name().and_then(|name| name.rsplit('_').next()) {
            Some("UINT") => ComponentType::U32,
            Some("SINT") => ComponentType::I32,
            _ => ComponentType::F32,
        }
    }

    /// Whether its bytes are those of C's `float`.
    pub(crate) fn is_float32(self) -> bool {
        self.component_type() == ComponentType::F32 && self.channels().all(|channel| channel.1 == 32)
    }

    /// The format of a name in any letter case, with or without `DXGI_FORMAT_`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        Self::NAMES.iter().find(|row| row.1 == name.trim_start_matches("DXGI_FORMAT_")).map(|row| Self(row.0))
    }
}
