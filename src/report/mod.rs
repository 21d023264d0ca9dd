//! The JSON report, which the command line and JavaScript both give.

use crate::Shader;

/// Raised when a key is removed or changes its meaning.
const SCHEMA: u32 = 1;

/// What `dxlens inspect --json` prints. Serialise it with any serde format.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    /// The version of the report's form.
    schema: u32,
    #[serde(flatten)]
    shader: &'a Shader,
}

impl<'a> Report<'a> {
    /// The report on a shader.
    pub fn new(shader: &'a Shader) -> Self {
        Self { schema: SCHEMA, shader }
    }
}
