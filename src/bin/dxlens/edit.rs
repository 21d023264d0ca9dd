//! `dxlens sign` and `dxlens strip`, and how an edited shader is written.

use std::path::{Path, PathBuf};

use dxlens::{
    ShaderFile,
    container::{DigestState, Stripped},
    intake::{self, Source},
};

use crate::{Outcome, Result, io, output};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Destination {
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace the file itself
    #[arg(long)]
    in_place: bool,
}

#[derive(clap::Args)]
struct Files {
    /// A compiled shader, or with --in-place several
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Which shader of a file with several, from 0
    #[arg(long, conflicts_with = "in_place")]
    index: Option<usize>,
}

/// Write the right digest. This does not validate the code
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens sign ps.cso --in-place")]
pub struct Sign {
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
#[group(required = true)]
struct Kinds {
    /// Debug data and embedded source
    #[arg(long)]
    debug: bool,
    /// Names and layouts
    #[arg(long, alias = "reflect")]
    reflection: bool,
    /// Private data
    #[arg(long, alias = "priv")]
    private: bool,
    /// The embedded root signature
    #[arg(long, alias = "rootsignature")]
    root_signature: bool,
}

/// Remove parts, and sign what is left
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens strip ps.cso --debug --reflection -o ship/ps.cso")]
pub struct Strip {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    kinds: Kinds,
}

/// Edits one shader, and writes it to `out`, or with none over its file. That must then be the container alone.
pub fn write(
    path: &Path,
    index: Option<usize>,
    out: Option<&Path>,
    edit: impl FnOnce(&ShaderFile) -> Result<Vec<u8>>,
) -> Result<()> {
    let (picked, size) = io::with_input(path, |input| Ok((intake::pick(input, index)?, input.size())))?;
    let named = |why: String| format!("{}: {why}", io::name(path));
    if picked.is_first_of_several {
        return Err(named(
            "it holds several shaders. --index picks one for -o, and dxlens extract saves them all".into(),
        ));
    }
    let file = ShaderFile::from_picked(&picked).map_err(|error| named(error.to_string()))?;
    let bytes = edit(&file).map_err(named)?;
    if file.shader().digest.as_ref().is_some_and(|own| own.state != DigestState::Valid) {
        io::warn(&named(
            "it gets a valid digest, which it lacked. That does not validate it: only the compiler's validator does"
                .into(),
        ));
    }
    if out.is_some() {
        return io::save(out, &bytes);
    }
    let is_bare =
        path.is_file() && size == file.shader().size as u64 && std::fs::read(path).is_ok_and(|own| own == file.bytes());
    if !is_bare {
        return Err(named(
            "the shader is only a part of it, or is encoded, so --in-place would lose the rest. Use -o".into(),
        ));
    }
    output::replace(path, &bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

impl Files {
    /// A file that is refused does not stop the others.
    fn each(&self, edit: impl Fn(&Path, &ShaderFile) -> dxlens::Result<Vec<u8>>) -> Result<Outcome> {
        let out = self.destination.output.as_deref();
        if out.is_some() && self.files.len() > 1 {
            return Err("-o takes one shader. Use --in-place for several".into());
        }
        let one = |path: &PathBuf| {
            write(path, self.index, out, |file| edit(path, file).map_err(|error| error.to_string())).err()
        };
        let mut errors = Vec::from_iter(self.files.iter().filter_map(one));
        let last = errors.pop();
        errors.iter().for_each(|error| io::warn(error));
        last.map_or(Ok(Outcome::Fine), Err)
    }
}

pub fn sign(arguments: &Sign) -> Result<Outcome> {
    arguments.files.each(|path, file| {
        if file.shader().digest.as_ref().is_some_and(|own| own.state == DigestState::Valid) {
            io::warn(&format!("{} has the right digest already. Signing does not validate it", io::name(path)));
        }
        file.signed()
    })
}

pub fn strip(Strip { files, kinds }: &Strip) -> Result<Outcome> {
    let all = [
        (kinds.debug, Stripped::Debug),
        (kinds.reflection, Stripped::Reflection),
        (kinds.private, Stripped::Private),
        (kinds.root_signature, Stripped::RootSignature),
    ];
    let kinds = Vec::from_iter(all.into_iter().filter(|own| own.0).map(|own| own.1));
    files.each(|path, file| {
        let bytes = file.stripped(&kinds)?;
        if kinds.iter().flat_map(|kind| kind.parts()).all(|&name| file.shader().find_part(name).is_none()) {
            io::warn(&format!("{} has no such part", io::name(path)));
        }
        Ok(bytes)
    })
}
