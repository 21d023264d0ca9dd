//! A scrolling list that draws only the rows on screen.

use web_sys::HtmlElement;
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
    html! {
        <div ref={list} class="virtual" role="group" tabindex="0" aria-label={props.label.clone()} {onscroll}>
            <div ref={spacer}>
                <div class="rows" data-css={css}>
                    { for (start..end).map(|index| html! { <key={index}>{ props.row.emit(index) }</> }) }
                </div>
            </div>
        </div>
    }
}
