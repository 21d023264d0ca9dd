//! Changes in bindings, and in the layout of buffers.

use super::{
    Diff,
    Impact::{self, *},
    at, pair,
};
use crate::model::{Binding, Buffer, BufferKind, Field, Shader};

pub(super) fn compare(diff: &mut Diff, shaders: [&Shader; 2]) {
    let bindings = shaders.map(|shader| &shader.bindings[..]);
    let by_register =
        |binding: &Binding| Some(format!("{:?}", (binding.resource.class, binding.space, binding.register?)));
    // What was stripped from one side cannot be compared.
    let has_names = shaders.iter().all(|shader| shader.reflection);
    let pairs = pair(bindings, &[&|binding| binding.name.clone(), &by_register]);
    for &places in &pairs {
        let found = at(bindings, places);
        let named = found.into_iter().flatten().min_by_key(|binding| binding.name.is_none());
        let path = format!(
            "bindings.{}",
            named.map(|binding| binding.name.clone().unwrap_or_else(|| binding.registers())).unwrap_or_default()
        );
        let [Some(a), Some(b)] = found else {
            let text =
                found.map(|binding| binding.map(|binding| format!("{} at {}", binding.type_name, binding.registers())));
            diff.maybe(path, Impact::breaking_if(matches!(found, [None, _])), text);
            continue;
        };
        diff.maybe(
            format_args!("{path}.name"),
            Visible,
            [a, b].map(|binding| binding.name.as_ref().filter(|_| has_names)),
        );
        diff.value(format_args!("{path}.register"), Breaking, [a, b].map(Binding::registers));
        let [before, after] = [a, b].map(|binding| {
            (
                binding.resource.kind,
                binding.resource.class,
                binding.resource.element_type,
                binding.resource.sampler_kind,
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
            [a, b].map(|binding| binding.resource.counter),
        );
    }

    let buffers = shaders.map(|shader| &shader.buffers[..]);
    let [before, after] = buffers;
    // A buffer goes with its binding, which may have been renamed. Direct3D 9's have none.
    let of = |buffers: &[Buffer], binding: Option<usize>| {
        buffers.binary_search_by_key(&Some(binding?), |buffer| buffer.binding).ok()
    };
    let bound = pairs
        .into_iter()
        .map(|[a, b]| [of(before, a), of(after, b)])
        .filter(|places| places.iter().all(Option::is_some));
    let unbound = pair(buffers, &[&|buffer| buffer.binding.is_none().then(|| buffer.name.clone())]).into_iter();
    let unbound =
        unbound.filter(|&places| at(buffers, places).into_iter().flatten().all(|buffer| buffer.binding.is_none()));
    for found in bound.chain(unbound).map(|places| at(buffers, places)) {
        let path = format!(
            "buffers.{}",
            found
                .into_iter()
                .flatten()
                .map(|buffer| buffer.name.as_str())
                .find(|name| !name.is_empty())
                .unwrap_or("unnamed")
        );
        let is_structured = found.into_iter().flatten().any(|buffer| buffer.kind == BufferKind::Structured);
        // FXC rounds a cbuffer up to whole rows and DXC does not. Stripped, FXC keeps only the rows that are read.
        let sizes @ [had, has] = found.map(|buffer| buffer.map_or(0, |buffer| buffer.size));
        let is_same = if is_structured { had == has } else { !has_names || had.div_ceil(16) == has.div_ceil(16) };
        diff.value(
            format_args!("{path}.size"),
            if is_same && (has_names || found.iter().flatten().any(|buffer| !buffer.name.is_empty())) {
                Internal
            } else {
                Impact::breaking_if(is_structured || has > had)
            },
            sizes,
        );
        if has_names {
            fields(diff, &path, found.map(|buffer| buffer.map_or(&[][..], |buffer| &buffer.fields)), [0, 0]);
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

/// `starts` are the offsets of the structs around them. A member that only moves with its struct is not listed.
fn fields(diff: &mut Diff, outer: &str, lists: [&[Field]; 2], starts @ [from, to]: [u32; 2]) {
    for found in
        pair(lists, &[&|field| Some(field.name.clone()), &|field| Some(format!("{} {}", field.offset, layout(field)))])
            .into_iter()
            .map(|places| at(lists, places))
    {
        let path = format!("{outer:.400}.{}", found.iter().flatten().next().map_or("", |field| &field.name));
        let [Some(a), Some(b)] = found else {
            let is_needed = matches!(found, [None, Some(added)] if added.used != Some(false));
            diff.maybe(
                path,
                Impact::breaking_if(is_needed),
                found.map(|field| field.map(|field| format!("{} at {}", layout(field), field.offset))),
            );
            continue;
        };
        diff.value(format_args!("{path}.name"), Visible, [&a.name, &b.name]);
        if a.offset.wrapping_sub(from) != b.offset.wrapping_sub(to) || starts == [0, 0] {
            diff.value(format_args!("{path}.offset"), Breaking, [a.offset, b.offset]);
        }
        diff.value(format_args!("{path}.type"), Breaking, [a, b].map(layout));
        diff.maybe(
            format_args!("{path}.stride"),
            Breaking,
            [a.stride, b.stride].map(|stride| stride.filter(|_| a.dimensions == b.dimensions)),
        );
        fields(diff, &path, [&a.fields, &b.fields], [a.offset, b.offset]);
    }
}
