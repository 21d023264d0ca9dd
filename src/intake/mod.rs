//! Finds the shader in whatever a user hands over. A file is told by its content, never by its name.

mod foreign;

use std::borrow::Cow;

use crate::{Error, Result, Shader, container, limits};

/// The bytes of the shader in a file. If there is none, the error says what the file is and what to do.
pub fn extract(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    limits::SHADER_BYTES.check(bytes.len() as u64)?;
    if Shader::is_bare(bytes) {
        Ok(bytes.into())
    } else if bytes.starts_with(container::PDB_MAGIC) {
        Ok(container::pdb_container(bytes)?.0.into())
    } else {
        Err(Error::foreign(foreign::explain(bytes)))
    }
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
