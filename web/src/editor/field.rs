//! One text in the editor of `js/dxlens-editor.js`, which is fetched when the first is shown.

use std::{cell::RefCell, rc::Rc};

use dxlens::{Span, view::subject::source::class_of};
use js_sys::{Function, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Module;
    #[wasm_bindgen(method)]
    fn mount(this: &Module, host: &Element, tell: JsValue, class_of: JsValue) -> Editor;

    type Editor;
    #[wasm_bindgen(method)]
    fn show(this: &Editor, shown: JsValue);
    #[wasm_bindgen(method, js_name = showFault)]
    fn show_fault(this: &Editor);
    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

thread_local! {
    static LOADER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// `loader` gives a promise of the editor's module.
pub fn install(loader: Function) {
    LOADER.set(Some(loader));
}

async fn load() -> Option<Module> {
    let promise: Promise = LOADER.with_borrow(Clone::clone)?.call0(&JsValue::NULL).ok()?.unchecked_into();
    promise.await.ok().map(JsCast::unchecked_into)
}

/// The script describes this.
#[derive(Clone, PartialEq, Serialize)]
pub struct Shown {
    pub key: String,
    pub label: String,
    pub text: String,
    pub declaration: Option<Span>,
    pub fault: Option<Span>,
    pub message: Option<String>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub shown: Rc<Shown>,
    /// Counts how often the reader has asked to be taken to the fault.
    pub seeks: u32,
    /// Gets the text if that has changed, and the cursor's line and column.
    pub tell: Callback<(Option<String>, u32, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Loading,
    Mounted,
    Failed,
}

#[component]
pub fn Field(Props { shown, seeks, tell }: &Props) -> Html {
    let (host, progress) = (use_node_ref(), use_state_eq(|| Progress::Loading));
    let (editor, latest) = (use_mut_ref(|| None::<Editor>), use_mut_ref(Callback::noop));
    latest.replace(tell.clone());
    use_effect_with((), {
        let (host, progress, editor) = (host.clone(), progress.setter(), editor.clone());
        move |()| {
            let mounted = editor.clone();
            spawn_local(async move {
                let Some(module) = load().await else { return progress.set(Progress::Failed) };
                let Some(host) = host.cast::<Element>().filter(|host| host.is_connected()) else { return };
                let tell = Closure::<dyn Fn(Option<String>, u32, u32)>::new(move |text, line, column| {
                    let tell = latest.borrow().clone();
                    tell.emit((text, line, column));
                });
                let class_of = Closure::<dyn Fn(String) -> String>::new(|word: String| class_of(&word).into());
                mounted.replace(Some(module.mount(&host, tell.into_js_value(), class_of.into_js_value())));
                progress.set(Progress::Mounted);
            });
            move || editor.take().iter().for_each(Editor::destroy)
        }
    });
    let own = editor.clone();
    use_effect_with((shown.clone(), *progress), move |(shown, _)| {
        own.borrow().iter().for_each(|editor| editor.show(serde_wasm_bindgen::to_value(&**shown).unwrap_or_default()));
    });
    use_effect_with(*seeks, move |_| editor.borrow().iter().for_each(Editor::show_fault));
    if *progress != Progress::Failed {
        return html! { <div ref={host} class="field" aria-busy={(*progress == Progress::Loading).to_string()} /> };
    }
    let oninput =
        tell.reform(|event: InputEvent| (Some(event.target_unchecked_into::<HtmlTextAreaElement>().value()), 0, 0));
    html! {
        <>
            <p class="quiet">{ "dxlens-editor.js did not load, so this is a plain field." }</p>
            <textarea class="field" rows="16" wrap="off" spellcheck="false" aria-label={shown.label.clone()} value={shown.text.clone()} {oninput} />
        </>
    }
}
