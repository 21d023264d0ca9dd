//! Questions that take more than one look at a [`Shader`](crate::Shader).
//!
//! ```
//! # fn faults(vertex: &[u8], pixel: &[u8]) -> dxlens::Result<()> {
//! let (vertex, pixel) = (dxlens::open(vertex)?, dxlens::open(pixel)?);
//! for fault in dxlens::analysis::check(&[&vertex, &pixel]).faults {
//!     println!("{}: {}", fault.rule, fault.message);
//! }
//! # Ok(()) }
//! ```

mod check;
mod coverage;
mod diff;
mod generate;
mod library;
mod linkage;
mod pipeline;
pub mod program;

pub use check::{Check, NotChecked, check};
pub use coverage::serving_slot;
pub use diff::{Change, Diff, diff};
pub use generate::generate_root_signature;
pub(crate) use library::root_signatures_of;
pub use linkage::Link;
pub(crate) use pipeline::companions;
pub use pipeline::{Stage, are_neighbours, links_with};
