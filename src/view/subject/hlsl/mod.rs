//! A shader as reconstructed HLSL: its names, what a selection marks, what feeds an output, and what differs.

mod beside;
#[cfg(feature = "text-diff")]
pub mod diff;
mod feeds;
mod keys;
mod marks;
mod named;
mod needed;
mod reconstruction;

pub use beside::Beside;
pub use feeds::Slice;
pub use marks::Marks;
pub use named::{Hlsl, Token};
pub use reconstruction::Reconstruction;

/// A shader's HLSL, or why it has none.
pub type Outcome = Result<Hlsl, String>;
