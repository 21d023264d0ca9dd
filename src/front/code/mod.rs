//! Fills the model of the code from each generation's instructions.

mod code_hash;
mod cost;
mod d3d9;
mod dxil;
mod extents;
mod fields;
mod live;
mod loops;
mod recorder;
mod structured;
mod tokens;
mod uses;

use std::{
    hash::{DefaultHasher, Hasher},
    sync::OnceLock,
};

use super::{disassemble::Stored, lift};
use crate::{
    base::{ErrorKind, Result, limits::Budget, listing::Listing, steps::at_once},
    intake::extract,
    model::{Form, Shader, cost::Cost, program::Program, registers::Registers},
};
pub(crate) use extents::code_extents;
use recorder::Recorder;

/// A shader's listing, and the model of the code in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Code {
    /// What the compiler's disassembler prints.
    pub listing: Listing,
    /// The model.
    pub program: Program,
    /// Code that has registers is kept, to be lifted when they are first followed.
    unfollowed: Vec<u8>,
    registers: OnceLock<Registers>,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        (&self.listing, &self.program) == (&other.listing, &other.program)
    }
}

impl Program {
    /// The model of a file's code, or `None` if it has none. What cannot be decoded joins the shader's diagnostics.
    pub fn read(bytes: &[u8], shader: &mut Shader) -> Option<Self> {
        shader.profile.as_ref().filter(|_| ![Form::Reflection, Form::Source].contains(&shader.form))?;
        let (program, errors) = match Code::read(bytes, shader) {
            Ok(code) => {
                let cost = code.cost(bytes, shader).ok();
                (Some(Self { cost, ..code.program }), code.listing.damage)
            }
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
        at_once(Self::in_steps(bytes, shader, async || {}))
    }

    /// The same, with a `pause` between its steps.
    pub(crate) async fn in_steps(bytes: &[u8], shader: &Shader, pause: impl AsyncFn()) -> Result<Self> {
        shader.check_compiled()?;
        let bytes = extract(bytes)?;
        let stored = Stored::read(&bytes)?;
        pause().await;
        let listing = stored.listing(false)?;
        pause().await;
        let mut recorder = Recorder::new(shader, &listing);
        match &stored {
            Stored::Direct3D9(program) => d3d9::read(&mut recorder, program),
            Stored::Tokens(container) => tokens::read(&mut recorder, container),
            Stored::Dxil(_, code) => dxil::read(&mut recorder, code),
        }?;
        let mut unfollowed = Vec::new();
        if let Stored::Dxil(_, code) = &stored {
            pause().await;
            let touches = lift::survey(code, shader, &budget(&bytes));
            pause().await;
            uses::record(&mut recorder, touches);
        } else {
            unfollowed.extend_from_slice(&bytes);
        }
        let mut hasher = DefaultHasher::new();
        code_extents(&bytes).into_iter().filter_map(|extent| bytes.get(extent)).for_each(|code| hasher.write(code));
        let program = Program { fingerprint: hasher.finish(), ..recorder.finish() };
        Ok(Self { program, listing, unfollowed, registers: OnceLock::new() })
    }

    /// What it costs and wastes. `bytes` and `shader` are those that it was read with. It fails if some code could not be decoded.
    pub fn cost(&self, bytes: &[u8], shader: &Shader) -> Result<Cost> {
        cost::cost(&extract(bytes)?, shader, (&self.listing, &self.program), || self.registers(shader))
    }

    /// Code whose registers have been followed elsewhere.
    pub(crate) fn followed(listing: Listing, program: Program, registers: Registers) -> Self {
        Self { listing, program, unfollowed: Vec::new(), registers: registers.into() }
    }

    /// Which writes of a register reach which reads. `shader` is the one that the code was read with.
    pub(crate) fn registers(&self, shader: &Shader) -> &Registers {
        let follow = |stored| lift::follow_registers(&stored, shader, &budget(&self.unfollowed));
        self.registers.get_or_init(|| Stored::read(&self.unfollowed).map(follow).unwrap_or_default())
    }
}

fn budget(bytes: &[u8]) -> Budget {
    Budget::for_input(bytes.len().saturating_mul(4))
}
