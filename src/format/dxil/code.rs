//! A module with its function bodies.

use crate::{
    base::{Error, Result},
    format::{
        bitcode::{Body, Module},
        container::{Container, PartName},
    },
};

/// The code of a container: that of its debug module where it has one, as in DXC's listing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The module.
    pub module: Module,
    /// The position of each function that is defined, with its body or the reason why that cannot be decoded.
    pub bodies: Vec<(usize, Result<Body>)>,
}

impl Decoded {
    /// Decodes `ILDB`, or `DXIL` if that is missing or damaged.
    pub fn read(container: &Container<'_>) -> Result<Self> {
        let mut outcome = Err(Error::foreign("the file holds no program"));
        for part in [PartName::ILDB, PartName::DXIL].into_iter().filter_map(|name| container.find_part(name)) {
            outcome = outcome.or_else(|_| {
                let (bitcode, offset) = part.bitcode()?;
                let mut module = Module::read(bitcode, offset)?;
                Ok(Self { bodies: module.read_bodies(bitcode)?, module })
            });
        }
        outcome
    }
}
