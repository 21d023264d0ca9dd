//! A table that sorts, filters and selects.

use dxlens::view::{
    paint::html::markup::{LONGEST_WORD, PAGE},
    shape::{Style, Table, TableRow},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Selection, button, diagram::breakable, element, shown};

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
    let rows = table.arranged(&arrangement.query, arrangement.order);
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
            // The filter or the page can leave the selected row out.
            if !rows.iter().take(most).any(|&row| table.rows[row].target == selection.current) { { props.details.clone() } }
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
    // A column is as wide as its longest word, unless that could push the others out of sight.
    let is_long = text.split_ascii_whitespace().any(|word| word.len() > LONGEST_WORD);
    let shown = |text| if is_long { element("span", "long", breakable(text).0) } else { shown(text) };
    let (class, content) = match (style, row.target) {
        (Style::Badge, _) if !text.is_empty() => {
            ("tag", html! { <span class="badge" data-css={format!("--hue:{hue}")}>{ shown(text) }</span> })
        }
        (Style::Name, Some(target)) => {
            ("name", button("link", Some(selection.current == Some(target)), selection.on_click(target), shown(text)))
        }
        (Style::Code | Style::Space, _) => ("code", shown(text)),
        _ => ("text", shown(text)),
    };
    html! { <td {class} data-label={(!text.is_empty()).then_some(name)}>{ content }</td> }
}
