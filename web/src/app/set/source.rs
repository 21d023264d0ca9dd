//! HLSL source in the set's folders, and the files there that open source includes.

use std::collections::BTreeSet;

use dxlens::{
    view::desk::Opening,
    workspace::{Arrival, Build, Failure, Opened, SourceFile, catalog::is_within, is_named_hlsl, read_among},
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Props, Set, texts::TextList, use_changes};

/// The path of the text that a build of source was read from.
fn main_path(build: &Build) -> Option<&str> {
    build.draft()?.texts().first().map(|main| &*main.name)
}

impl Set {
    /// Reads the text at `path`, with what it includes. `open` is its build in the workspace, whose choices stay, and
    /// whose texts stay too, as they may have been edited, but for those under `renewed`.
    async fn source(&self, path: &str, open: Option<&Build>, renewed: &[String]) -> Result<Arrival, Failure> {
        let draft = open.and_then(|build| build.draft());
        let is_kept = |text: &&SourceFile| !renewed.iter().any(|path| is_within(&text.name, path));
        let kept = Vec::from_iter(draft.iter().flat_map(|draft| draft.texts()).filter(is_kept));
        let main = match kept.first().filter(|first| first.name == path) {
            Some(&main) => main.clone(),
            None => self.text(path).await?,
        };
        let mut others = self.includable(path, |other| kept.iter().all(|own| own.name != other));
        let (mut texts, settings) = (Vec::new(), draft.map(|draft| draft.settings.clone()).unwrap_or_default());
        loop {
            let file = read_among(main.clone(), kept.iter().copied().chain(&texts).cloned(), settings.clone());
            match file.draft().filter(|draft| others.has_any(&draft.wants)) {
                Some(draft) => texts.extend(others.take(&draft.wants).await),
                None => return Arrival::new(open.map_or(path, |build| &build.path), None, Ok(file)),
            }
        }
    }

    fn open_source(&self, path: String) {
        let set = self.clone();
        spawn_local(async move {
            let open = set.rebuilds.open_builds().into_iter().find(|build| main_path(build) == Some(&path));
            set.rebuilds.open(vec![set.source(&path, open.as_ref(), &[]).await], Opening::Drop);
        });
    }

    /// The open sources that rest on a file under `paths`, as they are now.
    pub(super) async fn new_sources(&self, paths: &[String]) -> Opened {
        let is_renewed = |text: &SourceFile| paths.iter().any(|path| is_within(&text.name, path));
        let mut opened = Opened::new();
        for build in self.rebuilds.open_builds().iter().filter(|build| build.url.is_none()) {
            let is_stale = build.draft().is_some_and(|draft| draft.texts().iter().any(is_renewed));
            if let Some(path) = main_path(build).filter(|_| is_stale) {
                opened.push(self.source(path, Some(build), paths).await);
            }
        }
        opened
    }

    /// Gives the open sources what they include and lack, from the folders and from the texts that were dropped.
    pub async fn supply_includes(&self) {
        let (mut found, mut missing) = (Vec::new(), BTreeSet::new());
        for build in self.rebuilds.open_builds() {
            if let Some(draft) = build.draft().filter(|draft| !draft.missing.is_empty()) {
                let mut others = self.includable(&build.path, |_| true);
                found.extend(others.take(&draft.missing).await);
                missing.extend(draft.missing.iter().cloned());
            }
        }
        self.rebuilds.supply(&missing, found);
    }
}

#[component]
pub fn SourceList(Props { set, store }: &Props) -> Html {
    use_changes(set);
    let paths = use_memo(set.data.borrow().revision, |_| {
        let mut paths = set.indexer.paths();
        paths.retain(|path| is_named_hlsl(path));
        paths.sort_unstable();
        paths
    });
    let open = Vec::from_iter(store.desk.workspace.drafts().filter_map(|own| main_path(own.0).map(String::from)));
    let set = set.clone();
    let choose = move |path| set.open_source(path);
    html! { <TextList title="HLSL source" purpose="see its layout" search_label="Search the sources" {paths} {open} {choose} /> }
}
