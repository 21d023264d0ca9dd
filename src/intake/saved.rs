//! Saves shaders out of a file: their names, and a zip of them.

use std::{collections::HashSet, io::Write};

use crate::model::Origin;

/// A name from a file, as one part of a path on any system.
fn safe(part: &str) -> String {
    let letters =
        part.chars().take(60).map(|own| if own.is_alphanumeric() || " .-_+,()@".contains(own) { own } else { '_' });
    let part = String::from_iter(letters).trim_matches(['.', ' ']).to_owned();
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = matches!(stem.get(..3), Some("COM" | "LPT")) && stem.chars().count() == 4;
    if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) { format!("_{part}") } else { part }
}

/// Gives each shader a path that stays below a folder, and that no other has in any letter case.
#[derive(Debug, Default)]
pub struct SavedNames(HashSet<String>);

impl SavedNames {
    /// `file` is the name of what was walked, and `part` that of the one part that is saved. The path has `/` between its names.
    pub fn next(&mut self, file: &str, origin: &Origin, part: Option<&str>) -> String {
        let parts = origin.path.as_deref().unwrap_or(file).rsplit(['/', '\\']).map(safe).filter(|own| !own.is_empty());
        let mut parts = Vec::from_iter(parts.take(16));
        parts.reverse();
        let name = parts.pop().unwrap_or_else(|| "shader".into());
        let (stem, end) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_kept = ["cso", "dxil", "dxbc", "bin", "pdb", "fxc", "o"].contains(&&*end.to_ascii_lowercase());
        let end =
            part.map_or_else(|| if is_kept { end.into() } else { "cso".into() }, |part| format!("{}.bin", safe(part)));
        let detail = origin.array.as_deref().map(safe).or((origin.offset > 0).then(|| origin.offset.to_string()));
        parts.push(detail.map_or(stem.into(), |detail| format!("{stem}_{detail}")));
        let stem = parts.join("/");
        let others = (self.0.len() + 1..).map(|number| format!("{stem}_{number}.{end}"));
        [format!("{stem}.{end}")]
            .into_iter()
            .chain(others)
            .find(|path| self.0.insert(path.to_lowercase()))
            .unwrap_or_default()
    }
}

/// A zip of files, which were changed at `time`, in milliseconds.
pub fn zip_of(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>, time: u64) -> Result<Vec<u8>, String> {
    let time = rawzip::time::UtcDateTime::from_unix((time / 1000) as i64);
    let write = || {
        let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
        for (path, bytes) in files {
            let (mut entry, config) =
                archive.new_file(path.as_str()).last_modified(time).unix_permissions(0o100644).start()?;
            let mut writer = config.wrap(&mut entry);
            writer.write_all(bytes.as_ref())?;
            let (_, descriptor) = writer.finish()?;
            entry.finish(descriptor)?;
        }
        archive.finish()
    };
    write().map_err(|error: rawzip::Error| error.to_string())
}
