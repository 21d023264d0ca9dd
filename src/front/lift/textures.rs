//! Operations on textures and typed buffers.

use super::{Lifter, operations::Call};
use crate::{
    base::d3d::{ResourceClass, ResourceKind},
    model::ir::{Data, Effect, Node, Op, Ref, Scalar},
};

/// How many coordinates a texel has, and how many of them are not an array's index.
pub fn sizes(kind: ResourceKind) -> (usize, usize) {
    match kind {
        ResourceKind::TEXTURE_2D | ResourceKind::TEXTURE_2D_MS | ResourceKind::FEEDBACK_TEXTURE_2D => (2, 2),
        ResourceKind::TEXTURE_3D | ResourceKind::TEXTURE_CUBE => (3, 3),
        ResourceKind::TEXTURE_1D_ARRAY => (2, 1),
        ResourceKind::TEXTURE_2D_ARRAY
        | ResourceKind::TEXTURE_2D_MS_ARRAY
        | ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY => (3, 2),
        ResourceKind::TEXTURE_CUBE_ARRAY => (4, 3),
        _ => (1, 1),
    }
}

impl Lifter<'_> {
    pub(super) fn texture_operation(&mut self, call: &Call) -> Option<Vec<Ref>> {
        let handle = call.handle?;
        let resource = self.resources.by_variable.get(&handle.variable)?.clone();
        let (kind, element, object) = (resource.ty.kind, resource.element(), vec![handle.object]);
        let (count, flat) = sizes(kind);
        let is_cube = matches!(kind, ResourceKind::TEXTURE_CUBE | ResourceKind::TEXTURE_CUBE_ARRAY);
        let is_multisampled = matches!(kind, ResourceKind::TEXTURE_2D_MS | ResourceKind::TEXTURE_2D_MS_ARRAY);
        let first = |names: &[&str], count: usize| Vec::from_iter(call.named(names).into_iter().take(count));
        let (at, offset) = (first(&["coord", "c", "index"], count), first(&["offset"], if is_cube { 0 } else { flat }));
        let is_zero = |this: &Self, lanes: &[Ref]| {
            lanes.iter().all(|&lane| this.f.is_undefined(lane) || this.f.bits(lane) == Some(0))
        };
        let named = |op, ty, name: &str, args: Vec<Vec<Ref>>| {
            Node::new(op, ty, args.into_iter().filter(|arg| !arg.is_empty()).collect()).with(Data::Text(name.into()))
        };
        match call.name {
            "TextureLoad" | "BufferLoad" | "RawBufferLoad" => {
                let (level, status) = (call.named(&["mipLevelOrSampleCount"]), self.status(call));
                let is_read_only = resource.ty.class == ResourceClass::Srv;
                let has_offset = is_read_only && (status.is_some() || !is_zero(self, &offset));
                let offset = if has_offset { offset } else { Vec::new() };
                let node = match () {
                    _ if is_multisampled && !is_read_only => {
                        named(Op::Fetch, element.scalar, "sample", vec![object, level, at])
                    }
                    _ if is_multisampled => named(Op::Fetch, element.scalar, "Load", vec![object, at, level, offset]),
                    _ if status.is_none() && !has_offset && is_zero(self, &level) => {
                        named(Op::Fetch, element.scalar, "", vec![object, at])
                    }
                    _ => named(
                        Op::Fetch,
                        element.scalar,
                        "Load",
                        vec![object, if is_read_only { [at, level].concat() } else { at }, offset],
                    ),
                };
                Some(self.access(Node { effect: resource.effect(), ..node.wide(element.columns) }, status, call))
            }
            "TextureStore" | "BufferStore" | "TextureStoreSample" => {
                let mut lanes = self.stored(call)?;
                if element.scalar.bits() == 64 && self.f.ty(*lanes.first()?).bits() != 64 {
                    lanes = lanes.as_chunks().0.iter().map(|&halves| self.joined(halves, element.scalar)).collect();
                }
                lanes.resize(element.columns as usize, Ref::default());
                let lanes = lanes.into_iter().map(|lane| self.reinterpret(lane, element.scalar)).collect();
                let sample = call.named(&["sampleIdx"]);
                let (op, args) = if sample.is_empty() {
                    (Op::Put, vec![object, at, lanes])
                } else {
                    (Op::PutSample, vec![object, sample, at, lanes])
                };
                self.f.add(Node::new(op, element.scalar, args).wide(element.columns));
                Some(Vec::new())
            }
            "GetDimensions" => {
                let has_levels = resource.ty.class == ResourceClass::Srv
                    && !is_multisampled
                    && kind.0 < ResourceKind::TYPED_BUFFER.0;
                let takes_level = has_levels && (call.taken & 8 != 0 || !is_zero(self, &[call.at(1)]));
                let sides = count as u32 - u32::from(is_cube) + u32::from(kind == ResourceKind::STRUCTURED_BUFFER);
                let args = if takes_level { vec![handle.object, call.at(1)] } else { vec![handle.object] };
                let size = self.f.add(
                    Node::scalar(Op::Dimensions, Scalar::UINT, &args)
                        .wide(sides + u32::from(takes_level || is_multisampled)),
                );
                let has_last = takes_level || is_multisampled;
                Some(
                    (0..4)
                        .map(|lane| {
                            if lane < sides {
                                size.at(lane)
                            } else if lane == 3 && has_last {
                                size.at(sides)
                            } else {
                                Ref::default()
                            }
                        })
                        .collect(),
                )
            }
            "CalculateLOD" => {
                let name = if self.f.integer(*call.named(&["clamped"]).first()?)? != 0 {
                    "CalculateLevelOfDetail"
                } else {
                    "CalculateLevelOfDetailUnclamped"
                };
                Some(vec![self.f.add(named(
                    Op::Sampling,
                    call.ty,
                    name,
                    vec![object, vec![call.at(1)], first(&["coord"], flat)],
                ))])
            }
            name if name.starts_with("Sample")
                || name.starts_with("TextureGather")
                || name.starts_with("WriteSamplerFeedback") =>
            {
                let mut args = vec![
                    object,
                    call.named(&["sampledTex"]),
                    call.named(&["sampler"]),
                    at,
                    call.named(&["compareValue", "compareVale"]),
                ];
                args.extend([call.named(&["bias", "LOD", "lod"]), first(&["ddx"], flat), first(&["ddy"], flat)]);
                let (status, clamp) = (self.status(call), call.named(&["clamp"]));
                let has_clamp = status.is_some() || clamp.iter().any(|&clamp| !self.f.is_undefined(clamp));
                args.extend((has_clamp || !is_zero(self, &offset)).then_some(offset));
                args.extend(has_clamp.then_some(clamp));
                if name.starts_with("Write") {
                    self.f.add(named(Op::Feedback, Scalar::Void, name, args));
                    return Some(Vec::new());
                }
                let channel = call.named(&["channel"]).first().map_or(Some(0), |&channel| self.f.integer(channel))?;
                let is_moved = call
                    .named(&["offset"])
                    .iter()
                    .any(|&lane| self.f.bits(lane).is_none() && !self.f.is_undefined(lane));
                let color = *[
                    if is_moved && name != "TextureGatherRaw" && name.starts_with("Texture") { "Red" } else { "" },
                    "Green",
                    "Blue",
                    "Alpha",
                ]
                .get(channel as usize)?;
                let method = [name.trim_start_matches("Texture").trim_end_matches("Imm"), color].concat();
                let (ty, lanes) = match name {
                    _ if name.starts_with("Texture") => (element.scalar, 4),
                    _ if name.starts_with("SampleCmp") => (call.ty, 1),
                    _ => (element.scalar, element.columns),
                };
                let has_derivatives = matches!(name, "Sample" | "SampleBias" | "SampleCmp" | "SampleCmpBias");
                let node = Node {
                    effect: if has_derivatives { Effect::Convergent } else { Effect::Pure },
                    ..named(Op::Sampling, ty, &method, args).wide(lanes)
                };
                Some(self.access(node, status, call))
            }
            _ => None,
        }
    }
}
