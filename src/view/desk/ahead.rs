//! A `<dx-lens>` whose view is already drawn.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::embedding::{SITE_FOLDER, attribute};
use crate::{
    base::{Error, Result},
    file::ShaderFile,
    intake,
    view::{
        compose::{self, Scene},
        paint::html,
        shape::View,
    },
};

/// What a tag holds of source: its text, under a first line with its flags.
fn text_of(file: &ShaderFile) -> Result<Vec<u8>> {
    let (files, flags) = match (file.draft(), &file.shader().source) {
        (Some(draft), _) => (draft.texts(), draft.command()),
        (_, Some(source)) => (&source.files[..], source.arguments.join(" ")),
        _ => (&[][..], String::new()),
    };
    match files {
        [only] if flags.is_empty() => Ok(only.text.clone().into()),
        [only] => Ok(format!("// {flags}\n{}", only.text).into()),
        _ => Err(Error::foreign("a tag cannot hold the files that a source includes. Name them all as its address")),
    }
}

/// The script and the element. It fetches `address` at the first interaction, or without one holds the shader itself.
pub fn tag(file: &ShaderFile, entry: usize, view: View, address: Option<&str>) -> Result<String> {
    let is_lean = intake::is_single(file.bytes(), file.bytes().len() as u64) && !file.shader().needs_full_build();
    let lean = is_lean.then(|| ShaderFile::read_without_source(file.bytes()).ok()).flatten();
    let scene = Scene {
        alone: true,
        is_live: true,
        is_brief: lean.is_some(),
        ..Scene::of_file(lean.as_ref().unwrap_or(file), entry)
    };
    let figure = compose::diagram(&scene, view).filter(|_| view != View::Pipeline).ok_or_else(|| {
        Error::foreign("only overview, signatures, bindings, buffers and root-signature can be drawn ahead")
    })?;
    let mut attributes = attribute("view", view.name()) + &attribute("loading", "interaction");
    attributes.extend((entry > 0).then(|| attribute("entry", &entry.to_string())));
    attributes += &match address {
        Some(address) => attribute("src", address),
        None if file.shader().is_source() => attribute("data", &BASE64_STANDARD.encode(text_of(file)?)),
        None => attribute("data", &BASE64_STANDARD.encode(file.bytes())),
    };
    let drawn = html::document(&figure);
    Ok(format!(
        "<script src=\"{SITE_FOLDER}/dx-lens.js\" defer></script>\n<div><dx-lens{attributes}>{drawn}</dx-lens></div>\n"
    ))
}
