//! What every floor stands on: the reader, errors, limits, listings and Direct3D's enums.

pub mod d3d;
mod error;
pub mod fault;
pub mod fnv;
pub mod limits;
pub mod listing;
pub mod macros;
pub mod reader;

pub use error::{Diagnostic, Error, ErrorKind, Result, Severity};
pub use fault::{Fault, Subject};
