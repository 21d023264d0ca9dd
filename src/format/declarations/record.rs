//! Structs, classes, interfaces and enums.

use std::rc::Rc;

use super::{Attribute, Base, Fault, Parsed, Record, Scalar, Type, Value, Variable, cursor::Parser, names::Meaning};
use crate::format::preprocessor::Kind;

impl Parser<'_> {
    pub fn new_record(&mut self, own_name: &Rc<str>, spelled: &str) -> Parsed<usize> {
        let name = if spelled.is_empty() { String::new() } else { format!("{}{spelled}", self.prefix()) };
        self.spend(size_of::<Record>() + name.len())?;
        let (scope, extent) = (self.new_scope(spelled)?, self.since(self.at.saturating_sub(1)));
        self.scopes.get_mut(scope).into_iter().for_each(|own| own.is_record = true);
        self.unit.records.push(Record { name, own_name: own_name.clone(), scope, extent, ..Record::default() });
        Ok(self.unit.records.len() - 1)
    }

    /// Reads a type that starts with `struct`, `class` or `interface`, and perhaps defines it.
    pub fn record(&mut self) -> Parsed<Type> {
        let (start, is_interface) = (self.at, self.peek() == "interface");
        if self.peek() == "union" {
            return Err(self.fault("HLSL has no unions"));
        }
        self.at += 1;
        let attributes = self.attributes()?;
        if self.is_kind(0, Kind::Word) && !matches!(self.ahead(1), "{" | ":" | ";" | "final") {
            return self.named_type();
        }
        let name = self.word().unwrap_or_default();
        let id = match self.own_type(&name) {
            Some(Meaning::Type(Type { base: Base::Record(id), .. }, _)) if !name.is_empty() => id,
            _ => self.new_record(&name, &name)?,
        };
        let ty = Type::from(Base::Record(id));
        self.declare_type(&name, Meaning::Type(ty.clone(), None));
        if self.peek() != ";" {
            let Some(record) = self.unit.records.get_mut(id).filter(|own| own.room.is_none()) else {
                return Err(Fault::new(&self.since(start), format!("{name} is defined twice")));
            };
            record.is_interface = is_interface;
            self.define_record(id, attributes, start)?;
        }
        Ok(ty)
    }

    /// Reads the bases and the body.
    pub fn define_record(&mut self, id: usize, attributes: Vec<Attribute>, start: usize) -> Parsed<()> {
        if self.dialect.is_cpp {
            return self.define_host_record(id, attributes, start);
        }
        let (scope, block) = (self.unit.records.get(id).map_or(self.scope, |own| own.scope), self.block.take());
        let (mut bases, mut members, mut unknown) = (Vec::new(), Vec::new(), None);
        self.eat("final");
        let read = self.nested(|parser| {
            let mut separator = ":";
            while parser.eat(std::mem::replace(&mut separator, ",")) {
                while ["public", "private", "protected"].iter().any(|word| parser.eat(word)) {}
                let (first, base) = (parser.at, parser.named_type()?);
                match (parser.unit.record(&base), base.base) {
                    (Some(record), _) if record.is_interface => {}
                    (Some(record), Base::Record(base)) if record.room.is_some() => {
                        parser.import(scope, record.scope);
                        bases.push(base);
                    }
                    (_, Base::Unknown(fault)) => unknown = unknown.take().or(Some(fault)),
                    _ => return Err(Fault::new(&parser.since(first), "a base must be a struct that is defined")),
                }
            }
            parser.scope = scope;
            parser.body(|parser| parser.member(&mut members))
        });
        self.block = block;
        let room = read.clone().and(unknown.map_or(Ok(()), Err)).and_then(|()| self.unit.arrange(&bases, &members));
        let extent = self.since(start);
        if let Some(record) = self.unit.records.get_mut(id) {
            *record = Record { attributes, bases, members, room: Some(room), extent, ..std::mem::take(record) };
        }
        read
    }

    /// Reads `{`, declarations and `}`.
    pub fn body(&mut self, mut declaration: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.at;
        self.need("{")?;
        while !self.eat("}") {
            if self.peek().is_empty() {
                return Err(Fault::new(&self.extent(open..open + 1), "this has no }"));
            }
            self.spend(16)?;
            declaration(self)?;
        }
        Ok(())
    }

    /// Whether the declaration that starts here is a function's.
    pub fn is_function(&mut self) -> bool {
        let (start, mut angles) = (self.at, 0usize);
        let is_function = loop {
            match self.peek() {
                "operator" => break true,
                "(" if angles == 0 => break true,
                ";" | "{" | "=" | ":" | "," | "[" if angles == 0 => break false,
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ => {}
            }
            if self.skip().is_err() {
                break false;
            }
        };
        self.at = start;
        is_function
    }

    fn member(&mut self, members: &mut Vec<Variable>) -> Parsed<()> {
        if matches!(self.peek(), "public" | "private" | "protected") && self.ahead(1) == ":" {
            self.at += 2;
            return Ok(());
        }
        let attributes = self.attributes()?;
        if self.common_declaration()? {
            return Ok(());
        } else if self.is_function() {
            return self.skip_function(&Variable::default());
        }
        let (start, head) = (self.at, Variable { attributes, ..self.specifiers()? });
        // A struct with no name and no variable gives its members to the one around it.
        if self.peek() == ";" && self.unit.record(&head.ty).is_some_and(|own| own.own_name.is_empty()) {
            members.push(Variable { extent: self.since(start), ..head.clone() });
        }
        let declared = self.declarators(&head, start)?;
        members.extend(declared.into_iter().filter(|own| !own.has("static") && !own.has("typedef")));
        Ok(())
    }

    /// Reads a type that starts with `enum`, and perhaps defines it.
    pub fn enumeration(&mut self) -> Parsed<Type> {
        self.at += 1;
        let is_scoped = self.eat("class") || self.eat("struct");
        self.attributes()?;
        if self.is_kind(0, Kind::Word) && !matches!(self.ahead(1), "{" | ":" | ";") {
            return self.named_type();
        }
        let name = self.word().unwrap_or_default();
        let stated = if self.eat(":") { Some(self.specifiers()?.ty) } else { None };
        let scalar = stated.as_ref().and_then(Type::numeric).map_or(Scalar::INT, |own| own.scalar);
        let (outer, scope) = (self.scope, self.new_scope(&name)?);
        let (mut next, mut has_negative) = (Ok(0), false);
        if self.peek() == "{" {
            self.nested(|parser| {
                parser.scope = scope;
                parser.body(|parser| {
                    let item = parser.need_word("a name")?;
                    parser.attributes()?;
                    if parser.eat("=") {
                        next = parser.initialiser(&[",", "}"])?.and_then(|value| parser.whole(&value));
                    }
                    let value = next.clone().map(|number| Value::whole(number, scalar));
                    has_negative |= next.as_ref().is_ok_and(|&number| number < 0);
                    next = next.clone().map(|number| number + 1);
                    parser.declare_value(if is_scoped { scope } else { outer }, &item, value.clone());
                    parser.declare_value(scope, &item, value);
                    if parser.eat(",") || parser.peek() == "}" { Ok(()) } else { Err(parser.expected(", or }")) }
                })
            })?;
        }
        let ty = stated.unwrap_or(if has_negative || self.dialect.is_cpp { Scalar::INT } else { Scalar::UINT }.into());
        self.declare_type(&name, Meaning::Type(ty.clone(), Some(scope)));
        Ok(ty)
    }
}
