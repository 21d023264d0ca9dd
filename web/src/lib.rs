//! The dxlens app and its JavaScript API.

use wasm_bindgen::prelude::*;

/// Mounts the app in `root`.
#[wasm_bindgen(js_name = startApp)]
pub fn start_app(root: web_sys::Element) {
    root.set_text_content(Some("dxlens"));
}
