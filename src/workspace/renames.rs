//! The names that the reader has given to things in a file's HLSL.

use std::sync::Arc;

use super::{FileId, Workspace};

/// Each name under the key that the HLSL gives its owner, by key. They hold for all builds of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(pub(super) Arc<Vec<(String, String)>>);

impl Renames {
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(&self.0.get(self.0.binary_search_by(|own| own.0.as_str().cmp(key)).ok()?)?.1)
    }

    /// An empty name takes the one that there is away.
    pub fn set(&mut self, key: String, name: String) {
        let all = Arc::make_mut(&mut self.0);
        let at = all.partition_point(|own| own.0 < key);
        let end = at + usize::from(all.get(at).is_some_and(|own| own.0 == key));
        all.splice(at..end, (!name.is_empty()).then_some((key, name)));
    }
}

impl Workspace {
    pub fn rename(&mut self, id: FileId, key: String, name: String) {
        if let Some(file) = self.files.iter_mut().find(|file| file.current.id == id) {
            file.renames.set(key, name);
        }
    }
}
