//! Why would this pipeline fail?

use dxlens::{
    Fault, Severity, Subject, analysis,
    render::{Graph, Target, View, counted, pipeline},
};
use yew::prelude::*;

use super::Scene;
use crate::{
    document::Document,
    route::Route,
    widgets::{self, Selection, card, severity_mark},
};

pub fn view(scene: &Scene) -> Html {
    let (members, shaders) = (scene.pipeline(), scene.pipeline_shaders());
    let check = analysis::check(&shaders);
    let (severity, verdict) = pipeline::verdict(&check);
    let links = check.links.iter().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let related = links
        .filter(|link| pipeline::target(link.0) == scene.route.selection)
        .filter_map(|link| pipeline::target(link.1));
    let selection = Selection { related: related.collect(), ..scene.selection() };
    let picture = |graph: &Graph| {
        let holds = graph.nodes.iter().any(|node| node.cell.target == selection.current);
        let selected = pipeline::selected(&shaders, selection.current).filter(|_| holds);
        let details = selected
            .map(|(section, element)| widgets::details(&element.label(), &section.facts(element), Html::default()));
        card(
            &graph.title,
            &graph.note,
            html! { <><div class="scroll">{ widgets::graph(graph, &selection) }</div>{ details }</> },
        )
    };
    let link = |fault: &Fault| {
        let (file, view, target) = match fault.subjects.first() {
            Some(&Subject::Element { shader, signature, element }) => {
                (scene.route.file, View::Pipeline, Target::StageElement(shader, signature, element))
            }
            Some(&Subject::Binding { shader, binding }) => (members[shader], View::Bindings, Target::Binding(binding)),
            Some(&Subject::Parameter { parameter }) => {
                (members[check.root_signature.unwrap_or(0)], View::RootSignature, Target::Parameter(parameter))
            }
            _ => return Html::default(),
        };
        Scene { route: Route { file, ..scene.route }, ..scene.clone() }.link("Show", view, target)
    };
    let (problems, notes) =
        check.faults.split_at(check.faults.partition_point(|fault| fault.severity != Severity::Note));
    let skipped = |found: &analysis::NotChecked| html! { <li class="quiet">{ widgets::shown(&format!("Not checked, {}: {}.", found.rule, found.message)) }</li> };
    html! {
        <div class="stack">
            <section class="card status" role="group" aria-label="Verdict">
                { files(scene, &members) }
                <p class={classes!("verdict", severity.map_or("ok", Severity::name))}><strong>{ severity_mark(severity) }{ verdict }</strong></p>
                { widgets::faults(problems, link) }
                if !check.not_checked.is_empty() { <ul class="messages">{ for check.not_checked.iter().map(skipped) }</ul> }
                if !notes.is_empty() {
                    <details><summary>{ counted(notes.len(), "note") }</summary>{ widgets::faults(notes, link) }</details>
                }
            </section>
            { for pipeline::pairs(&shaders, &check).iter().map(picture) }
        </div>
    }
}

/// A switch for each open file.
fn files(scene: &Scene, members: &[usize]) -> Html {
    let mask = members.iter().filter(|&&file| file < 64).fold(0, |mask, file| mask | 1 << file);
    let chip = |(file, document): (usize, &Document)| {
        let route = Route { pipeline: Some(mask ^ 1 << file), selection: None, ..scene.route };
        html! {
            <button type="button" class="chip" aria-pressed={members.contains(&file).to_string()} onclick={scene.go(route)}>
                { widgets::shown(&document.name) }{ " " }<code class="quiet">{ document.shader.profile.as_deref().unwrap_or("root signature") }</code>
            </button>
        }
    };
    html! { <p class="toolbar" role="group" aria-label="Files in the pipeline">{ for scene.documents.iter().enumerate().take(64).map(chip) }</p> }
}
