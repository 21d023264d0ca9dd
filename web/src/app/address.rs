//! The page's address: the query says what to open, and the fragment what to show.

use wasm_bindgen::JsValue;
use web_sys::{Location, Url, UrlSearchParams};
use yew::prelude::*;

use super::{Store, state::Action, window};
use crate::route::Route;

fn location() -> Location {
    window().location()
}

fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()
}

pub fn parameter(name: &str) -> Option<String> {
    query()?.get(name)
}

/// The URLs of `?src=`.
pub fn sources() -> Vec<String> {
    query().iter().flat_map(|query| query.get_all("src")).filter_map(|url| url.as_string()).collect()
}

pub fn fragment() -> String {
    location().hash().unwrap_or_default()
}

/// A URL relative to the page, if it is a well-formed http or https one.
pub fn web_url(relative: &str) -> Option<Url> {
    let url = Url::new_with_base(relative, &location().href().ok()?).ok()?;
    matches!(url.protocol().as_str(), "http:" | "https:").then_some(url)
}

/// Keeps the fragment and the route equal. An iframe adds nothing to its host's history.
#[hook]
pub fn use_fragment(store: &Store, embedded: bool) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        super::host::listen("popstate", move |_| dispatcher.dispatch(Action::Navigate(Route::from_link(&fragment()))));
    });
    use_effect_with(store.route, move |route| {
        if Route::from_link(&fragment()) != *route
            && let Ok(history) = window().history()
        {
            let link = format!("#{}", route.link());
            let change =
                if embedded { web_sys::History::replace_state_with_url } else { web_sys::History::push_state_with_url };
            // Browsers limit how often this may be done. The view is right either way.
            let _ = change(&history, &JsValue::NULL, "", Some(&link));
        }
    });
}
