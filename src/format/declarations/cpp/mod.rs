//! Where C and C++ differ from HLSL. Names, templates, enums and constants are read as there.
//!
//! Only structs and input layouts are wanted, so a declaration that cannot be read is passed over. Inside a struct it
//! leaves that struct without a layout.

mod declarator;
mod elements;
mod file;
mod msvc;
mod prelude;
mod record;
mod specifier;
mod stated;

pub use self::{
    elements::Layout,
    file::read,
    prelude::{header, predefined},
    stated::StatedType,
};
