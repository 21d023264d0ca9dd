//! HLSL source, and the compiler's flags after `--`.

use std::path::{Path, PathBuf};

use dxlens::{
    ShaderFile,
    analysis::State,
    hlsl::Flags,
    host::{Host, HostOptions},
    intake,
};

use crate::{Result, includes::Includes, io};

#[derive(clap::Args, Default, PartialEq)]
pub struct Compiler {
    /// For HLSL source, the flags of DXC or FXC, as in: -- -T ps_6_0 -E main -D FOG. Another -- starts the next source's
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

/// Whether a file is a text with no compiled shader in it, more than a root signature, and not the program's own.
fn is_source(path: &Path) -> bool {
    let look = |input: &io::Input| {
        let is_text = intake::whole_text(input)?.is_some() && intake::pick(input, Some(0)).is_err();
        Ok(is_text
            && State::open(input, &io::name(path))?.is_none()
            && Host::open(input, &io::name(path), HostOptions::default())?.is_none())
    };
    !path.is_file() || io::with_input(path, look).unwrap_or(false)
}

impl Compiler {
    /// The command lines for the file at a position. One serves every source. Of several, each source takes the next,
    /// and the last source those that are left.
    pub fn lines(&self, paths: &[PathBuf], position: usize) -> Result<Vec<&[String]>> {
        let lines = Vec::from_iter(self.flags.split(|word| word == "--"));
        if lines.len() == 1 {
            return Ok(lines);
        }
        let sources = Vec::from_iter((0..paths.len()).filter(|&at| is_source(&paths[at])));
        if sources.len() > lines.len() {
            return Err(format!("there are {} sources, and flags for {}", sources.len(), lines.len()));
        }
        Ok(match sources.iter().position(|&at| at == position) {
            Some(rank) if rank + 1 == sources.len() => lines[rank..].into(),
            Some(rank) => vec![lines[rank]],
            None => vec![&[]],
        })
    }

    /// One shader of the file at a position, and whether it was taken as the first of several.
    pub fn open(&self, paths: &[PathBuf], position: usize, index: Option<usize>) -> Result<(ShaderFile, bool)> {
        let ([line], path) = (&self.lines(paths, position)?[..], &paths[position]) else {
            return Err("there are more lists of flags than sources".into());
        };
        let includes = Includes::new(path, Flags::parse(line).map_err(|error| error.to_string())?.folders);
        io::with_input(path, |input| {
            match ShaderFile::open_hlsl(input, &io::name(path), line, &|own| includes.find(own))? {
                Some(file) if index.unwrap_or(0) == 0 => Ok((file, false)),
                _ => intake::pick(input, index)
                    .and_then(|picked| Ok((ShaderFile::from_picked(&picked)?, picked.is_first_of_several))),
            }
        })
    }

    /// The same, and says that it is the first of several, for a command whose output has no place for that.
    pub fn open_first(&self, paths: &[PathBuf], position: usize, index: Option<usize>) -> Result<(ShaderFile, bool)> {
        self.open(paths, position, index).inspect(|opened| io::warn_of_several(&paths[position], opened.1))
    }
}
