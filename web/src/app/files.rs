//! Gets bytes from the user: files dropped anywhere on the page, or picked.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, FileList};
use yew::prelude::*;

use super::state::{Action, State};
use crate::document::{Document, Failure};

async fn read(file: &File) -> Result<Document, Failure> {
    let failure = |message: String| Failure { name: file.name(), message };
    dxlens::limits::SHADER_BYTES.check(file.size() as u64).map_err(|error| failure(error.to_string()))?;
    let buffer = JsFuture::from(file.array_buffer()).await;
    let buffer =
        buffer.map_err(|_| failure("the browser could not read it; it may be a folder, or have moved".into()))?;
    Document::open(&file.name(), &Uint8Array::new(&buffer).to_vec())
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
        let window = web_sys::window().expect("the app runs in a window");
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
