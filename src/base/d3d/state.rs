//! The fixed-function state that each stage declares.

use crate::base::macros::{apply, model, open_enum, shortest_float};

open_enum! {
    /// What a geometry shader takes. The values from 8 to 39 are patches of 1 to 32 control points.
    InputPrimitive {
        UNDEFINED = 0 "undefined",
        POINT = 1 "point",
        LINE = 2 "line",
        TRIANGLE = 3 "triangle",
        LINE_WITH_ADJACENCY = 6 "lineadj",
        TRIANGLE_WITH_ADJACENCY = 7 "triangleadj",
    }
}

impl InputPrimitive {
    /// The number of control points, if the primitive is a patch.
    pub fn control_points(self) -> Option<u32> {
        (8..40).contains(&self.0).then(|| self.0 - 7)
    }
}

open_enum! {
    /// What a geometry shader emits.
    Topology {
        UNDEFINED = 0 "undefined",
        POINT_LIST = 1 "pointlist",
        LINE_LIST = 2 "linelist",
        LINE_STRIP = 3 "linestrip",
        TRIANGLE_LIST = 4 "trianglelist",
        TRIANGLE_STRIP = 5 "trianglestrip",
    }
}

open_enum! {
    /// The shape that the tessellator divides.
    TessellatorDomain {
        UNDEFINED = 0 "undefined",
        ISOLINE = 1 "isoline",
        TRIANGLE = 2 "tri",
        QUAD = 3 "quad",
    }
}

open_enum! {
    /// How the tessellator rounds its factors.
    Partitioning {
        UNDEFINED = 0 "undefined",
        INTEGER = 1 "integer",
        POWER_OF_TWO = 2 "pow2",
        FRACTIONAL_ODD = 3 "fractional_odd",
        FRACTIONAL_EVEN = 4 "fractional_even",
    }
}

open_enum! {
    /// What the tessellator emits.
    TessellatorOutput {
        UNDEFINED = 0 "undefined",
        POINT = 1 "point",
        LINE = 2 "line",
        TRIANGLE_CLOCKWISE = 3 "triangle_cw",
        TRIANGLE_COUNTERCLOCKWISE = 4 "triangle_ccw",
    }
}

open_enum! {
    /// What a mesh shader emits.
    MeshTopology {
        UNDEFINED = 0 "undefined",
        LINE = 1 "line",
        TRIANGLE = 2 "triangle",
    }
}

/// The state of a geometry shader.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct GeometryState {
    /// What one invocation takes.
    pub input_primitive: InputPrimitive,
    /// The most vertices that one invocation emits.
    pub max_vertices: u32,
    /// One bit for each active output stream.
    pub stream_mask: u32,
    /// What the streams hold.
    pub topology: Topology,
    /// Invocations for each primitive.
    pub instances: u32,
}

/// The state of a hull shader.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct HullState {
    /// The function that computes the patch constants, where the file names it.
    pub patch_constant_function: Option<String>,
    /// Control points in an input patch.
    pub input_control_points: u32,
    /// Control points in an output patch.
    pub output_control_points: u32,
    /// The shape to divide.
    pub domain: TessellatorDomain,
    /// How factors are rounded.
    pub partitioning: Partitioning,
    /// What the tessellator emits.
    pub output_primitive: TessellatorOutput,
    /// The largest tessellation factor.
    #[serde(serialize_with = "shortest_float")]
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub max_factor: f32,
}

/// The state of a domain shader.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct DomainState {
    /// The shape that was divided.
    pub domain: TessellatorDomain,
    /// Control points in an input patch.
    pub input_control_points: u32,
}

/// The state of a mesh shader.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct MeshState {
    /// The most vertices that one group emits.
    pub max_vertices: u32,
    /// The most primitives that one group emits.
    pub max_primitives: u32,
    /// What the primitives are.
    pub topology: MeshTopology,
}

/// The wave sizes that an entry can run at. A fixed size has `min` equal to `max`.
#[apply(model)]
#[derive(Copy, serde::Deserialize)]
pub struct WaveSize {
    /// The fewest lanes.
    pub min: u32,
    /// The most lanes.
    pub max: u32,
    /// The size that the author prefers.
    pub preferred: Option<u32>,
}

/// What an entry declares besides its signatures. Each stage fills its own fields.
#[apply(model)]
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct StageState {
    /// Threads in a group, in x, y and z.
    pub thread_group: Option<[u32; 3]>,
    /// A geometry shader's state.
    pub geometry: Option<GeometryState>,
    /// A hull shader's state.
    pub hull: Option<HullState>,
    /// A domain shader's state.
    pub domain: Option<DomainState>,
    /// A mesh shader's state.
    pub mesh: Option<MeshState>,
    /// Bytes of amplification, mesh or ray payload, or of a callable shader's parameter.
    pub payload_size: Option<u32>,
    /// Bytes of ray hit attributes.
    pub attribute_size: Option<u32>,
    /// The required wave size.
    pub wave_size: Option<WaveSize>,
    /// The space in which resources without a register are placed.
    pub auto_binding_space: Option<u32>,
    /// The most group-shared bytes that the entry allows itself.
    pub group_shared_limit: Option<u32>,
    /// The group-shared bytes that it uses, where the file states them.
    pub group_shared_bytes: Option<u32>,
    /// A work graph node's state.
    pub node: Option<super::NodeState>,
}
