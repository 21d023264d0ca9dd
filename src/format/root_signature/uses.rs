//! Finds the root signatures that preprocessed text spells out: in attributes, subobjects and plain strings.

use std::{collections::HashSet, rc::Rc};

use super::spelling::{Spelling, is_opener};
use crate::format::preprocessor::{Kind, Position, Token};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Attribute,
    Subobject,
    /// Bare text, a C++ string, or strings that stand by themselves.
    Loose,
}

pub(super) struct Use {
    pub form: Form,
    /// Of the function, the subobject or the variable.
    pub name: Option<Rc<str>>,
    pub site: Position,
    /// Whether it starts a statement, as what is left of a `#define` does.
    pub is_stray: bool,
    pub spelling: Spelling,
}

fn is_string(token: &Token) -> bool {
    matches!(token.kind, Kind::String | Kind::OpenString)
}

/// The tokens before the first of `ends` that no parenthesis encloses.
fn until<'t>(tokens: &'t [Token], ends: &[&str]) -> &'t [Token] {
    let mut depth = 0usize;
    let is_end = |token: &Token| {
        let is_end = depth == 0 && ends.contains(&&*token.text);
        depth = (depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
        is_end
    };
    tokens.split(is_end).next().unwrap_or_default()
}

/// How far a name is looked for.
const REACH: usize = 128;

/// The name of the function whose attributes `after` is among.
fn function(after: &[Token]) -> Option<Rc<str>> {
    let mut depth = 1;
    let pair = after.windows(2).take(REACH).find(|pair| {
        depth +=
            i32::from(pair.iter().take(1).any(|it| it.is("["))) - i32::from(pair.iter().take(1).any(|it| it.is("]")));
        matches!(pair, [name, open] if depth == 0 && name.kind == Kind::Word && open.is("("))
    });
    pair?.first().map(|name| name.text.clone())
}

/// The variable that a string after `before` is the value of.
fn variable(before: &[Token]) -> Option<Rc<str>> {
    let mut back = before.iter().rev().take(REACH).take_while(|token| !token.is(";") && !token.is(","));
    let equals = back.clone().position(|token| token.is("="));
    equals.or(before.last().filter(|last| last.is("(") || last.is("{")).map(|_| 0)).and_then(|at| back.nth(at))?;
    back.find(|token| token.kind == Kind::Word).map(|name| name.text.clone())
}

/// The strings that `rest` starts with, and the names among them, which are macros that are not defined.
fn strings(rest: &[Token]) -> &[Token] {
    let is_suffix = |token: &Token| !token.has_space && (token.is("s") || token.is("sv"));
    let ends = |token: &Token| is_suffix(token) || !(is_string(token) || token.kind == Kind::Word || token.is("\\"));
    rest.split(ends).next().unwrap_or_default()
}

/// `is_stray` tells whether a token follows a `#define` that could have gone on.
pub(super) fn find(tokens: &[Token], is_stray: &dyn Fn(Position) -> bool) -> Vec<Use> {
    if let [first, open, ..] = tokens
        && is_opener(&first.text)
        && open.is("(")
    {
        let spelling = Spelling::bare(tokens);
        return vec![Use { form: Form::Loose, name: None, site: first.site, is_stray: false, spelling }];
    }
    let grows = |three: &[Token]| match three {
        [name, next, last] if next.is("+=") || next.is(".") && last.is("append") => Some(name.text.clone()),
        _ => None,
    };
    let growing: HashSet<Rc<str>> = tokens.windows(3).filter_map(grows).collect();
    let (mut uses, mut at) = (Vec::new(), 0);
    while let Some((before, rest @ [first, ..])) = tokens.split_at_checked(at) {
        let is = |word: &str| first.text.eq_ignore_ascii_case(word);
        let follows = |marks: &[&str]| before.last().is_some_and(|last| marks.contains(&&*last.text));
        let (form, name, skipped, own) = match rest {
            [_, open, after @ ..] if is("RootSignature") && open.is("(") && (before.is_empty() || follows(&["["])) => {
                let own = until(after, &[")"]);
                (Form::Attribute, function(after.get(own.len()..).unwrap_or_default()), 2, own)
            }
            [_, name, equals, open, after @ ..]
                if (is("GlobalRootSignature") || is("LocalRootSignature")) && equals.is("=") && open.is("{") =>
            {
                let own = until(after, &["}", ";"]);
                let own = own.split_last().filter(|(last, _)| last.is(",")).map_or(own, |pieces| pieces.1);
                (Form::Subobject, Some(name.text.clone()), 4, own)
            }
            _ if is_string(first) => (Form::Loose, variable(before), 0, strings(rest)),
            _ => {
                at += 1;
                continue;
            }
        };
        at += skipped + own.len();
        let mut spelling = Spelling::of_strings(own);
        spelling.is_local = is("LocalRootSignature");
        let is_stray = form == Form::Loose && is_stray(first.site) && !follows(&["(", "=", ",", "{", "return"]);
        if form == Form::Loose {
            let next = tokens.iter().skip(at).find(|next| next.kind != Kind::Word && !next.is(")"));
            let is_sum = follows(&["+", "+=", "<<"]) || next.is_some_and(|next| next.is("+") || next.is("<<"));
            if is_sum || name.as_ref().is_some_and(|name| growing.contains(name)) {
                let cause = "this string is put together as the program runs, so give the text that it comes to";
                spelling.fault = Some((first.at, cause.into()));
            } else if let Some(word) = before.last().filter(|last| last.kind == Kind::Word && !last.is("return")) {
                spelling.fault = Some((word.at, format!("{} is not defined here", word.text)));
            }
        } else if own.is_empty() {
            spelling.fault = Some((first.at, "this is given no string".into()));
        }
        uses.push(Use { form, name, site: first.site, is_stray, spelling });
    }
    uses
}
