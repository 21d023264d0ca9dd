//! The rows of the listing.

use dxlens::workspace::Build;
use dxlens::{
    analysis::program::Code,
    listing::SpanKind,
    view::{
        shape::Target,
        subject::highlight::{self, Highlight},
    },
};
use yew::prelude::*;

use super::{Shared, code_of};
use crate::widgets::{VirtualList, shown};

/// The rest of a longer line, such as one that holds a whole source file, is left to the saved text.
const MOST_SPANS: usize = 400;
const LONGEST_SPAN: usize = 1000;

/// `current` is the line to mark, and `reveal` the one to scroll to.
pub fn list(
    document: &Build,
    lit: Shared<Highlight>,
    (current, reveal): (Option<usize>, Option<usize>),
    has_names: bool,
    select: &Callback<Target>,
) -> Html {
    let (rows, document, select) = (code_of(document).listing.line_count(), document.clone(), select.clone());
    let row = move |line: usize| {
        let (Code { listing, program, .. }, lit) = (code_of(&document), &*lit.0);
        let (is_lit, is_current) = (lit.lines.binary_search(&line).is_ok(), current == Some(line));
        let go = |span: usize| select.reform(move |_: MouseEvent| Target::Line(line + 1, span));
        let span = |((kind, text), number): ((SpanKind, &str), usize)| {
            let is_marked = is_lit && lit.word.as_deref() == Some(kind.name_in(text));
            let class = classes!(color(kind), is_marked.then_some("marked"));
            let text = if text.len() > LONGEST_SPAN {
                format!("{}…", &text[..text.floor_char_boundary(LONGEST_SPAN)])
            } else {
                text.into()
            };
            match kind {
                // The keyboard reaches a line by its number, and then the words in it.
                SpanKind::Value | SpanKind::Label | SpanKind::Global => {
                    html! { <button type="button" {class} tabindex={(!is_current).then_some("-1")} onclick={go(number)}>{ text }</button> }
                }
                _ => html! { <span {class}>{ text }</span> },
            }
        };
        let names = highlight::instruction_at(program, line)
            .map(|found| &found.names)
            .filter(|names| has_names && !names.is_empty());
        let is_definition = lit.definitions.binary_search(&line).is_ok();
        html! {
            <div class={classes!(is_lit.then_some("lit"), is_definition.then_some("definition"), is_current.then_some("current"))}>
                <button type="button" class="gutter" onclick={go(0)}>{ line + 1 }</button>
                <code>{ for listing.spans(line).zip(1..=MOST_SPANS).map(span) }{ listing.spans(line).nth(MOST_SPANS).map(|_| "…") }</code>
                if let Some(names) = names { <span class="names">{ shown(&names.join(" · ")) }</span> }
            </div>
        }
    };
    html! { <VirtualList {rows} {row} {reveal} label="Listing" /> }
}

fn color(kind: SpanKind) -> Option<&'static str> {
    Some(match kind {
        SpanKind::Comment => "comment",
        SpanKind::Opcode => "opcode",
        SpanKind::Keyword => "keyword",
        SpanKind::Type => "type",
        SpanKind::Value => "value",
        SpanKind::Label => "label",
        SpanKind::Global => "global",
        SpanKind::Number => "number",
        SpanKind::Text => "string",
        _ => return None,
    })
}
