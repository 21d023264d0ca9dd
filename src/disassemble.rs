//! The listing of any shader.

use crate::{Result, d3d9, dxil, listing::Listing, shader, sm4};

/// What `dxc -dumpbin` or `fxc /dumpbin` prints for a file, with LF line ends.
pub fn disassemble(bytes: &[u8]) -> Result<Listing> {
    let bytes = crate::extract(bytes)?;
    if d3d9::is_program(&bytes) {
        return Ok(d3d9::Program::parse(&bytes)?.listing());
    }
    let container = shader::directory(&bytes)?;
    if container.token_part().or(container.part(b"LIBH")).is_some() {
        return sm4::listing(&container);
    }
    dxil::listing(&container, &dxil::Decoded::read(&container)?)
}
