//! What every floor stands on: the reader, errors, limits, listings and Direct3D's enums.

pub mod d3d;
mod diagnostic;
mod error;
pub mod fault;
pub mod fnv;
pub mod limits;
pub mod listing;
pub mod macros;
pub mod paths;
pub mod reader;
mod span;
pub mod stated;
pub mod steps;
pub mod words;

pub(crate) use diagnostic::DiagnosticKind;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind, Result};
pub use fault::{Fault, Subject};
pub(crate) use span::Lines;
pub use span::{Location, Span};
