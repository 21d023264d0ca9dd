//! Joins the checks of a project's pipelines into one result.

use std::collections::BTreeMap;

use super::{file::Budget, plan::Plan};
use crate::{
    analysis::{Check, Finding, Findings},
    base::{
        Location, Severity,
        macros::{apply, model},
    },
    model::cost::Cost,
};

/// What `dxlens check --json` prints for a project.
#[apply(model)]
#[derive(Default)]
pub struct ProjectCheck {
    /// The version of this form.
    pub schema: u32,
    /// The faults, one for each cause.
    pub findings: Vec<Finding>,
    /// What lacked its input, as notes.
    pub not_checked: Vec<Finding>,
    /// For each rule that is allowed, how many faults that has let pass.
    pub allowed: BTreeMap<String, usize>,
    /// How many pipelines were checked.
    pub pipelines: usize,
    /// How many shaders were held to a budget.
    pub budgeted: usize,
}

impl ProjectCheck {
    /// Whether the gate fails.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|own| own.severity == Severity::Error)
    }
}

#[derive(Default)]
pub struct Gate {
    result: ProjectCheck,
    findings: Findings,
    skipped: Findings,
}

impl Gate {
    pub fn new(plan: &Plan<'_>) -> Self {
        Self { result: ProjectCheck { findings: plan.findings.clone(), ..ProjectCheck::default() }, ..Self::default() }
    }

    /// Adds a pipeline that could not be checked. `location` is its place in the project file.
    pub fn add_failure(&mut self, name: &str, location: &Location, why: String) {
        let finding = Finding {
            location: Some(location.clone()),
            ..Finding::new(Severity::Error, "unreadable-file", why.clone())
        };
        self.findings.add(why, &finding, name.into());
    }

    /// Adds one pipeline's check. A fault with no place of its own gets `location`.
    pub fn add(&mut self, name: &str, location: Option<&Location>, allow: &[String], check: &Check) {
        self.result.pipelines += 1;
        allow.iter().for_each(|rule| _ = self.result.allowed.entry(rule.clone()).or_default());
        for (at, fault) in check.faults.iter().enumerate() {
            if allow.iter().any(|rule| rule == fault.rule) {
                *self.result.allowed.entry(fault.rule.into()).or_default() += 1;
                continue;
            }
            let cause = check.causes.iter().find(|cause| cause.faults.contains(&at));
            let (message, fix) = cause.map_or((&fault.message, fault.fix), |cause| (&cause.message, &cause.fix));
            let location = fault.location.as_ref().or(location).cloned();
            let finding = Finding { fix: fix.into(), location, ..Finding::new(fault.severity, fault.rule, message) };
            self.findings.add(message.clone(), &finding, name.into());
        }
        for own in &check.not_checked {
            self.skipped.add(own.message.clone(), &Finding::new(Severity::Note, own.rule, &own.message), name.into());
        }
    }

    /// Holds a shader to a budget. One that cannot be measured fails, since it might be over.
    pub fn add_cost(&mut self, name: &str, budget: &Budget, cost: Result<&Cost, &str>) {
        self.result.budgeted += 1;
        for (measure, most, location) in &budget.limits {
            let key = measure.name();
            let (message, within) = match cost.map(|cost| measure.of(cost)) {
                Ok(Some(value)) if u64::from(value) <= *most => continue,
                Ok(Some(value)) => (format!("{key} is over its budget of {most}"), format!("{name} ({value})")),
                Ok(None) => (format!("{key} has a budget, and cannot be measured"), name.into()),
                Err(why) => (format!("{key} has a budget, and cannot be measured: {why}"), name.into()),
            };
            let finding =
                Finding { location: Some(location.clone()), ..Finding::new(Severity::Error, "over-budget", &message) };
            self.findings.add(message, &finding, within);
        }
    }

    pub fn finish(mut self) -> ProjectCheck {
        self.result.findings.extend(self.findings.finish());
        ProjectCheck { schema: 1, not_checked: self.skipped.finish(), ..self.result }
    }
}
