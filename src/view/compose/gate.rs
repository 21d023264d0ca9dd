//! The result of a whole project: two builds compared, or all its pipelines checked.

use crate::{
    analysis::{Finding, SetDiff},
    base::{Severity, words::counted},
    view::shape::{Figure, Message, Role},
    workspace::project::ProjectCheck,
};

/// So many findings are shown, and under each so many names and changes. The JSON has all.
const FINDINGS: usize = 100;
const NAMES: usize = 3;
const CHANGES: usize = 6;

/// What a finding's `within` lists.
fn noun(finding: &Finding) -> &'static str {
    let of_shaders = [
        "breaking-change",
        "interface-change",
        "code-change",
        "shader-added",
        "shader-removed",
        "unreadable-shader",
        "over-budget",
    ];
    if of_shaders.contains(&finding.rule) { "shader" } else { "pipeline" }
}

/// Such as `Frame.time moved from 64 to 80, in 143 shaders`.
pub fn headline(finding: &Finding) -> String {
    match &finding.within[..] {
        [] => finding.message.clone(),
        [only] => format!("{}, in {only}", finding.message),
        all => format!("{}, in {}", finding.message, counted(all.len(), noun(finding))),
    }
}

fn lines(finding: &Finding) -> Vec<Message> {
    let detail = |text: String| Message { text, role: Role::Effect, ..Message::default() };
    let place = finding.location.as_ref().map(|own| format!("{own}: ")).unwrap_or_default();
    let head = Message {
        severity: Some(finding.severity),
        text: place + &headline(finding),
        advice: finding.fix.clone(),
        reference: finding.rule.into(),
        role: Role::Cause,
        link: None,
    };
    let more = |count: usize, shown| {
        Some(count.saturating_sub(shown)).filter(|&left| left > 0).map(|left| format!("and {left} more"))
    };
    // Which files came or went is the whole of such a finding.
    let shown = if finding.rule.starts_with("shader-") { 20 } else { NAMES };
    let names =
        Vec::from_iter(finding.within.iter().take(shown).cloned().chain(more(finding.within.len(), shown))).join(", ");
    let changes = finding.changes.iter().take(CHANGES).map(|own| {
        let [before, after] = [&own.before, &own.after].map(|value| value.as_deref().unwrap_or("none"));
        format!("{}: {before} → {after}", own.path)
    });
    let changes = changes.chain(more(finding.changes.len(), CHANGES)).filter(|_| finding.changes.len() > 1);
    let names = (finding.within.len() > 1)
        .then(|| format!("In {names}{}", if finding.changes.len() > 1 { ". The first has:" } else { "" }));
    [head].into_iter().chain(names.into_iter().chain(changes).map(detail)).collect()
}

fn findings(all: &[Finding]) -> Vec<Figure<'static>> {
    let left = (all.len() > FINDINGS).then(|| Figure::Note(format!("{} more are in the JSON.", all.len() - FINDINGS)));
    [Figure::Messages(all.iter().take(FINDINGS).flat_map(lines).collect())].into_iter().chain(left).collect()
}

fn count(all: &[Finding], severity: Severity) -> usize {
    all.iter().filter(|own| own.severity == severity).count()
}

fn verdict(severity: Option<Severity>, headline: String, reason: String) -> Figure<'static> {
    Figure::Status { label: "Verdict", body: vec![Figure::Verdict { severity, headline, reason }] }
}

fn skipped(title: &str, lines: impl Iterator<Item = String>) -> Option<Figure<'static>> {
    let lines = Vec::from_iter(lines.take(FINDINGS).map(|text| Message { text, ..Message::default() }));
    (!lines.is_empty()).then(|| Figure::Card {
        title: title.into(),
        note: String::new(),
        body: vec![Figure::Messages(lines)],
    })
}

pub fn set_diff(diff: &SetDiff) -> Figure<'static> {
    let as_far = if diff.not_compared.is_empty() { "" } else { ", as far as could be compared" };
    let (severity, headline) = match (count(&diff.findings, Severity::Error), count(&diff.findings, Severity::Warning))
    {
        (0, 0) => (None, format!("No interface changed{as_far}.")),
        (0, all) => (
            Some(Severity::Warning),
            format!("{} to the interfaces, and none is breaking{as_far}.", counted(all, "change")),
        ),
        (breaking, others) => (
            Some(Severity::Error),
            format!("{} to the interfaces, {breaking} breaking.", counted(breaking + others, "change")),
        ),
    };
    let reason = format!(
        "{} compared, {} added and {} removed.",
        counted(diff.paired, "shader"),
        diff.added.len(),
        diff.removed.len()
    );
    let skipped = skipped("Not compared", diff.not_compared.iter().map(|own| format!("{}: {}", own.what, own.reason)));
    Figure::Stack(
        [verdict(severity, headline, reason)].into_iter().chain(findings(&diff.findings)).chain(skipped).collect(),
    )
}

pub fn project_check(check: &ProjectCheck) -> Figure<'static> {
    let (errors, warnings) = (count(&check.findings, Severity::Error), count(&check.findings, Severity::Warning));
    let severity = check.findings.iter().map(|own| own.severity).filter(|&own| own != Severity::Note).min();
    let headline = match severity {
        None if check.not_checked.is_empty() => "No faults.".into(),
        None => "No faults in what could be checked.".into(),
        _ => format!("{} and {}.", counted(errors, "error"), counted(warnings, "warning")),
    };
    let budgets = if check.budgeted > 0 {
        format!(", and {} held to a budget", counted(check.budgeted, "shader"))
    } else {
        String::new()
    };
    let allowed = Vec::from_iter(check.allowed.iter().map(|(rule, count)| format!("{rule} ({count})")));
    let allowed = if allowed.is_empty() { String::new() } else { format!(" Allowed: {}.", allowed.join(", ")) };
    let reason = format!("{} checked{budgets}.{allowed}", counted(check.pipelines, "pipeline"));
    let skipped =
        skipped("Not checked", check.not_checked.iter().map(|own| format!("{}: {}", own.rule, self::headline(own))));
    Figure::Stack(
        [verdict(severity, headline, reason)].into_iter().chain(findings(&check.findings)).chain(skipped).collect(),
    )
}
