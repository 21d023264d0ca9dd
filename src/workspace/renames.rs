//! The names that the reader has given to things in a file's HLSL.

use std::sync::Arc;

use super::{FileId, Workspace};
use crate::base::fnv::Fnv;

/// Each name under the key that the HLSL gives its owner, by key. They hold for all builds of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(pub(super) Arc<Vec<(String, String)>>);

impl Renames {
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(&self.0.get(self.0.binary_search_by(|own| own.0.as_str().cmp(key)).ok()?)?.1)
    }

    /// Each key and its name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, name)| (key.as_str(), name.as_str()))
    }

    /// The end of a key that holds only in the build that has these bytes.
    pub(crate) fn pin(build: &[u8]) -> String {
        format!("@{:x}", Fnv::of(build).0[0])
    }

    /// From the stored form. A key with `=` knows its local by the order of lines, and so is pinned to `build`.
    #[cfg(feature = "stored-workspace")]
    pub(super) fn restored(mut all: Vec<(String, String)>, build: &[u8]) -> Self {
        let mut pin = None;
        for (key, _) in all.iter_mut().filter(|own| own.0.contains('=') && !own.0.contains('@')) {
            key.push_str(pin.get_or_insert_with(|| Self::pin(build)));
        }
        all.sort_unstable();
        Self(all.into())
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
