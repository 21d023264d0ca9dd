//! The shader's bytes.

use std::ops::Range;

use dxlens::view::shape::Target;
use dxlens::workspace::Build;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::widgets::VirtualList;

const WIDTH: usize = 16;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Build,
    /// The bytes of the part on show. Others are dimmed.
    pub part: Range<usize>,
    pub marked: Range<usize>,
    /// The byte to keep in view.
    pub at: usize,
    pub select: Callback<Target>,
}

/// An offset as people type it: decimal, or hexadecimal after `0x`, or as the gutter spells it.
fn parse_offset(text: &str) -> Option<usize> {
    let text = text.trim().trim_end_matches(':').to_ascii_lowercase();
    let digits = text.strip_prefix("0x").or(text.strip_suffix('h')).unwrap_or(&text);
    let is_decimal = !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    usize::from_str_radix(digits, if is_decimal { 10 } else { 16 }).ok()
}

#[component]
pub fn HexPane(props: &Props) -> Html {
    let size = props.document.bytes().len();
    let (document, part, marked) = (props.document.clone(), props.part.clone(), props.marked.clone());
    // Every offset in the gutter starts with a zero, which tells it from a decimal number.
    let digits = (format!("{size:x}").len() + 1).max(7);
    let row = Callback::from(move |row: usize| {
        let span = |column: usize, as_text: bool| {
            let offset = row * WIDTH + column;
            let byte = document.bytes().get(offset).copied();
            let text = match (byte, as_text) {
                (Some(byte), false) => format!("{byte:02x}"),
                (Some(byte), true) => char::from(if byte.is_ascii_graphic() { byte } else { b'.' }).into(),
                (None, _) => if as_text { " " } else { "  " }.into(),
            };
            let state = if marked.contains(&offset) && marked != part {
                "current"
            } else if part.contains(&offset) {
                ""
            } else {
                "outside"
            };
            html! { <span class={classes!((!as_text).then_some("byte"), state)} data-offset={byte.map(|_| offset.to_string())}>{ text }</span> }
        };
        html! {
            <div class="hex">
                <span class="offset">{ format!("{:0digits$x}", row * WIDTH) }</span>
                { for [false, true].into_iter().flat_map(|as_text| (0..WIDTH).map(move |column| (column, as_text))).map(|(column, as_text)| span(column, as_text)) }
            </div>
        }
    });
    let onclick = props.select.filter_reform(|event: MouseEvent| {
        Some(Target::Bytes(event.target_unchecked_into::<Element>().get_attribute("data-offset")?.parse().ok()?, 1))
    });
    let onchange =
        props.select.filter_reform(move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let offset = parse_offset(&input.value()).filter(|&offset| offset < size);
            input.set_custom_validity(&offset.map_or_else(
                || format!("Give an offset below {size}, such as 64, 0x40 or 0000040."),
                |_| String::new(),
            ));
            input.report_validity();
            Some(Target::Bytes(offset?, 1))
        });
    html! {
        <section class="card hex-pane" data-title="Bytes" onclick={move |event| { onclick.emit(event); }}>
            <div class="card-head">
                <h3>{ "Bytes" }</h3>
                <input aria-label="Go to offset" placeholder="Go to offset" size="14" onchange={move |event| { onchange.emit(event); }} />
            </div>
            <VirtualList rows={size.div_ceil(WIDTH)} {row} reveal={Some(props.at / WIDTH)} label="Bytes" />
        </section>
    }
}
