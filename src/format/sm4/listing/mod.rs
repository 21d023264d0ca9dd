//! What Microsoft's disassembler prints, but for the source lines that it adds to debug builds.

mod code;
mod header;
mod operands;
mod resources;

pub(crate) use operands::{operand_texts, register_name};

use crate::{
    base::{Error, Result, listing::Listing},
    format::container::{Container, PartName},
};

/// The listing of a shader or of a library. A part that cannot be read is left out.
pub(crate) fn listing(container: &Container<'_>) -> Result<Listing> {
    let mut out = Listing::default();
    let Some(part) = container.find_part(PartName::LIBH) else {
        return write_program(&mut out, container).map(|()| out);
    };
    let library = part.library_header()?;
    out.comment("//");
    out.comment(format_args!("// Library:  flags {:x}, {} functions:", library.flags, library.functions.len()));
    for (number, name) in library.functions.iter().enumerate() {
        out.comment(format_args!("// {number:3}  {name}"));
    }
    out.comment("//");
    out.comment(format_args!("// Created by:  {}", library.creator));
    out.comment("//");
    for part in container.library_parts() {
        if let Err(error) = part.container().and_then(|function| write_program(&mut out, &function)) {
            out.comment(format_args!("// {error}"));
            out.damage.push(error);
        }
    }
    Ok(out)
}

fn write_program(out: &mut Listing, container: &Container<'_>) -> Result<()> {
    let program = container.token_part().ok_or_else(|| Error::foreign("the container holds no program"))?.tokens()?;
    let statistics = container.find_part(PartName::STAT).and_then(|part| part.statistics().ok()).unwrap_or_default();
    header::write(out, container, &program, &statistics);
    code::write(out, &program);
    if let Some(error) = program.damage {
        out.comment(format_args!("// {error}"));
        out.damage.push(error);
    }
    out.comment(format_args!("// Approximately {} instruction slots used", statistics.get("instructions")));
    Ok(())
}
