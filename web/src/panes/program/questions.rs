//! The types that the program's files use and do not define, each with a field for its answer.

use dxlens::{host::Question, view::desk::Answer, workspace::validate_type};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::answers;
use crate::{
    scene::{Editing, Scene},
    widgets::{card, element, shown},
};

/// The rest are asked once these are answered.
const MOST: usize = 16;

pub fn questions(scene: &Scene, asked: &[Question]) -> Html {
    let has_hosts = scene.desk.workspace.program_of(scene.desk.pipeline()).iter().any(|own| own.host().is_some());
    let stated = scene.desk.workspace.stated_types().iter().filter_map(|own| own.split_once('=')).filter(|_| has_hosts);
    let mut all = Vec::from_iter(stated.map(|(name, answer)| (name, answer, String::new())));
    let answered = all.len();
    for (name, own) in asked.iter().filter_map(|own| Some((own.type_name.as_deref()?, own))) {
        if all.len() < answered + MOST && all.iter().all(|other| other.0 != name) {
            all.push((name, "", own.location.to_string()));
        }
    }
    if all.is_empty() || scene.editing != Editing::App {
        return Html::default();
    }
    // An answer stays where its question was.
    all.sort_by(|a, b| a.0.cmp(b.0));
    let field = |(name, stated, place): (&str, &str, String)| {
        html! { <Type key={name} name={name.to_owned()} stated={stated.to_owned()} {place} answer={answers(scene)} /> }
    };
    let body = element("div", "types", all.into_iter().map(field).collect());
    card("Types", "float3, aligned as float3@16, or in bytes as 24@8", body)
}

#[derive(PartialEq, Properties)]
struct Props {
    name: String,
    /// Empty while it is a question.
    stated: String,
    place: String,
    answer: Callback<Answer>,
}

#[component]
fn Type(Props { name, stated, place, answer }: &Props) -> Html {
    let (typed, refusal) = (use_state_eq(|| stated.clone()), use_state_eq(|| None));
    let onsubmit = {
        let (name, answer, typed, refuse) = (name.clone(), answer.clone(), typed.clone(), refusal.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let statement = format!("{name}={}", typed.trim());
            let is_sound = typed.trim().is_empty() || validate_type(&statement).is_ok();
            refuse.set(
                (!is_sound)
                    .then(|| format!("{:.80} is no type. Write one as float3, float3@16 or 24@8.", typed.trim())),
            );
            if is_sound {
                answer.emit(Answer::Type(statement));
            }
        }
    };
    let set = typed.setter();
    let oninput = move |event: InputEvent| set.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let note = if stated.is_empty() {
        format!("{place} uses it")
    } else {
        format!("Taken as {stated}. An empty answer takes that back.")
    };
    html! {
        <form class="toolbar" {onsubmit}>
            <label>
                { "What is " }<code>{ shown(name) }</code>{ "? " }
                <input value={(*typed).clone()} size="12" spellcheck="false" autocapitalize="off" aria-invalid={refusal.is_some().to_string()} {oninput} />
            </label>
            <button type="submit" class="chip" aria-label={format!("State {name}")}>{ "State" }</button>
            <span class="quiet">{ shown(&note) }</span>
            if let Some(refusal) = &*refusal { <span class="error refusal" role="alert">{ shown(refusal) }</span> }
        </form>
    }
}
