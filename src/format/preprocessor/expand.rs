//! Replaces macros, by the rules of C.

use std::{
    collections::{HashMap, HashSet},
    mem::take,
    rc::Rc,
    vec,
};

use super::{
    definition::Macro,
    lex::{Kind, Token, lexeme_at},
    sources::Sources,
};
use crate::base::{
    Result,
    limits::{Limit, NESTING},
};

/// Where tokens come from when no expansion has any left.
pub(super) trait Input {
    fn next(&mut self, expander: &mut Expander) -> Result<Option<Token>>;
}

impl Input for vec::IntoIter<Token> {
    fn next(&mut self, _: &mut Expander) -> Result<Option<Token>> {
        Ok(Iterator::next(self))
    }
}

/// An input, and the expansions that are being read before it.
pub(super) struct Stream<'i> {
    input: &'i mut dyn Input,
    expansions: Vec<vec::IntoIter<Token>>,
    /// A token that was looked at, and was no `(`.
    ahead: Option<Token>,
}

impl<'i> Stream<'i> {
    pub fn new(input: &'i mut dyn Input) -> Self {
        Self { input, expansions: Vec::new(), ahead: None }
    }
}

pub(super) struct Expander {
    pub sources: Sources,
    pub macros: HashMap<Rc<str>, Rc<Macro>>,
    /// The macros that have been expanded.
    pub used: HashSet<Rc<str>>,
    /// The first `##` that made no token. Its two sides are kept apart.
    pub bad_paste: Option<Token>,
    pub limit: Limit,
    spent: u64,
    /// The macros whose expansions are being read.
    active: Vec<Rc<str>>,
    /// How many arguments are being expanded, each inside the one before.
    depth: usize,
    counter: u64,
}

/// A string that spells out tokens.
fn stringified(tokens: &[Token]) -> String {
    let mut text = String::from('"');
    for (index, token) in tokens.iter().enumerate() {
        text += if index > 0 && token.has_space { " " } else { "" };
        match token.kind {
            Kind::String | Kind::Character => text += &token.text.replace('\\', "\\\\").replace('"', "\\\""),
            _ => text += &token.text,
        }
    }
    text + "\""
}

impl Expander {
    pub fn new(limit: Limit) -> Self {
        let (sources, macros, used) = Default::default();
        Self { sources, macros, used, bad_paste: None, limit, spent: 0, active: Vec::new(), depth: 0, counter: 0 }
    }

    /// Pays for a token that is copied or made. A short one takes as long as a word.
    fn spend(&mut self, token: &Token) -> Result<()> {
        self.spent += (token.text.len() as u64 + 1).max(8);
        self.limit.check(self.spent)
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || matches!(name, "__LINE__" | "__FILE__" | "__COUNTER__" | "__has_include")
    }

    /// The next token as it is.
    pub fn unexpanded(&mut self, stream: &mut Stream<'_>) -> Result<Option<Token>> {
        if stream.ahead.is_some() {
            return Ok(stream.ahead.take());
        }
        while let Some(expansion) = stream.expansions.last_mut() {
            if let Some(mut token) = Iterator::next(expansion) {
                token.is_spent |= token.kind == Kind::Word && self.active.contains(&token.text);
                return Ok(Some(token));
            }
            stream.expansions.pop();
            self.active.pop();
        }
        stream.input.next(self)
    }

    /// The next token that is no macro.
    pub fn next(&mut self, stream: &mut Stream<'_>) -> Result<Option<Token>> {
        let mut has_space = false;
        while let Some(mut token) = self.unexpanded(stream)? {
            token.has_space |= has_space;
            if token.kind != Kind::Word || token.is_spent {
                return Ok(Some(token));
            }
            let Some(definition) = self.macros.get(&token.text).cloned() else { return Ok(Some(self.built_in(token))) };
            let mut arguments = Vec::new();
            if definition.parameters.is_some() {
                stream.ahead = self.unexpanded(stream)?;
                if stream.ahead.take_if(|next| next.is("(")).is_none() {
                    return Ok(Some(token));
                }
                arguments = self.arguments(stream, &token, &definition)?;
            }
            NESTING.check((self.active.len() + self.depth + 1) as u64)?;
            let mut body = self.substitute(&definition, &arguments)?;
            for (index, part) in body.iter_mut().enumerate() {
                (part.site, part.has_space) = (token.site, part.has_space && index > 0);
            }
            has_space = token.has_space;
            stream.expansions.push(body.into_iter());
            self.used.insert(token.text.clone());
            self.active.push(token.text);
        }
        Ok(None)
    }

    /// Expands tokens as if nothing came after them.
    pub fn all(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        let (mut input, active) = (tokens.into_iter(), self.active.len());
        let mut stream = Stream::new(&mut input);
        self.depth += 1;
        let expanded = std::iter::from_fn(|| self.next(&mut stream).transpose()).collect();
        self.depth -= 1;
        self.active.truncate(active);
        expanded
    }

    fn built_in(&mut self, token: Token) -> Token {
        match &*token.text {
            "__LINE__" => token.respelled(Kind::Number, &self.sources.locate(token.site).line.to_string()),
            "__FILE__" => {
                let file = self.sources.locate(token.site).file.unwrap_or_default();
                token.respelled(Kind::String, &format!("{file:?}"))
            }
            "__COUNTER__" => {
                self.counter += 1;
                token.respelled(Kind::Number, &(self.counter - 1).to_string())
            }
            _ => token,
        }
    }

    /// Reads up to the `)` of a call. The last argument of a variadic macro may be missing.
    fn arguments(&mut self, stream: &mut Stream<'_>, name: &Token, definition: &Macro) -> Result<Vec<Vec<Token>>> {
        let wanted = definition.parameters.unwrap_or(0);
        let (mut arguments, mut last, mut depth) = (Vec::new(), Vec::new(), 0usize);
        loop {
            let Some(token) = self.unexpanded(stream)? else {
                return Err(self.sources.error(name.at, &format!("the arguments of {} lack their )", name.text)));
            };
            self.spend(&token)?;
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(definition.is_variadic && arguments.len() + 1 == wanted) => {
                    arguments.push(take(&mut last))
                }
                text => {
                    depth = depth + usize::from(text == "(") - usize::from(text == ")");
                    last.push(token);
                }
            }
        }
        if !(arguments.is_empty() && last.is_empty() && wanted == usize::from(definition.is_variadic)) {
            arguments.push(last);
        }
        if arguments.len() != wanted && !(definition.is_variadic && arguments.len() + 1 == wanted) {
            let message = format!("{} is given {} arguments, and takes {wanted}", name.text, arguments.len());
            return Err(self.sources.error(name.at, &message));
        }
        Ok(arguments)
    }

    /// A macro's body, with its arguments put in and `#` and `##` done.
    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<Token>]) -> Result<Vec<Token>> {
        let argument = |index: usize| arguments.get(index).map_or(&[][..], Vec::as_slice);
        let (mut out, mut expanded) = (Vec::<Token>::new(), HashMap::new());
        // The `##` before this operand, and whether there is a token on its left.
        let (mut paste, mut has_left) = (None, false);
        let mut parts = definition.body.iter().peekable();
        while let Some((token, parameter)) = parts.next() {
            self.spend(token)?;
            let mut operand = match *parameter {
                None if token.is("##") => {
                    paste = Some(token);
                    continue;
                }
                None if token.is("#") && definition.parameters.is_some() => {
                    let tokens = parts.next().and_then(|part| part.1).map(argument).unwrap_or_default();
                    vec![token.respelled(Kind::String, &stringified(tokens))]
                }
                None if paste.is_none() && !token.is("#") => {
                    out.push(token.clone());
                    has_left = true;
                    continue;
                }
                None => vec![token.clone()],
                Some(index) if paste.is_some() || parts.peek().is_some_and(|next| next.0.is("##")) => {
                    argument(index).to_vec()
                }
                Some(index) => {
                    let known = expanded.remove(&index);
                    let tokens = known.map_or_else(|| self.all(argument(index).to_vec()), Ok)?;
                    expanded.insert(index, tokens.clone());
                    tokens
                }
            };
            if parameter.is_some() || token.is("#") {
                operand.iter().try_for_each(|token| self.spend(token))?;
            }
            operand.iter_mut().take(1).for_each(|first| first.has_space = token.has_space);
            let is_rest = definition.is_variadic && parameter.map(|index| index + 1) == definition.parameters;
            let operator = paste.take().filter(|_| has_left);
            has_left = operator.is_some() || !operand.is_empty();
            let mut operand = operand.into_iter();
            match operator {
                // `, ## __VA_ARGS__` loses its comma if there are no such arguments.
                Some(_) if is_rest && out.last().is_some_and(|last| last.is(",")) => {
                    has_left = out.pop_if(|_| Some(arguments.len()) != definition.parameters).is_none()
                }
                Some(operator) => {
                    if let Some(right) = Iterator::next(&mut operand) {
                        self.paste(&mut out, operator, right)?;
                    }
                }
                None => {}
            }
            out.extend(operand);
        }
        Ok(out)
    }

    fn paste(&mut self, out: &mut Vec<Token>, operator: &Token, right: Token) -> Result<()> {
        let Some(left) = out.last_mut() else { return Ok(()) };
        self.spend(left)?;
        let text = format!("{}{}", left.text, right.text);
        match lexeme_at(&text, 0).filter(|whole| whole.text == text && whole.kind != Kind::OpenComment) {
            Some(whole) => *left = left.respelled(whole.kind, &text),
            None => {
                self.bad_paste.get_or_insert_with(|| operator.clone());
                out.push(right);
            }
        }
        Ok(())
    }
}
