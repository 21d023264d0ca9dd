//! The JSON report, which the command line and JavaScript both give.

mod summary;

pub use summary::Summary;

use crate::model::{Shader, program::Program};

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
    /// The code, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    program: Option<&'a Program>,
}

impl<'a> Report<'a> {
    /// The report on a shader.
    pub fn new(shader: &'a Shader) -> Self {
        Self { schema: SCHEMA, shader, program: None }
    }

    /// The same, with the model of its code under `program`.
    pub fn with_program(self, program: Option<&'a Program>) -> Self {
        Self { program, ..self }
    }
}
