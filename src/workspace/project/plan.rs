//! Which files make each pipeline.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{
    file::{Budget, Family, Project},
    pattern::{Captures, Pattern},
};
use crate::{
    analysis::{Check, Description, Finding, check_pipeline},
    base::{Result, Severity, limits},
    file::PipelineFile,
};

/// The error is a message for the user.
pub type Outcome<T> = std::result::Result<T, String>;

/// One pipeline.
#[derive(Clone, Debug)]
pub struct Planned<'a> {
    pub family: &'a Family,
    /// Its stages and then its root signatures, each with the pattern that found it.
    pub files: Vec<(&'a Pattern, &'a str)>,
    pub headers: Vec<&'a str>,
    captures: Captures<'a>,
}

/// A file, and which of its root signatures are asked for.
pub type Wanted<'a> = (&'a str, &'a [String]);

impl<'a> Planned<'a> {
    /// The files to open for it.
    pub fn wanted(&self) -> Vec<Wanted<'a>> {
        let names = |at| if at < self.family.shaders.len() { &[][..] } else { &self.family.root_signature_names };
        let files = self.files.iter().enumerate().map(|(at, own)| (own.1, names(at)));
        files.chain(self.headers.iter().map(|&path| (path, &[][..]))).collect()
    }

    /// `opened` has what each wanted file gives, or why it gives nothing.
    pub fn check(&self, opened: &BTreeMap<Wanted<'a>, Outcome<PipelineFile>>) -> Outcome<Check> {
        let mut description = Description { state: self.family.state.clone(), ..Description::default() };
        for (at, key) in self.wanted().iter().enumerate() {
            let file =
                opened.get(key).ok_or_else(|| format!("{} was not read", key.0))?.as_ref().map_err(String::clone)?;
            description.hosts.extend(&file.host);
            // A file goes by its pattern, so that the same fault in many pipelines has the same words.
            let Some((pattern, path)) = self.files.get(at) else { continue };
            if file.shaders.is_empty() {
                return Err(format!("{path} holds no shader and no root signature"));
            }
            description.shaders.extend(file.shaders.iter().map(|own| own.shader()));
            description.names.extend(file.shaders.iter().map(|_| &*pattern.text));
        }
        check_pipeline(&description).map_err(|error| error.to_string())
    }

    /// Such as `forward: lit_vs.cso + lit_ps.cso`.
    pub fn name(&self) -> String {
        let stages = Vec::from_iter(self.files.iter().take(self.family.shaders.len()).map(|own| own.1)).join(" + ");
        self.family.name.as_ref().map_or_else(|| stages.clone(), |name| format!("{name}: {stages}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Plan<'a> {
    pub pipelines: Vec<Planned<'a>>,
    /// Each file that has a budget, with that.
    pub budgeted: Vec<(&'a str, &'a Budget)>,
    /// The patterns that match nothing, and the shaders that are in no pipeline for lack of a partner.
    pub findings: Vec<Finding>,
}

impl<'a> Plan<'a> {
    /// Each pipeline's name, with a number after it if an earlier one has that too.
    pub fn names(&self) -> Vec<String> {
        let mut counts = HashMap::<String, usize>::new();
        let numbered = |name: String| match *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} ({count})"),
        };
        self.pipelines.iter().map(Planned::name).map(numbered).collect()
    }

    fn fault(&mut self, rule: &'static str, pattern: &Pattern, message: String, within: Vec<String>) {
        let location = Some(pattern.location.clone());
        self.findings.push(Finding { location, within, ..Finding::new(Severity::Error, rule, message) });
    }

    fn matches(&mut self, pattern: &'a Pattern, paths: &'a [String]) -> Vec<(&'a str, Captures<'a>)> {
        let found = pattern.matches(paths);
        if found.is_empty() {
            self.fault("pattern-matches-nothing", pattern, format!("{} matches no file", pattern.text), Vec::new());
        }
        found
    }

    /// Extends each pipeline by each file that agrees with it on every `{name}`. Of headers, it takes them all at once.
    fn join(
        &mut self,
        so_far: Vec<Planned<'a>>,
        pattern: &'a Pattern,
        paths: &'a [String],
        is_header: bool,
    ) -> Result<Vec<Planned<'a>>> {
        let found = self.matches(pattern, paths);
        let shared = Vec::from_iter(
            pattern
                .names
                .iter()
                .filter(|name| so_far.first().is_some_and(|own| own.captures.contains_key(name.as_str()))),
        );
        let key =
            |captures: &Captures<'a>| Vec::from_iter(shared.iter().map(|name| captures.get(name.as_str()).copied()));
        let mut partners = HashMap::<_, Vec<_>>::new();
        found.iter().for_each(|own| partners.entry(key(&own.1)).or_default().push(own));
        let (mut all, mut alone) = (Vec::new(), Vec::new());
        for mut own in so_far {
            let Some(partners) = partners.get(&key(&own.captures)) else {
                alone.push(own.name());
                continue;
            };
            limits::PIPELINES.check((self.pipelines.len() + all.len() + partners.len()) as u64)?;
            if is_header {
                own.headers.extend(partners.iter().map(|partner| partner.0));
                all.push(own);
                continue;
            }
            for (path, captures) in partners {
                let mut next = own.clone();
                next.files.push((pattern, path));
                next.captures.extend(captures);
                all.push(next);
            }
        }
        if !alone.is_empty() && !found.is_empty() {
            self.fault(
                "no-partner",
                pattern,
                format!("{} matches no file that goes with the others", pattern.text),
                alone,
            );
        }
        Ok(all)
    }

    fn add(&mut self, family: &'a Family, paths: &'a [String]) -> Result<()> {
        let mut all = vec![Planned { family, files: Vec::new(), headers: Vec::new(), captures: Captures::new() }];
        for (at, pattern) in family.shaders.iter().enumerate() {
            let had_any = !all.is_empty();
            all = self.join(all, pattern, paths, false)?;
            let taken: HashSet<&str> = all.iter().filter_map(|own| Some(own.files.get(at)?.1)).collect();
            let left = Vec::from_iter(
                pattern.matches(paths).into_iter().filter(|own| !taken.contains(own.0)).map(|own| own.0.into()),
            );
            if had_any && !left.is_empty() {
                self.fault(
                    "no-partner",
                    pattern,
                    format!("{} matches a file that goes with none of the stages before it", pattern.text),
                    left,
                );
            }
        }
        for (patterns, is_header) in [(&family.root_signatures, false), (&family.headers, true)] {
            for pattern in patterns {
                all = self.join(all, pattern, paths, is_header)?;
            }
        }
        self.pipelines.append(&mut all);
        Ok(())
    }
}

impl Project {
    /// `paths` are sorted, and count from the project file's folder, with `/` between their parts.
    pub fn plan<'a>(&'a self, paths: &'a [String]) -> Result<Plan<'a>> {
        let mut plan = Plan::default();
        self.families.iter().try_for_each(|family| plan.add(family, paths))?;
        for budget in &self.budgets {
            let files: BTreeSet<&str> =
                budget.shaders.iter().flat_map(|pattern| plan.matches(pattern, paths)).map(|own| own.0).collect();
            plan.budgeted.extend(files.into_iter().map(|path| (path, budget)));
        }
        Ok(plan)
    }
}
