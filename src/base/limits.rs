//! The most that dxlens reads. Past a limit it refuses at once, with an error that names the limit.

use std::cell::Cell;

use crate::base::{Error, ErrorKind, Result};

/// A named maximum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limit {
    /// The constant's name, as errors give it.
    pub name: &'static str,
    /// What is counted.
    pub unit: &'static str,
    /// The largest accepted value.
    pub max: u64,
}

macro_rules! limits {
    ($($name:ident = $max:expr, $unit:literal;)*) => {
        $(#[doc = concat!("The most ", $unit, ".")]
        pub const $name: Limit = Limit { name: stringify!($name), unit: $unit, max: $max };)*
        /// Every limit.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    SHADER_BYTES = 256 << 20, "bytes in one shader or PDB";
    TEXT_BYTES = 64 << 20, "bytes in a pasted or header text";
    PACK_BYTES = 16 << 30, "bytes in a pack or archive, stored or inflated";
    SHADERS = 500_000, "shaders or entries in a pack or archive";
    ARCHIVE_NESTING = 2, "levels of archives";
    INFLATION = 200, "inflated bytes for each byte of an archive";
    ROOT_TEXT_BYTES = 4 << 20, "bytes in a text with a root signature, in the files that it includes, or in what its macros expand to";
    HLSL_BYTES = 16 << 20, "bytes in HLSL source, in the files that it includes, or in what its macros expand to";
    HOST_BYTES = 16 << 20, "bytes in a C++ or Rust file, in the files that it includes, or in what its macros expand to";
    STATE_BYTES = 1 << 20, "bytes in a file of pipeline state, or in a project file";
    PIPELINES = 500_000, "pipelines in a project";
    ROOT_ITEMS = 16_384, "parameters, ranges and static samplers in one root signature";
    ROOT_SIGNATURES = 1024, "root signatures in one text";
    SOURCE_STRINGS = 16, "strings that hold a shader's source with a root signature, in one text";
    INCLUDES = 4096, "different #include lines in a text and the files that it includes";
    TOKEN_BINDINGS = 16_384, "bindings in a Shader Model 4 or 5 file";
    SOURCE_BYTES = 64 << 20, "bytes of unpacked source in one shader or PDB";
    ARGUMENTS = 65_536, "arguments in a stored command line";
    PARTS = 4096, "parts in one container";
    NESTING = 64, "levels of nested blocks, types, metadata, containers, includes or macros";
    BRANCH_NESTING = 120, "levels of nested branches and loops in decompiled code";
    SIGNATURE_ROWS = 1024, "elements or rows in one signature";
    EXPANSION = 32, "bytes of expanded names, types and metadata for each byte stored";
}

impl Limit {
    /// Refuses a value above the limit.
    pub fn check(&self, value: u64) -> Result<()> {
        if value > self.max { Err(self.passed()) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn passed(&self) -> Error {
        Error::new(ErrorKind::Limit, format!("more than {} {} (limit {})", self.max, self.unit, self.name))
    }
}

/// The depth below `depth`, if [`NESTING`] allows it.
pub(crate) fn deeper(depth: u32) -> Result<u32> {
    NESTING.check(u64::from(depth) + 1).map(|()| depth + 1)
}

/// Keeps work linear where a file can refer to one thing many times.
#[derive(Debug)]
pub(crate) struct Budget(Cell<u64>);

impl Budget {
    /// Small files may expand to this much whatever their size.
    const ALLOWANCE: u64 = 16 << 20;

    pub fn for_input(bytes: usize) -> Self {
        Self::for_size(bytes as u64)
    }

    pub fn for_size(bytes: u64) -> Self {
        Self(Cell::new(bytes * EXPANSION.max + Self::ALLOWANCE))
    }

    /// Accounts for about `bytes` of memory or output.
    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.0.get().checked_sub(bytes as u64);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| EXPANSION.passed())
    }
}
