//! The program's side of a pipeline: its check, and each struct beside its buffer.

use super::scene::Scene;
use crate::{
    analysis::{self, Check, Description, NotChecked, State, StructMatch},
    base::{Error, Severity},
    view::{
        shape::Figure,
        subject::{struct_layouts, structs},
    },
};

/// The check of a scene's pipeline, with all that is known of the program's side.
///
/// A choice that names what is not there is set aside. A state file that does so leaves the shaders to be checked.
pub fn check(scene: &Scene<'_>) -> Check {
    let filed = scene.state_files.iter().fold(State::default(), |earlier, &own| own.clone().or(earlier));
    let run = |chosen: &State| {
        let (shaders, names, hosts) = (scene.pipeline.clone(), scene.names.clone(), scene.hosts.clone());
        analysis::check_pipeline(&Description { shaders, names, hosts, state: chosen.clone().or(filed.clone()) })
    };
    let mut chosen = scene.state.cloned().unwrap_or_default();
    let mut check = run(&chosen).unwrap_or_else(|_| {
        let (layout, pairs, mut errors) = (chosen.layout.take(), std::mem::take(&mut chosen.pairs), Vec::new());
        let layouts = layout.into_iter().map(|layout| (Some(layout), None));
        for (layout, pair) in layouts.chain(pairs.into_iter().map(|pair| (None, Some(pair)))) {
            let mut more = chosen.clone();
            more.layout = more.layout.or(layout);
            more.pairs.extend(pair);
            match run(&more) {
                Ok(_) => chosen = more,
                Err(error) => errors.push(error),
            }
        }
        let mut check = run(&chosen).unwrap_or_else(|error| {
            errors = vec![error];
            analysis::check_named(&scene.pipeline, &scene.names)
        });
        let skipped =
            |error: &Error| NotChecked { rule: "state", message: error.message().trim_end_matches('?').into() };
        check.not_checked.extend(errors.iter().map(skipped));
        check
    });
    check.allow(scene.allowed);
    check
}

/// Where the reader can choose and answer, the check need not say how the command line does.
pub fn point_to_the_form(check: &mut Check) {
    for own in &mut check.not_checked {
        let mut hints = [". The pair STRUCT=", ". --layout NAME"].into_iter();
        if let Some(at) = hints.find_map(|hint| own.message.rfind(hint)) {
            own.message.replace_range(at.., ". Choose one under State and pairs");
        } else if let Some(at) = own.message.rfind(", or state it, as in") {
            own.message.replace_range(at.., ", or state it below");
        }
    }
}

fn card(check: &Check, own: &StructMatch) -> Figure<'static> {
    let graph = struct_layouts::graph(own);
    let (title, note) = (graph.title.clone(), graph.note.clone());
    let mut body = vec![Figure::Graph(graph)];
    if let Some(cause) = &own.cause {
        let fault = check.faults.iter().find(|fault| fault.message == format!("{title}: {cause}"));
        let place = fault.and_then(|fault| fault.location.as_ref()).unwrap_or(&own.location);
        let (severity, headline) = (Some(Severity::Error), format!("{place}:"));
        body.insert(0, Figure::Verdict { severity, headline, reason: format!("{cause}.") });
        body.push(match &own.correction {
            Some(correction) => Figure::Program {
                what: "the corrected struct",
                language: if own.location.file.ends_with(".rs") { "rust" } else { "cpp" },
                caption: correction.changes.join(". ") + ".",
                code: correction.code.clone(),
            },
            None => Figure::Note("No small change mends it. The Buffers view has a struct that matches.".into()),
        });
    }
    let is_compared = own.cause.is_none() && own.rows.iter().any(|row| row.field.is_some());
    body.push(Figure::Note(structs::pairing(own) + if is_compared { ", and no field diverges." } else { "." }));
    body.push(Figure::fold("As a table", false, Figure::table(structs::table(own))));
    Figure::Card { title, note, body }
}

/// The card of each struct that diverges, or of each that does not.
pub fn structs(check: &Check, diverges: bool) -> Vec<Figure<'static>> {
    check.structs.iter().filter(|own| own.cause.is_some() == diverges).map(|own| card(check, own)).collect()
}
