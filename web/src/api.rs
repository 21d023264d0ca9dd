//! The functions that JavaScript calls. They only translate types.

use dxlens::{
    Report, Shader, Summary,
    analysis::{self, program::Program},
    intake,
};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::document::{Document, MOST_EMBEDDED};

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

/// One shader of a file, and the model of its code if `program` is set.
fn read(bytes: &[u8], index: Option<usize>, program: bool) -> dxlens::Result<(Shader, Option<Program>)> {
    let picked = intake::pick(&bytes, index)?;
    let mut shader = picked.open()?;
    let program = program.then(|| Program::read(&picked.bytes, &mut shader)).flatten();
    Ok((shader, program))
}

/// The report of one shader of a file, with the model of its code if `program` is set.
#[wasm_bindgen]
pub fn inspect(bytes: &[u8], index: Option<usize>, program: bool) -> Result<JsValue, JsError> {
    let (shader, program) = read(bytes, index, program)?;
    Ok(to_js(&Report::new(&shader).with_program(program.as_ref()))?)
}

/// The listing of one shader of a file.
#[wasm_bindgen]
pub fn disassemble(bytes: &[u8], index: Option<usize>) -> Result<JsValue, JsError> {
    Ok(dxlens::disassemble_text(&intake::pick(&bytes, index)?.bytes)?.0.into())
}

/// A summary of each shader in a file.
#[wasm_bindgen]
pub fn scan(bytes: &[u8]) -> Result<JsValue, JsError> {
    let mut lines = Vec::new();
    intake::walk(&bytes, &mut |found| {
        lines.extend((!found.is_unrelated || found.origin.path.is_none()).then(|| Summary::read(found)));
        std::ops::ControlFlow::Continue(())
    });
    Ok(to_js(&lines)?)
}

/// The faults of the pipeline that all shaders in the files make.
#[wasm_bindgen]
pub fn check(files: Vec<js_sys::Uint8Array>) -> Result<JsValue, JsError> {
    let open = |(bytes, number): (&js_sys::Uint8Array, u32)| {
        Document::all(&format!("file {number}"), None, bytes.to_vec(), None, MOST_EMBEDDED)
    };
    let documents: Result<Vec<_>, _> = files.iter().zip(1..).flat_map(open).collect();
    let documents = documents.map_err(|failure| JsError::new(&format!("{}: {}", failure.name, failure.message)))?;
    Ok(to_js(&analysis::check(&documents.iter().map(|document| &document.shader).collect::<Vec<_>>()))?)
}

/// What differs between two shaders.
#[wasm_bindgen]
pub fn diff(before: &[u8], after: &[u8]) -> Result<JsValue, JsError> {
    let ((a, first), (b, second)) = (read(before, None, true)?, read(after, None, true)?);
    if a.has_errors() || b.has_errors() {
        return Err(JsError::new("a damaged shader cannot be compared"));
    }
    Ok(to_js(&analysis::diff([&a, &b], [first.as_ref(), second.as_ref()]))?)
}
