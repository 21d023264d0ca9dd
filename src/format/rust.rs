//! The items of a Rust file that bear on a struct's layout. All else is passed over.

use std::ops::Range;

use super::preprocessor::{Kind, Lexeme, lexemes};
use crate::base::limits;

/// What `#[repr(…)]` says.
#[derive(Clone, Copy, Default)]
pub struct Repr<'a> {
    /// Whether it is `C` or `transparent`, so that the fields keep their order.
    pub is_ordered: bool,
    pub packed: Option<u32>,
    pub alignment: Option<u32>,
    /// An enum's integer.
    pub integer: Option<&'a str>,
    /// Whether a `cfg` may change the item.
    pub is_conditional: bool,
}

/// A type, or a constant's expression.
pub type Tokens<'a> = &'a [Lexeme<'a>];

pub struct Field<'a> {
    pub name: String,
    pub ty: Tokens<'a>,
    pub is_conditional: bool,
    /// Its bytes in the text, and the same with its comma.
    pub extent: Range<usize>,
    pub whole: Range<usize>,
}

pub enum Body<'a> {
    /// With whether it is a union.
    Struct(Vec<Field<'a>>, bool),
    /// With whether a variant has fields.
    Enum(bool),
    Alias(Tokens<'a>),
    Constant(Tokens<'a>),
    Generic,
}

pub struct Item<'a> {
    pub name: &'a str,
    /// The modules around it, each with `::` after it.
    pub prefix: String,
    pub repr: Repr<'a>,
    pub body: Body<'a>,
    pub extent: Range<usize>,
}

pub fn tokens(text: &str) -> Vec<Lexeme<'_>> {
    lexemes(text).collect()
}

pub fn extent(tokens: Tokens<'_>) -> Range<usize> {
    tokens
        .first()
        .zip(tokens.last())
        .map(|(first, last)| first.offset..last.offset + last.text.len())
        .unwrap_or_default()
}

/// What comes before the first of `ends` outside brackets, and the rest. A closing bracket too many ends it as well.
pub fn split<'a>(tokens: Tokens<'a>, ends: &[&str]) -> (Tokens<'a>, Tokens<'a>) {
    let (mut depth, mut angles) = (0usize, 0usize);
    let is_end = |token: &Lexeme<'_>| {
        let is_end = depth == 0
            && (ends.contains(&token.text) && (angles == 0 || token.text == ";")
                || matches!(token.text, ")" | "]" | "}"));
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "<" if depth == 0 => angles += 1,
            ">" | ">>" if depth == 0 => angles = angles.saturating_sub(token.text.len()),
            _ => {}
        }
        is_end
    };
    tokens.split_at(tokens.iter().position(is_end).unwrap_or(tokens.len()))
}

fn text<'a>(tokens: Tokens<'a>, at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}

/// Takes the bracket at the start with all that it holds, and gives that.
fn group<'a>(rest: &mut Tokens<'a>) -> Tokens<'a> {
    let (inside, after) = split(rest.get(1..).unwrap_or_default(), &[]);
    *rest = after.get(1..).unwrap_or_default();
    inside
}

/// Takes any attributes and a visibility.
fn head<'a>(rest: &mut Tokens<'a>) -> Repr<'a> {
    let mut repr = Repr::default();
    while (text(rest, 0), text(rest, 1)) == ("#", "[") {
        rest.split_off_first();
        let attribute = group(rest);
        let has_repr = attribute.iter().any(|token| token.text == "repr");
        repr.is_conditional |= text(attribute, 0) == "cfg" || text(attribute, 0) == "cfg_attr" && has_repr;
        for at in (2..attribute.len()).filter(|_| text(attribute, 0) == "repr") {
            let number = (text(attribute, at + 1) == "(").then(|| text(attribute, at + 2).parse().unwrap_or(0));
            match text(attribute, at) {
                "C" | "transparent" => repr.is_ordered = true,
                "packed" => repr.packed = number.or(Some(1)),
                "align" => repr.alignment = repr.alignment.max(number),
                word if word.starts_with(['u', 'i']) => repr.integer = Some(word),
                _ => {}
            }
        }
    }
    if text(rest, 0) == "pub" {
        rest.split_off_first();
        (text(rest, 0) == "(" && matches!(text(rest, 1), "crate" | "super" | "self" | "in")).then(|| group(rest));
    }
    repr
}

fn fields(mut rest: Tokens<'_>, are_named: bool) -> Vec<Field<'_>> {
    let mut all = Vec::new();
    while !rest.is_empty() {
        let mut start = rest;
        while (text(start, 0), text(start, 1)) == ("#", "[") {
            start.split_off_first();
            group(&mut start);
        }
        let is_conditional = head(&mut rest).is_conditional;
        let (own, after) = split(rest, &[","]);
        let colon = own.iter().position(|token| token.text == ":").filter(|_| are_named);
        let name = colon.map_or_else(|| all.len().to_string(), |colon| text(own, colon.saturating_sub(1)).into());
        let ty = own.get(colon.map_or(0, |colon| colon + 1)..).unwrap_or_default();
        let extent = start.first().map_or(0, |first| first.offset)..extent(own).end;
        let whole = extent.start..after.first().map_or(extent.end, |comma| comma.offset + 1);
        all.push(Field { name, ty, is_conditional, extent, whole });
        rest = after.get(1..).unwrap_or_default();
    }
    all
}

/// The item that starts at `rest`, after its head. It is taken.
fn body<'a>(rest: &mut Tokens<'a>) -> Option<Body<'a>> {
    let (word, mark) = (text(rest, 0), text(rest, 2));
    let mut after = rest.get(2..).filter(|_| rest.get(1).is_some_and(|name| name.kind == Kind::Word))?;
    let mut value = || {
        let (whole, end) = split(after, &[";"]);
        after = end;
        whole
            .get(whole.iter().position(|token| token.text == "=").map_or(whole.len(), |at| at + 1)..)
            .unwrap_or_default()
    };
    let body = match (word, mark) {
        ("type", "=") => Body::Alias(value()),
        ("const", ":") => Body::Constant(value()),
        ("struct" | "union" | "type" | "enum", "<") => Body::Generic,
        ("struct", ";") => Body::Struct(Vec::new(), false),
        ("struct" | "union", "{" | "(") => Body::Struct(fields(group(&mut after), mark == "{"), word == "union"),
        ("enum", "{") => {
            let variants = group(&mut after).windows(2);
            Body::Enum(variants.clone().any(|pair| matches!(pair, [name, open] if name.text.starts_with(char::is_uppercase) && matches!(open.text, "(" | "{"))))
        }
        _ => return None,
    };
    *rest = after;
    Some(body)
}

/// The structs, unions, enums, aliases and constants among some tokens, in their order.
pub fn items<'a>(mut rest: Tokens<'a>) -> Vec<Item<'a>> {
    // For each open brace, the module that it starts.
    let (mut all, mut open) = (Vec::new(), Vec::<Option<&str>>::new());
    while !rest.is_empty() {
        let start = rest;
        let (repr, name) = (head(&mut rest), text(rest, 1));
        if let Some(body) = body(&mut rest) {
            let modules = open.iter().take(limits::NESTING.max as usize).flatten();
            let (prefix, taken) =
                (modules.map(|name| format!("{name:.64}::")).collect(), start.get(..start.len() - rest.len()));
            all.push(Item { name, prefix, repr, body, extent: extent(taken.unwrap_or_default()) });
            continue;
        }
        match (text(rest, 0), text(rest, 2)) {
            ("mod", "{") => open.push(rest.split_off(..2).map(|_| name)),
            ("{", _) => open.push(None),
            ("}", _) => drop(open.pop()),
            _ => {}
        }
        rest.split_off_first();
    }
    all
}
