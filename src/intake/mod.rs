//! Finds the shader in whatever a user hands over. A file is told by its content, never by its name.

mod foreign;
mod text;

use std::borrow::Cow;

pub use text::decode_text;

use crate::{
    Error, Result, Shader, container, limits,
    root_signature::{self, RootSignature},
};

/// The bytes of the shader in a file. If there is none, the error says what the file is and what to do.
pub fn extract(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    limits::SHADER_BYTES.check(bytes.len() as u64)?;
    if Shader::is_bare(bytes) {
        Ok(bytes.into())
    } else if bytes.starts_with(container::PDB_MAGIC) {
        Ok(container::pdb_container(bytes)?.0.into())
    } else {
        let text = decode_text(bytes.get(..limits::ROOT_TEXT_BYTES.max as usize + 1).unwrap_or(bytes))?;
        if root_signature::is_root_signature_text(&text) {
            return Ok(text.parse::<RootSignature>()?.to_bytes().into());
        }
        Err(Error::foreign(foreign::explain(bytes)))
    }
}

/// The root signature in HLSL source, if it has one. `name` picks a macro or a subobject.
pub fn root_signature_in_source(source: &str, name: Option<&str>) -> Option<Result<RootSignature>> {
    root_signature::has_root_signature_text(source).then(|| RootSignature::parse(source, name))
}

/// Reads a file as a user holds it. If it is not a compiled shader, the error says what it is and what to do.
///
/// ```
/// let error = dxlens::open(b"float4 main() : SV_Target { return 1; }").unwrap_err();
/// assert!(error.message().contains("HLSL source"));
/// ```
pub fn open(bytes: &[u8]) -> Result<Shader> {
    Shader::read(&extract(bytes)?)
}
