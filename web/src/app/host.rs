//! What the browser, `js/launch.js`, `js/indexer.js` and `js/watch.js` give the app.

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
    #[wasm_bindgen(method)]
    pub fn watcher(this: &Host, indexer: &Indexer) -> Watcher;
    /// See [`Remote`](crate::decompiler::Remote).
    #[wasm_bindgen(method)]
    pub fn decompile(this: &Host, bytes: Vec<u8>, pdb: Option<Vec<u8>>, is_listing: bool) -> js_sys::Promise;

    /// The manual's address, if the site has it.
    #[wasm_bindgen(method, getter)]
    pub fn manual(this: &Host) -> Option<String>;

    /// Gives a promise of the editor's module.
    #[wasm_bindgen(method, getter)]
    pub fn editor(this: &Host) -> js_sys::Function;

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
    #[wasm_bindgen(method)]
    pub fn clear(this: &Indexer);
    /// The folders of which the browser may have hidden some files.
    #[wasm_bindgen(method, getter)]
    pub fn sifted(this: &Indexer) -> Vec<String>;
    /// The path of every file that has been gone through.
    #[wasm_bindgen(method, getter)]
    pub fn paths(this: &Indexer) -> Vec<String>;
    /// A file as it is now, or nothing. No row is renewed.
    #[wasm_bindgen(method)]
    pub async fn peek(this: &Indexer, path: &str) -> JsValue;
    /// Has a worker study files. `hear` gets an array of what it has found, as bytes.
    #[wasm_bindgen(method)]
    pub async fn study(this: &Indexer, paths: Vec<String>, is_cost: bool, hear: &JsValue);
    /// Reads those of these files again that have changed.
    #[wasm_bindgen(method)]
    pub async fn refresh(this: &Indexer, paths: Vec<String>);
    /// A file as it is now, once its rows are too. `is_stale` says that they have proved wrong. The error is a text.
    #[wasm_bindgen(method, catch)]
    pub async fn file(this: &Indexer, path: &str, is_stale: bool) -> Result<File, JsValue>;

    #[derive(Clone, PartialEq)]
    pub type Watcher;
    /// `tell` gets the name of a rebuilt file that is not in the set, or nothing when only the lists have changed.
    #[wasm_bindgen(method, setter)]
    pub fn set_tell(this: &Watcher, tell: JsValue);
    /// Why nothing can be watched.
    #[wasm_bindgen(method, getter)]
    pub fn obstacle(this: &Watcher) -> Option<String>;
    /// What the page had before it was loaded again: `set`, `watch`, or both.
    #[wasm_bindgen(method, getter)]
    pub fn lost(this: &Watcher) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn watched(this: &Watcher) -> Vec<String>;
    /// Whether [`Watcher::start`] has something that was dropped to watch.
    #[wasm_bindgen(method, getter, js_name = hasOffers)]
    pub fn has_offers(this: &Watcher) -> bool;
    #[wasm_bindgen(method)]
    pub fn offer(this: &Watcher, files: Vec<File>);
    /// Takes the paths that are open.
    #[wasm_bindgen(method)]
    pub fn follow(this: &Watcher, paths: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn start(this: &Watcher);
    /// Stops watching one of [`Watcher::watched`], or all.
    #[wasm_bindgen(method)]
    pub fn stop(this: &Watcher, position: Option<usize>);
    /// Asks for files or a folder, and watches them. They come as a [`Dropped`], to be opened.
    #[wasm_bindgen(method, catch)]
    pub async fn pick(this: &Watcher, is_folder: bool) -> Result<JsValue, JsValue>;
    /// An array of the watched files of one name as they are now, with nothing for one that is missing.
    #[wasm_bindgen(method, js_name = files)]
    pub async fn files_named(this: &Watcher, name: &str) -> JsValue;

    /// What has happened to the set since the indexer last said.
    pub type News;
    /// The files and folders whose rows go, before the new ones come.
    #[wasm_bindgen(method, getter)]
    pub fn gone(this: &News) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    pub fn rows(this: &News) -> Vec<Uint8Array>;
    #[wasm_bindgen(method, getter)]
    pub fn failures(this: &News) -> Vec<FailedFile>;
    /// The files and folders that have now been read to their end.
    #[wasm_bindgen(method, getter)]
    pub fn renewed(this: &News) -> Vec<String>;
    /// How many files in all the set held no shader.
    #[wasm_bindgen(method, getter)]
    pub fn skipped(this: &News) -> usize;
    /// From 0 to 1.
    #[wasm_bindgen(method, getter)]
    pub fn progress(this: &News) -> f64;
    #[wasm_bindgen(method, getter, js_name = isRunning)]
    pub fn is_running(this: &News) -> bool;
    /// Whether a call of [`Indexer::add`] has come to its end.
    #[wasm_bindgen(method, getter, js_name = endsDrop)]
    pub fn ends_drop(this: &News) -> bool;

    pub type FailedFile;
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
