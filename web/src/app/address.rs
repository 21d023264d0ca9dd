//! The page's address: the query says what to open, and the fragment what to show.

use wasm_bindgen::JsValue;
use web_sys::{Location, Url, UrlSearchParams};
use yew::prelude::*;

use super::{
    host::{listen, window},
    state::{Action, Store, now},
};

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

/// The path by which the workspace knows a fetched file. The page's own host goes unsaid.
pub fn path_of(url: &Url) -> String {
    let host = Some(url.host()).filter(|host| location().host().as_ref() != Ok(host)).unwrap_or_default();
    let path = js_sys::decode_uri_component(&url.pathname()).map_or_else(|_| url.pathname(), String::from);
    [host, path, url.search()].concat()
}

/// Keeps the fragment and the desk equal. An iframe adds nothing to its host's history.
#[hook]
pub fn use_fragment(store: &Store, embedded: bool) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| listen("popstate", move |_| dispatcher.dispatch(Action::Follow(fragment(), now()))));
    let is_step = store.is_step && !embedded;
    let is_blank = store.desk.route == Default::default() && store.desk.gone.is_none();
    use_effect_with((store.desk.link(), store.fetching), move |(link, fetching)| {
        let link = format!("#{link}");
        // An iframe keeps the empty fragment that says that it has tabs.
        let may_stay = fragment().is_empty() && (is_blank || embedded);
        if !fetching
            && !may_stay
            && link != fragment()
            && let Ok(history) = window().history()
        {
            let change =
                if is_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
            // Browsers limit how often this may be done. The view is right either way.
            let _ = change(&history, &JsValue::NULL, "", Some(&link));
        }
    });
}
