//! A root signature's own text, out of the strings or the bare words that spell it.

use crate::format::preprocessor::{Kind, Position, Token, lexemes};

/// The words that a root signature can start with.
const OPENERS: [&str; 7] = ["RootFlags", "RootConstants", "CBV", "SRV", "UAV", "DescriptorTable", "StaticSampler"];

pub(super) fn is_opener(word: &str) -> bool {
    OPENERS.iter().any(|opener| opener.eq_ignore_ascii_case(word))
}

/// Whether a text starts as a root signature does.
pub(super) fn opens(text: &str) -> bool {
    let mut words = lexemes(text).map(|lexeme| lexeme.text);
    words.next().is_some_and(is_opener) && words.next() == Some("(")
}

/// What is between a string's quotes, where in the token that starts, and whether the string is raw.
pub(super) fn inside(string: &str) -> (&str, usize, bool) {
    let (prefix, rest) = string.split_once('"').unwrap_or_default();
    let rest = rest.strip_suffix('"').unwrap_or(rest);
    match rest.split_once('(').filter(|_| prefix.ends_with('R')) {
        Some((end, raw)) => {
            let inside = raw.strip_suffix(end).and_then(|raw| raw.strip_suffix(')'));
            (inside.unwrap_or(raw), prefix.len() + end.len() + 2, true)
        }
        None => (rest, prefix.len() + 1, false),
    }
}

/// Something wrong, or worth a warning, and where.
pub(super) type Remark = (Position, String);

#[derive(Clone, Default)]
pub(super) struct Spelling {
    pub text: String,
    /// Where each piece starts, in `text` and in the source.
    pieces: Vec<(usize, Position)>,
    /// Whether it is in no string.
    pub is_bare: bool,
    /// Whether it is declared as a `LocalRootSignature`.
    pub is_local: bool,
    /// Why it is not whole.
    pub fault: Option<Remark>,
    /// What DXC refuses, wherever the strings stand.
    pub refused: Vec<Remark>,
    /// The first escape, which only C++ takes.
    pub escape: Option<Position>,
}

impl Spelling {
    pub fn bare(tokens: &[Token]) -> Self {
        let mut spelling = Self { is_bare: true, ..Self::default() };
        for token in tokens.iter().filter(|token| !token.is("\\")) {
            spelling.push(token.at, if token.has_space { " " } else { "" });
            spelling.push(token.at, &token.text);
        }
        spelling
    }

    pub fn faulty(at: Position, fault: String) -> Self {
        Self { fault: Some((at, fault)), ..Self::default() }
    }

    /// Joins strings. A name among them is a fault.
    pub fn of_strings(tokens: &[Token]) -> Self {
        let mut spelling = Self::default();
        for token in tokens {
            let fault = match token.kind {
                Kind::String | Kind::OpenString => {
                    spelling.push_string(token);
                    (token.kind == Kind::OpenString).then(|| "this string does not end".into())
                }
                Kind::Word if token.is_spent => Some(format!("the macro {} holds itself", token.text)),
                Kind::Word => Some(format!("{} is not defined here", token.text)),
                _ if ["\\", "(", ")", ";", "{", "}"].contains(&&*token.text) => {
                    spelling.refuse(token.at, &format!("a {} among the strings", token.text));
                    None
                }
                _ => Some(format!("expected a string, but found {:.60}", token.text)),
            };
            spelling.fault = spelling.fault.or(fault.map(|fault| (token.at, fault)));
        }
        spelling
    }

    fn refuse(&mut self, at: Position, what: &str) {
        if self.refused.iter().all(|known| known.1 != what) {
            self.refused.push((at, what.into()));
        }
    }

    fn push(&mut self, at: Position, text: &str) {
        self.pieces.extend((!text.is_empty()).then_some((self.text.len(), at)));
        self.text += text;
    }

    fn push_string(&mut self, token: &Token) {
        let (mut rest, start, is_raw) = inside(&token.text);
        let mut at = token.at.after(start);
        if !is_raw && rest.contains('\n') {
            self.refuse(token.at, "a string that goes on over the end of its line");
        }
        while let Some((plain, escaped)) = rest.split_once('\\').filter(|_| !is_raw) {
            self.push(at, plain);
            at = at.after(plain.len());
            let meaning = match escaped.chars().next() {
                Some('n') => "\n",
                Some('r') => "\r",
                Some('t') => "\t",
                Some('"') => "\"",
                _ => "\\",
            };
            let length = usize::from(meaning != "\\" || escaped.starts_with('\\'));
            self.push(at, meaning);
            self.escape.get_or_insert(at);
            (rest, at) = (escaped.get(length..).unwrap_or_default(), at.after(length + 1));
        }
        self.push(at, rest);
    }

    /// Where a byte of the text is written.
    pub fn position(&self, offset: usize) -> Position {
        let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.0 <= offset).saturating_sub(1));
        piece.map_or_else(Position::default, |piece| piece.1.after(offset - piece.0))
    }
}
