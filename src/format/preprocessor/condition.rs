//! The value of an `#if`.

use std::rc::Rc;

use super::{
    expand::{Expander, Stream},
    lex::{Kind, Token},
    sources::{Position, Sources},
};
use crate::base::{Error, Result, limits};

/// 64 bits, and whether they are unsigned.
#[derive(Clone, Copy)]
struct Value(i64, bool);

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self(truth.into(), false)
    }
}

/// The binary operators, from the loosest.
pub(crate) const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

fn integer(text: &str) -> Option<Value> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(Value(value, value < 0 || text.contains('u')))
}

fn character(text: &str) -> Option<Value> {
    let code = match text.as_bytes() {
        [_, b'\\', b'n', _] => b'\n',
        [_, b'\\', b'r', _] => b'\r',
        [_, b'\\', b't', _] => b'\t',
        [_, b'\\', b'0', _] => 0,
        [_, code, _] | [_, b'\\', code @ (b'\\' | b'\'' | b'"'), _] => *code,
        _ => return None,
    };
    Some(Value(code.into(), false))
}

/// `None` for a division by zero.
fn apply(operator: &str, Value(a, is_a_unsigned): Value, Value(b, is_b_unsigned): Value) -> Option<Value> {
    let is_unsigned = is_a_unsigned || is_b_unsigned;
    let wide = |value: i64, is_unsigned: bool| if is_unsigned { i128::from(value as u64) } else { i128::from(value) };
    let (x, y) = (wide(a, is_unsigned), wide(b, is_unsigned));
    let number = |value: i128| Value(value as i64, is_unsigned);
    Some(match operator {
        "||" => (a != 0 || b != 0).into(),
        "&&" => (a != 0 && b != 0).into(),
        "==" => (x == y).into(),
        "!=" => (x != y).into(),
        "<" => (x < y).into(),
        ">" => (x > y).into(),
        "<=" => (x <= y).into(),
        ">=" => (x >= y).into(),
        "<<" | ">>" => {
            let (own, by) = (wide(a, is_a_unsigned), wide(b, is_b_unsigned));
            let bits = by.unsigned_abs().min(64);
            Value(if (operator == "<<") == (by >= 0) { own << bits } else { own >> bits } as i64, is_a_unsigned)
        }
        "|" => number(x | y),
        "^" => number(x ^ y),
        "&" => number(x & y),
        "+" => number(x + y),
        "-" => number(x - y),
        "*" => number(x.wrapping_mul(y)),
        "/" => number(x.checked_div(y)?),
        _ => number(x.checked_rem(y)?),
    })
}

struct Parser<'a> {
    rest: &'a [Token],
    at: Position,
    sources: &'a Sources,
    is_lenient: bool,
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> Error {
        match self.rest.first() {
            Some(found) => self.sources.error(found.site, &format!("#if needs {what}, and has {:.60}", found.text)),
            None => self.sources.error(self.at, &format!("#if needs {what}, and its line ends")),
        }
    }

    fn skip(&mut self, mark: &str) -> bool {
        self.rest.first().is_some_and(|next| next.is(mark)) && self.rest.split_off_first().is_some()
    }

    fn need(&mut self, mark: &str) -> Result<()> {
        if self.skip(mark) { Ok(()) } else { Err(self.expected(mark)) }
    }

    /// What is not live is passed over by `&&`, `||` or `?:`, and may divide by zero.
    fn choice(&mut self, is_live: bool, depth: u32) -> Result<Value> {
        let test = self.binary(0, is_live, depth)?;
        if !self.skip("?") {
            return Ok(test);
        }
        let first = self.choice(is_live && test.0 != 0, limits::deeper(depth)?)?;
        self.need(":")?;
        let second = self.choice(is_live && test.0 == 0, limits::deeper(depth)?)?;
        Ok(Value(if test.0 != 0 { first.0 } else { second.0 }, first.1 || second.1))
    }

    fn binary(&mut self, least: usize, is_live: bool, depth: u32) -> Result<Value> {
        let mut left = self.unary(is_live, depth)?;
        while let Some((operator, rest)) = self.rest.split_first()
            && let Some(level) = OPERATORS.iter().position(|level| level.contains(&&*operator.text))
            && level >= least
        {
            self.rest = rest;
            let is_decided = operator.is(if left.0 == 0 { "&&" } else { "||" });
            let right = self.binary(level + 1, is_live && !is_decided, limits::deeper(depth)?)?;
            left = match apply(&operator.text, left, right) {
                None if is_live => return Err(self.sources.error(operator.site, "#if divides by zero")),
                value => value.unwrap_or(Value(0, left.1 || right.1)),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool, depth: u32) -> Result<Value> {
        let wrong = |parser: &Self| parser.expected("a whole number");
        let (token, rest) = self.rest.split_first().ok_or_else(|| wrong(self))?;
        let literal = match token.kind {
            Kind::Number => integer(&token.text),
            Kind::Character => character(&token.text),
            Kind::Word => Some(token.is("true").into()),
            _ => ["(", "!", "~", "-", "+"].contains(&&*token.text).then_some(false.into()),
        };
        let literal = literal.ok_or_else(|| wrong(self))?;
        self.rest = rest;
        match token.kind {
            Kind::Word if self.skip("(") => self.unknown_call(token).map(|()| literal),
            Kind::Mark if token.is("(") => {
                let value = self.choice(is_live, limits::deeper(depth)?)?;
                self.need(")").map(|()| value)
            }
            Kind::Mark => self.unary(is_live, limits::deeper(depth)?).map(|value| match &*token.text {
                "!" => (value.0 == 0).into(),
                "~" => Value(!value.0, value.1),
                "-" => Value(value.0.wrapping_neg(), value.1),
                _ => value,
            }),
            _ => Ok(literal),
        }
    }

    /// Passes over the arguments of what may be a compiler's own test, or a macro from a file that is missing.
    fn unknown_call(&mut self, name: &Token) -> Result<()> {
        if !self.is_lenient && !name.text.starts_with("__has_") {
            return Err(self.sources.error(name.site, &format!("{} is not defined here", name.text)));
        }
        let mut depth = 1usize;
        while depth > 0 {
            let token = self.rest.split_off_first().ok_or_else(|| self.expected(")"))?;
            depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
        }
        Ok(())
    }
}

/// Whether the condition of the directive at `at` holds, and the names in it that are not defined.
///
/// With `is_lenient`, a call of a macro that is not defined counts as 0.
pub(super) fn holds(
    expander: &mut Expander,
    line: Vec<Token>,
    at: Position,
    is_lenient: bool,
) -> Result<(bool, Vec<Rc<str>>)> {
    let (mut input, mut tokens, mut unknown) = (line.into_iter(), Vec::new(), Vec::new());
    let mut stream = Stream::new(&mut input);
    while let Some(token) = expander.next(&mut stream)? {
        if !token.is("defined") {
            unknown.extend(
                (token.kind == Kind::Word && !token.is("true") && !token.is("false")).then(|| token.text.clone()),
            );
            tokens.push(token);
            continue;
        }
        let mut name = expander.unexpanded(&mut stream)?;
        if name.as_ref().is_some_and(|open| open.is("(")) {
            name = expander.unexpanded(&mut stream)?;
            name = expander.unexpanded(&mut stream)?.filter(|close| close.is(")")).and(name);
        }
        let Some(name) = name.filter(|name| name.kind == Kind::Word) else {
            return Err(expander.sources.error(token.site, "defined needs a name"));
        };
        let is_defined = expander.is_defined(&name.text);
        unknown.extend((!is_defined).then_some(name.text));
        tokens.push(token.respelled(Kind::Number, if is_defined { "1" } else { "0" }));
    }
    let mut parser = Parser { rest: &tokens, at, sources: &expander.sources, is_lenient };
    let value = parser.choice(true, 0)?;
    if parser.rest.is_empty() { Ok((value.0 != 0, unknown)) } else { Err(parser.expected("an operator")) }
}
