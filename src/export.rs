//! Static forms of a shader's views, for documentation. Text from the file is escaped in each.
//!
//! ```
//! # fn picture(bytes: &[u8]) -> dxlens::Result<String> {
//! let shader = dxlens::open(bytes)?;
//! Ok(dxlens::export::svg(&shader, 0, dxlens::export::View::Signatures))
//! # }
//! ```

pub use crate::view::shape::View;
use crate::{
    analysis::{Description, check_pipeline},
    back::structs::{self, Language},
    base::{Error, Result, d3d::ShaderKind},
    file::ShaderFile,
    model::{Format, Shader},
    view::{
        compose::{self, Scene},
        paint,
        shape::{self, Figure},
        subject::hlsl::Hlsl,
    },
};

/// A view of the entry at position `entry`, as a standalone SVG. For [`View::Code`] and [`View::Hlsl`], see [`file_svg`].
pub fn svg(shader: &Shader, entry: usize, view: View) -> String {
    paint::svg::document(&compose::view(&Scene::of_shader(shader, entry), view))
}

/// The same of an opened file, which has its code too.
pub fn file_svg(file: &ShaderFile, entry: usize, view: View) -> String {
    of_file(file, entry, view, paint::svg::document)
}

/// The tables of a view of the entry at position `entry`, as Markdown. For [`View::Code`] and [`View::Hlsl`], see [`file_markdown`].
pub fn markdown(shader: &Shader, entry: usize, view: View) -> String {
    paint::markdown::document(&compose::view(&Scene::of_shader(shader, entry), view))
}

/// The same of an opened file, which has its code too.
pub fn file_markdown(file: &ShaderFile, entry: usize, view: View) -> String {
    of_file(file, entry, view, paint::markdown::document)
}

/// A `<dx-lens>` with its script, in which a diagram view is already drawn. It loads WebAssembly at the first interaction.
///
/// It then fetches the shader from `address`. Without one, the tag holds the shader.
pub fn html(file: &ShaderFile, entry: usize, view: View, address: Option<&str>) -> Result<String> {
    crate::view::desk::ahead::tag(file, entry, view, address)
}

fn of_file(file: &ShaderFile, entry: usize, view: View, paint: fn(&Figure<'_>) -> String) -> String {
    let hlsl = (view == shape::View::Hlsl).then(|| Hlsl::of(file));
    paint(&compose::view(&Scene { hlsl: hlsl.as_ref(), ..Scene::of_file(file, entry) }, view))
}

/// A C++ header with a struct that matches each buffer, byte for byte. It has an include guard.
pub fn cpp(shader: &Shader) -> String {
    structs::file(shader, Language::Cpp, &[])
}

/// The same as `#[repr(C)]` Rust structs.
pub fn rust(shader: &Shader) -> String {
    structs::file(shader, Language::Rust, &[])
}

/// [`cpp`] inside a namespace, such as `water` or `game::water`. A name that C++ would refuse is an error.
pub fn cpp_in(shader: &Shader, namespace: &str) -> Result<String> {
    Ok(structs::file(shader, Language::Cpp, &structs::namespace(namespace, Language::Cpp)?))
}

/// [`rust`] inside a module, which is named likewise.
pub fn rust_in(shader: &Shader, namespace: &str) -> Result<String> {
    Ok(structs::file(shader, Language::Rust, &structs::namespace(namespace, Language::Rust)?))
}

/// C++ for a vertex struct and an array of `D3D12_INPUT_ELEMENT_DESC` that feed the entry at position `entry`.
pub fn input_layout(shader: &Shader, entry: usize) -> Result<String> {
    let own = shader.entries.get(entry).filter(|own| own.stage == ShaderKind::VERTEX && shader.format != Format::D3d9);
    let own = own.ok_or_else(|| Error::foreign("only a vertex shader of Direct3D 10 or later has an input layout"))?;
    structs::input_layout(own)
        .ok_or_else(|| Error::foreign("the vertex shader takes no attributes, so it needs no input layout"))
}

/// C++ that builds the root signature of the entry at position `entry`, or else the file's, with the `CD3DX12` helpers.
pub fn cd3dx12(shader: &Shader, entry: usize) -> Result<String> {
    let own = shader.entries.get(entry).and_then(|own| own.root_signature.as_ref()).or(shader.root_signature.as_ref());
    match (own, &shader.library_root_signatures[..]) {
        (Some(root), _) => Ok(root.to_cpp()),
        (None, []) => {
            Err(Error::foreign("the file has no root signature; dxlens rootsig --generate --cd3dx12 makes one for it"))
        }
        // Each has a block, since they use the same names.
        (None, all) => Ok(all
            .iter()
            .map(|own| format!("{}{{\n{}}}\n", structs::comment(&own.name), own.root_signature.to_cpp()))
            .collect()),
    }
}

/// The Pipeline view of all that a description has, as a standalone SVG.
pub fn pipeline_svg(description: &Description<'_>) -> Result<String> {
    of_pipeline(description, paint::svg::document)
}

/// The same as Markdown.
pub fn pipeline_markdown(description: &Description<'_>) -> Result<String> {
    of_pipeline(description, paint::markdown::document)
}

fn of_pipeline(description: &Description<'_>, paint: fn(&Figure<'_>) -> String) -> Result<String> {
    Ok(paint(&compose::checked_pipeline(&description.shaders, &check_pipeline(description)?)))
}
