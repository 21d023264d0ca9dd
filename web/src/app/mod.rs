//! The app: a bar, the list of open files, and the viewer.

mod address;
mod edits;
mod embed;
mod export;
mod files;
mod host;
mod menu;
mod notices;
mod paste;
mod reading;
mod rebuilds;
mod samples;
mod set;
mod sidebar;
mod state;
mod storage;
mod watch;

use wasm_bindgen::prelude::*;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::{
    files::Intake,
    menu::{lazy_menu, menu},
    notices::notices,
    samples::{JOBS, SAMPLES, Sample},
    set::{LinkButton, SetView},
    sidebar::sidebar,
    state::{Action, Store, act, now},
};
use crate::{
    decompiler::use_decompiled,
    kept::Kept,
    reveal::{self, Reach},
    scene::{Editing, Scene},
    style::Styling,
    viewer::{self, viewer},
    widgets,
};

const CSS: &str = include_str!("../../css/app.css");

/// Mounts the app in `root`, for the life of the page.
#[wasm_bindgen(js_name = startApp)]
pub fn start_app(root: web_sys::Element, host: host::Host) -> Result<(), JsValue> {
    crate::editor::install(host.editor());
    host::install(host);
    std::mem::forget(Styling::attach(&root, CSS)?);
    if let Some(theme) = address::parameter("theme") {
        root.set_attribute("data-theme", &theme)?;
    }
    yew::Renderer::<App>::with_root(root).render();
    Ok(())
}

#[component]
fn App() -> Html {
    let store = use_reducer(storage::restore);
    let embedded = *use_memo((), |()| address::parameter("embed").is_some());
    // An iframe whose link names no view has them all.
    let tabs = *use_memo((), |()| address::fragment().is_empty());
    let intake = use_memo((), |()| Intake::new(store.dispatcher()));
    watch::use_watching(&store, &intake);
    let dragging = files::use_drop(&intake, !store.fetching);
    paste::use_paste(&intake);
    files::use_includes(&store, &intake);
    address::use_fragment(&store, embedded);
    let refusal = storage::use_saving(&store);
    use_effect_with(intake.clone(), |intake| intake.enter());
    let dispatcher = store.dispatcher();
    let step = Callback::from(move |step| dispatcher.dispatch(Action::Step(step)));
    let is_empty = store.desk.workspace.files().next().is_none();
    let shows_set = store.has_set && (store.desk.route.set || is_empty && store.desk.gone.is_none());
    let kept = use_memo((), |()| Kept::default());
    let decompiled = use_decompiled(
        &store.desk,
        embedded && !tabs,
        Some(|bytes, pdb, is_listing| host::host().decompile(bytes, pdb, is_listing)),
    );
    let scene = Scene::new(&store.desk, step).filter(|_| !shows_set).map(|scene| Scene {
        kept: (*kept).clone(),
        decompiled,
        editing: if embedded { Editing::Embedded } else { Editing::App },
        ..scene
    });
    let main = use_node_ref();
    // An iframe moves its host only for the reader's own click.
    let reach = if embedded && !store.is_step { Reach::OwnWindow } else { Reach::Everything };
    let root = main.clone();
    use_effect_with(scene.as_ref().map(|scene| scene.route), move |route| {
        if let Some(root) = root.cast().filter(|_| route.is_some_and(|route| route.selection.is_some())) {
            reveal::answer(root, reach);
        }
    });
    let content = match scene.clone() {
        _ if shows_set => {
            html! { <SetView set={intake.set.clone()} store={store.clone()} /> }
        }
        Some(scene) if embedded => viewer::embedded(scene, tabs),
        Some(scene) => html! { <><LinkButton set={intake.set.clone()} store={store.clone()} />{ viewer(&scene) }</> },
        None if store.fetching && address::sources().is_empty() => Html::default(),
        None if store.fetching => widgets::empty("Fetching…"),
        None if embedded || !is_empty => notices::gone(&store).unwrap_or_default(),
        None => html! { <>{ notices::gone(&store) }{ welcome(&store) }</> },
    };
    if embedded {
        return html! { <main ref={main} class="embedded">{ notices(&store) }{ content }</main> };
    }
    html! {
        <div class={classes!("app", dragging.then_some("dragging"))}>
            { bar(&store, &intake, scene.as_ref()) }
            if !is_empty || store.has_set || store.desk.workspace.program_files().next().is_some() || !intake.watcher.watched().is_empty() { { sidebar(&store, &intake, shows_set, refusal.as_deref()) } }
            <main ref={main}>{ notices(&store) }<watch::Lost intake={(*intake).clone()} />{ content }</main>
        </div>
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
            { lazy_menu("watch", "Watch", intake, watch::panel) }
            { menu("paste", "Paste", html! { <paste::PastePanel intake={intake.clone()} /> }) }
            <button type="button" class="link" onclick={act(store, || Action::Start(now()))}>{ "Write" }</button>
            { lazy_menu("samples", "Samples", store, |store| sample_buttons(store, SAMPLES)) }
            if let Some(scene) = scene {
                { lazy_menu("export", "Export", scene, export::panel) }
                { lazy_menu("embed", "Embed", scene, |scene| html! { <embed::EmbedPanel ..scene.clone() /> }) }
            }
            if let Some(href) = host::host().manual() { <a class="link" {href} target="_blank">{ "Manual" }</a> }
        </header>
    }
}

fn sample_buttons(store: &Store, samples: &'static [Sample]) -> Html {
    let button = |sample: &'static Sample| {
        html! {
            <button type="button" class="choice" popovertarget="samples" popovertargetaction="hide" onclick={act(store, move || Action::Sample(sample, now()))}>
                <b>{ sample.title }</b><small>{ sample.about }</small>
            </button>
        }
    };
    samples.iter().map(button).collect()
}

fn welcome(store: &Store) -> Html {
    let kind = |sample: &'static Sample| {
        html! { <button type="button" class="link" title={sample.about} onclick={act(store, move || Action::Sample(sample, now()))}>{ sample.title }</button> }
    };
    html! {
        <div class="welcome">
            <label class="drop-zone" for="open">
                <h2>{ "Drop a compiled Direct3D shader here" }</h2>
                <span class="quiet">{ "Or HLSL, a header, an archive or a folder. See what each shader reads, writes and binds. Nothing is uploaded." }</span>
                <span class="link">{ "or pick files" }</span>
            </label>
            <div class="choices">
                <button type="button" class="choice" onclick={act(store, || Action::Start(now()))}>
                    <b>{ "Write HLSL" }</b><small>{ "Type a declaration and see its layout, with no compiler" }</small>
                </button>
            </div>
            <h3>{ "Or try a sample" }</h3>
            <div class="choices">{ sample_buttons(store, &SAMPLES[..JOBS]) }</div>
            <p class="toolbar kinds"><span class="quiet">{ "Other kinds:" }</span>{ for SAMPLES[JOBS..].iter().map(kind) }</p>
        </div>
    }
}
