//! The topology against the stage that takes its primitives.

use super::targets::blame;
use crate::{
    analysis::{Check, State, description::Topology, pipeline::Member},
    base::{
        d3d::{InputPrimitive, ShaderKind},
        fault::rules,
    },
};

rules! {
    HULL = Error 668 "topology-not-patch" "Use D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH with a hull shader.";
    PATCH = Error 673 "patch-without-hull" "Set a hull and a domain shader, or use points, lines or triangles.";
    PATCH_TO_GEOMETRY = Warning 673 "patch-without-hull" "Direct3D 11 lets a geometry shader take patches. Direct3D 12 may refuse it.";
    POINTS = Error 0 "patch-size-mismatch" "Draw with as many control points as the InputPatch has.";
    PRIMITIVE = Error 681 "primitive-mismatch" "Give the geometry shader the topology's primitive.";
    MESH = Error 1323 "mesh-topology-mismatch" "Give the topology of [outputtopology], or none.";
}

fn takes(primitive: InputPrimitive, topology: Topology) -> bool {
    let (plain, has_adjacency) = match primitive {
        InputPrimitive::LINE_WITH_ADJACENCY => (InputPrimitive::LINE, true),
        InputPrimitive::TRIANGLE_WITH_ADJACENCY => (InputPrimitive::TRIANGLE, true),
        _ => (primitive, false),
    };
    match topology {
        Topology::Plain(kind, adjacency) => kind == plain && adjacency.is_none_or(|own| own == has_adjacency),
        Topology::Patch(count) => primitive.control_points().is_some_and(|own| count.is_none_or(|count| count == own)),
    }
}

pub fn check(check: &mut Check, state: &State, topology: Option<Topology>, members: &[Member<'_>]) {
    let has = |stage| members.iter().any(|member| member.stage() == stage);
    let states = || members.iter().map(|member| &member.entry.state);
    let is_tessellated = has(ShaderKind::HULL) || has(ShaderKind::DOMAIN);
    let Some(topology) = topology else {
        if has(ShaderKind::VERTEX) || has(ShaderKind::GEOMETRY) || is_tessellated {
            check.skip("topology", "it was not given");
        }
        return;
    };
    let geometry = states().find_map(|state| state.geometry.as_ref()).map(|own| own.input_primitive);
    let mesh = states().find_map(|state| state.mesh.as_ref()).map(|own| own.topology);
    let hull = states().find_map(|state| state.hull.as_ref()).map(|own| own.input_control_points);
    let (rule, but) = match (topology, mesh, hull, geometry) {
        (Topology::Plain(kind, _), Some(made), ..) if kind.name() == made.name() => return,
        (_, Some(made), ..) => (MESH, format!("the mesh shader makes {made}s")),
        (Topology::Plain(..), ..) if is_tessellated => (HULL, "tessellation needs patches".into()),
        (Topology::Patch(Some(count)), _, Some(taken), _) if count != taken => {
            (POINTS, format!("the hull shader takes {taken} control points"))
        }
        _ if is_tessellated => return,
        (Topology::Patch(_), .., Some(taken)) if takes(taken, topology) => {
            (PATCH_TO_GEOMETRY, "there is no hull shader".into())
        }
        (Topology::Patch(_), ..) if has(ShaderKind::VERTEX) && members.len() > 1 => {
            (PATCH, "there is no hull shader".into())
        }
        (Topology::Patch(_), ..) => return check.skip("topology", "it is patch, and no hull shader was given"),
        (.., Some(taken)) if !takes(taken, topology) => {
            let taken =
                taken.control_points().map_or_else(|| taken.to_string(), |count| format!("a {count}-point patch"));
            (PRIMITIVE, format!("the geometry shader's input is {taken}"))
        }
        _ => return,
    };
    blame(check, state, "topology", rule, format!("the topology is {topology}, but {but}"), None);
}
