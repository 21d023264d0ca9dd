//! The program's files in the set's folders.

use dxlens::{
    view::desk::Opening,
    workspace::{Failure, ProgramFile, SourceFile, catalog::is_within, key},
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Props, Set, texts::TextList, use_changes};

const EXTENSIONS: [&str; 12] = ["h", "hh", "hpp", "hxx", "inl", "c", "cc", "cpp", "cxx", "ixx", "rs", "toml"];
/// A header may share its structs with these.
const INCLUDED_EXTENSIONS: [&str; 3] = ["hlsli", "hlsl", "inc"];

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    key(path).rsplit_once('.').is_some_and(|name| extensions.contains(&name.1))
}

impl Set {
    /// Reads a file, and those of the folders that it includes. Gives every text that was read.
    async fn program_file(&self, path: &str) -> Result<(ProgramFile, Vec<SourceFile>), Failure> {
        let mut texts = vec![self.text(path).await?];
        let mut others =
            self.includable(path, |own| has_extension(own, &EXTENSIONS) || has_extension(own, &INCLUDED_EXTENSIONS));
        loop {
            let unknown = || Failure { path: path.into(), message: "it is a shader's, and not the program's".into() };
            let file = self.rebuilds.open_program(&texts)?.ok_or_else(unknown)?;
            if !others.has_any(&file.wants) {
                return Ok((file, texts));
            }
            texts.extend(others.take(&file.wants).await);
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

#[component]
pub fn ProgramList(Props { set, store }: &Props) -> Html {
    use_changes(set);
    let paths = use_memo(set.data.borrow().revision, |_| {
        // A header that holds a compiled shader has a row.
        let data = set.data.borrow();
        let rows = data.catalog.rows.iter().filter(|row| row.origin.index.is_some());
        let shaders = std::collections::HashSet::<&str>::from_iter(rows.map(|row| row.file_path()));
        let mut paths = set.indexer.paths();
        paths.retain(|path| has_extension(path, &EXTENSIONS));
        paths.retain(|path| !shaders.contains(&**path) && !["cargo.toml", "dxlens.toml"].contains(&&*key(path)));
        paths.sort_unstable();
        paths
    });
    let open = Vec::from_iter(store.desk.workspace.program_files().map(|own| own.path().to_owned()));
    let set = set.clone();
    let choose = move |path| {
        let set = set.clone();
        spawn_local(async move { set.open_program(vec![path], Opening::Drop).await });
    };
    html! { <TextList title="The program's files" purpose="check it against a pipeline" search_label="Search the program's files" {paths} {open} {choose} /> }
}
