//! Gets bytes from the user: files dropped anywhere on the page, picked, or named in its address.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, FileList, RequestCredentials, RequestInit, Response};
use yew::prelude::*;

use super::{
    address,
    state::{Action, State},
    window,
};
use crate::document::{Document, Failure};

async fn read(file: &File) -> Result<Document, Failure> {
    let failure = |message: String| Failure { name: file.name(), message };
    dxlens::limits::SHADER_BYTES.check(file.size() as u64).map_err(|error| failure(error.to_string()))?;
    let buffer = JsFuture::from(file.array_buffer()).await;
    let buffer =
        buffer.map_err(|_| failure("the browser could not read it; it may be a folder, or have moved".into()))?;
    Document::open(&file.name(), Uint8Array::new(&buffer).to_vec())
}

async fn download(url: &str) -> Result<Vec<u8>, String> {
    let options = RequestInit::new();
    options.set_credentials(RequestCredentials::Omit);
    let refused = |_| "it could not be fetched. The network failed, or its host does not allow it (CORS)";
    let response: Response = window().fetch_with_str_and_init(url, &options).await.map_err(refused)?.unchecked_into();
    if !response.ok() {
        return Err(format!("the server gave HTTP status {}", response.status()));
    }
    let within_limit = |size: u64| dxlens::limits::SHADER_BYTES.check(size).map_err(|error| error.to_string());
    let stated = response.headers().get("Content-Length").ok().flatten();
    within_limit(stated.and_then(|length| length.parse().ok()).unwrap_or(0))?;
    let bytes = Uint8Array::new(&response.array_buffer().map_err(refused)?.await.map_err(refused)?);
    within_limit(bytes.length().into()).map(|()| bytes.to_vec())
}

async fn fetch(source: &str) -> Result<Document, Failure> {
    let failure = |message: String| Failure { name: source.into(), message };
    let url = address::web_url(source).ok_or_else(|| failure("only http and https addresses are fetched".into()))?;
    let bytes = download(&url.href()).await.map_err(failure)?;
    let path = url.pathname();
    let name = path.rsplit('/').next().unwrap_or_default();
    Document::fetched(&js_sys::decode_uri_component(name).map_or(name.into(), String::from), Some(url.href()), bytes)
}

pub fn open_urls(sources: Vec<String>, dispatcher: UseReducerDispatcher<State>) {
    spawn_local(async move {
        let mut results = Vec::new();
        for source in &sources {
            results.push(fetch(source).await);
        }
        dispatcher.dispatch(Action::Fetched(results));
    });
}

pub fn open_files(list: Option<FileList>, dispatcher: UseReducerDispatcher<State>) {
    let files: Vec<File> =
        list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    spawn_local(async move {
        let mut results = Vec::new();
        for file in &files {
            results.push(read(file).await);
        }
        dispatcher.dispatch(Action::Open(results));
    });
}

/// Opens what is dropped on the window. Tells whether files are being dragged over it.
#[hook]
pub fn use_drop(dispatcher: UseReducerDispatcher<State>) -> bool {
    let dragging = use_state_eq(|| false);
    let setter = dragging.setter();
    use_effect_with((), move |()| {
        let window = window();
        let listeners = ["dragenter", "dragover", "dragleave", "drop"].map(|name| {
            let (setter, dispatcher) = (setter.clone(), dispatcher.clone());
            EventListener::new_with_options(
                &window,
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    let event: &DragEvent = event.unchecked_ref();
                    let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
                    else {
                        return;
                    };
                    event.prevent_default();
                    setter.set(name != "drop" && (name != "dragleave" || event.related_target().is_some()));
                    if name == "drop" {
                        open_files(data.files(), dispatcher.clone());
                    }
                },
            )
        });
        move || drop(listeners)
    });
    *dragging
}
