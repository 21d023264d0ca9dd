//! The rows of the HLSL.

use std::rc::Rc;

use dxlens::view::{
    shape::Target,
    subject::hlsl::{Hlsl, Marks, Slice, Token},
};
use web_sys::Element;
use yew::prelude::*;

use crate::widgets::{Text, VirtualList, is_selecting};

/// The lines that are shown: all, or those of a slice.
pub struct Rows {
    pub slice: Option<Slice>,
    pub text: Text,
}

impl Rows {
    pub fn new(hlsl: &Hlsl, slice: Option<Slice>) -> Self {
        let Some(lines) = slice.as_ref().map(|slice| &slice.lines) else {
            return Self { slice, text: Text::new(hlsl.text()) };
        };
        let all = Vec::from_iter(hlsl.text().split_inclusive('\n'));
        Self { text: Text::new(&String::from_iter(lines.iter().map(|&line| all[line]))), slice }
    }

    fn line(&self, row: usize) -> usize {
        self.slice.as_ref().map_or(row, |slice| slice.lines[row])
    }

    /// The row of a line, or else of the next that is shown.
    fn row(&self, line: usize) -> usize {
        self.slice.as_ref().map_or(line, |slice| slice.lines.partition_point(|&own| own < line))
    }

    /// Takes the lines that are not shown out of what is lit.
    pub fn narrow(&self, mut marks: Marks) -> Marks {
        let (Some(slice), lit) = (&self.slice, &mut marks.lit) else { return marks };
        let (count, first) = (lit.lines.len(), lit.lines.get(lit.first).copied());
        lit.lines.retain(|line| slice.lines.binary_search(line).is_ok());
        lit.first = lit.lines.partition_point(|&line| Some(line) < first);
        if lit.lines.len() < count {
            lit.note += &format!(" · {} hidden", dxlens::view::words::counted(count - lit.lines.len(), "line"));
        }
        marks
    }
}

pub struct Shown {
    pub rows: Rc<Rows>,
    pub marks: Rc<Marks>,
    pub query: String,
    pub current: Option<usize>,
}

/// `reveal` is the line to scroll to.
pub fn list(hlsl: &Hlsl, shown: Shown, reveal: Option<usize>, select: &Callback<Target>) -> Html {
    let (text, reveal) = (shown.rows.text.clone(), reveal.map(|line| shown.rows.row(line)));
    let cause = format!("{}\n{}", shown.query, shown.marks.lit.title);
    let (hlsl, select) = (hlsl.clone(), select.clone());
    let row = move |row: usize| {
        let Shown { rows, marks, query, current } = &shown;
        let line = rows.line(row);
        let (is_lit, is_current) = (marks.lit.lines.binary_search(&line).is_ok(), *current == Some(line));
        // One listener for the row is much cheaper to draw than one for each token.
        let select = select.clone();
        let onclick = move |event: MouseEvent| {
            let token = event.target_dyn_into::<Element>().and_then(|target| target.closest("[data-token]").ok()?);
            let token = token.and_then(|token| token.get_attribute("data-token")?.parse().ok());
            if !is_selecting(&event) {
                select.emit(Target::Hlsl(line + 1, token.unwrap_or(0)));
            }
        };
        let mark = if marks.are_expressions() { "spanned" } else { "marked" };
        let token = |(token, number): (&Token<'_>, usize), content: Html| {
            let is_idle = rows.slice.as_ref().is_some_and(|slice| slice.is_idle(token));
            let class =
                classes!(if is_idle { "idle" } else { token.class }, (is_lit && marks.has(token)).then_some(mark));
            match token.symbol {
                // The keyboard reaches a line by its number, and then the names in it.
                Some(_) => {
                    html! { <button type="button" {class} tabindex={(!is_current).then_some("-1")} data-token={number.to_string()}>{ content }</button> }
                }
                None => html! { <span {class} data-token={number.to_string()}>{ content }</span> },
            }
        };
        let tokens = hlsl.tokens(line);
        let pieces = tokens.iter().zip(1..).map(|(token, number)| ((token, number), token.text));
        let class = classes!(
            is_lit.then_some("lit"),
            marks.lit.definitions.binary_search(&line).is_ok().then_some("definition"),
            is_current.then_some("current"),
            (row > 0 && rows.line(row - 1) + 1 < line).then_some("after-gap"),
        );
        html! {
            <div {class} {onclick}>
                <button type="button" class="gutter">{ line + 1 }</button>
                { rows.text.draw(row, pieces, if is_lit { query } else { "" }, token) }
            </div>
        }
    };
    html! { <VirtualList rows={text.rows()} text={text.clone()} {row} {reveal} {cause} label="HLSL" /> }
}
