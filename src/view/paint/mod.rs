//! Writes a composed view as text, Markdown, SVG or HTML. Text from a file is escaped in each.

pub mod html;
pub mod markdown;
mod still;
pub mod svg;
pub mod text;
