//! The nodes of a work graph.

use std::fmt;

use super::ComponentType;
use crate::base::macros::{apply, model, open_enum};

open_enum! {
    /// How a node's threads are started.
    NodeLaunch {
        INVALID = 0 "invalid",
        BROADCASTING = 1 "broadcasting",
        COALESCING = 2 "coalescing",
        THREAD = 3 "thread",
        MESH = 4 "mesh",
    }
}

open_enum! {
    /// The HLSL type of a node's input or output.
    NodePortKind {
        INVALID = 0 "invalid",
        OUTPUT = 6 "NodeOutput",
        EMPTY_INPUT = 9 "EmptyNodeInput",
        EMPTY_OUTPUT = 10 "EmptyNodeOutput",
        OUTPUT_ARRAY = 22 "NodeOutputArray",
        EMPTY_OUTPUT_ARRAY = 26 "EmptyNodeOutputArray",
        THREAD_INPUT = 33 "ThreadNodeInputRecord",
        RW_THREAD_INPUT = 37 "RWThreadNodeInputRecord",
        GROUP_INPUT = 65 "GroupNodeInputRecords",
        RW_GROUP_INPUT = 69 "RWGroupNodeInputRecords",
        DISPATCH_INPUT = 97 "DispatchNodeInputRecord",
        RW_DISPATCH_INPUT = 101 "RWDispatchNodeInputRecord",
    }
}

/// What a node is known by in its graph.
#[apply(model)]
#[derive(Default, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(default)]
pub struct NodeId {
    /// Its name.
    pub name: String,
    /// Its position among the nodes of that name.
    pub index: u32,
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.index == 0 { f.write_str(&self.name) } else { write!(f, "{}[{}]", self.name, self.index) }
    }
}

/// The `SV_DispatchGrid` field of a record.
#[apply(model)]
#[derive(serde::Deserialize)]
pub struct RecordGrid {
    /// Where it lies in the record.
    pub offset: u32,
    /// The type of each component.
    pub component_type: ComponentType,
    /// How many components it has.
    pub components: u32,
}

/// A node's input, or one of its outputs.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct NodePort {
    /// Its HLSL type.
    pub kind: NodePortKind,
    /// The node that an output feeds, or the first of an array.
    pub target: Option<NodeId>,
    /// Bytes in one record. `None` for empty records.
    pub record_size: Option<u32>,
    /// The alignment of a record.
    pub record_alignment: Option<u32>,
    /// Where a record gives its dispatch grid.
    pub record_grid: Option<RecordGrid>,
    /// The most records at a time.
    pub max_records: Option<u32>,
    /// The position of the output whose budget of records this one shares.
    pub max_records_shared_with: Option<u32>,
    /// How many nodes an array feeds. `u32::MAX` if unbounded.
    pub array_size: Option<u32>,
    /// Whether the array may have gaps.
    pub sparse: bool,
    /// Whether the record is `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    /// Whether it is `globallycoherent`.
    pub globally_coherent: bool,
}

impl NodePort {
    /// Whether this output feeds the node with this id.
    pub fn feeds(&self, id: &NodeId) -> bool {
        self.target.as_ref().is_some_and(|first| {
            let position = id.index.checked_sub(first.index).filter(|_| first.name == id.name);
            position.is_some_and(|position| position < self.array_size.unwrap_or(1))
        })
    }
}

/// The state of a work graph's node.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct NodeState {
    /// How its threads are started.
    pub launch: NodeLaunch,
    /// What it is known by.
    pub id: NodeId,
    /// Whether the application may feed it.
    pub is_program_entry: bool,
    /// Its row in the table of local root arguments.
    pub local_root_arguments_index: Option<u32>,
    /// The node whose input it receives too.
    pub shares_input_of: Option<NodeId>,
    /// The groups that each record starts.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The most groups that a record may ask for.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// How often it may feed itself.
    pub max_recursion_depth: Option<u32>,
    /// Its input, if it declares one.
    pub inputs: Vec<NodePort>,
    /// Its outputs.
    pub outputs: Vec<NodePort>,
}
