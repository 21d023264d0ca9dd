//! Reads what `xxd`, `hexdump`, `od`, `certutil -encodehex` and hex editors print: a row of bytes on each line.

use super::{
    Blob,
    encoded::{FEWEST, group},
};
use crate::base::limits;

/// No tool puts more bytes on a line unless it is asked to.
const WIDEST: usize = 256;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// A line's offset, and the rest of it.
fn split(line: &str) -> (&str, &str) {
    let (offset, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (offset.trim_end_matches(':'), rest.trim_start())
}

/// The bytes of a row. A short one is padded up to its column of text, which may look like digits.
fn row(digits: &str, is_swapped: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    // `hexdump -x` has such gaps between all its words.
    let end = digits.find("    ").filter(|&gap| Some(gap) != digits.find(' ')).unwrap_or(digits.len());
    for word in digits.get(..end).unwrap_or(digits).split_whitespace().map_while(group) {
        if is_swapped { bytes.extend(word.rev()) } else { bytes.extend(word) }
    }
    bytes
}

/// Rows that start with their offsets, counted from zero in this radix.
fn with_offsets(text: &str, radix: u32, is_swapped: bool) -> Vec<u8> {
    let is_first = |offset: &str| (4..=16).contains(&offset.len()) && offset.bytes().all(|digit| digit == b'0');
    let most = text.len().saturating_mul(limits::EXPANSION.max as usize).saturating_add(64 << 10);
    let (mut bytes, mut last, mut width, mut is_repeated) = (Vec::new(), None::<usize>, WIDEST, false);
    for (offset, digits) in lines(text).map(split).skip_while(|line| !is_first(line.0)) {
        if offset == "*" {
            is_repeated = true;
            continue;
        }
        let Some(offset) = usize::from_str_radix(offset, radix).ok().filter(|&at| Some(at) > last && at < most) else {
            break;
        };
        match last {
            // A star stands for rows that repeat the one before.
            Some(last) if std::mem::take(&mut is_repeated) => {
                let repeated = bytes.split_off(last);
                bytes.extend(repeated.iter().cycle().take(offset - last));
            }
            Some(last) => width = offset - last,
            None => {}
        }
        if bytes.len() < offset {
            break;
        }
        bytes.truncate(offset);
        bytes.extend(row(digits, is_swapped).into_iter().take(width));
        last = Some(offset);
    }
    bytes
}

/// Rows of 16 bytes and their text, without offsets.
fn without_offsets(text: &str) -> Vec<u8> {
    let rows = lines(text).map(|line| line.split_once("   ").map(|(digits, _)| row(digits, false)).unwrap_or_default());
    rows.skip_while(|row| row.len() != 16).take_while(|row| !row.is_empty()).flatten().collect()
}

/// The bytes of the dump in a text. `hexdump` and `od` print words, whose bytes are swapped, and nothing says so.
pub(super) fn find(text: &str, is_swapped: bool) -> Option<Blob> {
    // In a wrong radix, the offsets soon stop matching the rows.
    let longest = [8, 10, 16].map(|radix| with_offsets(text, radix, is_swapped)).into_iter().max_by_key(Vec::len);
    let is_enough = |bytes: &Vec<u8>| bytes.len() >= FEWEST;
    let bytes = longest.filter(is_enough).or_else(|| (!is_swapped).then(|| without_offsets(text)).filter(is_enough))?;
    Some(Blob { name: None, bytes: Ok(bytes) })
}
