//! `dxlens.toml`: a project's pipelines and budgets, named by patterns.
//!
//! The caller lists the files, opens them and checks each pipeline, so that it can do so on all cores.

mod file;
mod gate;
mod pattern;
mod plan;

pub use file::{Budget, FILE_NAME, Family, Project};
pub use gate::{Gate, ProjectCheck, costs};
pub use pattern::Pattern;
pub use plan::{Plan, Planned, Wanted};

pub use crate::base::paths::steps;
