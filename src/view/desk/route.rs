//! What is on screen.

use crate::{
    view::shape::{Target, View},
    workspace::{Build, FileId},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// `None` while nothing is open.
    pub file: Option<FileId>,
    /// A position among the entries of the file's current build.
    pub entry: usize,
    pub view: View,
    pub selection: Option<Target>,
    /// The number of the pipeline. Outside the Pipeline view, it counts only if the file is in it.
    pub pipeline: Option<u32>,
    /// What the user has chosen to compare: before and after.
    pub sides: Option<[Side; 2]>,
    /// Whether the table of the set is shown instead.
    pub set: bool,
    /// Whether the buffers' C++ structs are unfolded.
    pub structs: bool,
    /// Whether Code lists the shader's own code, although its PDB has that with source lines.
    pub own_listing: bool,
    /// Whether Compare shows the listings' difference, and not that of the HLSL.
    pub listings: bool,
    /// The output, or its component, of which the HLSL view shows only what feeds it.
    pub feeds: Option<(Target, Option<u8>)>,
}

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub file: FileId,
    /// The number of an earlier build. Without it, whichever is current.
    pub build: Option<u32>,
}

impl Side {
    pub fn current(file: FileId) -> Self {
        Self { file, build: None }
    }

    pub fn earlier(build: &Build) -> Self {
        Self { file: build.id, build: Some(build.number) }
    }
}

impl Route {
    /// The route after a click on `target`. A second click clears the selection.
    pub fn toggled(self, target: Target) -> Self {
        match target {
            Target::Entry(entry) => Self { entry, selection: None, ..self },
            // These are places, and one is always somewhere.
            Target::Bytes(..) | Target::SourceLine(..) | Target::Line(..) | Target::Hlsl(..) => {
                Self { selection: Some(target), ..self }
            }
            _ => Self { selection: Some(target).filter(|_| self.selection != Some(target)), ..self },
        }
    }

    /// The route that compares two builds.
    pub fn comparing(self, sides: [Side; 2]) -> Self {
        let file = Some(sides[1].file);
        Self { file, view: View::Compare, sides: Some(sides), entry: 0, selection: None, set: false, ..self }
    }
}
