//! A scrolling list that draws only the rows on screen.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// The height of a row in pixels, as `.virtual .rows > *` has it.
const ROW: f64 = 20.0;
/// Browsers cannot scroll much further. A longer list moves more than a pixel for each pixel scrolled.
const MOST_PIXELS: f64 = 8e6;
/// Rows drawn above and below the visible ones.
const MARGIN: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub rows: usize,
    /// Draws one row, as one element.
    pub row: Callback<usize, Html>,
    /// A row to bring into view whenever this changes.
    #[prop_or_default]
    pub reveal: Option<usize>,
    pub label: AttrValue,
}

/// How far the list is scrolled, and how much of it shows.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    top: f64,
    height: f64,
}

impl Window {
    fn of(list: &HtmlElement) -> Self {
        Self { top: list.scroll_top().into(), height: list.client_height().into() }
    }

    /// Pixels of rows for each pixel scrolled.
    fn scale(self, rows: usize) -> f64 {
        ((rows as f64 * ROW - self.height) / (MOST_PIXELS - self.height)).max(1.0)
    }

    /// The row at the top edge, with its fraction.
    fn first(self, rows: usize) -> f64 {
        self.top * self.scale(rows) / ROW
    }
}

/// What Tab stops at in a row.
fn stops(row: &Element) -> Vec<HtmlElement> {
    let found = row.query_selector_all(":is(button, input):not(:disabled, [tabindex='-1'])");
    found.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)?.dyn_into().ok())).collect()
}

/// Tab goes through one row and on to what follows the list, which may have 200,000. The arrows change the row.
fn move_focus(list: &HtmlElement, top_row: usize, event: &KeyboardEvent) -> Option<()> {
    let (focused, find) =
        (event.target_dyn_into::<HtmlElement>()?, |selector: &str| list.query_selector(selector).ok()?);
    let row = focused.closest(".rows > *").ok()?;
    let own = row.as_ref().map(stops).unwrap_or_default();
    let position = own.iter().position(|stop| *stop == focused).unwrap_or(0);
    let next = match (event.key().as_str(), event.shift_key(), row) {
        ("Tab", false, None) => {
            find(".rows > .current").or_else(|| find(&format!(".rows > :nth-child({})", top_row + 1)))?
        }
        // The browser then takes the step itself.
        ("Tab", false, Some(_)) if position + 1 >= own.len() => {
            return find(".exit")?.dyn_ref::<HtmlElement>()?.focus().ok();
        }
        ("Tab", true, Some(_)) if position == 0 => return list.focus().ok().map(|()| event.prevent_default()),
        ("ArrowDown", _, Some(row)) => row.next_element_sibling()?,
        ("ArrowUp", _, Some(row)) => row.previous_element_sibling()?,
        // The focused row is about to scroll out, and to be removed.
        ("Home" | "End" | "PageUp" | "PageDown", _, Some(_)) => return list.focus().ok(),
        _ => return None,
    };
    let stops = stops(&next);
    stops.get(position).or(stops.last())?.focus().ok().map(|()| event.prevent_default())
}

#[component]
pub fn VirtualList(props: &Props) -> Html {
    let &Props { rows, reveal, .. } = props;
    let (list, spacer) = (use_node_ref(), use_node_ref());
    let window = use_state_eq(|| Window { top: 0.0, height: 800.0 });
    {
        let (list, spacer, window) = (list.clone(), spacer.clone(), window.setter());
        use_effect_with((rows, reveal), move |_| {
            let (Some(list), Some(spacer)) = (list.cast::<HtmlElement>(), spacer.cast::<HtmlElement>()) else { return };
            // Set here, and not through `data-css`, because scrolling needs it at once.
            let _ = spacer.style().set_property("height", &format!("{}px", (rows as f64 * ROW).min(MOST_PIXELS)));
            let now = Window::of(&list);
            let (first, visible) = (now.first(rows), now.height / ROW);
            if let Some(row) = reveal.map(|row| row as f64).filter(|&row| row < first || row + 1.0 > first + visible) {
                list.set_scroll_top(((row - visible / 3.0) * ROW / now.scale(rows)).round() as _);
            }
            window.set(Window::of(&list));
        });
    }
    let first = window.first(rows);
    let end = (first as usize + (window.height.max(800.0) / ROW) as usize + MARGIN).min(rows);
    let start = (first as usize).saturating_sub(MARGIN).min(end);
    let css = format!("top:{}px", (window.top - (first - start as f64) * ROW).round());
    let onscroll = move |event: Event| window.set(Window::of(&event.target_unchecked_into()));
    let (own, top_row) = (list.clone(), (first.ceil() as usize).saturating_sub(start));
    let onkeydown = move |event: KeyboardEvent| {
        own.cast().and_then(|list| move_focus(&list, top_row, &event));
    };
    html! {
        <div ref={list} class="virtual" role="group" tabindex="0" aria-label={props.label.clone()} {onscroll} {onkeydown}>
            <div ref={spacer}>
                <div class="rows" data-css={css}>
                    { for (start..end).map(|index| html! { <key={index}>{ props.row.emit(index) }</> }) }
                </div>
            </div>
            <span class="exit" tabindex="-1" />
        </div>
    }
}
