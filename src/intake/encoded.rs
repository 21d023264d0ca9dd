//! Finds base64 and hexadecimal in a text: pasted alone, wrapped over lines, or as a value in JSON or YAML.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use super::Blob;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// No shader has fewer bytes.
pub(super) const FEWEST: usize = 20;
/// A shorter piece of base64 is a word, or the end of a run.
const SHORTEST_LINE: usize = 16;

/// The key or variable that `before` ends with, as in `"name": "` or `name: |`.
fn key(before: &str) -> Option<String> {
    let before = before.get(before.ceil_char_boundary(before.len().saturating_sub(300))..)?;
    let before = before.trim_end_matches(|sign: char| sign.is_whitespace() || "\"'`|>-".contains(sign));
    let before = before
        .trim_end_matches("!!binary")
        .trim_end()
        .strip_suffix([':', '='])?
        .trim_end_matches([' ', '"', '\'', ']', '[']);
    let name = before.rsplit(|letter: char| !letter.is_alphanumeric() && !"_.-/".contains(letter)).next();
    name.filter(|name| !name.is_empty()).map(String::from)
}

/// JSON's ways to write a line break and the signs of base64.
pub(super) fn unescape(text: &str) -> String {
    let escapes = [
        ("\\n", "\n"),
        ("\\r", "\n"),
        ("\\/", "/"),
        ("\\u002B", "+"),
        ("\\u002b", "+"),
        ("\\u003d", "="),
        ("\\u003D", "="),
    ];
    escapes
        .iter()
        .fold(text.into(), |text: String, (from, to)| if text.contains(from) { text.replace(from, to) } else { text })
}

/// The runs of `is_digit` in a text, each with its offset.
fn pieces(text: &str, is_digit: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let offset = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    text.split(move |letter| !is_digit(letter))
        .filter(|piece| !piece.is_empty())
        .map(move |piece| (offset(piece), piece))
}

pub(super) fn base64(text: &str) -> impl Iterator<Item = Blob> {
    let mut pieces = pieces(text, |letter| letter.is_ascii_alphanumeric() || "+/-_".contains(letter))
        .filter(|piece| piece.1 != "+")
        .peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, mut last) = pieces.find(|piece| piece.1.len() >= SHORTEST_LINE)?;
            let (mut digits, mut end) = (last.to_owned(), start + last.len());
            // Lines and the pieces of a string are joined, unless the next starts a container of its own.
            while let Some((at, next)) = pieces.next_if(|&(at, next)| {
                let is_gap = text
                    .get(end..at)
                    .is_some_and(|gap| gap.chars().all(|sign| sign.is_whitespace() || "\"'+\\".contains(sign)));
                is_gap && last.len() >= SHORTEST_LINE && !next.starts_with("RFhCQ") && next != "-"
            }) {
                digits += next;
                (last, end) = (next, at + next.len());
            }
            digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
            if let Some(bytes) =
                BASE64.decode(digits.replace('-', "+").replace('_', "/")).ok().filter(|bytes| bytes.len() >= FEWEST)
            {
                return Some(Blob { name: key(text.get(..start)?), bytes: Ok(bytes) });
            }
        }
    })
}

/// The bytes of a group of hexadecimal digits, or `None` if it is anything else.
pub(super) fn group(word: &str) -> Option<impl DoubleEndedIterator<Item = u8>> {
    let digits = word.strip_prefix("0x").unwrap_or(word).as_bytes();
    let value = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    let (pairs, odd) = digits.as_chunks();
    (odd.is_empty() && digits.iter().all(u8::is_ascii_hexdigit))
        .then(|| pairs.iter().map(move |&[high, low]| value(high) << 4 | value(low)))
}

pub(super) fn hexadecimal(text: &str) -> impl Iterator<Item = Blob> {
    let mut pieces = pieces(text, |letter| letter.is_ascii_alphanumeric()).peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, first) = pieces.find(|piece| group(piece.1).is_some())?;
            // A debugger shows 32-bit words, with their bytes the other way round.
            let is_words = first == "43425844";
            let (mut bytes, mut next) = (Vec::new(), Some((start, first)));
            while let Some((end, digits)) = next.and_then(|(at, word)| Some((at + word.len(), group(word)?))) {
                if is_words {
                    bytes.extend(digits.rev())
                } else {
                    bytes.extend(digits)
                }
                next = pieces.next_if(|&(at, word)| {
                    let is_gap = text
                        .get(end..at)
                        .is_some_and(|gap| gap.chars().all(|sign| sign.is_whitespace() || "-:,\"+\\".contains(sign)));
                    is_gap && group(word).is_some() && !word.starts_with("44584243")
                });
            }
            if bytes.len() >= FEWEST {
                return Some(Blob { name: key(text.get(..start)?), bytes: Ok(bytes) });
            }
        }
    })
}
