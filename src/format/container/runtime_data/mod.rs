//! `RDAT`: a library's resources, functions, subobjects and nodes, for the runtime.
//!
//! The records are those of DXC's `RDAT_LibraryTypes.inl` and `RDAT_SubobjectTypes.inl`.

mod subobject;
pub(super) mod tables;

pub use subobject::{HitGroupKind, RayPipelineFlags, StateObjectFlags, Subobject, SubobjectKind, SubobjectValue};
use tables::Pools;

use super::Part;
use crate::base::{
    Error, Result,
    d3d::{Features, NodeId, NodeLaunch, NodePortKind, ResourceClass, ResourceKind, ShaderKind, ShaderModel},
    macros::{flag_set, open_enum, set_bits},
    reader::Reader,
};

flag_set! {
    /// What `RDAT` notes about a resource.
    ResourceFlags {
        GLOBALLY_COHERENT = 0 "UAVGloballyCoherent",
        COUNTER = 1 "UAVCounter",
        RASTERIZER_ORDERED = 2 "UAVRasterizerOrderedView",
        DYNAMIC_INDEXING = 3 "DynamicIndexing",
        ATOMIC64 = 4 "Atomics64Use",
        REORDER_COHERENT = 5 "UAVReorderCoherent",
    }
}

flag_set! {
    /// What `RDAT` notes about a function.
    FunctionFlags {
        NODE_PROGRAM_ENTRY = 0 "NodeProgramEntry",
        WRITES_POSITION = 1 "OutputPositionPresent",
        WRITES_DEPTH = 2 "DepthOutput",
        RUNS_PER_SAMPLE = 3 "SampleFrequency",
        USES_VIEW_ID = 4 "UsesViewID",
    }
}

open_enum! {
    /// What an attribute of a node is.
    NodeAttribute {
        NONE = 0 "none",
        ID = 1 "id",
        THREAD_GROUP = 2 "thread group",
        SHARES_INPUT_OF = 3 "shares input of",
        DISPATCH_GRID = 4 "dispatch grid",
        MAX_RECURSION_DEPTH = 5 "deepest recursion",
        LOCAL_ROOT_ARGUMENTS_INDEX = 6 "local root arguments index",
        MAX_DISPATCH_GRID = 7 "largest dispatch grid",
    }
}

open_enum! {
    /// What an attribute of a node's input or output is.
    PortAttribute {
        NONE = 0 "none",
        TARGET = 1 "output id",
        MAX_RECORDS = 2 "most records",
        MAX_RECORDS_SHARED_WITH = 3 "most records shared with",
        RECORD_SIZE = 4 "record size",
        RECORD_GRID = 5 "record's dispatch grid",
        ARRAY_SIZE = 6 "array size",
        SPARSE = 7 "allows sparse nodes",
        RECORD_ALIGNMENT = 8 "record alignment",
    }
}

/// One resource of a library.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuntimeResource {
    /// Its class, if that is a known one.
    pub class: Option<ResourceClass>,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its range id.
    pub id: u32,
    /// Its register space.
    pub space: u32,
    /// Its first register, or `u32::MAX` if unassigned.
    pub lower_bound: u32,
    /// Its last register, or `u32::MAX` if unbounded.
    pub upper_bound: u32,
    /// Its name.
    pub name: String,
    /// Its flags.
    pub flags: ResourceFlags,
}

/// One function of a library.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuntimeFunction {
    /// Its symbol.
    pub name: String,
    /// Its name without namespaces or parameters.
    pub unmangled_name: String,
    /// The resources that it uses, by their positions in [`RuntimeData::resources`].
    pub resources: Vec<u32>,
    /// The symbols of the functions that it needs from elsewhere.
    pub dependencies: Vec<String>,
    /// Its stage, or library for a plain function.
    pub kind: ShaderKind,
    /// Bytes of payload.
    pub payload_size: u32,
    /// Bytes of hit attributes.
    pub attribute_size: u32,
    /// The features that it needs.
    pub features: Features,
    /// The stages in which it can run.
    pub stages: Vec<ShaderKind>,
    /// The least shader model that can run it.
    pub least_target: ShaderModel,
    /// The fewest and the most wave lanes, with 0 for no bound. From validator 1.8 on.
    pub wave_lanes: Option<[u8; 2]>,
    /// Its flags. From validator 1.8 on.
    pub flags: Option<FunctionFlags>,
    /// For a node, its position in [`RuntimeData::nodes`].
    pub stage_record: Option<u32>,
}

/// One node. Its lists hold positions in the other tables of [`RuntimeData`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuntimeNode {
    /// How its threads are started.
    pub launch: NodeLaunch,
    /// The group-shared bytes that it uses.
    pub group_shared_bytes: u32,
    /// In `node_attributes`.
    pub attributes: Vec<u32>,
    /// In `ports`.
    pub outputs: Vec<u32>,
    /// In `ports`.
    pub inputs: Vec<u32>,
}

/// The `RDAT` part.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RuntimeData {
    /// The resources.
    pub resources: Vec<RuntimeResource>,
    /// The functions that are defined.
    pub functions: Vec<RuntimeFunction>,
    /// The subobjects.
    pub subobjects: Vec<Subobject>,
    /// The nodes.
    pub nodes: Vec<RuntimeNode>,
    /// The ids that attributes refer to.
    pub node_ids: Vec<NodeId>,
    /// Each attribute of a node with its value: a grid, a number, or a position in `node_ids`.
    pub node_attributes: Vec<(NodeAttribute, Vec<u32>)>,
    /// The kind and flags of each input or output, with its positions in `port_attributes`.
    pub ports: Vec<(u32, Vec<u32>)>,
    /// Each attribute of an input or output with its value.
    pub port_attributes: Vec<(PortAttribute, u32)>,
    /// Why some tables are missing.
    pub damage: Vec<Error>,
}

impl Part<'_> {
    /// Reads an `RDAT` part. A table that cannot be read is listed under `damage`.
    pub fn runtime_data(&self) -> Result<RuntimeData> {
        let mut data = RuntimeData::default();
        let damage = tables::each_table(self.reader(), |table, pools| {
            match table.kind {
                3 => data.resources = table.records("resource", |record| read_resource(record, pools))?,
                4 => data.functions = table.records("function", |record| read_function(record, pools))?,
                6 => data.subobjects = table.records("subobject", |record| subobject::read(record, pools))?,
                7 => {
                    data.node_ids = table.records("node id", |record| {
                        Ok(NodeId { name: pools.read_string(record, "name")?, index: record.u32("index")? })
                    })?;
                }
                8 => data.port_attributes = table.records("port attribute", read_port_attribute)?,
                9 => data.node_attributes = table.records("node attribute", |row| read_node_attribute(row, pools))?,
                10 => {
                    data.ports = table.records("port", |record| {
                        let flags = record.u32("kind and flags")?;
                        record.explained(NodePortKind(flags & 0x7f));
                        Ok((flags, pools.read_array(record, "attributes")?))
                    })?;
                }
                11 => data.nodes = table.records("node", |record| read_node(record, pools))?,
                _ => drop(table.records("unknown record", |_| Ok(()))),
            }
            Ok(())
        })?;
        Ok(RuntimeData { damage, ..data })
    }
}

fn read_resource(record: &mut Reader<'_>, pools: &Pools<'_>) -> Result<RuntimeResource> {
    let class = ResourceClass::BY_NUMBER.get(record.u32("class")? as usize).copied();
    record.explained(class.map_or("unknown", ResourceClass::name));
    Ok(RuntimeResource {
        class,
        kind: record.named("kind")?,
        id: record.u32("range id")?,
        space: record.u32("space")?,
        lower_bound: record.u32("first register")?,
        upper_bound: record.u32("last register")?,
        name: pools.read_string(record, "name")?,
        flags: record.named("flags")?,
    })
}

fn read_function(record: &mut Reader<'_>, pools: &Pools<'_>) -> Result<RuntimeFunction> {
    Ok(RuntimeFunction {
        name: pools.read_string(record, "name")?,
        unmangled_name: pools.read_string(record, "unmangled name")?,
        resources: pools.read_array(record, "resources")?,
        dependencies: pools.read_strings(record, "dependencies")?,
        kind: record.named("kind")?,
        payload_size: record.u32("payload size")?,
        attribute_size: record.u32("attribute size")?,
        features: record.u64("features").map(|bits| record.explained(Features(bits)))?,
        stages: {
            let stages: Vec<_> = set_bits(record.u32("stages")?.into()).map(ShaderKind).collect();
            record.explained(format_args!("{stages:?}"));
            stages
        },
        least_target: record.u32("least target").map(|token| record.explained(ShaderModel::from_token(token)))?,
        wave_lanes: record.optional(|record| Ok([record.u8("fewest wave lanes")?, record.u8("most wave lanes")?]))?,
        flags: record
            .optional(|record| record.u16("flags").map(|bits| record.explained(FunctionFlags(bits.into()))))?,
        stage_record: record.optional(|record| record.u32("the stage's record"))?.filter(|&at| at != u32::MAX),
    })
}

fn read_node(record: &mut Reader<'_>, pools: &Pools<'_>) -> Result<RuntimeNode> {
    Ok(RuntimeNode {
        launch: record.named("launch")?,
        group_shared_bytes: record.u32("group-shared bytes")?,
        attributes: pools.read_array(record, "attributes")?,
        outputs: pools.read_array(record, "outputs")?,
        inputs: pools.read_array(record, "inputs")?,
    })
}

fn read_node_attribute(record: &mut Reader<'_>, pools: &Pools<'_>) -> Result<(NodeAttribute, Vec<u32>)> {
    let kind = record.named("kind")?;
    let is_grid = [NodeAttribute::THREAD_GROUP, NodeAttribute::DISPATCH_GRID, NodeAttribute::MAX_DISPATCH_GRID];
    Ok((kind, if is_grid.contains(&kind) { pools.read_array(record, "value")? } else { vec![record.u32("value")?] }))
}

fn read_port_attribute(record: &mut Reader<'_>) -> Result<(PortAttribute, u32)> {
    let (kind, value) = (record.named("kind")?, record.u32("value")?);
    if kind == PortAttribute::RECORD_GRID {
        let component = crate::base::d3d::ComponentType(value >> 18);
        record.explained(format_args!("{} × {component} at byte {}", value >> 16 & 3, value & 0xffff));
    }
    Ok((kind, value))
}
