//! The typed program: functions in SSA form, over variables with HLSL's types.
//!
//! A [`Node`] gives a scalar, a vector, a matrix or an object. Each of its operands is a list of [`Ref`]s, one for each
//! lane, so swizzles and constructors are no operations. Places are objects: `lights[i].color` is a `Member` of an
//! `Index` of a `Variable`, which a `Load` or a `Store` takes.

mod arena;
mod function;
pub mod graph;
mod items;
mod noting;
mod operations;
pub mod passes;
mod touch;
mod types;

pub use arena::Arena;
pub use function::{Data, Dialect, Function, Hint, Node, Ref, Role};
pub use operations::{Effect, Op};
pub use touch::{Access, Subject, Touch};
pub use types::{Member, Numeric, Scalar, Storage, Struct, Type, Variable, cbuffer_offset};

/// A shader's code, and all that it refers to.
#[derive(Clone, Default)]
pub struct Module {
    pub structs: Arena<Struct>,
    pub variables: Arena<Variable>,
    pub functions: Vec<Function>,
    /// Whether 16-bit types are exact. If not, they are minimum precisions, and take four bytes.
    pub native_16_bit: bool,
    /// What the shader declares each variable, member and result as.
    pub subjects: std::collections::HashMap<Data, Vec<super::program::Declared>>,
    /// Where the code indexes a descriptor heap.
    pub heap_accesses: Vec<super::program::HeapAccess>,
    /// Whether some code may do more than the functions' touches say.
    pub is_partial: bool,
    /// The compiler's name for the profile to build, where that is not the shader's own.
    pub target: Option<&'static str>,
    pub registers: super::registers::Registers,
    /// What a reader must know, and the code does not show.
    pub remarks: Vec<String>,
}
