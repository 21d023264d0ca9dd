//! What `<dx-lens>` shows. `js/dx-lens.js` is the element itself, and hands its shaders and attributes to a [`Lens`].

use dxlens::{shader::Form, view::shape::View};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;
use yew::{AppHandle, prelude::*};

use crate::{
    document::{Document, MOST_EMBEDDED},
    route::Route,
    scene::Scene,
    style::Styling,
    viewer,
};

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
    fn index(this: &Settings) -> Option<String>;
    /// Where the reader has gone since the attributes were set. Empty if nowhere.
    #[wasm_bindgen(method, getter)]
    fn link(this: &Settings) -> String;

    type Source;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Source) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Source) -> Uint8Array;
}

impl Settings {
    /// The one view to show. `None` means all, with tabs.
    fn only_view(&self) -> Result<Option<View>, String> {
        self.view().filter(|name| !name.is_empty() && name != "all").map(|name| name.parse()).transpose()
    }

    fn route(&self, documents: &[Document]) -> Result<Route, String> {
        if !self.link().is_empty() {
            return Ok(Route::from_link(&self.link()));
        }
        let entry = match (self.entry().filter(|name| !name.is_empty()), documents.first()) {
            (Some(name), Some(document)) => document.shader().find_entry(&name).map_err(|error| error.to_string())?,
            _ => 0,
        };
        // Several files in one tag are a pipeline, whether or not they fit.
        let members = documents.iter().take(64).enumerate().filter(|(_, found)| found.shader().form != Form::Pdb);
        let pipeline = Some(members.fold(0, |mask, (file, _)| mask | 1 << file));
        let selection = self.select().and_then(|target| target.parse().ok());
        Ok(Route {
            file: Document::owner(documents, 0),
            entry,
            view: self.only_view()?.unwrap_or_default(),
            selection,
            pipeline,
            ..Route::default()
        })
    }
}

/// Whether these settings ask for something that this build leaves out.
#[wasm_bindgen(js_name = needsFullBuild)]
pub fn needs_full_build(settings: &Settings) -> bool {
    let unreadable =
        |source: &Source| !Document::can_open(&source.bytes().subarray(0, 40).to_vec(), source.bytes().length().into());
    settings.sources().iter().any(unreadable)
        || (!cfg!(feature = "full") && settings.index().is_some())
        || settings.route(&[]).is_ok_and(|route| !route.is_built_in())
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
        let index = settings.index().and_then(|index| index.trim_ascii().parse().ok());
        let mut documents = Vec::new();
        for source in settings.sources() {
            // An entry of an archive that does not open is passed over, unless none does.
            let (start, mut failure) = (documents.len(), None);
            for opened in Document::all(&source.name(), None, &source.bytes().to_vec(), index, MOST_EMBEDDED) {
                match opened {
                    Ok(document) => documents.push(document),
                    Err(cause) => failure = failure.or(Some(cause)),
                }
            }
            if let Some(failure) = failure.filter(|_| documents.len() == start) {
                return Err(JsError::new(&format!("{}: {}", failure.name, failure.message)).into());
            }
        }
        Document::attach_pdbs(&mut documents);
        let route = settings.route(&documents).map_err(|message| JsError::new(&message))?;
        let tabs = settings.view().is_none() || settings.only_view() == Ok(None);
        let on_route = Callback::from(move |route: Route| {
            let _ = on_route.call2(&JsValue::NULL, &route.link().into(), &(!route.is_built_in()).into());
        });
        let styling = Styling::attach(&root, include_str!("../css/element.css"))?;
        let props = Props { documents, route, tabs, on_route };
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
    documents: Vec<Document>,
    /// Where to start.
    route: Route,
    tabs: bool,
    on_route: Callback<Route>,
}

#[component]
fn Embedded(props: &Props) -> Html {
    let route = use_state_eq(|| props.route);
    let (setter, on_route) = (route.setter(), props.on_route.clone());
    let navigate = Callback::from(move |route| {
        setter.set(route);
        on_route.emit(route);
    });
    Scene::new(&props.documents, *route, navigate).map(|scene| viewer::embedded(scene, props.tabs)).unwrap_or_default()
}
