//! Says which pipeline a view rests on. In the Pipeline view, the reader changes it here.

use dxlens::{
    shader::Format,
    view::{
        desk::{Route, Step},
        shape::View,
    },
    workspace::{Build, Pipeline},
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{button, element, group, shown},
};

pub fn pipeline_bar(scene: &Scene) -> Html {
    let is_only_file = scene.desk.workspace.files().filter(|file| !file.current.is_pdb()).count() < 2;
    match scene.route.view {
        View::Pipeline => editor(scene),
        View::Bindings | View::RootSignature if !is_only_file => summary(scene),
        View::Overview if scene.desk.members().len() > 1 && !scene.shader().bindings.is_empty() => summary(scene),
        _ => Html::default(),
    }
}

fn file_label(scene: &Scene, build: &Build) -> Html {
    let kind = build.kind();
    let number = if build.number > 1 { format!(" · build {}", build.number) } else { String::new() };
    [shown(scene.label(build)), " ".into(), element("code", "quiet", vec![shown(&[kind, &number].concat())])]
        .into_iter()
        .collect()
}

fn title(scene: &Scene) -> Html {
    element("b", "", vec![shown(&scene.desk.pipeline().map_or("In no pipeline".into(), Pipeline::label))])
}

/// What stands in the place of a root signature, where the pipeline has no such file.
fn root_signature(scene: &Scene, members: &[&Build]) -> Html {
    let embedding = members.iter().filter(|member| member.shader().root_signature.is_some());
    let names: Vec<&str> = embedding.map(|member| scene.label(member)).collect();
    let has_no_use = |member: &&Build| {
        matches!(member.shader().format, Format::RootSignature | Format::D3d9)
            || !member.shader().library_root_signatures.is_empty()
    };
    let text = match names.is_empty() {
        _ if members.iter().any(has_no_use) => return Html::default(),
        true => "no root signature".into(),
        false => format!("root signature embedded in {}", names.join(", ")),
    };
    element("span", "quiet", vec![shown(&text)])
}

/// One line, in which each file leads to itself.
fn summary(scene: &Scene) -> Html {
    let members = scene.desk.members();
    let mut pieces = vec![title(scene)];
    for member in &members {
        let is_current = Some(member.id == scene.document.id);
        pieces.push(button("chip", is_current, scene.go(scene.desk.route_to(member.id)), file_label(scene, member)));
    }
    pieces.push(root_signature(scene, &members));
    if !scene.alone {
        let route = Route { view: View::Pipeline, selection: None, ..scene.desk.route_to(scene.document.id) };
        pieces.push(button("link", None, scene.go(route), "Change…".into()));
    }
    group("p", "toolbar files pipeline", "The pipeline", pieces)
}

/// A switch for each open file, under the choice of pipeline.
fn editor(scene: &Scene) -> Html {
    let (members, workspace) = (scene.desk.members(), &scene.desk.workspace);
    let mut switches = Vec::new();
    for build in workspace.files().map(|file| &file.current) {
        let is_member = members.contains(&build);
        if is_member || !build.is_pdb() {
            switches.push(button(
                "chip tick",
                Some(is_member),
                scene.take(Step::Tick(build.id)),
                file_label(scene, build),
            ));
        }
    }
    switches.push(root_signature(scene, &members));
    let switches = group("p", "toolbar files", "Files in the pipeline", switches);
    #[cfg(feature = "full")]
    let switches = [switches, crate::panes::program::switches(scene)].into_iter().collect();
    if scene.alone { switches } else { element("div", "pipeline-editor", vec![choices(scene), switches]) }
}

fn choices(scene: &Scene) -> Html {
    let (workspace, on_screen) = (&scene.desk.workspace, scene.desk.pipeline());
    let mut choices = Vec::from_iter(on_screen.is_none().then(|| title(scene)));
    for pipeline in workspace.pipelines() {
        let first = workspace.members(pipeline).first().map(|member| member.id);
        let file = first.filter(|_| !pipeline.holds(scene.document.id)).unwrap_or(scene.document.id);
        if first.is_some() || on_screen == Some(pipeline) {
            let route = Route { pipeline: Some(pipeline.number), ..scene.desk.route_to(file) };
            choices.push(button(
                "choose",
                Some(on_screen == Some(pipeline)),
                scene.go(route),
                shown(&pipeline.label()),
            ));
        }
    }
    choices.push(button("link", None, scene.take(Step::NewPipeline), "New".into()));
    choices.extend(on_screen.map(|_| button("link", None, scene.take(Step::RemovePipeline), "Remove".into())));
    group("p", "toolbar", "Pipelines", choices)
}
