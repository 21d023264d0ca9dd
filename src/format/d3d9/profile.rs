//! The version token.

use std::fmt;

use crate::base::{Error, Result, reader::Reader};

/// What a version token says. It prints as `vs_1_1`, `ps_2_x`, `vs_3_sw` or `lib_4_0_ps_2_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// Whether it is a pixel shader. If not, it is a vertex shader.
    pub is_pixel: bool,
    /// The shader model.
    pub major: u8,
    /// As stored: 1 in `2_x`, and 255 in `2_sw` and `3_sw`.
    pub minor: u8,
    /// Whether it is a function in a library for feature level 9.
    pub is_library: bool,
}

impl Profile {
    pub(super) fn from_token(token: u32) -> Option<Self> {
        let [minor, major, stage @ (0xfe | 0xff), 0xff] = token.to_le_bytes() else { return None };
        let is_pixel = stage == 0xff;
        matches!((major, minor, is_pixel), (1 | 2, 0 | 1, _) | (1, 2..=4, true) | (3, 0, _) | (2 | 3, 0xff, _))
            .then_some(Self { is_pixel, major, minor, is_library: false })
    }

    /// A library's function has the letters `LV` or `LP` in the upper half of its token.
    fn from_library_token(token: u32) -> Option<Self> {
        let [minor @ (0 | 1), major @ 2, stage @ (b'V' | b'P'), b'L'] = token.to_le_bytes() else { return None };
        Some(Self { is_pixel: stage == b'P', major, minor, is_library: true })
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let offset = reader.offset();
        let token = reader.u32("version")?;
        let profile =
            Self::from_token(token).or(Self::from_library_token(token)).map(|profile| reader.explained(profile));
        profile.ok_or_else(|| Error::foreign("this is not the version token of a Direct3D 9 shader").at(offset))
    }

    /// Whether it is older than `major.minor`.
    pub fn is_before(self, major: u8, minor: u8) -> bool {
        (self.major, self.minor) < (major, minor)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_library { "lib_4_0_" } else { "" })?;
        write!(f, "{}_{}_", if self.is_pixel { "ps" } else { "vs" }, self.major)?;
        match (self.major, self.minor) {
            (2, 1) => f.write_str("x"),
            (_, 0xff) => f.write_str("sw"),
            (_, minor) => write!(f, "{minor}"),
        }
    }
}
