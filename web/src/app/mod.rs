//! The app: a bar, the list of open files, and the viewer.

mod address;
mod embed;
mod export;
mod files;
mod paste;
mod samples;
mod state;

use dxlens::Severity;
use wasm_bindgen::prelude::*;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::{
    samples::{SAMPLES, Sample},
    state::{Action, State},
};
use crate::{
    document::{Document, Failure},
    route::Route,
    style::Styling,
    viewer::{self, viewer},
    views::Scene,
    widgets,
};

/// Mounts the app in `root`, for the life of the page.
#[wasm_bindgen(js_name = startApp)]
pub fn start_app(root: web_sys::Element) -> Result<(), JsValue> {
    std::mem::forget(Styling::attach(&root, include_str!("../../css/app.css"))?);
    if let Some(theme) = address::parameter("theme") {
        root.set_attribute("data-theme", &theme)?;
    }
    yew::Renderer::<App>::with_root(root).render();
    Ok(())
}

fn window() -> web_sys::Window {
    web_sys::window().expect("the app runs in a window")
}

type Store = UseReducerHandle<State>;

/// A click that dispatches an action.
fn act(store: &Store, action: impl Fn() -> Action + 'static) -> Callback<MouseEvent> {
    let dispatcher = store.dispatcher();
    Callback::from(move |_| dispatcher.dispatch(action()))
}

#[component]
fn App() -> Html {
    let store = use_reducer(|| State {
        route: Route::from_link(&address::fragment()),
        fetching: !address::sources().is_empty(),
        ..State::default()
    });
    let embedded = *use_memo((), |()| address::parameter("embed").is_some());
    // An iframe whose link names no view has them all.
    let tabs = *use_memo((), |()| address::fragment().is_empty());
    let dragging = files::use_drop(store.dispatcher());
    paste::use_paste(&store);
    address::use_fragment(&store, embedded);
    let dispatcher = store.dispatcher();
    use_effect_with(store.fetching, move |&fetching| {
        if fetching {
            files::open_urls(address::sources(), dispatcher);
        }
    });

    let dispatcher = store.dispatcher();
    let navigate = Callback::from(move |route| dispatcher.dispatch(Action::Navigate(route)));
    let scene = Scene::new(&store.documents, store.route, navigate);
    let content = match scene.clone() {
        Some(scene) if embedded => viewer::embedded(scene, tabs),
        Some(scene) => viewer(&scene),
        None if store.fetching => widgets::empty("Fetching…"),
        None if embedded => Html::default(),
        None => welcome(&store),
    };
    if embedded {
        return html! { <main class="embedded">{ failures(&store) }{ content }</main> };
    }
    html! {
        <div class={classes!("app", dragging.then_some("dragging"))}>
            { bar(&store, scene.as_ref()) }
            if let Some(scene) = &scene { { sidebar(&store, scene.route) } }
            <main>{ failures(&store) }{ content }</main>
        </div>
    }
}

/// A button in the bar, and the panel that it opens.
fn menu(id: &'static str, label: &'static str, panel: Html) -> Html {
    html! {
        <>
            <button type="button" class="link" popovertarget={id}>{ label }</button>
            <div {id} class="menu" popover="auto" role="group" aria-label={label}>{ panel }</div>
        </>
    }
}

fn bar(store: &Store, scene: Option<&Scene>) -> Html {
    let dispatcher = store.dispatcher();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        files::open_files(input.files(), dispatcher.clone());
        // So that picking the same file again, after a rebuild, is a change too.
        input.set_value("");
    };
    html! {
        <header class="bar">
            <h1>{ "dxlens" }</h1>
            <p class="quiet">{ "Drop shaders anywhere. They never leave this browser." }</p>
            <label class="link open">{ "Open…" }<input id="open" type="file" multiple=true {onchange} /></label>
            { menu("paste", "Paste", html! { <paste::PastePanel store={store.clone()} /> }) }
            { menu("samples", "Samples", sample_buttons(store)) }
            if let Some(scene) = scene {
                { menu("export", "Export", export::panel(scene)) }
                { menu("embed", "Embed", html! { <embed::EmbedPanel ..scene.clone() /> }) }
            }
        </header>
    }
}

fn sample_buttons(store: &Store) -> Html {
    let button = |sample: &'static Sample| {
        html! {
            <button type="button" class="choice" popovertarget="samples" popovertargetaction="hide" onclick={act(store, move || Action::Sample(sample))}>
                <b>{ sample.title }</b><small>{ sample.about }</small>
            </button>
        }
    };
    SAMPLES.iter().map(button).collect()
}

fn welcome(store: &Store) -> Html {
    html! {
        <div class="welcome">
            <label class="drop-zone" for="open">
                <h2>{ "Drop a compiled Direct3D shader here" }</h2>
                <span class="quiet">{ "See what it is, what it reads and writes, and what it binds. Nothing is uploaded." }</span>
                <span class="link">{ "or pick files" }</span>
            </label>
            <h3>{ "Or open a sample" }</h3>
            <div class="choices">{ sample_buttons(store) }</div>
        </div>
    }
}

fn sidebar(store: &Store, current: Route) -> Html {
    let item = |(file, document): (usize, &Document)| {
        let route = store.route_to(file);
        html! {
            <li>
                <button type="button" class="file" aria-current={(file == current.file).then_some("true")} onclick={act(store, move || Action::Navigate(route))}>
                    <span>{ &document.name }</span>
                    <code>{ document.shader.profile.as_deref().unwrap_or_default() }</code>
                </button>
                <button type="button" class="close" aria-label={format!("Close {}", document.name)} onclick={act(store, move || Action::Close(file))}>{ "×" }</button>
            </li>
        }
    };
    html! {
        <nav class="sidebar" aria-label="Open files">
            <h2>{ "Shaders" }</h2>
            <ul>{ for store.documents.iter().enumerate().map(item) }</ul>
        </nav>
    }
}

fn failures(store: &Store) -> Html {
    let item = |Failure { name, message }: &Failure| {
        widgets::message(Severity::Error, html! { <><code>{ name }</code>{ " did not open: " }{ message }</> })
    };
    html! {
        if !store.failures.is_empty() {
            <div class="card failures" role="alert">
                <ul class="messages">{ for store.failures.iter().map(item) }</ul>
                <button type="button" class="link" onclick={act(store, || Action::DismissFailures)}>{ "Dismiss" }</button>
            </div>
        }
    }
}
