//! Static forms of a shader's views, for documentation. Text from the file is escaped in each.
//!
//! ```
//! # fn picture(bytes: &[u8]) -> dxlens::Result<String> {
//! let shader = dxlens::open(bytes)?;
//! Ok(dxlens::export::svg(&shader, 0, dxlens::export::View::Signatures))
//! # }
//! ```

pub use crate::render::View;
use crate::{
    Shader,
    render::{
        self,
        export::figures,
        structs::{self, Language},
    },
};

/// A view of the entry at position `entry`, as a standalone SVG.
pub fn svg(shader: &Shader, entry: usize, view: View) -> String {
    render::svg::document(&figures(shader, entry, view, &[shader]))
}

/// The tables of a view of the entry at position `entry`, as Markdown.
pub fn markdown(shader: &Shader, entry: usize, view: View) -> String {
    render::markdown::document(&figures(shader, entry, view, &[shader]))
}

/// A C++ header with a struct that matches each buffer, byte for byte.
pub fn cpp(shader: &Shader) -> String {
    structs::source(shader, &shader.buffers, Language::Cpp)
}

/// The same as `#[repr(C)]` Rust structs.
pub fn rust(shader: &Shader) -> String {
    structs::source(shader, &shader.buffers, Language::Rust)
}
