//! `dxlens::container`, as released. Only ever added to.

use std::borrow::Cow;

use dxlens::{
    Error,
    container::{
        CompilerFlags, CompilerVersion, Container, Digest, DigestState, FunctionFlags, HitGroupKind, NodeAttribute,
        PackedElement, Part, PartName, PipelineResource, PipelineState, PortAttribute, ProgramHeader, RayPipelineFlags,
        ResourceFlags, RowComponentType, RowSystemValue, RuntimeData, RuntimeFunction, RuntimeInfo, RuntimeNode,
        RuntimeResource, ShaderHash, SignatureRow, Source, SourceFile, StateObjectFlags, Subobject, SubobjectKind,
        SubobjectValue, ViewType, pdb_container,
    },
    d3d, d3d9, root_signature, sm4,
};

use super::shapes::*;

functions! {
    fn pdb_container(pdb: &[u8]) -> dxlens::Result<(Vec<u8>, usize)>;
}

types! {
    CompilerVersion: [Model] {
        fields { version: d3d::Version, flags: CompilerFlags, commit_count: u32, commit: String, custom: String }
    }
    Container<'a>: [Unpin + Clone + Debug] {
        fields {
            bytes: &'a [u8], digest: [u8; 16], version: d3d::Version, size: u32, parts: Vec<Part<'a>>,
            damage: Vec<(Option<PartName>, Error)>
        }
        fn parse(bytes: &'a [u8]) -> dxlens::Result<Self>;
        fn part(self: &Self, name: &[u8; 4]) -> Option<&Part<'a>>;
        fn verify(self: &Self) -> Digest;
        fn token_part(self: &Self) -> Option<&Part<'a>>;
    }
    Digest: [Model] { fields { state: DigestState, stored: String, computed: String, debug_variant: bool } }
    DigestState: [Model + Copy + Eq + Hash + PartialOrd + Ord] {
        variants { Valid, Mismatch, Unsigned, Bypass, Preview }
        fn name(self: Self) -> &'static str;
    }
    PackedElement: [Model] {
        fields {
            offset: usize, semantic: String, indices: Vec<u32>, rows: u32, start_row: u32, columns: u32,
            start_column: u32, allocated: bool, system_value: d3d::SystemValue, component_type: RowComponentType,
            interpolation: d3d::Interpolation, dynamic_mask: u8, stream: u32
        }
    }
    Part<'a>: [Unpin + Clone + Copy + Debug] {
        fields { name: PartName, offset: usize, data: &'a [u8] }
        fn pipeline_state(self: &Self, stage: d3d::ShaderKind) -> dxlens::Result<PipelineState>;
        fn runtime_data(self: &Self) -> dxlens::Result<RuntimeData>;
        fn signature(self: &Self) -> dxlens::Result<Vec<SignatureRow<'a>>>;
        fn features(self: &Self) -> dxlens::Result<d3d::Features>;
        fn shader_hash(self: &Self) -> dxlens::Result<ShaderHash>;
        fn debug_name(self: &Self) -> dxlens::Result<Cow<'a, str>>;
        fn holds_module(self: &Self) -> bool;
        fn bitcode(self: &Self) -> dxlens::Result<(&'a [u8], usize)>;
        fn program(self: &Self) -> dxlens::Result<ProgramHeader<'a>>;
        fn compiler_version(self: &Self) -> dxlens::Result<CompilerVersion>;
        fn source_info(self: &Self) -> dxlens::Result<Source>;
        fn pdb_info(self: &Self) -> dxlens::Result<Source>;
        fn level9(self: &Self) -> dxlens::Result<d3d9::Level9>;
        fn root_signature(self: &Self) -> dxlens::Result<root_signature::RootSignature>;
        fn interfaces(self: &Self) -> dxlens::Result<sm4::Interfaces>;
        fn container(self: &Self) -> dxlens::Result<Container<'a>>;
        fn library_header(self: &Self) -> dxlens::Result<sm4::LibraryHeader>;
        fn library_parameters(self: &Self) -> dxlens::Result<Vec<sm4::LibraryParameter>>;
        fn tokens(self: &Self) -> dxlens::Result<sm4::Program>;
        fn reflection(self: &Self) -> dxlens::Result<sm4::Reflection>;
        fn statistics(self: &Self) -> dxlens::Result<sm4::Statistics>;
    }
    PartName: [Plain + Copy + PartialEq + Eq + Display] { fields { 0: [u8; 4] } }
    PipelineResource: [Model] {
        fields {
            offset: usize, view: ViewType, space: u32, lower_bound: u32, upper_bound: u32,
            kind: Option<d3d::ResourceKind>, flags: Option<u32>
        }
    }
    PipelineState: [Model + Default] {
        fields {
            info: RuntimeInfo, resources: Vec<PipelineResource>, signatures: [Vec<PackedElement>; 3],
            dependencies: d3d::Dependencies
        }
    }
    ProgramHeader<'a>: [Plain + Copy] {
        fields {
            model: d3d::ShaderModel, size_in_words: u32, dxil_version: d3d::Version, bitcode_offset: usize,
            bitcode: &'a [u8]
        }
    }
    RuntimeData: [Plain + Default + PartialEq] {
        fields {
            resources: Vec<RuntimeResource>, functions: Vec<RuntimeFunction>, subobjects: Vec<Subobject>,
            nodes: Vec<RuntimeNode>, node_ids: Vec<d3d::NodeId>, node_attributes: Vec<(NodeAttribute, Vec<u32>)>,
            ports: Vec<(u32, Vec<u32>)>, port_attributes: Vec<(PortAttribute, u32)>, damage: Vec<Error>
        }
    }
    RuntimeFunction: [Plain + PartialEq] {
        fields {
            name: String, unmangled_name: String, resources: Vec<u32>, dependencies: Vec<String>, kind: d3d::ShaderKind,
            payload_size: u32, attribute_size: u32, features: d3d::Features, stages: Vec<d3d::ShaderKind>,
            least_target: d3d::ShaderModel, wave_lanes: Option<[u8; 2]>, flags: Option<FunctionFlags>,
            stage_record: Option<u32>
        }
    }
    RuntimeInfo: [Model + Default] {
        fields {
            size: u32, writes_position: Option<bool>, writes_depth: Option<bool>, runs_per_sample: Option<bool>,
            input_control_points: Option<u32>, output_control_points: Option<u32>,
            domain: Option<d3d::TessellatorDomain>, tessellator_output: Option<d3d::TessellatorOutput>,
            input_primitive: Option<d3d::InputPrimitive>, output_topology: Option<d3d::Topology>,
            stream_mask: Option<u32>, group_shared_bytes: Option<u32>,
            group_shared_bytes_dependent_on_view_id: Option<u32>, payload_size: Option<u32>, max_vertices: Option<u32>,
            max_primitives: Option<u32>, mesh_topology: Option<d3d::MeshTopology>, min_wave_lanes: u32,
            max_wave_lanes: u32, stage: Option<d3d::ShaderKind>, uses_view_id: Option<bool>, element_counts: [u8; 3],
            input_registers: u8, output_registers: [u8; 4], patch_constant_or_primitive_registers: u8,
            thread_group: Option<[u32; 3]>, entry_name: Option<String>
        }
    }
    RuntimeNode: [Plain + PartialEq] {
        fields {
            launch: d3d::NodeLaunch, group_shared_bytes: u32, attributes: Vec<u32>, outputs: Vec<u32>, inputs: Vec<u32>
        }
    }
    RuntimeResource: [Plain + PartialEq] {
        fields {
            class: Option<d3d::ResourceClass>, kind: d3d::ResourceKind, id: u32, space: u32, lower_bound: u32,
            upper_bound: u32, name: String, flags: ResourceFlags
        }
    }
    ShaderHash: [Model] { fields { value: String, includes_source: bool } }
    SignatureRow<'a>: [Plain + PartialEq] {
        fields {
            offset: usize, stream: u32, semantic: Cow<'a, str>, index: u32, system_value: RowSystemValue,
            component_type: RowComponentType, register: Option<u32>, mask: u8, second_mask: u8,
            min_precision: d3d::MinPrecision
        }
        fn meaning(self: &Self) -> RowSystemValue;
        fn dxil_component_type(self: &Self) -> d3d::ComponentType;
    }
    Source: [Model + Default] {
        fields { files: Vec<SourceFile>, defines: Vec<String>, arguments: Vec<String>, libraries: Vec<String> }
    }
    SourceFile: [Model] { fields { name: String, text: String } }
    Subobject: [Model] { fields { kind: SubobjectKind, name: String, value: SubobjectValue } }
    SubobjectValue: [Model] {
        variants {
            Config { flags: StateObjectFlags }, RootSignature { offset: usize, size: usize },
            Association { subobject: String, exports: Vec<String> },
            ShaderConfig { max_payload_size: u32, max_attribute_size: u32 },
            PipelineConfig { max_recursion_depth: u32, flags: Option<RayPipelineFlags> },
            HitGroup {
                geometry: HitGroupKind, any_hit: Option<String>, closest_hit: Option<String>,
                intersection: Option<String>
            },
            Unknown { words: Vec<u32> }
        }
    }
    ViewType: [] { fn class(self: Self) -> Option<d3d::ResourceClass>; }
}

open_enums! {
    HitGroupKind { TRIANGLE PROCEDURAL }
    NodeAttribute {
        NONE ID THREAD_GROUP SHARES_INPUT_OF DISPATCH_GRID MAX_RECURSION_DEPTH LOCAL_ROOT_ARGUMENTS_INDEX
        MAX_DISPATCH_GRID
    }
    PortAttribute {
        NONE TARGET MAX_RECORDS MAX_RECORDS_SHARED_WITH RECORD_SIZE RECORD_GRID ARRAY_SIZE SPARSE RECORD_ALIGNMENT
    }
    RowComponentType { UNKNOWN U32 I32 F32 U16 I16 F16 U64 I64 F64 }
    RowSystemValue {
        NONE POSITION CLIP_DISTANCE CULL_DISTANCE RENDER_TARGET_ARRAY_INDEX VIEWPORT_ARRAY_INDEX VERTEX_ID PRIMITIVE_ID
        INSTANCE_ID IS_FRONT_FACE SAMPLE_INDEX QUAD_EDGE QUAD_INSIDE TRIANGLE_EDGE TRIANGLE_INSIDE LINE_DETAIL
        LINE_DENSITY BARYCENTRICS SHADING_RATE CULL_PRIMITIVE TARGET DEPTH COVERAGE DEPTH_GREATER_EQUAL DEPTH_LESS_EQUAL
        STENCIL_REF INNER_COVERAGE
    }
    SubobjectKind {
        STATE_OBJECT_CONFIG GLOBAL_ROOT_SIGNATURE LOCAL_ROOT_SIGNATURE ASSOCIATION SHADER_CONFIG PIPELINE_CONFIG
        HIT_GROUP PIPELINE_CONFIG_1
    }
    ViewType {
        INVALID SAMPLER CBV SRV_TYPED SRV_RAW SRV_STRUCTURED UAV_TYPED UAV_RAW UAV_STRUCTURED
        UAV_STRUCTURED_WITH_COUNTER
    }
}

flag_sets! {
    CompilerFlags { DEBUG INTERNAL }
    FunctionFlags { NODE_PROGRAM_ENTRY WRITES_POSITION WRITES_DEPTH RUNS_PER_SAMPLE USES_VIEW_ID }
    RayPipelineFlags { SKIP_TRIANGLES SKIP_PROCEDURAL_PRIMITIVES OPACITY_MICROMAPS }
    ResourceFlags { GLOBALLY_COHERENT COUNTER RASTERIZER_ORDERED DYNAMIC_INDEXING ATOMIC64 REORDER_COHERENT }
    StateObjectFlags { LOCAL_DEPENDENCIES_ON_EXTERNAL EXTERNAL_DEPENDENCIES_ON_LOCAL ADDITIONS }
}

/// Its result needs a bound that the macros do not write.
fn library_parts<'a, 'b>(container: &'b Container<'a>) -> impl Iterator<Item = &'b Part<'a>> {
    container.library_parts()
}
