//! The shapes that every painter knows.

mod figure;
mod graph;
mod kind;
mod layout;
mod search;
mod target;

pub use figure::*;
pub use graph::*;
pub use kind::View;
pub use layout::*;
pub use target::Target;
