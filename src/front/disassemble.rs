//! The listing of any shader.

use super::{directory, read::format_of};
use crate::{
    base::{Error, Result, listing::Listing},
    format::{
        container::{Container, PartName},
        d3d9, dxil, sm4,
    },
    intake::extract,
    model::Format,
};

/// A shader's code, as its generation stores it.
pub(super) enum Stored<'a> {
    Direct3D9(d3d9::Program),
    Tokens(Container<'a>),
    Dxil(Container<'a>, Box<dxil::Decoded>),
}

impl<'a> Stored<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        if d3d9::is_program(bytes) {
            return d3d9::Program::parse(bytes).map(Self::Direct3D9);
        }
        let container = directory(bytes)?;
        let has_tokens = container.token_part().or(container.find_part(PartName::LIBH)).is_some();
        if has_tokens && format_of(&container) == Format::Dxbc {
            return Ok(Self::Tokens(container));
        }
        dxil::Decoded::read(&container).map(|code| Self::Dxil(container, code.into()))
    }

    /// With `is_plain` it may lack its spans.
    pub fn listing(&self, is_plain: bool) -> Result<Listing> {
        match self {
            Self::Direct3D9(program) => Ok(program.listing()),
            Self::Tokens(container) => sm4::listing(container),
            Self::Dxil(container, code) => {
                let mut listing = dxil::listing(container, code, is_plain)?;
                listing.damage = code.bodies.iter().filter_map(|body| body.1.as_ref().err().cloned()).collect();
                Ok(listing)
            }
        }
    }
}

/// What `dxc -dumpbin` or `fxc /dumpbin` prints for a file, with LF line ends.
pub fn disassemble(bytes: &[u8]) -> Result<Listing> {
    Stored::read(&extract(bytes)?)?.listing(false)
}

/// The text and the [damage](Listing::damage) of the same listing, which are quicker to make without the spans.
pub fn disassemble_text(bytes: &[u8]) -> Result<(String, Vec<Error>)> {
    Stored::read(&extract(bytes)?)?.listing(true).map(|mut listing| (listing.take_text(), listing.damage))
}
