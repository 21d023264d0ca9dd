//! Stored records to model, with one reader for each generation.
//!
//! `read` says in which order a container's parts are joined to a [`Shader`]. `code` decodes the instructions, which
//! are read only when asked for.

mod calls;
mod code;
mod d3d9;
mod debug;
mod disassemble;
mod dxil;
mod hashes;
pub(crate) mod hlsl;
pub(crate) mod host;
mod library;
mod lift;
mod open;
mod pipeline_state;
mod read;
mod root_signatures;
mod rows;
mod sm4;
mod stored;
mod type_name;

pub use code::Code;
pub(crate) use code::code_extents;
pub use disassemble::{disassemble, disassemble_text};
pub(crate) use lift::lift;
pub use open::open;

use crate::{
    base::{Diagnostic, DiagnosticKind, Result, d3d::ShaderKind},
    format::container::{self, Container, Part},
    model::Shader,
};

/// How much of a file to read.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Everything,
    /// The interface, and the buffers.
    Layouts,
    Interface,
}

fn directory(bytes: &[u8]) -> Result<Container<'_>> {
    let is_loose = !bytes.starts_with(container::MAGIC) && container::is_loose(bytes);
    if is_loose { Ok(Container::of_loose(bytes)) } else { Container::parse(bytes) }
}

/// The stage that a report gives an entry of this kind.
fn entry_stage(kind: ShaderKind) -> ShaderKind {
    if kind.is_valid() && kind != ShaderKind::LIBRARY { kind } else { ShaderKind::UNKNOWN }
}

impl Shader {
    /// Turns a failure to read a part into a diagnostic.
    fn salvage<T>(&mut self, part: &Part<'_>, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(Diagnostic::from(error.at(part.offset)).in_part(part.name))).ok()
    }

    /// Reports a part that is readable, but contradicts another or holds something unknown.
    fn warn(&mut self, kind: DiagnosticKind, part: &Part<'_>, offset: usize, message: String) {
        self.diagnostics.push(Diagnostic::new(kind, message, Some(offset)).in_part(part.name));
    }
}
