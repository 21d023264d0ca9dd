//! Input and output, the same for every command.

use std::{
    error::Error,
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use dxlens::{Severity, Shader, limits::SHADER_BYTES, render::text};

use crate::{Outcome, Result};

/// Opens the shader in a file, or in standard input for `-`.
pub fn open(path: &Path) -> Result<Shader> {
    with_bytes(path, dxlens::open)
}

/// The same, but HLSL source is taken for the root signature in it, or for the one called `name`.
pub fn open_with_source(path: &Path, name: Option<&str>) -> Result<Shader> {
    with_bytes(path, |bytes| {
        let opened = dxlens::open(bytes);
        if Shader::is_bare(bytes)
            || opened.as_ref().is_ok_and(|shader| shader.container_version.is_some() || shader.profile.is_some())
        {
            return opened;
        }
        let root = dxlens::decode_text(bytes).ok().and_then(|text| dxlens::root_signature_in_source(&text, name));
        root.map_or(opened, |root| Shader::read(&root?.to_bytes()))
    })
}

/// Reads a file. An error names it.
pub fn with_bytes<T>(path: &Path, open: impl FnOnce(&[u8]) -> dxlens::Result<T>) -> Result<T> {
    let name = if is_standard_input(path) { "standard input".into() } else { path.to_string_lossy() };
    read(path).and_then(|bytes| Ok(open(&bytes)?)).map_err(|error| format!("{name}: {error}"))
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read(path: &Path) -> std::result::Result<Vec<u8>, Box<dyn Error>> {
    let source: Box<dyn Read> = if is_standard_input(path) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        SHADER_BYTES.check(file.metadata()?.len())?;
        Box::new(file)
    };
    // A pipe states no length. One byte past the limit is enough for the library to refuse it.
    let mut bytes = Vec::new();
    source.take(SHADER_BYTES.max + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn print(text: &str) -> Result<()> {
    write(|out| out.write_all(text.as_bytes()))
}

/// Writes to a file, or else to standard output.
pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => std::fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display())),
        None => write(|out| out.write_all(bytes)),
    }
}

/// Writes a line to standard error. With that closed, the exit status is all that can be said.
pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "dxlens: {}", text::printable(message));
}

/// Says what could not be read, for a command whose output has no place for it.
pub fn report_errors(shader: &Shader) -> Outcome {
    let errors = shader.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.for_each(|found| warn(&text::diagnostic(found)));
    if shader.has_errors() { Outcome::Faults } else { Outcome::Fine }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    write(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes to standard output. A reader that has seen enough and closed the pipe is no failure.
fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
