//! Text that is pasted on the page, or typed in the Paste menu.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::{Store, files, state::Action, window};
use crate::document::{Document, Failure};

const NAME: &str = "pasted";

/// A shader's source is taken for the root signature in it.
fn open(text: &str) -> Result<Document, Failure> {
    Document::open(NAME, text.into()).or_else(|failure| match dxlens::root_signature_in_source(text, None) {
        Some(Ok(root)) => Document::open(NAME, root.to_bytes()),
        Some(Err(error)) => Err(Failure { message: error.to_string(), ..failure }),
        None => Err(failure),
    })
}

/// Opens what is pasted anywhere but in a field.
#[hook]
pub fn use_paste(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "paste", move |event| {
            let in_field =
                event.target_dyn_into::<Element>().is_some_and(|target| target.matches("input, textarea") == Ok(true));
            let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !in_field) else {
                return;
            };
            match data.get_data("text/plain").unwrap_or_default() {
                text if text.trim().is_empty() => files::open_files(data.files(), dispatcher.clone()),
                text => dispatcher.dispatch(Action::Open(vec![open(&text)])),
            }
        });
        move || drop(listener)
    });
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
}

#[component]
pub fn PastePanel(props: &Props) -> Html {
    let field = use_node_ref();
    let onclick = {
        let (field, dispatcher) = (field.clone(), props.store.dispatcher());
        move |_| {
            let text = field.cast::<HtmlTextAreaElement>().map(|field| field.value()).unwrap_or_default();
            dispatcher.dispatch(Action::Open(vec![open(&text)]));
        }
    };
    html! {
        <div class="snippets">
            <textarea ref={field} rows="9" spellcheck="false" aria-label="Text to open" placeholder="A root signature in HLSL" />
            <p><button type="button" class="chip" popovertarget="paste" popovertargetaction="hide" {onclick}>{ "Open it" }</button></p>
        </div>
    }
}
