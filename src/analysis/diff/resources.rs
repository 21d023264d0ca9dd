//! Changes in bindings, and in the layout of buffers.

use std::cmp::Ordering;

use super::{
    Diff,
    Impact::{self, *},
    Shift, at, is_mixed, pair,
};
use crate::{
    base::{d3d::ComponentType, words},
    model::{Binding, Buffer, BufferKind, Field, Format, Shader},
};

const RENAMED_OR_REPLACED: &str = "Renamed, or replaced by another of the same type: the files do not say which.";

/// The position of a binding's buffer.
fn of(buffers: &[Buffer], binding: Option<usize>) -> Option<usize> {
    // Those without one come last.
    buffers.binary_search_by_key(&binding?, |buffer| buffer.binding.unwrap_or(usize::MAX)).ok()
}

pub(super) fn compare(diff: &mut Diff, shaders: [&Shader; 2]) {
    let bindings = shaders.map(|shader| &shader.bindings[..]);
    let buffers @ [before, after] = shaders.map(|shader| &shader.buffers[..]);
    let by_register =
        |binding: &Binding| Some(format!("{:?}", (binding.resource.class, binding.space, binding.register?)));
    // What was stripped from one side cannot be compared.
    let has_names = shaders.iter().all(|shader| shader.reflection);
    let pairs = pair(bindings, &[&|binding| binding.name.clone(), &by_register]);
    let (is_mixed, mut dropped) = (is_mixed(shaders), Vec::new());
    for &places @ [first, second] in &pairs {
        let found = at(bindings, places);
        let named = found.into_iter().flatten().min_by_key(|binding| binding.name.is_none());
        let name = named.map(|binding| binding.name.clone().unwrap_or_else(|| binding.registers())).unwrap_or_default();
        let (path, row) = (format!("bindings.{name}"), named.map_or("", |own| own.resource.class.name()));
        let [Some(a), Some(b)] = found else {
            if is_mixed && found.iter().zip(shaders).any(|(own, shader)| own.is_some() && shader.is_source()) {
                dropped.extend(named.map(Binding::label));
                continue;
            }
            let text =
                found.map(|binding| binding.map(|binding| format!("{} at {}", binding.type_name, binding.registers())));
            let impact = Impact::breaking_if(matches!(found, [None, _]));
            diff.shifting(row, name, Shift::Cause, |diff| diff.maybe(path, impact, text));
            continue;
        };
        let layouts = at(buffers, [of(before, first), of(after, second)]);
        // A cbuffer is known by its fields, which are compared below.
        let is_renamed = matches!(layouts, [Some(a), Some(b)] if a.kind != BufferKind::Structured
            && a.fields.iter().map(|field| &field.name).eq(b.fields.iter().map(|field| &field.name)));
        diff.explained(
            format_args!("{path}.name"),
            Impact::breaking_if(!is_renamed),
            [a, b].map(|binding| binding.name.as_ref().filter(|_| has_names)),
            (!is_renamed).then_some(RENAMED_OR_REPLACED),
        );
        // What covers an array covers its start.
        let is_within = by_register(a) == by_register(b) && b.count.unwrap_or(u32::MAX) <= a.count.unwrap_or(u32::MAX);
        if !is_mixed || [a, b].iter().zip(shaders).all(|(own, shader)| own.register.is_some() || !shader.is_source()) {
            let (impact, registers) = (Impact::breaking_if(!is_within), [a, b].map(Binding::registers));
            diff.shifting(row, &name, Shift::Moved, |diff| {
                diff.value(format_args!("{path}.register"), impact, registers)
            });
        }
        if a.register.is_none() && b.register.is_none() {
            let count = |own: &Binding| own.count.map_or("unbounded".into(), |count| count.to_string());
            diff.value(format_args!("{path}.count"), Breaking, [a, b].map(count));
            diff.maybe(format_args!("{path}.space"), Breaking, [a, b].map(|own| own.space));
        }
        if let (Some(had), Some(has), [None, _] | [_, None]) = (a.resource.stride, b.resource.stride, layouts) {
            diff.value(format_args!("{path}.stride"), Breaking, [had, has]);
        }
        let [before, after] = [a, b].map(|binding| {
            (
                binding.resource.kind,
                binding.resource.class,
                binding.resource.element_type,
                binding.resource.sampler_kind,
                binding.resource.feedback,
            )
        });
        let impact = if before != after {
            Breaking
        } else if has_names && a.resource.stride.is_none() {
            Visible
        } else {
            Internal
        };
        diff.value(format_args!("{path}.type"), impact, [a, b].map(|binding| &binding.type_name));
        diff.value(
            format_args!("{path}.counter"),
            Impact::breaking_if(b.resource.counter),
            [a, b].map(|binding| binding.resource.counter && !is_mixed),
        );
    }
    if !dropped.is_empty() {
        let reason = "Only the source has these, and a compiler leaves out what the code does not use.";
        diff.skip(&dropped.join(", "), reason.into());
    }

    // A buffer goes with its binding, which may have been renamed. Direct3D 9's have none.
    let bound = pairs
        .into_iter()
        .map(|[a, b]| [of(before, a), of(after, b)])
        .filter(|places| places.iter().all(Option::is_some));
    let unbound = pair(buffers, &[&|buffer| buffer.binding.is_none().then(|| buffer.name.clone())]).into_iter();
    let unbound =
        unbound.filter(|&places| at(buffers, places).into_iter().flatten().all(|buffer| buffer.binding.is_none()));
    let unbound = unbound.filter(|places| !is_mixed || places.iter().all(Option::is_some));
    for found in bound.chain(unbound).map(|places| at(buffers, places)) {
        let name =
            found.into_iter().flatten().map(|buffer| &*buffer.name).find(|name| !name.is_empty()).unwrap_or("unnamed");
        let path = format!("buffers.{name}");
        let is_structured = found.into_iter().flatten().any(|buffer| buffer.kind == BufferKind::Structured);
        // FXC rounds a cbuffer up to whole rows and DXC does not. Stripped, FXC keeps only the rows that are read.
        let sizes @ [had, has] = found.map(|buffer| buffer.map_or(0, |buffer| buffer.size));
        let is_exact = shaders.iter().all(|shader| shader.format == Format::Dxil)
            || shaders.iter().all(|shader| !shader.reflection);
        let rows = has.div_ceil(16).cmp(&had.div_ceil(16));
        let impact = match rows {
            _ if is_structured => Breaking,
            _ if is_exact && !has_names => Impact::breaking_if(has > had),
            Ordering::Greater if shaders.first().is_some_and(|shader| shader.reflection) => Breaking,
            Ordering::Less if has_names => Visible,
            _ => Internal,
        };
        diff.shifting(&path, name, Shift::Size, |diff| diff.value(format_args!("{path}.size"), impact, sizes));
        if has_names {
            fields(diff, [&path, name], found.map(|buffer| buffer.map_or(&[][..], |buffer| &buffer.fields)), [0, 0]);
        }
    }
}

/// A field's type without the name of its struct, which a caller never sees.
fn layout(field: &Field) -> String {
    let order = field
        .shape
        .and_then(|shape| shape.order)
        .map_or("", |order| if order == crate::model::MatrixOrder::RowMajor { "row_major " } else { "column_major " });
    let name = if field.shape.is_some() { field.type_name.replace("dword", "uint") } else { "struct".into() };
    field.dimensions.iter().fold(format!("{order}{name}"), |text, length| format!("{text}[{length}]"))
}

fn bit_fields(field: &Field) -> Option<String> {
    let all: Vec<_> =
        field.bit_fields.iter().map(|bits| format!("{} : {} at {}", bits.name, bits.width, bits.bit)).collect();
    (!all.is_empty()).then(|| all.join(", "))
}

fn initial(field: &Field) -> Option<String> {
    let is_float = field.shape.is_some_and(|shape| shape.component_type == ComponentType::F32);
    let word = |&word: &u32| if is_float { words::float(f32::from_bits(word)) } else { format!("{word:#x}") };
    Some(field.default.as_ref()?.iter().map(word).collect::<Vec<_>>().join(", "))
}

/// `starts` are the offsets of the structs around them. A member that only moves with its struct is not listed.
/// `row` is the buffer's path, and `outer` the name of what holds them.
fn fields(diff: &mut Diff, [row, outer]: [&str; 2], lists: [&[Field]; 2], starts @ [from, to]: [u32; 2]) {
    for found in
        pair(lists, &[&|field| Some(field.name.clone()), &|field| Some(format!("{} {}", field.offset, layout(field)))])
            .into_iter()
            .map(|places| at(lists, places))
    {
        let name = format!("{outer:.392}.{}", found.iter().flatten().next().map_or("", |field| &field.name));
        let path = format!("buffers.{name}");
        let [Some(a), Some(b)] = found else {
            let is_needed = matches!(found, [None, Some(added)] if added.used != Some(false));
            let texts = found.map(|field| field.map(|field| format!("{} at {}", layout(field), field.offset)));
            diff.shifting(row, name, Shift::Cause, |diff| diff.maybe(path, Impact::breaking_if(is_needed), texts));
            continue;
        };
        let impact = Impact::breaking_if(b.used != Some(false));
        diff.explained(
            format_args!("{path}.name"),
            impact,
            [a, b].map(|field| Some(&field.name)),
            Some(RENAMED_OR_REPLACED),
        );
        if a.offset.wrapping_sub(from) != b.offset.wrapping_sub(to) || starts == [0, 0] {
            let offsets = [a.offset, b.offset];
            diff.shifting(row, &name, Shift::Moved, |diff| {
                diff.value(format_args!("{path}.offset"), Breaking, offsets)
            });
        }
        let types = [a, b].map(layout);
        diff.shifting(row, &name, Shift::Cause, |diff| diff.value(format_args!("{path}.type"), Breaking, types));
        let strides = [a.stride, b.stride].map(|stride| stride.filter(|_| a.dimensions == b.dimensions));
        diff.shifting(row, &name, Shift::Size, |diff| diff.maybe(format_args!("{path}.stride"), Breaking, strides));
        diff.maybe(format_args!("{path}.bitFields"), Breaking, [a, b].map(bit_fields));
        // Initial values are not read from source.
        diff.maybe(
            format_args!("{path}.default"),
            Visible,
            [a, b].map(|own| initial(own).filter(|_| a.span.is_none() && b.span.is_none())),
        );
        fields(diff, [row, &name], [&a.fields, &b.fields], [a.offset, b.offset]);
    }
}
