//! What each system value is at each point of the pipeline. The facts are those of DXC's `DXIL.rst`, and of trials with FXC.

use crate::base::d3d::{ShaderKind, SignatureKind, SystemValue, Version};

/// A place where a parameter can have a semantic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexIn,
    /// A vertex on its way: a vertex or domain shader's output, a control point, or a geometry shader's input.
    Passing,
    /// A parameter of a hull shader, beside its patch.
    HullIn,
    /// A parameter of a patch constant function, beside its patches.
    PatchIn,
    PatchOut,
    /// A parameter of a domain shader, beside its patch.
    DomainIn,
    /// A parameter of a geometry shader, beside its vertices.
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// An input of a compute or an amplification shader.
    ComputeIn,
    MeshIn,
    MeshVertex,
    MeshPrimitive,
}

impl Point {
    /// The point whose parameters make a signature. `HullIn`, `PatchIn` and `GeometryIn` have none of their own.
    pub fn of(stage: ShaderKind, kind: SignatureKind) -> Option<Self> {
        use SignatureKind::{Input, Output, PatchConstant, Primitive};
        Some(match (stage, kind) {
            (ShaderKind::VERTEX, Input) => Self::VertexIn,
            (ShaderKind::VERTEX, Output)
            | (ShaderKind::HULL | ShaderKind::DOMAIN, Input | Output)
            | (ShaderKind::GEOMETRY, Input) => Self::Passing,
            (ShaderKind::HULL, PatchConstant) => Self::PatchOut,
            (ShaderKind::DOMAIN, PatchConstant) => Self::DomainIn,
            (ShaderKind::GEOMETRY, Output) => Self::GeometryOut,
            (ShaderKind::PIXEL, Input) => Self::PixelIn,
            (ShaderKind::PIXEL, Output) => Self::PixelOut,
            (ShaderKind::COMPUTE | ShaderKind::AMPLIFICATION, Input) => Self::ComputeIn,
            (ShaderKind::MESH, Input) => Self::MeshIn,
            (ShaderKind::MESH, Output) => Self::MeshVertex,
            (ShaderKind::MESH, Primitive) => Self::MeshPrimitive,
            _ => return None,
        })
    }

    /// Whether its elements have an interpolation mode.
    pub fn is_interpolated(self) -> bool {
        matches!(self, Self::Passing | Self::GeometryOut | Self::PixelIn | Self::MeshVertex | Self::MeshPrimitive)
    }

    /// Whether its elements can share a register.
    pub fn is_packed(self) -> bool {
        self.is_interpolated() || matches!(self, Self::PatchOut | Self::DomainIn)
    }
}

/// What a semantic is at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    NotAllowed,
    /// It is packed like any semantic, and its element's system value is `NONE`.
    Ordinary,
    /// It is packed, after the ordinary elements of its register.
    System,
    /// The pipeline may generate it. It is packed after all others.
    Generated,
    /// A clip or cull distance. Together they have two registers.
    Distance,
    TessFactor,
    /// Its register is its index.
    Target,
    /// It is an element without a register.
    NotPacked,
    /// The code gets it from an operation, and it is no element.
    NotInSignature,
}

/// Below Shader Model 6, it is FXC's answer. `SystemValue::NONE` stands for a semantic of the user's own.
pub fn interpretation(value: SystemValue, point: Point, model: Version) -> Interpretation {
    use {Interpretation::*, Point::*, SystemValue as V};
    let least = match value {
        V::SAMPLE_INDEX => (4, 1),
        V::COVERAGE if point == PixelOut => (4, 1),
        V::COVERAGE | V::INNER_COVERAGE | V::DEPTH_LESS_EQUAL | V::DEPTH_GREATER_EQUAL | V::STENCIL_REF => (5, 0),
        V::VIEW_ID | V::BARYCENTRICS => (6, 1),
        V::SHADING_RATE => (6, 4),
        V::CULL_PRIMITIVE => (6, 0),
        V::START_VERTEX_LOCATION | V::START_INSTANCE_LOCATION => (6, 8),
        _ => (0, 0),
    };
    let (is_fxc, is_vertex) = (model.major < 6, matches!(point, Passing | GeometryOut | PixelIn));
    match (value, point) {
        _ if (model.major, model.minor) < least => NotAllowed,
        (V::NONE, _) if point == VertexIn || point.is_packed() => Ordinary,
        (V::VERTEX_ID | V::INSTANCE_ID, VertexIn) => System,
        (V::INSTANCE_ID, _) if is_vertex => Ordinary,
        (
            V::POSITION | V::RENDER_TARGET_ARRAY_INDEX | V::VIEWPORT_ARRAY_INDEX | V::CLIP_DISTANCE | V::CULL_DISTANCE,
            VertexIn | PatchOut | DomainIn,
        ) => Ordinary,
        (V::POSITION, _) if is_vertex || point == MeshVertex => System,
        (V::CLIP_DISTANCE | V::CULL_DISTANCE, _) if is_vertex || point == MeshVertex => Distance,
        (V::RENDER_TARGET_ARRAY_INDEX | V::VIEWPORT_ARRAY_INDEX | V::SHADING_RATE, _)
            if is_vertex || point == MeshPrimitive =>
        {
            System
        }
        (V::PRIMITIVE_ID, MeshPrimitive) => System,
        (V::PRIMITIVE_ID, PixelIn) if is_fxc => System,
        (V::SAMPLE_INDEX, PixelIn) if is_fxc => Generated,
        (V::PRIMITIVE_ID | V::IS_FRONT_FACE, GeometryOut | PixelIn) => Generated,
        (V::TESS_FACTOR | V::INSIDE_TESS_FACTOR, PatchOut | DomainIn) => TessFactor,
        (V::TARGET, PixelOut) => Target,
        (V::PRIMITIVE_ID, GeometryIn)
        | (V::SAMPLE_INDEX | V::BARYCENTRICS, PixelIn)
        | (V::COVERAGE | V::DEPTH | V::DEPTH_LESS_EQUAL | V::DEPTH_GREATER_EQUAL | V::STENCIL_REF, PixelOut)
        | (V::CULL_PRIMITIVE, MeshPrimitive) => NotPacked,
        (V::PRIMITIVE_ID, HullIn | PatchIn | DomainIn)
        | (V::OUTPUT_CONTROL_POINT_ID, HullIn)
        | (V::DOMAIN_LOCATION, DomainIn)
        | (V::GS_INSTANCE_ID, GeometryIn)
        | (V::COVERAGE | V::INNER_COVERAGE | V::CULL_PRIMITIVE, PixelIn)
        | (V::DISPATCH_THREAD_ID | V::GROUP_ID | V::GROUP_INDEX | V::GROUP_THREAD_ID, ComputeIn | MeshIn)
        | (V::VIEW_ID, VertexIn | HullIn | PatchIn | DomainIn | GeometryIn | PixelIn | MeshIn)
        | (V::START_VERTEX_LOCATION | V::START_INSTANCE_LOCATION, VertexIn) => NotInSignature,
        _ => NotAllowed,
    }
}
