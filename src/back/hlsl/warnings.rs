//! Where a shader that is built from the text will have another interface, and HLSL cannot prevent it.
//!
//! Each message is also a comment in the text, so it has names only as identifiers.

use super::names::identifier;
use crate::{
    base::{
        Diagnostic, DiagnosticKind,
        d3d::{ShaderKind, SystemValue},
    },
    model::{Binding, Element, Format, Shader},
};

fn warning(message: String) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::NOT_KEPT, message, None)
}

/// The first element that DXC would put into an earlier row, which has room and its interpolation.
fn stray(elements: &[Element]) -> Option<&Element> {
    let is_plain = |element: &&Element| element.system_value == SystemValue::NONE && element.rows == 1;
    elements.iter().filter(is_plain).filter(|element| element.column == Some(0)).find(|element| {
        (0..element.register.unwrap_or(0).min(32)).any(|row| {
            let is_there =
                |other: &&Element| other.stream == element.stream && (0..4).any(|at| other.holds(4 * row + at));
            let kind = |it: &Element| (it.system_value, it.interpolation, it.component_type.bits());
            let mut held = elements.iter().filter(is_there).peekable();
            held.peek().is_some()
                && held.clone().all(|other| kind(other) == kind(element))
                && held.map(|other| other.columns.min(4)).sum::<u32>().saturating_add(element.columns) <= 4
        })
    })
}

/// Other producers of DXIL may give each element a row.
pub fn of_signatures(shader: &Shader) -> Vec<Diagnostic> {
    let entries = shader.entries.iter().filter(|_| shader.format == Format::Dxil);
    let packed = entries.flat_map(|entry| {
        [(ShaderKind::VERTEX, &entry.inputs), (ShaderKind::PIXEL, &entry.outputs)]
            .into_iter()
            .filter(|side| side.0 != entry.stage && side.1.len() <= 128)
    });
    let moved = packed.filter_map(|side| stray(side.1)).map(|element| {
        let label = identifier(&element.label());
        warning(format!(
            "DXC will pack {label} into an earlier row, so rebuild the stages on both sides of this signature"
        ))
    });
    moved.collect()
}

pub fn of_unused(binding: &Binding) -> Diagnostic {
    warning(format!("nothing uses {}, so the compiler may leave it out of the bindings", identifier(&binding.label())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::d3d::Interpolation;

    #[test]
    fn an_element_strays_if_an_earlier_row_of_its_kind_has_room() {
        let at = |row, columns, interpolation| Element {
            register: Some(row),
            column: Some(0),
            rows: 1,
            columns,
            interpolation,
            ..Element::default()
        };
        let [linear, flat] = [Interpolation::LINEAR, Interpolation::CONSTANT];
        let row = |last| stray(&[at(0, 2, linear), at(1, 4, linear), last]).and_then(|element| element.register);
        assert_eq!([at(2, 2, linear), at(2, 3, linear), at(2, 1, flat)].map(row), [Some(2), None, None]);
    }
}
