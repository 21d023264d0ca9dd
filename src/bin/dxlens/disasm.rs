//! `dxlens disasm`

use std::path::PathBuf;

use crate::{Outcome, Result, io};

/// Print the listing that the compiler's own disassembler prints
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens disasm ps.cso")]
pub struct Arguments {
    /// A compiled shader, or - for standard input
    file: PathBuf,
    /// Which shader of the file, from 0 [default: the first]
    #[arg(long)]
    index: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let file = io::open_one(&arguments.file, arguments.index)?;
    let (text, damage) =
        dxlens::disassemble_text(file.bytes()).map_err(|error| format!("{}: {error}", arguments.file.display()))?;
    io::print(&text)?;
    let (mut shader, _) = file.into_report(false);
    shader.add_damage(damage);
    Ok(io::report_errors(&shader))
}
