//! What there is to say about each subject, as grids, tables, graphs and facts.

pub mod bindings;
pub mod buffers;
pub mod code;
#[cfg(feature = "text-diff")]
pub mod code_diff;
pub mod compare;
pub mod container;
pub mod cost;
pub mod describe;
#[cfg(feature = "flow-graph")]
pub mod flow;
pub mod highlight;
pub mod hlsl;
pub mod input_layout;
pub mod library;
#[cfg(feature = "flow-graph")]
pub mod loops;
pub mod packing;
pub mod pipeline;
pub mod placement;
mod registers;
pub mod root_signature;
pub(super) mod served;
pub mod source;
pub mod struct_layouts;
pub mod structs;
pub mod targets;
pub mod work_graph;
