//! One description of a pipeline, whoever builds it: the page, the command line or JavaScript.

use super::{Check, State, check_named, state, structs};
use crate::{
    base::Result,
    model::{Shader, host::Host},
};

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

/// Checks the shaders, and the program's side against them. It fails if the state names what does not exist.
///
/// If nothing of the program's side is given, it is [`check_named`].
pub fn check_pipeline(description: &Description<'_>) -> Result<Check> {
    let mut check = check_named(&description.shaders, &description.names);
    if description.hosts.is_empty() && description.state == State::default() {
        return Ok(check);
    }
    structs::check(&mut check, description)?;
    state::check(&mut check, &description.shaders, &description.hosts, &description.state)?;
    check.sort_faults();
    Ok(check)
}
