//! A scrolling list that draws only the rows on screen.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::text::{self, Text};

/// The height of a row in pixels, as `.virtual .rows > *` has it.
const ROW: f64 = 20.0;
/// Browsers cannot scroll much further. A longer list moves more than a pixel for each pixel scrolled.
const MOST_PIXELS: f64 = 8e6;
/// Rows drawn above and below the visible ones.
const MARGIN: usize = 8;
/// A row that is kept for the selection lies at most this many rows from the others.
const FARTHEST: usize = 1000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub rows: usize,
    /// Draws one row, as one element.
    pub row: Callback<usize, Html>,
    /// A row to bring into view whenever this changes.
    #[prop_or_default]
    pub reveal: Option<usize>,
    /// What the row is revealed for. The same row is brought back when this changes.
    #[prop_or_default]
    pub cause: AttrValue,
    /// What the rows are the lines of, each drawn by [`Text::draw`]. It is selected and copied as if all were there.
    #[prop_or_default]
    pub text: Option<Text>,
    pub label: AttrValue,
}

/// How far the list is scrolled, and how much of it shows.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    top: f64,
    height: f64,
    /// The rows in which the selection starts and ends, which stay when they scroll out.
    kept: [Option<usize>; 2],
}

impl Window {
    fn of(list: &HtmlElement) -> Self {
        Self { top: list.scroll_top().into(), height: list.client_height().into(), kept: text::end_rows(list) }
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

/// Scrolls sideways to what is marked in the current row, or else to its start.
fn reveal_mark(list: &HtmlElement) -> Option<()> {
    let row = list.query_selector(".rows > .current").ok()??;
    let find = |selector: &str| row.query_selector(selector).ok()?;
    let left = list.get_bounding_client_rect().left();
    // What stands beside the row covers its end.
    let width = f64::from(list.client_width() - find(".aside").map_or(0, |aside| aside.client_width()));
    let Some(mark) = find(".marked:focus").or_else(|| find("mark, .marked")) else {
        return find(".gutter").map(|_| list.set_scroll_left(0));
    };
    // A match that spans several words is several marks.
    let (place, marks) = (mark.get_bounding_client_rect(), row.query_selector_all("mark").ok()?);
    let places =
        (0..marks.length()).filter_map(|at| Some(marks.get(at)?.dyn_ref::<Element>()?.get_bounding_client_rect()));
    let end = places.fold(place.right(), |end, next| if next.left() < end + 1.0 { next.right() } else { end });
    if place.left() < left || end > left + width {
        let (start, length) = (place.left() - left + f64::from(list.scroll_left()), end - place.left());
        let before = ((width - length) / 2.0).max(0.0);
        list.set_scroll_left(if start + length < width { 0 } else { (start - before) as _ });
    }
    Some(())
}

/// Whether a key selects all of `list`: Ctrl+A in it, or anywhere around the view's first text but in a field.
fn selects_all(list: &Element, event: &KeyboardEvent) -> Option<bool> {
    // On a keyboard without Latin letters, the key in A's place counts.
    let is_a = event.key().eq_ignore_ascii_case("a") || !event.key().is_ascii() && event.code() == "KeyA";
    let is_chord = is_a && (event.ctrl_key() || event.meta_key()) && !event.shift_key() && !event.alt_key();
    let target = text::target_outside_fields(event).filter(|_| is_chord)?;
    let first = || list.closest("main, .stack").ok()??.query_selector(".virtual:has(code)").ok()?;
    let chosen = target.closest(".virtual").ok()?.or_else(first)?;
    // The keys of a page that embeds the view stay its own.
    Some(chosen == *list && target.get_root_node() == list.get_root_node())
}

/// Keys, copying and dragging are heard on the document, since the focus and a selection can be outside the list.
fn listen(list: HtmlElement, text: Text, wants_all: UseStateSetter<bool>) -> Option<[EventListener; 4]> {
    let (document, is_dragging) = (list.owner_document()?, std::rc::Rc::new(std::cell::Cell::new(false)));
    let (for_copy, for_drag, has_begun) = (list.clone(), list.clone(), is_dragging.clone());
    let (for_keys, options) = (list.clone(), EventListenerOptions::enable_prevent_default());
    Some([
        EventListener::new_with_options(&document, "keydown", options, move |event| {
            if event.dyn_ref().and_then(|event| selects_all(&for_keys, event)) == Some(true) {
                event.prevent_default();
                wants_all.set(true);
            }
        }),
        EventListener::new_with_options(&document, "copy", options, move |event| {
            text.copy(&for_copy, event.unchecked_ref());
        }),
        EventListener::new(&list, "mousedown", move |event| {
            let in_text = event.target().and_then(|target| target.unchecked_into::<Element>().closest("code").ok()?);
            has_begun.set(in_text.is_some() && event.unchecked_ref::<MouseEvent>().button() == 0);
        }),
        EventListener::new(&document, "mouseup", move |event| {
            if is_dragging.take() {
                text::end_drag(&for_drag, event.unchecked_ref());
            }
        }),
    ])
}

#[component]
pub fn VirtualList(props: &Props) -> Html {
    let &Props { rows, reveal, .. } = props;
    let (list, spacer) = (use_node_ref(), use_node_ref());
    let window = use_state_eq(|| Window { top: 0.0, height: 800.0, kept: [None; 2] });
    // The list is busy from when it is asked for a row until it has drawn that.
    let (asked, answered) = ((rows, reveal, props.cause.clone()), use_state_eq(|| None));
    let is_busy = answered.as_ref() != Some(&asked);
    {
        let (list, spacer, window, answered) = (list.clone(), spacer.clone(), window.setter(), answered.setter());
        use_effect_with(asked, move |asked| {
            let (Some(list), Some(spacer)) = (list.cast::<HtmlElement>(), spacer.cast::<HtmlElement>()) else { return };
            // Set here, and not through `data-css`, because scrolling needs it at once.
            let _ = spacer.style().set_property("height", &format!("{}px", (rows as f64 * ROW).min(MOST_PIXELS)));
            let now = Window::of(&list);
            let (first, visible) = (now.first(rows), now.height / ROW);
            if let Some(row) = reveal.map(|row| row as f64).filter(|&row| row < first || row + 1.0 > first + visible) {
                list.set_scroll_top(((row - visible / 3.0) * ROW / now.scale(rows)).round() as _);
            }
            window.set(Window::of(&list));
            answered.set(Some(asked.clone()));
        });
    }
    let own = list.clone();
    use_effect_with((*answered).clone(), move |_| {
        own.cast().and_then(|list| reveal_mark(&list));
    });
    // Selecting all waits for the first and the last row to be drawn.
    let wants_all = use_state_eq(|| false);
    let (own, ask) = (list.clone(), wants_all.setter());
    use_effect_with(props.text.clone(), move |text| {
        let listeners = own.cast().zip(text.clone()).and_then(|(list, text)| listen(list, text, ask));
        move || drop(listeners)
    });
    let (own, done, moved) = (list.clone(), wants_all.setter(), window.setter());
    use_effect_with(*wants_all, move |&wants_all| {
        if let Some(list) = own.cast::<HtmlElement>().filter(|_| wants_all) {
            text::select_all(&list);
            moved.set(Window::of(&list));
            done.set(false);
        }
    });

    let first = window.first(rows);
    let end = (first as usize + (window.height.max(800.0) / ROW) as usize + MARGIN).min(rows);
    let start = (first as usize).saturating_sub(MARGIN).min(end);
    let kept = if *wants_all { [Some(0), rows.checked_sub(1)] } else { window.kept };
    let mut drawn: Vec<usize> = kept.into_iter().flatten().filter(|&row| row < rows).chain(start..end).collect();
    drawn.sort_unstable();
    drawn.dedup();
    let (mut children, mut above, mut top_row) = (Vec::new(), 0, 0);
    for (at, &index) in drawn.iter().enumerate() {
        if index <= first.ceil() as usize {
            top_row = children.len();
        }
        children.push(html! { <key={index}>{ props.row.emit(index) }</> });
        let gap = drawn.get(at + 1).map_or(0, |next| (next - index - 1).min(FARTHEST));
        if gap > 0 {
            children.push(
                html! { <span key={format!("after {index}")} data-css={format!("height:{}px", gap as f64 * ROW)} /> },
            );
        }
        above += if index < start { 1 + gap } else { 0 };
    }
    let css = format!("top:{}px", (window.top - (first - start as f64 + above as f64) * ROW).round());
    let onscroll = move |event: Event| window.set(Window::of(&event.target_unchecked_into()));
    let own = list.clone();
    let onkeydown = move |event: KeyboardEvent| {
        own.cast().and_then(|list| move_focus(&list, top_row, &event));
    };
    html! {
        <div ref={list} class="virtual" role="group" tabindex="0" aria-label={props.label.clone()} aria-busy={is_busy.then_some("true")} {onscroll} {onkeydown}>
            <div ref={spacer}>
                <div class="rows" data-css={css}>{ for children }</div>
            </div>
            <span class="exit" tabindex="-1" />
        </div>
    }
}
