//! The table of the set, under its totals.

use dxlens::{
    analysis::program::Measure,
    listing::printable,
    view::{
        desk::Route,
        words::{capitalized, counted},
    },
    workspace::catalog::{Column, Query, Row, Tally},
};
use gloo_events::{EventListener, EventListenerOptions};
use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{Data, Props, Set, builds, charts, program::ProgramList, project, saving, source::SourceList, use_changes};
use crate::{
    app::{
        host::window,
        state::{Action, act, go},
    },
    widgets::{self, VirtualList, card},
};

const MOST_ROOT_SIGNATURES: usize = 12;
const MOST_COPIES: usize = 200;

/// The set's line in the sidebar.
#[component]
pub fn SetItem(Props { set, store }: &Props) -> Html {
    use_changes(set);
    let (data, route) = (set.data.borrow(), store.desk.route);
    let close = {
        let set = set.clone();
        act(store, move || {
            set.clear();
            Action::CloseSet
        })
    };
    html! {
        <li>
            <button type="button" class="file" aria-current={route.set.then_some("true")} onclick={go(store, Route { set: true, ..route })}>
                <span>{ "The set" }</span>
                <code>{ counted(data.catalog.totals.shaders, "shader") }{ if data.is_running { "…" } else { "" } }</code>
            </button>
            <button type="button" class="close" aria-label="Close the set" onclick={close}>{ "×" }</button>
        </li>
    }
}

fn heading(set: &Set, data: &Data) -> Html {
    let (totals, set, sifted) = (&data.catalog.totals, set.clone(), set.indexer.sifted());
    let notes = [
        (totals.shaders > 0).then(|| format!("{} distinct", data.catalog.distinct())),
        (totals.broken > 0).then(|| format!("{} with an error", totals.broken)),
        (data.skipped > 0).then(|| format!("{} held no shader", counted(data.skipped, "other file"))),
        data.is_cancelled.then(|| "cancelled, so there may be more".into()),
    ];
    html! {
        <div class="heading">
            <h2>{ counted(totals.shaders, "shader") }</h2>
            if data.is_running {
                <progress aria-label="Indexing" max="1" value={data.progress.to_string()} />
                <button type="button" class="chip" onclick={move |_| set.cancel()}>{ "Cancel" }</button>
            }
            <p class="quiet">{ notes.into_iter().flatten().collect::<Vec<_>>().join(" · ") }</p>
            if !sifted.is_empty() {
                <p class="quiet sifted">{ widgets::shown(&format!("If {} has names that Windows reserves, such as aux.cso or con, the browser has hidden them. Folder… reads them too.", sifted.join(" or "))) }</p>
            }
        </div>
    }
}

/// Each count adds its word to the search, or takes it out again.
fn totals(set: &Set, data: &Data) -> Html {
    let chip = |Tally { label, count, search }: Tally| {
        let mut words: Vec<&str> = data.search.split_whitespace().collect();
        let is_on = words.contains(&search.as_str());
        words.retain(|word| word.split(':').next() != search.split(':').next());
        words.extend((!is_on).then_some(search.as_str()));
        let (set, next) = (set.clone(), words.join(" "));
        html! { <button type="button" class="chip" aria-pressed={is_on.to_string()} onclick={move |_| set.search(next.clone())}>{ label }{ " " }<b>{ count }</b></button> }
    };
    let group = |(heading, tallies): (String, Vec<Tally>)| html! { <div><dt>{ heading }</dt><dd class="toolbar">{ for tallies.into_iter().map(chip) }</dd></div> };
    let mut groups = data.catalog.totals.tallies(MOST_ROOT_SIGNATURES);
    // These are many, and would push the table off the screen.
    let is_folded = |tally: &Tally| tally.search.starts_with("feature:") || tally.search.starts_with("root:");
    let folded = groups.extract_if(.., |(_, tallies)| tallies.iter().any(is_folded)).collect::<Vec<_>>();
    let list = |groups: Vec<_>| html! { <dl class="facts totals">{ for groups.into_iter().map(group) }</dl> };
    html! {
        if !groups.is_empty() {
            <section class="card" aria-label="Totals">
                { list(groups) }
                if !folded.is_empty() { <details><summary>{ "Features and root signatures" }</summary>{ list(folded) }</details> }
            </section>
        }
    }
}

/// A click on a row. It holds the row itself, since positions change when files are read again.
fn on_row<E>(set: &Set, row: &Row, action: fn(&Set, Row)) -> Callback<E> {
    let (set, row) = (set.clone(), Row { terms: String::new(), ..row.clone() });
    Callback::from(move |_| action(&set, row.clone()))
}

fn open_button(set: &Set, row: &Row) -> Html {
    let name = printable(&row.name).into_owned();
    html! { <button type="button" class="link" title={name.clone()} onclick={on_row(set, row, Set::open)}><bdi>{ name }</bdi></button> }
}

/// Scrolls the table in `holder`, and the page, to where they were when the set was left. What follows it starts at the top.
#[hook]
fn use_kept_scroll(set: &Set, holder: &NodeRef) {
    let (set, holder) = (set.clone(), holder.clone());
    use_effect_with((), move |()| {
        let table = move || holder.cast::<Element>()?.query_selector(".virtual").ok()?;
        let (top, page) = set.data.borrow().scroll;
        table().into_iter().for_each(|table| table.set_scroll_top(top));
        window().scroll_to_with_x_and_y(0.0, page);
        let options = EventListenerOptions::run_in_capture_phase();
        let listener = EventListener::new_with_options(&window(), "scroll", options, move |_| {
            if let Some(table) = table() {
                set.data.borrow_mut().scroll = (table.scroll_top(), window().scroll_y().unwrap_or(0.0));
            }
        });
        move || {
            drop(listener);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    });
}

#[component]
pub fn SetView(Props { set, store }: &Props) -> Html {
    use_changes(set);
    let holder = use_node_ref();
    use_kept_scroll(set, &holder);
    {
        let (set, revision) = (set.clone(), set.data.borrow().revision);
        use_effect_with((store.desk.current().cloned(), revision), move |(open, _)| set.follow_link(open.clone()));
    }
    let data = set.data.borrow();
    let measure = data.measure.unwrap_or(Measure::INSTRUCTIONS);
    let row = {
        let set = set.clone();
        move |at: usize| {
            let data = set.data.borrow();
            let Some((position, row)) =
                data.query.shown.get(at).and_then(|&position| Some((position, data.catalog.rows.get(position)?)))
            else {
                return html! { <div /> };
            };
            let is_picked = data.ticks.iter().any(|tick| tick.name == row.name);
            let (copies, onchange) = (data.catalog.group(position).count(), on_row(&set, row, Set::tick));
            let cell = |class: &'static str, text: &str| html! { <span {class} title={(text.len() > 12).then(|| text.to_owned())}>{ text }</span> };
            html! {
                <div class={classes!(is_picked.then_some("current"))}>
                    <input type="checkbox" aria-label={format!("Pick {} to compare", row.name)} checked={is_picked} disabled={row.origin.index.is_none()} {onchange} />
                    <span class="name">
                        { open_button(&set, row) }
                        if copies > 1 { <button type="button" class="badge" aria-label={format!("{copies} identical")} onclick={on_row(&set, row, |set, row| set.change(|data| data.unfolded = Some(row.name)))}>{ format!("×{copies}") }</button> }
                    </span>
                    { cell("", row.stage()) }{ cell("", &row.model) }
                    { cell("size wide", &if row.size > 0 { row.size.to_string() } else { String::new() }) }
                    { cell("size wide", &Column::Measure(measure).number(row).map(|own| own.to_string()).unwrap_or_default()) }
                    { cell("quiet wide", &row.feature_names()) }
                    { cell(if matches!(&*row.digest, "unsigned" | "mismatch") { "warning wide" } else { "quiet wide" }, &row.digest) }
                    { cell(if row.is_broken { "error" } else { "quiet" }, &(if row.is_broken { "✕ " } else { "" }.to_owned() + &printable(&row.message))) }
                </div>
            }
        }
    };
    let column = |column: Column| {
        let (set, descends) = (set.clone(), data.query.order.filter(|order| order.0 == column).map(|order| order.1));
        let class = classes!(
            matches!(column, Column::Size | Column::Measure(_)).then_some("size"),
            matches!(column, Column::Size | Column::Measure(_) | Column::Features | Column::Digest).then_some("wide")
        );
        html! {
            <button type="button" {class} aria-pressed={descends.is_some().to_string()} onclick={move |_| set.sort(column)}>
                { if let Column::Measure(own) = column { capitalized(own.name()) } else { format!("{column:?}") } }{ descends.map(|descends| if descends { " ↓" } else { " ↑" }) }
            </button>
        }
    };
    let with_set = |action: fn(&Set)| {
        let set = set.clone();
        Callback::from(move |_: MouseEvent| action(&set))
    };
    let oninput = {
        let set = set.clone();
        move |event: InputEvent| set.search(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let mut columns = Vec::from(Column::ALL);
    columns.insert(4, Column::Measure(measure));
    let choose = {
        let set = set.clone();
        move |event: Event| {
            let chosen =
                Measure::all().nth(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
            set.change(|data| {
                data.measure = chosen;
                data.query = Query::new(data.query.filter.clone(), chosen.map(|own| (Column::Measure(own), true)));
            });
        }
    };
    let is_partial = data.query.filter.needs_cost() && data.studied != data.revision;
    let unread = data.linking.as_ref().map_or(Some(0), |linking| linking.unread);
    let is_busy = !data.query.is_done(&data.catalog) || unread.is_none();
    let unfolded = data.unfolded.as_ref().and_then(|name| data.catalog.rows.iter().position(|row| row.name == *name));
    let copies =
        unfolded.map(|first| data.catalog.group(first).filter_map(|at| data.catalog.rows.get(at)).take(MOST_COPIES));
    let tick = |(side, row): (&str, &Row)| format!("{side}: {}", row.name);
    let ticks: Vec<String> = ["Before", "After"].into_iter().zip(&data.ticks).map(tick).collect();
    let body = html! {
        <>
            <p class="toolbar">
                <input type="search" class="grow" placeholder="A name, a hash, a binding, a field, a semantic, a feature, or loops>0" aria-label="Search the set" value={data.search.clone()} {oninput} />
                if let Some(linking) = &data.linking {
                    <button type="button" class="chip" aria-pressed="true" onclick={with_set(|set| set.link_with(None))}>{ widgets::shown(&format!("Links with {} ×", store.desk.workspace.label(&linking.build))) }</button>
                }
                <span class="quiet" role="status">{ if is_busy || is_partial && !data.is_cancelled { "Searching…".into() } else { counted(data.query.shown.len(), "row") } }</span>
                <button type="button" class="chip" disabled={ticks.len() != 2} onclick={with_set(Set::compare)}>{ "Compare the two picked" }</button>
                <select aria-label="The measure to show" onchange={choose}>
                    { for Measure::all().map(|own| html! { <option selected={own == measure}>{ own.label() }</option> }) }
                </select>
                <button type="button" class="link" onclick={with_set(saving::table)}>{ "Save as CSV" }</button>
                <button type="button" class="link" onclick={with_set(saving::shaders)}>{ "Save the shaders" }</button>
            </p>
            <div class="set" ref={holder}>
                <div class="head" role="group" aria-label="Sort by"><span />{ for columns.into_iter().map(column) }</div>
                <VirtualList key={data.search.clone()} rows={data.query.shown.len().max(data.held_rows)} {row} label="Shaders" />
            </div>
            if let Some(unread @ 1..) = unread {
                <p class="ticks warning">{ format!("Not checked: the shaders of {}, which could not be read again. Drop them once more.", counted(unread, "interface")) }</p>
            }
            if !data.saved.is_empty() { <p class="quiet" aria-live="polite">{ widgets::shown(&data.saved) }</p> }
            if !ticks.is_empty() { <p class="quiet ticks">{ widgets::shown(&ticks.join(" · ")) }</p> }
        </>
    };
    html! {
        <div class="stack">
            { heading(set, &data) }
            <>{ builds::card(set, &data) }</>
            <>{ project::card(set, &data) }</>
            <>{ charts::card(set, &data) }</>
            { totals(set, &data) }
            if data.is_running || !data.catalog.rows.is_empty() { <section class="card" aria-label="The set">{ body }</section> }
            <SourceList set={set.clone()} store={store.clone()} />
            <ProgramList set={set.clone()} store={store.clone()} />
            if let Some(copies) = copies {
                { card("Identical shaders", "the CSV lists them all", html! { <ul>{ for copies.map(|row| html! { <li>{ open_button(set, row) }</li> }) }</ul> }) }
            }
        </div>
    }
}
