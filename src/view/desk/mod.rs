//! A workspace, and the reader's place in it. The app and the element both keep one, and only paint it.

pub mod ahead;
#[cfg(feature = "stored-workspace")]
mod carried;
mod editing;
mod embedding;
pub mod link;
mod names;
mod opening;
mod pairing;
#[cfg(feature = "state-file")]
mod program;
mod renames;
mod route;
mod tabs;

pub use editing::{Cursor, Edit};
pub use embedding::{Embedding, SITE_FOLDER};
pub use names::Names;
pub use opening::{Opening, Outcome};
#[cfg(feature = "state-file")]
pub use program::Answer;
pub use route::{Route, Side};

use super::{compose::Scene, shape::View};
use crate::{
    base::d3d::SignatureKind,
    model::Shader,
    workspace::{Build, FileId, Pipeline, Workspace},
};

#[derive(Clone, Default, PartialEq)]
pub struct Desk {
    pub workspace: Workspace,
    pub route: Route,
    /// Set while the link that was followed names something that is not open. Nothing else is shown in its place.
    pub gone: Option<Gone>,
    /// The one signature that an embedded view shows.
    pub signature: Option<SignatureKind>,
    /// The files that this visit has opened, in their order, closed ones too.
    opened: Vec<FileId>,
    /// Those of them that the address opens.
    linked: Vec<FileId>,
    /// The keys of the names that the reader has taken away in this visit, which Back does not bring again.
    unnamed: Vec<(FileId, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gone {
    link: String,
    /// What is not open, in words.
    pub name: String,
    pub file: Option<FileId>,
}

/// What a click in a view does.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Go(Route),
    /// Puts a file in the pipeline on screen, or takes it out.
    Tick(FileId),
    /// Starts a pipeline with the file on screen.
    NewPipeline,
    RemovePipeline,
    /// Keeps a name, under its key, for the HLSL of the file on screen.
    Rename(String, String),
    /// With the time in milliseconds since 1970.
    Edit(std::sync::Arc<Edit>, u64),
    #[cfg(feature = "state-file")]
    Answer(std::sync::Arc<Answer>),
}

impl Desk {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, ..Self::default() }
    }

    /// A route that names no file leads to the first.
    pub fn go(&mut self, route: Route) {
        let file = route.file.or_else(|| self.workspace.files().next().map(|file| file.current.id));
        let stays = (file, route.entry, route.view) == (self.route.file, self.route.entry, View::Hlsl);
        (self.route, self.gone) = (Route { file, feeds: route.feeds.filter(|_| stays), ..route }, None);
        self.keep_to_its_views();
    }

    pub fn step(&mut self, step: Step) {
        let on_screen = self.pipeline().map(|pipeline| pipeline.number);
        let pipeline = match step {
            Step::Go(route) => return self.go(route),
            Step::Rename(key, name) => {
                if let Some(file) = self.route.file.filter(|_| !cfg!(dxlens_lean)) {
                    self.unnamed.extend(name.is_empty().then(|| (file, key.clone())));
                    self.workspace.rename(file, key, name);
                }
                return;
            }
            Step::Edit(edit, time) => {
                #[cfg(feature = "state-file")]
                self.share(|desk| desk.edit(&edit, time));
                #[cfg(not(feature = "state-file"))]
                if !cfg!(dxlens_lean) {
                    self.edit(&edit, time);
                }
                return;
            }
            #[cfg(feature = "state-file")]
            Step::Answer(answer) => return self.answer(&answer),
            Step::Tick(file) => {
                let is_member = self.members().iter().any(|member| member.id == file);
                let number = on_screen.unwrap_or_else(|| self.workspace.add_pipeline(Vec::from_iter(self.route.file)));
                if is_member {
                    self.workspace.leave(number, file)
                } else {
                    drop(self.workspace.join(number, file))
                }
                Some(number)
            }
            Step::NewPipeline => Some(self.workspace.add_pipeline(Vec::from_iter(self.route.file))),
            Step::RemovePipeline => {
                on_screen.into_iter().for_each(|number| self.workspace.remove_pipeline(number));
                None
            }
        };
        self.go(Route { pipeline, selection: None, ..self.route });
    }

    /// The route to another file, in the same view.
    pub fn route_to(&self, file: FileId) -> Route {
        let pipeline = self.workspace.pipeline_with(file, self.route.pipeline).map(|pipeline| pipeline.number);
        Route { file: Some(file), entry: 0, selection: None, pipeline, sides: None, set: false, ..self.route }
    }

    /// The build on screen.
    pub fn current(&self) -> Option<&Build> {
        self.workspace.current(self.route.file?)
    }

    /// The pipeline that the view rests on.
    pub fn pipeline(&self) -> Option<&Pipeline> {
        let chosen = self.route.pipeline.filter(|_| self.route.view == View::Pipeline);
        let chosen = chosen.and_then(|number| self.workspace.pipeline(number));
        chosen.or_else(|| self.workspace.pipeline_with(self.route.file?, self.route.pipeline))
    }

    /// The current builds of that pipeline. A file that is in none stands alone.
    pub fn members(&self) -> Vec<&Build> {
        self.pipeline().map_or_else(|| Vec::from_iter(self.current()), |pipeline| self.workspace.members(pipeline))
    }

    fn shaders(&self) -> Vec<&Shader> {
        self.members().into_iter().map(|build| build.shader()).collect()
    }

    pub fn names(&self) -> Option<Names> {
        Some(Names::new(self.current()?.shader(), self.route.entry, &self.shaders(), self.signature))
    }

    pub fn build(&self, side: Side) -> Option<&Build> {
        self.workspace.file(side.file)?.builds().rfind(|build| side.build.is_none_or(|number| build.number == number))
    }

    /// What Compare compares. Unless the user has chosen, that is the file's last two builds, or else it and the most
    /// alike file, with the older as Before.
    pub fn sides(&self) -> Option<[Side; 2]> {
        let file = self.workspace.file(self.route.file?)?;
        let own = Side::current(file.current.id);
        self.route.sides.or_else(|| Some([Side::earlier(file.earlier.last()?), own])).or_else(|| {
            let all: Vec<FileId> = self.workspace.files().map(|file| file.current.id).collect();
            let other = self.workspace.current(self.alike(own.file, &all)?)?;
            let theirs = Side::current(other.id);
            Some(if other.turn < file.current.turn { [theirs, own] } else { [own, theirs] })
        })
    }

    /// Of `files`, the nearest to `file` of the same stage, or else of any.
    fn alike(&self, file: FileId, files: &[FileId]) -> Option<FileId> {
        let stage = |id| self.workspace.current(id).map(|build| build.shader().model.map(|model| model.kind));
        let own = files.iter().position(|&id| id == file)?;
        let others = files.iter().copied().enumerate();
        let others = others.filter(|&(_, id)| id != file && stage(id).is_some() && self.workspace.owner(id) == id);
        others.min_by_key(|&(at, id)| (stage(id) != stage(file), at.abs_diff(own), at < own)).map(|found| found.1)
    }

    /// The two builds on screen in Compare.
    pub fn compared(&self) -> Option<[&Build; 2]> {
        let [before, after] = (self.route.view == View::Compare).then(|| self.sides()).flatten()?;
        Some([self.build(before)?, self.build(after)?])
    }

    /// What the view is composed from.
    pub fn scene(&self) -> Option<Scene<'_>> {
        let current = self.current().filter(|_| self.gone.is_none())?;
        let pdb = self.workspace.files().map(|file| &file.current).find(|pdb| current.has_pdb(pdb));
        let scene = Scene {
            pdb_name: pdb.map(|pdb| self.workspace.label(pdb)),
            selection: self.route.selection,
            signature: self.signature,
            pipeline: self.shaders(),
            names: self.members().into_iter().map(|build| self.workspace.label(build)).collect(),
            compared: self.compared().map(|pair| pair.map(|side| &*side.file)),
            own_listing: self.route.own_listing,
            compares_listings: self.route.listings,
            is_live: true,
            ..Scene::of_file(current, self.route.entry)
        };
        #[cfg(feature = "state-file")]
        let scene = self.with_program(scene);
        Some(scene)
    }
}
