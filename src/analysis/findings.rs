//! What a check gives, to which each group of rules adds.

use super::{CheckedState, Stage, StructMatch};
use crate::{
    base::{
        Fault, Severity, Subject,
        fault::Rule,
        macros::{apply, model},
    },
    model::host::Question,
};

/// A check that lacks its input.
#[apply(model)]
pub struct NotChecked {
    /// `linkage`, `bindings`, `payloads` or `signing`.
    pub rule: &'static str,
    /// What is missing.
    pub message: String,
}

/// One mistake, and the faults that follow from it.
#[apply(model)]
pub struct Cause {
    /// What the mistake is.
    pub message: String,
    /// Its faults, by position.
    pub faults: Vec<usize>,
    /// What to do with the code.
    pub fix: String,
    /// The corrected HLSL struct. Compiled shaders do not keep its members' names, so they follow the semantics.
    pub code: String,
}

/// What `dxlens check --json` prints.
#[apply(model)]
#[derive(Default)]
pub struct Check {
    /// The version of this form.
    pub schema: u32,
    /// Errors first, then warnings, then notes.
    pub faults: Vec<Fault>,
    /// The mistakes that explain several faults at once.
    pub causes: Vec<Cause>,
    /// What could not be checked, and why.
    pub not_checked: Vec<NotChecked>,
    /// The stages, in the order in which they run.
    pub stages: Vec<Stage>,
    /// Each input that was matched with an output.
    pub links: Vec<Link>,
    /// The position of the file whose root signature the stages were checked against.
    pub root_signature: Option<usize>,
    /// Each struct of the program that was held against a buffer.
    pub structs: Vec<StructMatch>,
    /// What must be answered before more of the program's side can be checked.
    pub questions: Vec<Question>,
    /// The input layout, the targets and the topology. `None` if nothing of the program's side was given.
    pub state: Option<CheckedState>,
}

impl Check {
    /// Whether Direct3D 12 would refuse the pipeline.
    pub fn has_errors(&self) -> bool {
        self.faults.iter().any(|fault| fault.severity == Severity::Error)
    }

    /// Makes notes of the faults against these rules.
    pub(crate) fn allow(&mut self, rules: &[String]) {
        let is_allowed = |fault: &Fault| rules.iter().any(|rule| rule == fault.rule);
        for fault in self.faults.iter_mut().filter(|fault| is_allowed(fault)) {
            (fault.severity, fault.message) = (Severity::Note, format!("allowed by the project: {}", fault.message));
        }
        self.causes
            .iter_mut()
            .for_each(|cause| cause.faults.retain(|&at| !self.faults.get(at).is_some_and(is_allowed)));
        self.causes.retain(|cause| !cause.faults.is_empty());
        self.sort_faults();
    }

    /// Puts errors first again after faults were added, and keeps each cause with its own.
    pub(super) fn sort_faults(&mut self) {
        let mut faults = Vec::from_iter(std::mem::take(&mut self.faults).into_iter().enumerate());
        faults.sort_by_cached_key(|own| own.1.severity as u64);
        for position in self.causes.iter_mut().flat_map(|cause| &mut cause.faults) {
            *position = faults.iter().position(|own| own.0 == *position).unwrap_or(0);
        }
        self.faults = faults.into_iter().map(|own| own.1).collect();
    }

    pub(super) fn skip(&mut self, rule: &'static str, message: impl Into<String>) {
        self.not_checked.push(NotChecked { rule, message: message.into() });
    }

    /// Says that what `title` names waits for an answer.
    pub(super) fn ask(&mut self, rule: &'static str, title: &str, question: &Question) {
        let answer =
            question.type_name.as_ref().map(|name| format!(". Give its header, or state it, as in {name}=float3"));
        self.skip(rule, format!("{title}: {}: {}{}", question.location, question.message, answer.unwrap_or_default()));
        self.questions.extend((!self.questions.contains(question)).then(|| question.clone()));
    }

    pub(super) fn add(&mut self, rule: Rule, message: String) {
        self.faults.push(rule.fault(message, &[]));
    }
}

/// An input, and the output that it is matched with.
#[apply(model)]
pub struct Link {
    /// The output.
    pub from: Subject,
    /// The input.
    pub to: Subject,
}
