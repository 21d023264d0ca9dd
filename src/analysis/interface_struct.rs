//! Writes signature elements as the HLSL struct that packs like them.

use std::ops::Range;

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

pub(super) fn stated(element: &Element) -> Option<Interpolation> {
    Some(element.interpolation).filter(|&mode| mode != Interpolation::UNDEFINED)
}

fn registers(element: &Element) -> Range<u32> {
    element.register.map_or(0..0, |first| first..first.saturating_add(element.rows.min(32)))
}

fn are_mates(a: &Element, b: &Element) -> bool {
    registers(a).start < registers(b).end && registers(b).start < registers(a).end
}

/// The most components that are free in one of an element's registers.
fn room(all: &[Element], element: &Element) -> u32 {
    let taken = |register| all.iter().filter(move |other| registers(other).contains(&register));
    let free = |register| taken(register).fold(4u32, |free, other| free.saturating_sub(other.columns));
    registers(element).map(free).max().filter(|_| element.system_value == SystemValue::NONE).unwrap_or(0)
}

/// FXC stores an array as an element for each row. Rows that would otherwise move to an earlier register are joined.
fn with_arrays(outputs: &[Element], read: &dyn Fn(&Element) -> Option<Interpolation>) -> Vec<Element> {
    let mode = |row: &Element| {
        let mut mates = outputs.iter().filter(|mate| are_mates(row, mate));
        mates.find_map(|mate| if is_float(mate) { read(mate) } else { Some(Interpolation::CONSTANT) })
    };
    let most_room = |before| {
        outputs.iter().filter(|other| other.register < before).map(|other| room(outputs, other)).max().unwrap_or(0)
    };
    let mut rest: Vec<&Element> = outputs.iter().collect();
    let mut joined = Vec::new();
    while let Some(&first) = rest.first() {
        let (mut array, mut known) = (first.clone(), mode(first));
        while let Some(row) = rest.iter().find(|row| {
            (row.register, row.column, first.column) == (Some(registers(&array).end), Some(0), Some(0))
                && (stated(row), row.system_value, &row.type_name) == (None, SystemValue::NONE, &first.type_name)
                && row.semantic == first.semantic
                && row.indices.first().map(|index| index.wrapping_sub(1)) == array.indices.last().copied()
                && known.zip(mode(row)).is_none_or(|(a, b)| a == b)
        }) && (1..32).contains(&array.rows)
            && row.rows > 0
        {
            known = known.or(mode(row));
            array.rows = array.rows.saturating_add(row.rows);
            array.indices.extend(row.indices.iter().take(32));
        }
        let is_array = array.rows > first.rows && most_room(registers(&array).last()) >= first.columns;
        rest.remove(0);
        rest.retain(|row| !(is_array && row.column == Some(0) && are_mates(row, &array)));
        joined.push(if is_array { array } else { first.clone() });
    }
    joined
}

/// The outputs as members of a struct, each with an interpolation that keeps it in its place.
///
/// Only elements of one mode share a register, and FXC does not record the modes of outputs. The mode that the next
/// stage asks for, which `read` gives, is taken wherever it moves nothing.
pub(super) fn members(outputs: &[Element], read: &dyn Fn(&Element) -> Option<Interpolation>) -> Vec<Element> {
    use Interpolation as Mode;
    let mut all = with_arrays(outputs, read);
    let rooms: Vec<u32> = all.iter().map(|element| room(&all, element)).collect();
    let is_dxil = outputs.iter().any(|output| stated(output).is_some());
    // FXC starts each array in a new register, and gives any other element the lowest free column.
    let moves = |(a, _): (&Element, &u32), (b, room): (&Element, &u32)| {
        (is_dxil || a.rows == 1 && a.column.is_none_or(|column| column == 0 || 4 - room <= column))
            && (a.system_value == SystemValue::NONE || !is_float(a))
            && a.register > b.register
            && a.columns <= *room
    };
    let guesses = [Mode::LINEAR, Mode::CONSTANT, Mode::CENTROID, Mode::NO_PERSPECTIVE];
    // Integers have no choice, then comes what is asked for, and last what is left.
    for round in 0..3 {
        for index in 0..all.len() {
            let Some(element) = all.get(index) else { break };
            let head = all.iter().find(|head| are_mates(head, element)).unwrap_or(element);
            let is_mate: Vec<bool> = all.iter().map(|it| std::ptr::eq(it, element) || are_mates(it, head)).collect();
            let side = |wanted| all.iter().zip(&rooms).zip(&is_mate).filter(move |it| *it.1 == wanted).map(|it| it.0);
            let stays = |mode: &Mode| {
                let mut alike = side(false).filter(|other| other.0.interpolation == *mode);
                !alike.any(|other| side(true).any(|own| moves(own, other) || moves(other, own)))
            };
            let is_open = stated(element).is_none();
            let mode = match round {
                0 => Some(Mode::CONSTANT).filter(|_| is_open && !is_float(element)),
                1 => read(element).filter(|mode| (is_open || side(true).count() == 1) && stays(mode)),
                _ => guesses.into_iter().find(|mode| is_open && stays(mode)),
            };
            let Some(mode) = mode else { continue };
            all.iter_mut().zip(is_mate).filter(|it| it.1).for_each(|it| it.0.interpolation = mode);
        }
    }
    all
}

/// A name from a file, with nothing in it that would end an identifier.
fn identifier(name: &str) -> String {
    name.chars().take(128).map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect()
}

pub(super) fn write(name: &str, members: &[Element]) -> String {
    let mut text = format!("struct {name} {{\n");
    for element in members {
        let mode = element.interpolation;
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
