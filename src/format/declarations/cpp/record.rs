//! Structs, classes and unions in C++.

use super::super::{Attribute, Base, Fault, Parsed, Record, Type, Variable, cursor::Parser, names::Meaning};
use crate::{base::ErrorKind, format::preprocessor::Kind};

impl Parser<'_> {
    /// Whether a name and then a body or bases start so many tokens further on.
    fn starts_definition(&self, count: usize) -> bool {
        self.is_kind(count, Kind::Word) && matches!(self.ahead(count + 1), "{" | ":" | "final" | "sealed" | "::")
    }

    /// Reads a type that starts with `struct`, `class` or `union`, and perhaps defines it.
    pub(super) fn host_record(&mut self, mut attributes: Vec<Attribute>) -> Parsed<Type> {
        let start = self.at;
        self.at += 1;
        attributes.append(&mut self.leading);
        attributes.extend(self.decorations()?);
        let is_macro =
            self.ahead(1) == "(" || self.starts_definition(1) && !matches!(self.ahead(1), "final" | "sealed");
        if self.is_kind(0, Kind::Word) && is_macro && self.look_up(&self.peek().into())?.meaning.is_none() {
            attributes.extend(self.unknown_macro()?);
            attributes.extend(self.decorations()?);
        }
        let first = self.at;
        let found = self.nested(|parser| {
            let name: std::rc::Rc<str> = parser.declared_name()?.rsplit("::").next().unwrap_or_default().into();
            if !matches!(parser.peek(), "{" | ":" | ";" | "final" | "sealed") {
                return Ok(None);
            }
            // A second definition takes the place of the first, which may be one that is built in.
            let is_wanted =
                |id| parser.peek() == ";" || parser.unit.records.get(id).is_some_and(|own: &Record| own.room.is_none());
            let id = match parser.own_type(&name) {
                Some(Meaning::Type(Type { base: Base::Record(id), .. }, _)) if !name.is_empty() && is_wanted(id) => id,
                _ => parser.new_record(&name, &name)?,
            };
            parser.declare_type(&name, Meaning::Type(Base::Record(id).into(), None));
            if parser.peek() != ";" {
                parser.define_host_record(id, attributes, start)?;
            }
            Ok(Some(Base::Record(id).into()))
        })?;
        found.map_or_else(
            || {
                self.at = first;
                self.host_type()
            },
            Ok,
        )
    }

    /// Reads the bases and the body. `start` is the token of the word `struct`.
    pub fn define_host_record(&mut self, id: usize, attributes: Vec<Attribute>, start: usize) -> Parsed<()> {
        let is_union = self.tokens.get(start).is_some_and(|token| token.is("union"));
        let mut record = Record { attributes, is_union, ..self.unit.records.get(id).cloned().unwrap_or_default() };
        let (mut unknown, mut separator) = (None, ":");
        let _ = self.eat("final") || self.eat("sealed");
        while self.eat(std::mem::replace(&mut separator, ",")) {
            let first = self.at;
            while ["public", "private", "protected", "virtual"].iter().any(|word| self.eat(word)) {}
            let (is_virtual, base) = (self.spell(first..self.at).contains("virtual"), self.host_type()?);
            let fault = match (self.unit.record(&base).map(|own| own.scope), base.base) {
                _ if is_virtual => Fault::new(&self.since(first), "dxlens does not lay out a virtual base"),
                (Some(scope), Base::Record(base)) => {
                    self.import(record.scope, scope);
                    record.bases.push(base);
                    continue;
                }
                (_, Base::Unknown(fault)) => fault,
                _ => Fault::new(&self.since(first), "a base must be a struct"),
            };
            unknown.get_or_insert(fault);
        }
        let limit = self.packing.at(self.at);
        self.nested(|parser| {
            parser.scope = record.scope;
            parser.body(|parser| {
                let read = parser.attempt(|parser| parser.host_member(&mut record));
                read.inspect_err(|fault| _ = unknown.get_or_insert(fault.clone()))
                    .or_else(|fault| parser.recover(fault))
            })
        })?;
        record.extent = self.since(start);
        // An attribute straight after the body is the type's, and an `alignas` there the variable's.
        if self.peek() == "__attribute__" {
            record.attributes.extend(self.decorations()?);
        }
        let limit =
            limit.ok_or_else(|| Fault::new(&record.extent, "a #pragma pack before this has a value that is not known"));
        record.room = Some(unknown.map_or(limit, Err).and_then(|limit| self.unit.arrange_as_msvc(&record, limit)));
        self.unit.records.get_mut(id).into_iter().zip([record]).for_each(|(own, record)| *own = record);
        Ok(())
    }

    /// Passes over a declaration that could not be read, unless a limit is passed.
    pub(super) fn recover(&mut self, fault: Fault) -> Parsed<()> {
        if fault.kind == ErrorKind::Limit {
            return Err(fault);
        }
        let start = self.at;
        self.skip_until(&[";", "{", "}"])?;
        if self.peek() != "}" || self.at == start { self.skip() } else { Ok(()) }
    }

    fn host_member(&mut self, record: &mut Record) -> Parsed<()> {
        if matches!(self.peek(), "public" | "private" | "protected") && self.eat_pair(":")
            || self.common_declaration()?
        {
            return Ok(());
        }
        let Some(mark) = self.function_mark() else {
            let declared = self.variables(Vec::new())?.into_iter();
            record.members.extend(declared.filter(|own| !own.has("static") && !own.has("typedef")));
            return Ok(());
        };
        // Only a constructor has no type before its name.
        if mark == self.at + 1 && self.ahead(1) == "(" && *self.peek() != *record.own_name {
            let (start, attributes) = (self.at, Vec::from_iter(self.unknown_macro()?));
            let unknown = Variable {
                attributes,
                ty: super::super::host_numbers::pointer(),
                extent: self.since(start),
                ..Variable::default()
            };
            record.members.extend((!unknown.attributes.is_empty()).then_some(unknown));
            return Ok(());
        }
        record.has_virtual |=
            self.tokens.get(self.at..mark).unwrap_or_default().iter().any(|token| token.is("virtual"));
        self.host_function(mark)
    }

    /// Takes two tokens, if this is the second.
    fn eat_pair(&mut self, second: &str) -> bool {
        let is_next = self.ahead(1) == second;
        self.at += 2 * usize::from(is_next);
        is_next
    }
}
