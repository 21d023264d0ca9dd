//! Draws a sample where nobody sees it, while the user is still finding a file.
//!
//! A browser compiles each WebAssembly function and loads each font on first use, which would double the wait after
//! the first drop.

use dxlens::render::catalog::Row;
use wasm_bindgen::JsValue;
use web_sys::{Element, ShadowRootInit, ShadowRootMode};
use yew::prelude::*;

use super::{
    samples::SAMPLES,
    set::{Set, SetView},
    sidebar, sleep,
    state::{Action, State},
    window,
};
use crate::{style::Styling, viewer::viewer, views::Scene};

#[component]
fn Rehearsal() -> Html {
    let store = use_reducer(|| std::rc::Rc::new(State::default()).reduce(Action::Sample(&SAMPLES[0])).as_ref().clone());
    let set = use_memo((), |()| {
        let (set, found) = (Set::new(Callback::noop()), Ok(&store.documents[0].bytes[..]));
        set.show(Row::read(0, dxlens::intake::Found::new(Default::default(), found)));
        set
    });
    let scene = Scene::new(&store.documents, store.route, Callback::noop());
    html! {
        <>
            { sidebar(&store, &set, Some(0)) }
            { scene.map(|scene| html! { <>{ super::export::panel(&scene) }<super::embed::EmbedPanel ..scene.clone() />{ viewer(&scene) }</> }) }
            <SetView set={(*set).clone()} store={store.clone()} />
        </>
    }
}

pub async fn run(app: &Element) -> Result<(), JsValue> {
    // The empty page is painted first.
    sleep(50).await;
    let page = window().document().ok_or("no document")?;
    let (stage, root) = (page.create_element("div")?, page.create_element("div")?);
    stage.set_class_name("rehearsal");
    stage.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Closed))?.append_child(&root)?;
    let _styling = Styling::attach(&root, super::CSS)?;
    app.after_with_node_1(&stage)?;
    let drawn = yew::Renderer::<Rehearsal>::with_root(root).render();
    sleep(100).await;
    drawn.destroy();
    stage.remove();
    Ok(())
}
