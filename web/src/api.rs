//! The functions that JavaScript calls. They only translate types.

use dxlens::{Report, ShaderFile, Summary, analysis, intake, root_signature::TextOptions};
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

/// The report of one shader of a file, with the model of its code if `program` is set.
#[wasm_bindgen]
pub fn inspect(bytes: &[u8], index: Option<usize>, program: bool) -> Result<JsValue, JsError> {
    let (shader, program) = ShaderFile::pick(&bytes, index)?.into_report(program);
    Ok(to_js(&Report::new(&shader).with_program(program.as_ref()))?)
}

/// The listing of one shader of a file.
#[wasm_bindgen]
pub fn disassemble(bytes: &[u8], index: Option<usize>) -> Result<JsValue, JsError> {
    Ok(dxlens::disassemble_text(&intake::pick(&bytes, index)?.bytes)?.0.into())
}

/// HLSL for one shader of a file, with what it could not express. `entry` is a name or a position.
#[wasm_bindgen]
pub fn decompile(bytes: &[u8], index: Option<usize>, entry: Option<String>) -> Result<JsValue, JsError> {
    let file = ShaderFile::pick(&bytes, index)?;
    let entry = entry.map(|name| file.shader().find_entry(&name)).transpose()?;
    Ok(to_js(&dxlens::decompile(&file, entry)?)?)
}

/// Structs that match the buffers of one shader of a file.
#[wasm_bindgen]
pub fn structs(bytes: &[u8], index: Option<usize>, language: &str, namespace: &str) -> Result<String, JsError> {
    let write = match language {
        "cpp" => dxlens::export::cpp_in,
        "rust" => dxlens::export::rust_in,
        _ => return Err(JsError::new(&format!("the language is \"cpp\" or \"rust\", not {language:?}"))),
    };
    Ok(write(ShaderFile::pick(&bytes, index)?.shader(), namespace)?)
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

/// The faults of the pipeline that all shaders in the files make. `names` and `defines` are for root signatures in text.
#[wasm_bindgen]
pub fn check(files: Vec<js_sys::Uint8Array>, names: Vec<String>, defines: Vec<String>) -> Result<JsValue, JsError> {
    let options = TextOptions { names: &names, defines: &defines, ..TextOptions::default() };
    let mut members = Vec::new();
    for (bytes, number) in files.iter().zip(1..) {
        let opened = ShaderFile::pipeline_members_with(&bytes.to_vec().as_slice(), &[], options);
        members.extend(opened.map_err(|error| JsError::new(&format!("file {number}: {error}")))?);
    }
    ShaderFile::check_names(members.iter(), &names)?;
    Ok(to_js(&analysis::check(&members.iter().map(ShaderFile::shader).collect::<Vec<_>>()))?)
}

/// What differs between two shaders.
#[wasm_bindgen]
pub fn diff(before: &[u8], after: &[u8]) -> Result<JsValue, JsError> {
    let [before, after] = [dxlens::intake::pick(&before, None)?, dxlens::intake::pick(&after, None)?];
    let diff = analysis::diff_files([&ShaderFile::from_picked(&before)?, &ShaderFile::from_picked(&after)?])?;
    Ok(to_js(&diff.with_several([before.is_first_of_several, after.is_first_of_several]))?)
}
