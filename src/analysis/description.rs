//! One description of a pipeline, whoever builds it: the page, the command line or JavaScript.

use super::{Check, check_named, structs};
use crate::{
    base::{Error, Result},
    model::{Shader, host::Host},
};

/// What no shader and no header says about a pipeline, and what the user chooses. What is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The format of each render target, such as `R8G8B8A8_UNORM`. An empty list says that there is none.
    pub rtv: Option<Vec<String>>,
    /// The depth format, such as `D32_FLOAT`, or `none`.
    pub dsv: Option<String>,
    /// The topology, such as `triangle`.
    pub topology: Option<String>,
    /// Whether the blend state uses a second source.
    pub dual_source: Option<bool>,
    /// The name of the input layout, where the headers have several, or `none`.
    pub layout: Option<String>,
    /// Each is `Struct=Buffer`, or `Struct=slotN` for a vertex struct. `=Buffer` leaves a buffer unpaired.
    pub pairs: Vec<String>,
}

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

impl State {
    /// Each of the pairs, as the struct's name and what it goes with.
    pub(crate) fn each_pair(&self) -> Result<Vec<(&str, &str)>> {
        let wrong = |pair| Error::foreign(format!("a pair is written Struct=Buffer, and not {pair:.80}"));
        let sides = self.pairs.iter().map(|pair| pair.split_once('=').ok_or_else(|| wrong(pair)));
        sides.map(|sides| sides.map(|(own, other)| (own.trim(), other.trim()))).collect()
    }
}

/// The vertex buffer slot that the right side of a pair names, if it names one.
pub(super) fn slot_of(side: &str) -> Option<u32> {
    side.strip_prefix("slot")?.parse().ok()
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
    check.sort_faults();
    Ok(check)
}
