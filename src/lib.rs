//! Reads compiled Direct3D shaders.
//!
//! There are two layers. [`Shader`] is one model of what a file says, whichever compiler wrote it. Under it,
//! [`container`], [`bitcode`] and their siblings give the records as the file stores them.
//!
//! Nothing here panics, whatever the input. A damaged part costs that part alone, and is reported as a
//! [`Diagnostic`].

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod analysis;
pub mod bitcode;
pub mod container;
pub mod d3d;
pub mod d3d9;
mod disassemble;
pub mod dxil;
mod error;
pub mod export;
mod fault;
pub mod intake;
pub mod limits;
pub mod listing;
mod macros;
mod reader;
#[doc(hidden)]
pub mod render;
mod report;
pub mod root_signature;
pub mod shader;
pub mod sm4;
mod sorting;

pub use disassemble::{disassemble, disassemble_text};
pub use error::{Diagnostic, Error, ErrorKind, Result, Severity};
pub use fault::{Fault, Subject};
pub use intake::{decode_text, extract, open, root_signature_in_source};
pub use reader::StoredField;
pub use report::{Report, Summary};
pub use shader::Shader;
