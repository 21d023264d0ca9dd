//! Finds the shader in whatever a user hands over. A file is told by its content, never by its name.

mod foreign;

use crate::{Error, Result, Shader, limits};

/// Reads a file as a user holds it. If it is not a compiled shader, the error says what it is and what to do.
///
/// ```
/// let error = dxlens::open(b"float4 main() : SV_Target { return 1; }").unwrap_err();
/// assert!(error.message().contains("HLSL source"));
/// ```
pub fn open(bytes: &[u8]) -> Result<Shader> {
    limits::SHADER_BYTES.check(bytes.len() as u64)?;
    if Shader::is_bare(bytes) { Shader::read(bytes) } else { Err(Error::foreign(foreign::explain(bytes))) }
}
