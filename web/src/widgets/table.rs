//! A table that sorts, filters and selects.

use dxlens::view::{
    shape::{Style, Table, TableRow},
    words::natural_order,
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Selection, button, element, shown};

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
    /// The positions of the rows that are shown, in their order.
    fn rows(&self, table: &Table) -> Vec<usize> {
        let query = self.query.to_ascii_lowercase();
        let matches = |&row: &usize| {
            query
                .split_ascii_whitespace()
                .all(|word| table.rows[row].cells.iter().any(|cell| cell.to_ascii_lowercase().contains(word)))
        };
        let mut rows: Vec<usize> = (0..table.rows.len()).filter(matches).collect();
        if let Some((name, descending)) = self.order
            && let Some(column) = table.columns.iter().position(|column| column.0 == name)
        {
            rows.sort_unstable_by(|&a, &b| {
                let order = natural_order(&table.rows[a].cells[column], &table.rows[b].cells[column]);
                if descending { order.reverse() } else { order }.then(a.cmp(&b))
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
                { button("", None, set(Arrangement { order, ..arrangement.clone() }), name.into()) }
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
    let most = PAGE * (arrangement.more_pages + 1);
    let row = |&position: &usize| {
        let (row, hue) = (&table.rows[position], table.hues.get(position).copied().unwrap_or(0));
        let selected = row.target.is_some() && row.target == selection.current;
        let cells =
            row.cells.iter().zip(&table.columns).map(|(text, &column)| cell(text, column, (row, hue), selection));
        html! {
            <>
                { element("tr", if selected { "selected" } else { "" }, cells.collect()) }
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
                    <span class="quiet" role="status">{ format!("{} of {} shown", rows.len().min(most), table.rows.len()) }</span>
                </p>
            }
            <table aria-label={table.title.clone()}>
                { element("thead", "", vec![element("tr", "", table.columns.iter().map(heading).collect())]) }
                { element("tbody", "", rows.iter().take(most).map(row).collect()) }
            </table>
            if rows.len() > most {
                { button("link", None, set(Arrangement { more_pages: arrangement.more_pages + 1, ..arrangement.clone() }), format!("Show more ({} left)", rows.len() - most).into()) }
            }
        </>
    }
}

fn cell(text: &str, (name, style): (&'static str, Style), (row, hue): (&TableRow, u32), selection: &Selection) -> Html {
    let (class, content) = match (style, row.target) {
        (Style::Badge, _) if !text.is_empty() => {
            ("tag", html! { <span class="badge" data-css={format!("--hue:{hue}")}>{ shown(text) }</span> })
        }
        (Style::Name, Some(target)) => {
            ("name", button("link", Some(selection.current == Some(target)), selection.on_click(target), shown(text)))
        }
        (Style::Code, _) => ("code", shown(text)),
        _ => ("text", shown(text)),
    };
    html! { <td {class} data-label={(!text.is_empty()).then_some(name)}>{ content }</td> }
}
