//! Input and output, the same for every command.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use dxlens::{
    Severity, Shader, ShaderFile,
    intake::{self, Source},
    limits::SHADER_BYTES,
    listing::printable,
    view::{compose, paint::text, shape::Figure},
};
use same_file::Handle;

use crate::{Outcome, Result, output};

/// Every path that has been read, so that no command can write over one.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file, which is read in slices, or a pipe, which has been read whole.
pub enum Input {
    File(File, u64),
    Bytes(Vec<u8>),
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
        let pipe: Box<dyn Read> = if path.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            match file.metadata()? {
                found if found.is_file() => return Ok(Self::File(file, found.len())),
                found if found.is_dir() => {
                    return Err(io::Error::other("this is a folder. dxlens scan lists the shaders in it"));
                }
                _ => Box::new(file),
            }
        };
        let mut bytes = Vec::new();
        pipe.take(SHADER_BYTES.max + 1).read_to_end(&mut bytes)?;
        SHADER_BYTES.check(bytes.len() as u64).map_err(io::Error::other).map(|()| Self::Bytes(bytes))
    }
}

impl Source for Input {
    fn size(&self) -> u64 {
        match self {
            Self::File(_, size) => *size,
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::File(file, _) => (&*file).seek(SeekFrom::Start(offset)).and_then(|_| (&*file).read_exact(buffer)),
            Self::Bytes(bytes) => bytes.as_slice().read_at(offset, buffer),
        }
    }
}

/// What a message calls an input.
pub fn name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.to_string_lossy().into() }
}

/// Reads a file. An error names it.
pub fn with_input<T>(path: &Path, read: impl FnOnce(&Input) -> dxlens::Result<T>) -> Result<T> {
    Input::open(path)
        .map_err(dxlens::Error::from)
        .and_then(|input| read(&input))
        .map_err(|error| format!("{}: {error}", name(path)))
}

/// One shader of a file.
pub fn open(path: &Path, index: Option<usize>) -> Result<ShaderFile> {
    with_input(path, |input| ShaderFile::pick(input, index))
}

/// Says that the first of several shaders was taken, for a command whose output has no place for it.
pub fn open_one(path: &Path, index: Option<usize>) -> Result<ShaderFile> {
    let picked = with_input(path, |input| intake::pick(input, index))?;
    warn_of_several(path, picked.is_first_of_several);
    ShaderFile::from_picked(&picked).map_err(|error| format!("{}: {error}", name(path)))
}

pub fn warn_of_several(path: &Path, has_several: bool) {
    if has_several {
        warn(&format!("{} holds several shaders. This is the first, and --index picks another", path.display()));
    }
}

/// Refuses an index that picked nothing. A file with one shader gives it whatever the indices are.
pub fn check_indices<'a>(files: impl IntoIterator<Item = &'a ShaderFile>, indices: &[usize]) -> Result<()> {
    let picked: Vec<_> = files.into_iter().map(|file| file.shader().origin.index.unwrap_or(0)).collect();
    match indices.iter().find(|index| !picked.contains(index)) {
        Some(index) => Err(format!("there is no shader {index}: each file holds 1, numbered from 0")),
        None => Ok(()),
    }
}

pub fn paint(figure: &Figure<'_>) -> Result<()> {
    print(&text::document(figure))
}

pub fn print(text: &str) -> Result<()> {
    write(|out| out.write_all(text.as_bytes()))
}

/// Whether a file has been read, under any name or as standard input.
fn is_input(path: &Path) -> bool {
    // Opening a pipe could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(file) = handle(path) else { return false };
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let open = |input: &PathBuf| if input.as_os_str() == "-" { Handle::stdin().ok() } else { handle(input) };
    inputs.iter().filter_map(open).any(|input| input == file)
}

/// Lets a file be written although it has been read.
pub fn forget(path: &Path) {
    INPUTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .retain(|input| !same_file::is_same_file(input, path).unwrap_or(false));
}

/// Writes to a file that is not an input, or else to standard output.
pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) if is_input(path) => {
            Err(format!("{} is one of the inputs, and would be lost. Give -o another file", path.display()))
        }
        Some(path) => output::replace(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display())),
        None => write(|out| out.write_all(bytes)),
    }
}

/// Writes a line to standard error. With that closed, the exit status is all that can be said.
pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "dxlens: {}", printable(message));
}

/// Says what could not be read, for a command whose output has no place for it.
pub fn report_errors(shader: &Shader) -> Outcome {
    let errors = shader.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.for_each(|found| warn(&compose::diagnostic_text(found)));
    if shader.has_errors() { Outcome::Faults } else { Outcome::Fine }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    write(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes to standard output. A reader that has seen enough and closed the pipe is no failure.
pub fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
