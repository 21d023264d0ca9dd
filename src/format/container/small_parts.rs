//! The parts that are one small record: `SFI0`, `HASH`, `ILDN`, and the header in front of a DXIL module.

use std::borrow::Cow;

use super::Part;
use crate::base::{
    Result,
    d3d::{Features, ShaderModel, Version},
    macros::{apply, model},
    reader::Hex,
};

/// What follows the version and the size in a program's header, in whichever part it lies.
pub(super) const PROGRAM_MAGIC: &str = "DXIL";

/// The `HASH` part: what DXC names a PDB after.
#[apply(model)]
pub struct ShaderHash {
    /// The hash, in hexadecimal.
    pub value: String,
    /// Whether the source was hashed too (`-Zss`), and not the program alone.
    pub includes_source: bool,
}

/// The headers in front of the module in `DXIL`, `ILDB` and DXC's `STAT`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ProgramHeader<'a> {
    /// The stage and shader model.
    pub model: ShaderModel,
    /// The size of the program in 32-bit words, this header included.
    pub size_in_words: u32,
    /// The version of DXIL.
    pub dxil_version: Version,
    /// Where the bitcode starts, from the shader's first byte.
    pub bitcode_offset: usize,
    /// The LLVM module.
    pub bitcode: &'a [u8],
}

impl<'a> Part<'a> {
    /// Reads an `SFI0` part.
    pub fn features(&self) -> Result<Features> {
        let mut reader = self.reader();
        reader.u64("feature flags").map(|flags| reader.explained(Features(flags)))
    }

    /// Reads a `HASH` part.
    pub fn shader_hash(&self) -> Result<ShaderHash> {
        let mut reader = self.reader();
        let includes_source = reader.u32("flags")? & 1 != 0;
        reader.explained(if includes_source { "includes source" } else { "program only" });
        Ok(ShaderHash { includes_source, value: Hex(&reader.hex::<16>("hash")?).to_string() })
    }

    /// Reads an `ILDN` part: the name of the PDB.
    pub fn debug_name(&self) -> Result<Cow<'a, str>> {
        let mut reader = self.reader();
        reader.u16("flags")?;
        let length = reader.stated16("name length")?;
        reader.text("name", length)
    }

    /// Whether the part holds a DXIL module. Shader Model 4 and 5 have a `STAT` that does not.
    pub fn holds_module(&self) -> bool {
        self.data.get(8..12) == Some(PROGRAM_MAGIC.as_bytes())
    }

    /// The bitcode in a part, with or without headers in front, and where it starts.
    pub fn bitcode(&self) -> Result<(&'a [u8], usize)> {
        if self.data.starts_with(crate::format::bitcode::MAGIC) {
            return Ok((self.data, self.offset));
        }
        self.program().map(|header| (header.bitcode, header.bitcode_offset))
    }

    /// Reads the headers of a part that holds a module.
    pub fn program(&self) -> Result<ProgramHeader<'a>> {
        let mut reader = self.reader();
        let model = ShaderModel::from_token(reader.u32("program version")?);
        reader.explained(model);
        let size_in_words = reader.u32("size in words")?;
        let magic = reader;
        if reader.text("magic", 4)? != PROGRAM_MAGIC {
            return Err(magic.malformed("the bitcode header does not start with DXIL"));
        }
        let version = reader.u32("DXIL version")?;
        let dxil_version = reader.explained(Version::new(version >> 8, version & 0xff));
        let (start, size) = (reader.stated("bitcode offset")?, reader.stated("bitcode size")?);
        let mut reader = reader.at_item("bitcode", start.map(|start| start + 8), 4)?;
        let bitcode_offset = reader.offset();
        let bitcode = reader.take("bitcode", size)?.rest();
        Ok(ProgramHeader { model, size_in_words, dxil_version, bitcode_offset, bitcode })
    }
}
