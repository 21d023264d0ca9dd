//! A labelled list to choose from.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::widgets::shown;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: String,
    /// Each is a value and its text.
    pub options: Vec<(String, String)>,
    pub value: String,
    pub choose: Callback<String>,
}

#[component]
pub fn Select(Props { label, options, value, choose }: &Props) -> Html {
    let list = use_node_ref();
    // A list that the user has touched ignores `selected`.
    let (node, chosen) = (list.clone(), value.clone());
    use_effect(move || node.cast::<HtmlSelectElement>().into_iter().for_each(|list| list.set_value(&chosen)));
    let lost = options.iter().all(|own| own.0 != *value).then(|| (value.clone(), format!("{value} (not found)")));
    let option = |(value, text): &(String, String)| html! { <option value={value.clone()}>{ shown(text) }</option> };
    let onchange = choose.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <label>
            <span class="quiet">{ shown(label) }</span>
            <select ref={list} aria-label={label.clone()} {onchange}>{ for options.iter().chain(&lost).map(option) }</select>
        </label>
    }
}
