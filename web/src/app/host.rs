//! What the browser, `js/launch.js` and `js/indexer.js` give the app.

use std::cell::OnceCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Event, File};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;
    /// The stored workspace, or the one that was open when an earlier instance failed.
    #[wasm_bindgen(method, getter)]
    pub fn restored(this: &Host) -> Option<Vec<u8>>;
    /// Why that instance failed.
    #[wasm_bindgen(method, getter)]
    pub fn failure(this: &Host) -> Option<String>;
    /// Takes the workspace for a restart, and stores it unless the app is embedded.
    #[wasm_bindgen(method, catch)]
    pub async fn keep(this: &Host, workspace: Vec<u8>) -> Result<(), JsValue>;
    /// Removes what every tab has stored.
    #[wasm_bindgen(method, js_name = clearStorage)]
    pub fn clear_storage(this: &Host);
    /// Stores under a new key from now on, so that what could not be read stays.
    #[wasm_bindgen(method, js_name = leaveStored)]
    pub fn leave_stored(this: &Host);
    /// `take` gets each drop, and first those that came before the app did.
    #[wasm_bindgen(method, js_name = onDrop)]
    pub fn on_drop(this: &Host, take: JsValue);
    #[wasm_bindgen(method, js_name = listen)]
    fn listen_js(this: &Host, name: &str, listener: JsValue);
    #[wasm_bindgen(method)]
    pub fn indexer(this: &Host, tell: JsValue) -> Indexer;

    /// The files that a page with an embedded view needs.
    #[wasm_bindgen(method, catch)]
    pub async fn site(this: &Host) -> Result<Site, JsValue>;

    pub type Site;
    /// Each is a name and its bytes.
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Site) -> Vec<Array>;
    #[wasm_bindgen(method, getter, js_name = hasLeanBuild)]
    pub fn has_lean_build(this: &Site) -> bool;

    pub type Dropped;
    /// The files, if no folder is among them.
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Dropped) -> Option<Vec<File>>;
    /// The files and folders, for [`Indexer::add`].
    #[wasm_bindgen(method, getter)]
    pub fn inputs(this: &Dropped) -> Array;

    pub type Indexer;
    /// Takes files, or the inputs of a drop.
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

pub fn window() -> web_sys::Window {
    web_sys::window().expect("the app runs in a window")
}

pub async fn sleep(milliseconds: i32) {
    let mut set = |done, _| drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(&done, milliseconds));
    let _ = js_sys::Promise::new(&mut set).await;
}
