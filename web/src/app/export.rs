//! The Export menu.

use dxlens::view::{
    compose,
    paint::{markdown, svg},
    shape::Figure,
    structs::{self, Language},
};
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{api, scene::Scene, widgets};

const SVG: (&str, &str) = ("svg", "image/svg+xml");
const MARKDOWN: (&str, &str) = ("md", "text/markdown");
const HTML: (&str, &str) = ("html", "text/html");
const JSON: (&str, &str) = ("json", "application/json");

/// A button that saves what `write` gives, in a file named after the shader and `title`.
fn choice(
    scene: &Scene,
    title: &str,
    about: &str,
    form: (&'static str, &'static str),
    write: impl Fn(&Scene) -> String + 'static,
) -> Html {
    let stem = scene.document.stem();
    let words: Vec<&str> =
        title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = format!("{stem}-{}.{}", words.join("-").to_lowercase(), form.0);
    let scene = scene.clone();
    let onclick = move |_| widgets::save(&name, form.1, write(&scene).as_bytes());
    html! {
        <button type="button" class="choice" popovertarget="export" popovertargetaction="hide" {onclick}>
            <b>{ title }</b><small>{ about }</small>
        </button>
    }
}

/// The view, whole and with nothing selected.
fn on_screen(scene: &Scene) -> Figure<'_> {
    compose::view(&compose::Scene { selection: None, is_live: false, ..scene.subject() }, scene.route.view)
}

fn report(scene: &Scene) -> String {
    let report = api::to_js(&dxlens::Report::new(scene.shader())).unwrap_or_default();
    js_sys::JSON::stringify_with_replacer_and_space(&report, &JsValue::NULL, &2.into())
        .map(String::from)
        .unwrap_or_default()
}

/// The structs of every buffer, and the namespace to put them in.
#[component]
fn Structs(scene: &Scene) -> Html {
    let namespace = use_state(String::new);
    let language = |(language, extension): (Language, &'static str)| {
        let title = format!("Structs for {}", language.title());
        if let Err(error) = structs::namespace(&namespace, language) {
            return html! { <p class="choice" role="alert"><b>{ title }</b><small>{ widgets::shown(error.message()) }</small></p> };
        }
        let namespace = (*namespace).clone();
        choice(scene, &title, "Matching every buffer", (extension, "text/plain"), move |scene| {
            structs::file(scene.shader(), language, &structs::namespace(&namespace, language).unwrap_or_default())
        })
    };
    let set = namespace.setter();
    let oninput = move |event: InputEvent| set.set(event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <>
            { for [(Language::Cpp, "h"), (Language::Rust, "rs")].map(language) }
            <label class="choice">
                <small>{ "Namespace of the structs" }</small>
                <input placeholder="None, or such as game::water" spellcheck="false" value={(*namespace).clone()} {oninput} />
            </label>
        </>
    }
}

pub fn panel(scene: &Scene) -> Html {
    let view = scene.route.view.title();
    let diagram = |(position, (title, _)): (usize, (&str, &Figure))| {
        choice(scene, title, "This diagram, as SVG", SVG, move |scene| {
            svg::document(on_screen(scene).diagrams()[position].1)
        })
    };
    let ahead = |scene: &Scene| dxlens::export::html(&scene.document, scene.route.entry, scene.route.view, None);
    html! {
        <>
            { choice(scene, &view, "The whole view, as SVG", SVG, |scene| svg::document(&on_screen(scene))) }
            { for on_screen(scene).diagrams().into_iter().enumerate().map(diagram) }
            { choice(scene, &format!("{view} tables"), "As Markdown", MARKDOWN, |scene| markdown::document(&on_screen(scene))) }
            if ahead(scene).is_ok() {
                { choice(scene, &format!("{view} tag"), "A <dx-lens> that is already drawn, as HTML", HTML, move |scene| ahead(scene).unwrap_or_default()) }
            }
            if !scene.shader().buffers.is_empty() {
                <Structs ..scene.clone() />
            }
            { choice(scene, "Report", "All the facts, as JSON", JSON, report) }
            <super::edits::Edits ..scene.clone() />
        </>
    }
}
