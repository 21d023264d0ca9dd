//! Gets bytes from a file, and a file from an address.

use std::ops::Range;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, RequestCredentials, RequestInit, Response};

use super::{address, host::window};
use crate::worker::UNREADABLE;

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

/// A file that is named by its path in the workspace, and its whole address.
pub async fn fetch(source: &str) -> Result<(File, String), String> {
    let url = address::web_url(source).ok_or("only http and https addresses are fetched")?;
    let blob = download(&url.href()).await?;
    let file = File::new_with_blob_sequence(&Array::of1(&blob), &address::path_of(&url));
    Ok((file.map_err(|_| "the browser could not keep it")?, url.href()))
}
