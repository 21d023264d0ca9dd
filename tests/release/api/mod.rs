//! Names every public item of the release, a file for each module. Nothing here runs: an item that is lost or changed
//! fails to compile. What was `#[doc(hidden)]` is left out. These files are only ever added to.

#![allow(dead_code, reason = "compiling is the test")]
#![allow(clippy::needless_lifetimes, reason = "the macros declare one for every type")]

#[macro_use]
mod shapes;

mod analysis;
mod bitcode;
mod container;
mod d3d;
mod d3d9;
mod dxil;
mod export;
mod intake;
mod limits;
mod listing;
mod program;
mod root;
mod root_signature;
mod shader;
mod sm4;
