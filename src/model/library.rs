//! What a library defines beside its entry points.

use crate::{
    base::{
        d3d::{Features, ShaderKind, Version},
        macros::{apply, model},
    },
    format::root_signature::RootSignature,
};

/// A function that a library defines, whether or not it is an entry point.
#[apply(model)]
#[cfg_attr(feature = "typescript", ts(rename = "LibraryFunction"))]
pub struct Function {
    /// Its name as the author wrote it.
    pub name: String,
    /// Its symbol.
    pub mangled_name: String,
    /// Its stage, or `library` for a plain function.
    pub kind: ShaderKind,
    /// The bindings that it uses itself, by position.
    pub bindings: Vec<usize>,
    /// The functions that it needs from another library.
    pub dependencies: Vec<String>,
    /// Bytes of payload, or 0.
    pub payload_size: u32,
    /// Bytes of hit attributes, or 0.
    pub attribute_size: u32,
    /// The features that it needs.
    pub features: Features,
    /// The stages in which it can run.
    pub stages: Vec<ShaderKind>,
    /// The least shader model that can run it.
    pub least_model: Version,
}

/// A root signature that a library declares as a subobject.
#[apply(model)]
pub struct NamedRootSignature {
    /// The subobject's name.
    pub name: String,
    /// Whether it is a local one.
    pub local: bool,
    /// The root signature.
    pub root_signature: RootSignature,
}
