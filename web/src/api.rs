//! The functions that JavaScript calls. They only translate types.

use dxlens::{Report, analysis::program::Program};
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

/// The report of a shader, with the model of its code if `program` is set.
#[wasm_bindgen]
pub fn inspect(bytes: &[u8], program: bool) -> Result<JsValue, JsError> {
    let mut shader = dxlens::open(bytes)?;
    let program = program.then(|| Program::read(bytes, &mut shader)).flatten();
    Ok(to_js(&Report::new(&shader).with_program(program.as_ref()))?)
}

/// The listing of a shader.
#[wasm_bindgen]
pub fn disassemble(bytes: &[u8]) -> Result<JsValue, JsError> {
    Ok(dxlens::disassemble(bytes)?.text().into())
}

/// The faults of a pipeline.
#[wasm_bindgen]
pub fn check(files: Vec<js_sys::Uint8Array>) -> Result<JsValue, JsError> {
    let open = |(number, bytes): (usize, &js_sys::Uint8Array)| {
        dxlens::open(&bytes.to_vec()).map_err(|error| JsError::new(&format!("file {}: {error}", number + 1)))
    };
    let shaders: Vec<_> = files.iter().enumerate().map(open).collect::<Result<_, _>>()?;
    Ok(to_js(&dxlens::analysis::check(&shaders.iter().collect::<Vec<_>>()))?)
}
