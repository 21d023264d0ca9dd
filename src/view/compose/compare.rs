//! What changed between two shaders.

use super::scene::Scene;
use crate::{
    analysis::{self, Diff},
    base::Severity,
    file::ShaderFile,
    view::{
        shape::{Figure, Grid, Pane, Split},
        subject::{compare, cost},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let Some(files) = scene.compared else {
        return vec![Figure::Empty("Open a second shader, and this view shows what changed between the two.".into())];
    };
    let diff = match analysis::diff_files(files) {
        Ok(diff) => diff,
        Err(error) => {
            let (headline, reason) = ("Not compared:".into(), format!("{error}."));
            let body = vec![Figure::Verdict { severity: Some(Severity::Error), headline, reason }];
            return vec![Figure::Status { label: "Verdict", body }];
        }
    };
    let diagram = |grid: Option<Grid>| match grid {
        Some(grid) => Figure::grid_card(grid, Vec::new()),
        None => Figure::Empty("This side has no such signature.".into()),
    };
    let mut figures = changes(&diff);
    for sides in compare::diagrams(files.map(ShaderFile::shader), &diff) {
        figures.push(Figure::Columns(Split::Sides, sides.map(diagram).into()));
    }
    figures.extend(cost_changes(files));
    figures.extend(code_changes(scene));
    figures
}

/// What has become dearer or cheaper.
pub fn cost_changes([before, after]: [&ShaderFile; 2]) -> Option<Figure<'static>> {
    let table = cost::changes([before.cost().ok()?, after.cost().ok()?]);
    (!table.rows.is_empty()).then(|| Figure::card(cost::TITLE, cost::CAVEAT, vec![Figure::table(table)]))
}

/// The lines of HLSL that differ, or else those of the listings.
pub fn code_changes<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let Some([Ok(before), Ok(after)]) = scene.compared.map(|files| files.map(ShaderFile::code)) else {
        return Vec::new();
    };
    let listings = Figure::Pane(Pane::CodeDiff([before, after]));
    match scene.hlsl_diff {
        _ if scene.compares_listings => vec![listings],
        None => vec![Figure::Pane(Pane::Waiting("Decompiling…"))],
        Some(Ok(text)) => vec![Figure::Pane(Pane::HlslDiff(text))],
        Some(Err(reason)) => vec![Figure::Note(format!("The listings are compared, since {reason}.")), listings],
    }
}

/// The verdict of a comparison, and its changes.
pub fn changes(diff: &Diff) -> Vec<Figure<'static>> {
    let (severity, headline) = compare::verdict(diff);
    let reason = diff.not_compared.iter().map(|found| found.reason.as_str()).collect::<Vec<_>>().join(" ");
    let body = vec![Figure::Verdict { severity, headline, reason }];
    [Figure::Status { label: "Verdict", body }].into_iter().chain(Figure::table_card(compare::table(diff))).collect()
}
