//! Finds the shaders in files, folders and archives on one thread, and hands them over in batches.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::mpsc,
};

use dxlens::intake::{self, Origin};
use indicatif::ProgressBar;

use crate::{Result, io};

/// A batch is handed over when it has this many bytes for each thread. More would leave the processor's cache.
const BATCH_BYTES: usize = 256 << 10;

pub type Batch = Vec<(Origin, dxlens::Result<Vec<u8>>)>;

/// A file to scan, or a folder that cannot be listed.
pub struct Item {
    pub path: PathBuf,
    /// Its size, or why it cannot be read.
    pub size: dxlens::Result<u64>,
    pub is_named: bool,
}

/// The files under each path, in order.
pub fn files(paths: &[PathBuf]) -> Result<Vec<Item>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let size = if path.as_os_str() == "-" { Ok(0) } else { path.metadata().map(|found| found.len()) };
            let size = size.map_err(|error| format!("{}: {error}", path.display()))?;
            files.push(Item { path: path.clone(), size: Ok(size), is_named: true });
            continue;
        }
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let (path, size) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => match entry.path().metadata() {
                    // A link to a file is followed. One to a folder is not, and neither is a pipe.
                    Ok(found) if !found.is_file() => {
                        io::warn(&format!(
                            "{} is passed over: it is a link to a folder, or not a file",
                            display(entry.path())
                        ));
                        continue;
                    }
                    found => (entry.into_path(), found.map(|found| found.len())),
                },
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let cause = std::io::Error::other(format!("the folder cannot be read: {cause}"));
                    (error.path().unwrap_or(path).into(), Err(cause))
                }
            };
            files.push(Item { path, size: size.map_err(Into::into), is_named: false });
        }
    }
    Ok(files)
}

/// Sends what the files hold, until nobody listens. Returns how many files were something else.
pub fn produce(files: &[Item], batches: &mpsc::SyncSender<Batch>, bar: &ProgressBar, threads: usize) -> usize {
    let (mut batch, mut bytes, mut skipped, mut done, mut flow) = (Batch::new(), 0, 0, 0, ControlFlow::Continue(()));
    for Item { path, size, is_named } in files {
        let name = display(path);
        let mut add = |origin: Origin, found: dxlens::Result<Vec<u8>>| {
            bytes += found.as_ref().map_or(0, Vec::len) + 256;
            batch.push((origin.within(&name), found));
            if bytes >= BATCH_BYTES * threads {
                bytes = 0;
                flow = if batches.send(std::mem::take(&mut batch)).is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                };
            }
            flow
        };
        match size.clone().and_then(|_| Ok(io::Input::open(path)?)) {
            Ok(input) => intake::walk(&input, &mut |found| {
                bar.set_position(bar.position().max(done + found.place.range().end));
                if found.is_unrelated && !(*is_named && found.origin.path.is_none()) {
                    skipped += 1;
                    return ControlFlow::Continue(());
                }
                add(found.origin, found.bytes.map(<[u8]>::to_vec))
            }),
            Err(error) => drop(add(Origin::default(), Err(error))),
        }
        done += size.as_ref().unwrap_or(&0);
        if flow.is_break() {
            break;
        }
    }
    let _ = batches.send(batch);
    skipped
}

pub fn display(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
