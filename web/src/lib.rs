//! The dxlens app and its JavaScript API. What a shader means is decided in the `dxlens` crate; this one paints it.

#![cfg_attr(not(feature = "full"), allow(dead_code, reason = "the small build uses a subset of the shared modules"))]

#[cfg(feature = "full")]
pub mod api;
#[cfg(feature = "full")]
pub mod app;
mod document;
pub mod element;
mod route;
mod style;
mod viewer;
mod views;
mod widgets;
#[cfg(feature = "full")]
pub mod worker;
