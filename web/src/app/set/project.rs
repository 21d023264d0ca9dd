//! The `dxlens.toml` of a dropped folder: its pipelines, checked, and each one click from the Pipeline view.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use dxlens::{
    PipelineFile, Severity,
    hlsl::{Include, Included},
    intake,
    limits::SHADER_BYTES,
    root_signature::TextOptions,
    view::compose::gate,
    workspace::project::{self, FILE_NAME, Gate, Planned, Project, ProjectCheck, Wanted},
};
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

use super::{Data, Set};
use crate::{
    app::{host::sleep, reading},
    paint,
    widgets::{self, VirtualList},
};

/// So many pipelines are checked in one task.
const AT_ONCE: usize = 16;

struct Listed {
    name: String,
    /// Its gravest fault that is not allowed.
    severity: Option<Severity>,
    /// Its files, and those that they include.
    paths: Vec<String>,
    state: String,
}

pub struct Checked {
    /// With a `/` after it.
    folder: String,
    outcome: Result<(ProjectCheck, Vec<Listed>), String>,
}

/// The files of a project's folder.
struct Folder<'a> {
    set: &'a Set,
    prefix: &'a str,
    /// Sorted, and without the prefix.
    paths: Vec<String>,
    /// Each included text that has been read. `None` if it cannot be.
    texts: RefCell<BTreeMap<String, Option<String>>>,
}

/// A path without its `.` and `..`.
fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.truncate(parts.len() - 1)
        } else {
            parts.push(part)
        }
    }
    parts.join("/")
}

impl Folder<'_> {
    async fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let file: File = self
            .set
            .indexer
            .peek(&format!("{}{path}", self.prefix))
            .await
            .dyn_into()
            .map_err(|_| format!("{path} cannot be read"))?;
        SHADER_BYTES.check(file.size() as u64).map_err(|error| format!("{path}: {error}"))?;
        reading::read(&file, 0..file.size() as u64).await.map_err(|why| format!("{path}: {why}"))
    }

    async fn text(&self, path: &str) -> Result<String, String> {
        intake::whole_text(&self.read(path).await?.as_slice())
            .ok()
            .flatten()
            .ok_or_else(|| format!("{path} is not a text"))
    }

    /// Opens a file, and gives the paths of what it includes. The browser reads files later, so it is opened again
    /// until none is lacking.
    async fn open(&self, project: &Project, (path, names): Wanted<'_>) -> (Result<PipelineFile, String>, Vec<String>) {
        let bytes = self.read(path).await;
        loop {
            let included = RefCell::new(Vec::<String>::new());
            let resolver = |include: Include<'_>| {
                let beside =
                    include.includers.iter().map(|own| format!("{}/..", if own.is_empty() { path } else { own }));
                let mut tried = beside
                    .chain(project.include.iter().cloned())
                    .map(|folder| normal(&format!("{folder}/{}", include.name)));
                let Some(path) =
                    tried.find_map(|path| self.paths.iter().find(|known| known.eq_ignore_ascii_case(&path)))
                else {
                    return Ok(None);
                };
                included.borrow_mut().push(path.clone());
                Ok(self.texts.borrow().get(path).cloned().flatten().map(|text| Included { path: path.clone(), text }))
            };
            let options = TextOptions { names, defines: &project.defines, resolver: &resolver };
            let open = |bytes: &Vec<u8>| {
                PipelineFile::open(&bytes.as_slice(), path, &[], &[], options, &project.types)
                    .map_err(|error| format!("{path}: {error}"))
            };
            let (opened, included) = (bytes.as_ref().map_err(String::clone).and_then(open), included.take());
            let lacking = Vec::from_iter(included.iter().filter(|path| !self.texts.borrow().contains_key(*path)));
            if lacking.is_empty() {
                return (opened, included);
            }
            for path in lacking {
                let text = self.text(path).await.ok();
                self.texts.borrow_mut().insert(path.clone(), text);
            }
        }
    }

    /// It stops early, with no result that counts, once `is_wanted` no longer holds.
    async fn check(&self, is_wanted: impl Fn() -> bool) -> Result<(ProjectCheck, Vec<Listed>), String> {
        let project = Project::parse(FILE_NAME, &self.text(FILE_NAME).await?).map_err(|error| error.to_string())?;
        let plan = project.plan(&self.paths).map_err(|error| error.to_string())?;
        let (mut gate, mut listed, mut opened, mut includes) =
            (Gate::new(&plan), Vec::new(), BTreeMap::new(), BTreeMap::new());
        for pipelines in plan.pipelines.chunks(AT_ONCE).take_while(|_| is_wanted()) {
            let wanted = Vec::from_iter(pipelines.iter().flat_map(Planned::wanted));
            opened.retain(|key, _| wanted.contains(key));
            for key in wanted {
                if let std::collections::btree_map::Entry::Vacant(place) = opened.entry(key) {
                    let (file, included) = self.open(&project, key).await;
                    place.insert(file);
                    includes.insert(key.0, included);
                }
            }
            for planned in pipelines {
                let check = planned.check(&opened);
                gate.add_planned(planned, check.as_ref());
                let counts = |rule| !planned.family.allow.iter().any(|allowed| allowed == rule);
                let severity = check.as_ref().map_or(Some(Severity::Error), |own| {
                    own.faults.iter().filter(|fault| counts(fault.rule)).map(|fault| fault.severity).min()
                });
                let own = Vec::from_iter(planned.wanted().into_iter().map(|own| own.0));
                let mut paths = Vec::from_iter(own.iter().map(|&path| path.to_owned()));
                for path in own.iter().filter_map(|path| includes.get(path)).flatten() {
                    paths.extend((!paths.contains(path)).then(|| path.clone()));
                }
                listed.push(Listed {
                    name: planned.name(),
                    severity: severity.filter(|&own| own != Severity::Note),
                    paths,
                    state: planned.family.state_text(),
                });
            }
            sleep(0).await;
        }
        for (path, budget) in plan.budgeted.iter().take_while(|_| is_wanted()) {
            gate.add_costs(path, budget, self.read(path).await.map(|bytes| project::costs(&bytes.as_slice())));
        }
        listed.sort_by_key(|own| (own.severity.is_none(), own.severity));
        Ok((gate.finish(), listed))
    }
}

impl Set {
    /// Checks the outermost project in the set, if it has one.
    pub(super) async fn check_project(&self, revision: usize) {
        let all = self.indexer.paths();
        let folders = all
            .iter()
            .filter_map(|path| path.strip_suffix(FILE_NAME))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let is_wanted = || self.data.borrow().revision == revision;
        let mut checked = None;
        if let Some(prefix) = folders.min_by_key(|folder| (folder.matches('/').count(), *folder)) {
            let mut paths = Vec::from_iter(all.iter().filter_map(|path| Some(path.strip_prefix(prefix)?.to_owned())));
            paths.sort();
            let outcome = Folder { set: self, prefix, paths, texts: RefCell::default() }.check(is_wanted).await;
            checked = Some(Rc::new(Checked { folder: prefix.into(), outcome }));
        }
        if is_wanted() {
            self.change(|data| data.project = checked);
        }
    }

    /// A pipeline's files under their whole paths, and its state as one more.
    async fn files_of(&self, folder: &str, listed: &Listed) -> Vec<File> {
        let mut files = Vec::new();
        for path in listed.paths.iter().map(|path| format!("{folder}{path}")) {
            let file = Some(self.indexer.peek(&path).await).filter(|own| !own.is_undefined());
            files.extend(file.and_then(|file| File::new_with_blob_sequence(&Array::of1(&file), &path).ok()));
        }
        // Under another pipeline's name, it would be a new build of that one's state.
        let (name, text) = (format!("{folder}{}.toml", listed.name.replace('/', " ")), listed.state.as_str());
        let state = File::new_with_str_sequence(&Array::of1(&text.into()), &name);
        files.extend(state.ok().filter(|_| !text.trim().is_empty()));
        files
    }
}

/// `open` takes the files of a pipeline.
pub fn card(set: &Set, data: &Data, open: &Callback<Vec<File>>) -> Html {
    let Some(checked) = data.project.clone().filter(|_| !data.is_running) else { return Html::default() };
    let note = format!("{}{FILE_NAME}", checked.folder);
    let (figure, count) = match &checked.outcome {
        Ok((check, listed)) => (gate::project_check(check), listed.len()),
        Err(why) => {
            return widgets::card("Project", &note, widgets::verdict(Some(Severity::Error), "Not checked:", why));
        }
    };
    let (set, open) = (set.clone(), open.clone());
    let row = move |at: usize| {
        let Some(own) = checked.outcome.as_ref().ok().and_then(|own| own.1.get(at)) else { return html! { <div /> } };
        let (set, open, checked) = (set.clone(), open.clone(), checked.clone());
        let onclick = Callback::from(move |_| {
            let (set, open, checked) = (set.clone(), open.clone(), checked.clone());
            spawn_local(async move {
                if let Some(own) = checked.outcome.as_ref().ok().and_then(|own| own.1.get(at)) {
                    open.emit(set.files_of(&checked.folder, own).await);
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
