//! The shader as reconstructed HLSL.

use super::scene::Scene;
use crate::{
    base::Severity,
    view::{
        shape::{Figure, Message, Pane, Target, View},
        subject::source,
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let hlsl = match scene.hlsl {
        _ if source::is_slim(scene.shader) => Err(format!("{} Open the shader for its HLSL.", source::SLIM)),
        _ if scene.file.is_none() => Err("The code is in the shader's bytes, which were not given.".into()),
        None => return vec![Figure::Pane(Pane::Waiting("Decompiling…"))],
        Some(found) => found.as_ref().map_err(|reason| format!("There is no HLSL to show: {reason}.")),
    };
    let hlsl = match hlsl {
        Ok(hlsl) => hlsl,
        Err(reason) => return vec![Figure::Empty(reason)],
    };
    let mut messages = Vec::new();
    if scene.shader.source.as_ref().is_some_and(|source| !source.files.is_empty()) {
        messages.push(Message {
            severity: Some(Severity::Note),
            text: "This HLSL is reconstructed from the code. The shader's real source is at hand.".into(),
            link: scene.link("Show the source", View::Source, Target::SourceLine(0, 0)),
            ..Message::default()
        });
    }
    let mut first = hlsl
        .first_gap()
        .filter(|_| scene.is_live)
        .and_then(|line| scene.link("Show the first", View::Hlsl, Target::Hlsl(line + 1, 0)));
    let gap = |text: &String| Message {
        severity: Some(Severity::Error),
        text: text.clone(),
        link: first.take(),
        ..Message::default()
    };
    messages.extend(hlsl.gaps().iter().map(gap));
    let (headline, reason) = ("Not whole.".into(), "The text does not say all that the shader does.".into());
    let verdict =
        (!hlsl.gaps().is_empty()).then_some(Figure::Verdict { severity: Some(Severity::Error), headline, reason });
    let status = (!messages.is_empty()).then(|| Figure::Status {
        label: "Reconstruction",
        body: verdict.into_iter().chain([Figure::Messages(messages)]).collect(),
    });
    status.into_iter().chain([Figure::Pane(Pane::Hlsl(hlsl.text()))]).collect()
}
