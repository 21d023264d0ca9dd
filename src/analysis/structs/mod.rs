//! The program's structs against the shaders' buffers.

mod result;

pub use result::{Correction, PairedBy, PairedRow, Piece, StructMatch};

use super::{Check, Description};
use crate::base::Result;

pub(super) fn check(_: &mut Check, description: &Description<'_>) -> Result<()> {
    description.state.each_pair().map(drop)
}
