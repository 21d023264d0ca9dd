//! What `js/app.js` and `js/indexer.js` give the app.

use std::cell::OnceCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Event, File};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;
    /// The files that were open when an earlier instance failed, and why it did.
    #[wasm_bindgen(method, getter)]
    pub fn restored(this: &Host) -> Vec<File>;
    #[wasm_bindgen(method, getter)]
    pub fn failure(this: &Host) -> Option<String>;
    /// Takes the name and the bytes of each.
    #[wasm_bindgen(method, setter)]
    pub fn set_open(this: &Host, files: Vec<Array>);
    #[wasm_bindgen(method, js_name = listen)]
    fn listen_js(this: &Host, name: &str, listener: JsValue);
    #[wasm_bindgen(method)]
    pub fn indexer(this: &Host, tell: JsValue) -> Indexer;

    pub type Indexer;
    /// Takes files, or the items of a drop while it lasts.
    #[wasm_bindgen(method)]
    pub fn add(this: &Indexer, inputs: &Array);
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Indexer);
    #[wasm_bindgen(method, getter)]
    pub fn sources(this: &Indexer) -> Array;
    /// The file of a row.
    #[wasm_bindgen(method, catch)]
    pub async fn file(this: &Indexer, number: usize, path: &str) -> Result<File, JsValue>;

    /// What the worker has done since it last said.
    pub type News;
    #[wasm_bindgen(method, getter)]
    pub fn rows(this: &News) -> Vec<Uint8Array>;
    #[wasm_bindgen(method, getter)]
    pub fn failures(this: &News) -> Vec<FailedFile>;
    #[wasm_bindgen(method, getter)]
    pub fn skipped(this: &News) -> usize;
    /// How many of the sources are done, with a fraction.
    #[wasm_bindgen(method, getter)]
    pub fn progress(this: &News) -> f64;
    /// How many calls of [`Indexer::add`] have come to their end.
    #[wasm_bindgen(method, getter)]
    pub fn finished(this: &News) -> usize;

    pub type FailedFile;
    #[wasm_bindgen(method, getter)]
    pub fn number(this: &FailedFile) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &FailedFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn message(this: &FailedFile) -> String;
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

pub fn install(host: Host) {
    HOST.with(|cell| drop(cell.set(host)));
}

pub fn host() -> Host {
    HOST.with(|cell| cell.get().cloned().expect("the app was started with a host"))
}

/// Listens to the window for as long as this instance lives.
pub fn listen(name: &str, listener: impl Fn(Event) + 'static) {
    host().listen_js(name, Closure::<dyn Fn(Event)>::new(listener).into_js_value());
}

/// A file in memory.
pub fn file(name: &str, bytes: &[u8]) -> Option<File> {
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), name).ok()
}
