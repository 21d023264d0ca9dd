//! Finds a root signature's text in what people paste: bare, as string pieces, in a `#define` or in an attribute.

use std::{collections::BTreeMap, ops::Range};

use crate::base::{Error, Result, limits};

/// The words that a root signature can start with.
const OPENERS: [&str; 7] = ["RootFlags", "RootConstants", "CBV", "SRV", "UAV", "DescriptorTable", "StaticSampler"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name or a number.
    Word,
    /// A string, with its quotes.
    Quoted,
    LineEnd,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: usize,
}

/// The tokens of C-like text, without its comments and line continuations.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| c != '\n' && (c.is_whitespace() || c == '\u{feff}'));
            rest = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.trim_start_matches(|c| c != '\n'),
                [b'/', b'*', ..] => rest.get(2..)?.split_once("*/").map_or("", |pieces| pieces.1),
                [b'\\', ..] => {
                    let after = rest.get(1..)?.trim_start_matches([' ', '\t', '\r']);
                    after.strip_prefix('\n').unwrap_or(after)
                }
                _ => break,
            };
        }
        let is_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
        let (kind, length) = match rest.chars().next()? {
            '"' => (Kind::Quoted, rest.get(1..)?.find('"').map_or(rest.len(), |end| end + 2)),
            '\n' => (Kind::LineEnd, 1),
            first if is_word(first) => (Kind::Word, rest.find(|c| !is_word(c)).unwrap_or(rest.len())),
            first => (Kind::Mark, first.len_utf8()),
        };
        let token = Token { kind, text: rest.get(..length)?, offset: text.len() - rest.len() };
        rest = rest.get(length..)?;
        Some(token)
    })
}

fn opens(text: &str) -> bool {
    let mut words = tokens(text).filter(|token| token.kind != Kind::LineEnd).map(|token| token.text);
    words.next().is_some_and(|first| OPENERS.iter().any(|opener| opener.eq_ignore_ascii_case(first)))
        && words.next() == Some("(")
}

/// Whether a text has a root signature, even one with mistakes.
pub(crate) fn has_root_signature_text(text: &str) -> bool {
    opens(text) || tokens(text).any(|token| token.kind == Kind::Quoted && opens(token.text.trim_matches('"')))
}

/// Whether it has nothing else. A shader's source has.
pub(crate) fn is_root_signature_text(text: &str) -> bool {
    let mut previous = "";
    // A subobject has braces too, but after an equals sign.
    let mut words = tokens(text).filter(|token| token.kind != Kind::LineEnd);
    has_root_signature_text(text)
        && !words.any(|token| std::mem::replace(&mut previous, token.text) != "=" && token.text == "{")
}

/// An error at a byte of the text.
pub(super) fn error_at(source: &str, offset: usize, message: &str) -> Error {
    let before = source.get(..offset).unwrap_or(source).trim_start_matches('\u{feff}');
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().map_or(0, |last| last.chars().count()) + 1);
    Error::malformed(format!("line {line}, column {column}: {message}"))
}

/// The root signature's own text, and where its pieces came from.
#[derive(Default)]
pub(super) struct Expansion {
    pub text: String,
    /// Where each piece starts, in `text` and in the source.
    pieces: Vec<(usize, usize)>,
    /// Whether it is declared as a `LocalRootSignature`.
    pub is_local: bool,
}

impl Expansion {
    pub fn source_offset(&self, offset: usize) -> usize {
        self.pieces.iter().rfind(|piece| piece.0 <= offset).map_or(offset, |piece| piece.1 + offset - piece.0)
    }
}

struct File<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    /// The tokens of each macro's body.
    defines: BTreeMap<&'a str, Range<usize>>,
    steps: std::cell::Cell<u64>,
}

impl File<'_> {
    fn expand(&self, range: Range<usize>, out: &mut Expansion, depth: u32) -> Result<()> {
        for token in self.tokens.get(range).unwrap_or_default() {
            self.steps.set(self.steps.get() + token.text.len() as u64);
            limits::ROOT_TEXT_BYTES.check(self.steps.get())?;
            match (token.kind, self.defines.get(token.text)) {
                (Kind::Quoted, _) => {
                    let Some(inside) = token.text.get(1..).and_then(|rest| rest.strip_suffix('"')) else {
                        return Err(error_at(self.source, token.offset, "this string does not end"));
                    };
                    out.pieces.push((out.text.len(), token.offset + 1));
                    out.text += &inside.replace("\\n", " \n").replace("\\t", "  ");
                }
                (_, Some(body)) => self.expand(body.clone(), out, limits::deeper(depth)?)?,
                (Kind::Word, None) => {
                    return Err(error_at(self.source, token.offset, &format!("{} is not defined here", token.text)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn expansion(&self, range: Range<usize>) -> Result<Expansion> {
        let mut out = Expansion::default();
        self.expand(range, &mut out, 0).map(|()| out)
    }
}

/// The macro or subobject `name`. Without one: the first attribute or subobject, else the first whole macro.
pub(super) fn find(source: &str, name: Option<&str>) -> Result<Expansion> {
    limits::ROOT_TEXT_BYTES.check(source.len() as u64)?;
    let mut file = File { source, tokens: tokens(source).collect(), defines: BTreeMap::new(), steps: 0.into() };
    let (mut macros, mut uses) = (Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(rest) = file.tokens.get(at..).filter(|rest| !rest.is_empty()) {
        let until = |skip: usize, end: &str| {
            at + skip..at + rest.iter().skip(skip).take_while(|token| token.text != end).count() + skip
        };
        let text = |position: usize| rest.get(position).map_or("", |token| token.text);
        let first = text(0).to_ascii_lowercase();
        at = match (first.as_str(), text(1), text(2)) {
            ("#", "define", name) => {
                let body = until(3, "\n");
                macros.push((name, body.clone()));
                file.defines.insert(name, body.clone());
                body.end
            }
            ("rootsignature", "(", _) => uses.push_mut(("", until(2, ")"), false)).1.end,
            (kind @ ("globalrootsignature" | "localrootsignature"), name, "=") => {
                uses.push_mut((name, until(3, ";"), kind.starts_with('l'))).1.end
            }
            _ => at + 1,
        };
    }
    if let Some((_, range, is_local)) = uses.into_iter().find(|found| name.is_none_or(|name| name == found.0)) {
        return file.expansion(range).map(|found| Expansion { is_local, ..found });
    }
    if let Some(name) = name {
        let body = file.defines.get(name).ok_or_else(|| Error::foreign(format!("the text does not define {name}")))?;
        return file.expansion(body.clone());
    }
    let bodies = macros.iter().flat_map(|(_, body)| file.tokens.get(body.clone()).unwrap_or_default());
    let pieces: std::collections::BTreeSet<&str> = bodies.map(|token| token.text).collect();
    // Pieces come last, and are tried at all because macros that hold each other are all pieces.
    macros.sort_by_key(|(name, _)| pieces.contains(name));
    for (_, body) in &macros {
        let mut found = Expansion::default();
        let outcome = file.expand(body.clone(), &mut found, 0);
        if opens(&found.text) {
            return outcome.map(|()| found);
        }
    }
    match file.tokens.iter().find(|token| token.kind != Kind::LineEnd) {
        Some(first) if first.kind == Kind::Quoted => file.expansion(0..file.tokens.len()),
        _ => Ok(Expansion { text: source.into(), ..Expansion::default() }),
    }
}
