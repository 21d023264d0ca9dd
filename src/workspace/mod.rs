//! What the user has open: files by identity, their builds, and the pipelines that they make.

mod build;
pub mod catalog;
mod files;
#[cfg(feature = "project")]
pub mod lock;
mod pipelines;
#[cfg(feature = "state-file")]
mod program;
#[cfg(feature = "project")]
pub mod project;
mod renames;
#[cfg(feature = "state-file")]
mod setup;
mod sources;
#[cfg(feature = "stored-workspace")]
mod stored;
mod texts;

pub use build::{Arrival, Build, Failure, FileId, Opened, SAMPLE, ends_with};
pub use files::{Arrived, File, MOST_BUILDS};
pub use pipelines::{Pipeline, Slot};
#[cfg(feature = "state-file")]
pub use program::{Content, Given, ProgramDrop, ProgramFile, ProjectPipeline, validate_type};
pub use renames::Renames;
#[cfg(feature = "state-file")]
pub use setup::{FromProject, Setup};
pub use sources::{declares_something, is_named_hlsl, read_among, text_path};
pub use texts::{Question, Reading, TextFile, Texts};

pub use crate::{
    file::{Draft, NO_PROFILE, Settings, key},
    format::container::SourceFile,
};

/// Clones share the files' bytes.
#[derive(Clone, Default, PartialEq)]
pub struct Workspace {
    /// In the order of their first builds. The last few that were closed are among them.
    files: Vec<File>,
    pipelines: Vec<Pipeline>,
    #[cfg(feature = "state-file")]
    program: program::Program,
}
