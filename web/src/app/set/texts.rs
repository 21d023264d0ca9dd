//! The texts in the set's folders. They have no rows, and are read when the user asks for one or another includes it.

use std::{collections::BTreeSet, rc::Rc};

use dxlens::{
    view::words::counted,
    workspace::{Failure, SourceFile, TextFile, key},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Set;
use crate::{
    app::reading,
    widgets::{button, card, placeholder, shown},
};

/// The rest are found by their names.
const MOST_LISTED: usize = 30;
/// One file brings no more of the folder than this.
const MOST_INCLUDED: usize = 256;

/// The files of the set that a text may include, and that have not been read for it.
pub struct Includable<'s> {
    set: &'s Set,
    paths: Vec<String>,
    room: usize,
}

impl Includable<'_> {
    pub fn has_any(&self, keys: &BTreeSet<String>) -> bool {
        self.room > 0 && self.paths.iter().any(|path| keys.contains(&key(path)))
    }

    /// Reads those that have one of these [`key`]s.
    pub async fn take(&mut self, keys: &BTreeSet<String>) -> Vec<SourceFile> {
        let wanted = Vec::from_iter(self.paths.extract_if(.., |path| keys.contains(&key(path))).take(self.room));
        self.room -= wanted.len();
        let mut texts = Vec::new();
        for path in wanted {
            texts.extend(self.set.text(&path).await.ok());
        }
        texts
    }
}

impl Set {
    pub(super) async fn text(&self, path: &str) -> Result<SourceFile, Failure> {
        let failure = |message| Failure { path: path.into(), message };
        let file =
            self.indexer.file(path, false).await.map_err(|cause| failure(cause.as_string().unwrap_or_default()))?;
        dxlens::limits::HOST_BYTES.check(file.size() as u64).map_err(|error| failure(error.to_string()))?;
        let bytes = reading::read(&file, 0..file.size() as u64).await.map_err(failure)?;
        let text = TextFile::of(path, None, &bytes, &Vec::new()).map(|own| own.as_source());
        let blank = || bytes.is_empty().then(|| SourceFile::new(path.into(), ""));
        text.or_else(blank).ok_or_else(|| failure("it is no text".into()))
    }

    /// What the text at `main` may include, of the files whose paths `keeps` lets through.
    pub(super) fn includable(&self, main: &str, keeps: impl Fn(&str) -> bool) -> Includable<'_> {
        let mut paths = self.indexer.paths();
        paths.retain(|path| path != main && keeps(path));
        // Of two with one name, the nearer is meant.
        paths.sort_by_cached_key(|path| {
            !(main.bytes().zip(path.bytes()).take_while(|both| both.0 == both.1).count() as u64)
        });
        Includable { set: self, paths, room: MOST_INCLUDED - 1 }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    /// What opening one is good for.
    pub purpose: &'static str,
    pub search_label: &'static str,
    pub paths: Rc<Vec<String>>,
    /// The paths that are open.
    pub open: Vec<String>,
    pub choose: Callback<String>,
}

/// A card of texts, under the set's table.
#[component]
pub fn TextList(Props { title, purpose, search_label, paths, open, choose }: &Props) -> Html {
    let search = use_state_eq(String::new);
    if paths.is_empty() {
        return placeholder();
    }
    let wanted = search.trim().to_lowercase();
    let found = Vec::from_iter(paths.iter().filter(|path| path.to_lowercase().contains(&wanted)));
    let item = |&path: &&String| {
        let own = path.clone();
        let link = button("link", None, choose.reform(move |_| own.clone()), shown(path));
        html! { <li>{ link }if open.contains(path) { <span class="quiet">{ " open" }</span> }</li> }
    };
    let set_search = search.setter();
    let oninput = move |event: InputEvent| set_search.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let body = html! {
        <>
            if paths.len() > MOST_LISTED || !search.is_empty() { <p><input type="search" placeholder="A name" aria-label={*search_label} {oninput} /></p> }
            <ul class="paths">{ for found.iter().take(MOST_LISTED).map(item) }</ul>
            if found.len() > MOST_LISTED { <p class="quiet">{ format!("and {} more", found.len() - MOST_LISTED) }</p> }
        </>
    };
    card(title, &format!("{} · open one to {purpose}", counted(paths.len(), "file")), body)
}
