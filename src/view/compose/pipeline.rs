//! Why would this pipeline fail?

use super::{messages, scene::Scene};
use crate::{
    analysis::{self, Cause, Check},
    base::{Fault, Severity, Subject, words::counted},
    view::{
        shape::{Details, Figure, Link, Message, Role, Target, View},
        subject::{pipeline, structs},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let check = analysis::check_named(&scene.pipeline, &scene.names);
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
        (!scene.alone || view == View::Pipeline).then(|| Link { label: "Show".into(), view, target, member })
    };
    let ends = check.links.iter().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let related = ends.filter(|ends| pipeline::target(ends.0) == scene.selection);
    let related = related.filter_map(|ends| pipeline::target(ends.1)).collect();
    let mut pictures = Vec::new();
    for graph in pipeline::pairs(&scene.pipeline, &check) {
        let holds = graph.nodes.iter().any(|node| node.cell.target == scene.selection);
        let details =
            pipeline::selected(&scene.pipeline, scene.selection).filter(|_| holds).map(|(section, element)| {
                Figure::Details(Details { title: element.label(), facts: section.facts(element), links: Vec::new() })
            });
        pictures.push(Figure::graph_card(graph, Vec::from_iter(details)));
    }
    vec![findings(&check, &link), Figure::Lit { current: scene.selection, related, body: pictures }]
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
    Figure::Stack(stages.into_iter().chain([findings(check, &|_| None)]).chain(check.structs.iter().flat_map(structs::report)).collect())
}
