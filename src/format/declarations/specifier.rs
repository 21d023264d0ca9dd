//! What comes before a declared name: attributes, modifiers and the type.

use super::{
    Attribute, AttributeArgument, Base, Class, Fault, Form, Parsed, Scalar, Type, Variable, builtin,
    builtin::is_record_word, cursor::Parser, names::Meaning,
};
use crate::format::preprocessor::Kind;

const MODIFIERS: &str = "static const extern inline uniform volatile typedef groupshared export constexpr in out inout \
    row_major column_major snorm unorm unsigned signed linear centroid nointerpolation noperspective";

/// These may be names too.
const CONTEXTUAL: &str = "sample precise shared center globallycoherent reordercoherent point line triangle lineadj \
    triangleadj vertices indices primitives payload";

impl Parser<'_> {
    /// Reads any `[…]` and `[[…]]`. The latter say nothing about Direct3D.
    pub fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        if self.dialect.is_cpp {
            return self.decorations();
        }
        let mut attributes = Vec::new();
        while self.peek() == "[" {
            if self.ahead(1) == "[" {
                self.skip()?;
                continue;
            }
            self.at += 1;
            while !self.eat("]") {
                let (start, name) = (self.at, self.need_word("an attribute")?.to_ascii_lowercase());
                let arguments = if self.eat("(") { self.items(")")? } else { Vec::new() };
                attributes.push(Attribute { name, arguments, extent: self.since(start) });
                self.eat(",");
            }
        }
        Ok(attributes)
    }

    /// Reads strings and constants with commas between them, and then `close`.
    pub fn items(&mut self, close: &str) -> Parsed<Vec<AttributeArgument>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let strings = self.tokens.iter().skip(self.at).take_while(|token| token.kind == Kind::String);
            let text = String::from_iter(strings.map(|token| token.text.trim_matches('"')));
            let text = if self.is_kind(0, Kind::String) { text } else { self.peek().into() };
            self.spend(size_of::<AttributeArgument>() + text.len())?;
            items.push(AttributeArgument { text, value: self.initialiser(&[",", close])? });
            self.eat(",");
        }
        Ok(items)
    }

    fn modifier(&mut self, has_type: bool) -> Parsed<Option<&'static str>> {
        let (word, next) = (self.peek(), self.ahead(1));
        let found = MODIFIERS.split(' ').find(|known| *known == word);
        let contextual = match CONTEXTUAL.split(' ').find(|known| *known == word) {
            Some(_) if !self.is_kind(1, Kind::Word) && next != "::" => None,
            // A struct may be called `payload`, and then one name follows it.
            Some(word) if !has_type && self.look_up(&word.into())?.meaning.is_some() => {
                Some(word).filter(|_| self.is_kind(2, Kind::Word))
            }
            other => other,
        };
        Ok(found.or(contextual).inspect(|_| self.at += 1))
    }

    /// Reads a type by its name. One that is not declared is unknown.
    pub fn named_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        if !self.is_kind(0, Kind::Word) && self.peek() != "::" {
            return Err(self.expected("a type"));
        }
        let found = self.path()?;
        if let Some(Meaning::Type(ty, _)) = found.meaning {
            return Ok(ty);
        }
        let fault = Fault::new(&self.since(start), builtin::why_unknown(&found.name, self.dialect));
        while self.peek() == "<" && found.value.is_none() {
            self.skip_angles()?;
            while self.eat("::") && self.word().is_some() {}
        }
        Ok(fault.into())
    }

    /// Reads modifiers and a type, as a variable with no name.
    pub fn specifiers(&mut self) -> Parsed<Variable> {
        if self.dialect.is_cpp {
            return self.nested(Self::host_specifiers);
        }
        let (mut head, mut ty) = (Variable::default(), None);
        loop {
            if let Some(modifier) = self.modifier(ty.is_some())? {
                head.modifiers.extend((!head.has(modifier)).then_some(modifier));
                continue;
            } else if ty.is_some() {
                break;
            } else if self.peek() == "[" {
                head.attributes.extend(self.attributes()?);
                continue;
            }
            let has_sign = head.has("unsigned") || head.has("signed");
            self.eat("typename");
            ty = Some(match self.peek() {
                word if has_sign && builtin::find(word, self.dialect).is_none() => Scalar::INT.into(),
                word if is_record_word(word) => self.record()?,
                "enum" => self.enumeration()?,
                _ => self.named_type()?,
            });
        }
        let mut ty = ty.unwrap_or_default();
        if let Base::Numeric(numeric) = &mut ty.base {
            if head.has("unsigned") && numeric.scalar.class == Class::Signed {
                numeric.scalar.class = Class::Unsigned;
            }
            numeric.norm = ["snorm", "unorm"].into_iter().find(|word| head.has(word)).or(numeric.norm);
            if matches!(numeric.form, Form::Matrix(..)) {
                let stated = (head.has("row_major") || head.has("column_major")).then(|| head.has("row_major"));
                let pragma =
                    self.orders.get(..self.orders.partition_point(|own| own.0 < self.at)).and_then(<[_]>::last);
                numeric.is_row_major = stated.or(numeric.is_row_major).or(pragma.map(|own| own.1));
            }
        }
        Ok(Variable { ty, prefix: self.prefix(), block: self.block, ..head })
    }

    /// Reads a type that declares no name, as in a cast.
    pub fn type_name(&mut self) -> Parsed<Type> {
        let ty = self.specifiers()?.ty;
        let ty = if self.dialect.is_cpp { self.pointers(ty) } else { ty };
        self.lengths(ty)
    }
}
