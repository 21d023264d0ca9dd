//! The decompiler's chain: lift, run the passes, write.

pub use crate::back::hlsl::{Decompiled, Piece};
use crate::{
    back::hlsl,
    base::{Error, Result, Severity, limits::Budget},
    file::ShaderFile,
    front::lift,
    model::{
        Form, Format, Shader,
        ir::{Module, passes},
    },
};

/// HLSL that does what a shader does, with the names of its PDB if one is attached.
///
/// `entry` is a position among the shader's entries. With it, a library gives only that entry and what it calls.
///
/// ```
/// # fn source(bytes: &[u8]) -> dxlens::Result<()> {
/// let hlsl = dxlens::decompile(&dxlens::ShaderFile::pick(&bytes, None)?, None)?;
/// assert!(hlsl.is_whole());
/// println!("{}", hlsl.text);
/// # Ok(()) }
/// ```
pub fn decompile(file: &ShaderFile, entry: Option<usize>) -> Result<Decompiled> {
    let (mut module, budget) = lifted(file, entry)?;
    for function in &mut module.functions {
        passes::ALL.iter().for_each(|(_, pass)| pass(function));
    }
    written(file.shader(), module, entry, &budget)
}

/// The first step: the typed program, and the budget for the rest.
pub(crate) fn lifted(file: &ShaderFile, entry: Option<usize>) -> Result<(Module, Budget)> {
    let shader = file.shader();
    shader.check_compiled()?;
    if shader.format == Format::RootSignature || shader.form == Form::Reflection {
        return Err(Error::foreign("the file holds no program"));
    }
    if entry.is_some_and(|entry| entry >= shader.entries.len()) {
        return Err(Error::foreign("there is no such entry"));
    }
    let bytes = file.debug_pdb().filter(|_| shader.format == Format::Dxil).unwrap_or(file).bytes();
    // The same bytes as the listing is made of, since the text's pieces lead there.
    let bytes = &*crate::intake::extract(bytes)?;
    let budget = Budget::for_input(bytes.len().saturating_mul(4));
    Ok((lift(bytes, shader, &budget)?, budget))
}

/// The last step, after the passes.
pub(crate) fn written(shader: &Shader, module: Module, entry: Option<usize>, budget: &Budget) -> Result<Decompiled> {
    let mut decompiled = hlsl::write(shader, module, entry, budget)?;
    // What could not be read may be missing from the text.
    decompiled.diagnostics.extend(shader.diagnostics.iter().filter(|found| found.severity == Severity::Error).cloned());
    Ok(decompiled)
}

#[cfg(test)]
mod tests;
