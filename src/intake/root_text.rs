//! Root signatures that are given as text.

use super::{Source, decode_text, source::Window, text::is_text};
use crate::{
    base::{Diagnostic, Result, limits},
    format::root_signature::{self, Candidate, Signs, Text, TextOptions},
};

/// One root signature of a text, serialised, and what its reader should know.
pub(crate) type Compiled = (Vec<u8>, Vec<Diagnostic>);

pub(crate) fn compile(text: &Text, found: &Candidate, is_chosen: bool) -> Result<Compiled> {
    text.parse(found, is_chosen).map(|(root, diagnostics)| (root.to_bytes(), diagnostics))
}

/// The root signatures of a text that has nothing else. If it has several, each has its name.
pub(super) fn alone(source: &str) -> Result<Vec<(Option<String>, Result<Compiled>)>> {
    let signs = root_signature::signs_alone(source);
    let text = match (signs != Signs::None).then(|| Text::read(source, TextOptions::default())) {
        Some(Ok(text)) => text,
        Some(Err(error)) if signs == Signs::RootSignature => return Err(error),
        _ => return Ok(Vec::new()),
    };
    let likely = text.likely();
    if let Some(error) = text.why_none(signs).filter(|_| likely.is_empty() && signs == Signs::RootSignature) {
        return Err(error);
    }
    let has_several = likely.len() > 1;
    let name = |found: &Candidate| found.name().filter(|_| has_several).map(String::from);
    Ok(likely.into_iter().map(|found| (name(found), compile(&text, found, has_several))).collect())
}

/// All of a file, if it is a text.
#[doc(hidden)]
pub fn whole_text(source: &dyn Source) -> Result<Option<String>> {
    let file = Window::new(source);
    if !file.with(0, 4096, |start| is_text(start) && !super::is_bare(start))? {
        return Ok(None);
    }
    limits::TEXT_BYTES.check(file.size())?;
    file.with(0, file.size(), |bytes| decode_text(bytes).map(|text| Some(text.into())))?
}
