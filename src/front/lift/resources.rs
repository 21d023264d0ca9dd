//! Resources, and the handles by which code names them.

use std::collections::HashMap;

use super::{
    Lifter,
    layouts::{Key, Level},
    offsets::Sum,
    places::Address,
};
use crate::{
    base::d3d::{ComponentType, ResourceClass, ResourceKind, ResourceType, SamplerKind},
    model::{
        Binding, Buffer,
        ir::{Effect, Node, Numeric, Op, Ref, Scalar, Storage, Type},
    },
};

#[derive(Clone)]
pub struct Resource {
    pub ty: ResourceType,
    /// What a constant buffer holds, or one element of any other resource.
    pub contents: Type,
    pub key: Key,
}

impl Resource {
    /// That of a load from it.
    pub fn effect(&self) -> Effect {
        if self.ty.class == ResourceClass::Uav { Effect::Read } else { Effect::Fixed }
    }

    pub fn element(&self) -> Numeric {
        if let Type::Numeric(numeric) = self.contents { numeric } else { Numeric::vector(Scalar::FLOAT, 4) }
    }
}

#[derive(Clone, Copy)]
pub struct Handle {
    pub object: Ref,
    pub variable: usize,
}

#[derive(Default)]
pub struct Resources {
    pub by_variable: HashMap<usize, Resource>,
    /// The variable of each binding, by its range id and by its space and first register.
    pub by_id: HashMap<(ResourceClass, u32), usize>,
    pub by_register: HashMap<(ResourceClass, u32, u32), usize>,
}

fn noun(resource: &ResourceType) -> &'static str {
    match resource.kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => "constants",
        ResourceKind::SAMPLER => "samplerState",
        ResourceKind::ACCELERATION_STRUCTURE => "scene",
        ResourceKind::TYPED_BUFFER | ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER => "buffer",
        _ => "image",
    }
}

pub fn made_up_name(binding: &Binding) -> String {
    let resource = &binding.resource;
    format!("{}_{}{}", noun(resource), resource.class.letter(), binding.register.unwrap_or(binding.id))
}

impl<'m> Lifter<'m> {
    /// Each binding, with its position and with its buffer if that has fields.
    pub(super) fn bindings(&self) -> Vec<(usize, &'m Binding, Option<&'m Buffer>)> {
        let described = self.shader.buffers.iter().filter(|buffer| !buffer.fields.is_empty());
        let buffers: HashMap<_, _> = described.filter_map(|buffer| Some((buffer.binding?, buffer))).collect();
        self.shader.bindings.iter().enumerate().map(|(at, binding)| (at, binding, buffers.get(&at).copied())).collect()
    }

    /// Gives its variable. `contents` serves for a buffer that has no fields, and `texel` for a typed resource.
    pub(super) fn declare_binding(
        &mut self,
        position: usize,
        binding: &Binding,
        buffer: Option<&Buffer>,
        contents: Option<Type>,
        texel: (Scalar, u32),
    ) -> usize {
        let (resource, key) = (&binding.resource, Key::Binding(position));
        let is_declared = self.layouts.level(key) == Level::Declared;
        let buffer = buffer.filter(|_| is_declared);
        let mut storage = Storage::Resource(position);
        let contents = match (resource.kind, buffer) {
            (ResourceKind::CBUFFER | ResourceKind::TBUFFER, Some(buffer)) => Some(match &buffer.fields[..] {
                [only]
                    if only.shape.is_none()
                        && (binding.count != Some(1) || only.name == buffer.name && only.dimensions.is_empty()) =>
                {
                    self.struct_of(&only.type_name, &only.fields, 0, true)
                }
                fields => {
                    storage = if binding.count == Some(1) { Storage::Block(position) } else { storage };
                    self.struct_of(&buffer.name, fields, 0, true)
                }
            }),
            (ResourceKind::STRUCTURED_BUFFER, Some(buffer)) => Some(match &buffer.fields[..] {
                [only] if only.name == "$Element" => self.field_type(only, false),
                fields => self.struct_of(buffer.type_name.as_deref().unwrap_or("Element"), fields, 0, false),
            }),
            _ => contents.filter(|_| is_declared),
        };
        let (ty, contents) = self.resource_type(resource, key, contents, texel);
        let ty = match (storage, binding.count) {
            (Storage::Block(_), _) => contents.clone(),
            (_, Some(1)) => ty,
            (_, count) => ty.array(count.unwrap_or(0), 1),
        };
        let variable = self.add_variable(
            binding.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| made_up_name(binding)),
            ty,
            storage,
        );
        self.resources.by_variable.insert(variable, Resource { ty: resource.clone(), contents, key });
        self.resources.by_id.insert((resource.class, binding.id), variable);
        let first = binding.space.zip(binding.register);
        self.resources.by_register.extend(first.map(|(space, first)| ((resource.class, space, first), variable)));
        variable
    }

    /// HLSL's type for a resource, and that of its contents. `texel` is the element of a typed one, as it was declared.
    fn resource_type(
        &mut self,
        resource: &ResourceType,
        key: Key,
        contents: Option<Type>,
        texel: (Scalar, u32),
    ) -> (Type, Type) {
        let coherence =
            [(resource.globally_coherent, "globallycoherent "), (resource.reorder_coherent, "reordercoherent ")];
        let mut access: String = coherence.into_iter().filter(|word| word.0).map(|word| word.1).collect();
        if resource.class == ResourceClass::Uav {
            access += if resource.rasterizer_ordered { "RasterizerOrdered" } else { "RW" };
        }
        let plain = |name: &str| (Type::named(name), Type::Void);
        match resource.kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                let contents = contents
                    .unwrap_or_else(|| self.made_up_type(key, "Constants", resource.size.unwrap_or(1 << 16), true));
                (
                    Type::template(
                        if resource.kind == ResourceKind::CBUFFER { "ConstantBuffer" } else { "TextureBuffer" },
                        contents.clone(),
                    ),
                    contents,
                )
            }
            ResourceKind::STRUCTURED_BUFFER => {
                let contents =
                    contents.unwrap_or_else(|| self.made_up_type(key, "Element", resource.stride.unwrap_or(4), false));
                (Type::template(&(access + "StructuredBuffer"), contents.clone()), contents)
            }
            ResourceKind::SAMPLER if resource.sampler_kind == Some(SamplerKind::COMPARISON) => {
                plain("SamplerComparisonState")
            }
            ResourceKind::SAMPLER => plain("SamplerState"),
            ResourceKind::ACCELERATION_STRUCTURE => plain("RaytracingAccelerationStructure"),
            ResourceKind::RAW_BUFFER => plain(&(access + "ByteAddressBuffer")),
            kind @ (ResourceKind::FEEDBACK_TEXTURE_2D | ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY) => {
                plain(&format!("{kind}<{}>", resource.feedback.unwrap_or_default()))
            }
            kind => {
                let component = resource.element_type.unwrap_or(ComponentType::F32);
                let mut scalar = Scalar::of(component);
                if texel.0.bits() == 64 || resource.atomic64 {
                    scalar = if texel.0.is_float() {
                        Scalar::Float(64)
                    } else {
                        Scalar::Uint(64).with_sign(scalar.sign() == Some(true))
                    };
                }
                let contents = Type::vector(
                    self.layouts.sign(key).map_or(scalar, |sign| scalar.with_sign(sign)),
                    texel.1.clamp(1, 4),
                );
                let name = if kind == ResourceKind::TYPED_BUFFER {
                    "Buffer"
                } else {
                    kind.name().unwrap_or("UnknownResource")
                };
                let end = resource.sample_count.map_or(">".into(), |count| format!(", {count}>"));
                (
                    Type::Object(format!("{access}{name}<{}", component.split_norm().1), contents.clone().into(), end),
                    contents,
                )
            }
        }
    }

    pub(super) fn index_of(&mut self, index: Ref, is_non_uniform: bool) -> Ref {
        if !is_non_uniform {
            return index;
        }
        let index = if self.f.nodes[index.node].op == Op::Load {
            self.f.apply(Op::Copy, self.f.ty(index), &[index])
        } else {
            index
        };
        self.f.apply(Op::NonUniform, Scalar::UINT, &[index])
    }

    /// One resource of a binding. `index` counts from the binding's first.
    pub(super) fn bound(&mut self, variable: usize, index: &Sum, is_non_uniform: bool) -> Handle {
        let mut object = self.f.variable(variable);
        if let Type::Array(..) = self.out.variables[variable].declared.ty {
            let index = index.build(&mut self.f);
            let index = self.index_of(index, is_non_uniform);
            object = self.index(object, index);
        }
        Handle { object, variable }
    }

    /// A descriptor from a heap, taken for what its annotation says.
    pub(super) fn heap_handle(&mut self, index: Ref, is_non_uniform: bool, annotation: [u32; 2]) -> Handle {
        let ([basic, extra], key) = (annotation, Key::Heap(self.f.origin, annotation));
        let (kind, flag) = (ResourceKind(basic & 0xff), |bit: u32| basic >> bit & 1 != 0);
        let ty = ResourceType {
            class: if flag(12) { ResourceClass::Uav } else { ResourceClass::Srv },
            kind,
            element_type: Some(ComponentType(extra & 0xff)),
            stride: Some(extra),
            size: Some(extra),
            sample_count: Some(extra >> 16 & 0xff).filter(|&count| count > 0),
            sampler_kind: Some(SamplerKind(flag(15).into())),
            feedback: Some(extra.into()),
            rasterizer_ordered: flag(13),
            globally_coherent: flag(14),
            reorder_coherent: flag(16),
            ..ResourceType::default()
        };
        let has_layout =
            matches!(kind, ResourceKind::CBUFFER | ResourceKind::TBUFFER | ResourceKind::STRUCTURED_BUFFER);
        if has_layout && self.layouts.level(key) == Level::Declared {
            self.layouts.miss(key, None);
        }
        let texel = (
            if !has_layout && self.layouts.level(key) > Level::Declared {
                Scalar::Uint(64)
            } else {
                Scalar::of(ComponentType(extra & 0xff))
            },
            extra >> 8 & 0xff,
        );
        let (declared, contents) = self.resource_type(&ty, key, None, texel);
        let variable = self.add_variable(noun(&ty), declared, Storage::Heap);
        self.resources.by_variable.insert(variable, Resource { ty, contents, key });
        let op = if kind == ResourceKind::SAMPLER { Op::SamplerHeap } else { Op::ResourceHeap };
        let (index, declared) = (self.index_of(index, is_non_uniform), self.out.variables[variable].declared.clone());
        let node =
            Node { object: Some(declared.ty), name: Some(declared.name), ..Node::scalar(op, Scalar::Object, &[index]) };
        Handle { object: self.f.add(node), variable }
    }

    /// The start of a constant buffer, or of one element of a structured buffer.
    pub(super) fn contents(&mut self, handle: Handle, element: Option<Ref>) -> Option<Address> {
        let resource = self.resources.by_variable.get(&handle.variable)?.clone();
        let object = element.map_or(handle.object, |index| self.index(handle.object, index));
        let is_looked_up = element.is_some_and(|index| self.f.bits(index).is_none());
        let effect = resource.effect().max(if is_looked_up { Effect::Pure } else { Effect::Fixed });
        Some(Address { key: Some(resource.key), ..Address::new(object, resource.contents, effect) })
    }
}
