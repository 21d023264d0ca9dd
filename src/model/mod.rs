//! Plain data: what a shader says about itself, and its code, whichever compiler wrote it.

mod binding;
mod buffer;
pub mod cost;
mod entry;
pub mod host;
mod identity;
pub mod ir;
mod library;
#[doc(hidden)]
pub mod packing;
pub mod program;
pub mod registers;
mod shader;
mod tokens;

pub use binding::Binding;
pub use buffer::{BitField, Buffer, BufferKind, Field, MatrixOrder, Shape};
pub use entry::{Declaration, Element, Entry, FunctionAttribute, Opening};
pub use identity::{Hashes, Origin};
pub use library::{Function, NamedRootSignature};
pub use shader::{Form, Format, PartInfo, Shader, SignatureForm};
pub use tokens::{HullPhase, HullPhaseKind, IndexableTemporary, RegisterUse, TokenState};
