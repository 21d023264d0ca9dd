//! `dxlens disasm`

use std::path::PathBuf;

use crate::{Outcome, Result, io};

/// Print the listing that the compiler's own disassembler prints
#[derive(clap::Args)]
pub struct Arguments {
    /// A compiled shader, or - for standard input
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (mut shader, listing) =
        io::with_bytes(&arguments.file, |bytes| Ok((dxlens::open(bytes)?, dxlens::disassemble(bytes)?)))?;
    io::print(listing.text())?;
    shader.diagnostics.extend(listing.damage().iter().cloned().map(Into::into));
    Ok(io::report_errors(&shader))
}
