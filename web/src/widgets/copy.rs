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
