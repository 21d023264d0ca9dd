//! One shader: its heading, its tabs and the current view.

use dxlens::{
    Severity,
    view::{desk::Route, shape::View, subject::describe},
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlSelectElement};
use yew::prelude::*;

#[cfg(feature = "full")]
use crate::editor::beside;
use crate::{
    paint,
    pipeline_bar::pipeline_bar,
    scene::Scene,
    widgets::{button, element, severity_mark, shown},
};

fn show(scene: &Scene) -> Html {
    let bar = match scene.route.view {
        #[cfg(feature = "full")]
        View::Compare => crate::sides::sides(scene),
        _ => pipeline_bar(scene),
    };
    [bar, paint::view(scene)].into_iter().collect()
}

/// The lean build reads no source.
#[cfg(not(feature = "full"))]
fn beside(_: &Scene, views: Html) -> Html {
    views
}

pub fn viewer(scene: &Scene) -> Html {
    let panel = html! { <div role="tabpanel" aria-label={scene.route.view.title()}>{ show(scene) }</div> };
    [heading(scene), beside(scene, [tabs(scene), panel].into_iter().collect())].into_iter().collect()
}

/// In another page: one view with nothing around it, or all with their tabs.
pub fn embedded(scene: Scene, tabs: bool) -> Html {
    let file = |build: &dxlens::workspace::Build| {
        button(
            "chip",
            Some(build.id == scene.document.id),
            scene.go(scene.desk.route_to(build.id)),
            shown(scene.label(build)),
        )
    };
    let shaders = scene.desk.workspace.files().map(|file| &file.current);
    let files: Vec<Html> = shaders.filter(|build| scene.desk.workspace.owner(build.id) == build.id).map(file).collect();
    // These views list the files themselves.
    let has_own = match scene.route.view {
        View::Pipeline | View::Compare => true,
        View::Bindings | View::RootSignature => scene.desk.members().len() == files.len(),
        _ => false,
    };
    let picker = (files.len() > 1 && (tabs || !has_own)).then(|| element("p", "toolbar files", files));
    let scene = Scene { alone: !tabs, ..scene };
    let body = if tabs { viewer(&scene) } else { beside(&scene, show(&scene)) };
    element("div", if tabs { "framed" } else { "" }, vec![picker.unwrap_or_default(), body])
}

fn heading(scene: &Scene) -> Html {
    let (shader, entry) = (scene.shader(), scene.entry());
    let verdict = describe::verdict(shader);
    let title = entry.and_then(|entry| entry.name.as_deref()).unwrap_or(scene.label(&scene.document));
    let text = |tag, class, text: &str| element(tag, class, vec![shown(text)]);
    let class = classes!("chip", verdict.severity.map_or("ok", Severity::name));
    let pieces = vec![
        text("h2", "", title),
        text("span", "chip", &describe::kind(shader, entry)),
        text("span", "chip", describe::api(shader)),
        html! { <span {class}>{ severity_mark(verdict.severity) }{ verdict.headline }</span> },
        entry_picker(scene),
        text("p", "quiet", &describe::summary(shader, entry)),
    ];
    element("div", "heading", pieces)
}

fn entry_picker(scene: &Scene) -> Html {
    let entries = &scene.shader().entries;
    if entries.len() < 2 {
        return Html::default();
    }
    let route = scene.route;
    let onchange = scene.navigate.reform(move |event: Event| {
        let entry = event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize;
        Route { entry, selection: None, ..route }
    });
    let option = |(index, entry)| {
        html! { <option selected={index == route.entry}>{ shown(&format!("{} ({})", describe::entry_name(entry), entry.stage)) }</option> }
    };
    // The key makes a new list when the route changes, since a list that the user has touched ignores `selected`.
    let options = entries.iter().enumerate().map(option).zip(0..).map(|(option, index): (Html, usize)| {
        html! { <key={index * 2 + usize::from(index == route.entry)}>{ option }</> }
    });
    html! { <label class="picker">{ "Entry" }<select aria-label="Entry" {onchange}>{ for options }</select></label> }
}

fn tabs(scene: &Scene) -> Html {
    let mut group = 0;
    let tab = |view: View| {
        let class = (std::mem::replace(&mut group, view.group()) != view.group()).then_some("apart");
        let current = view == scene.route.view;
        html! {
            <button
                type="button"
                role="tab"
                {class}
                aria-selected={current.to_string()}
                tabindex={if current { "0" } else { "-1" }}
                onclick={scene.visit(view)}
            >
                { view.title() }
            </button>
        }
    };
    html! { <div class="tabs" role="tablist" aria-label="Views" onkeydown={step_tab}>{ for scene.desk.views().map(tab) }</div> }
}

fn step_tab(event: KeyboardEvent) {
    let tab: HtmlElement = event.target_unchecked_into();
    let Some(list) = tab.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => return,
    };
    event.prevent_default();
    event.stop_propagation();
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        let _ = next.focus();
        next.click();
    }
}
