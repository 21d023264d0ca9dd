//! The Embed menu: the tag, or the iframe, for what is on screen.

use base64::{Engine, prelude::BASE64_STANDARD};
use dxlens::{listing::printable, view::words::capitalized};
use yew::prelude::*;

use super::address;
use crate::{scene::Scene, widgets::CopyButton};

/// The largest shader that is offered inline.
const MOST_INLINE_BYTES: usize = 64 << 10;

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", printable(value).replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;"))
}

fn encoded(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// The address of one of the app's files. The single-file app has none, so its user supplies the folder.
fn hosted(file: &str) -> String {
    address::web_url(file).map_or_else(|| format!("dxlens/{file}"), |url| url.href())
}

/// Where the shaders on screen are, or else the names under which the user would host them.
fn urls(scene: &Scene) -> Vec<String> {
    let mut urls: Vec<_> = scene
        .shown()
        .iter()
        .map(|document| document.url.as_deref().map_or_else(|| encoded(document.name()), Into::into))
        .collect();
    urls.dedup();
    urls
}

/// Which shader of its file is on screen, unless that file is the bare shader.
fn index(scene: &Scene) -> Option<usize> {
    let origin = &scene.shader().origin;
    origin.index.filter(|&index| {
        scene.shown().len() == 1 && scene.document.url.is_some() && (index > 0 || !origin.label().is_empty())
    })
}

fn selection(scene: &Scene) -> Option<String> {
    Some(scene.desk.names()?.write(scene.route.selection?))
}

fn tag(scene: &Scene, inline: bool) -> String {
    let mut attributes = attribute("view", scene.route.view.name());
    attributes.extend(scene.desk.entry_name().map(|name| attribute("entry", &name)));
    attributes.extend(selection(scene).map(|name| attribute("select", &name)));
    attributes.extend(index(scene).filter(|_| !inline).map(|index| attribute("index", &index.to_string())));
    let source = if inline {
        attribute("data", &BASE64_STANDARD.encode(scene.document.bytes()))
    } else {
        attribute("src", &urls(scene).join(" "))
    };
    format!(
        "<script{} defer></script>\n<dx-lens{attributes}{source}></dx-lens>",
        attribute("src", &hosted("dx-lens.js"))
    )
}

fn iframe(scene: &Scene) -> String {
    let query: String = urls(scene)
        .iter()
        .map(|url| format!("src={}&", encoded(url)))
        .chain(index(scene).map(|index| format!("index={index}&")))
        .collect();
    let mut url = format!("{}?{query}embed#view={}", hosted("index.html"), scene.route.view.name());
    url.extend(scene.desk.entry_name().map(|name| format!("&entry={}", encoded(&name))));
    url.extend(selection(scene).map(|name| format!("&select={}", encoded(&name))));
    let title = format!("{} of {}", capitalized(scene.route.view.name()), scene.document.name());
    format!(
        "<iframe{}{} width=\"100%\" height=\"560\" loading=\"lazy\"></iframe>",
        attribute("src", &url),
        attribute("title", &title)
    )
}

#[component]
pub fn EmbedPanel(scene: &Scene) -> Html {
    let chosen = use_state_eq(|| None);
    let is_hosted = scene.shown().iter().all(|document| document.url.is_some());
    let can_inline = matches!(scene.shown().as_slice(), [only] if only.bytes().len() <= MOST_INLINE_BYTES);
    let inline = can_inline && chosen.unwrap_or(!is_hosted);
    let snippet = |title: &'static str, text: String| {
        html! {
            <>
                <p><b>{ title }</b><CopyButton text={text.clone()} what={title} /></p>
                <textarea readonly=true rows="4" aria-label={title} value={text} />
            </>
        }
    };
    html! {
        <div class="snippets">
            { snippet("Element", tag(scene, inline)) }
            <label>
                <input type="checkbox" checked={inline} disabled={!can_inline} onchange={move |_| chosen.set(Some(!inline))} />
                { if can_inline { " Put the shader in the tag" } else { " Only one shader of up to 64 KiB fits in a tag" } }
            </label>
            { snippet("Iframe", iframe(scene)) }
            if !is_hosted {
                <p class="quiet">{ "This file is on your machine. Where a snippet names it, host it and give its address." }</p>
            }
        </div>
    }
}
