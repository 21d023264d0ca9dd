//! The rows of the signature parts: compared with an entry's elements, or standing in for them.

use crate::{
    base::{
        DiagnosticKind,
        d3d::{ComponentType, MinPrecision, ShaderKind, SignatureKind, component_letters},
    },
    format::container::{Container, Part, PartName, RowComponentType, SignatureRow},
    model::{Element, Entry, Format, Shader},
};

/// The signature parts that a container has, with the signature that each lists.
fn parts<'c, 'a>(
    container: &'c Container<'a>,
    stage: ShaderKind,
) -> impl Iterator<Item = (SignatureKind, &'c Part<'a>)> {
    let names: [(_, &[_]); 3] = [
        (SignatureKind::Input, &[PartName::ISG1, PartName::ISGN]),
        (SignatureKind::Output, &[PartName::OSG1, PartName::OSG5, PartName::OSGN]),
        (SignatureKind::third(stage), &[PartName::PSG1, PartName::PCSG]),
    ];
    names
        .into_iter()
        .filter_map(|(kind, names)| Some((kind, names.iter().find_map(|&name| container.find_part(name))?)))
}

/// Makes an element of each row. Returns whether any signature part could be read.
pub(super) fn fill(shader: &mut Shader, container: &Container<'_>, entry: &mut Entry) -> bool {
    let mut found = false;
    for (kind, part) in parts(container, entry.stage) {
        let Some(rows) = shader.salvage(part, part.signature()) else { continue };
        // Before validator 1.5, DXC left the second mask empty.
        let is_read = (shader.format != Format::Dxil).then(|| entry.reads(kind));
        *entry.signature_mut(kind) = rows.iter().zip(0..).map(|(row, id)| element(part, row, id, is_read)).collect();
        found = true;
    }
    found
}

fn element(part: &Part<'_>, row: &SignatureRow<'_>, id: u32, is_read: Option<bool>) -> Element {
    let mask = row.mask & 15;
    let column = if mask == 0 { 0 } else { mask.trailing_zeros() };
    let columns = u8::BITS - (mask >> column).leading_zeros();
    let component_type = row.dxil_component_type();
    Element {
        id,
        semantic: row.semantic.to_string(),
        indices: vec![row.index],
        stream: row.stream,
        register: row.register,
        column: row.register.map(|_| column),
        rows: 1,
        columns,
        system_value: row.meaning().into(),
        used_mask: is_read.map(|is_read| (mask & if is_read { row.second_mask } else { !row.second_mask }) >> column),
        component_type,
        min_precision: row.min_precision,
        type_name: component_type.hlsl(columns, row.min_precision == MinPrecision::DEFAULT),
        part: Some(part.name.to_string()),
        offset: Some(row.offset),
        ..Element::default()
    }
}

/// Finds each element's rows, and warns where they say something else. The element's own facts stand.
pub(super) fn join(shader: &mut Shader, container: &Container<'_>, entry: &mut Entry) {
    for (kind, part) in parts(container, entry.stage) {
        let Some(mut rows) = shader.salvage(part, part.signature()) else { continue };
        for element in entry.signature_mut(kind) {
            if let Some((offset, difference)) = claim_rows(element, part, &mut rows) {
                shader.warn(DiagnosticKind::SIGNATURE_DIFFERS, part, offset, difference);
            }
        }
        for row in rows {
            let message = format!("{}{} is listed here, but not in the program's metadata", row.semantic, row.index);
            shader.warn(DiagnosticKind::SIGNATURE_DIFFERS, part, row.offset, message);
        }
    }
}

/// Takes an element's rows out of `rows`. Returns the first difference, and where it lies.
fn claim_rows(element: &mut Element, part: &Part<'_>, rows: &mut Vec<SignatureRow<'_>>) -> Option<(usize, String)> {
    let mut first = None;
    for (&index, number) in element.indices.iter().zip(0..) {
        let found = rows.iter().position(|row| {
            (row.index, row.stream) == (index, element.stream) && row.semantic.eq_ignore_ascii_case(&element.semantic)
        });
        let difference = match found.map(|position| rows.remove(position)) {
            Some(row) => {
                if element.offset.is_none() {
                    (element.part, element.offset) = (Some(part.name.to_string()), Some(row.offset));
                    if row.min_precision != MinPrecision::DEFAULT {
                        element.min_precision = row.min_precision;
                    }
                }
                compare(element, number, &row).map(|(here, there)| {
                    (row.offset, format!("has {here} here, but {there} in the program's metadata"))
                })
            }
            // An element without a register need not be listed.
            None => element.register.map(|_| (part.offset, "is in the program's metadata, but not listed here".into())),
        };
        first = first.or_else(|| difference.map(|(at, text)| (at, format!("{}{index} {text}", element.semantic))));
    }
    first
}

/// What a row says, and what its element says instead.
fn compare(element: &Element, number: u32, row: &SignatureRow<'_>) -> Option<(String, String)> {
    let register = element.register.map(|first| first.saturating_add(number));
    let mask = element.in_register(element.own_mask());
    // Rows know neither `bool` nor normalised types, and older ones do not know 16-bit types.
    let component_type = match element.component_type.split_norm().0 {
        ComponentType::BOOL => ComponentType::U32,
        plain => plain,
    };
    if row.register != register {
        let words = |register: Option<u32>| register.map_or("no register".into(), |at| format!("register {at}"));
        Some((words(row.register), words(register)))
    } else if register.is_some() && row.mask != mask {
        let words = |mask| format!("components {}", component_letters(mask));
        Some((words(row.mask), words(mask)))
    } else if row.component_type != RowComponentType::UNKNOWN && row.dxil_component_type() != component_type {
        Some((format!("type {}", row.dxil_component_type()), format!("type {component_type}")))
    } else {
        None
    }
}
