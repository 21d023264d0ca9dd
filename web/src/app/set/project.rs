//! The `dxlens.toml` of a dropped folder: its pipelines, checked, and in the workspace.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    rc::Rc,
};

use dxlens::{
    Severity,
    view::compose::gate,
    workspace::project::{self, FILE_NAME, Gate, Planned, Project, ProjectCheck},
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Data, Set, project_folder::Folder};
use crate::{
    app::state::Planning,
    later::sleep,
    paint,
    widgets::{self, VirtualList},
};

/// So many pipelines are checked in one task.
const AT_ONCE: usize = 16;
/// The workspace is filled up to so many of a project's pipelines. Any other is one click away.
const MOST_FILLED: usize = 12;

struct Listed {
    name: String,
    /// Its gravest fault that is not allowed.
    severity: Option<Severity>,
}

struct Outcome {
    project: Project,
    check: ProjectCheck,
    /// The faulty ones first.
    listed: Vec<Listed>,
}

pub struct Checked {
    /// With a `/` after it.
    folder: String,
    outcome: Result<Outcome, String>,
}

/// It stops early, with no result that counts, once `is_wanted` no longer holds.
async fn check(folder: &Folder<'_>, is_wanted: impl Fn() -> bool) -> Result<Outcome, String> {
    let project = Project::parse(FILE_NAME, &folder.text(FILE_NAME).await?).map_err(|error| error.to_string())?;
    let plan = project.plan(&folder.paths).map_err(|error| error.to_string())?;
    let (mut gate, mut names, mut listed, mut opened) =
        (Gate::new(&plan), plan.names().into_iter(), Vec::new(), BTreeMap::new());
    for pipelines in plan.pipelines.chunks(AT_ONCE).take_while(|_| is_wanted()) {
        let wanted = Vec::from_iter(pipelines.iter().flat_map(Planned::wanted));
        opened.retain(|key, _| wanted.contains(key));
        for key in wanted {
            if let Entry::Vacant(place) = opened.entry(key) {
                place.insert(folder.open(&project, key).await);
            }
        }
        for (planned, name) in pipelines.iter().zip(&mut names) {
            let check = planned.check(&opened);
            gate.add_planned(planned, check.as_ref());
            let counts = |rule| !planned.family.allow.iter().any(|allowed| allowed == rule);
            let severity = check.as_ref().map_or(Some(Severity::Error), |own| {
                own.faults.iter().filter(|fault| counts(fault.rule)).map(|fault| fault.severity).min()
            });
            listed.push(Listed { name, severity: severity.filter(|&own| own != Severity::Note) });
        }
        sleep(0).await;
    }
    for (path, budget) in plan.budgeted.iter().take_while(|_| is_wanted()) {
        gate.add_costs(path, budget, folder.read(path).await.map(|bytes| project::costs(&bytes.as_slice())));
    }
    listed.sort_by_key(|own| (own.severity.is_none(), own.severity));
    let check = gate.finish();
    drop(opened);
    Ok(Outcome { project, check, listed })
}

impl Set {
    /// Checks the outermost project in the set, if it has one, and fills the workspace's pipelines.
    pub(super) async fn check_project(&self, revision: usize) {
        let all = self.indexer.paths();
        let folders = all
            .iter()
            .filter_map(|path| path.strip_suffix(FILE_NAME))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let is_wanted = || self.data.borrow().revision == revision;
        let mut checked = None;
        if let Some(prefix) = folders.min_by_key(|folder| (folder.matches('/').count(), *folder)) {
            let outcome = check(&Folder::new(self, prefix), is_wanted).await;
            if let Some(outcome) = outcome.as_ref().ok().filter(|_| is_wanted()) {
                self.open_planned(prefix, &outcome.project, &self.to_fill(prefix, &outcome.listed), Planning::Fill)
                    .await;
            }
            checked = Some(Rc::new(Checked { folder: prefix.into(), outcome }));
        }
        if is_wanted() {
            self.change(|data| data.project = checked);
        }
    }

    /// The pipelines that are open, and then new ones. One that the reader has removed does not come back unasked.
    fn to_fill(&self, prefix: &str, listed: &[Listed]) -> Vec<String> {
        let mut names = self.rebuilds.planned(&[prefix, FILE_NAME].concat());
        names.retain(|name| listed.iter().any(|own| own.name == *name));
        let filled = &mut self.data.borrow_mut().filled;
        for Listed { name, .. } in listed {
            if names.len() < MOST_FILLED && filled.insert([prefix, name].concat()) && !names.contains(name) {
                names.push(name.clone());
            }
        }
        names
    }

    /// One with a file that cannot be read is left out. The project's card says why.
    async fn open_planned(&self, prefix: &str, project: &Project, names: &[String], planning: Planning) {
        let (folder, mut opened) = (Folder::new(self, prefix), Vec::new());
        let Ok(plan) = project.plan(&folder.paths) else { return };
        let all = plan.names();
        for name in names {
            if let Some(planned) = all.iter().position(|own| own == name).and_then(|at| plan.pipelines.get(at)) {
                opened.extend(folder.pipeline(project, planned, name).await.ok());
            }
        }
        self.rebuilds.plan([prefix, FILE_NAME].concat(), opened, planning);
    }
}

pub fn card(set: &Set, data: &Data) -> Html {
    let Some(checked) = data.project.clone().filter(|_| !data.is_running) else { return Html::default() };
    let note = format!("{}{FILE_NAME}", checked.folder);
    let (figure, count) = match &checked.outcome {
        Ok(outcome) => (gate::project_check(&outcome.check), outcome.listed.len()),
        Err(why) => {
            return widgets::card("Project", &note, widgets::verdict(Some(Severity::Error), "Not checked:", why));
        }
    };
    let set = set.clone();
    let row = move |at: usize| {
        let Some(own) = checked.outcome.as_ref().ok().and_then(|own| own.listed.get(at)) else {
            return html! { <div /> };
        };
        let (set, checked, name) = (set.clone(), checked.clone(), own.name.clone());
        let onclick = Callback::from(move |_| {
            let (set, checked, names) = (set.clone(), checked.clone(), [name.clone()]);
            spawn_local(async move {
                if let Ok(outcome) = &checked.outcome {
                    set.open_planned(&checked.folder, &outcome.project, &names, Planning::Show).await;
                }
            });
        });
        let verdict = html! { <span class={own.severity.map_or("ok", Severity::name)}>{ widgets::severity_mark(own.severity) }{ own.severity.map_or("no fault", Severity::name) }</span> };
        html! { <div>{ verdict }{ widgets::button("link", None, onclick, widgets::shown(&own.name)) }</div> }
    };
    let body = html! {
        <>
            { paint::findings(&figure) }
            if count > 0 { <div class="planned"><VirtualList rows={count} {row} label="The project's pipelines" /></div> }
        </>
    };
    widgets::card("Project", &note, body)
}
