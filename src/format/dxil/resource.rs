//! The records of `dx.resources`: six fields that every class has, the class's own, and a tag list.

use super::{Node, property::read_tags};
use crate::{
    base::{
        Result,
        d3d::{Property, ResourceClass, ResourceKind, ResourceType},
    },
    format::bitcode::{Constant, Module, TypeId, Value, ValueKind},
};

const VIEW_TAGS: [&str; 5] = ["element type", "stride", "feedback kind", "64-bit atomics", "reorder coherent"];
const CBUFFER_TAGS: [&str; 1] = ["is tbuffer"];

/// A resource, or an array of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// The range id, which counts within the class.
    pub id: u32,
    /// The position of its variable among the module's, in a library.
    pub variable: Option<u32>,
    /// The type of its variable, with any arrays around it.
    pub variable_type: Option<TypeId>,
    /// Its name. Empty where reflection was stripped.
    pub name: String,
    /// Its register space, or `u32::MAX` if unassigned.
    pub space: u32,
    /// Its first register, or `u32::MAX` if unassigned.
    pub lower_bound: u32,
    /// How many registers it takes, or `u32::MAX` if unbounded.
    pub range_size: u32,
    /// What it is.
    pub ty: ResourceType,
    /// Its trailing tags.
    pub tags: Vec<Property>,
}

pub(super) fn read_all(lists: Node<'_>) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    for (class, list) in ResourceClass::BY_NUMBER.into_iter().zip(lists.items("dx.resources")?) {
        let items = list.items("a class of resources")?;
        resources.reserve(items.len());
        for item in items {
            resources.push(Resource::read(class, item)?);
        }
    }
    Ok(resources)
}

/// From Shader Model 6.6 on the variable is a handle, and the record casts it to the resource's type.
fn global(module: &Module, value: &Value) -> Option<u32> {
    let value =
        if let ValueKind::Constant(Constant::Cast(_, inner)) = value.kind { module.value(inner)? } else { value };
    if let ValueKind::Variable(position) = value.kind { Some(position) } else { None }
}

impl Resource {
    fn read(class: ResourceClass, node: Node<'_>) -> Result<Self> {
        let [id, variable, name, space, lower_bound, range_size, own @ ..] = node.fields::<11>("a resource")?;
        let mut ty = ResourceType { class, ..ResourceType::default() };
        let (tags, names): (_, &[_]) = match (class, own) {
            (ResourceClass::Srv, [kind, samples, tags, ..]) => {
                ty.kind = kind.u32("a resource's kind")?.into();
                ty.sample_count = Some(samples.u32("a sample count")?).filter(|&count| count != 0);
                (tags, &VIEW_TAGS)
            }
            (ResourceClass::Uav, [kind, coherent, counter, ordered, tags]) => {
                ty.kind = kind.u32("a resource's kind")?.into();
                ty.globally_coherent = coherent.bool("a UAV's coherence")?;
                ty.counter = counter.bool("a UAV's counter flag")?;
                ty.rasterizer_ordered = ordered.bool("a UAV's rasterizer order")?;
                (tags, &VIEW_TAGS)
            }
            (ResourceClass::Cbv, [size, tags, ..]) => {
                ty.kind = ResourceKind::CBUFFER;
                ty.size = Some(size.u32("a cbuffer's size")?);
                (tags, &CBUFFER_TAGS)
            }
            (ResourceClass::Sampler, [kind, tags, ..]) => {
                ty.kind = ResourceKind::SAMPLER;
                ty.sampler_kind = Some(kind.u32("a sampler's kind")?.into());
                (tags, &[])
            }
        };
        let tags = read_tags(tags, names, &mut |tag, value, what| {
            let value = value.u32(what)?;
            match tag {
                0 if class == ResourceClass::Cbv && value != 0 => ty.kind = ResourceKind::TBUFFER,
                0 if class != ResourceClass::Cbv => ty.element_type = Some(value.into()),
                1 => ty.stride = Some(value),
                2 => ty.feedback = Some(value.into()),
                3 => ty.atomic64 = value != 0,
                4 => ty.reorder_coherent = value != 0,
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self {
            id: id.u32("a resource's id")?,
            variable: variable.value().and_then(|value| global(node.tree.module, value)),
            variable_type: variable.value().and_then(|value| node.tree.module.pointee(value.ty)),
            name: name.string("a resource's name")?.into(),
            space: space.u32("a register space")?,
            lower_bound: lower_bound.u32("a resource's register")?,
            range_size: range_size.u32("a resource's register count")?,
            ty,
            tags,
        })
    }
}
