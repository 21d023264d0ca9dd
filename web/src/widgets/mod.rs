//! Painters for the shapes of `dxlens::view`, and the small pieces that every view uses.

mod copy;
mod diagram;
#[cfg(feature = "full")]
mod pan_zoom;
#[cfg(feature = "full")]
mod save;
#[cfg(feature = "full")]
mod steady;
mod table;
#[cfg(feature = "full")]
mod text;
#[cfg(feature = "full")]
mod virtual_list;

use dxlens::{
    Severity,
    listing::printable,
    view::{
        paint::html::markup,
        shape::{Fact, Facts, Target},
        words::capitalized,
    },
};
use yew::prelude::*;

pub use copy::CopyButton;
#[cfg(feature = "full")]
pub use copy::CopyLater;
#[cfg(not(feature = "full"))]
pub use diagram::grid;
pub use diagram::{graph, strips};
#[cfg(feature = "full")]
pub use pan_zoom::PanZoom;
#[cfg(feature = "full")]
pub use save::save;
#[cfg(feature = "full")]
pub use steady::{grid, table};
#[cfg(not(feature = "full"))]
pub use table::table;
#[cfg(feature = "full")]
pub use text::{Text, is_selecting};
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
    pub fn on_click(&self, target: Target) -> Callback<MouseEvent> {
        self.select.reform(move |_| target)
    }
}

/// Text that may come from a file. Characters that are invisible, or that turn the text round, show as escapes.
pub fn shown(text: &str) -> Html {
    printable(text).into_owned().into()
}

pub fn element(tag: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    html! { <@{tag} {class}>{ for children }</@> }
}

/// An element with a name, for those who cannot see what it holds.
pub fn group(tag: &'static str, class: &'static str, label: &str, children: Vec<Html>) -> Html {
    html! { <@{tag} {class} role="group" aria-label={label.to_owned()}>{ for children }</@> }
}

/// `is_pressed` makes it a switch.
pub fn button(class: &'static str, is_pressed: Option<bool>, onclick: Callback<MouseEvent>, label: Html) -> Html {
    let pressed = is_pressed.map(|is_pressed| if is_pressed { "true" } else { "false" });
    html! { <button type="button" {class} aria-pressed={pressed} {onclick}>{ label }</button> }
}

pub fn card(title: &str, note: &str, body: Html) -> Html {
    let head = vec![element("h3", "", vec![shown(title)]), element("span", "quiet", vec![shown(note)])];
    html! { <section class="card" data-title={title.to_owned()}>{ element("div", "card-head", head) }{ body }</section> }
}

pub fn fold(summary: &str, is_open: bool, body: Vec<Html>) -> Html {
    html! { <details open={is_open}>{ element("summary", "", vec![shown(summary)]) }{ for body }</details> }
}

/// Says why a view has nothing to show.
pub fn empty(reason: &str) -> Html {
    element("p", "card empty", vec![shown(reason)])
}

pub fn severity_mark(severity: Option<Severity>) -> Html {
    html! { <span class="mark" aria-hidden="true">{ markup::sign(severity) }</span> }
}

pub fn verdict(severity: Option<Severity>, headline: &str, reason: &str) -> Html {
    let headline = element("strong", "", vec![severity_mark(severity), shown(headline)]);
    html! { <p class={classes!("verdict", severity.map_or("ok", Severity::name))}>{ headline }{ " " }{ shown(reason) }</p> }
}

/// One item in a list of class `messages`.
pub fn message(severity: Severity, body: Html) -> Html {
    let label = element("strong", "", vec![severity_mark(Some(severity)), shown(&capitalized(severity.name()))]);
    element("li", severity.name(), vec![label, element("div", "", vec![body])])
}

/// What a component gives in place of nothing. Without a node of its own, Yew 0.23 takes its old neighbour for its
/// place, and panics if one render both replaces that neighbour and inserts something before the component.
pub fn placeholder() -> Html {
    "".into()
}

pub fn facts(facts: &Facts) -> Html {
    let fact = |Fact { label, value, exact }: &Fact| {
        let mut text = vec![shown(value)];
        if *exact {
            text = vec![element("code", "", text), html! { <CopyButton text={value.clone()} what={label.clone()} /> }];
        }
        let class = if value.len() > 90 { "long" } else { "" };
        element("div", class, vec![element("dt", "", vec![shown(label)]), element("dd", "", text)])
    };
    if facts.0.is_empty() { Html::default() } else { element("dl", "facts", facts.0.iter().map(fact).collect()) }
}
