//! The operand that a register in a listing belongs to.

use crate::front::Code;

/// What follows the name in an operand: its indices in their brackets, and its components.
pub fn rest_of_operand(code: &Code, line: usize, span: usize) -> (String, u8) {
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

/// The indices of a row that a span names, such as `[5]` for `cb0[5]`, unless one is computed.
pub fn fixed_row(code: &Code, line: usize, span: usize) -> Option<String> {
    let is_fixed = |indices: &String| indices.chars().all(|letter| matches!(letter, '[' | ']' | '0'..='9'));
    Some(rest_of_operand(code, line, span).0).filter(|indices| !indices.is_empty() && is_fixed(indices))
}
