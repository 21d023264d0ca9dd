//! Diagnostics and faults, as lists.

use super::scene::Scene;
use crate::{
    base::{Diagnostic, Fault},
    view::{
        shape::{Figure, Link, Message, Role, Target, View},
        subject::pipeline,
    },
};

/// A diagnostic's message with its position.
pub fn diagnostic_text(Diagnostic { message, offset, bit, .. }: &Diagnostic) -> String {
    match (offset, bit) {
        (Some(offset), Some(bit)) => format!("{message} (at byte {offset}, bit {bit})"),
        (Some(offset), None) => format!("{message} (at byte {offset})"),
        _ => message.clone(),
    }
}

/// A link to where an error lies. A cut lies after the last byte.
pub(super) fn byte_link(scene: &Scene<'_>, offset: Option<usize>) -> Option<Link> {
    let (offset, last) = (offset?, scene.shader.size.saturating_sub(1));
    let label = if offset > last { "Show the cut" } else { "Show the byte" };
    scene.link(label, View::Container, Target::Bytes(offset.min(last), 1))
}

/// A shader's diagnostics. With `has_verdict`, those that its verdict already explains are left out.
pub(super) fn diagnostics<'a>(scene: &Scene<'a>, has_verdict: bool) -> Figure<'a> {
    let message = |found: &Diagnostic| Message {
        severity: Some(found.severity),
        text: diagnostic_text(found),
        link: byte_link(scene, found.offset),
        ..Message::default()
    };
    let all = scene.shader.diagnostics.iter();
    Figure::Messages(all.filter(|found| !has_verdict || !found.is_about_digest()).map(message).collect())
}

/// What is to be said of the text that a root signature was read from.
pub(super) fn about_text(shader: &crate::model::Shader) -> Figure<'static> {
    let message = |found: &Diagnostic| Message {
        severity: Some(found.severity),
        text: diagnostic_text(found),
        ..Message::default()
    };
    Figure::Messages(shader.diagnostics.iter().filter(|found| found.is_about_text()).map(message).collect())
}

/// Faults, each with its fix and whatever `link` gives.
pub fn faults(faults: &[Fault], link: &dyn Fn(&Fault) -> Option<Link>) -> Figure<'static> {
    Figure::Messages(faults.iter().map(|found| fault(found, link)).collect())
}

pub(super) fn fault(fault: &Fault, link: &dyn Fn(&Fault) -> Option<Link>) -> Message {
    Message {
        severity: Some(fault.severity),
        text: fault
            .location
            .as_ref()
            .map_or_else(|| fault.message.clone(), |place| format!("{place}: {}", fault.message)),
        advice: fault.fix.into(),
        reference: pipeline::reference(fault),
        link: link(fault),
        role: Role::Alone,
    }
}
