//! Tells text with a root signature from other text, before it is preprocessed.

use std::borrow::Cow;

use super::spelling::{inside, is_opener, opens};
use crate::format::preprocessor::{Kind, lexemes};

/// Of Markdown, only what is in its code fences. Every line keeps its number.
pub(crate) fn unfenced(text: &str) -> Cow<'_, str> {
    let is_fence = |line: &str| line.starts_with("```") || line.starts_with("~~~");
    let mut starts = lexemes(text).filter(|lexeme| lexeme.starts_line).filter_map(|lexeme| text.get(lexeme.offset..));
    let whole = text.trim_start_matches('\u{feff}').trim();
    if whole.starts_with('`') && whole.ends_with('`') && !whole.contains(['\n', '\r']) {
        return text.replace('`', " ").into();
    } else if !(text.contains("```") || text.contains("~~~")) || !starts.any(is_fence) {
        return text.into();
    }
    let (mut code, mut is_inside) = (String::new(), false);
    for line in text.trim_start_matches('\u{feff}').split_inclusive(['\n', '\r']) {
        let is_fence = is_fence(line.trim_start());
        is_inside ^= is_fence;
        code += if is_inside && !is_fence { line } else { line.trim_start_matches(|c| c != '\n' && c != '\r') };
    }
    code.into()
}

/// The line on which a word processor's quotation mark opens a root signature.
pub(super) fn curly_quote(text: &str) -> Option<usize> {
    let mut marks = lexemes(text).filter(|lexeme| matches!(lexeme.text, "“" | "”" | "„"));
    let mark = marks.find(|mark| text.get(mark.offset + mark.text.len()..).is_some_and(opens))?;
    Some(text.get(..mark.offset)?.matches('\n').count() + 1)
}

/// What a text seems to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signs {
    None,
    /// Only preprocessing can tell.
    Perhaps,
    /// A root signature, even if with mistakes.
    RootSignature,
}

/// Gives up at the first body of a function or a struct, if `is_alone`.
fn look(text: &str, is_alone: bool) -> Signs {
    let text = unfenced(text);
    let (mut signs, mut last, mut is_in_directive, mut code) = (Signs::None, "", false, 0usize);
    for lexeme in lexemes(&text) {
        if lexeme.starts_line && last != "\\" {
            is_in_directive = lexeme.text == "#";
        }
        code += usize::from(!is_in_directive);
        signs = signs.max(match (lexeme.kind, lexeme.text) {
            // A subobject has braces too, but after an equals sign.
            (_, "{") if is_alone && last != "=" => return Signs::None,
            (_, "(") if is_opener(last) && !is_in_directive && code == 2 => Signs::RootSignature,
            (_, word) if is_in_directive && is_opener(word) => Signs::Perhaps,
            (Kind::String | Kind::OpenString, string) => {
                let (content, ..) = inside(string);
                if opens(content.trim_start_matches("\\n")) {
                    Signs::RootSignature
                } else if content.split(|c: char| !c.is_alphanumeric()).any(is_opener) {
                    Signs::Perhaps
                } else {
                    Signs::None
                }
            }
            (_, word) if matches!(last, "“" | "”" | "„") && is_opener(word) => Signs::Perhaps,
            (_, "include") if last == "#" => Signs::Perhaps,
            (_, word)
                if word.as_bytes().last_chunk::<13>().is_some_and(|end| end.eq_ignore_ascii_case(b"RootSignature")) =>
            {
                Signs::Perhaps
            }
            _ => Signs::None,
        });
        last = lexeme.text;
    }
    signs
}

pub(crate) fn signs(text: &str) -> Signs {
    look(text, false)
}

/// The same, for a text that has nothing else. A shader's source has.
pub(crate) fn signs_alone(text: &str) -> Signs {
    look(text, true)
}
