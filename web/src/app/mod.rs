//! The app: a bar, the list of open files, and the viewer.

mod address;
mod embed;
mod export;
mod files;
mod host;
mod paste;
mod samples;
mod set;
mod state;

use dxlens::{Severity, d3d::ShaderKind};
use wasm_bindgen::prelude::*;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::{
    files::Intake,
    host::host,
    samples::{SAMPLES, Sample},
    set::{Set, SetItem, SetView},
    state::{Action, State},
};
use crate::{
    document::{Document, Failure},
    route::Route,
    scene::Scene,
    style::Styling,
    viewer::{self, viewer},
    widgets,
};

const CSS: &str = include_str!("../../css/app.css");

/// Mounts the app in `root`, for the life of the page.
#[wasm_bindgen(js_name = startApp)]
pub fn start_app(root: web_sys::Element, host: host::Host) -> Result<(), JsValue> {
    host::install(host);
    std::mem::forget(Styling::attach(&root, CSS)?);
    if let Some(theme) = address::parameter("theme") {
        root.set_attribute("data-theme", &theme)?;
    }
    yew::Renderer::<App>::with_root(root).render();
    Ok(())
}

fn window() -> web_sys::Window {
    web_sys::window().expect("the app runs in a window")
}

async fn sleep(milliseconds: i32) {
    let mut set = |done, _| drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(&done, milliseconds));
    let _ = js_sys::Promise::new(&mut set).await;
}

type Store = UseReducerHandle<State>;

/// A click that dispatches an action.
fn act(store: &Store, action: impl Fn() -> Action + 'static) -> Callback<MouseEvent> {
    let dispatcher = store.dispatcher();
    Callback::from(move |_| dispatcher.dispatch(action()))
}

#[component]
fn App() -> Html {
    let store = use_reducer(|| match host().failure() {
        None => State {
            route: Route::from_link(&address::fragment()),
            fetching: !address::sources().is_empty(),
            ..State::default()
        },
        restart => State { restart, ..State::default() },
    });
    let embedded = *use_memo((), |()| address::parameter("embed").is_some());
    // An iframe whose link names no view has them all.
    let tabs = *use_memo((), |()| address::fragment().is_empty());
    let intake = use_memo((), |()| {
        let dispatcher = store.dispatcher();
        Intake {
            dispatcher: store.dispatcher(),
            set: Set::new(Callback::from(move |opened| dispatcher.dispatch(Action::Open(opened)))),
        }
    });
    let dragging = files::use_drop(&intake);
    paste::use_paste(&intake);
    address::use_fragment(&store, embedded);
    use_effect_with((intake.clone(), store.fetching), |(intake, fetching)| {
        if *fetching {
            intake.open_urls(address::sources());
        } else if host().failure().is_some() {
            intake.open_files(host().restored(), Action::Fetched);
        }
    });
    use_effect_with(store.documents.clone(), |documents| {
        let copy = |found: &Document| {
            js_sys::Array::of2(&found.name.as_str().into(), &js_sys::Uint8Array::from(found.bytes()))
        };
        host().set_open(documents.iter().map(copy).collect())
    });
    let dispatcher = store.dispatcher();
    let navigate = Callback::from(move |route| dispatcher.dispatch(Action::Navigate(route)));
    let shows_set = store.has_set && (store.route.set || store.documents.is_empty());
    let scene = Scene::new(&store.documents, store.route, navigate).filter(|_| !shows_set);
    let content = match scene.clone() {
        _ if shows_set => html! { <SetView set={intake.set.clone()} store={store.clone()} /> },
        Some(scene) if embedded => viewer::embedded(scene, tabs),
        Some(scene) => html! { <>{ link_button(&store, &intake.set, &scene) }{ viewer(&scene) }</> },
        None if store.fetching => widgets::empty("Fetching…"),
        None if embedded => Html::default(),
        None => welcome(&store),
    };
    if embedded {
        return html! { <main class="embedded">{ failures(&store) }{ content }</main> };
    }
    html! {
        <div class={classes!("app", dragging.then_some("dragging"))}>
            { bar(&store, &intake, scene.as_ref()) }
            if scene.is_some() || shows_set { { sidebar(&store, &intake.set, scene.as_ref().map(|scene| scene.route.file)) } }
            <main>{ failures(&store) }{ content }</main>
        </div>
    }
}

/// Leads to the shaders in the set that link with the one on screen.
fn link_button(store: &Store, set: &Set, scene: &Scene) -> Html {
    let (set, document) = (set.clone(), scene.document.clone());
    let stage = scene.shader().model.map(|model| model.kind).unwrap_or_default();
    let has_neighbours = ShaderKind::NAMES.iter().any(|other| dxlens::analysis::are_neighbours(stage, other.0.into()));
    let onclick = act(store, move || {
        set.link_with(Some(document.clone()));
        Action::ShowSet
    });
    html! { if store.has_set && has_neighbours { <button type="button" class="link linking" {onclick}>{ "What in the set links with it?" }</button> } }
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

fn bar(store: &Store, intake: &Intake, scene: Option<&Scene>) -> Html {
    let (for_files, for_folder) = (intake.clone(), intake.clone());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        for_files.open_list(input.files());
        // So that picking the same file again, after a rebuild, is a change too.
        input.set_value("");
    };
    html! {
        <header class="bar">
            <h1>{ "dxlens" }</h1>
            <p class="quiet">{ "Drop shaders anywhere. They never leave this browser." }</p>
            <label class="link open">{ "Open…" }<input id="open" type="file" multiple=true {onchange} /></label>
            <button type="button" class="link" onclick={move |_| for_folder.pick_folder().unwrap_or_default()}>{ "Folder…" }</button>
            { menu("paste", "Paste", html! { <paste::PastePanel intake={intake.clone()} /> }) }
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
                <span class="quiet">{ "Or a header, a zip or a whole folder. See what each shader reads, writes and binds. Nothing is uploaded." }</span>
                <span class="link">{ "or pick files" }</span>
            </label>
            <h3>{ "Or open a sample" }</h3>
            <div class="choices">{ sample_buttons(store) }</div>
        </div>
    }
}

fn sidebar(store: &Store, set: &Set, current: Option<usize>) -> Html {
    let item = |(file, document): (usize, &Document)| {
        let route = store.route_to(file);
        html! {
            <li>
                <button type="button" class="file" aria-current={(Some(file) == current).then_some("true")} onclick={act(store, move || Action::Navigate(route))}>
                    <span>{ widgets::shown(&document.name) }</span>
                    <code>{ document.shader().profile.as_deref().unwrap_or_default() }</code>
                </button>
                <button type="button" class="close" aria-label={format!("Close {}", document.name)} onclick={act(store, move || Action::Close(file))}>{ "×" }</button>
            </li>
        }
    };
    html! {
        <nav class="sidebar" aria-label="Open files">
            <h2>{ "Shaders" }</h2>
            <ul>
                if store.has_set { <SetItem set={set.clone()} store={store.clone()} /> }
                { for store.documents.iter().enumerate().map(item) }
            </ul>
        </nav>
    }
}

fn failures(store: &Store) -> Html {
    let item = |Failure { name, message }: &Failure| {
        widgets::message(
            Severity::Error,
            html! { <><code>{ widgets::shown(name) }</code>{ " did not open: " }{ widgets::shown(message) }</> },
        )
    };
    html! {
        if !store.failures.is_empty() || store.restart.is_some() {
            <div class="card failures" role="alert">
                <ul class="messages">
                    if let Some(cause) = &store.restart {
                        { widgets::message(Severity::Error, format!("dxlens failed and has started again, with the shaders that were open. Drop any folder or archive again. The cause: {cause}").into()) }
                    }
                    { for store.failures.iter().map(item) }
                </ul>
                <button type="button" class="link" onclick={act(store, || Action::DismissFailures)}>{ "Dismiss" }</button>
            </div>
        }
    }
}
