//! Writers, which take the model and nothing else: the report, root signatures, and structs for C++ and Rust.

mod report;
mod root_signature;
#[doc(hidden)]
pub mod structs;

pub use report::{Report, Summary};
pub use root_signature::generate_root_signature;
