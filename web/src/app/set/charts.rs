//! Where the set's bytes and instructions go. Each bar searches for what it stands for.

use dxlens::{
    Severity,
    view::{subject::cost, words::counted},
    workspace::catalog::Bar,
};
use yew::prelude::*;

use super::{Data, Set};
use crate::widgets::{self, shown};

const MOST_BARS: usize = 5;
const MOST_CONFLICTS: usize = 8;

fn bytes(count: u64) -> String {
    match count {
        ..10_000 => format!("{count} B"),
        10_000..999_500 => format!("{} KB", (count + 500) / 1000),
        999_500..9_950_000 => format!("{:.1} MB", count as f64 / 1e6),
        _ => format!("{} MB", (count + 500_000) / 1_000_000),
    }
}

fn on_click(set: &Set, search: &str) -> Callback<MouseEvent> {
    let (set, search) = (set.clone(), search.to_owned());
    Callback::from(move |_| set.search(if set.data.borrow().search == search { String::new() } else { search.clone() }))
}

/// `whole` is the value of a full bar, unless the longest is.
fn chart(set: &Set, title: &'static str, bars: &[Bar], whole: u64, unit: fn(u64) -> String) -> Html {
    let most = bars.iter().map(|own| own.value).max().unwrap_or(0).max(whole).max(1);
    let bar = |own: &Bar| {
        let name = own.label.rsplit('/').next().unwrap_or_default();
        let width = format!("{:.1}%", 100.0 * own.value as f64 / most as f64);
        let inside = html! { <><span>{ shown(name) }</span>{ " " }<svg aria-hidden="true"><rect {width} height="100%" rx="2" /></svg><b>{ unit(own.value) }</b></> };
        if own.search.is_empty() {
            html! { <div class="gauge">{ inside }</div> }
        } else {
            html! { <button type="button" class="gauge" title={own.label.clone()} onclick={on_click(set, &own.search)}>{ inside }</button> }
        }
    };
    html! { if !bars.is_empty() { <div class="chart" role="group" aria-label={title}><h4>{ title }</h4>{ for bars.iter().take(MOST_BARS).map(bar) }</div> } }
}

fn conflict(set: &Set, (name, layouts): (&str, Vec<Bar>)) -> Html {
    let chip = |own: &Bar| {
        widgets::button("chip", None, on_click(set, &own.search), format!("{} in {}", own.label, own.value).into())
    };
    let words = format!("The cbuffer {name} has {} layouts:", layouts.len());
    widgets::message(
        Severity::Warning,
        html! { <p class="toolbar">{ shown(&words) }{ for layouts.iter().take(MOST_BARS).map(chip) }</p> },
    )
}

pub fn card(set: &Set, data: &Data) -> Html {
    let survey = &data.catalog.survey;
    if survey.bytes == 0 {
        return Html::default();
    }
    let spare = [("Duplicates", survey.duplicate_bytes), ("Debug data", survey.debug_bytes), ("All", survey.bytes)];
    let spare = spare.map(|(label, value)| Bar { label: label.into(), value, search: String::new() });
    let (groups, conflicts) = (survey.same_code(), survey.conflicts());
    let state = match data.studied == data.revision && !data.is_running {
        true if groups.is_empty() => "No two shaders have the same code".into(),
        true => format!(
            "{} in {} of the same code",
            counted(groups.iter().map(|own| own.value as usize).sum(), "shader"),
            counted(groups.len(), "group")
        ),
        false if data.is_cancelled => format!("{} measured before it was cancelled", survey.measured),
        false => format!("Measuring the code: {} so far", survey.measured),
    };
    let body = html! {
        <>
            <div class="charts">
                { chart(set, "Size by stage", &survey.bytes_by_stage(), 0, bytes) }
                { chart(set, "Bytes to spare", &spare, survey.bytes, bytes) }
                { chart(set, "Most instructions", survey.heaviest(), 0, |count| count.to_string()) }
                { chart(set, "Same code", &groups, 0, |count| format!("×{count}")) }
            </div>
            if !conflicts.is_empty() {
                <details>
                    <summary>{ format!("{} with several layouts", counted(conflicts.len(), "cbuffer name")) }</summary>
                    <ul class="messages">{ for conflicts.into_iter().take(MOST_CONFLICTS).map(|own| conflict(set, own)) }</ul>
                </details>
            }
        </>
    };
    widgets::card(cost::TITLE, &format!("{state}. {}.", cost::CAVEAT), body)
}
