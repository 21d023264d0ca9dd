//! A resource's type as HLSL spells it.
//!
//! The resource's record gives the template's name and `unorm` or `snorm`. The name of its variable's type gives the
//! arguments, as Clang printed them. Older compilers store no arguments; then the type's first field stands in.

use crate::{
    base::{
        Result,
        d3d::{ComponentType, ResourceClass, ResourceKind, ResourceType, SamplerKind},
    },
    format::{
        bitcode::{Type, TypeId},
        dxil::Tree,
    },
};

/// What the type of a resource's variable tells.
#[derive(Default)]
pub(super) struct Variable {
    /// The name of the type, as stored.
    pub name: Option<String>,
    /// The name of its first field's type, if that is a struct.
    pub element: Option<String>,
    /// The length of its first field, if that is a vector or a scalar.
    pub columns: Option<u32>,
}

impl Variable {
    pub fn read(tree: &Tree<'_>, id: TypeId) -> Result<Self> {
        let module = tree.module;
        let name = |ty| match ty {
            Some(Type::Struct { name: Some(name), .. }) if !name.is_empty() => tree.text(name).map(Some),
            _ => Ok(None),
        };
        let (_, id) = module.peel_arrays(id)?;
        let first = module.fields(id).next().and_then(|field| module.ty(field));
        let columns = match first {
            Some(Type::Vector(length, _)) => Some(length),
            Some(Type::Half | Type::Float | Type::Double | Type::Integer(_)) => Some(1),
            _ => None,
        };
        Ok(Self { name: name(module.ty(id))?, element: name(first)?, columns })
    }
}

/// The HLSL type of one resource.
pub(super) fn of(resource: &ResourceType, variable: &Variable, native_16_bit: bool) -> String {
    let stored = variable.name.as_deref().map_or("", undecorated);
    let access = match resource.class {
        ResourceClass::Uav if resource.rasterizer_ordered => "RasterizerOrdered",
        ResourceClass::Uav => "RW",
        _ => "",
    };
    let (access, template) = match resource.kind {
        ResourceKind::CBUFFER => return "cbuffer".into(),
        ResourceKind::TBUFFER => return "tbuffer".into(),
        ResourceKind::SAMPLER if resource.sampler_kind == Some(SamplerKind::COMPARISON) => {
            return "SamplerComparisonState".into();
        }
        ResourceKind::SAMPLER => return "SamplerState".into(),
        ResourceKind::ACCELERATION_STRUCTURE => return "RaytracingAccelerationStructure".into(),
        ResourceKind::RAW_BUFFER => return [access, "ByteAddressBuffer"].concat(),
        kind @ (ResourceKind::FEEDBACK_TEXTURE_2D | ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY) => {
            return resource.feedback.map_or_else(|| kind.to_string(), |feedback| format!("{kind}<{feedback}>"));
        }
        ResourceKind::STRUCTURED_BUFFER => {
            let queue = ["Append", "Consume"].into_iter().find(|word| stored.starts_with(word));
            (queue.unwrap_or(access), "StructuredBuffer")
        }
        ResourceKind::TYPED_BUFFER => (access, "Buffer"),
        kind => match kind.name() {
            Some(name) => (access, name),
            None => return kind.to_string(),
        },
    };
    let norm = resource.element_type.map_or("", |component| component.split_norm().1);
    let arguments = match stored.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>')) {
        // A sample count of 0 is the default, which authors leave out.
        Some(arguments) => tidy(arguments.trim_end().trim_end_matches(", 0")),
        None => match (resource.element_type, variable.columns, &variable.element) {
            (Some(component), Some(columns), _) if component != ComponentType::INVALID => {
                let element = component.split_norm().0.hlsl(columns, native_16_bit);
                resource.sample_count.map(|count| format!("{element}, {count}")).unwrap_or(element)
            }
            (.., Some(element)) => tidy(undecorated(element)),
            _ => return [access, template].concat(),
        },
    };
    [access, template, "<", if arguments.starts_with(norm) { "" } else { norm }, &arguments, ">"].concat()
}

/// A struct's name without the prefixes that DXC adds, and the number by which LLVM keeps names apart.
pub(super) fn undecorated(mut name: &str) -> &str {
    for prefix in ["hostlayout.", "dx.alignment.legacy.", "class.", "struct."] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    name.split_once('.').map_or(name, |(plain, _)| plain)
}

/// Respells Clang's types: `vector<unsigned int, 2>` gives `uint2`, and `matrix<float, 3, 4>` gives `float3x4`.
pub(super) fn tidy(mut rest: &str) -> String {
    let mut out = String::with_capacity(rest.len());
    while !rest.is_empty() {
        if let Some(after) = shorthand(rest, &mut out) {
            rest = after;
            continue;
        }
        let (word, after) = rest.split_at(rest.find(['<', '>', ',']).unwrap_or(rest.len()));
        let (mark, after) = after.split_at(after.len().min(1));
        out.extend([scalar(word.trim()), if mark == "," { ", " } else { mark }]);
        rest = after.trim_start();
    }
    out
}

/// The template arguments that a name ends in: `Ring<Pair<uint, int>, 2>` gives `Pair<uint, int>` and `2`.
pub(super) fn spelled_arguments(name: &str) -> Vec<&str> {
    let (mut arguments, mut depth, mut start) = (Vec::new(), 0usize, 0);
    for (at, mark) in name.match_indices(['<', '>', ',']) {
        match (mark, depth) {
            ("<", 0) => (arguments, start) = (Vec::new(), at + 1),
            ("," | ">", 1) => arguments.extend(name.get(std::mem::replace(&mut start, at + 1)..at).map(str::trim)),
            _ => {}
        }
        depth = (depth + usize::from(mark == "<")).saturating_sub(usize::from(mark == ">"));
    }
    arguments
}

/// Writes the vector or matrix that `text` starts with, if HLSL has a short name for it. Returns what follows.
fn shorthand<'t>(text: &'t str, out: &mut String) -> Option<&'t str> {
    let inside = text.strip_prefix("vector<").or_else(|| text.strip_prefix("matrix<"))?;
    let (inside, after) = inside.split_at(inside.find(['<', '>'])?);
    let after = after.strip_prefix('>')?;
    let (component, sizes) = inside.split_once(", ")?;
    let (rows, by, columns) = sizes.split_once(", ").map_or((sizes, "", "1"), |(rows, columns)| (rows, "x", columns));
    [rows, columns].iter().all(|size| matches!(*size, "1" | "2" | "3" | "4")).then(|| {
        out.extend([scalar(component), rows, by, if by.is_empty() { "" } else { columns }]);
        after
    })
}

fn scalar(name: &str) -> &str {
    match name {
        "unsigned int" | "unsigned" => "uint",
        "short" => "int16_t",
        "unsigned short" => "uint16_t",
        "long long" | "long" => "int64_t",
        "unsigned long long" | "unsigned long" => "uint64_t",
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn template_arguments_keep_their_sign() {
        let name = tidy("Outer<int>::Ring<unsigned int, Pair<vector<unsigned int, 2>, int>, 3>");
        assert_eq!(spelled_arguments(&name), ["uint", "Pair<uint2, int>", "3"]);
    }
}
