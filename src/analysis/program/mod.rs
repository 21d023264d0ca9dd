//! One model of a shader's code, for every generation: instructions, blocks, and what each of them uses.
//!
//! ```
//! # fn unused(bytes: &[u8]) -> dxlens::Result<()> {
//! let shader = dxlens::open(bytes)?;
//! let code = dxlens::analysis::program::Code::read(bytes, &shader)?;
//! println!("{} instructions; never used: {:?}", code.program.counts.instruction_count, code.program.unused);
//! # Ok(()) }
//! ```

mod d3d9;
mod dxil;
mod dxil_uses;
mod fields;
mod handles;
mod loops;
mod model;
mod recorder;
mod structured;
mod tokens;

pub use model::*;

use crate::{Result, Shader, disassemble::Stored, listing::Listing};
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
        shader.profile.as_ref().filter(|_| shader.form != crate::shader::Form::Reflection)?;
        let (program, errors) = match Code::read(bytes, shader) {
            Ok(code) => (Some(code.program), code.listing.damage),
            Err(error) => (
                None,
                Vec::from_iter(
                    Some(error).filter(|error| error.kind() != crate::ErrorKind::Foreign && !shader.has_errors()),
                ),
            ),
        };
        shader.diagnostics.extend(errors.into_iter().map(Into::into));
        program
    }
}

impl Code {
    /// Decodes the code of the file that `shader` was read from.
    ///
    /// A function that cannot be decoded is left out of the model, and named in [`Listing::damage`].
    pub fn read(bytes: &[u8], shader: &Shader) -> Result<Self> {
        let bytes = crate::extract(bytes)?;
        let stored = Stored::read(&bytes)?;
        let listing = stored.listing(false)?;
        let mut recorder = Recorder::new(shader, &listing);
        match &stored {
            Stored::Direct3D9(program) => d3d9::read(&mut recorder, program),
            Stored::Tokens(container) => tokens::read(&mut recorder, container),
            Stored::Dxil(_, code) => dxil::read(&mut recorder, code),
        }?;
        Ok(Self { program: recorder.finish(), listing })
    }
}
