//! `dxlens extract`

use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use dxlens::{
    container::Container,
    intake::{self, Found, SavedNames},
    listing::printable,
};

use crate::{Outcome, Result, io};

/// Save the shaders of an archive, a pack, a header or any other form as files
#[derive(clap::Args)]
#[command(
    after_help = "Examples: dxlens extract dump.zip -o shaders\n          dxlens extract game.pak --index 12 --part RTS0 -o parts"
)]
pub struct Arguments {
    /// A file of any form, or - for standard input
    file: PathBuf,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Only this shader, from 0 [default: all]
    #[arg(long)]
    index: Option<usize>,
    /// Only this part's data, such as DXIL or RTS0
    #[arg(long, value_name = "NAME")]
    part: Option<String>,
}

/// Writes a file below a folder. A link on the way could lead out of that, and is refused.
fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    if let Some(link) = path.ancestors().take_while(|own| *own != folder).find(|own| own.is_symlink()) {
        return Err(format!("{} is a link, and is not followed", link.display()));
    }
    let parent = path.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(|error| format!("cannot make {}: {error}", parent.display()))?;
    io::save(Some(&path), bytes).map(|()| path)
}

/// The bytes to save. `None` if the shader lacks the part.
fn wanted<'a>(found: &Found<'a>, part: Option<&str>) -> dxlens::Result<Option<&'a [u8]>> {
    let (bytes, Some(part)) = (found.bytes.clone()?, part) else { return found.bytes.clone().map(Some) };
    let container = Container::parse(bytes)?;
    container.damage.first().map_or(Ok(()), |damage| Err(damage.1.clone()))?;
    Ok(container.parts.iter().find(|own| own.name.0.eq_ignore_ascii_case(part.as_bytes())).map(|own| own.data))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (mut names, mut saved, mut failures, mut stop) = (SavedNames::default(), String::new(), Vec::new(), None);
    let (file, part) = (arguments.file.file_name().unwrap_or_default().to_string_lossy(), arguments.part.as_deref());
    let mut each = |found: Found<'_>| {
        let is_asked_for = arguments.index.is_none() || found.origin.index == arguments.index;
        if !is_asked_for || found.is_unrelated && found.origin.path.is_some() {
            return ControlFlow::Continue(());
        }
        match wanted(&found, part) {
            Ok(None) => {}
            Ok(Some(bytes)) => match save(
                &arguments.output,
                &names.next(if file == "-" { "shader" } else { &file }, &found.origin, part),
                bytes,
            ) {
                Ok(path) => saved.extend([&printable(&path.to_string_lossy()), "\n"]),
                Err(why) => stop = Some(why),
            },
            Err(error) => {
                failures.push(format!("{}: {error}", found.origin.within(&io::name(&arguments.file)).label()))
            }
        }
        if stop.is_some() || arguments.index.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    io::with_input(&arguments.file, |input| {
        intake::walk(input, &mut each);
        Ok(())
    })?;
    io::print(&saved)?;
    failures.iter().for_each(|why| io::warn(why));
    match (stop, part, arguments.index) {
        (Some(why), ..) => Err(why),
        _ if !saved.is_empty() => Ok(if failures.is_empty() { Outcome::Fine } else { Outcome::Faults }),
        (_, Some(part), _) => Err(format!("nothing was saved: no shader that was asked for has a part {part}")),
        (_, _, Some(index)) if failures.is_empty() => {
            Err(format!("there is no shader {index}. dxlens scan lists them"))
        }
        _ => Err("nothing was saved".into()),
    }
}
