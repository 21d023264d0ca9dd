//! A long text in rows, and which part of it the reader has selected.
//!
//! The browser knows only the rows that are drawn. So a list keeps the rows in which a selection starts and ends, and a
//! copy takes what lies between them from the text itself.

use std::{borrow::Cow, ops::Range, rc::Rc};

use dxlens::listing::printable;
use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{AbstractRange, ClipboardEvent, Element, Node, Selection, ShadowRoot};
use yew::prelude::*;

/// This many bytes of a line are drawn. One line can hold a whole source file.
const LONGEST_LINE: usize = 2000;

/// Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Text {
    whole: Rc<str>,
    /// Where each line starts.
    starts: Rc<[usize]>,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.whole, &other.whole)
    }
}

/// Text as a row shows it. Tabs stay, and whatever else is not printable is an escape.
fn drawn(text: &str) -> Cow<'_, str> {
    if text.contains('\t') {
        text.split('\t').map(printable).collect::<Vec<_>>().join("\t").into()
    } else {
        printable(text)
    }
}

impl Text {
    pub fn new(text: &str) -> Self {
        let start = |next: &mut usize, line: &str| Some(std::mem::replace(next, *next + line.len()));
        Self { whole: text.into(), starts: text.split_inclusive('\n').scan(0, start).collect() }
    }

    pub fn whole(&self) -> AttrValue {
        self.whole.clone().into()
    }

    pub fn rows(&self) -> usize {
        self.starts.len()
    }

    /// A line without its ending.
    pub fn line(&self, row: usize) -> &str {
        self.starts.get(row).and_then(|&start| self.whole[start..].lines().next()).unwrap_or_default()
    }

    /// Draws a line from its `pieces`, each of which `wrap` puts in an element. `sought` is marked, in any letter case.
    /// Of a line that is too long, the part around the first mark is drawn.
    pub fn draw<'a, K>(
        &self,
        row: usize,
        pieces: impl Iterator<Item = (K, &'a str)>,
        sought: &str,
        wrap: impl Fn(K, Html) -> Html,
    ) -> Html {
        let line = self.line(row);
        let (lower, sought) =
            (if sought.is_empty() { String::new() } else { line.to_ascii_lowercase() }, sought.to_ascii_lowercase());
        let found = lower.match_indices(&sought).take(if sought.is_empty() { 0 } else { LONGEST_LINE });
        let marks: Vec<Range<usize>> = found.map(|(at, text)| at..at + text.len()).collect();
        let from =
            marks.first().filter(|mark| mark.end > LONGEST_LINE).map_or(0, |mark| mark.start.saturating_sub(200));
        let shown = line.floor_char_boundary(from)..line.floor_char_boundary(from + LONGEST_LINE);

        let plain = |range: Range<usize>| Html::from(drawn(line.get(range).unwrap_or_default()).into_owned());
        let (mut next, mut children) = (0, Vec::new());
        for (kind, piece) in pieces {
            let (mut at, end) = (next.max(shown.start), (next + piece.len()).min(shown.end));
            next += piece.len();
            if at < end {
                let mut parts = Vec::new();
                let later = marks.iter().skip(marks.partition_point(|mark| mark.end <= at));
                for mark in later.take_while(|mark| mark.start < end) {
                    let marked = mark.start.max(at)..mark.end.min(end);
                    parts.extend([plain(at..marked.start), html! { <mark>{ plain(marked.clone()) }</mark> }]);
                    at = marked.end;
                }
                parts.push(plain(at..end));
                children.push(wrap(kind, parts.into_iter().collect()));
            }
            if next >= shown.end {
                break;
            }
        }
        let class = classes!((shown.start > 0).then_some("cut-start"), (shown.end < line.len()).then_some("cut-end"));
        html! {
            <code {class} data-row={row.to_string()} data-from={shown.start.to_string()}>
                { for children }
                if line.is_empty() { <br /> }
            </code>
        }
    }

    /// The offset in the text of a point in one of the list's rows.
    fn offset(&self, list: &Element, point: &Point) -> Option<usize> {
        let code = code_at(list, point)?;
        let (row, from) = (number(&code, "data-row")?, number(&code, "data-from")?);
        // A point before the text collapses the range, and one after it takes in more than the text.
        let before = web_sys::Range::new().ok()?;
        before.set_start(&code, 0).and_then(|()| before.set_end(&point.0, point.1)).ok()?;
        let (mut left, line) = (before.to_string().length() as usize, self.line(row));
        let column = if left == 0 {
            0
        } else if left >= code.text_content()?.encode_utf16().count() {
            line.len()
        } else {
            let is_reached = |&(_, character): &(usize, char)| {
                let width = drawn(character.encode_utf8(&mut [0; 4])).encode_utf16().count();
                left.checked_sub(width).map(|rest| left = rest).is_none()
            };
            line.get(from..)?.char_indices().find(is_reached).map_or(line.len(), |found| from + found.0)
        };
        Some(self.starts.get(row)? + column)
    }

    /// What is selected in `list`. A selection that goes on outside it ends with the rows on screen.
    fn selected(&self, list: &Element) -> Option<&str> {
        let ends = ends(list)?;
        let [start, end] = [0, 1].map(|side| self.offset(list, &ends[side]));
        start.or(end)?;
        let at_edge = |height: f64, is_end| self.offset(list, &point_at(list, height, is_end)?);
        let (start, end) = (start.or_else(|| at_edge(f64::MIN, false))?, end.or_else(|| at_edge(f64::MAX, true))?);
        let last = self.starts.last()? + self.line(self.rows() - 1).len();
        // All of the text includes its last line's ending.
        self.whole
            .get(start..if (start, end) == (0, last) { self.whole.len() } else { end })
            .filter(|text| !text.is_empty())
    }

    /// Puts the selected text on the clipboard, if it is this list's.
    pub(super) fn copy(&self, list: &Element, event: &ClipboardEvent) -> Option<()> {
        target_outside_fields(event)?;
        event.clipboard_data()?.set_data("text/plain", self.selected(list)?).ok().map(|()| event.prevent_default())
    }
}

/// The element that an event is for, unless that is a field, which has a selection of its own.
pub(super) fn target_outside_fields(event: &Event) -> Option<Element> {
    let node: Node = event.composed_path().get(0).dyn_into().ok()?;
    let target = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    (target.matches("input:not([type=checkbox]), textarea") == Ok(false)).then_some(target)
}

/// A node, and an offset in it.
type Point = (Node, u32);

fn number(code: &Element, attribute: &str) -> Option<usize> {
    code.get_attribute(attribute)?.parse().ok()
}

/// The text of the row of `list` that a point is in.
fn code_at(list: &Element, (node, _): &Point) -> Option<Element> {
    let element = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    element.closest(".rows > *").ok()?.filter(|row| list.contains(Some(row)))?.query_selector("code").ok()?
}

fn edge(code: Element, is_end: bool) -> Point {
    let offset = if is_end { code.child_nodes().length() } else { 0 };
    (code.into(), offset)
}

/// The start or the end of the row on screen that is nearest to a height in the window.
fn point_at(list: &Element, height: f64, is_end: bool) -> Option<Point> {
    let top = list.get_bounding_client_rect().top();
    let height = height.max(top + 2.0).min(top + f64::from(list.client_height()) - 2.0);
    let all = list.query_selector_all(".rows code").ok()?;
    let codes = (0..all.length()).filter_map(|at| all.get(at)?.dyn_into::<Element>().ok());
    Some(edge(codes.take_while(|code| code.get_bounding_client_rect().top() <= height).last()?, is_end))
}

fn method(object: &JsValue, name: &str) -> Option<Function> {
    Reflect::get(object, &name.into()).ok()?.dyn_into().ok()
}

/// The selection as `list` sees it. In Chromium, a shadow root has its own.
fn selection(list: &Element) -> Option<Selection> {
    let root = list.get_root_node();
    let own = method(&root, "getSelection").and_then(|get| get.call0(&root).ok()?.dyn_into().ok());
    own.or_else(|| web_sys::window()?.get_selection().ok()?)
}

/// Where the selection starts and ends. Firefox makes several ranges of one that passes over line numbers.
fn ends(list: &Element) -> Option<[Point; 2]> {
    let (selection, root) = (selection(list)?, list.get_root_node());
    let ranges: Vec<AbstractRange> =
        (0..selection.range_count()).filter_map(|at| selection.get_range_at(at).ok()).map(Into::into).collect();
    let of = |first: &AbstractRange, last: &AbstractRange| {
        [(first.start_container(), first.start_offset()), (last.end_container(), last.end_offset())]
    };
    let plain = ranges.first().zip(ranges.last()).map(|(first, last)| of(first, last));
    // Safari looks into a shadow root only when it is given that root.
    let composed = || {
        let (get, options) = (method(&selection, "getComposedRanges")?, Object::new());
        Reflect::set(&options, &"shadowRoots".into(), &Array::of1(root.dyn_ref::<ShadowRoot>()?)).ok()?;
        let ranges = get.call1(&selection, &options).or_else(|_| get.call1(&selection, &root)).ok()?;
        let range: AbstractRange = ranges.unchecked_into::<Array>().get(0).dyn_into().ok()?;
        Some(of(&range, &range))
    };
    plain.filter(|ends| ends.iter().any(|end| root.contains(Some(&end.0)))).or_else(composed)
}

/// The rows of `list` in which the selection starts and ends.
pub(super) fn end_rows(list: &Element) -> [Option<usize>; 2] {
    ends(list).map(|ends| ends.map(|end| number(&code_at(list, &end)?, "data-row"))).unwrap_or_default()
}

/// Selects from the first row that is drawn to the last.
pub(super) fn select_all(list: &Element) -> Option<()> {
    let code = |which: &str| list.query_selector(&format!(".rows > :{which}-child > code")).ok()?;
    let (start, end) = (edge(code("first")?, false), edge(code("last")?, true));
    selection(list)?.set_base_and_extent(&start.0, start.1, &end.0, end.1).ok()
}

/// A drag that began in `list` and is let go outside it ends at the nearest row on screen, and not in the page.
pub(super) fn end_drag(list: &Element, event: &MouseEvent) -> Option<()> {
    let (place, x, y) = (list.get_bounding_client_rect(), f64::from(event.client_x()), f64::from(event.client_y()));
    let (selection, ends) = (selection(list)?, ends(list)?);
    let [start, end] = ends.clone().map(|end| Some(end).filter(|end| code_at(list, end).is_some()));
    let is_inside = (place.left()..place.right()).contains(&x) && (place.top()..place.bottom()).contains(&y);
    if is_inside && start.is_some() && end.is_some() {
        return None;
    }
    let is_backward = Reflect::get(&selection, &"direction".into()).is_ok_and(|direction| direction == "backward");
    let anchor = if is_backward { end.or(start) } else { start.or(end) }?;
    let focus = point_at(list, y, y >= place.bottom() || y >= place.top() && x >= place.left() + place.width() / 2.0)?;
    selection.set_base_and_extent(&anchor.0, anchor.1, &focus.0, focus.1).ok()
}

/// Whether a click ended a selection of text in a row, and so is not meant for the button under it.
pub fn is_selecting(event: &MouseEvent) -> bool {
    let target = event.target_dyn_into::<Element>().filter(|_| event.detail() > 0);
    let ends = target.and_then(|target| Some((ends(&target)?, target.closest("code").ok()??)));
    event.shift_key()
        || ends.is_some_and(|([start, end], code)| {
            start != end && code.contains(Some(&start.0)) && code.contains(Some(&end.0))
        })
}
