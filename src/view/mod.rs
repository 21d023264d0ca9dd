//! What the page, the terminal and the exports show.
//!
//! [`subject`] puts facts into [`shape`]s, [`compose`] arranges those into each view, once, and [`paint`] writes a
//! view as text, Markdown or SVG. The app in `web/` is the fourth painter. This module changes with the app, and is
//! not part of the stable API.

pub mod compose;
pub mod desk;
pub mod paint;
pub mod shape;
pub mod subject;

pub use crate::{analysis::layout, back::structs, base::words, model::packing};
