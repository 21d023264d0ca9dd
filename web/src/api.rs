//! The functions that JavaScript calls. They only translate types.

use dxlens::{
    PipelineFile, Report, ShaderFile, Summary, analysis, container::SourceFile, hlsl, intake,
    root_signature::TextOptions,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

/// How a file is read if it is HLSL source.
#[derive(Deserialize)]
struct Reading {
    name: Option<String>,
    flags: Vec<String>,
    /// Each file's path and text.
    includes: Vec<(String, String)>,
}

impl Reading {
    /// The files that `#include` can find, after one that stands for the text itself.
    fn files(&self) -> Vec<SourceFile> {
        let included = self.includes.iter().map(|(name, text)| SourceFile::new(name.clone(), text));
        [SourceFile::new(self.name.clone().unwrap_or_default(), "")].into_iter().chain(included).collect()
    }
}

/// One shader of a file, and whether it was taken as the first of several.
fn open(bytes: &[u8], index: Option<usize>, reading: JsValue) -> Result<(ShaderFile, bool), JsError> {
    let reading: Reading = serde_wasm_bindgen::from_value(reading)?;
    let source = ShaderFile::open_hlsl(
        &bytes,
        reading.name.as_deref().unwrap_or("source.hlsl"),
        &reading.flags,
        &hlsl::among(&reading.files()),
    )?;
    if let Some(file) = source.filter(|_| index.unwrap_or(0) == 0) {
        return Ok((file, false));
    }
    let picked = intake::pick(&bytes, index)?;
    Ok((ShaderFile::from_picked(&picked)?, picked.is_first_of_several))
}

/// The report of one shader of a file, with the model of its code if `program` is set.
#[wasm_bindgen]
pub fn inspect(bytes: &[u8], index: Option<usize>, program: bool, reading: JsValue) -> Result<JsValue, JsError> {
    let (shader, program) = open(bytes, index, reading)?.0.into_report(program);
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
pub fn structs(
    bytes: &[u8],
    index: Option<usize>,
    language: &str,
    namespace: &str,
    reading: JsValue,
) -> Result<String, JsError> {
    let write = match language {
        "cpp" => dxlens::export::cpp_in,
        "rust" => dxlens::export::rust_in,
        _ => return Err(JsError::new(&format!("the language is \"cpp\" or \"rust\", not {language:?}"))),
    };
    Ok(write(open(bytes, index, reading)?.0.shader(), namespace)?)
}

/// C++ for a vertex struct and an input layout, for one shader of a file.
#[wasm_bindgen(js_name = inputLayout)]
pub fn input_layout(bytes: &[u8], index: Option<usize>, reading: JsValue) -> Result<String, JsError> {
    Ok(dxlens::export::input_layout(open(bytes, index, reading)?.0.shader(), 0)?)
}

/// C++ that builds the root signature of one shader of a file.
#[wasm_bindgen]
pub fn cd3dx12(bytes: &[u8], index: Option<usize>, reading: JsValue) -> Result<String, JsError> {
    Ok(dxlens::export::cd3dx12(open(bytes, index, reading)?.0.shader(), 0)?)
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

/// The faults of the pipeline that the files make. `names`, `defines` and `types` say how their texts are read.
#[wasm_bindgen]
pub fn check(
    files: Vec<js_sys::Uint8Array>,
    readings: JsValue,
    names: Vec<String>,
    defines: Vec<String>,
    types: Vec<String>,
    state: JsValue,
) -> Result<JsValue, JsError> {
    let (mut members, readings) = (Vec::new(), serde_wasm_bindgen::from_value::<Vec<Reading>>(readings)?);
    let mut states = Vec::new();
    for ((bytes, reading), number) in files.iter().zip(readings).zip(1..) {
        let (bytes, included) = (bytes.to_vec(), reading.files());
        let options = TextOptions { names: &names, defines: &defines, resolver: &hlsl::among(&included) };
        let name = reading.name.unwrap_or_else(|| format!("file {number}"));
        let named = |error: dxlens::Error| JsError::new(&format!("{name}: {error}"));
        if let Some(state) = analysis::State::open(&bytes.as_slice(), &name).map_err(named)? {
            states.push(state);
            continue;
        }
        let opened = PipelineFile::open(&bytes.as_slice(), &name, &reading.flags, &[], options, &types);
        members.push(opened.map_err(named)?);
    }
    let shaders = || members.iter().flat_map(|own: &PipelineFile| &own.shaders);
    ShaderFile::check_names(shaders(), &names)?;
    let mut description = analysis::Description::default();
    description.shaders = shaders().map(ShaderFile::shader).collect();
    description.hosts = members.iter().filter_map(|own| own.host.as_ref()).collect();
    description.state = states.into_iter().rfold(serde_wasm_bindgen::from_value(state)?, analysis::State::or);
    Ok(to_js(&analysis::check_pipeline(&description)?)?)
}

/// What differs between two shaders.
#[wasm_bindgen]
pub fn diff(before: &[u8], first: JsValue, after: &[u8], second: JsValue) -> Result<JsValue, JsError> {
    let [before, after] = [open(before, None, first)?, open(after, None, second)?];
    Ok(to_js(&analysis::diff_files([&before.0, &after.0])?.with_several([before.1, after.1]))?)
}
