//! What stands at the level of a file or a namespace.

use super::{Block, Dialect, Function, Parsed, Unit, Variable, builtin, cursor::Parser, names::Meaning, scope::GLOBAL};
use crate::{
    base::limits::{self, Budget},
    format::preprocessor::{self, Kind, Options, Token},
};

/// The tokens of a prelude and then of a text, and where the latter start. Each pragma goes to `follow`, with its place.
pub(super) fn prepared(prelude: &str, text: Vec<Token>, mut follow: impl FnMut(&str, usize)) -> (Vec<Token>, usize) {
    let prelude = preprocessor::preprocess(prelude, Options::new(limits::HLSL_BYTES));
    let mut tokens = prelude.map(|prelude| prelude.tokens).unwrap_or_default();
    // They lie nowhere in the text.
    tokens.iter_mut().for_each(|token| (token.at, token.site) = Default::default());
    let first = tokens.len();
    for token in text {
        match token.kind {
            Kind::Pragma => follow(&token.text, tokens.len()),
            _ if token.is(">>") => {
                let half = token.respelled(Kind::Mark, ">");
                tokens.extend([half.clone(), Token { at: half.at.after(1), has_space: false, ..half }]);
            }
            _ => tokens.push(token),
        }
    }
    (tokens, first)
}

/// Reads as far as it can. [`Unit::fault`] says why it stopped before the end.
pub fn read(text: Vec<Token>, dialect: Dialect, budget: &Budget) -> Unit {
    let mut orders = Vec::new();
    let follow =
        |pragma: &str, at| orders.extend(pragma.starts_with("pack_matrix").then(|| (at, pragma.contains("row_major"))));
    let (tokens, own) = prepared(builtin::PRELUDE, text, follow);
    let mut parser = Parser { orders, ..Parser::new(&tokens, dialect, budget) };
    while parser.at < tokens.len() && parser.unit.fault.is_none() {
        if parser.at <= own {
            (parser.scope, parser.unit.built_in) =
                (if parser.at < own { 0 } else { GLOBAL }, parser.unit.records.len());
        }
        parser.unit.fault = parser.spend(16).and_then(|()| parser.declaration()).err();
    }
    parser.unit
}

impl Parser<'_> {
    /// Reads what may stand in a struct too, and declares no variable. Gives whether it was such a thing.
    pub fn common_declaration(&mut self) -> Parsed<bool> {
        match self.peek() {
            ";" => self.at += 1,
            "static_assert" | "_Static_assert" | "friend" => self.skip_declaration()?,
            "template" => {
                self.at += 1;
                self.template()?;
            }
            "using" => self.using()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn using(&mut self) -> Parsed<()> {
        self.at += 1;
        if self.ahead(1) == "=" {
            let name = self.need_word("a name")?;
            self.at += 1;
            let ty = self.attempt(Self::type_name).unwrap_or_else(Into::into);
            self.declare_type(&name, Meaning::Type(ty, None));
        } else {
            let is_namespace = self.eat("namespace");
            let found = self.attempt(Self::path).unwrap_or_default();
            found.value.into_iter().for_each(|value| self.declare_value(self.scope, &found.name, value));
            match found.meaning {
                Some(Meaning::Namespace(scope)) if is_namespace => self.import(self.scope, scope),
                Some(meaning) => self.declare_type(&found.name, meaning),
                None => {}
            }
        }
        self.skip_until(&[";"])?;
        self.need(";")
    }

    fn declaration(&mut self) -> Parsed<()> {
        let attributes = self.attributes()?;
        if self.common_declaration()? {
            return Ok(());
        }
        match self.peek().to_ascii_lowercase().as_str() {
            "technique" | "technique10" | "technique11" | "fxgroup" if self.is_effect() => {
                return self.skip_until(&["{"]).and_then(|()| self.skip());
            }
            _ if self.peek() == "namespace" => return self.nested(Self::namespace),
            _ if matches!(self.peek(), "cbuffer" | "tbuffer") => return self.nested(Self::block),
            "shared" | "uniform" if matches!(self.ahead(1), "cbuffer" | "tbuffer") => {
                self.at += 1;
                return self.nested(Self::block);
            }
            _ => {}
        }
        let (start, is_function) = (self.at, self.is_function());
        let mut head = self.specifiers()?;
        head.attributes.splice(..0, attributes);
        if is_function || self.ahead(1) == "(" {
            return self.function(head, start);
        }
        let is_own = |own: &Variable| ["static", "groupshared", "typedef"].iter().any(|word| own.has(word));
        match self.attempt(|parser| parser.declarators(&head, start)) {
            Ok(declared) => self.unit.uniforms.extend(declared.into_iter().filter(|own| !is_own(own))),
            // The application does not see it, so it need not be understood.
            Err(fault) if is_own(&head) => {
                while self.peek() != ";" {
                    self.skip().ok().filter(|()| !self.starts_declaration()).ok_or_else(|| fault.clone())?;
                }
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Whether a word of the effect language is not the name of a type here.
    fn is_effect(&self) -> bool {
        self.look_up(&self.peek().into()).is_ok_and(|found| found.meaning.is_none())
    }

    pub fn namespace(&mut self) -> Parsed<()> {
        self.at += 1;
        while let Some(name) = self.word() {
            if self.eat("=") {
                self.path()?.meaning.into_iter().for_each(|meaning| self.declare_type(&name, meaning));
                return self.need(";");
            }
            let scope = match self.own_type(&name) {
                Some(Meaning::Namespace(scope)) => scope,
                _ => self.new_scope(&name)?,
            };
            self.declare_type(&name, Meaning::Namespace(scope));
            self.scope = scope;
            self.eat("::");
        }
        self.body(if self.dialect.is_cpp { Self::host_declaration } else { Self::declaration })
    }

    /// Reads a `cbuffer` or a `tbuffer`.
    fn block(&mut self) -> Parsed<()> {
        let (start, is_texture) = (self.at, self.peek() == "tbuffer");
        self.at += 1;
        let mut declared = Variable { name: self.need_word("a name")?, prefix: self.prefix(), ..Variable::default() };
        self.annotations(&mut declared)?;
        if self.peek() == "<" {
            self.skip_angles()?;
        }
        let id = self.unit.blocks.len();
        self.unit.blocks.push(Block { declared, is_texture });
        let outer = self.block.replace(id);
        let read = self.body(Self::declaration);
        let extent = self.since(start);
        self.unit.blocks.get_mut(id).into_iter().zip([extent]).for_each(|(own, extent)| own.declared.extent = extent);
        self.block = outer;
        read
    }

    fn function(&mut self, mut head: Variable, start: usize) -> Parsed<()> {
        if self.ahead(1) != "(" || self.peek() == "operator" {
            return self.skip_function(&head);
        }
        head.name = self.need_word("a name")?;
        let open = self.at;
        let parameters = self.parameters_of_function();
        self.at = open;
        self.skip()?;
        head.ty = self.lengths(head.ty)?;
        self.annotations(&mut head)?;
        head.extent = self.since(start);
        if self.peek() == "{" {
            self.unit.functions.push(Function { head: head.clone(), parameters });
        } else if !matches!(self.peek(), ";" | ",") {
            return Err(self.expected("{ or ;"));
        }
        self.skip_function(&head)
    }

    fn parameters_of_function(&mut self) -> Parsed<Vec<Variable>> {
        let mut parameters = Vec::new();
        self.need("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.need(",").map_err(|_| self.expected(", or )"))?;
            }
            let (start, head) = (self.at, self.specifiers()?);
            parameters.push(self.declarator(&head, start, &[",", ")"])?);
        }
        Ok(parameters)
    }

    /// Passes over the rest of a function. `head` has its name and its result.
    pub fn skip_function(&mut self, head: &Variable) -> Parsed<()> {
        self.skip_until(&[";", "{"])?;
        let start = self.at;
        self.skip()?;
        self.find_heap(start, head);
        Ok(())
    }
}
