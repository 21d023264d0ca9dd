//! The listing of any shader.

use crate::{Error, Result, container::Container, listing::Listing, sm4};

/// What `dxc -dumpbin` or `fxc /dumpbin` prints for a file, with LF line ends.
pub fn disassemble(bytes: &[u8]) -> Result<Listing> {
    let bytes = crate::extract(bytes)?;
    if crate::d3d9::is_program(&bytes) {
        return Ok(crate::d3d9::Program::parse(&bytes)?.listing());
    }
    let container = Container::parse(&bytes)?;
    if container.token_part().or(container.part(b"LIBH")).is_some() {
        return sm4::listing(&container);
    }
    Err(Error::foreign("the file holds no program of Shader Model 1 to 5"))
}
