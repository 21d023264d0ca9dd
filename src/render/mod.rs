//! What the page, the terminal and the exports show, laid out once for all of them.
//!
//! The app in `web/` is built on this module. It changes with the app and is not part of the stable API.

pub mod bindings;
pub mod buffers;
pub mod catalog;
pub mod code;
pub mod compare;
pub mod container;
pub mod describe;
pub mod export;
pub mod flow;
mod graph;
pub mod highlight;
mod layout;
pub mod library;
pub mod markdown;
pub mod packing;
pub mod pipeline;
pub mod root_signature;
pub mod source;
pub mod structs;
pub mod svg;
mod target;
pub mod text;
mod view;
pub mod work_graph;

pub use crate::sorting::Arrange;
pub use graph::*;
pub use layout::*;
pub use target::Target;
pub use view::View;

/// A number with its noun, such as `1 input` or `12 inputs`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

/// A name from a report as the start of a sentence: `closest-hit` gives `Closest hit`.
pub fn capitalized(name: &str) -> String {
    let mut text = name.replace('-', " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
