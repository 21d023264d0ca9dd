//! A struct beside its buffer, as the report and the page show it.

use crate::base::{
    Location,
    macros::{apply, model},
};

/// Why a struct was taken to be a buffer's.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum PairedBy {
    /// The user said so.
    Choice,
    /// Its name is the buffer's, or that of the buffer's struct.
    Name,
    /// Most of its members are named as the fields are.
    Fields,
    /// Its place among the structs is the buffer's among the buffers, and their types agree.
    Order,
}

/// A field of a buffer, or a member of a struct.
#[apply(model)]
pub struct Piece {
    /// Its name, after those of the structs around it.
    pub path: String,
    /// Its type, with its array lengths.
    pub type_name: String,
    /// Its first byte.
    pub offset: u32,
    /// Its bytes.
    pub size: u32,
}

/// A field with its member. One that has no partner has a row of its own.
#[apply(model)]
pub struct PairedRow {
    /// The buffer's side.
    pub field: Option<Piece>,
    /// The struct's side.
    pub member: Option<Piece>,
    /// Whether the shader would read other bytes than the program means.
    pub diverges: bool,
}

/// A struct with the smallest change that makes it match. It has been read again, and passes.
#[apply(model)]
pub struct Correction {
    /// Each change in words.
    pub changes: Vec<String>,
    /// The definition of each struct that changes.
    pub code: String,
    /// Each file that changes, with its whole text.
    #[serde(skip)]
    pub files: Vec<crate::format::container::SourceFile>,
}

/// A struct that was held against a buffer.
#[apply(model)]
pub struct StructMatch {
    /// The struct's name.
    pub name: String,
    /// Where it is defined.
    pub location: Location,
    /// Its `sizeof`.
    pub size: u32,
    /// The position of the first shader that has the buffer.
    pub shader: usize,
    /// The buffer's position among that shader's.
    pub buffer: usize,
    /// The buffer's name.
    pub buffer_name: String,
    /// The buffer's size.
    pub buffer_size: u32,
    /// Why the two were paired.
    pub paired_by: PairedBy,
    /// The fields in the order of their offsets, with the members among them.
    pub rows: Vec<PairedRow>,
    /// What is wrong with the first field that diverges. `None` if the struct matches.
    pub cause: Option<String>,
    /// `None` if it matches, or if no small change makes it.
    pub correction: Option<Correction>,
}
