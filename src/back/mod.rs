//! Writers, which take the model and nothing else: HLSL, the report, root signatures, and structs for C++ and Rust.

pub mod hlsl;
mod report;
mod root_signature;
#[doc(hidden)]
pub mod structs;

pub use report::{Report, Summary};
pub use root_signature::generate_root_signature;
