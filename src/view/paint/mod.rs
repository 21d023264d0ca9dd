//! Writes a composed view as text, Markdown or SVG. Text from a file is escaped in each.

pub mod markdown;
mod still;
pub mod svg;
pub mod text;
