//! A line of `dxlens scan --json`.

use crate::{
    base::{
        Diagnostic,
        d3d::{Features, ShaderKind},
        macros::{apply, model},
    },
    format::container::Digest,
    intake::Found,
    model::{Format, Hashes, Origin, Shader, cost::Cost},
};

/// One shader among many, or a piece of a file that cannot be opened. Then it has only an origin and an error.
#[apply(model)]
#[derive(Default)]
pub struct Summary {
    /// The version of this form.
    pub schema: u32,
    /// Where it lies.
    pub origin: Origin,
    /// What kind of file it is.
    pub format: Option<Format>,
    /// The compiler's target.
    pub profile: Option<String>,
    /// Its stage, or `library`.
    pub stage: Option<ShaderKind>,
    /// The names of its entry points, where it stores them.
    pub entries: Vec<String>,
    /// Its size in bytes.
    pub size: usize,
    /// The container's digest.
    pub digest: Option<Digest>,
    /// The names by which tools know it.
    pub hashes: Option<Hashes>,
    /// The optional hardware features that it needs.
    pub features: Option<Features>,
    /// What is wrong with its container and its interface. A full report reads more, and may find more.
    pub diagnostics: Vec<Diagnostic>,
    /// What its code costs, where that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub cost: Option<Cost>,
}

impl Summary {
    /// Reads as little as it takes.
    pub fn read(Found { origin, bytes, head, .. }: Found<'_>) -> Self {
        let blank = Self {
            schema: super::SCHEMA,
            origin,
            size: bytes.as_ref().map_or(0, |bytes| bytes.len()),
            ..Self::default()
        };
        match bytes.and_then(|bytes| Shader::read_summary_from(bytes, false, head)) {
            Ok(shader) => Self {
                format: Some(shader.format),
                profile: shader.profile,
                stage: shader.model.map(|model| model.kind),
                entries: shader.entries.into_iter().filter_map(|entry| entry.name).collect(),
                digest: shader.digest,
                hashes: Some(shader.hashes),
                features: shader.features,
                diagnostics: shader.diagnostics,
                ..blank
            },
            Err(error) => Self { diagnostics: vec![error.into()], ..blank },
        }
    }
}
