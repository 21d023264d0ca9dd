//! Hands a file to the user.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlElement, Url};

/// Starts a download of `bytes`. Nothing leaves the browser.
pub fn save(name: &str, mime: &str, bytes: &[u8]) {
    let download = || -> Result<(), JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type(mime);
        let blob = Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)?;
        let url = Url::create_object_url_with_blob(&blob)?;
        let link = web_sys::window().and_then(|window| window.document()).ok_or(JsValue::NULL)?.create_element("a")?;
        link.set_attribute("href", &url)?;
        link.set_attribute("download", name)?;
        link.unchecked_into::<HtmlElement>().click();
        Url::revoke_object_url(&url)
    };
    // None of these calls fails in a page.
    let _ = download();
}
