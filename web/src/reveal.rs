//! Scrolls the page to what answers a click or a link.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// The pixels kept free around an answer.
const GAP: f64 = 8.0;
/// What stands for the selection, the best first.
const SELECTED: [&str; 5] = [
    ".stack [aria-pressed=true]:focus",
    "tr.selected:has(+ .expansion)",
    ".cell[aria-pressed=true]",
    "tr.selected",
    ".stack > .toolbar > [aria-pressed=true]",
];

/// What may be scrolled.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Whatever holds the view, up to the page that embeds it.
    Everything,
    /// An iframe's own window, and not its host's.
    OwnWindow,
}

fn find(root: &Element, selector: &str) -> Option<HtmlElement> {
    Some(root.query_selector(selector).ok()??.unchecked_into())
}

/// Brings the answer under `root` on screen, once it is drawn.
pub fn answer(root: Element, reach: Reach) {
    crate::later::before_paint(move || {
        // The answer to a tab is its view, whatever is still selected.
        if !root.is_connected() || find(&root, "[role=tab]:focus").is_some() {
        } else if find(&root, "[aria-busy=true]:is(.virtual, .empty)").is_some() {
            answer(root, reach);
        } else {
            scroll(&root, reach);
        }
    });
}

fn scroll(root: &Element, reach: Reach) {
    #[cfg(feature = "full")]
    if lists::would_hide_editor(root) || lists::scroll(root, reach).is_some() {
        return;
    }
    let details = find(root, ".details");
    if let Some(selected) = SELECTED.iter().find_map(|selector| find(root, selector)) {
        // The details follow it, or stick to the window's lower edge.
        let below = details.as_ref().map_or(0, HtmlElement::offset_height);
        bring(&selected, f64::from(below) + 3.0 * GAP, reach);
    }
    details.inspect(|details| bring(details, 0.0, reach));
}

/// Scrolls as little as shows `element`, and `below` more pixels.
fn bring(element: &HtmlElement, below: f64, reach: Reach) {
    #[cfg(feature = "full")]
    if reach == Reach::OwnWindow {
        return lists::scroll_window(element, below);
    }
    let _ = (reach, element.style().set_property("scroll-margin-bottom", &format!("{}px", below as i32)));
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// What only the app and the heavy views need.
#[cfg(feature = "full")]
mod lists {
    use super::*;

    fn window_height() -> f64 {
        web_sys::window().and_then(|window| window.inner_height().ok()?.as_f64()).unwrap_or(0.0)
    }

    /// Whether the reader is typing in an editor that would scroll away. In a wide app, the views scroll by themselves.
    pub fn would_hide_editor(root: &Element) -> bool {
        let overflow =
            |views| web_sys::window()?.get_computed_style(views).ok()??.get_property_value("overflow-y").ok();
        let views = find(root, ".editor:focus-within + .results");
        views.as_ref().is_some_and(|views| overflow(views).as_deref() != Some("auto"))
    }

    pub fn scroll_window(element: &HtmlElement, below: f64) {
        let place = element.get_bounding_client_rect();
        let distance = (place.bottom() + below - window_height()).max(0.0).min(place.top());
        web_sys::window().inspect(|window| window.scroll_by_with_x_and_y(0.0, distance));
    }

    /// Keeps answers from under the app's notices, and gives the height that those cover.
    fn avoid_notices(root: &Element) -> Option<f64> {
        let main = root.closest("main").ok()??;
        let covered = find(&main, ".notices").map_or(0.0, |notices| f64::from(notices.offset_height()) + 2.0 * GAP);
        let page: HtmlElement = main.owner_document()?.document_element()?.unchecked_into();
        page.style().set_property("scroll-padding-top", &format!("{covered}px")).ok().map(|()| covered)
    }

    /// Shows the current row of a long list, if there is one. It comes with its card, for the rows around it.
    pub fn scroll(root: &Element, reach: Reach) -> Option<()> {
        let covered = avoid_notices(root).unwrap_or(0.0);
        let is_on_screen = |row: &HtmlElement| {
            let place = row.get_bounding_client_rect();
            place.top() >= covered && place.bottom() <= window_height()
        };
        let answers =
            ["[data-title=HLSL] .current", "[data-title=Listing] .current", ".virtual .current", ".toolbar.lit"];
        let row = answers.iter().find_map(|selector| find(root, selector))?;
        // A record and its bytes answer alike.
        if find(root, ".hex .current").as_ref().is_some_and(is_on_screen) {
            return Some(());
        }
        if !is_on_screen(&row) {
            bring(row.closest(".card").ok()??.unchecked_ref(), GAP, reach);
        }
        bring(&row, 0.0, reach);
        Some(())
    }
}
