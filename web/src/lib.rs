//! The dxlens app and its JavaScript API. What a shader means is decided in the `dxlens` crate; this one paints it.

mod api;
mod app;
mod document;
mod route;
mod style;
mod viewer;
mod views;
mod widgets;

pub use api::*;
pub use app::start_app;
