//! What a click on a register of Shader Model 1 to 5 lights up.

use super::highlight::{Highlight, instruction_at, instruction_from};
use crate::{
    base::{d3d::component_letters, listing::SpanKind, words::counted},
    front::Code,
};

/// What follows the name in an operand: its indices in their brackets, and its components.
fn rest_of_operand(code: &Code, line: usize, span: usize) -> (String, u8) {
    let rest = String::from_iter(code.listing.spans(line).skip(span + 1).map(|span| span.1));
    let mut depth = 0;
    let is_end = |letter: char| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth < 0 || depth == 0 && matches!(letter, '.' | ',' | ' ' | '|')
    };
    let (indices, rest) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
    let letters = rest.strip_prefix('.').unwrap_or_default().chars().map_while(|letter| "xyzw".find(letter));
    (indices.into(), Some(letters.fold(0, |mask, at| mask | 1 << at)).filter(|&mask| mask != 0).unwrap_or(15))
}

/// For a source, the writes that reach it. For a target, the reads that it reaches. `None` for other kinds of register.
pub fn flow(code: &Code, line: usize, span: usize, name: &str) -> Option<Highlight> {
    let (program, (_, mask)) = (&code.program, rest_of_operand(code, line, span));
    let (instruction, position) = (instruction_at(program, line)?, instruction_from(program, line));
    let earlier = code.listing.spans(line).take(span).filter(|found| *found == (SpanKind::Value, name)).count();
    let is_target = earlier < instruction.registers_written.iter().filter(|written| *written == name).count();
    let (mask, others) = if is_target {
        program.registers.reached(position, name, mask)
    } else {
        program.registers.reaching(position, name, mask)
    };
    let others = Vec::from_iter(others.into_iter().filter_map(|at| program.instructions.get(at)?.line.checked_sub(1)));
    let mut lines = [&others[..], &[line]].concat();
    lines.sort_unstable();
    lines.dedup();
    let note = match others.len() {
        count if is_target => format!("written here, {}", counted(count, "use")),
        0 => "no definition reaches it".into(),
        count => format!("reached by {}", counted(count, "definition")),
    };
    (mask != 0).then(|| Highlight {
        title: format!("{name}.{}", component_letters(mask)),
        note,
        first: lines.binary_search(&line).unwrap_or(0),
        lines,
        definitions: if is_target { vec![line] } else { others },
        word: Some(name.into()),
    })
}

/// The indices of a row that a span names, such as `[5]` for `cb0[5]`, unless one is computed.
pub fn fixed_row(code: &Code, line: usize, span: usize) -> Option<String> {
    let is_fixed = |indices: &String| indices.chars().all(|letter| matches!(letter, '[' | ']' | '0'..='9'));
    Some(rest_of_operand(code, line, span).0).filter(|indices| !indices.is_empty() && is_fixed(indices))
}
