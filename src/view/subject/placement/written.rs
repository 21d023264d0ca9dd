//! Declarations written from a layout, for where there is no source to take them from.

use std::{collections::HashSet, fmt::Write};

use crate::{
    analysis::layout::declared_type,
    base::d3d::{Interpolation, SystemValue},
    model::{
        Element, Field, Opening,
        ir::Scalar,
        packing::buffer::{is_base, is_nameless},
    },
};

/// A name without its namespaces, and with nothing that HLSL refuses.
pub fn identifier(name: &str) -> String {
    let own = if name.contains('<') { name } else { name.rsplit("::").next().unwrap_or(name) };
    let own = own.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if own.starts_with(|first: char| !first.is_ascii_digit()) { own } else { format!("_{own}") }
}

/// A line for each field. With `is_source`, the types that they name exist already.
pub fn members(fields: &[Field], indent: &str, is_source: bool) -> String {
    let mut code = String::new();
    for (at, field) in fields.iter().enumerate() {
        let lengths = String::from_iter(field.dimensions.iter().map(|length| format!("[{length}]")));
        let ty = match field.shape {
            Some(_) => declared_type(field).split('[').next().unwrap_or_default().into(),
            None if is_nameless(field) => {
                format!("struct {{\n{}{indent}}}", members(&field.fields, &format!("{indent}    "), is_source))
            }
            None if is_source => field.type_name.clone(),
            None => identifier(&field.type_name),
        };
        let Some(last) = field.bit_fields.last() else {
            let name = if field.name.is_empty() { format!("unnamed{at}") } else { identifier(&field.name) };
            let _ = writeln!(code, "{indent}{ty} {name}{lengths};");
            continue;
        };
        for bits in &field.bit_fields {
            let name = if bits.name.is_empty() { String::new() } else { identifier(&bits.name) + " " };
            let _ = writeln!(code, "{indent}{ty} {name}: {};", bits.width);
        }
        // The next bit-fields have an integer of their own.
        let rest = field.size.saturating_mul(8).saturating_sub(last.bit.saturating_add(last.width));
        if rest > 0 && fields.get(at + 1).is_some_and(|next| !next.bit_fields.is_empty()) {
            let _ = writeln!(code, "{indent}{ty} : {rest};");
        }
    }
    code
}

pub fn record(name: &str, fields: &[Field], is_source: bool) -> String {
    let (bases, own) = fields.split_at(fields.iter().take_while(|own| is_base(own)).count());
    let bases = Vec::from_iter(bases.iter().map(|base| identifier(&base.type_name))).join(", ");
    let colon = if bases.is_empty() { "" } else { " : " };
    format!("struct {}{colon}{bases} {{\n{}}};\n", identifier(name), members(own, "    ", is_source))
}

/// Each struct with a name among some fields, once, and after those that it holds.
pub fn structs<'a>(fields: &'a [Field], all: &mut Vec<&'a Field>) {
    for field in fields.iter().filter(|field| field.shape.is_none()) {
        structs(&field.fields, all);
        if !is_nameless(field) && all.iter().all(|own| own.type_name != field.type_name) {
            all.push(field);
        }
    }
}

/// One flat struct of varyings. FXC sees an array in whatever has several rows.
pub fn varyings(elements: &[Element]) -> String {
    let (mut code, mut taken) = (String::from("struct Varyings {\n"), HashSet::new());
    for element in elements {
        let index = element.indices.first().copied().unwrap_or(0);
        let is_bare = index == 0 && !element.label().ends_with(|last: char| last.is_ascii_digit());
        let semantic = identifier(&element.semantic) + &if is_bare { String::new() } else { index.to_string() };
        let made = || semantic.to_lowercase().trim_start_matches("sv_").to_owned();
        let mut name = identifier(&element.member.clone().filter(|own| !own.is_empty()).unwrap_or_else(made));
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        let mode = match (element.interpolation, element.system_value) {
            _ if !Scalar::of(element.component_type).is_float() => Interpolation::UNDEFINED,
            (Interpolation::LINEAR, _) | (Interpolation::NO_PERSPECTIVE, SystemValue::POSITION) => {
                Interpolation::UNDEFINED
            }
            (mode, _) => mode,
        };
        let mode = if mode == Interpolation::UNDEFINED { String::new() } else { format!("{mode} ") };
        let ty = if element.system_value == SystemValue::IS_FRONT_FACE { "bool" } else { &element.type_name };
        let length = if element.opens == Some(Opening::Array) { format!("[{}]", element.rows) } else { String::new() };
        let _ = writeln!(code, "    {mode}{ty} {name}{length} : {semantic};");
    }
    code + "};\n"
}
