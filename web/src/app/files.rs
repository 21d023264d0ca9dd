//! Gets files from the user: dropped anywhere on the page, picked, or named in its address.
//!
//! A few small files open at once. Folders, archives and anything large go to the set.

use std::ops::Range;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, DataTransfer, File, FileList, HtmlInputElement, RequestCredentials, RequestInit, Response};
use yew::prelude::*;

use super::{
    address, host,
    set::Set,
    state::{Action, State},
    window,
};
use crate::document::{Document, Failure, MOST_EMBEDDED, UNREADABLE};

/// More files than this, or more shaders in one, or a larger file that is not one shader, go to the set.
const MOST_FILES: u32 = 16;
const MOST_SHADERS: usize = 8;
const MOST_BYTES: u64 = 4 << 20;

type Opened = Vec<Result<Document, Failure>>;

/// Where files go.
#[derive(Clone, PartialEq)]
pub struct Intake {
    pub dispatcher: UseReducerDispatcher<State>,
    pub set: Set,
}

pub async fn read(file: &Blob, range: Range<u64>) -> Result<Vec<u8>, String> {
    let unreadable = |_| UNREADABLE.to_owned();
    let slice = file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(unreadable)?;
    Ok(Uint8Array::new(&JsFuture::from(slice.array_buffer()).await.map_err(unreadable)?).to_vec())
}

async fn download(url: &str) -> Result<Blob, String> {
    let options = RequestInit::new();
    options.set_credentials(RequestCredentials::Omit);
    let refused = |_| "it could not be fetched. The network failed, or its host does not allow it (CORS)";
    let response: Response = window().fetch_with_str_and_init(url, &options).await.map_err(refused)?.unchecked_into();
    if !response.ok() {
        return Err(format!("the server gave HTTP status {}", response.status()));
    }
    let stated = response.headers().get("Content-Length").ok().flatten();
    dxlens::limits::PACK_BYTES
        .check(stated.and_then(|length| length.parse().ok()).unwrap_or(0))
        .map_err(|error| error.to_string())?;
    Ok(response.blob().map_err(refused)?.await.map_err(refused)?.unchecked_into())
}

async fn fetch(source: &str) -> Result<(File, String), String> {
    let url = address::web_url(source).ok_or("only http and https addresses are fetched")?;
    let (blob, path) = (download(&url.href()).await?, url.pathname());
    let name = path.rsplit('/').next().unwrap_or_default();
    let name = js_sys::decode_uri_component(name).map_or(name.into(), String::from);
    Ok((
        File::new_with_blob_sequence(&Array::of1(&blob), &name).map_err(|_| "the browser could not keep it")?,
        url.href(),
    ))
}

/// The shaders in a file, or `None` if it is one for the set. An iframe has no set, and a link may name one shader.
async fn open(file: &File, url: Option<String>) -> Result<Option<Opened>, String> {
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
    if bytes.starts_with(b"PK") && !is_direct {
        return Ok(None);
    }
    let opened =
        Document::all(&file.name(), url, &bytes, index, if is_direct { MOST_EMBEDDED } else { MOST_SHADERS + 1 });
    Ok(Some(opened).filter(|opened| is_direct || opened.len() <= MOST_SHADERS))
}

impl Intake {
    fn index(&self, inputs: &Array) {
        self.dispatcher.dispatch(Action::ShowSet);
        self.set.add(inputs);
    }

    /// Opens files, each perhaps with its address, and hands them to `action`.
    async fn take(&self, files: Vec<Result<(File, Option<String>), Failure>>, action: fn(Opened) -> Action) {
        let (mut opened, for_set) = (Vec::new(), Array::new());
        for file in files {
            let Ok((file, url)) = file.map_err(|failure| opened.push(Err(failure))) else { continue };
            match open(&file, url.clone()).await {
                Ok(Some(documents)) => opened.extend(documents),
                Ok(None) => {
                    for_set.push(&file);
                    url.into_iter().for_each(|url| self.set.note_url(file.clone(), url));
                }
                Err(message) => opened.push(Err(Failure { name: file.name(), message })),
            }
        }
        self.dispatcher.dispatch(action(opened));
        if for_set.length() > 0 {
            self.index(&for_set);
        }
    }

    pub fn open_urls(&self, sources: Vec<String>) {
        let intake = self.clone();
        spawn_local(async move {
            let mut files = Vec::new();
            for name in sources {
                files.push(
                    fetch(&name)
                        .await
                        .map(|(file, url)| (file, Some(url)))
                        .map_err(|message| Failure { name, message }),
                );
            }
            intake.take(files, Action::Fetched).await;
        });
    }

    pub fn open_files(&self, files: Vec<File>, action: fn(Opened) -> Action) {
        let intake = self.clone();
        spawn_local(async move { intake.take(files.into_iter().map(|file| Ok((file, None))).collect(), action).await });
    }

    pub fn open_list(&self, list: Option<FileList>) {
        match list {
            Some(list) if list.length() > MOST_FILES => self.index(&Array::from(&list)),
            Some(list) => {
                self.open_files((0..list.length()).filter_map(|index| list.get(index)).collect(), Action::Open)
            }
            None => {}
        }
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

    fn drop(&self, data: &DataTransfer) {
        let items = data.items();
        let items: Vec<_> = (0..items.length()).filter_map(|index| items.get(index)).collect();
        if items.iter().filter_map(|item| item.webkit_get_as_entry().ok()?).any(|entry| entry.is_directory()) {
            self.index(&items.iter().collect())
        } else {
            self.open_list(data.files())
        }
    }
}

/// Opens what is dropped on the window. Tells whether files are being dragged over it.
#[hook]
pub fn use_drop(intake: &Intake) -> bool {
    let dragging = use_state_eq(|| false);
    let (setter, intake) = (dragging.setter(), intake.clone());
    use_effect_with((), move |()| {
        for name in ["dragenter", "dragover", "dragleave", "drop"] {
            let (setter, intake) = (setter.clone(), intake.clone());
            host::listen(name, move |event| {
                let event: DragEvent = event.unchecked_into();
                let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) else {
                    return;
                };
                event.prevent_default();
                setter.set(name != "drop" && (name != "dragleave" || event.related_target().is_some()));
                if name == "drop" {
                    intake.drop(&data);
                }
            });
        }
    });
    *dragging
}
