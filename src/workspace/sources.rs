//! HLSL source in the workspace: what is taken for it, what it may include, and changing it.
//!
//! Several entries of one text are several files, `a.hlsl` and `a.hlsl › PSMain`, and follow each other's changes.

use std::sync::Arc;

use super::{Arrival, Build, FileId, SAMPLE, Slot, Workspace, files::unnumbered};
use crate::{
    analysis::pipeline::can_share,
    file::{Draft, Settings, ShaderFile, key},
    format::container::SourceFile,
    front::hlsl::Offer,
};

/// What stands between a text's path and the name of a further entry.
const ENTRY: &str = " › ";

/// The path of the text that a file is read from.
pub fn text_path(path: &str) -> &str {
    path.split(ENTRY).next().unwrap_or(path)
}

/// Whether a file's name says that it is HLSL.
pub fn is_named_hlsl(path: &str) -> bool {
    let extension = key(path.split('?').next().unwrap_or(path));
    extension.rsplit_once('.').is_some_and(|pieces| ["hlsl", "hlsli", "fx", "fxh", "usf", "ush"].contains(&pieces.1))
}

pub fn declares_something(file: &ShaderFile) -> bool {
    !file.shader().buffers.is_empty()
        || !file.shader().bindings.is_empty()
        || file.draft().is_some_and(|draft| draft.offers.entries.iter().any(|offer| offer.stage.is_some()))
}

/// Whether `new` takes the place of `old`. A loose file stands for any of its name.
pub(super) fn replaces(new: &SourceFile, old: &SourceFile) -> bool {
    new.name == old.name || key(&new.name) == key(&old.name) && !(new.name.contains('/') && old.name.contains('/'))
}

/// `main`, and then `others`. Of those that stand for one file, the first counts.
pub(super) fn distinct(main: SourceFile, others: impl Iterator<Item = SourceFile>) -> Vec<SourceFile> {
    let mut files = vec![main];
    for other in others {
        if !files.iter().any(|known| replaces(known, &other)) {
            files.push(other);
        }
    }
    files
}

/// Reads `main`, which may include `others`.
pub fn read_among(main: SourceFile, others: impl Iterator<Item = SourceFile>, settings: Settings) -> ShaderFile {
    let file = Draft::read(distinct(main, others), settings, false, None);
    match file.draft() {
        // A file keeps only what has the name of something that it includes.
        Some(draft) if draft.files.len() > draft.read_files => {
            let files =
                draft.files.iter().enumerate().filter(|own| own.0 == 0 || draft.wants.contains(&key(&own.1.name)));
            Draft::read(files.map(|own| own.1.clone()).collect(), draft.settings.clone(), false, None)
        }
        _ => file,
    }
}

impl Workspace {
    /// The current builds that are source.
    pub fn drafts(&self) -> impl Iterator<Item = (&Build, &Arc<Draft>)> {
        self.files().filter_map(|file| Some((&file.current, file.current.draft()?)))
    }

    /// The open source that a text with this path would be a new build of.
    pub fn draft_at(&self, path: &str) -> Option<&Arc<Draft>> {
        let same = self.drafts().filter(|own| &*own.0.path == path || unnumbered(&own.0.path) == path);
        same.max_by_key(|own| own.0.turn).map(|own| own.1)
    }

    /// Every text that is open, or that an open one includes.
    pub fn source_texts(&self) -> impl Iterator<Item = &SourceFile> {
        let texts = self.drafts().flat_map(|own| own.1.texts());
        #[cfg(feature = "state-file")]
        let texts = texts.chain(self.program_files().flat_map(|own| own.texts()));
        texts
    }

    /// New builds of the open sources that rest on texts which have arrived, but for those that are the texts themselves.
    /// They may include `others` too.
    pub fn renewed_by(&self, fresh: &[SourceFile], others: &[SourceFile]) -> Vec<Arrival> {
        let renew = |(build, draft): (&Build, &Arc<Draft>)| {
            let (main, included) = draft.files.split_first()?;
            let own =
                fresh.iter().find(|new| new.name == unnumbered(text_path(&build.path)) || new.name == *build.path);
            let is_further = build.path.contains(ENTRY) && own.is_some_and(|own| own.name != *build.path);
            let is_included = own.is_none() && fresh.iter().any(|new| draft.wants.contains(&key(&new.name)));
            let others = fresh.iter().chain(included).chain(others).cloned();
            let read = || read_among(own.unwrap_or(main).clone(), others, draft.settings.clone());
            let file = (is_further || is_included).then(read)?;
            Some(Arrival { path: build.path.to_string(), url: None, file: file.into() })
        };
        self.drafts().filter_map(renew).collect()
    }

    /// Reads a file again. What came from outside stays as an earlier build, and any further change is made in place.
    fn redraft(&mut self, id: FileId, files: Vec<SourceFile>, settings: Settings, time: u64) {
        let Some((build, old)) = self.drafts().find(|own| own.0.id == id) else { return };
        let is_changed = |old: &SourceFile| files.iter().any(|new| new.name == old.name && new.text != old.text);
        let is_first_edit = !old.is_edited && old.texts().iter().any(is_changed);
        let file = Arc::new(Draft::read(files, settings, old.is_edited || is_first_edit, Some(&build.file)));
        if is_first_edit {
            let path = build.path.clone();
            self.add_build(&path, Arrival { path: String::new(), url: None, file }, time);
        } else if let Some(own) = self.files.iter_mut().find(|own| own.current.id == id) {
            (own.current.bare, own.current.file) = (file.clone(), file);
        }
    }

    /// Changes one of a file's texts, there and in every other file that rests on it.
    pub fn write(&mut self, id: FileId, position: usize, text: &str, time: u64) {
        let Some((build, draft)) = self.drafts().find(|own| own.0.id == id) else { return };
        let (Some(old), path) = (draft.files.get(position), text_path(&build.path)) else { return };
        let rewritten = |(other, theirs): (&Build, &Arc<Draft>)| {
            let is_it = |(at, file): (usize, &SourceFile)| match (position, at) {
                (0, 0) => text_path(&other.path) == path,
                _ => file == old,
            };
            let at = theirs.texts().iter().enumerate().position(is_it)?;
            let mut files = theirs.files.clone();
            files.get_mut(at)?.text = text.into();
            Some((other.id, files, theirs.settings.clone()))
        };
        for (other, files, settings) in Vec::from_iter(self.drafts().filter_map(rewritten)) {
            self.redraft(other, files, settings, time);
        }
    }

    /// Reads a file with other settings.
    pub fn set(&mut self, id: FileId, settings: Settings) {
        if let Some(draft) = self.current(id).and_then(|build| build.draft()) {
            self.redraft(id, draft.files.clone(), settings, 0);
        }
    }

    /// Gives each source those of `found` that it lacks.
    pub fn supply(&mut self, found: &[SourceFile]) {
        let supplied = |(build, draft): (&Build, &Arc<Draft>)| {
            let is_new = |new: &&SourceFile| draft.files.iter().all(|own| own.name != new.name);
            let more = Vec::from_iter(
                found.iter().filter(|new| draft.missing.contains(&key(&new.name))).filter(is_new).cloned(),
            );
            (!more.is_empty()).then(|| (build.id, [draft.files.clone(), more].concat(), draft.settings.clone()))
        };
        for (id, files, settings) in Vec::from_iter(self.drafts().filter_map(supplied)) {
            self.redraft(id, files, settings, 0);
        }
    }

    /// Makes the texts of an earlier build those of a new one.
    pub fn go_back_to(&mut self, id: FileId, number: u32, time: u64) {
        let Some(file) = self.file(id) else { return };
        let Some(old) = file.builds().find(|build| build.number == number).and_then(|build| build.draft()) else {
            return;
        };
        let (texts, path) = (old.texts(), text_path(&file.current.path));
        let restored = |(build, draft): (&Build, &Arc<Draft>)| {
            let read = || Arc::new(Draft::read(texts.into(), draft.settings.clone(), false, None));
            (text_path(&build.path) == path).then(|| (build.path.clone(), read()))
        };
        for (path, file) in Vec::from_iter(self.drafts().filter_map(restored)) {
            self.add_build(&path, Arrival { path: String::new(), url: None, file }, time);
        }
    }

    /// The other entries of a source that would make a pipeline with it.
    pub fn partners<'a>(&self, draft: &'a Draft) -> Vec<&'a Offer> {
        draft.partners(can_share)
    }

    /// Opens those entries, and gives the number of their pipeline. A root signature that was with the file stays with it.
    pub fn link_stages(&mut self, id: FileId, time: u64) -> Option<u32> {
        let (build, draft) = self.drafts().find(|own| own.0.id == id).map(|own| (own.0.clone(), own.1.clone()))?;
        let mut members = vec![id];
        for offer in self.partners(&draft) {
            let is_it = |own: &(&Build, &Arc<Draft>)| {
                text_path(&own.0.path) == text_path(&build.path) && own.1.entry.as_ref() == Some(&offer.name)
            };
            let open = self.drafts().find(is_it).map(|own| own.0.id);
            members.push(open.unwrap_or_else(|| {
                let path = self.free_path(&[text_path(&build.path), ENTRY, &offer.name].concat());
                let file =
                    Draft::read(draft.files.clone(), draft.with_entry(&offer.name), draft.is_edited, None).into();
                self.add_build(&path, Arrival { path: String::new(), url: None, file }, time);
                FileId::of(&path)
            }));
        }
        // The file's entry must not come to be another's while the text is changed.
        self.set(id, draft.with_entry(draft.entry.as_deref()?));
        let has_no_other_stage = |pipeline: &&super::Pipeline| {
            let is_root = |own: &Build| Slot::of(own.shader()).is_some_and(Slot::is_root_signature);
            pipeline.holds(id) && self.members(pipeline).iter().all(|own| members.contains(&own.id) || is_root(own))
        };
        let Some(number) = self.pipelines.iter().find(has_no_other_stage).map(|pipeline| pipeline.number) else {
            return Some(self.add_pipeline(members));
        };
        members.into_iter().for_each(|member| drop(self.join(number, member)));
        Some(number)
    }

    /// Keeps a file whose stage has changed in a pipeline where it takes no other's place, `preferred` if it can.
    pub fn settle(&mut self, id: FileId, preferred: Option<u32>) {
        let Some(slot) = self.current(id).and_then(|build| Slot::of(build.shader())) else { return };
        let has_room = |pipeline: &&super::Pipeline| {
            let (members, is_member) = (self.members(pipeline), pipeline.holds(id));
            let goes = |own: &&Build| {
                own.id == id
                    || Slot::of(own.shader()).is_none_or(|other| other.goes_with(slot))
                        && (is_member || !own.path.starts_with(SAMPLE))
            };
            !members.is_empty() && members.iter().all(goes)
        };
        let roomy = Vec::from_iter(self.pipelines.iter().filter(has_room).map(|pipeline| pipeline.number));
        for pipeline in self.pipelines.iter_mut().filter(|pipeline| !roomy.contains(&pipeline.number)) {
            pipeline.members.retain(|member| *member != id);
        }
        if self.pipeline_with(id, None).is_none() {
            match preferred.filter(|number| roomy.contains(number)).or(roomy.last().copied()) {
                Some(number) => drop(self.join(number, id)),
                None => drop(self.add_pipeline(vec![id])),
            }
        }
    }
}
