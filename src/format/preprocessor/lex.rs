//! Cuts C-like text into tokens, and leaves out its comments.

use std::rc::Rc;

use super::sources::Position;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A name.
    Word,
    /// What starts as a number does.
    Number,
    /// A string, with its prefix and its quotes.
    String,
    /// A string that lacks its last quote, up to the end of its line.
    OpenString,
    /// A character in single quotes.
    Character,
    /// An operator, or any other character.
    Mark,
    /// A comment that lacks its end, and so takes the rest of the text.
    OpenComment,
    /// The rest of a `#pragma` line, if the options ask for it.
    Pragma,
}

/// A token of preprocessed text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// How it is spelled.
    pub text: Rc<str>,
    /// Where it is written, which may be in a macro's definition.
    pub at: Position,
    /// Where the outermost macro that gave it is used, or else the same.
    pub site: Position,
    /// Whether white space or a comment comes before it.
    pub has_space: bool,
    /// Whether it names a macro and was met in that macro's own expansion. It is then never expanded.
    pub is_spent: bool,
}

impl Token {
    pub(super) fn new(lexeme: &Lexeme<'_>, at: Position) -> Self {
        Self { kind: lexeme.kind, text: lexeme.text.into(), at, site: at, has_space: lexeme.has_space, is_spent: false }
    }

    /// Another token in the same place.
    pub(crate) fn respelled(&self, kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), is_spent: false, ..*self }
    }

    /// Whether it is spelled so.
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }
}

/// A token that still lies in its text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: usize,
    pub has_space: bool,
    pub starts_line: bool,
}

const MARKS: [&str; 24] = [
    "...", "<<=", ">>=", "##", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->", "::", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=",
];

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The length of a literal that starts with its quote, or else that of the rest of its line.
fn quoted(text: &str, quote: char) -> Result<usize, usize> {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if is_line_end(c) {
            return Err(at);
        } else if c == quote && !is_escaped {
            return Ok(at + 1);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    Err(text.len())
}

/// C++'s `R"end(…)end"`, from its quote on.
fn raw_string(text: &str) -> Option<(Kind, usize)> {
    let open = text.bytes().take(18).position(|byte| byte == b'(')?;
    let close = format!("){}\"", text.get(1..open).filter(|end| !end.contains([' ', '"', '\n', '\r', '\\']))?);
    Some(text.find(&close).map_or((Kind::OpenString, text.len()), |at| (Kind::String, at + close.len())))
}

fn string(text: &str) -> (Kind, usize) {
    quoted(text, '"').map_or_else(|length| (Kind::OpenString, length), |length| (Kind::String, length))
}

fn number(text: &str) -> usize {
    let mut last = ' ';
    let ends = |c: char| {
        let follows_exponent = matches!(std::mem::replace(&mut last, c), 'e' | 'E' | 'p' | 'P');
        !(is_word(c) || c == '.' || follows_exponent && matches!(c, '+' | '-'))
    };
    text.find(ends).unwrap_or(text.len())
}

/// The kind and the length of the token that `text` starts with.
fn measure(text: &str) -> Option<(Kind, usize)> {
    /// An apostrophe with no other this near is prose, or parts the digits of a number.
    const LONGEST_CHARACTER: usize = 12;
    let first = text.chars().next()?;
    Some(match text.as_bytes() {
        [b'"', ..] => string(text),
        [b'\'', ..] => quoted(text.get(..text.floor_char_boundary(LONGEST_CHARACTER))?, '\'')
            .map_or((Kind::Mark, 1), |length| (Kind::Character, length)),
        [b'/', b'*', ..] => (Kind::OpenComment, text.len()),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(text)),
        _ if is_word(first) => {
            let (word, rest) = text.split_at_checked(text.find(|c| !is_word(c)).unwrap_or(text.len()))?;
            let literal = match word {
                _ if !rest.starts_with('"') => None,
                "R" | "LR" | "uR" | "UR" | "u8R" => raw_string(rest),
                "L" | "u" | "U" | "u8" => Some(string(rest)),
                _ => None,
            };
            literal.map_or((Kind::Word, word.len()), |(kind, length)| (kind, word.len() + length))
        }
        [b'(' | b')' | b',' | b';', ..] => (Kind::Mark, 1),
        _ => (Kind::Mark, MARKS.iter().find(|mark| text.starts_with(**mark)).map_or(first.len_utf8(), |it| it.len())),
    })
}

/// The first token from byte `from` on.
pub(super) fn lexeme_at(text: &str, from: usize) -> Option<Lexeme<'_>> {
    let (mut rest, mut starts_line) = (text.get(from..)?, from == 0);
    loop {
        rest = rest.trim_start_matches(|c: char| {
            starts_line |= is_line_end(c);
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}')
        });
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| !is_line_end(c));
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after;
        } else {
            break;
        }
    }
    let ((kind, length), offset) = (measure(rest)?, text.len() - rest.len());
    Some(Lexeme { kind, text: rest.get(..length)?, offset, has_space: offset > from, starts_line })
}

/// The tokens of a text as it stands: no line is joined, and no directive is followed.
pub(crate) fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> + Clone {
    std::iter::successors(lexeme_at(text, 0), |last| lexeme_at(text, last.offset + last.text.len()))
}
