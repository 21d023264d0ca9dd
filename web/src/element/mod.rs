//! What `<dx-lens>` shows. `js/dx-lens.js` is the element itself, and hands its shaders and attributes to a [`Lens`].

#[cfg(feature = "full")]
mod markup;
#[cfg(feature = "full")]
mod sources;

use std::rc::Rc;

use dxlens::{
    ShaderFile,
    d3d::SignatureKind,
    intake,
    view::{
        desk::{Desk, Opening, Route, Step, link},
        shape::View,
    },
    workspace::{Arrival, Opened},
};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;
use yew::{AppHandle, prelude::*};

use crate::{
    reveal::{self, Reach},
    scene::Scene,
    style::Styling,
    viewer,
};

/// An embedded view has no table of shaders. It shows this many of a file's.
pub const MOST_EMBEDDED: usize = 64;

#[wasm_bindgen]
extern "C" {
    /// The element's attributes, and what it has fetched.
    pub type Settings;
    #[wasm_bindgen(method, getter)]
    fn sources(this: &Settings) -> Vec<Source>;
    #[wasm_bindgen(method, getter)]
    fn view(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn entry(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn select(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn names(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn show(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn index(this: &Settings) -> Option<String>;
    /// Where the reader has gone since the attributes were set. Empty if nowhere.
    #[wasm_bindgen(method, getter)]
    fn link(this: &Settings) -> String;
    /// Whether the reader has just gone there, with a click that the lean build could not answer.
    #[wasm_bindgen(method, getter)]
    fn clicked(this: &Settings) -> bool;

    type Source;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Source) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Source) -> Uint8Array;

    #[wasm_bindgen(js_namespace = console)]
    fn warn(message: &str, name: &str);
}

impl Settings {
    /// The one view to show. `None` means all, with tabs.
    fn only_view(&self) -> Result<Option<View>, String> {
        self.view().filter(|name| !name.is_empty() && name != "all").map(|name| name.parse()).transpose()
    }

    /// The one signature to show. `None` means all.
    fn only_signature(&self) -> Result<Option<SignatureKind>, String> {
        let Some(name) = self.show().filter(|name| !name.is_empty() && name != "all") else { return Ok(None) };
        let wanted = name.trim_ascii().to_ascii_lowercase();
        let kind =
            SignatureKind::ALL.into_iter().find(|kind| wanted.strip_suffix('s').unwrap_or(&wanted) == kind.name());
        kind.map(Some).ok_or_else(|| format!("show is inputs, outputs, patch-constants or primitives, not \"{name}\""))
    }

    #[cfg(feature = "full")]
    fn tag(&self) -> &sources::Tag {
        self.unchecked_ref()
    }

    /// What each source gives.
    fn opened(&self) -> Result<Vec<Opened>, String> {
        let files = self.sources().into_iter().map(|source| (link::decoded(&source.name()), source.bytes().to_vec()));
        #[cfg(feature = "full")]
        return self.tag().open(
            &Vec::from_iter(files),
            self.index().and_then(|index| index.trim_ascii().parse().ok()),
            MOST_EMBEDDED,
        );
        #[cfg(not(feature = "full"))]
        Ok(files
            .map(|(path, bytes)| vec![Arrival::new(&path, None, ShaderFile::read_without_source(&bytes))])
            .collect())
    }

    /// The shaders of the sources. An entry of an archive that does not open is passed over, unless none does.
    fn arrivals(&self) -> Result<Vec<Arrival>, String> {
        let mut arrivals: Vec<Arrival> = Vec::new();
        for opened in self.opened()? {
            if let Some(Err(failure)) = opened.first().filter(|_| opened.iter().all(Result::is_err)) {
                let folders = self.sources().into_iter().map(|source| link::decoded(&source.name()));
                let mut names = folders.filter_map(|path| {
                    failure.path.starts_with(&path).then(|| path.trim_end_matches(|character| character != '/').len())
                });
                let name = failure.path.get(names.next().unwrap_or(0)..).unwrap_or_default();
                return Err(format!("{name}: {}", failure.message));
            }
            for mut arrival in opened.into_iter().flatten() {
                // Each source is a file of its own, even if only its host or its query tells it from another.
                if arrivals.iter().any(|other| other.path == arrival.path) {
                    arrival.path += &format!(" ({})", arrivals.len() + 1);
                }
                arrivals.push(arrival);
            }
        }
        Ok(arrivals)
    }

    fn desk(&self) -> Result<Desk, String> {
        let mut desk = Desk::default();
        desk.signature = self.only_signature()?;
        let files = desk.open(self.arrivals()?, Opening::Quiet, 0).files.into_iter().map(|found| found.0).collect();
        // Several files in one tag are a pipeline, whether or not they fit.
        let shaders = desk.workspace.files().map(|file| &file.current).filter(|build| !build.is_pdb());
        desk.workspace.add_pipeline(shaders.map(|build| build.id).collect());
        #[cfg(feature = "full")]
        if let Some(workspace) = self.tag().sources().kept() {
            desk.workspace = workspace;
        }
        if !self.link().is_empty() {
            desk.enter(&self.link(), files);
            return Ok(self.with_names(desk));
        }
        desk.enter("in=1", files);
        desk.route.file = desk.route.file.map(|file| desk.workspace.owner(file));
        desk.route.view = self.only_view()?.unwrap_or_default();
        #[cfg(feature = "full")]
        sources::link_stages(&mut desk);
        // Source has been read for its entry already.
        let compiled = desk.current().filter(|build| build.draft().is_none_or(|draft| draft.is_library()));
        if let (Some(name), Some(build)) = (self.entry().filter(|name| !name.is_empty()), compiled) {
            desk.route.entry = build.shader().find_entry(&name).map_err(|error| error.to_string())?;
        }
        if let Some(text) = self.select().filter(|text| !text.is_empty()) {
            desk.route.selection = desk.names().and_then(|names| names.read(text.trim_ascii(), desk.route.view));
            // A rebuild that drops a name must not take the whole picture from a page.
            if desk.route.selection.is_none() {
                warn("dxlens: nothing to select is called", &text);
            }
        }
        Ok(self.with_names(desk))
    }

    fn with_names(&self, mut desk: Desk) -> Desk {
        if cfg!(feature = "full") {
            desk.adopt_names(self.names().unwrap_or_default().split_ascii_whitespace().map(String::from));
        }
        desk
    }
}

/// Whether this build can show a route.
fn is_built_in(route: Route) -> bool {
    let is_heavy = matches!(route.view, View::Code | View::Hlsl | View::Source | View::Container | View::Compare);
    cfg!(feature = "full") || !(is_heavy || route.structs)
}

/// Whether these settings ask for something that this build leaves out. The lean one reads only bare shaders.
#[wasm_bindgen(js_name = needsFullBuild)]
pub fn needs_full_build(settings: &Settings) -> bool {
    let is_bare = |source: &Source| {
        intake::is_single(&source.bytes().subarray(0, 40).to_vec(), source.bytes().length().into())
            && !ShaderFile::read_without_source(&source.bytes().to_vec())
                .is_ok_and(|file| file.shader().needs_full_build())
    };
    let route = match settings.link() {
        link if link.is_empty() => {
            Route { view: settings.only_view().ok().flatten().unwrap_or_default(), ..Route::default() }
        }
        link => Route::from_link(&link),
    };
    !cfg!(feature = "full")
        && (settings.sources().is_empty()
            || !settings.sources().iter().all(is_bare)
            || settings.index().is_some()
            || !is_built_in(route))
}

/// A mounted view. Freeing it removes the view.
#[wasm_bindgen]
pub struct Lens {
    app: Option<AppHandle<Embedded>>,
    _styling: Styling,
}

#[wasm_bindgen]
impl Lens {
    /// `on_route` gets the link of each place that the reader goes to, and whether it needs the full build.
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, settings: &Settings, on_route: Function) -> Result<Lens, JsValue> {
        let desk = settings.desk().map_err(|message| JsError::new(&message))?.into();
        let tabs = settings.view().is_none() || settings.only_view() == Ok(None);
        #[cfg(feature = "full")]
        let (is_editable, sources) = (settings.tag().is_editable(), settings.tag().sources());
        #[cfg(feature = "full")]
        crate::editor::install(settings.tag().editor());
        let on_change = Callback::from(move |desk: Rc<Desk>| {
            #[cfg(feature = "full")]
            if is_editable {
                sources.keep(&desk);
            }
            let _ = on_route.call2(&JsValue::NULL, &desk.link().into(), &(!is_built_in(desk.route)).into());
        });
        let styling = Styling::attach(&root, dxlens::view::paint::html::markup::ELEMENT_STYLESHEET)?;
        let props = Props {
            desk,
            tabs,
            on_change,
            root: root.clone(),
            is_clicked: settings.clicked(),
            #[cfg(feature = "full")]
            is_editable,
        };
        Ok(Self { app: Some(yew::Renderer::with_root_and_props(root, props).render()), _styling: styling })
    }
}

impl Drop for Lens {
    fn drop(&mut self) {
        if let Some(app) = self.app.take() {
            app.destroy();
        }
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    /// Where to start.
    desk: Rc<Desk>,
    tabs: bool,
    on_change: Callback<Rc<Desk>>,
    root: web_sys::Element,
    is_clicked: bool,
    #[cfg(feature = "full")]
    is_editable: bool,
}

#[component]
fn Embedded(props: &Props) -> Html {
    let desk = use_state(|| props.desk.clone());
    let (state, on_change) = (desk.clone(), props.on_change.clone());
    // The editor may take two steps before the next drawing.
    let latest = std::cell::RefCell::new(Rc::clone(&desk));
    let step = Callback::from(move |step: Step| {
        Rc::make_mut(&mut latest.borrow_mut()).step(step);
        let next = latest.borrow().clone();
        state.set(next.clone());
        on_change.emit(next);
    });
    // The host page moves only for the reader's own click.
    let (root, is_clicked) = (props.root.clone(), props.is_clicked || !Rc::ptr_eq(&desk, &props.desk));
    use_effect_with(desk.route, move |route| {
        if is_clicked && route.selection.is_some() {
            reveal::answer(root, Reach::Everything);
        }
    });
    let scene = Scene::new(&desk, step);
    #[cfg(feature = "full")]
    let scene = {
        let kept = use_memo((), |()| crate::kept::Kept::default());
        let decompiled = crate::decompiler::use_decompiled(&desk, !props.tabs, None);
        let editing = if props.is_editable { crate::scene::Editing::Embedded } else { crate::scene::Editing::Off };
        scene.map(|scene| Scene { kept: (*kept).clone(), decompiled, editing, ..scene })
    };
    scene.map(|scene| viewer::embedded(scene, props.tabs)).unwrap_or_default()
}
