//! Direct3D's vocabulary: enums, flag sets and stage state, with the numbers that DXIL gives them.
//!
//! Enums are integer newtypes, so a value from a newer compiler still loads.
//!
//! ```
//! use dxlens::d3d::ShaderKind;
//!
//! assert_eq!(ShaderKind::MESH.to_string(), "mesh");
//! assert_eq!(ShaderKind::from(17).to_string(), "ShaderKind(17)");
//! ```

mod dependency;
mod dxgi;
mod flags;
mod instruction;
mod node;
mod property;
mod resource;
mod signature;
mod stage;
mod state;

pub(crate) use dependency::components;
pub use dependency::{Dependencies, DependencyTable, ViewIdMask};
pub use dxgi::*;
pub use flags::*;
pub use instruction::*;
pub use node::*;
pub use property::*;
pub use resource::*;
pub use signature::*;
pub use stage::*;
pub use state::*;
