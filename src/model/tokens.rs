//! What only the generations before Shader Model 6 say about their registers and phases.

use crate::base::macros::{apply, model};

/// What a phase of a hull shader computes.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum HullPhaseKind {
    /// Each output control point. Without this phase, the inputs pass through.
    ControlPoint,
    /// Patch constants, from control points.
    Fork,
    /// Patch constants, from those of the fork phases too.
    Join,
}

/// One phase of a hull shader.
#[apply(model)]
pub struct HullPhase {
    /// What it computes.
    pub kind: HullPhaseKind,
    /// How many instances of a fork or join phase run.
    pub instances: u32,
    /// Whether it reads the output control points (`vocp`).
    pub reads_output_control_points: bool,
    /// Its temporary registers.
    pub temporaries: u32,
}

/// An array of temporaries that can be indexed at run time.
#[apply(model)]
pub struct IndexableTemporary {
    /// The number after `x`.
    pub register: u32,
    /// Its length.
    pub count: u32,
    /// The components in each element.
    pub components: u32,
}

/// What only Shader Model 4 and 5 declare.
#[apply(model)]
#[derive(Default)]
pub struct TokenState {
    /// The temporary registers. Of a hull shader's phases, the most that any has.
    pub temporaries: u32,
    /// The arrays of temporaries.
    pub indexable_temporaries: Vec<IndexableTemporary>,
    /// A hull shader's phases.
    pub hull_phases: Vec<HullPhase>,
}

/// What a Direct3D 9 shader does with its registers.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub struct RegisterUse {
    /// How many `c` registers it reads or defines. An array that it indexes counts whole.
    pub float_constants: u32,
    /// How many `i` registers it reads or defines.
    pub integer_constants: u32,
    /// How many `b` registers it reads or defines.
    pub boolean_constants: u32,
    /// Whether a vertex shader writes the point size.
    pub writes_point_size: bool,
    /// The components of the diffuse colour, `COLOR0`, that a vertex shader writes, with bit 0 for x.
    pub diffuse_mask: u8,
}
