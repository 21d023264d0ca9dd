//! The rows of the listing.

use dxlens::{
    analysis::program::Code,
    listing::SpanKind,
    view::{
        shape::Target,
        subject::highlight::{self, Highlight},
    },
};
use yew::prelude::*;

use super::Listed;
use crate::widgets::{Text, VirtualList, is_selecting, shown};

/// What is marked in the listing.
pub struct Marks {
    pub lit: std::rc::Rc<Highlight>,
    pub query: String,
    pub current: Option<usize>,
    pub has_names: bool,
}

/// `reveal` is the line to scroll to.
pub fn list(listed: &Listed, text: &Text, marks: Marks, reveal: Option<usize>, select: &Callback<Target>) -> Html {
    let cause = format!("{}\n{}", marks.query, marks.lit.title);
    let (listed, own_text, select) = (listed.clone(), text.clone(), select.clone());
    let row = move |line: usize| {
        let (Code { listing, program, .. }, Marks { lit, query, current, has_names }) = (listed.code(), &marks);
        let (is_lit, is_current) = (lit.lines.binary_search(&line).is_ok(), *current == Some(line));
        let go = |span: usize| {
            let select = select.clone();
            move |event: MouseEvent| {
                if !is_selecting(&event) {
                    select.emit(Target::Line(line + 1, span));
                }
            }
        };
        let span = |(kind, text, number): (SpanKind, &str, usize), content: Html| {
            let is_marked = is_lit && lit.word.as_deref() == Some(kind.name_in(text));
            let class = classes!(color(kind), is_marked.then_some("marked"));
            match kind {
                // The keyboard reaches a line by its number, and then the words in it.
                SpanKind::Value | SpanKind::Label | SpanKind::Global => {
                    html! { <button type="button" {class} tabindex={(!is_current).then_some("-1")} onclick={go(number)}>{ content }</button> }
                }
                _ => html! { <span {class}>{ content }</span> },
            }
        };
        let spans = listing.spans(line).zip(1..).map(|((kind, text), number)| ((kind, text, number), text));
        // A search shows the names that it has found.
        let is_found =
            |name: &String| !query.is_empty() && name.to_ascii_lowercase().contains(&query.to_ascii_lowercase());
        let names = highlight::instruction_at(program, line)
            .map(|found| &found.names)
            .filter(|names| *has_names && !names.is_empty() || names.iter().any(is_found));
        let is_definition = lit.definitions.binary_search(&line).is_ok();
        html! {
            <div class={classes!(is_lit.then_some("lit"), is_definition.then_some("definition"), is_current.then_some("current"))}>
                <button type="button" class="gutter" onclick={go(0)}>{ line + 1 }</button>
                { own_text.draw(line, spans, if is_lit { query } else { "" }, span) }
                if let Some(names) = names { <span class="aside names">{ shown(&names.join(" · ")) }</span> }
            </div>
        }
    };
    html! { <VirtualList rows={text.rows()} text={text.clone()} {row} {reveal} {cause} label="Listing" /> }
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
