//! Pipelines: chosen stages, and one root signature.

use super::{Build, FileId, Workspace, build::SAMPLE};
use crate::{
    analysis::pipeline::can_share,
    base::d3d::ShaderKind,
    format::root_signature::RootFlags,
    model::{Form, Format, Shader},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    /// What it is called, from 1.
    pub number: u32,
    /// A closed file keeps its place until another takes it.
    pub(super) members: Vec<FileId>,
    #[cfg(feature = "state-file")]
    pub setup: super::Setup,
}

impl Pipeline {
    pub(super) fn new(number: u32, members: Vec<FileId>) -> Self {
        Self {
            number,
            members,
            #[cfg(feature = "state-file")]
            setup: Default::default(),
        }
    }

    /// What the reader calls it. A project's goes by its name there, without the folders of its files.
    pub fn label(&self) -> String {
        #[cfg(feature = "state-file")]
        if let Some(project) = &self.setup.project {
            return Vec::from_iter(project.name.split(' ').filter_map(|word| word.rsplit('/').next())).join(" ");
        }
        format!("Pipeline {}", self.number)
    }

    pub fn holds(&self, id: FileId) -> bool {
        self.members.contains(&id)
    }
}

/// A place in a pipeline, which one file fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A library is one too.
    Stage(ShaderKind),
    /// Direct3D 9 shaders go only with each other.
    OldStage(ShaderKind),
    RootSignature,
    /// Only a library has one.
    LocalRootSignature,
}

impl Slot {
    /// `None` for a PDB, and for a file that is too damaged to say.
    pub fn of(shader: &Shader) -> Option<Self> {
        let is_local = shader.root_signature.as_ref().is_some_and(|root| root.flags.contains(RootFlags::LOCAL));
        match shader.format {
            _ if shader.form == Form::Pdb => None,
            Format::RootSignature => Some(if is_local { Self::LocalRootSignature } else { Self::RootSignature }),
            Format::D3d9 => shader.model.map(|model| Self::OldStage(model.kind)),
            _ => shader.model.map(|model| Self::Stage(model.kind)),
        }
    }

    /// Whether one pipeline can have both. No slot goes with itself.
    pub(super) fn goes_with(self, other: Self) -> bool {
        let goes = |a, b| match (a, b) {
            (Self::Stage(a), Self::Stage(b)) | (Self::OldStage(a), Self::OldStage(b)) => can_share(a, b),
            (Self::Stage(_) | Self::LocalRootSignature, Self::RootSignature) => true,
            (Self::Stage(kind), Self::LocalRootSignature) => kind == ShaderKind::LIBRARY,
            _ => false,
        };
        goes(self, other) || goes(other, self)
    }

    pub(super) fn is_root_signature(self) -> bool {
        matches!(self, Self::RootSignature | Self::LocalRootSignature)
    }
}

impl Workspace {
    pub fn pipelines(&self) -> &[Pipeline] {
        &self.pipelines
    }

    pub fn pipeline(&self, number: u32) -> Option<&Pipeline> {
        self.pipelines.iter().find(|pipeline| pipeline.number == number)
    }

    /// The current builds of a pipeline's open files.
    pub fn members(&self, pipeline: &Pipeline) -> Vec<&Build> {
        pipeline.members.iter().filter_map(|&id| self.current(id)).collect()
    }

    /// A pipeline that holds a file: `preferred` if it does.
    pub fn pipeline_with(&self, id: FileId, preferred: Option<u32>) -> Option<&Pipeline> {
        let preferred = preferred.and_then(|number| self.pipeline(number));
        preferred.into_iter().chain(&self.pipelines).find(|pipeline| pipeline.holds(id))
    }

    /// Starts a pipeline with these files, whether or not they fit, and gives its number.
    pub fn add_pipeline(&mut self, members: Vec<FileId>) -> u32 {
        self.pipelines.retain(|pipeline| !pipeline.members.is_empty());
        let number = self.pipelines.last().map_or(1, |last| last.number.saturating_add(1));
        self.pipelines.push(Pipeline::new(number, members));
        number
    }

    /// The pipeline that has just these files, which is started if there is none.
    pub fn pipeline_of(&mut self, members: Vec<FileId>) -> u32 {
        let same = |pipeline: &&Pipeline| self.members(pipeline).iter().map(|build| &build.id).eq(&members);
        self.pipelines.iter().find(same).map(|pipeline| pipeline.number).unwrap_or_else(|| self.add_pipeline(members))
    }

    /// A pipeline of these files and no others. Of two for one slot, the first gets it.
    pub fn pipeline_apart(&mut self, ids: &[FileId]) -> u32 {
        let mut members: Vec<FileId> = Vec::new();
        for (id, slot) in ids.iter().filter_map(|&id| Some((id, self.slot(id)?))) {
            if members.iter().all(|&other| self.slot(other).is_some_and(|other| other.goes_with(slot))) {
                members.push(id);
            }
        }
        self.pipeline_of(members)
    }

    /// Its files stay open.
    pub fn remove_pipeline(&mut self, number: u32) {
        self.pipelines.retain(|pipeline| pipeline.number != number);
    }

    fn slot(&self, id: FileId) -> Option<Slot> {
        Slot::of(self.current(id).or_else(|| self.closed(id))?.shader())
    }

    /// Puts a file in a pipeline. Those that cannot stay beside it leave, and are returned.
    pub fn join(&mut self, number: u32, id: FileId) -> Vec<FileId> {
        let slot = self.slot(id);
        let clashes = |other: &FileId| slot.zip(self.slot(*other)).is_some_and(|(a, b)| !a.goes_with(b));
        let members = self.pipeline(number).map_or(&[][..], |pipeline| &pipeline.members);
        let place = members.iter().position(clashes).unwrap_or(members.len());
        let left: Vec<FileId> = members.iter().copied().filter(|other| *other != id && clashes(other)).collect();
        if let Some(pipeline) = self.pipelines.iter_mut().find(|pipeline| pipeline.number == number) {
            if !pipeline.holds(id) {
                pipeline.members.insert(place, id);
            }
            pipeline.members.retain(|member| !left.contains(member));
        }
        left
    }

    pub fn leave(&mut self, number: u32, id: FileId) {
        for pipeline in self.pipelines.iter_mut().filter(|pipeline| pipeline.number == number) {
            pipeline.members.retain(|member| *member != id);
        }
    }

    /// Whether a file could fill or replace its slot in a pipeline, and leave the rest as it is. The user's own stages
    /// do not mix with a sample's.
    fn fits(&self, pipeline: &Pipeline, slot: Slot) -> bool {
        self.members(pipeline).iter().all(|member| {
            let is_apart = member.path.starts_with(SAMPLE) && !slot.is_root_signature();
            !is_apart && Slot::of(member.shader()).is_none_or(|other| other == slot || other.goes_with(slot))
        })
    }

    /// Gives each file of a drop its slot: in `current` if it fits there, else in the latest pipeline where it does,
    /// else in a new one. Of two for one slot, the first gets it.
    ///
    /// Returns the pipeline that the drop went to, and each file that took another's place, with that other.
    pub fn place(&mut self, dropped: &[FileId], mut current: Option<u32>) -> (Option<u32>, Vec<[FileId; 2]>) {
        let mut replaced = Vec::new();
        // Files that have a pipeline say where the rest go, and stages say where a root signature goes.
        let mut waiting = Vec::new();
        for (id, slot) in dropped.iter().filter_map(|&id| Some((id, self.slot(id)?))) {
            match self.pipeline_with(id, current) {
                Some(pipeline) if !slot.is_root_signature() => current = Some(pipeline.number),
                _ if slot.is_root_signature() => waiting.push((id, slot)),
                _ => waiting.insert(waiting.partition_point(|found| !found.1.is_root_signature()), (id, slot)),
            }
        }
        for (id, slot) in waiting {
            let on_screen = current.and_then(|number| self.pipeline(number));
            // A root signature that is dropped again alone stays where it is.
            let own = self.pipeline_with(id, current).filter(|_| dropped.len() == 1);
            let others = self.pipelines.iter().rev().filter(|pipeline| !self.members(pipeline).is_empty());
            let found = own.or_else(|| on_screen.into_iter().chain(others).find(|pipeline| self.fits(pipeline, slot)));
            let is_taken = |other: &FileId| *other != id && dropped.contains(other) && self.slot(*other) == Some(slot);
            let number = match found {
                Some(pipeline) if pipeline.members.iter().any(is_taken) => continue,
                Some(pipeline) => pipeline.number,
                None => self.add_pipeline(vec![id]),
            };
            replaced.extend(self.join(number, id).into_iter().map(|old| [id, old]));
            current = Some(number);
        }
        replaced.retain(|[_, old]| self.file(*old).is_some());
        (current, replaced)
    }
}
