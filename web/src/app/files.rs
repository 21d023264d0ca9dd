//! Gets files from the user: dropped anywhere on the page, picked, or named in its address.
//!
//! A few small files open at once. Folders, archives and anything large go to the set.

use dxlens::{
    view::desk::{Opening, link},
    workspace::{Arrival, Failure, Opened, ProgramDrop, TextFile},
};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, FileList, HtmlInputElement};
use yew::prelude::*;

use super::{
    address,
    host::{self, Dropped, Watcher, host, window},
    reading::{fetch, read},
    rebuilds::Rebuilds,
    set::Set,
    state::{Action, State, Store, now},
};
use crate::element::MOST_EMBEDDED;

/// More files than this, or more shaders in one, or a larger file that is not one shader, go to the set.
const MOST_FILES: usize = 16;
const MOST_SHADERS: usize = 8;
const MOST_BYTES: u64 = 4 << 20;

/// Where files go.
#[derive(Clone, PartialEq)]
pub struct Intake {
    pub dispatcher: UseReducerDispatcher<State>,
    pub set: Set,
    pub rebuilds: Rebuilds,
    pub watcher: Watcher,
}

/// The shaders in a file, or `None` if it is one for the set. An iframe has no set, and a link may name one shader.
///
/// Source text comes with them, to be read with the other texts of its drop.
async fn open(file: &File, url: Option<String>) -> Result<Option<(Opened, Option<TextFile>)>, String> {
    let (size, index) = (
        file.size() as u64,
        address::parameter("index").and_then(|index| index.parse().ok()).filter(|_| url.is_some()),
    );
    let is_direct = index.is_some() || address::parameter("embed").is_some();
    if size > MOST_BYTES && !is_direct && !dxlens::intake::is_single(&read(file, 0..64).await?, size) {
        return Ok(None);
    }
    dxlens::limits::SHADER_BYTES.check(size).map_err(|error| error.to_string())?;
    let bytes = read(file, 0..size).await?;
    if !is_direct && dxlens::intake::is_bulky(&bytes, MOST_BYTES) {
        return Ok(None);
    }
    let opened = Arrival::all(
        &file.name(),
        url.clone(),
        &bytes,
        index,
        if is_direct { MOST_EMBEDDED } else { MOST_SHADERS + 1 },
    );
    let text = TextFile::of(&file.name(), url, &bytes, &opened).filter(|_| index.is_none());
    Ok((is_direct || text.is_some() || opened.len() <= MOST_SHADERS).then_some((opened, text)))
}

/// The shaders in a fetched archive or pack that the fragment names.
async fn named_in_link(file: &File, url: &str) -> Opened {
    let paths = link::paths(&address::fragment());
    let size = file.size() as u64;
    if paths.is_empty() || dxlens::limits::SHADER_BYTES.check(size).is_err() {
        return Vec::new();
    }
    Arrival::named(&file.name(), url, &read(file, 0..size).await.unwrap_or_default(), &paths)
}

impl Intake {
    pub fn new(dispatcher: UseReducerDispatcher<State>) -> Self {
        let rebuilds = Rebuilds::new(dispatcher.clone());
        let set = Set::new(rebuilds.clone());
        Self { dispatcher, watcher: host().watcher(&set.indexer), set, rebuilds }
    }

    fn index(&self, inputs: &Array) {
        self.dispatcher.dispatch(Action::ShowSet);
        self.set.add(inputs);
    }

    /// Opens files, each perhaps with its address. Those that are for the set are returned apart.
    pub async fn take(&self, files: Vec<Result<(File, Option<String>), Failure>>) -> (Opened, ProgramDrop, Array) {
        let (mut opened, mut texts, for_set) = (Vec::new(), Vec::new(), Array::new());
        // Each text's path, and its place among the other files.
        let mut places = Vec::new();
        for file in files {
            let Ok((file, url)) = file.map_err(|failure| opened.push(Err(failure))) else { continue };
            match open(&file, url.clone()).await {
                Ok(Some((otherwise, Some(text)))) => {
                    places.push((text.path.clone(), opened.len()));
                    texts.push((text, otherwise));
                }
                Ok(Some((shaders, None))) => opened.extend(shaders),
                Ok(None) => {
                    for_set.push(&file);
                    if let Some(url) = url {
                        opened.extend(named_in_link(&file, &url).await);
                        self.set.note_url(file.name(), url);
                    }
                }
                Err(message) => opened.push(Err(Failure { path: file.name(), message })),
            }
        }
        let paths = texts.iter().map(|text| text.0.path.clone()).collect();
        let (reading, program) = self.rebuilds.drop_texts(texts);
        self.dispatcher.dispatch(Action::Ask(paths, reading.questions));
        let end = opened.len();
        for found in reading.opened.into_iter().rev() {
            let path = found.as_ref().map_or_else(|failure| &failure.path, |arrival| &arrival.path);
            let place = places.iter().find(|place| place.0 == *path).map_or(end, |place| place.1);
            opened.insert(place, found);
        }
        (opened, program, for_set)
    }

    /// Opens the files of `?src=`, and then goes where the fragment says.
    pub fn enter(&self) {
        let intake = self.clone();
        spawn_local(async move {
            let mut files = Vec::new();
            for path in address::sources() {
                let fetched = fetch(&path).await.map(|(file, url)| (file, Some(url)));
                files.push(fetched.map_err(|message| Failure { path, message }));
            }
            let (link, (opened, program, for_set)) = (address::link(), intake.take(files).await);
            let names_a_shader = link::values(&link.text, "shader").next().is_some();
            intake.dispatcher.dispatch(Action::Enter(opened, link, now()));
            if !program.is_empty() {
                intake.dispatcher.dispatch(Action::Take(Vec::new(), program, Opening::Quiet, now()));
            }
            if for_set.length() > 0 && names_a_shader {
                intake.dispatcher.dispatch(Action::KeepSet);
                intake.set.add(&for_set);
            } else if for_set.length() > 0 {
                intake.index(&for_set);
            }
        });
    }

    pub fn open_files(&self, files: Vec<File>) {
        if files.len() > MOST_FILES {
            return self.index(&files.iter().collect());
        }
        self.watcher.offer(files.clone());
        let intake = self.clone();
        spawn_local(async move {
            let (opened, program, for_set) =
                intake.take(files.into_iter().map(|file| Ok((file, None))).collect()).await;
            intake.dispatcher.dispatch(Action::Take(opened, program, Opening::Drop, now()));
            if for_set.length() > 0 {
                intake.index(&for_set);
            }
        });
    }

    pub fn open_dropped(&self, dropped: &Dropped) {
        match dropped.files() {
            Some(files) => self.open_files(files),
            None => self.index(&dropped.inputs()),
        }
    }

    pub fn open_list(&self, list: Option<FileList>) {
        self.open_files(list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect());
    }

    /// Asks for a folder. The input is made here, so that the page has only one.
    pub fn pick_folder(&self) -> Option<()> {
        let input: HtmlInputElement = window().document()?.create_element("input").ok()?.unchecked_into();
        input.set_type("file");
        input.set_webkitdirectory(true);
        let (intake, chosen) = (self.clone(), input.clone());
        input.set_onchange(Some(
            Closure::once_into_js(move || {
                chosen.files().into_iter().for_each(|list| intake.index(&Array::from(&list)))
            })
            .unchecked_ref(),
        ));
        input.click();
        Some(())
    }
}

/// Opens what is dropped on the window. Tells whether files are being dragged over it.
#[hook]
pub fn use_drop(intake: &Intake, is_ready: bool) -> bool {
    let dragging = use_state_eq(|| false);
    let (setter, intake) = (dragging.setter(), intake.clone());
    use_effect_with((), move |()| {
        for name in ["dragenter", "dragover", "dragleave", "drop"] {
            let setter = setter.clone();
            host::listen(name, move |event| {
                let event: DragEvent = event.unchecked_into();
                if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                    setter.set(name != "drop" && (name != "dragleave" || event.related_target().is_some()));
                }
            });
        }
    });
    // The link comes first, or it would take the reader away from an early drop.
    use_effect_with(is_ready, move |&is_ready| {
        let take = move |dropped: Dropped| intake.open_dropped(&dropped);
        if is_ready {
            host().on_drop(Closure::<dyn Fn(Dropped)>::new(take).into_js_value());
        }
    });
    *dragging
}

/// Gives a source the dropped or open texts that it has come to include.
#[hook]
pub fn use_includes(store: &Store, intake: &Intake) {
    let missing = Vec::from_iter(store.desk.workspace.drafts().flat_map(|own| own.1.missing.iter().cloned()));
    let set = intake.set.clone();
    use_effect_with(missing, move |_| spawn_local(async move { set.supply_includes().await }));
}
