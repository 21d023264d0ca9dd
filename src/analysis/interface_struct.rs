//! Writes signature elements as the HLSL struct that packs like them.

use crate::{
    base::d3d::{ComponentType, Interpolation, SystemValue},
    model::Element,
};

/// Such as `float3` or `float4[2]`.
pub(super) fn type_of(element: &Element) -> String {
    element.type_name.clone() + &length(element)
}

fn length(element: &Element) -> String {
    if element.rows > 1 { format!("[{}]", element.rows) } else { String::new() }
}

fn is_float(element: &Element) -> bool {
    matches!(element.component_type, ComponentType::F16 | ComponentType::F32)
}

/// The interpolation that keeps each output in its place, given the input that reads it.
///
/// Only elements of one mode share a register, and FXC does not record the modes of outputs.
pub(super) fn modes<'a>(outputs: &[&Element], reader: impl Fn(&Element) -> Option<&'a Element>) -> Vec<Interpolation> {
    let stated = |element: &Element| Some(element.interpolation).filter(|&mode| mode != Interpolation::UNDEFINED);
    let mut modes: Vec<Interpolation> = Vec::new();
    for output in outputs {
        let mates = || outputs.iter().filter(|other| other.register == output.register);
        let read = |element: &Element| stated(reader(element)?);
        // Alone in its register, it can keep the mode that its reader asks for.
        let known = read(output).filter(|_| mates().count() == 1).or(stated(output));
        let known = known.or_else(|| mates().any(|mate| !is_float(mate)).then_some(Interpolation::CONSTANT));
        let has_room = |(earlier, mode): (&&Element, &Interpolation)| {
            let row = outputs.iter().take(modes.len()).filter(|other| other.register == earlier.register);
            *mode == Interpolation::LINEAR
                && earlier.system_value == SystemValue::NONE
                && row.map(|other| other.columns.min(4)).sum::<u32>() + output.columns.min(4) <= 4
                && earlier.register != output.register
        };
        let stands_apart =
            output.rows == 1 && output.system_value == SystemValue::NONE && outputs.iter().zip(&modes).any(has_room);
        let earlier_mate =
            outputs.iter().zip(&modes).find(|mate| mate.0.register == output.register).map(|mate| *mate.1);
        let guess = if stands_apart { Interpolation::CONSTANT } else { Interpolation::LINEAR };
        modes.push(known.or(earlier_mate).or_else(|| mates().find_map(|mate| read(mate))).unwrap_or(guess));
    }
    modes
}

/// A name from a file, with nothing in it that would end an identifier.
fn identifier(name: &str) -> String {
    name.chars().take(128).map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect()
}

pub(super) fn write(name: &str, members: &[(&Element, Interpolation)]) -> String {
    let mut text = format!("struct {name} {{\n");
    for &(element, mode) in members {
        let first = Element {
            semantic: identifier(&element.semantic),
            indices: element.indices.iter().take(1).copied().collect(),
            system_value: element.system_value,
            ..Element::default()
        };
        let semantic = first.label();
        let mut member = semantic.to_ascii_lowercase().trim_start_matches("sv_").to_owned();
        if ["float", "half", "int", "uint", "bool", "double", "dword"]
            .contains(&member.trim_end_matches(|letter: char| letter.is_ascii_digit()))
        {
            member.push('_');
        }
        let is_implied = [Interpolation::UNDEFINED, Interpolation::LINEAR].contains(&mode)
            || (element.system_value == SystemValue::POSITION && mode == Interpolation::NO_PERSPECTIVE);
        let modifier = if is_implied { String::new() } else { format!("{mode} ") };
        text +=
            &format!("    {modifier}{} {member}{} : {semantic};\n", identifier(&element.type_name), length(element));
    }
    text + "};\n"
}
