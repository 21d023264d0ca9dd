//! The page's address: the query says what to open, and the fragment what to show.

use dxlens::view::desk::Desk;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Location, Url, UrlSearchParams};
use yew::prelude::*;

use super::{
    host::{listen, window},
    state::{Action, Link, Store, now},
};
use crate::later::sleep;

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

/// The fragment. The entries of the history that this tab has written are marked.
pub fn link() -> Link {
    let state = window().history().and_then(|history| history.state());
    Link { text: fragment(), is_own: state == Ok(JsValue::TRUE) }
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

fn write(desk: &Desk, is_step: bool) {
    let link = format!("#{}", desk.link_with_source().unwrap_or_else(|| desk.link()));
    let (Ok(history), old) = (window().history(), self::link()) else { return };
    if link != old.text || !old.is_own {
        let is_step = is_step && link != old.text;
        let change =
            if is_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        // Browsers limit how often this may be done. The view is right either way.
        let _ = change(&history, &JsValue::TRUE, "", Some(&link));
    }
}

/// Keeps the fragment and the desk equal. An iframe adds nothing to its host's history.
#[hook]
pub fn use_fragment(store: &Store, embedded: bool) {
    /// Safari takes 100 changes in 30 seconds.
    const TYPING_PAUSE_MS: i32 = 350;
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| listen("popstate", move |_| dispatcher.dispatch(Action::Follow(link(), now()))));
    // What has been typed since the fragment was written.
    let waiting = use_mut_ref(|| None);
    let (desk, is_typing, is_step) = (store.desk.clone(), store.is_typing, store.is_step && !embedded);
    let is_blank = desk.route == Default::default() && desk.gone.is_none();
    let sources = Vec::from_iter(desk.workspace.drafts().map(|own| own.0.clone()));
    use_effect_with((desk.link(), sources, store.fetching), move |&(_, _, fetching)| {
        // An iframe keeps the empty fragment that says that it has tabs.
        if fetching || fragment().is_empty() && (is_blank || embedded) {
        } else if !is_typing {
            waiting.take().filter(|_| is_step).inspect(|typed: &std::rc::Rc<Desk>| write(typed, false));
            write(&desk, is_step);
        } else if waiting.replace(Some(desk)).is_none() {
            spawn_local(async move {
                sleep(TYPING_PAUSE_MS).await;
                waiting.take().inspect(|typed| write(typed, false));
            });
        }
    });
}
