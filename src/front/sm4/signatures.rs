//! Turns an element for each stored row into Shader Model 6's elements.

use crate::{
    base::d3d::{Interpolation, ShaderKind, SignatureKind, SystemValue},
    format::sm4::{Instruction, Opcode as Op, OperandKind},
    model::{Element, Entry},
};

/// Marks each element with its interpolation and its index range, then joins the rows that are one array.
pub(super) fn normalise(entry: &mut Entry, declarations: &[Instruction]) {
    let (mut written, mut stream) = (SignatureKind::Output, 0);
    // The signature, stream, registers and components of each index range.
    let mut ranges = Vec::new();
    for declaration in declarations {
        let operand = declaration.operands.first();
        let register = operand.and_then(|operand| operand.indices.last()).map_or(0, |index| index.offset as u32);
        let mask = operand.map_or(0, |operand| operand.components.mask());
        match (declaration.opcode, operand.map(|operand| operand.kind)) {
            (Op::HS_FORK_PHASE | Op::HS_JOIN_PHASE, _) => written = SignatureKind::PatchConstant,
            (Op::DCL_STREAM, _) => stream = register,
            (Op::DCL_INPUT_PS | Op::DCL_INPUT_PS_SGV | Op::DCL_INPUT_PS_SIV, _) => {
                // A register has one mode, so it holds for the elements that are not declared too.
                let elements = entry.inputs.iter_mut().filter(|element| element.register == Some(register));
                elements.for_each(|element| element.interpolation = Interpolation(declaration.bits(11, 4).max(1)));
            }
            (Op::DCL_INDEXRANGE, Some(kind)) if ranges.len() < 256 => {
                let (signature, stream) = match kind {
                    OperandKind::OUTPUT => (written, stream),
                    OperandKind::OUTPUT_CONTROL_POINT => (SignatureKind::Output, 0),
                    OperandKind::PATCH_CONSTANT => (SignatureKind::PatchConstant, 0),
                    _ => (SignatureKind::Input, 0),
                };
                ranges.push((signature, stream, register..register.saturating_add(declaration.word(0)), mask));
            }
            _ => {}
        }
    }
    for kind in SignatureKind::ALL {
        let in_range = |element: &Element, register: Option<u32>| {
            let holds =
                |found: Option<u32>, range: &std::ops::Range<u32>| found.is_some_and(|found| range.contains(&found));
            let mut own = ranges.iter().filter(|range| (range.0, range.1) == (kind, element.stream));
            own.find(|range| {
                holds(element.register, &range.2) && holds(register, &range.2) && element.in_register(15) & range.3 != 0
            })
            .map(|range| range.3)
        };
        let is_pixel_input = entry.stage == ShaderKind::PIXEL && kind == SignatureKind::Input;
        let mut elements: Vec<Element> = Vec::new();
        for mut row in std::mem::take(entry.signature_mut(kind)) {
            let shift = row.column.unwrap_or(0);
            row.dynamic_mask = in_range(&row, row.register).map_or(0, |mask| mask >> shift & row.own_mask());
            if is_pixel_input && row.register.is_none() {
                row.interpolation = Interpolation::CONSTANT;
            }
            let is_factor = matches!(row.system_value, SystemValue::TESS_FACTOR | SystemValue::INSIDE_TESS_FACTOR);
            let last_register = row.register.and_then(|register| register.checked_sub(1));
            let array = elements
                .iter_mut()
                .find(|array| follows(array, &row) && (is_factor || in_range(&row, last_register).is_some()));
            match array {
                Some(array) => {
                    if let (Some(all), Some(own)) = (array.used_mask, row.used_mask)
                        && (all != own || array.row_masks.is_some())
                    {
                        array.row_masks.get_or_insert_with(|| vec![all; array.indices.len()]).push(own);
                    }
                    array.rows += 1;
                    array.indices.extend(row.indices);
                    array.used_mask = array.used_mask.zip(row.used_mask).map(|(a, b)| a | b);
                    array.interpolation = array.interpolation.max(row.interpolation);
                }
                None => elements.push(Element { id: elements.len() as u32, ..row }),
            }
        }
        *entry.signature_mut(kind) = elements;
    }
}

/// Whether a row could be the next of an array.
fn follows(array: &Element, row: &Element) -> bool {
    let shape = |found: &Element| (found.stream, found.column, found.columns, found.component_type, found.system_value);
    let next = array.register.and_then(|first| first.checked_add(array.rows));
    next.is_some()
        && next == row.register
        && shape(array) == shape(row)
        && array.semantic.eq_ignore_ascii_case(&row.semantic)
}
