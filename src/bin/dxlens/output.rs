//! Writes a file so that a failure leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// More links in a row than any system follows.
const LINKS: usize = 64;

/// Where a path's links lead, whether or not a file is there yet. `None` for an open descriptor, such as `/dev/stdout`.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Writes beside a file and then takes its place. A pipe or a device is written to as it is.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    let is_file = old.as_ref().is_none_or(fs::Metadata::is_file);
    let Some(target) = (if is_file { destination(path)? } else { None }) else { return fs::write(path, bytes) };
    if old.is_some() {
        // Renaming would replace even a file that is protected.
        File::options().write(true).open(&target)?;
    }
    let beside = target.with_file_name(format!(".dxlens-{}.tmp", std::process::id()));
    let fill = |mut file: File| {
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    fill(File::create_new(&beside)?)
        .and_then(|()| fs::rename(&beside, &target))
        .inspect_err(|_| drop(fs::remove_file(&beside)))
}
