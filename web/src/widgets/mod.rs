//! Painters for the shapes of `dxlens::render`, and the small pieces that every view uses.

mod copy;
mod diagram;
#[cfg(feature = "full")]
mod pan_zoom;
mod save;
mod table;
#[cfg(feature = "full")]
mod virtual_list;

use dxlens::{
    Severity,
    render::{Fact, Facts, Table, Target, text::printable},
};
use yew::prelude::*;

pub use copy::CopyButton;
pub use diagram::{graph, grid, strips};
#[cfg(feature = "full")]
pub use pan_zoom::PanZoom;
pub use save::save;
pub use table::table;
#[cfg(feature = "full")]
pub use virtual_list::VirtualList;

/// What is selected, and how to select something else.
#[derive(Clone, PartialEq)]
pub struct Selection {
    pub current: Option<Target>,
    /// What lights up beside it.
    pub related: Vec<Target>,
    pub select: Callback<Target>,
}

impl Selection {
    fn on_click(&self, target: Target) -> Callback<MouseEvent> {
        self.select.reform(move |_| target)
    }
}

/// Text that may come from a file. Characters that are invisible, or that turn the text round, show as escapes.
pub fn shown(text: &str) -> Html {
    printable(text).into_owned().into()
}

pub fn card(title: &str, note: &str, body: Html) -> Html {
    html! {
        <section class="card" data-title={title.to_owned()}>
            <div class="card-head"><h3>{ shown(title) }</h3><span class="quiet">{ shown(note) }</span></div>
            { body }
        </section>
    }
}

/// A card with a table and nothing else, unless the table is empty.
pub fn table_card(rows: Table, selection: Selection) -> Html {
    if rows.rows.is_empty() {
        return Html::default();
    }
    card(&rows.title.clone(), "", table(rows, selection, false, Html::default()))
}

/// Says why a view has nothing to show.
pub fn empty(reason: &str) -> Html {
    html! { <p class="card empty">{ reason }</p> }
}

/// A sign that tells severities apart without colour. `None` means that all is well.
pub fn severity_mark(severity: Option<Severity>) -> Html {
    let mark = match severity {
        Some(Severity::Error) => "✕",
        Some(Severity::Warning) => "▲",
        Some(_) => "●",
        None => "✓",
    };
    html! { <span class="mark" aria-hidden="true">{ mark }</span> }
}

/// One item in a list of class `messages`.
pub fn message(severity: Severity, body: Html) -> Html {
    html! {
        <li class={severity.name()}>
            <strong>{ severity_mark(Some(severity)) }{ dxlens::render::capitalized(severity.name()) }</strong>
            <div>{ body }</div>
        </li>
    }
}

/// Faults, each with its fix and whatever `link` gives.
pub fn faults(faults: &[dxlens::Fault], link: impl Fn(&dxlens::Fault) -> Html) -> Html {
    const MOST_SHOWN: usize = 200;
    let item = |fault: &dxlens::Fault| {
        let mut text = printable(&fault.message).into_owned();
        // A register or a name keeps its case.
        if ["the", "parameter ", "range ", "static ", "a ", "in ", "file "].iter().any(|word| text.starts_with(word)) {
            text[..1].make_ascii_uppercase();
        }
        message(
            fault.severity,
            html! {
                <>
                    <p>{ text }{ if fault.message.ends_with('?') { " " } else { ". " } }{ link(fault) }</p>
                    <p class="quiet">{ fault.fix }{ " " }<code>{ dxlens::render::pipeline::reference(fault) }</code></p>
                </>
            },
        )
    };
    html! {
        if !faults.is_empty() {
            <ul class="messages faults">
                { for faults.iter().take(MOST_SHOWN).map(item) }
                if faults.len() > MOST_SHOWN { <li class="quiet">{ format!("and {} more, which dxlens check lists", faults.len() - MOST_SHOWN) }</li> }
            </ul>
        }
    }
}

pub fn facts(facts: &Facts) -> Html {
    let fact = |Fact { label, value, exact }: &Fact| {
        html! {
            <div class={classes!((value.len() > 90).then_some("long"))}>
                <dt>{ shown(label) }</dt>
                <dd>
                    if *exact {
                        <code>{ shown(value) }</code><CopyButton text={value.clone()} what={label.clone()} />
                    } else {
                        { shown(value) }
                    }
                </dd>
            </div>
        }
    };
    html! { if !facts.0.is_empty() { <dl class="facts">{ for facts.0.iter().map(fact) }</dl> } }
}

/// The facts of the selected thing, and links to where else it appears.
pub fn details(title: &str, about: &Facts, links: Html) -> Html {
    html! {
        <div class="details" role="status">
            <p><strong>{ shown(title) }</strong>{ links }</p>
            { facts(about) }
        </div>
    }
}
