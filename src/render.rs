//! Earlier paths of what is now in [`view`](crate::view) and [`workspace`](crate::workspace). Like those, it is not
//! part of the stable API.

#[cfg(feature = "flow-graph")]
pub use crate::view::subject::flow;
pub use crate::{
    back::structs,
    base::words::{capitalized, counted, natural_order},
    view::{
        paint::{markdown, svg, text},
        shape::*,
        subject::{
            bindings, buffers, code, compare, container, describe, highlight, library, packing, pipeline,
            root_signature, source, work_graph,
        },
    },
    workspace::catalog,
};
