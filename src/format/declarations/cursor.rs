//! The parser's place among the tokens, and ways to pass over them.

use std::{ops::Range, rc::Rc};

use super::{
    Attribute, Dialect, Fault, Parsed, Unit,
    names::{Scope, Template},
    packing::Packing,
};
use crate::{
    base::limits::{self, Budget},
    format::preprocessor::{Kind, Position, Token},
};

pub(super) struct Parser<'t> {
    /// Each `>>` is two tokens here.
    pub tokens: &'t [Token],
    pub at: usize,
    pub dialect: Dialect,
    /// The first token after each `#pragma pack_matrix`, and whether it says `row_major`.
    pub orders: Vec<(usize, bool)>,
    pub unit: Unit,
    pub scopes: Vec<Scope>,
    pub scope: usize,
    pub templates: Vec<Template>,
    /// The `cbuffer` that is being read.
    pub block: Option<usize>,
    pub depth: u32,
    pub packing: Packing,
    /// In C++, what a macro before the next struct may ask of it.
    pub leading: Vec<Attribute>,
    /// In C++, the struct of the last `offsetof`.
    pub measured: Option<usize>,
    pub budget: &'t Budget,
}

impl<'t> Parser<'t> {
    pub fn new(tokens: &'t [Token], dialect: Dialect, budget: &'t Budget) -> Self {
        let scopes = vec![Scope::default(), Scope { parent: Some(0), ..Scope::default() }];
        let (unit, templates, orders, packing, leading) = Default::default();
        Self {
            tokens,
            at: 0,
            dialect,
            orders,
            unit,
            scopes,
            scope: 0,
            templates,
            block: None,
            depth: 0,
            packing,
            leading,
            measured: None,
            budget,
        }
    }

    /// The token so many further on, or nothing at the end.
    pub fn ahead(&self, count: usize) -> &'t str {
        self.tokens.get(self.at + count).map_or("", |token| &token.text)
    }

    pub fn peek(&self) -> &'t str {
        self.ahead(0)
    }

    pub fn is_kind(&self, count: usize, kind: Kind) -> bool {
        self.tokens.get(self.at + count).is_some_and(|token| token.kind == kind)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    pub fn need(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(text)) }
    }

    /// Takes the next token, if it is a name.
    pub fn word(&mut self) -> Option<Rc<str>> {
        let word = self.tokens.get(self.at).filter(|token| token.kind == Kind::Word)?;
        self.at += 1;
        Some(word.text.clone())
    }

    pub fn need_word(&mut self, what: &str) -> Parsed<Rc<str>> {
        self.word().ok_or_else(|| self.expected(what))
    }

    /// The text of some tokens. What a macro gave counts as the macro's use.
    pub fn extent(&self, tokens: Range<usize>) -> Range<Position> {
        let get = |at: usize| self.tokens.get(at).or(self.tokens.last());
        let (Some(first), Some(last)) = (get(tokens.start), get(tokens.end.saturating_sub(1).max(tokens.start))) else {
            return Range::default();
        };
        let end = match self.tokens.get(tokens.end) {
            _ if last.at == last.site => last.at.after(last.text.len()),
            Some(next) if next.site > last.site => next.site,
            _ => last.site.after(1),
        };
        first.site..end.max(first.site)
    }

    /// From a token up to the parser's place.
    pub fn since(&self, start: usize) -> Range<Position> {
        self.extent(start..self.at)
    }

    pub fn fault(&self, message: impl Into<Rc<str>>) -> Fault {
        Fault::new(&self.extent(self.at..self.at + 1), message)
    }

    pub fn expected(&self, what: &str) -> Fault {
        match self.peek() {
            "" => self.fault(format!("expected {what}, but the text ends")),
            found => self.fault(format!("expected {what}, but found {found:.60}")),
        }
    }

    pub fn spend(&self, bytes: usize) -> Parsed<()> {
        self.budget.spend(bytes).map_err(|error| Fault::of_limit(&self.extent(self.at..self.at + 1), &error))
    }

    /// Reads something that may hold its like.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // What is tried as one thing and then as another doubles at each level, and only this ends that.
        self.spend(32)?;
        let (depth, scope) = (self.depth, self.scope);
        self.depth = limits::deeper(depth).map_err(|error| Fault::of_limit(&self.since(self.at), &error))?;
        let result = read(self);
        (self.depth, self.scope) = (depth, scope);
        result
    }

    /// Passes over one token, or over brackets with all that they hold.
    pub fn skip(&mut self) -> Parsed<()> {
        let mut open = Vec::new();
        loop {
            self.spend(1)?;
            match (self.peek(), open.last()) {
                ("(", _) => open.push((self.at, ")")),
                ("[", _) => open.push((self.at, "]")),
                ("{", _) => open.push((self.at, "}")),
                (found, Some(&(_, close))) if found == close => _ = open.pop(),
                ("", Some(&(start, close))) => {
                    return Err(Fault::new(&self.extent(start..start + 1), format!("this has no {close}")));
                }
                (")" | "]" | "}", Some(&(_, close))) => return Err(self.expected(close)),
                ("" | ")" | "]" | "}", None) => return Err(self.expected(";")),
                _ => {}
            }
            self.at += 1;
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    /// Passes over all that comes before one of `ends`, outside brackets.
    pub fn skip_until(&mut self, ends: &[&str]) -> Parsed<()> {
        while !ends.contains(&self.peek()) {
            self.skip()?;
        }
        Ok(())
    }

    /// Passes over `<…>`.
    pub fn skip_angles(&mut self) -> Parsed<()> {
        let mut depth = 0usize;
        loop {
            depth = (depth + usize::from(self.peek() == "<")).saturating_sub(usize::from(self.peek() == ">"));
            self.skip()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Passes over the rest of a declaration, to its `;` or to the end of its body.
    pub fn skip_declaration(&mut self) -> Parsed<()> {
        self.skip_to_body()?;
        self.skip()
    }

    /// Reads something, and if that fails stays where it was.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.at;
        read(self).inspect_err(|_| {
            // Paid for, since it is read again.
            let _ = self.budget.spend(self.at.saturating_sub(start));
            self.at = start;
        })
    }
}
