//! Joins the checks of a project's pipelines into one result.

use std::collections::BTreeMap;

use super::{
    file::Budget,
    plan::{Outcome, Plan, Planned},
};
use crate::{
    analysis::{Check, Finding, Findings},
    base::{
        Location, Severity,
        macros::{apply, model},
    },
    file::ShaderFile,
    intake::{self, Source},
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

/// The cost of each shader in a file, after what its name adds to the file's.
pub fn costs(source: &dyn Source) -> Vec<(String, Outcome<Cost>)> {
    let mut all = Vec::new();
    intake::walk(source, &mut |found| {
        let cost = found.bytes.and_then(|bytes| ShaderFile::read(bytes, Default::default())?.cost().copied());
        let below = Some(found.origin.label()).filter(|own| !own.is_empty()).map(|own| format!(" › {own}"));
        all.push((below.unwrap_or_default(), cost.map_err(|error| error.to_string())));
        std::ops::ControlFlow::Continue(())
    });
    all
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

    /// Adds one of the project's pipelines, with its check or why it has none.
    pub fn add_planned(&mut self, planned: &Planned<'_>, check: Result<&Check, &String>) {
        let (name, location) = (planned.name(), &planned.family.location);
        match check {
            Ok(check) => self.add(&name, Some(location), &planned.family.allow, check),
            Err(why) => {
                let finding = Finding::new(Severity::Error, "unreadable-file", why);
                self.findings.add(why.clone(), &Finding { location: Some(location.clone()), ..finding }, name);
            }
        }
    }

    /// Holds a file's [`costs`] to a budget.
    pub fn add_costs(&mut self, path: &str, budget: &Budget, costs: Outcome<Vec<(String, Outcome<Cost>)>>) {
        for (below, cost) in costs.unwrap_or_else(|why| vec![(String::new(), Err(why))]) {
            self.add_cost(&format!("{path}{below}"), budget, cost.as_ref().map_err(String::as_str));
        }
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

    /// One that cannot be measured fails, since it might be over.
    fn add_cost(&mut self, name: &str, budget: &Budget, cost: Result<&Cost, &str>) {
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
