//! Opens the files of a project's folder, as its `dxlens.toml` says.

use std::{cell::RefCell, collections::BTreeMap};

use dxlens::{
    PipelineFile,
    hlsl::{Include, Included},
    intake,
    limits::SHADER_BYTES,
    root_signature::TextOptions,
    workspace::{
        Arrival, FromProject, Given, ProjectPipeline, SourceFile,
        project::{self, FILE_NAME, Planned, Project, Wanted},
    },
};
use wasm_bindgen::JsCast;
use web_sys::File;

use super::Set;
use crate::app::reading;

pub struct Folder<'a> {
    set: &'a Set,
    prefix: &'a str,
    /// Sorted, and without the prefix.
    pub paths: Vec<String>,
    /// Each included text that has been read. `None` if it cannot be.
    texts: RefCell<BTreeMap<String, Option<String>>>,
}

impl<'a> Folder<'a> {
    /// `prefix` is empty, or ends in `/`.
    pub fn new(set: &'a Set, prefix: &'a str) -> Self {
        let all = set.indexer.paths();
        let mut paths = Vec::from_iter(all.iter().filter_map(|path| Some(path.strip_prefix(prefix)?.to_owned())));
        paths.sort();
        Self { set, prefix, paths, texts: RefCell::default() }
    }

    pub async fn read(&self, path: &str) -> Result<Vec<u8>, String> {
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

    pub async fn text(&self, path: &str) -> Result<String, String> {
        intake::whole_text(&self.read(path).await?.as_slice())
            .ok()
            .flatten()
            .ok_or_else(|| format!("{path} is not a text"))
    }

    /// The browser reads an included file later, so the file is opened again until none is lacking.
    pub async fn open(&self, project: &Project, (path, names): Wanted<'_>) -> Result<PipelineFile, String> {
        let bytes = self.read(path).await;
        loop {
            let included = RefCell::new(Vec::<String>::new());
            let resolver = |include: Include<'_>| {
                let beside =
                    include.includers.iter().map(|own| format!("{}/..", if own.is_empty() { path } else { own }));
                let mut tried = beside
                    .chain(project.include.iter().cloned())
                    .map(|folder| project::steps(&format!("{folder}/{}", include.name)).join("/"));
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
                return opened;
            }
            for path in lacking {
                let text = self.text(path).await.ok();
                self.texts.borrow_mut().insert(path.clone(), text);
            }
        }
    }

    /// A pipeline for the workspace. It fails if one of its files cannot be read.
    pub async fn pipeline(
        &self,
        project: &Project,
        planned: &Planned<'_>,
        name: &str,
    ) -> Result<ProjectPipeline, String> {
        let whole = |path: &str| [self.prefix, path].concat();
        let (mut members, mut headers) = (Vec::new(), Vec::new());
        for (at, (path, names)) in planned.wanted().into_iter().enumerate() {
            let file = self.open(project, (path, names)).await?;
            let is_only = file.shaders.len() == 1;
            for shader in file.shaders.into_iter().filter(|_| at < planned.files.len()) {
                // Two pipelines may take two root signatures from one text.
                let is_plain = is_only && names.is_empty() && shader.shader().origin.path.is_none();
                let path =
                    if is_plain { whole(path) } else { shader.shader().origin.clone().within(&whole(path)).label() };
                members.push(Arrival { path, url: None, file: shader.into() });
            }
            let texts =
                |all: Vec<SourceFile>| all.iter().map(|own| SourceFile::new(whole(&own.name), &own.text)).collect();
            headers.extend(file.host.map(|host| texts(host.files)));
        }
        let (state, allow) = (planned.family.state.clone(), planned.family.allow.clone());
        let said = FromProject { file: whole(FILE_NAME), name: name.into(), state, allow };
        let given = Given { defines: project.defines.clone(), types: project.types.clone() };
        Ok(ProjectPipeline { said, members, headers, given })
    }
}
