//! What DXIL adds to an LLVM module: the `dx.*` metadata.
//!
//! The records are those of `DXIL.rst` and `DxilMetadataHelper.h` in microsoft/DirectXShaderCompiler. Most end with
//! a list of tags and values. Known tags are given as typed fields, and every tag is kept as a
//! [`Property`](crate::d3d::Property).
//!
//! ```
//! # fn entries(bitcode: &[u8]) -> dxlens::Result<()> {
//! let module = dxlens::bitcode::Module::parse(bitcode)?;
//! for entry in dxlens::dxil::Records::read(&module)?.entry_points {
//!     println!("{} has {} inputs", entry.name, entry.inputs.len());
//! }
//! # Ok(()) }
//! ```

mod annotations;
mod code;
mod demangle;
mod entry;
mod former;
mod listing;
mod mangled;
mod node;
mod operations;
mod property;
mod resource;
mod signature;
mod source;
mod view_id;
mod work_graph;

pub use annotations::*;
pub use code::Decoded;
pub use demangle::demangle;
pub use entry::EntryPoint;
pub(crate) use listing::{constant_fields, listing, resource_type};
pub(crate) use mangled::{Mangled, mangled_types};
pub(crate) use node::{Node, Tree};
pub use operations::{DxCall, DxOp};
pub use resource::Resource;
pub use signature::SignatureElement;
pub use source::source;
pub use view_id::ViewIdState;

use crate::{
    base::{
        Result,
        d3d::{ShaderKind, ShaderModel, Version},
    },
    format::bitcode::Module,
};

/// What a module's metadata says about the shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Records {
    /// `llvm.ident`: how the compiler named itself.
    pub compiler: Option<String>,
    /// `dx.version`
    pub dxil_version: Option<Version>,
    /// `dx.valver`. 0.0 means that the module is not meant to be validated.
    pub validator_version: Option<Version>,
    /// `dx.shaderModel`
    pub model: ShaderModel,
    /// `dx.entryPoints`. A library's first has no function, and holds the properties of the library itself.
    pub entry_points: Vec<EntryPoint>,
    /// `dx.resources`: the SRVs, UAVs, cbuffers and samplers, in that order.
    pub resources: Vec<Resource>,
}

impl Records {
    /// Reads a module's metadata.
    pub fn read(module: &Module) -> Result<Self> {
        let tree = Tree::new(module);
        let first = |name| tree.named(name).next();
        let version = |name| first(name).map(|node| node.numbers(name).map(|[a, b]| Version::new(a, b))).transpose();
        let Some(model) = first("dx.shaderModel") else {
            return Err(tree.malformed("the module is not DXIL: it names no shader model".into()));
        };
        let what = "the shader model";
        let [prefix, major, minor] = model.fields(what)?;
        Ok(Self {
            compiler: first("llvm.ident").and_then(|node| {
                let [name] = node.fields("llvm.ident").ok()?;
                name.string("llvm.ident").ok().map(String::from)
            }),
            dxil_version: version("dx.version")?,
            validator_version: version("dx.valver")?,
            model: ShaderModel {
                kind: ShaderKind::from_prefix(&prefix.string(what)?),
                version: Version::new(major.u32(what)?, minor.u32(what)?),
            },
            entry_points: tree.named("dx.entryPoints").map(EntryPoint::read).collect::<Result<_>>()?,
            resources: first("dx.resources").map(resource::read_all).transpose()?.unwrap_or_default(),
        })
    }
}
