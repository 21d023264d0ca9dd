//! Chooses the two builds that Compare compares.

use dxlens::{view::desk::Side, workspace::Build};
use js_sys::Date;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::{scene::Scene, widgets};

/// When a build arrived, and the start of its digest. The day is left out if it is today.
pub fn stamp(build: &Build) -> String {
    let time = Date::new(&(build.time as f64).into());
    let clock = format!("{:02}:{:02}:{:02}", time.get_hours(), time.get_minutes(), time.get_seconds());
    let is_today = time.to_date_string() == Date::new_0().to_date_string();
    let day = format!("{}-{:02}-{:02} ", time.get_full_year(), time.get_month() + 1, time.get_date());
    format!("{}{clock} · {}", if is_today { "" } else { &day }, build.short_digest())
}

pub fn sides(scene: &Scene) -> Html {
    let Some([before, after]) = scene.desk.sides() else { return Html::default() };
    let mut all = Vec::new();
    for file in scene.desk.workspace.files() {
        for build in file.builds() {
            let side = if *build == file.current { Side::current(build.id) } else { Side::earlier(build) };
            let label = scene.label(build);
            let numbered = || format!("{label}, build {} · {}", build.number, stamp(build));
            all.push((side, if file.earlier.is_empty() { label.into() } else { numbered() }));
        }
    }
    let picker = |label: &'static str, chosen: Side, sides: &dyn Fn(Side) -> [Side; 2]| {
        let routes: Vec<_> = all.iter().map(|found| scene.route.comparing(sides(found.0))).collect();
        let onchange = scene.navigate.reform(move |event: Event| {
            routes[event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize]
        });
        let position = all.iter().position(|found| scene.desk.build(found.0) == scene.desk.build(chosen));
        let option = |(at, (_, text)): (usize, &(Side, String))| html! { <option selected={Some(at) == position}>{ widgets::shown(text) }</option> };
        // A list that the user has touched ignores `selected`, so the key makes a new one.
        html! {
            <label>
                { label }{ " " }
                <><select key={format!("{position:?}{}", all.len())} aria-label={label} {onchange}>{ for all.iter().enumerate().map(option) }</select></>
            </label>
        }
    };
    html! {
        <p class="toolbar files sides">
            { picker("Before", before, &|side| [side, after]) }
            { picker("After", after, &|side| [before, side]) }
            { widgets::button("link", None, scene.go(scene.route.comparing([after, before])), "Swap".into()) }
        </p>
    }
}
