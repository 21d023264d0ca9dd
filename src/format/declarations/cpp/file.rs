//! What stands at the level of a C++ file or a namespace, and the declarations in function bodies.

use super::{
    super::{Attribute, Dialect, Parsed, Unit, cursor::Parser, file::prepared, packing::Packing, scope::GLOBAL},
    StatedType, prelude,
};
use crate::{
    base::{ErrorKind, limits::Budget},
    format::preprocessor::{Kind, Preprocessed, Token},
};

/// The words that start a statement which may declare something of use.
const STATEMENTS: &str = "struct class union enum typedef using constexpr const static alignas __declspec auto std \
    D3D12_INPUT_ELEMENT_DESC D3D11_INPUT_ELEMENT_DESC";

/// Turns each `__pragma(…)` into a pragma.
fn with_pragmas(tokens: Vec<Token>) -> Vec<Token> {
    let (mut all, mut rest) = (Vec::with_capacity(tokens.len()), tokens.into_iter());
    while let Some(token) = rest.next() {
        if !token.is("__pragma") {
            all.push(token);
            continue;
        }
        let (mut text, mut depth) = (String::new(), 0);
        for inner in rest.by_ref() {
            depth += i32::from(inner.is("(")) - i32::from(inner.is(")"));
            if depth <= 0 {
                break;
            }
            text += &inner.text;
        }
        all.push(token.respelled(Kind::Pragma, text.get(1..).unwrap_or_default()));
    }
    all
}

/// Reads a text, and takes its tokens. Only a limit ends the reading early.
pub fn read(text: &mut Preprocessed, stated: &[StatedType], budget: &Budget) -> Unit {
    let own = with_pragmas(std::mem::take(&mut text.tokens));
    let is_aligned = text.constants().iter().any(|name| name.is("GLM_FORCE_DEFAULT_ALIGNED_GENTYPES"));
    let prelude = prelude::text(stated, own.iter().any(|token| token.is("glm")).then_some(is_aligned));
    let mut packing = Packing::default();
    let value = |name: &str| if let [only] = &text.body(name)[..] { only.text.parse().ok() } else { None };
    let (tokens, first) = prepared(&prelude, own, |pragma, at| packing.follow(pragma, at, value));
    let mut parser = Parser::new(&tokens, Dialect { is_cpp: true, ..Dialect::default() }, budget);
    (parser.scope, parser.packing) = (GLOBAL, packing);
    while parser.at < tokens.len() && parser.unit.fault.is_none() {
        if parser.at <= first {
            parser.unit.built_in = parser.unit.records.len();
        }
        let start = parser.at;
        match parser.spend(16).and_then(|()| parser.host_declaration()) {
            Err(fault) if fault.kind == ErrorKind::Limit => parser.unit.fault = Some(fault),
            Err(_) => parser.at = parser.at.max(start + 1),
            Ok(()) => {}
        }
    }
    let builds = |token: &&Token| {
        token.text.contains("SerializeRootSignature")
            || token.text.contains("SerializeVersionedRootSignature")
            || token.text.contains("D3DX12_ROOT_PARAMETER")
            || token.is("D3D12_ROOT_SIGNATURE_DESC")
    };
    parser.unit.builds_root_signature = tokens.iter().filter(builds).map(|token| token.site).min();
    parser.unit
}

impl Parser<'_> {
    pub fn host_declaration(&mut self) -> Parsed<()> {
        self.attempt(Self::declaration_or_fault).or_else(|fault| self.recover(fault))
    }

    fn declaration_or_fault(&mut self) -> Parsed<()> {
        match (self.peek(), self.ahead(1)) {
            ("namespace", _) => return self.nested(Self::namespace),
            // Its names are those of the namespace around it too.
            ("inline", "namespace") => return self.skip_until(&["{"]).and_then(|()| self.block_of_declarations()),
            ("extern", _) if self.is_kind(1, Kind::String) => {
                self.at += 2;
                return if self.peek() == "{" { self.block_of_declarations() } else { Ok(()) };
            }
            ("export", _) => self.at += 1,
            _ if self.common_declaration()? => return Ok(()),
            _ => {}
        }
        let leading = self.macro_before_declaration()?;
        match (leading, self.function_mark()) {
            (Some(_), _) if !matches!(self.peek(), "struct" | "class" | "union" | "typedef") => Ok(()),
            (None, Some(mark)) => self.host_function(mark),
            (leading, _) => self.variables(Vec::from_iter(leading.flatten())).map(drop),
        }
    }

    fn block_of_declarations(&mut self) -> Parsed<()> {
        self.nested(|parser| parser.body(Self::host_declaration))
    }

    /// Passes over a name, with any arguments, that only a macro can be since a declaration starts after it.
    fn macro_before_declaration(&mut self) -> Parsed<Option<Option<Attribute>>> {
        let (start, name) = (self.at, self.peek());
        if !self.is_kind(0, Kind::Word)
            || name.contains(char::is_lowercase)
            || self.look_up(&name.into())?.meaning.is_some()
        {
            return Ok(None);
        }
        let attribute = self.unknown_macro()?;
        if STATEMENTS.split(' ').chain(["namespace", "template", "extern"]).any(|word| word == self.peek()) {
            return Ok(Some(attribute));
        }
        self.at = start;
        Ok(None)
    }

    /// Passes over a function, and reads the declarations in its body. `mark` is the token after its name.
    pub(super) fn host_function(&mut self, mark: usize) -> Parsed<()> {
        let is_qualified = |at: usize| at >= self.at + 2 && self.tokens.get(at - 1).is_some_and(|token| token.is("::"));
        let name = std::iter::successors(mark.checked_sub(1), |&at| is_qualified(at).then(|| at - 2)).last();
        self.nested(|parser| {
            parser.at = name.unwrap_or(mark).max(parser.at);
            parser.declared_name()?;
            parser.scope = parser.new_scope("")?;
            let open = parser.skip_to_body()?;
            if parser.eat(";") {
                return Ok(());
            }
            parser.skip()?;
            parser.statements(open)
        })
    }

    /// Goes to the `;` or the body of a function, past the braces that initialise its members.
    pub fn skip_to_body(&mut self) -> Parsed<usize> {
        let mut initialises = false;
        loop {
            let follows_name =
                self.tokens.get(self.at.wrapping_sub(1)).is_some_and(|last| last.kind == Kind::Word || last.is(">"));
            match self.peek() {
                "{" if initialises && follows_name => {}
                ";" | "{" => return Ok(self.at),
                word => {
                    initialises |= word == ":"
                        && self.dialect.is_cpp
                        && self
                            .tokens
                            .get(self.at.wrapping_sub(1))
                            .is_some_and(|last| last.is(")") || last.is("noexcept"))
                }
            }
            self.skip()?;
        }
    }

    /// Looks through a body, from its `{` to the parser's place.
    fn statements(&mut self, open: usize) -> Parsed<()> {
        let (end, mut outer) = (std::mem::replace(&mut self.at, open), Vec::new());
        while self.at < end {
            let last = self.peek();
            self.at += 1;
            match last {
                "{" => {
                    outer.push(self.scope);
                    self.scope = self.new_scope("")?;
                }
                "}" => self.scope = outer.pop().unwrap_or(self.scope),
                ";" => {}
                _ => continue,
            }
            self.note_assigned_layout();
            while self.at < end && STATEMENTS.split(' ').any(|word| word == self.peek()) {
                match self.attempt(|parser| {
                    if parser.common_declaration()? { Ok(()) } else { parser.variables(Vec::new()).map(drop) }
                }) {
                    Err(fault) if fault.kind == ErrorKind::Limit => return Err(fault),
                    Err(_) => break,
                    Ok(()) => {}
                }
            }
        }
        self.at = end;
        Ok(())
    }
}
