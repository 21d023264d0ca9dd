//! The dxlens app and its JavaScript API. What a shader means is decided in the `dxlens` crate; this one paints it.

#![cfg_attr(not(feature = "full"), allow(dead_code, reason = "the lean build uses a subset of the shared modules"))]

#[cfg(feature = "full")]
pub mod api;
#[cfg(feature = "full")]
pub mod app;
#[cfg(feature = "full")]
pub mod decompiler;
#[cfg(feature = "full")]
mod editor;
pub mod element;
#[cfg(feature = "full")]
mod kept;
mod later;
mod paint;
#[cfg(feature = "full")]
mod panes;
mod pipeline_bar;
mod reveal;
mod scene;
#[cfg(feature = "full")]
mod sides;
mod style;
mod viewer;
mod widgets;
#[cfg(feature = "full")]
pub mod worker;

/// A quarter of the size of the default allocator.
#[cfg(dxlens_lean)]
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();
