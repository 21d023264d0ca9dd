//! Finds the arrays in source code: C, C++, C#, Rust and any language that writes numbers between commas.
//!
//! No declaration is parsed. Every long run of literals is an array, named after the statement that it is in.

use super::Blob;
use crate::base::Error;

/// No shader has fewer numbers.
const FEWEST: usize = 5;

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The value of an integer literal, with any suffix.
fn number(word: &str) -> Option<u32> {
    let (radix, rest) =
        word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")).map_or((10, word), |digits| (16, digits));
    let (digits, suffix) =
        rest.split_at(rest.find(|letter: char| !letter.is_digit(radix) && letter != '_').unwrap_or(rest.len()));
    let mut values = digits.chars().filter_map(|digit| digit.to_digit(radix));
    let value = values.try_fold(0_u32, |value, digit| value.checked_mul(radix)?.checked_add(digit));
    value.filter(|_| !digits.is_empty() && (suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i'])))
}

/// The bytes of the string or character that starts `text`, and the text after it. `None` if its line does not close it.
fn literal(text: &str) -> Option<(Vec<u8>, &str)> {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    let quote = *rest.split_off_first()?;
    let digits = |rest: &mut &[u8], radix: u32, most: usize| {
        let count = rest.iter().take(most).take_while(|&&digit| char::from(digit).is_digit(radix)).count();
        rest.split_off(..count)
            .into_iter()
            .flatten()
            .fold(0, |value, &digit| value * radix + char::from(digit).to_digit(radix).unwrap_or(0)) as u8
    };
    loop {
        let byte = match *rest.split_off_first()? {
            // An apostrophe in prose, or a lifetime, opens nothing.
            byte if byte == b'\n' || (quote == b'\'' && bytes.len() > 1) => return None,
            byte if byte == quote => return Some((bytes, text.get(text.len() - rest.len()..)?)),
            b'\\' if rest.first()?.is_ascii_digit() => digits(&mut rest, 8, 3),
            b'\\' => match *rest.split_off_first()? {
                b'x' => digits(&mut rest, 16, 2),
                b'\r' | b'\n' => {
                    rest = rest.trim_ascii_start();
                    continue;
                }
                letter => b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |at| at as u8 + 7),
            },
            byte => byte,
        };
        bytes.push(byte);
    }
}

/// The text after the `#else` or `#endif` that closes an `#if 0`, in which the compilers put their listing.
fn after_disabled(text: &str) -> Option<&str> {
    let (mut depth, mut end) = (0_usize, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        end += line.len();
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        depth += usize::from(directive.starts_with("if"));
        if directive.starts_with("endif") || (depth == 1 && directive.starts_with("el")) {
            depth = depth.saturating_sub(1);
            if depth == 0 {
                return text.get(end..);
            }
        }
    }
    None
}

#[derive(Default)]
struct Lexer {
    /// The run of literals so far, and whether a minus sign came last.
    values: Vec<u32>,
    is_negative: bool,
    /// The last word outside square brackets, and the one that the statement declares.
    last: String,
    declared: Option<String>,
    brackets: usize,
}

impl Lexer {
    /// Ends the run, and gives it if it is an array.
    fn finish(&mut self) -> Option<Blob> {
        if self.values.len() < FEWEST {
            self.values.clear();
            return None;
        }
        let values = std::mem::take(&mut self.values);
        let name =
            self.declared.take().or_else(|| Some(std::mem::take(&mut self.last))).filter(|name| !name.is_empty());
        let fits = |value: u32, bytes: usize| value >> (8 * bytes) == 0 || (value as i32) >> (8 * bytes - 1) == -1;
        let width = [1, 2].into_iter().find(|&bytes| values.iter().all(|&value| fits(value, bytes))).unwrap_or(4);
        let bytes = match values.iter().position(|&value| !fits(value, 1)) {
            Some(at) if values.starts_with(&b"DXBC".map(u32::from)) => {
                Err(Error::malformed(format!("number {} of the array does not fit in a byte", at + 1)))
            }
            _ => Ok(values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect()),
        };
        self.brackets = 0;
        Some(Blob { name, bytes })
    }

    /// Notes a word or a sign that is not part of a run. `rest` is what follows it.
    fn token(&mut self, token: &str, rest: &str) {
        match token {
            "[" => self.brackets += 1,
            "]" => self.brackets = self.brackets.saturating_sub(1),
            ";" | "}" if self.brackets == 0 => self.declared = None,
            "=" => self.declared = self.declared.take().or_else(|| Some(self.last.clone())),
            // Rust's `NAME: [u8; 4]`, and JSON's `"name": [`.
            ":" if rest.trim_start().starts_with(['[', '&']) => self.declared = Some(self.last.clone()),
            _ if self.brackets == 0 && token.bytes().all(is_word) => self.last = token.chars().take(256).collect(),
            _ => {}
        }
    }
}

/// Every array in a text, as bytes.
pub(super) fn find(mut text: &str) -> impl Iterator<Item = Blob> {
    let (mut lexer, mut has_endif, mut has_quotes) = (Lexer::default(), true, true);
    std::iter::from_fn(move || {
        loop {
            text =
                text.trim_start_matches(|sign: char| sign.is_whitespace() || matches!(sign, ',' | '\\' | '\u{feff}'));
            let line = || text.split(['\n', '\r']).next().unwrap_or_default();
            let Some(&first) = text.as_bytes().first() else { return lexer.finish() };
            let cast = || {
                text.strip_prefix('(')?
                    .split_at_checked(text.bytes().take(24).position(|byte| byte == b')')?)
                    .filter(|cast| cast.0.contains(['b', 'c', 'B', 't']))
            };
            let mut token = "";
            if text.starts_with("//") {
                text = text.get(line().len()..)?;
            } else if let Some(comment) = text.strip_prefix("/*") {
                text = comment.split_once("*/").unwrap_or_default().1;
            } else if first == b'#' && !text.starts_with("#define") {
                let is_disabled =
                    has_endif && line().trim_start_matches('#').split_whitespace().take(2).eq(["if", "0"]);
                let after = is_disabled.then(|| after_disabled(text)).flatten();
                has_endif &= after.is_some() || !is_disabled;
                text = after.or(text.get(line().len()..))?;
            } else if let Some((_, rest)) = cast() {
                text = rest;
            } else if let Some((bytes, rest)) =
                ((first == b'"' && has_quotes) || first == b'\'').then(|| literal(text)).flatten()
            {
                text = rest;
                if rest.trim_start().starts_with(':') {
                    lexer.last = String::from_utf8_lossy(&bytes).chars().take(256).collect();
                } else {
                    lexer.values.extend(bytes.into_iter().map(u32::from));
                }
            } else {
                // One quote that never closes is enough to tell that this is prose.
                has_quotes &= first != b'"';
                (token, text) =
                    text.split_at_checked(text.bytes().position(|byte| !is_word(byte)).unwrap_or(text.len()).max(1))?;
            }
            match number(token) {
                Some(value) => {
                    lexer.values.push(if std::mem::take(&mut lexer.is_negative) { value.wrapping_neg() } else { value })
                }
                None if token == "-" => lexer.is_negative = text.starts_with(|digit: char| digit.is_ascii_digit()),
                None if token.is_empty() => {}
                None => {
                    let array = lexer.finish();
                    lexer.token(token, text);
                    if array.is_some() {
                        return array;
                    }
                }
            }
        }
    })
}
