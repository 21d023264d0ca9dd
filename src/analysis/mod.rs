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

mod associations;
mod causes;
mod check;
mod checked_state;
pub(crate) mod coverage;
pub(crate) mod dependence;
mod description;
mod diff;
mod findings;
mod interface_struct;
#[doc(hidden)]
pub mod layout;
mod library;
mod linkage;
pub(crate) mod pipeline;
pub mod program;
pub(crate) mod sharing;
mod state;
mod struct_match;
mod structs;

pub use check::{check, check_named, check_pipeline, links_with};
pub use checked_state::{CheckedState, LayoutMatch, LayoutOffer, PlacedElement, TakenBy, VertexSlot, VertexStruct};
pub use coverage::serving_slot;
pub use description::{Description, State};
#[cfg(feature = "project")]
#[doc(hidden)]
pub use diff::{Built, Finding, Findings, Interface, SetDiff, ShaderSet, diff_sets};
pub use diff::{Change, Diff, NotCompared, diff, diff_files};
pub use findings::{Cause, Check, Link, NotChecked};
pub(crate) use library::{root_signatures_of, takes_local};
#[doc(hidden)]
pub use pipeline::companions;
pub use pipeline::{Stage, are_neighbours};
pub use struct_match::{Correction, PairedBy, PairedRow, Piece, StructMatch};

pub use crate::back::generate_root_signature;
