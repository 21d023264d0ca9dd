//! Stages and shader models.

use std::fmt;

use crate::base::macros::{apply, model, open_enum};

open_enum! {
    /// What a program or an entry is for.
    ShaderKind {
        PIXEL = 0 "pixel",
        VERTEX = 1 "vertex",
        GEOMETRY = 2 "geometry",
        HULL = 3 "hull",
        DOMAIN = 4 "domain",
        COMPUTE = 5 "compute",
        LIBRARY = 6 "library",
        RAY_GENERATION = 7 "ray-generation",
        INTERSECTION = 8 "intersection",
        ANY_HIT = 9 "any-hit",
        CLOSEST_HIT = 10 "closest-hit",
        MISS = 11 "miss",
        CALLABLE = 12 "callable",
        MESH = 13 "mesh",
        AMPLIFICATION = 14 "amplification",
        NODE = 15 "node",
        UNKNOWN = 16 "unknown",
    }
}

impl ShaderKind {
    const PREFIXES: [(Self, &'static str); 9] = [
        (Self::PIXEL, "ps"),
        (Self::VERTEX, "vs"),
        (Self::GEOMETRY, "gs"),
        (Self::HULL, "hs"),
        (Self::DOMAIN, "ds"),
        (Self::COMPUTE, "cs"),
        (Self::LIBRARY, "lib"),
        (Self::MESH, "ms"),
        (Self::AMPLIFICATION, "as"),
    ];

    /// How a profile name starts, as in `ps_6_6`.
    pub fn prefix(self) -> Option<&'static str> {
        Self::PREFIXES.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    /// Whether this is one of the six ray tracing stages.
    pub fn is_ray_tracing(self) -> bool {
        (Self::RAY_GENERATION..=Self::CALLABLE).contains(&self)
    }

    pub(crate) fn from_prefix(prefix: &str) -> Self {
        Self::PREFIXES.iter().find(|row| row.1 == prefix).map_or(Self::UNKNOWN, |row| row.0)
    }
}

/// A major and a minor number.
#[apply(model)]
#[derive(Copy, Default, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The number before the point.
    pub major: u32,
    /// The number after it.
    pub minor: u32,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A stage and a shader model, such as `ps_6_6`.
#[apply(model)]
#[derive(Copy, Eq)]
pub struct ShaderModel {
    /// The stage, or library.
    pub kind: ShaderKind,
    /// The shader model. A minor number of 15 is the `x` of `lib_6_x`.
    #[serde(flatten)]
    pub version: Version,
}

impl ShaderModel {
    /// Unpacks the word that starts a DXIL or a Shader Model 4 program.
    pub(crate) fn from_token(token: u32) -> Self {
        Self { kind: ShaderKind(token >> 16), version: Version::new(token >> 4 & 15, token & 15) }
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind.prefix() {
            Some(prefix) => f.write_str(prefix)?,
            None => self.kind.fmt(f)?,
        }
        match self.version {
            Version { major, minor: 15 } => write!(f, "_{major}_x"),
            Version { major, minor } => write!(f, "_{major}_{minor}"),
        }
    }
}
