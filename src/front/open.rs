//! Reads a shader out of a file as a user holds it.

use crate::{
    base::{Diagnostic, DiagnosticKind, Result},
    intake::{Picked, pick},
    model::Shader,
};

impl Picked {
    /// Reads it. The model has its origin, and a note if the file holds others.
    pub fn open(&self) -> Result<Shader> {
        let mut shader = Shader { origin: self.origin.clone(), ..Shader::read(&self.bytes)? };
        shader.diagnostics.extend(self.of_text.iter().flatten().cloned());
        let note = "the file holds several shaders, and this is the first. An index picks another, and dxlens scan lists them all";
        shader
            .diagnostics
            .extend(self.is_first_of_several.then(|| Diagnostic::new(DiagnosticKind::SEVERAL_SHADERS, note, None)));
        Ok(shader)
    }
}

/// Reads the first shader of a file as a user holds it. If there is none, the error says what it is and what to do.
///
/// ```
/// let error = dxlens::open(b"float4 main() : SV_Target { return 1; }").unwrap_err();
/// assert!(error.message().contains("HLSL source"));
/// ```
pub fn open(bytes: &[u8]) -> Result<Shader> {
    pick(&bytes, None)?.open()
}
