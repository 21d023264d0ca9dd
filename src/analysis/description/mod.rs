//! One description of a pipeline, whoever builds it: the page, the command line or JavaScript.

#[cfg(feature = "state-file")]
mod file;
mod state;

pub use state::State;
pub(super) use state::{Topology, slot_of};

use crate::model::{Shader, host::Host};

/// All that is known of a pipeline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description<'a> {
    /// Its stages in any order, and perhaps a root signature.
    pub shaders: Vec<&'a Shader>,
    /// The name of each one's file, for the messages.
    pub names: Vec<&'a str>,
    /// The program's own files.
    pub hosts: Vec<&'a Host>,
    /// The rest.
    pub state: State,
}
