//! What instructions of every generation have in common.

use crate::base::macros::{apply, model};

/// What kind of work an instruction is.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum InstructionClass {
    /// A declaration, or the definition of a constant. It does not run.
    Declaration,
    /// Arithmetic, logic, comparisons, conversions and moves.
    Arithmetic,
    /// Sampling and gathering.
    Sampling,
    /// Loads and stores.
    Memory,
    /// Atomic operations.
    Atomic,
    /// Branches, calls, returns and discards.
    Flow,
    /// Barriers.
    Barrier,
    /// Wave and quad operations.
    Wave,
    /// Anything else, such as reading an input or making a handle.
    Other,
}
