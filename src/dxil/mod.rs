//! What DXIL adds to an LLVM module: the `dx.*` metadata.

mod node;

pub(crate) use node::{Node, Tree};
