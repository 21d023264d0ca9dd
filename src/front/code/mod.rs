//! Fills the model of the code from each generation's instructions.

mod d3d9;
mod dxil;
mod extents;
mod fields;
mod loops;
mod recorder;
mod structured;
mod tokens;
mod uses;

use std::hash::{DefaultHasher, Hasher};

use super::{disassemble::Stored, lift};
use crate::{
    base::{ErrorKind, Result, limits::Budget, listing::Listing},
    intake::extract,
    model::{Form, Shader, program::Program},
};
pub(crate) use extents::code_extents;
use recorder::Recorder;

/// A shader's listing, and the model of the code in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Code {
    /// What the compiler's disassembler prints.
    pub listing: Listing,
    /// The model.
    pub program: Program,
}

impl Program {
    /// The model of a file's code, or `None` if it has none. What cannot be decoded joins the shader's diagnostics.
    pub fn read(bytes: &[u8], shader: &mut Shader) -> Option<Self> {
        shader.profile.as_ref().filter(|_| ![Form::Reflection, Form::Source].contains(&shader.form))?;
        let (program, errors) = match Code::read(bytes, shader) {
            Ok(code) => (Some(code.program), code.listing.damage),
            Err(error) => (
                None,
                Vec::from_iter(Some(error).filter(|error| error.kind() != ErrorKind::Foreign && !shader.has_errors())),
            ),
        };
        shader.add_damage(errors);
        program
    }
}

impl Code {
    /// Decodes the code of the file that `shader` was read from.
    ///
    /// A function that cannot be decoded is left out of the model, and named in [`Listing::damage`].
    pub fn read(bytes: &[u8], shader: &Shader) -> Result<Self> {
        shader.check_compiled()?;
        let bytes = extract(bytes)?;
        let stored = Stored::read(&bytes)?;
        let listing = stored.listing(false)?;
        let mut recorder = Recorder::new(shader, &listing);
        match &stored {
            Stored::Direct3D9(program) => d3d9::read(&mut recorder, program),
            Stored::Tokens(container) => tokens::read(&mut recorder, container),
            Stored::Dxil(_, code) => dxil::read(&mut recorder, code),
        }?;
        let budget = Budget::for_input(bytes.len().saturating_mul(4));
        if let Stored::Dxil(_, code) = &stored {
            uses::record(&mut recorder, lift::survey(code, shader, &budget));
        }
        recorder.program.registers = lift::follow_registers(&stored, shader, &budget);
        let mut hasher = DefaultHasher::new();
        code_extents(&bytes).into_iter().filter_map(|extent| bytes.get(extent)).for_each(|code| hasher.write(code));
        Ok(Self { program: Program { fingerprint: hasher.finish(), ..recorder.finish() }, listing })
    }
}
