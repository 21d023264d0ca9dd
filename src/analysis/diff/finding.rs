//! What is found in many shaders or pipelines, grouped by its cause.

use std::collections::HashMap;

use super::Change;
use crate::base::{
    Location, Severity,
    macros::{apply, model},
};

/// One cause, with all that it touches.
#[apply(model)]
pub struct Finding {
    /// The gravest that it is anywhere.
    pub severity: Severity,
    /// The rule's name, which never changes.
    pub rule: &'static str,
    /// What is wrong. It has numbers only where they are the same in all.
    pub message: String,
    /// The usual fix, or a remark. It may be empty.
    pub fix: String,
    /// Its place in the program's code or in the project file.
    pub location: Option<Location>,
    /// The shaders or the pipelines that have it.
    pub within: Vec<String>,
    /// In a comparison, what it changes in the first of those.
    pub changes: Vec<Change>,
}

impl Finding {
    pub(crate) fn new(severity: Severity, rule: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity,
            rule,
            message: message.into(),
            fix: String::new(),
            location: None,
            within: Vec::new(),
            changes: Vec::new(),
        }
    }
}

/// Gathers findings.
#[derive(Default)]
pub struct Findings {
    all: Vec<Finding>,
    positions: HashMap<(String, Option<String>), usize>,
}

impl Findings {
    /// Those with the same `plain` words and location are one. It has those words if their messages differ.
    pub fn add(&mut self, plain: String, finding: &Finding, within: String) {
        let key = (plain.clone(), finding.location.as_ref().map(Location::to_string));
        let at = *self.positions.entry(key).or_insert(self.all.len());
        self.all.extend((at == self.all.len()).then(|| finding.clone()));
        let Some(known) = self.all.get_mut(at) else { return };
        if finding.severity < known.severity {
            (known.severity, known.rule) = (finding.severity, finding.rule);
        }
        if finding.message != known.message {
            known.message = plain;
        }
        known.within.extend((!within.is_empty() && known.within.last() != Some(&within)).then_some(within));
    }

    /// The gravest first, and of those the widest.
    pub fn finish(mut self) -> Vec<Finding> {
        self.all.sort_by_key(|own| (own.severity, std::cmp::Reverse(own.within.len())));
        self.all
    }
}
