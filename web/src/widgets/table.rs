//! A table that sorts, filters and selects.

use dxlens::{
    d3d::ResourceClass,
    render::{Arrange, Style, Table, TableRow, bindings::class_hue, hue, natural_order},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Selection;

/// Rows are drawn this many at a time.
const PAGE: usize = 200;

/// `details` goes under the selected row.
pub fn table(table: Table, selection: Selection, filter: bool, details: Html) -> Html {
    html! { <SortedTable {table} {selection} {filter} {details} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    table: Table,
    selection: Selection,
    filter: bool,
    details: Html,
}

#[derive(Clone, Default)]
struct Arrangement {
    /// The name of the column to sort by, and whether it descends.
    order: Option<(&'static str, bool)>,
    query: String,
    more_pages: usize,
}

impl Arrangement {
    fn rows<'a>(&self, table: &'a Table) -> Vec<&'a TableRow> {
        let query = self.query.to_ascii_lowercase();
        let matches = |row: &&TableRow| {
            query
                .split_ascii_whitespace()
                .all(|word| row.cells.iter().any(|cell| cell.to_ascii_lowercase().contains(word)))
        };
        let mut rows: Vec<&TableRow> = table.rows.iter().filter(matches).collect();
        if let Some((name, descending)) = self.order
            && let Some(column) = table.columns.iter().position(|column| column.0 == name)
        {
            rows.arrange_by(|a, b| {
                let order = natural_order(&a.cells[column], &b.cells[column]);
                if descending { order.reverse() } else { order }
            });
        }
        rows
    }
}

#[component]
fn SortedTable(props: &Props) -> Html {
    let Props { table, selection, .. } = props;
    let state = use_state(Arrangement::default);
    let arrangement =
        if props.filter { (*state).clone() } else { Arrangement { query: String::new(), ..(*state).clone() } };
    let set = |next: Arrangement| {
        let state = state.setter();
        Callback::from(move |_: MouseEvent| state.set(next.clone()))
    };
    let heading = |&(name, _): &(&'static str, Style)| {
        let descending = arrangement.order.filter(|order| order.0 == name).map(|order| order.1);
        let order = (descending != Some(true)).then_some((name, descending.is_some()));
        html! {
            <th scope="col" aria-sort={descending.map(|descending| if descending { "descending" } else { "ascending" })}>
                <button type="button" onclick={set(Arrangement { order, ..arrangement.clone() })}>{ name }</button>
            </th>
        }
    };
    let oninput = {
        let state = state.clone();
        move |event: InputEvent| {
            let query = event.target_unchecked_into::<HtmlInputElement>().value();
            state.set(Arrangement { query, ..(*state).clone() });
        }
    };
    let rows = arrangement.rows(table);
    let shown = PAGE * (arrangement.more_pages + 1);
    let row = |row: &&TableRow| {
        let selected = row.target.is_some() && row.target == selection.current;
        let cells = row.cells.iter().zip(&table.columns).map(|(text, &column)| cell(text, column, row, selection));
        html! {
            <>
                <tr class={classes!(selected.then_some("selected"))}>{ for cells }</tr>
                if selected && props.details != Html::default() {
                    <tr class="expansion"><td colspan={table.columns.len().to_string()}>{ props.details.clone() }</td></tr>
                }
            </>
        }
    };
    html! {
        <>
            if props.filter {
                <p class="toolbar">
                    <input type="search" placeholder="Filter" aria-label={format!("Filter {}", table.title)} value={arrangement.query.clone()} {oninput} />
                    <span class="quiet" role="status">{ format!("{} of {} shown", rows.len().min(shown), table.rows.len()) }</span>
                </p>
            }
            <table aria-label={table.title.clone()}>
                <thead><tr>{ for table.columns.iter().map(heading) }</tr></thead>
                <tbody>{ for rows.iter().take(shown).map(row) }</tbody>
            </table>
            if rows.len() > shown {
                <button type="button" class="link" onclick={set(Arrangement { more_pages: arrangement.more_pages + 1, ..arrangement.clone() })}>
                    { format!("Show more ({} left)", rows.len() - shown) }
                </button>
            }
        </>
    }
}

fn cell(text: &str, (name, style): (&'static str, Style), row: &TableRow, selection: &Selection) -> Html {
    let text = &*dxlens::render::text::printable(text);
    let (class, content) = match (style, row.target) {
        (Style::Badge, _) if !text.is_empty() => {
            let class = ResourceClass::BY_NUMBER.into_iter().find(|class| class.name() == text);
            const RED: u32 = 25;
            let hue = if text.starts_with('✕') { RED } else { class.map_or_else(|| hue(text, 0), class_hue) };
            let css = format!("--hue:{hue}");
            ("tag", html! { <span class="badge" data-css={css}>{ text }</span> })
        }
        (Style::Name, Some(target)) => {
            let pressed = (selection.current == Some(target)).to_string();
            (
                "name",
                html! { <button type="button" class="link" aria-pressed={pressed} onclick={selection.on_click(target)}>{ text }</button> },
            )
        }
        (Style::Code, _) => ("code", text.into()),
        _ => ("text", text.into()),
    };
    html! { <td {class} data-label={(!text.is_empty()).then_some(name)}>{ content }</td> }
}
