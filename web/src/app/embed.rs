//! The Embed menu: the tag, or the iframe, for what is on screen, and a zip of the files that they name.

use dxlens::view::desk::{Embedding, SITE_FOLDER};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::{host::host, state::now};
use crate::{
    scene::Scene,
    widgets::{self, CopyButton, shown},
};

/// dxlens's own files, and whether the lean build is among them.
async fn site_files() -> Result<(Vec<(String, Vec<u8>)>, bool), String> {
    let site = host().site().await.map_err(|error| String::from(error.unchecked_into::<js_sys::Error>().message()))?;
    let file = |pair: Array| (pair.get(0).as_string().unwrap_or_default(), Uint8Array::new(&pair.get(1)).to_vec());
    Ok((site.files().into_iter().map(file).collect(), site.has_lean_build()))
}

/// Saves the zip, and says what it lacks.
async fn save(embedding: &Embedding, name: &str) -> String {
    let (site, remark) = match site_files().await {
        Ok((site, true)) => (site, String::new()),
        Ok((site, false)) => (
            site,
            format!(
                " This one-file app holds only the full build. For a lighter page, copy dxlens-core.js and \
                 dxlens-core.wasm from the package's dist/ over those in {SITE_FOLDER}/."
            ),
        ),
        Err(cause) => (
            Vec::new(),
            format!(" It holds only the shaders ({cause}). Copy the package's dist/ beside them, as {SITE_FOLDER}/."),
        ),
    };
    match embedding.zip(&site, now()) {
        Ok(bytes) => {
            widgets::save(name, "application/zip", &bytes);
            format!("Saved {name}.{remark}")
        }
        Err(cause) => format!("The zip could not be written: {cause}."),
    }
}

#[component]
pub fn EmbedPanel(scene: &Scene) -> Html {
    let wants_inline = use_state_eq(|| None);
    // What became of the last zip, and the tag that it was for.
    let saved = use_state_eq(<(String, String)>::default);
    let Some(embedding) = scene.desk.embedding() else { return crate::widgets::placeholder() };
    let (can_inline, tag) = (embedding.can_inline(), embedding.tag(false));
    let inline = can_inline && wants_inline.unwrap_or(scene.document.url.is_none());
    let status = if saved.1 == tag { saved.0.clone() } else { String::new() };
    let (desk, name) = (scene.desk.clone(), format!("{}-embed.zip", scene.document.stem()));
    let onclick = move |_| {
        let (embedding, name, saved, tag) = (desk.embedding(), name.clone(), saved.setter(), tag.clone());
        let Some(embedding) = embedding else { return };
        saved.set(("Writing the zip…".into(), tag.clone()));
        wasm_bindgen_futures::spawn_local(async move { saved.set((save(&embedding, &name).await, tag)) });
    };
    let snippet = |title: &'static str, text: String| {
        html! {
            <>
                <p><b>{ title }</b><CopyButton text={text.clone()} what={title} /></p>
                <textarea readonly=true rows="4" aria-label={title} value={text} />
            </>
        }
    };
    let names: Vec<&str> = embedding.unique().map(|file| scene.label(&file.1)).collect();
    let has_source = embedding.files.iter().any(|file| file.1.is_pdb() || file.1.shader().part("ILDB").is_some());
    html! {
        <div class="snippets">
            <p><button type="button" class="chip" {onclick}>{ "Save the files as a zip" }</button></p>
            <p class="quiet">
                { "Unpack it beside your page, and paste either snippet. It holds dxlens and " }{ shown(&names.join(", ")) }{ "." }
                if has_source { { " Whoever reads the page can download the debug information, with any source in it." } }
            </p>
            <p role="status">{ status }</p>
            { snippet("Element", embedding.tag(inline)) }
            <label>
                <input type="checkbox" checked={inline} disabled={!can_inline} onchange={move |_| wants_inline.set(Some(!inline))} />
                { if can_inline { " Put the shader in the tag" } else { " Only one file of up to 64 KiB fits in a tag" } }
            </label>
            { snippet("Iframe", embedding.iframe()) }
        </div>
    }
}
