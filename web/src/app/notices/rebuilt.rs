//! What new builds have changed, and the verdicts of their pipelines.

use dxlens::{
    Severity, analysis,
    view::{
        compose,
        desk::{Desk, Route, Side},
        shape::View,
        subject::{compare, pipeline},
    },
    workspace::{Arrived, Build, FileId, ProgramFile},
};
use yew::prelude::*;

use super::{MOST_FILES, item, name};
use crate::{
    app::state::{Action, Store, act, go},
    widgets::{button, element, severity_mark, shown},
};

/// The rest of a drop's changes are left to Compare.
const MOST_CHANGES: usize = 3;
/// So many with the same news share a line. A pair of stages keeps a line for each.
const FOLDED_FROM: usize = 3;

type Verdict = (Option<Severity>, String);

/// Each line's news, the first thing that it is about, and how many more share it.
fn fold<N: PartialEq, T>(all: Vec<(N, T)>) -> Vec<(N, T, usize)> {
    let counts = Vec::from_iter(all.iter().map(|own| all.iter().filter(|other| other.0 == own.0).count()));
    let mut lines: Vec<(N, T, usize)> = Vec::new();
    for ((news, thing), count) in all.into_iter().zip(counts) {
        if count < FOLDED_FROM {
            lines.push((news, thing, 0));
        } else if lines.iter().all(|line| line.0 != news) {
            lines.push((news, thing, count - 1));
        }
    }
    lines
}

fn signal((severity, text): &Verdict) -> Html {
    element("span", severity.map_or("ok", Severity::name), vec![severity_mark(*severity), shown(text)])
}

#[derive(PartialEq)]
struct Changed {
    verdict: Verdict,
    /// Those of the interface, the breaking ones first.
    changes: Vec<String>,
}

fn changed([before, after]: &[Build; 2]) -> Changed {
    let words = |change: &analysis::Change| {
        let [before, after] = [&change.before, &change.after].map(|value| value.as_deref().unwrap_or("none"));
        let note = change.note.as_ref().map(|note| format!(". {note}")).unwrap_or_default();
        format!("{}: {before} → {after}{note}", change.path)
    };
    match analysis::diff_files([before, after]) {
        Ok(diff) => {
            let breaking = diff.changes.iter().filter(|change| change.breaking);
            let others = diff.changes.iter().filter(|change| !change.breaking && change.interface);
            Changed { verdict: compare::verdict(&diff), changes: breaking.chain(others).map(words).collect() }
        }
        Err(error) => Changed { verdict: (Some(Severity::Error), format!("Not compared: {error}.")), changes: vec![] },
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
    /// Each file's last build and its new one.
    pub pairs: Vec<[Build; 2]>,
}

/// The list items that say what new builds changed, and whether that breaks. The gravest come first.
#[component]
pub fn Rebuilt(Props { store, pairs }: &Props) -> Html {
    let lines = use_memo(pairs.clone(), |pairs| {
        let mut lines = fold(pairs.iter().map(|pair| (changed(pair), pair.clone())).collect());
        lines.sort_by_cached_key(|line| line.0.verdict.0.map_or(u64::MAX, |severity| severity as u64));
        lines
    });
    let left: usize = lines.iter().skip(MOST_FILES).map(|line| line.2 + 1).sum();
    html! {
        <>
            { for lines.iter().take(MOST_FILES).map(|(changed, pair, more)| item(line(store, changed, pair, *more))) }
            if left > 0 { { item(format!("And {left} more were rebuilt.").into()) } }
        </>
    }
}

/// A line may end after each step of a path.
fn breakable(change: &str) -> Vec<Html> {
    change.split_inclusive('.').flat_map(|step| [shown(step), html! { <wbr /> }]).collect()
}

fn line(store: &Store, Changed { verdict, changes }: &Changed, [before, after]: &[Build; 2], others: usize) -> Html {
    let id = after.id;
    let route = store.desk.route.comparing([Side::earlier(before), Side::current(id)]);
    let earlier = store.desk.workspace.file(id).map_or(&[][..], |file| &file.earlier);
    let news = match (others, earlier.iter().rfind(|build| build.is_same_as(after))) {
        (0, None) => format!(" has a new build, {}. ", after.number),
        (0, Some(same)) => format!(" has a new build, {}, the same as build {}. ", after.number, same.number),
        _ => format!(" and {others} more have new builds. In each: "),
    };
    let is_on_screen = store.desk.compared() == Some([before, after]);
    let more = changes.len().saturating_sub(MOST_CHANGES);
    html! {
        <>
            { name(store, after) }{ news }{ signal(verdict) }
            if !is_on_screen {
                { for changes.iter().take(MOST_CHANGES).map(|change| element("p", "change", breakable(change))) }
                <p class="actions">
                    if more > 0 { <span class="quiet">{ format!("and {more} more") }</span> }
                    { button("link", None, go(store, route), "See what changed".into()) }
                    // Only of a loose file is the folder unknown.
                    if others == 0 && !after.path.contains('/') { { button("link", None, act(store, move || Action::Split(id)), "It is another file".into()) } }
                </p>
            }
        </>
    }
}

/// The verdict of each pipeline that has one of `files` or a changed file of the program, unless it is on screen.
pub fn verdicts(store: &Store, files: &[FileId]) -> Vec<Html> {
    let (desk, mut all) = (&store.desk, Vec::new());
    for found in desk.workspace.pipelines() {
        let members = desk.workspace.members(found);
        let is_on_screen = desk.route.view == View::Pipeline && !desk.route.set && desk.pipeline() == Some(found);
        let is_changed = |file: &&ProgramFile| store.notices.program.contains(&(file.id, Arrived::Rebuilt));
        let program = desk.workspace.program_of(Some(found));
        let first = members.first().filter(|_| program.iter().any(is_changed)).map(|member| member.id);
        let file = files.iter().copied().find(|&file| found.holds(file)).or(first);
        let Some(file) = file.filter(|_| !is_on_screen) else { continue };
        let route = Route { view: View::Pipeline, pipeline: Some(found.number), ..desk.route_to(file) };
        let mut there = Desk::clone(desk);
        there.go(route);
        let Some(check) = there.scene().as_ref().map(compose::check) else { continue };
        if members.len() > 1 || check.has_errors() || !program.is_empty() {
            let (severity, text) = pipeline::verdict(&check);
            all.push(((severity, text + "."), (found.label(), route)));
        }
    }
    let line = |(verdict, (label, route), others): (Verdict, (String, Route), usize)| {
        let subject =
            if others == 0 { format!("{label}: ") } else { format!("{label}, and {others} more pipelines: ") };
        html! { <>{ shown(&subject) }{ signal(&verdict) }{ button("link", None, go(store, route), "See the check".into()) }</> }
    };
    fold(all).into_iter().map(line).collect()
}
