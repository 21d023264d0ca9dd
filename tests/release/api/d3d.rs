//! `dxlens::d3d`, as released. Only ever added to.

use dxlens::{
    container,
    d3d::{
        ComponentType, Dependencies, DependencyTable, DomainState, Features, FeedbackKind, GeometryState, HullState,
        InputPrimitive, InstructionClass, Interpolation, ListingNames, MeshState, MeshTopology, MinPrecision, NodeId,
        NodeLaunch, NodePort, NodePortKind, NodeState, Partitioning, Property, PropertyValue, RecordGrid,
        ResourceClass, ResourceKind, ResourceType, SamplerKind, ShaderFlags, ShaderKind, ShaderModel, SignatureKind,
        StageState, SystemValue, TessellatorDomain, TessellatorOutput, Topology, Version, ViewIdMask, WaveSize,
        component_letters, registers,
    },
};

use super::shapes::*;

functions! {
    fn component_letters(mask: u8) -> String;
    fn registers(class: ResourceClass, space: u32, first: u32, count: Option<u32>) -> String;
}

types! {
    ComponentType: [] {
        fn split_norm(self: Self) -> (Self, &'static str);
        fn bits(self: Self) -> u32;
        fn hlsl(self: Self, columns: u32, native_16_bit: bool) -> String;
    }
    Dependencies: [Model + Default] { fields { tables: Vec<DependencyTable>, view_id: Vec<ViewIdMask> } }
    DependencyTable: [Model] {
        fields { from: SignatureKind, to: SignatureKind, stream: u32, feeds: Vec<(u32, Vec<u32>)> }
    }
    DomainState: [Model + Default] { fields { domain: TessellatorDomain, input_control_points: u32 } }
    GeometryState: [Model + Default] {
        fields {
            input_primitive: InputPrimitive, max_vertices: u32, stream_mask: u32, topology: Topology, instances: u32
        }
    }
    HullState: [Model + Default] {
        fields {
            patch_constant_function: Option<String>, input_control_points: u32, output_control_points: u32,
            domain: TessellatorDomain, partitioning: Partitioning, output_primitive: TessellatorOutput, max_factor: f32
        }
    }
    InputPrimitive: [] { fn control_points(self: Self) -> Option<u32>; }
    InstructionClass: [Model + Copy + Eq] {
        variants { Declaration, Arithmetic, Sampling, Memory, Atomic, Flow, Barrier, Wave, Other }
    }
    ListingNames: [Model + Default] { fields { r#type: &'static str, format: &'static str, dimension: String } }
    MeshState: [Model + Default] { fields { max_vertices: u32, max_primitives: u32, topology: MeshTopology } }
    NodeId: [Model + Default + Eq + PartialOrd + Ord + Display] { fields { name: String, index: u32 } }
    NodePort: [Model + Default] {
        fields {
            kind: NodePortKind, target: Option<NodeId>, record_size: Option<u32>, record_alignment: Option<u32>,
            record_grid: Option<RecordGrid>, max_records: Option<u32>, max_records_shared_with: Option<u32>,
            array_size: Option<u32>, sparse: bool, tracks_sharing: bool, globally_coherent: bool
        }
        fn feeds(self: &Self, id: &NodeId) -> bool;
    }
    NodeState: [Model + Default] {
        fields {
            launch: NodeLaunch, id: NodeId, is_program_entry: bool, local_root_arguments_index: Option<u32>,
            shares_input_of: Option<NodeId>, dispatch_grid: Option<[u32; 3]>, max_dispatch_grid: Option<[u32; 3]>,
            max_recursion_depth: Option<u32>, inputs: Vec<NodePort>, outputs: Vec<NodePort>
        }
    }
    Property: [Model] { fields { tag: u32, name: Option<&'static str>, value: PropertyValue } }
    PropertyValue: [Model + Display] { variants { Null, Number(f64), Text(String), List(Vec<Self>) } }
    RecordGrid: [Model] { fields { offset: u32, component_type: ComponentType, components: u32 } }
    ResourceClass: [Model + Copy + Default + Eq + PartialOrd + Ord + Hash] {
        variants { Cbv, Sampler, Srv, Uav }
        constants { BY_NUMBER: [Self; 4] }
        fn letter(self: Self) -> char;
        fn name(self: Self) -> &'static str;
    }
    ResourceType: [Model + Default] {
        fields {
            class: ResourceClass, kind: ResourceKind, element_type: Option<ComponentType>, stride: Option<u32>,
            size: Option<u32>, sample_count: Option<u32>, sampler_kind: Option<SamplerKind>,
            feedback: Option<FeedbackKind>, counter: bool, globally_coherent: bool, reorder_coherent: bool,
            rasterizer_ordered: bool, atomic64: bool
        }
        fn listing_names(self: &Self) -> ListingNames;
    }
    ShaderKind: [] {
        fn prefix(self: Self) -> Option<&'static str>;
        fn is_ray_tracing(self: Self) -> bool;
    }
    ShaderModel: [Model + Copy + Eq + Display] { fields { kind: ShaderKind, version: Version } }
    SignatureKind: [Model + Copy + Eq + PartialOrd + Ord + Hash] {
        variants { Input, Output, PatchConstant, Primitive }
        constants { ALL: [Self; 4] }
        fn name(self: Self) -> &'static str;
    }
    StageState: [Model + Default] {
        fields {
            thread_group: Option<[u32; 3]>, geometry: Option<GeometryState>, hull: Option<HullState>,
            domain: Option<DomainState>, mesh: Option<MeshState>, payload_size: Option<u32>,
            attribute_size: Option<u32>, wave_size: Option<WaveSize>, auto_binding_space: Option<u32>,
            group_shared_limit: Option<u32>, group_shared_bytes: Option<u32>, node: Option<NodeState>
        }
    }
    SystemValue: [From<container::RowSystemValue>] { }
    Version: [Model + Copy + Default + Eq + PartialOrd + Ord + Display] {
        fields { major: u32, minor: u32 }
        fn new(major: u32, minor: u32) -> Self;
    }
    ViewIdMask: [Model] { fields { signature: SignatureKind, stream: u32, components: Vec<u32> } }
    WaveSize: [Model + Copy] { fields { min: u32, max: u32, preferred: Option<u32> } }
}

open_enums! {
    ComponentType {
        INVALID BOOL I16 U16 I32 U32 I64 U64 F16 F32 F64 SNORM_F16 UNORM_F16 SNORM_F32 UNORM_F32 SNORM_F64 UNORM_F64
        PACKED_I8X4 PACKED_U8X4
    }
    FeedbackKind { MIN_MIP MIP_REGION_USED }
    InputPrimitive { UNDEFINED POINT LINE TRIANGLE LINE_WITH_ADJACENCY TRIANGLE_WITH_ADJACENCY }
    Interpolation {
        UNDEFINED CONSTANT LINEAR CENTROID NO_PERSPECTIVE NO_PERSPECTIVE_CENTROID SAMPLE NO_PERSPECTIVE_SAMPLE
    }
    MeshTopology { UNDEFINED LINE TRIANGLE }
    MinPrecision { DEFAULT FLOAT_16 FLOAT_2_8 INT_16 UINT_16 ANY_16 ANY_10 }
    NodeLaunch { INVALID BROADCASTING COALESCING THREAD MESH }
    NodePortKind {
        INVALID OUTPUT EMPTY_INPUT EMPTY_OUTPUT OUTPUT_ARRAY EMPTY_OUTPUT_ARRAY THREAD_INPUT RW_THREAD_INPUT GROUP_INPUT
        RW_GROUP_INPUT DISPATCH_INPUT RW_DISPATCH_INPUT
    }
    Partitioning { UNDEFINED INTEGER POWER_OF_TWO FRACTIONAL_ODD FRACTIONAL_EVEN }
    ResourceKind {
        INVALID TEXTURE_1D TEXTURE_2D TEXTURE_2D_MS TEXTURE_3D TEXTURE_CUBE TEXTURE_1D_ARRAY TEXTURE_2D_ARRAY
        TEXTURE_2D_MS_ARRAY TEXTURE_CUBE_ARRAY TYPED_BUFFER RAW_BUFFER STRUCTURED_BUFFER CBUFFER SAMPLER TBUFFER
        ACCELERATION_STRUCTURE FEEDBACK_TEXTURE_2D FEEDBACK_TEXTURE_2D_ARRAY
    }
    SamplerKind { DEFAULT COMPARISON MONO }
    ShaderKind {
        PIXEL VERTEX GEOMETRY HULL DOMAIN COMPUTE LIBRARY RAY_GENERATION INTERSECTION ANY_HIT CLOSEST_HIT MISS CALLABLE
        MESH AMPLIFICATION NODE UNKNOWN
    }
    SystemValue {
        NONE VERTEX_ID INSTANCE_ID POSITION RENDER_TARGET_ARRAY_INDEX VIEWPORT_ARRAY_INDEX CLIP_DISTANCE CULL_DISTANCE
        OUTPUT_CONTROL_POINT_ID DOMAIN_LOCATION PRIMITIVE_ID GS_INSTANCE_ID SAMPLE_INDEX IS_FRONT_FACE COVERAGE
        INNER_COVERAGE TARGET DEPTH DEPTH_LESS_EQUAL DEPTH_GREATER_EQUAL STENCIL_REF DISPATCH_THREAD_ID GROUP_ID
        GROUP_INDEX GROUP_THREAD_ID TESS_FACTOR INSIDE_TESS_FACTOR VIEW_ID BARYCENTRICS SHADING_RATE CULL_PRIMITIVE
        START_VERTEX_LOCATION START_INSTANCE_LOCATION
    }
    TessellatorDomain { UNDEFINED ISOLINE TRIANGLE QUAD }
    TessellatorOutput { UNDEFINED POINT LINE TRIANGLE_CLOCKWISE TRIANGLE_COUNTERCLOCKWISE }
    Topology { UNDEFINED POINT_LIST LINE_LIST LINE_STRIP TRIANGLE_LIST TRIANGLE_STRIP }
}

flag_sets! {
    Features {
        DOUBLES RAW_AND_STRUCTURED_BUFFERS UAVS_AT_EVERY_STAGE UAV_SLOTS_64 MINIMUM_PRECISION DOUBLE_EXTENSIONS
        SHADER_EXTENSIONS LEVEL_9_COMPARISON_FILTERING TILED_RESOURCES STENCIL_REF INNER_COVERAGE TYPED_UAV_LOAD_FORMATS
        RASTERIZER_ORDERED_VIEWS ARRAY_INDEX_FROM_ANY_STAGE WAVE_OPERATIONS INT64 VIEW_ID BARYCENTRICS
        NATIVE_LOW_PRECISION SHADING_RATE RAYTRACING_TIER_1_1 SAMPLER_FEEDBACK ATOMIC64_TYPED ATOMIC64_GROUP_SHARED
        MESH_DERIVATIVES RESOURCE_HEAP_INDEXING SAMPLER_HEAP_INDEXING WAVE_MATRIX ATOMIC64_HEAP
        ADVANCED_TEXTURE_OPERATIONS WRITEABLE_MSAA SAMPLE_CMP_GRADIENT_OR_BIAS EXTENDED_COMMAND_INFO USES_DERIVATIVES
        REQUIRES_GROUP
    }
    ShaderFlags {
        SKIP_OPTIMIZATION NO_REFACTORING DOUBLES EARLY_DEPTH_STENCIL RAW_AND_STRUCTURED_BUFFERS LOW_PRECISION
        DOUBLE_EXTENSIONS MSAD ALL_RESOURCES_BOUND ARRAY_INDEX_FROM_ANY_STAGE INNER_COVERAGE STENCIL_REF TILED_RESOURCES
        TYPED_UAV_LOAD_FORMATS LEVEL_9_COMPARISON_FILTERING UAV_SLOTS_64 UAVS_AT_EVERY_STAGE RAW_AND_STRUCTURED_IN_CS_4
        RASTERIZER_ORDERED_VIEWS WAVE_OPERATIONS INT64 VIEW_ID BARYCENTRICS NATIVE_LOW_PRECISION SHADING_RATE
        RAYTRACING_TIER_1_1 SAMPLER_FEEDBACK ATOMIC64_TYPED ATOMIC64_GROUP_SHARED MESH_DERIVATIVES
        RESOURCE_HEAP_INDEXING SAMPLER_HEAP_INDEXING ATOMIC64_HEAP RESOURCES_MAY_NOT_ALIAS ADVANCED_TEXTURE_OPERATIONS
        WRITEABLE_MSAA SAMPLE_CMP_GRADIENT_OR_BIAS EXTENDED_COMMAND_INFO USES_DERIVATIVES REQUIRES_GROUP
    }
}

const _: Version = Version::new(1, 0);
