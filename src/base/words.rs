//! Small turns of English, and the order in which people expect names.

use std::cmp::Ordering;

/// A number with its noun, such as `1 input` or `12 inputs`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

/// The shortest text that reads back as `value`, such as `64`, `0.1` or `1e-7`.
///
/// The views use this rather than `Display`, whose code is 3% of the lean build.
pub fn float(value: f32) -> String {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format(value);
    text.strip_suffix(".0").unwrap_or(text).to_owned()
}

/// A name from a report as the start of a sentence: `closest-hit` gives `Closest hit`.
pub fn capitalized(name: &str) -> String {
    let mut text = name.replace('-', " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// Orders text as people do: without regard to case, and `t2` before `t10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
    }
    let key = |piece: &[u8]| match piece {
        [b'0'..=b'9', ..] => (b'0', piece.len()),
        _ => (piece.first().map_or(0, u8::to_ascii_lowercase), 0),
    };
    let compare =
        |(a, b): (&[u8], &[u8])| key(a).cmp(&key(b)).then(if key(a).1 > 0 { a.cmp(b) } else { Ordering::Equal });
    let difference = pieces(left).zip(pieces(right)).map(compare).find(|order| order.is_ne());
    difference.unwrap_or(left.len().cmp(&right.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_as_short_as_it_can_be() {
        let texts = [64.0, -0.0, 0.1, 1e-7, 100.0, f32::MAX, f32::INFINITY, f32::NAN].map(float);
        assert_eq!(texts, ["64", "-0", "0.1", "1e-7", "100", "3.4028235e38", "inf", "NaN"]);
    }

    #[test]
    fn numbers_in_text_sort_by_value() {
        let mut names = ["t10", "T2", "s1", "t2…t5", "t"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["s1", "t", "T2", "t2…t5", "t10"]);
    }
}
