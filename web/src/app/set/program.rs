//! The program's files in the set's folders. They have no rows, and are read when the user asks for one.

use dxlens::{
    view::{desk::Opening, words::counted},
    workspace::{Failure, ProgramFile, SourceFile, catalog::is_within, key},
};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Set, use_changes};
use crate::{
    app::{reading, state::Store},
    widgets::{button, card, shown},
};

const EXTENSIONS: [&str; 12] = ["h", "hh", "hpp", "hxx", "inl", "c", "cc", "cpp", "cxx", "ixx", "rs", "toml"];
/// The rest are found by their names.
const MOST_LISTED: usize = 30;
/// One file brings no more of the folder than this. What it lacks then is a question.
const MOST_INCLUDED: usize = 256;

impl Set {
    fn paths_of(&self, extensions: &[&str]) -> Vec<String> {
        let has_one = |path: &String| key(path).rsplit_once('.').is_some_and(|name| extensions.contains(&name.1));
        self.indexer.paths().into_iter().filter(has_one).collect()
    }

    async fn text(&self, path: &str) -> Result<SourceFile, Failure> {
        let failure = |message| Failure { path: path.into(), message };
        let file =
            self.indexer.file(path, false).await.map_err(|cause| failure(cause.as_string().unwrap_or_default()))?;
        dxlens::limits::HOST_BYTES.check(file.size() as u64).map_err(|error| failure(error.to_string()))?;
        let bytes = reading::read(&file, 0..file.size() as u64).await.map_err(failure)?;
        let text = dxlens::workspace::TextFile::of(path, None, &bytes, &Vec::new());
        text.map(|own| own.as_source()).ok_or_else(|| failure("it is no text".into()))
    }

    /// Reads a file, and those of the folders that it includes. Gives every text that was read.
    async fn program_file(&self, path: &str) -> Result<(ProgramFile, Vec<SourceFile>), Failure> {
        let main = self.text(path).await?;
        let mut others = self.paths_of(&[&EXTENSIONS[..], &["hlsli", "hlsl", "inc"]].concat());
        others.retain(|other| other != path);
        // Of two with one name, the nearer is meant.
        others.sort_by_cached_key(|other| {
            !(path.bytes().zip(other.bytes()).take_while(|both| both.0 == both.1).count() as u64)
        });
        let mut texts = vec![main];
        loop {
            let unknown = || Failure { path: path.into(), message: "it is a shader's, and not the program's".into() };
            let file = self.rebuilds.open_program(&texts)?.ok_or_else(unknown)?;
            let wanted = Vec::from_iter(others.extract_if(.., |other| file.wants.contains(&key(other))));
            if wanted.is_empty() || texts.len() >= MOST_INCLUDED {
                return Ok((file, texts));
            }
            for other in wanted.iter().take(MOST_INCLUDED - texts.len()) {
                texts.extend(self.text(other).await.ok());
            }
        }
    }

    async fn open_program(&self, paths: Vec<String>, opening: Opening) {
        let (mut files, mut fresh, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            match self.program_file(&path).await {
                Ok((file, texts)) => {
                    fresh.extend(texts.into_iter().filter(|own| file.texts().contains(own)));
                    files.push(file);
                }
                Err(failure) => failures.push(Err(failure)),
            }
        }
        self.rebuilds.take_program(failures, files, &fresh, opening);
    }

    /// Reads the open files again that are under `paths`, or that include one that is.
    pub(super) async fn renew_program(&self, paths: &[String]) {
        let is_renewed = |text: &SourceFile| paths.iter().any(|path| is_within(&text.name, path));
        let is_in_set = |file: &ProgramFile| file.path().contains('/') || paths.iter().any(|path| path == file.path());
        let open = self.rebuilds.program_files();
        let stale = open.iter().filter(|file| is_in_set(file) && file.texts().iter().any(is_renewed));
        let stale = Vec::from_iter(stale.map(|file| file.path().to_owned()));
        if !stale.is_empty() {
            self.open_program(stale, Opening::Quiet).await;
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub set: Set,
    pub store: Store,
}

/// Lists them, under the set's table.
#[component]
pub fn ProgramList(Props { set, store }: &Props) -> Html {
    use_changes(set);
    let search = use_state_eq(String::new);
    let paths = use_memo(set.data.borrow().revision, |_| {
        // A header that holds a compiled shader has a row.
        let data = set.data.borrow();
        let rows = data.catalog.rows.iter().filter(|row| row.origin.index.is_some());
        let shaders = std::collections::HashSet::<&str>::from_iter(rows.map(|row| row.file_path()));
        let mut paths = set.paths_of(&EXTENSIONS);
        paths.retain(|path| !shaders.contains(&**path) && !["cargo.toml", "dxlens.toml"].contains(&&*key(path)));
        paths.sort_unstable();
        paths
    });
    if paths.is_empty() {
        return crate::widgets::placeholder();
    }
    let wanted = search.trim().to_lowercase();
    let found = Vec::from_iter(paths.iter().filter(|path| path.to_lowercase().contains(&wanted)));
    let item = |path: &&String| {
        let is_open = store.desk.workspace.program_files().any(|own| own.path() == *path);
        let (set, own) = (set.clone(), (*path).clone());
        let onclick = Callback::from(move |_| {
            let (set, path) = (set.clone(), own.clone());
            spawn_local(async move { set.open_program(vec![path], Opening::Drop).await });
        });
        html! { <li>{ button("link", None, onclick, shown(path)) }if is_open { <span class="quiet">{ " open" }</span> }</li> }
    };
    let set_search = search.setter();
    let oninput = move |event: InputEvent| set_search.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let body = html! {
        <>
            if paths.len() > MOST_LISTED { <p><input type="search" placeholder="A name" aria-label="Search the program's files" {oninput} /></p> }
            <ul class="paths">{ for found.iter().take(MOST_LISTED).map(item) }</ul>
            if found.len() > MOST_LISTED { <p class="quiet">{ format!("and {} more", found.len() - MOST_LISTED) }</p> }
        </>
    };
    card(
        "The program's files",
        &format!("{} · open one to check it against a pipeline", counted(paths.len(), "file")),
        body,
    )
}
