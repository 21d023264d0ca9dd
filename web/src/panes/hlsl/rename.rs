//! Gives the selected variable or member another name.

use dxlens::view::{desk::Step, subject::hlsl::Hlsl};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::widgets::{button, shown};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub hlsl: Hlsl,
    pub symbol: usize,
    pub step: Callback<Step>,
}

#[component]
pub fn Rename(Props { hlsl, symbol, step }: &Props) -> Html {
    // What has been typed. `None` until the reader first asks, and `Some(None)` afterwards.
    let (typed, control) = (use_state_eq(|| None::<Option<String>>), use_node_ref());
    let own = control.clone();
    use_effect_with(typed.as_ref().map(Option::is_some), move |&is_open| {
        own.cast::<HtmlElement>().filter(|_| is_open.is_some()).inspect(|control| drop(control.focus()));
        own.cast::<HtmlInputElement>().filter(|_| is_open == Some(true)).inspect(HtmlInputElement::select);
    });
    let keep = {
        let (hlsl, symbol, step, typed) = (hlsl.clone(), *symbol, step.clone(), typed.setter());
        Callback::from(move |name: String| {
            hlsl.rename(symbol, &name).into_iter().for_each(|(key, name)| step.emit(Step::Rename(key, name)));
            typed.set(Some(None));
        })
    };
    let Some(text) = (*typed).clone().flatten() else {
        let (name, typed) = (hlsl.name(*symbol).to_owned(), typed.setter());
        return html! {
            <>
                <button ref={control} type="button" class="link" onclick={move |_| typed.set(Some(Some(name.clone())))}>{ "Rename" }</button>
                if let Some(former) = hlsl.former_name(*symbol) {
                    { button("link", None, keep.reform(|_| String::new()), shown(&format!("Call it {former} again"))) }
                }
            </>
        };
    };
    let (for_input, for_keys, submitted) = (typed.setter(), typed.setter(), text.clone());
    let oninput =
        move |event: InputEvent| for_input.set(Some(Some(event.target_unchecked_into::<HtmlInputElement>().value())));
    let accept = keep.reform(move |()| submitted.clone());
    let on_enter = accept.clone();
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Escape" => for_keys.set(Some(None)),
        "Enter" if !event.is_composing() => {
            // The button that takes the focus is not pressed by the same key.
            event.prevent_default();
            on_enter.emit(());
        }
        _ => {}
    };
    let safe = hlsl.rename(*symbol, &text).map(|found| found.1).filter(|safe| !safe.is_empty() && safe != text.trim());
    html! {
        <span class="toolbar">
            <input ref={control} aria-label="New name" spellcheck="false" autocapitalize="off" maxlength="200" value={text} {oninput} {onkeydown} />
            { button("chip", None, accept.reform(|_| ()), "Rename".into()) }
            if let Some(safe) = safe { <span class="quiet">{ "It will be " }<code>{ safe }</code></span> }
        </span>
    }
}
