//! Reads a whole build, from folders, archives or a lock file.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
};

use dxlens::{
    analysis::{Built, ShaderSet},
    intake::{self, Found, Origin},
    workspace::lock,
};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::{Result, io, walk};

/// The shaders under some paths, named from the folder that holds them all, or from the top of the only archive.
pub fn read(paths: &[PathBuf], with_usage: bool) -> Result<ShaderSet> {
    let paths: Vec<PathBuf> = paths
        .iter()
        .map(|path| path.canonicalize().map_err(|error| format!("{}: {error}", path.display())))
        .collect::<Result<_>>()?;
    let first = paths.first().ok_or("no path was given")?;
    let top =
        first.ancestors().find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or(Path::new(""));
    let (prefix, own_name) = (walk::display(top), first.file_name().unwrap_or_default().to_string_lossy());
    let mut files = walk::files(&paths)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    let mut set = ShaderSet::default();
    std::thread::scope(|scope| {
        let ((sender, batches), files) = (mpsc::sync_channel::<walk::Batch>(2), &files);
        scope.spawn(move || walk::produce(files, &sender, &ProgressBar::hidden(), rayon::current_num_threads()));
        for batch in batches {
            let read = |(origin, bytes): (Origin, dxlens::Result<Vec<u8>>)| {
                Some((
                    origin,
                    Built::read(Found::new(Origin::default(), bytes.as_deref().map_err(Clone::clone)), with_usage)?,
                ))
            };
            for (mut origin, built) in batch.into_par_iter().filter_map(read).collect::<Vec<_>>() {
                let below = origin
                    .path
                    .as_ref()
                    .and_then(|path| path.strip_prefix(&prefix))
                    .unwrap_or_default()
                    .trim_start_matches('/');
                origin.path = Some(if below.is_empty() { &own_name } else { below }.into());
                set.add(&origin, built);
            }
        }
    });
    Ok(set)
}

/// The text of a file, if it is a lock.
fn lock_text(path: &Path) -> Result<Option<String>> {
    let text = if path.is_file() { io::with_input(path, |input| intake::whole_text(input))? } else { None };
    Ok(text.filter(|text| lock::is_lock(text)))
}

pub fn is_lock(path: &Path) -> bool {
    lock_text(path).is_ok_and(|text| text.is_some())
}

/// Whether a path is an archive of several shaders.
pub fn is_archive(path: &Path) -> bool {
    let has_several =
        |input: &io::Input| intake::pick(input, None).map(|own| own.is_first_of_several && own.origin.path.is_some());
    path.is_file() && io::with_input(path, has_several).unwrap_or(false)
}

pub fn open(path: &Path) -> Result<ShaderSet> {
    match lock_text(path)? {
        Some(text) => lock::read(&text).map_err(|error| format!("{}: {error}", path.display())),
        None => read(&[path.into()], true),
    }
}
