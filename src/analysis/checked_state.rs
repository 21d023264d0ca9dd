//! What the rest of the state was found to be, as the report and the page show it.

use super::Piece;
use crate::base::{
    Location, Subject,
    d3d::DxgiFormat,
    macros::{apply, model},
};

/// The rest of a pipeline's state, as it was checked.
#[apply(model)]
#[derive(Default)]
pub struct CheckedState {
    /// Every input layout in the program's files.
    pub layouts: Vec<LayoutOffer>,
    /// The one that was checked.
    pub layout: Option<LayoutMatch>,
    /// Each render target's format, up to the last that has one. `None` if they were not given.
    pub rtv: Option<Vec<DxgiFormat>>,
    /// The depth format, which is `UNKNOWN` for none. `None` if it was not given.
    pub dsv: Option<DxgiFormat>,
    /// The topology, in words.
    pub topology: Option<String>,
    /// Whether the blend state uses a second source.
    pub dual_source: bool,
    /// C++ that saves the blob of a root signature that the program builds with calls.
    pub save_root_signature: Option<String>,
}

/// An input layout that can be chosen.
#[apply(model)]
pub struct LayoutOffer {
    /// What chooses it: its name, and its place if another has that name too.
    pub name: String,
    /// Where it is defined.
    pub location: Location,
    /// Whether it has every input of the vertex shader. `None` if it cannot be read, or there is no such shader.
    pub fits: Option<bool>,
}

/// Why an input layout, or a vertex struct, was taken.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum TakenBy {
    /// The user said so.
    Choice,
    /// There is no other.
    Only,
    /// It fits best of several. That is a guess.
    Fit,
    /// The layout's `offsetof`s name the struct, or the layout is its member.
    Code,
}

/// An input layout that was held against the vertex shader.
#[apply(model)]
pub struct LayoutMatch {
    /// Its name.
    pub name: String,
    /// Where it is defined.
    pub location: Location,
    /// Why it was taken.
    pub taken_by: TakenBy,
    /// Its elements, in their order.
    pub elements: Vec<PlacedElement>,
    /// The slots that it uses, in rising order.
    pub slots: Vec<VertexSlot>,
}

/// An element of an input layout, with its bytes.
#[apply(model)]
pub struct PlacedElement {
    /// Its semantic.
    pub semantic: String,
    /// Its semantic index.
    pub index: u32,
    /// Its format.
    pub format: DxgiFormat,
    /// Its slot.
    pub slot: u32,
    /// Its first byte. `None` if it is appended to an element whose size is not known.
    pub offset: Option<u32>,
    /// Its bytes. `None` if no vertex can have its format.
    pub size: Option<u32>,
    /// The shader's input that it feeds.
    pub feeds: Option<Subject>,
    /// Which row of that input.
    pub row: u32,
    /// The member of the vertex struct that it is meant to read.
    pub member: Option<String>,
    /// The rules that it breaks.
    pub faults: Vec<&'static str>,
    /// Where it is written.
    pub location: Location,
}

impl PlacedElement {
    /// Such as `TEXCOORD1`. A semantic that ends in a digit is set apart from its index.
    pub fn label(&self) -> String {
        let Self { semantic, index, .. } = self;
        if semantic.ends_with(|last: char| last.is_ascii_digit()) {
            format!("\"{semantic:.80}\" {index}")
        } else {
            format!("{semantic:.80}{index}")
        }
    }

    /// Its bytes in the slot, if they are known.
    pub fn bytes(&self) -> Option<std::ops::Range<u32>> {
        Some(self.offset?..self.offset?.saturating_add(self.size?))
    }
}

/// A vertex buffer slot.
#[apply(model)]
pub struct VertexSlot {
    /// Its number.
    pub slot: u32,
    /// The step rate of its first element, if that is per instance.
    pub step_rate: Option<u32>,
    /// The struct that it was held against.
    pub vertex: Option<VertexStruct>,
}

/// The struct that a vertex buffer holds.
#[apply(model)]
pub struct VertexStruct {
    /// Its name.
    pub name: String,
    /// Where it is defined.
    pub location: Location,
    /// Its `sizeof`, which is the stride.
    pub size: u32,
    /// Why it was taken.
    pub taken_by: TakenBy,
    /// Its members, with those of inner structs in their place.
    pub members: Vec<Piece>,
}
