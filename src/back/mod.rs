//! Writers, which take the model and nothing else: the report, and root signatures.

mod report;
mod root_signature;

pub use report::{Report, Summary};
pub use root_signature::generate_root_signature;
