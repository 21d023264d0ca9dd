//! A button that copies text.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Throws outside a secure context, which has no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_text(text: &str) -> Result<JsValue, JsValue>;
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
    /// What the text is, for those who cannot see what stands beside the button.
    pub what: AttrValue,
}

#[component]
pub fn CopyButton(Props { text, what }: &Props) -> Html {
    let label = use_state_eq(|| "Copy");
    let onclick = {
        let (text, label) = (text.clone(), label.setter());
        move |_| {
            let (text, label) = (text.clone(), label.clone());
            wasm_bindgen_futures::spawn_local(async move {
                label.set(if write_text(&text).await.is_ok() { "Copied" } else { "Not allowed" });
            });
        }
    };
    let reset = label.setter();
    html! {
        <button type="button" class="link copy" aria-label={format!("{} {what}", *label)} {onclick} onblur={move |_| reset.set("Copy")}>
            { *label }
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct LaterProps {
    pub label: &'static str,
    /// Gives the text, or says why there is none.
    pub text: Callback<(), Result<String, &'static str>>,
}

/// For a text that is not worth making before it is asked for.
#[component]
pub fn CopyLater(LaterProps { label, text }: &LaterProps) -> Html {
    let outcome = use_state_eq(|| None);
    let (text, tell, reset) = (text.clone(), outcome.setter(), outcome.setter());
    let onclick = move |_| {
        let (text, tell) = (text.emit(()), tell.clone());
        wasm_bindgen_futures::spawn_local(async move {
            tell.set(Some(match text {
                Ok(text) => write_text(&text).await.map_or("Not allowed", |_| "Copied"),
                Err(reason) => reason,
            }));
        });
    };
    html! { <button type="button" class="link" {onclick} onblur={move |_| reset.set(None)}>{ outcome.unwrap_or(label) }</button> }
}
