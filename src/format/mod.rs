//! Records as the file stores them, and each format's listing.

pub mod bitcode;
pub mod compiler_flags;
pub mod container;
pub mod d3d9;
pub mod declarations;
pub mod dxil;
pub mod preprocessor;
pub mod root_signature;
pub mod rust;
pub mod sm4;
