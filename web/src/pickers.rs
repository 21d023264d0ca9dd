//! Chooses the files that a view of several is about.

use dxlens::view::shape::View;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::{document::Document, route::Route, scene::Scene, widgets};

pub fn pickers(scene: &Scene) -> Html {
    match (scene.route.view, &scene.pipeline()[..]) {
        (View::Pipeline, members) => files(scene, members),
        (View::Compare, &[before, after]) if cfg!(feature = "full") => sides(scene, before, after),
        _ => Html::default(),
    }
}

/// A switch for each open file.
fn files(scene: &Scene, members: &[usize]) -> Html {
    let mask = members.iter().filter(|&&file| file < 64).fold(0, |mask, file| mask | 1 << file);
    let chip = |(file, document): (usize, &Document)| {
        let route = Route { pipeline: Some(mask ^ 1 << file), selection: None, ..scene.route };
        let profile = widgets::element(
            "code",
            "quiet",
            vec![document.shader().profile.as_deref().unwrap_or("root signature").into()],
        );
        let label = [widgets::shown(&document.name), " ".into(), profile].into_iter().collect();
        widgets::button("chip", Some(members.contains(&file)), scene.go(route), label)
    };
    widgets::group(
        "p",
        "toolbar files",
        "Files in the pipeline",
        scene.documents.iter().enumerate().take(64).map(chip).collect(),
    )
}

fn sides(scene: &Scene, before: usize, after: usize) -> Html {
    let route = |file, other| Route { file, other: Some(other), entry: 0, selection: None, ..scene.route };
    let picker = |label: &'static str, current: usize, routes: Vec<Route>| {
        let onchange = scene.navigate.reform(move |event: Event| {
            routes[event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize]
        });
        let options = scene.documents.iter().enumerate().map(
            |(file, document)| html! { <option selected={file == current}>{ widgets::shown(&document.name) }</option> },
        );
        html! { <label>{ label }{ " " }<select key={current} aria-label={label} {onchange}>{ for options }</select></label> }
    };
    let files = 0..scene.documents.len();
    html! {
        <p class="toolbar files">
            { picker("Before", before, files.clone().map(|file| route(file, after)).collect()) }
            { picker("After", after, files.map(|file| route(before, file)).collect()) }
            <button type="button" class="link" onclick={scene.go(route(after, before))}>{ "Swap" }</button>
        </p>
    }
}
