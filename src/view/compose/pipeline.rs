//! Why would this pipeline fail?

use super::{messages, program, scene::Scene, state};
use crate::{
    analysis::{self, Cause, Check},
    base::{Fault, Severity, Subject, words::counted},
    model::Shader,
    view::{
        shape::{Details, Figure, Graph, Link, Message, Role, Target, View},
        subject::{pipeline, structs},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    if cfg!(dxlens_lean) {
        return figures(
            &scene.pipeline,
            &analysis::check_named(&scene.pipeline, &scene.names),
            scene.selection,
            scene.alone,
        );
    }
    let mut check = program::check(scene);
    let has_form = cfg!(feature = "state-file") && scene.is_live && !scene.alone;
    if has_form {
        program::point_to_the_form(&mut check);
    }
    let all = figures(&scene.pipeline, &check, scene.selection, scene.alone);
    #[cfg(feature = "state-file")]
    if has_form {
        let (questions, mut all) = (check.questions.clone(), all);
        all.insert(1, Figure::Pane(crate::view::shape::Pane::Questions(questions)));
        all.insert(0, Figure::Pane(crate::view::shape::Pane::Setup(check.into())));
        return all;
    }
    all
}

/// The view of a check that has been made.
pub fn checked_pipeline(shaders: &[&Shader], check: &Check) -> Figure<'static> {
    Figure::Stack(figures(shaders, check, None, true))
}

fn figures(shaders: &[&Shader], check: &Check, selection: Option<Target>, is_alone: bool) -> Vec<Figure<'static>> {
    let link = |fault: &Fault| {
        let (member, view, target) = match *fault.subjects.first()? {
            Subject::Element { shader, signature, element } => {
                (None, View::Pipeline, Target::StageElement(shader, signature, element))
            }
            Subject::Binding { shader, binding } => (Some(shader), View::Bindings, Target::Binding(binding)),
            Subject::Parameter { parameter } => {
                (check.root_signature.or(Some(0)), View::RootSignature, Target::Parameter(parameter))
            }
            Subject::StaticSampler { .. } => return None,
        };
        (!is_alone || view == View::Pipeline).then(|| Link { label: "Show".into(), view, target, member })
    };
    let ends = check.links.iter().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let related = ends.filter(|ends| pipeline::target(ends.0) == selection);
    let related = related.filter_map(|ends| pipeline::target(ends.1)).collect();
    let card = |graph: Graph, mut more: Vec<Figure<'static>>| {
        let holds = graph.nodes.iter().any(|node| node.cell.target == selection);
        more.extend(pipeline::selected(shaders, selection).filter(|_| holds).map(|(section, element)| {
            Figure::Details(Details { title: element.label(), facts: section.facts(element), links: Vec::new() })
        }));
        Figure::graph_card(graph, more)
    };
    let mut pictures = Vec::from_iter(pipeline::pairs(shaders, check).into_iter().map(|graph| card(graph, Vec::new())));
    if !cfg!(dxlens_lean) {
        pictures = [
            program::structs(check, true),
            state::input(shaders, check, &card),
            pictures,
            state::output(shaders, check, &card),
            program::structs(check, false),
        ]
        .concat();
    }
    vec![findings(check, &link), Figure::Lit { current: selection, related, body: pictures }]
}

/// The verdict of a check, its faults, and what it could not look at.
fn findings(check: &Check, link: &dyn Fn(&Fault) -> Option<Link>) -> Figure<'static> {
    let (severity, headline) = pipeline::verdict(check);
    let is_explained = |position: usize| check.causes.iter().any(|cause| cause.faults.contains(&position));
    let others = check.faults.iter().enumerate().filter(|found| !is_explained(found.0)).map(|found| found.1.clone());
    let others: Vec<_> = others.collect();
    let (problems, notes) = others.split_at(others.partition_point(|fault| fault.severity != Severity::Note));
    let skipped = check
        .not_checked
        .iter()
        .map(|found| Message { text: format!("{} not checked: {}.", found.rule, found.message), ..Message::default() });
    let mut body = vec![Figure::Verdict { severity, headline: headline + ".", reason: String::new() }];
    body.extend(check.causes.iter().flat_map(|found| cause(check, found, link)));
    body.extend([messages::faults(problems, link), Figure::Messages(skipped.collect())]);
    if !cfg!(dxlens_lean) {
        body.extend(state::saving(check));
    }
    if !notes.is_empty() {
        body.push(Figure::fold(&counted(notes.len(), "note"), false, messages::faults(notes, link)));
    }
    Figure::Status { label: "Verdict", body }
}

/// A cause, its faults under it, and the code that mends them.
fn cause(check: &Check, cause: &Cause, link: &dyn Fn(&Fault) -> Option<Link>) -> [Figure<'static>; 2] {
    let mut all = vec![Message {
        severity: Some(Severity::Error),
        text: cause.message.clone(),
        role: Role::Cause,
        ..Message::default()
    }];
    let faults = cause.faults.iter().filter_map(|&position| check.faults.get(position));
    all.extend(faults.map(|fault| Message {
        advice: String::new(),
        role: Role::Effect,
        ..messages::fault(fault, link)
    }));
    [Figure::Messages(all), Figure::Snippet { caption: cause.fix.clone(), code: cause.code.clone() }]
}

/// What `dxlens check` prints.
pub fn check_report(check: &Check) -> Figure<'static> {
    let stages: Vec<String> = check.stages.iter().map(|stage| stage.stage.to_string()).collect();
    let stages = (!stages.is_empty()).then(|| Figure::Note(format!("Stages: {}", stages.join(" > "))));
    Figure::Stack(
        stages
            .into_iter()
            .chain([findings(check, &|_| None)])
            .chain(state::report(check))
            .chain(check.structs.iter().flat_map(structs::report))
            .collect(),
    )
}
