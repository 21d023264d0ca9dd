//! A declared name in C++, and what follows it.

use super::{
    super::{Attribute, Base, Fault, Parsed, Variable, cursor::Parser, host_numbers, names::Meaning},
    specifier::is_decoration,
};
use crate::format::preprocessor::Kind;

impl Parser<'_> {
    /// The token of the `(` that makes the declaration here a function's, or of its word `operator`.
    pub(super) fn function_mark(&mut self) -> Option<usize> {
        let (start, mut angles) = (self.at, 0usize);
        let mark = loop {
            match (self.peek(), self.ahead(1)) {
                ("operator", _) => break Some(self.at),
                (word, "(") if is_decoration(word) || word == "decltype" => self.at += 1,
                ("struct" | "class" | "union", _) if self.ahead(2) == "(" => self.at += 2,
                ("[", "[") => {}
                ("(", _) if angles == 0 => break (!self.is_function_pointer()).then_some(self.at),
                (";" | "{" | "=" | ":" | "," | "[", _) if angles == 0 => break None,
                (";" | "{", _) => break None,
                ("<", _) => angles += 1,
                (">", _) => angles = angles.saturating_sub(1),
                _ => {}
            }
            if self.skip().is_err() {
                break None;
            }
        };
        self.at = start;
        mark
    }

    /// Whether `(*name)(` or its like starts here.
    fn is_function_pointer(&self) -> bool {
        let star = 1 + usize::from(self.is_kind(1, Kind::Word));
        matches!(self.ahead(star), "*" | "&")
            && self.ahead(star + 2) == ")"
            && matches!(self.ahead(star + 3), "(" | "[")
    }

    /// Reads a name that may have others before it, and gives it with them. It enters the scope that they name.
    pub(super) fn declared_name(&mut self) -> Parsed<String> {
        let start = self.at;
        while self.is_kind(0, Kind::Word) && self.ahead(1) == "::" {
            let found = self.look_up(&self.peek().into())?.meaning;
            self.scope = found.and_then(|meaning| self.inside(&meaning)).unwrap_or(self.scope);
            self.at += 2;
        }
        self.word();
        Ok(self.spell(start..self.at))
    }

    fn host_declarator(&mut self, head: &Variable, start: usize) -> Parsed<Variable> {
        self.spend(size_of::<Variable>() + 64 * head.attributes.len())?;
        let mut variable = Variable { ty: self.pointers(head.ty.clone()), ..head.clone() };
        if variable.ty != head.ty {
            variable.spelled = format!("{}*", head.spelled).into();
        }
        if self.peek() == "(" && self.is_function_pointer() {
            self.skip()?;
            variable.name = self.tokens.get(self.at - 2).map(|token| token.text.clone()).unwrap_or_default();
            (variable.ty, variable.spelled) = (host_numbers::pointer(), "void*".into());
            self.skip()?;
        } else {
            variable.name = self.declared_name()?.into();
        }
        variable.attributes.extend(self.decorations()?);
        variable.ty = self.lengths(variable.ty)?;
        variable.attributes.extend(self.decorations()?);
        if self.eat(":") {
            let width = self.number(false)?.try_into();
            variable.width = Some(width.map_err(|_| Fault::new(&self.since(start), "this is no width"))?);
        }
        variable.extent = self.since(start);
        if variable.has("typedef") {
            let is_aligned = !variable.attributes.is_empty()
                && self.unit.record(&variable.ty).is_none_or(|own| own.attributes.is_empty());
            let ty = if is_aligned {
                variable.fault("dxlens does not follow a typedef's alignment").into()
            } else {
                variable.ty.clone()
            };
            self.declare_type(&variable.name, Meaning::Type(ty, None));
        }
        let has_value = self.eat("=") || self.peek() == "{";
        let is_own = variable.has("static") || !self.is_in_record();
        let is_constant = is_own && (variable.has("const") || variable.has("constexpr"));
        let first = self.at;
        let mut value = Err(variable.fault(format!("{:.60} is not a constant", variable.name)));
        if has_value && is_constant && variable.ty.lengths.is_empty() {
            let own = self.attempt(|parser| parser.initialiser(&[",", ";"]));
            value = own.and_then(|own| own).and_then(|own| match &*variable.spelled {
                "auto" => Ok(own),
                _ => self.initialised(&mut variable, Ok(own)),
            });
        }
        if has_value {
            self.skip_initialiser()?;
        }
        self.note_layout(&variable, first);
        if is_own && !variable.has("typedef") {
            self.declare_value(self.scope, &variable.name, value);
        }
        variable.whole = self.extent(start..self.at + 1);
        Ok(variable)
    }

    /// Passes over all before the `,` or `;` that ends a declarator. A comma in a template's arguments ends nothing.
    fn skip_initialiser(&mut self) -> Parsed<()> {
        while !matches!(self.peek(), "," | ";") {
            if self.peek() != "<" || self.attempt(Self::arguments_of_call).is_err() {
                self.skip()?;
            }
        }
        Ok(())
    }

    /// Reads a declaration that is no function's, with its `;`. A struct with no name and no variable is given too.
    pub(super) fn variables(&mut self, leading: Vec<Attribute>) -> Parsed<Vec<Variable>> {
        let mut start = self.at;
        self.leading = leading;
        let (head, mut all) = (self.host_specifiers()?, Vec::new());
        let is_anonymous = self.unit.record(&head.ty).is_some_and(|own| own.name.is_empty());
        if self.eat(";") {
            let own = Variable { extent: self.since(start), whole: self.since(start), ..head };
            return Ok(Vec::from_iter(is_anonymous.then_some(own)));
        }
        loop {
            let variable = self.nested(|parser| parser.host_declarator(&head, start))?;
            if let (true, Base::Record(id)) = (is_anonymous && all.is_empty(), &head.ty.base) {
                self.unit
                    .records
                    .get_mut(*id)
                    .into_iter()
                    .for_each(|own| own.name = format!("{}{}", head.prefix, variable.name));
            }
            if variable.name.is_empty() && variable.width.is_none() {
                return Err(self.expected("a name"));
            }
            all.push(variable);
            if !self.eat(",") {
                return self.need(";").map(|()| all);
            }
            start = self.at;
        }
    }
}
