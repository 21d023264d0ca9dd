//! `PSV0`: what the runtime reads when it makes a pipeline, in place of the bitcode.
//!
//! The runtime info and each kind of record state their own size, and grow at the end. The layout is that of DXC's
//! `DxilPipelineStateValidation.h`.

use super::{Part, RowComponentType};
use crate::base::{
    ErrorKind, Result,
    d3d::{
        Dependencies, InputPrimitive, Interpolation, MeshTopology, ResourceClass, ResourceKind, ShaderKind,
        SignatureKind, SystemValue, TessellatorDomain, TessellatorOutput, Topology, components,
    },
    macros::{apply, model, open_enum},
    reader::{Reader, Strings},
    stated::Stated,
};

open_enum! {
    /// The kind of view that a resource needs.
    ViewType {
        INVALID = 0 "Invalid",
        SAMPLER = 1 "Sampler",
        CBV = 2 "CBV",
        SRV_TYPED = 3 "SRVTyped",
        SRV_RAW = 4 "SRVRaw",
        SRV_STRUCTURED = 5 "SRVStructured",
        UAV_TYPED = 6 "UAVTyped",
        UAV_RAW = 7 "UAVRaw",
        UAV_STRUCTURED = 8 "UAVStructured",
        UAV_STRUCTURED_WITH_COUNTER = 9 "UAVStructuredWithCounter",
    }
}

impl ViewType {
    /// The class of the view's descriptor.
    pub fn class(self) -> Option<ResourceClass> {
        Some(match self.0 {
            1 => ResourceClass::Sampler,
            2 => ResourceClass::Cbv,
            3..=5 => ResourceClass::Srv,
            6..=9 => ResourceClass::Uav,
            _ => return None,
        })
    }
}

/// The runtime info. A field is `None` in another stage, or in a version that lacks it.
#[apply(model)]
#[derive(Default)]
#[allow(missing_docs, reason = "each field is named for what it holds")]
pub struct RuntimeInfo {
    /// The record's size in bytes, which tells its version.
    pub size: u32,
    pub writes_position: Option<bool>,
    pub writes_depth: Option<bool>,
    pub runs_per_sample: Option<bool>,
    pub input_control_points: Option<u32>,
    pub output_control_points: Option<u32>,
    pub domain: Option<TessellatorDomain>,
    pub tessellator_output: Option<TessellatorOutput>,
    pub input_primitive: Option<InputPrimitive>,
    pub output_topology: Option<Topology>,
    pub stream_mask: Option<u32>,
    pub group_shared_bytes: Option<u32>,
    pub group_shared_bytes_dependent_on_view_id: Option<u32>,
    pub payload_size: Option<u32>,
    pub max_vertices: Option<u32>,
    pub max_primitives: Option<u32>,
    pub mesh_topology: Option<MeshTopology>,
    /// 0 if there is no bound.
    pub min_wave_lanes: u32,
    /// `u32::MAX` if there is no bound.
    pub max_wave_lanes: u32,
    pub stage: Option<ShaderKind>,
    pub uses_view_id: Option<bool>,
    /// Elements in the inputs, the outputs, and the patch constants or primitives.
    pub element_counts: [u8; 3],
    pub input_registers: u8,
    /// In each stream.
    pub output_registers: [u8; 4],
    pub patch_constant_or_primitive_registers: u8,
    pub thread_group: Option<[u32; 3]>,
    pub entry_name: Option<String>,
}

/// One range of registers in `PSV0`.
#[apply(model)]
pub struct PipelineResource {
    /// Where the record lies, from the shader's first byte.
    pub offset: usize,
    /// The view that it needs.
    pub view: ViewType,
    /// Its register space.
    pub space: u32,
    /// Its first register.
    pub lower_bound: u32,
    /// Its last register, or `u32::MAX` if unbounded.
    pub upper_bound: u32,
    /// Its shape, from validator 1.6 on.
    pub kind: Option<ResourceKind>,
    /// Bit 0 says that 64-bit atomics are used on it. From validator 1.6 on.
    pub flags: Option<u32>,
}

/// One signature element in `PSV0`.
#[apply(model)]
pub struct PackedElement {
    /// Where the record lies, from the shader's first byte.
    pub offset: usize,
    /// The semantic. A system value's is empty.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// How many registers it spans.
    pub rows: u32,
    /// Its first register.
    pub start_row: u32,
    /// How many components it takes in each.
    pub columns: u32,
    /// Its first component.
    pub start_column: u32,
    /// Whether it has a register.
    pub allocated: bool,
    /// What it means to the pipeline.
    pub system_value: SystemValue,
    /// The type of each component.
    pub component_type: RowComponentType,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// The components whose row the code picks at run time.
    pub dynamic_mask: u8,
    /// The geometry shader stream.
    pub stream: u32,
}

/// The `PSV0` part.
#[apply(model)]
#[derive(Default)]
pub struct PipelineState {
    /// The stage's state.
    pub info: RuntimeInfo,
    /// The resources.
    pub resources: Vec<PipelineResource>,
    /// The inputs, the outputs, and the patch constants or primitives. Validator 1.0 stores none.
    pub signatures: [Vec<PackedElement>; 3],
    /// What each output depends on.
    pub dependencies: Dependencies,
}

impl Part<'_> {
    /// Reads a `PSV0` part. Its oldest version does not say what its stage is, so `stage` stands in.
    pub fn pipeline_state(&self, stage: ShaderKind) -> Result<PipelineState> {
        const STAGE_OFFSET: usize = 24;
        let mut reader = self.reader();
        let size = reader.stated("size of the runtime info")?;
        let mut record = reader.take("runtime info", size)?;
        let stage = record.rest().get(STAGE_OFFSET).map_or(stage, |&stored| u32::from(stored).into());
        let mut state = PipelineState::default();
        let sizes = record.group("runtime info", |record| read_info(record, stage, &mut state.info))?;
        state.info.size = size.get();

        let count = reader.stated("resource count")?;
        if count.value > 0 {
            let stride = reader.stated("size of a resource")?;
            state.resources = reader.records("resource", count, stride, read_resource)?;
        }
        if state.info.stage.is_none() {
            return Ok(state);
        }
        let length = reader.stated("size of the string table")?;
        let strings = Strings::read_table(&mut reader, length)?;
        state.info.entry_name =
            sizes.name.map(|name| strings.get(&reader, "entry name", name).map(String::from)).transpose()?;
        let count = reader.stated("semantic index count")?;
        let indices = reader.stated_words("semantic indices", count)?;
        if let Some(count) = sizes.elements.iter().find(|count| count.value > 0) {
            // Only a part with elements has their size.
            reader.room_for("size of an element", count.map(|_| 1), 4)?;
            let stride = reader.stated("size of an element")?;
            let names = ["input", "output", "patch constant or primitive"];
            for ((elements, count), name) in state.signatures.iter_mut().zip(sizes.elements).zip(names) {
                *elements = reader.records(name, count, stride, |row| read_element(row, &strings, &indices))?;
            }
        }
        state.dependencies = read_dependencies(&mut reader, stage, &state.info, &sizes)?;
        reader.remainder("newer tables");
        Ok(state)
    }
}

fn flag(reader: &mut Reader<'_>, name: &'static str) -> Result<Option<bool>> {
    reader.u8(name).map(|value| Some(reader.explained(value != 0)))
}

fn read_stage(record: &mut Reader<'_>, stage: ShaderKind, info: &mut RuntimeInfo) -> Result<()> {
    match stage {
        ShaderKind::VERTEX => info.writes_position = flag(record, "writes position")?,
        ShaderKind::HULL => {
            info.input_control_points = Some(record.u32("input control points")?);
            info.output_control_points = Some(record.u32("output control points")?);
            info.domain = Some(record.named("domain")?);
            info.tessellator_output = Some(record.named("output primitive")?);
        }
        ShaderKind::DOMAIN => {
            info.input_control_points = Some(record.u32("input control points")?);
            info.writes_position = flag(record, "writes position")?;
            record.bytes("padding", 3)?;
            info.domain = Some(record.named("domain")?);
        }
        ShaderKind::GEOMETRY => {
            info.input_primitive = Some(record.named("input primitive")?);
            info.output_topology = Some(record.named("output topology")?);
            info.stream_mask = Some(record.u32("stream mask")?);
            info.writes_position = flag(record, "writes position")?;
        }
        ShaderKind::PIXEL => {
            info.writes_depth = flag(record, "writes depth")?;
            info.runs_per_sample = flag(record, "runs per sample")?;
        }
        ShaderKind::MESH => {
            info.group_shared_bytes = Some(record.u32("group-shared bytes")?);
            info.group_shared_bytes_dependent_on_view_id = Some(record.u32("of which depend on the view")?);
            info.payload_size = Some(record.u32("payload size")?);
            info.max_vertices = Some(record.u16("most vertices")?.into());
            info.max_primitives = Some(record.u16("most primitives")?.into());
        }
        ShaderKind::AMPLIFICATION => info.payload_size = Some(record.u32("payload size")?),
        _ => {}
    }
    record.remainder("unused in this stage");
    Ok(())
}

/// What the runtime info says about the tables after it.
#[derive(Default)]
struct Sizes {
    /// The offset of the entry's name in the string table.
    name: Option<Stated>,
    elements: [Stated; 3],
    /// The registers of the inputs, of each stream, and of the patch constants or primitives.
    inputs: Stated,
    outputs: [Stated; 4],
    third: Stated,
}

fn read_info(record: &mut Reader<'_>, stage: ShaderKind, info: &mut RuntimeInfo) -> Result<Sizes> {
    let mut sizes = Sizes::default();
    read_stage(&mut record.take("the stage's state", 16)?, stage, info)?;
    info.min_wave_lanes = record.u32("fewest wave lanes")?;
    info.max_wave_lanes = record.u32("most wave lanes")?;
    if record.is_empty() {
        return Ok(sizes);
    }
    info.stage = Some(record.named8("stage")?);
    info.uses_view_id = flag(record, "uses view id")?;
    if stage == ShaderKind::GEOMETRY {
        info.max_vertices = Some(record.u16("most vertices")?.into());
    } else {
        sizes.third = record.stated8("patch constant or primitive registers")?;
        match stage {
            ShaderKind::MESH => info.mesh_topology = Some(record.named8("output topology")?),
            _ => drop(record.u8("padding")?),
        }
    }
    sizes.elements =
        [record.stated8("inputs")?, record.stated8("outputs")?, record.stated8("patch constants or primitives")?];
    sizes.inputs = record.stated8("input registers")?;
    for (registers, stream) in sizes.outputs.iter_mut().zip(0..) {
        *registers = record.stated8("output registers")?;
        record.explained(format_args!("in stream {stream}"));
    }
    let byte = |count: Stated| count.value as u8;
    (info.element_counts, info.output_registers) = (sizes.elements.map(byte), sizes.outputs.map(byte));
    (info.input_registers, info.patch_constant_or_primitive_registers) = (byte(sizes.inputs), byte(sizes.third));
    let threads = record.optional(|row| Ok([row.u32("threads x")?, row.u32("threads y")?, row.u32("threads z")?]))?;
    info.thread_group = threads.filter(|&threads| threads != [0; 3]);
    sizes.name = record.optional(|record| record.stated("entry name, in the string table"))?;
    let group_shared = record.optional(|record| record.u32("group-shared bytes"))?;
    info.group_shared_bytes = info.group_shared_bytes.or(group_shared.filter(|_| info.thread_group.is_some()));
    record.remainder("newer fields");
    Ok(sizes)
}

fn read_resource(record: &mut Reader<'_>) -> Result<PipelineResource> {
    Ok(PipelineResource {
        offset: record.offset(),
        view: record.named("type")?,
        space: record.u32("space")?,
        lower_bound: record.u32("first register")?,
        upper_bound: record.u32("last register")?,
        kind: record.optional(|record| record.named("kind"))?,
        flags: record.optional(|record| {
            let flags = record.u32("flags")?;
            record.explained(if flags & 1 != 0 { "64-bit atomics" } else { "" });
            Ok(flags)
        })?,
    })
}

fn read_element(record: &mut Reader<'_>, strings: &Strings<'_>, table: &[u32]) -> Result<PackedElement> {
    let start = *record;
    let semantic = strings.read(record, "semantic")?.into();
    let first = record.stated("semantic indices")?;
    let count = record.traced(None).stated8("rows")?;
    let outside = |field| {
        record.lacks(ErrorKind::Malformed, "an element's semantic indices lie outside their table".into(), field)
    };
    let tail = table.get(first.get() as usize..).filter(|tail| !tail.is_empty() || count.value == 0);
    let indices = tail.ok_or_else(|| outside(first))?.get(..count.get() as usize).ok_or_else(|| outside(count))?;
    record.explained(format_args!("{indices:?}"));
    let (rows, start_row) = (record.u8("rows")?.into(), record.u8("start row")?.into());
    let place = u32::from(record.u8("columns and start")?);
    let (columns, start_column, allocated) = (place & 15, place >> 4 & 3, place & 64 != 0);
    record.explained(format_args!("{columns} columns from column {start_column}, allocated: {allocated}"));
    let (system_value, component_type) = (record.named8("kind")?, record.named8("component type")?);
    let interpolation = record.named8("interpolation")?;
    let last = record.u8("dynamic mask and stream")?;
    let (dynamic_mask, stream) = (last & 15, u32::from(last >> 4 & 3));
    record.explained(format_args!("mask {dynamic_mask}, stream {stream}"));
    record.u8("reserved")?;
    Ok(PackedElement {
        offset: start.offset(),
        semantic,
        indices: indices.to_vec(),
        rows,
        start_row,
        columns,
        start_column,
        allocated,
        system_value,
        component_type,
        interpolation,
        dynamic_mask,
        stream,
    })
}

fn read_dependencies(
    reader: &mut Reader<'_>,
    stage: ShaderKind,
    info: &RuntimeInfo,
    sizes: &Sizes,
) -> Result<Dependencies> {
    use SignatureKind::{Input, Output, PatchConstant};
    let size = |registers: Stated| registers.map(|count| count.div_ceil(8) * 4);
    let mask = |reader: &mut Reader<'_>, name, registers| -> Result<Vec<u32>> {
        let found = components(reader.bytes(name, size(registers))?);
        reader.explained(format_args!("components {found:?}"));
        Ok(found)
    };
    let third = sizes.third;
    let streams = (0..if stage == ShaderKind::GEOMETRY { 4 } else { 1 }).zip(sizes.outputs);
    let mut written: Vec<_> = streams.map(|(stream, registers)| (Output, stream, registers)).collect();
    if matches!(stage, ShaderKind::HULL | ShaderKind::MESH) {
        written.push((SignatureKind::third(stage), 0, third));
    }
    written.retain(|&(.., registers)| registers.value > 0);

    let mut dependencies = Dependencies::default();
    for &(signature, stream, registers) in written.iter().filter(|_| info.uses_view_id == Some(true)) {
        dependencies.add_mask(signature, stream, mask(reader, "what depends on the view", registers)?);
    }
    let mut read = vec![(Input, if stage == ShaderKind::MESH { Stated::default() } else { sizes.inputs })];
    read.extend((stage == ShaderKind::DOMAIN).then_some((PatchConstant, third)));
    for (from, inputs) in read.into_iter().filter(|read| read.1.value > 0) {
        for &(to, stream, registers) in &written {
            let rows = reader.group("dependency table", |reader| {
                reader.explained(format_args!("{} to {}, stream {stream}", from.name(), to.name()));
                reader.records("component", inputs.map(|count| count * 4), size(registers), |row| {
                    mask(row, "feeds", registers)
                })
            })?;
            dependencies.add_table(from, to, stream, rows);
        }
    }
    Ok(dependencies)
}
