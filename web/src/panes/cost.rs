//! A shader's cost, which is counted once the rest of the Overview is on screen.

use std::{cell::Cell, rc::Rc};

use dxlens::{view::subject::cost, workspace::Build};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::{
    later::{before_paint, sleep},
    widgets,
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub build: Build,
    /// Other code is counted when the reader asks.
    pub is_quick: bool,
}

#[component]
pub fn CostPane(Props { build, is_quick }: &Props) -> Html {
    let (asked, counted) = (use_state(|| None), use_state(|| None));
    let is_wanted = *is_quick || asked.as_ref() == Some(build);
    let count = counted.setter();
    use_effect_with((build.clone(), is_wanted), move |(build, is_wanted)| {
        let (build, is_due) = (build.clone(), Rc::new(Cell::new(*is_wanted)));
        let is_still_due = is_due.clone();
        before_paint(move || {
            spawn_local(async move {
                sleep(0).await;
                if is_still_due.get() {
                    count.set(Some(build));
                }
            });
        });
        move || is_due.set(false)
    });
    if counted.as_ref() == Some(build) {
        return match build.cost() {
            Ok(own) => widgets::facts(&cost::facts(own)),
            Err(error) => html! { <p class="quiet">{ widgets::shown(&format!("Not counted: {error}.")) }</p> },
        };
    }
    let build = build.clone();
    let ask = Callback::from(move |_| asked.set(Some(build.clone())));
    html! {
        if is_wanted {
            <p class="quiet" aria-busy="true">{ "Counting…" }</p>
        } else {
            <p><span class="quiet">{ "This much code takes a moment to decode. " }</span>{ widgets::button("link", None, ask, "Count it".into()) }</p>
        }
    }
}
