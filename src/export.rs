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
    back::structs::{self, Language},
    base::Result,
    file::ShaderFile,
    model::Shader,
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
