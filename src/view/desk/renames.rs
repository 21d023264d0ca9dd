//! The names that the reader has given, as a link or a tag carries them: each is `KEY:NAME`.

use super::Desk;
use crate::workspace::File;

/// Of a link or a tag, no more are read.
const MOST_NAMES: usize = 10_000;
const MOST_NAME_BYTES: usize = 1_000;

impl Desk {
    /// The file whose names the view shows.
    fn named_file(&self) -> Option<&File> {
        self.workspace.file(self.compared().map(|pair| pair[1].id).or(self.route.file)?)
    }

    pub(super) fn given_names(&self) -> Vec<String> {
        let all = self.named_file().into_iter().flat_map(|file| file.renames.iter());
        all.map(|(key, name)| format!("{key}:{name}")).collect()
    }

    /// Takes on names for the file on screen. Where the reader has given or removed one, that stands.
    pub fn adopt_names(&mut self, names: impl IntoIterator<Item = String>) {
        let Some((id, own)) = self.named_file().map(|file| (file.current.id, file.renames.clone())) else { return };
        for text in names.into_iter().take(MOST_NAMES).filter(|text| text.len() <= MOST_NAME_BYTES) {
            if let Some((key, name)) = text.rsplit_once(':')
                && own.get(key).is_none()
                && !self.unnamed.iter().any(|gone| gone.0 == id && gone.1 == key)
            {
                self.workspace.rename(id, key.into(), name.into());
            }
        }
    }
}
