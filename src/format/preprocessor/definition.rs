//! What a `#define` says.

use std::{collections::HashMap, rc::Rc};

use super::{
    lex::{Kind, Token},
    sources::{Position, Sources},
};
use crate::base::Result;

pub(super) struct Macro {
    pub name: Token,
    /// How many parameters it has. `None` if it has no parentheses.
    pub parameters: Option<usize>,
    /// Whether the last parameter takes all the arguments that are left.
    pub is_variadic: bool,
    /// Each token, and which parameter it names.
    pub body: Vec<(Token, Option<usize>)>,
}

impl Macro {
    /// `line` is what follows the directive's name, which is at `at`.
    pub fn read(line: &[Token], at: Position, sources: &Sources) -> Result<Self> {
        let Some((name, mut rest)) = line.split_first().filter(|(name, _)| name.kind == Kind::Word) else {
            return Err(sources.error(at, "#define needs a name"));
        };
        let (mut names, mut is_variadic) = (HashMap::<Rc<str>, usize>::new(), false);
        let has_parameters = rest.first().is_some_and(|open| open.is("(") && !open.has_space);
        if has_parameters {
            let wrong = || sources.error(name.at, &format!("the parameters of {} are not a list of names", name.text));
            let close = rest.iter().position(|token| token.is(")")).ok_or_else(wrong)?;
            let list = rest.get(1..close).unwrap_or_default();
            for item in list.split(|token| token.is(",")).filter(|_| !list.is_empty()) {
                let (parameter, takes_rest) = match item {
                    _ if is_variadic => return Err(wrong()),
                    [word] if word.kind == Kind::Word => (word.text.clone(), false),
                    [dots] if dots.is("...") => ("__VA_ARGS__".into(), true),
                    [word, dots] if word.kind == Kind::Word && dots.is("...") => (word.text.clone(), true),
                    _ => return Err(wrong()),
                };
                is_variadic = takes_rest;
                if names.insert(parameter, names.len()).is_some() {
                    return Err(wrong());
                }
            }
            rest = rest.get(close + 1..).unwrap_or_default();
        }
        let body: Vec<_> = rest.iter().map(|token| (token.clone(), names.get(&token.text).copied())).collect();
        for (index, (token, _)) in body.iter().enumerate() {
            if token.is("##") && (index == 0 || index + 1 == body.len()) {
                return Err(sources.error(token.at, "## needs a token on each side"));
            } else if token.is("#") && has_parameters && body.get(index + 1).is_none_or(|next| next.1.is_none()) {
                return Err(sources.error(token.at, "# needs a parameter after it"));
            }
        }
        Ok(Self { name: name.clone(), parameters: has_parameters.then_some(names.len()), is_variadic, body })
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.parameters == other.parameters
            && self.body.iter().map(|part| &part.0.text).eq(other.body.iter().map(|part| &part.0.text))
    }
}
