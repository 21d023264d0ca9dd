//! The initialisers of input layouts, and the expressions that only C++ has.

use std::ops::Range;

use super::super::{Base, Parsed, Scalar, Type, Value, Variable, cursor::Parser};
use crate::{
    base::limits,
    format::preprocessor::{Kind, Position},
};

const FIELDS: [&str; 7] =
    ["SemanticName", "SemanticIndex", "Format", "InputSlot", "AlignedByteOffset", "InputSlotClass", "InstanceDataStepRate"];

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub semantic: String,
    /// Its other fields, in their order.
    pub numbers: [u32; 6],
    /// The struct that an `offsetof` in it names.
    pub vertex: Option<usize>,
    pub extent: Range<Position>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub name: String,
    pub elements: Parsed<Vec<Element>>,
    /// The struct that it is a static member of.
    pub owner: Option<usize>,
    pub extent: Range<Position>,
}

fn is_description(text: &str) -> bool {
    text.contains("D3D12_INPUT_ELEMENT_DESC") || text.contains("D3D11_INPUT_ELEMENT_DESC")
}

impl Parser<'_> {
    /// Notes a variable that is an input layout. Its initialiser is from the token `first` to the parser's place.
    pub(super) fn note_layout(&mut self, variable: &Variable, first: usize) {
        let tokens = self.tokens.get(first..self.at).unwrap_or_default();
        let is_stated = is_description(&variable.spelled) || self.unit.record(&variable.ty).is_some_and(|own| is_description(&own.name));
        let is_deduced = matches!(&*variable.spelled, "auto" | "std::array" | "std::vector") && tokens.iter().take(12).any(|own| is_description(&own.text));
        let is_elsewhere = tokens.is_empty() && (self.is_in_record() || variable.has("extern") || variable.has("typedef"));
        if !is_stated && !is_deduced || variable.spelled.ends_with('*') || is_elsewhere {
            return;
        }
        let end = std::mem::replace(&mut self.at, first);
        let elements = self.elements(end).and_then(|elements| match variable.ty.lengths.first() {
            Some(&Some(length)) if length as usize > elements.len() => Err(variable.fault("some of its elements are set at run time")),
            _ if elements.is_empty() => Err(variable.fault("its elements are set at run time")),
            _ => Ok(elements),
        });
        self.at = end;
        let scope = self.scope;
        let owner = self.scopes.get(scope).filter(|own| own.is_record).and_then(|_| self.unit.records.iter().rposition(|own| own.scope == scope));
        let _ = self.spend(owner.map_or(0, |at| self.unit.records.len() - at));
        let name = match owner {
            Some(_) => format!("{}{}", self.prefix(), variable.name.rsplit("::").next().unwrap_or_default()),
            None => format!("{}{}", self.prefix(), variable.name),
        };
        self.unit.layouts.push(Layout { name, elements, owner, extent: variable.extent.start..self.since(first).end });
    }

    /// The elements between here and the token `end`, in whatever braces.
    fn elements(&mut self, end: usize) -> Parsed<Vec<Element>> {
        let mut all = Vec::new();
        while self.at < end && self.peek() != "{" {
            self.at += 1;
        }
        while self.at < end {
            match (self.peek(), self.ahead(1)) {
                ("{", next) if !matches!(next, "{" | "}") && !is_description(next) => {
                    limits::SIGNATURE_ROWS.check(all.len() as u64 + 1).map_err(|error| self.fault(error.message()))?;
                    all.push(self.element()?);
                }
                ("{" | "}" | "," | ")", _) => self.at += 1,
                (word, "{") if is_description(word) => self.at += 1,
                _ => return Err(self.expected("an element in braces")),
            }
        }
        Ok(all)
    }

    fn element(&mut self) -> Parsed<Element> {
        let (start, mut element, mut position) = (self.at, Element::default(), 0);
        self.need("{")?;
        while !self.eat("}") {
            if self.eat(".") {
                let found = FIELDS.iter().position(|name| *name == self.peek());
                position = found.ok_or_else(|| self.expected("a member of an input element"))?;
                self.at += 1;
                self.eat("=");
            }
            match position.checked_sub(1).map(|at| element.numbers.get_mut(at)) {
                None if !self.is_kind(0, Kind::String) => return Err(self.expected("the semantic as a string")),
                None => {
                    while self.is_kind(0, Kind::String) {
                        element.semantic += self.peek().trim_matches('"');
                        self.at += 1;
                    }
                }
                Some(None) => return Err(self.expected("}")),
                Some(Some(number)) => {
                    self.measured = None;
                    *number = self.number(false)? as u32;
                    element.vertex = element.vertex.or(self.measured);
                }
            }
            position += 1;
            if !self.eat(",") && self.peek() != "}" {
                return Err(self.expected(", or }"));
            }
        }
        Ok(Element { extent: self.since(start), ..element })
    }

    /// The type and the offset of a member, which may lie in a base or in a struct with no name.
    fn member_at(&self, ty: &Type, name: &str) -> Option<(Type, u32)> {
        let record = self.unit.record(ty)?;
        let room = record.room.as_ref()?.as_ref().ok()?;
        self.spend(1 + record.members.len()).ok()?;
        let inside = |ty: &Type, start: u32| self.member_at(ty, name).map(|(ty, offset)| (ty, start.saturating_add(offset)));
        let own = record.members.iter().zip(&*room.places).find_map(|(member, place)| match &*member.name {
            "" => inside(&member.ty, place.0),
            own => (own == name).then(|| (member.ty.clone(), place.0)),
        });
        own.or_else(|| record.bases.iter().zip(&*room.traits.bases).find_map(|(&id, &start)| inside(&Base::Record(id).into(), start)))
    }

    /// `offsetof(S, a.b[1])`, after its `(`.
    fn offset_of(&mut self, start: usize) -> Parsed<u32> {
        let (mut ty, mut offset) = (self.known_type(",")?, 0u32);
        self.unit.room(&ty, &self.since(start))?;
        self.measured = if let Base::Record(id) = ty.base { Some(id) } else { None };
        loop {
            let (wrong, name) = (self.expected("a member that is declared here"), self.word().unwrap_or_default());
            let (inner, more) = self.member_at(&ty, &name).ok_or(wrong)?;
            (ty, offset) = (inner, offset.saturating_add(more));
            while !ty.lengths.is_empty() && self.eat("[") {
                ty.lengths.remove(0);
                let (index, each) = (self.number(false)? as u32, self.unit.room(&ty, &self.since(start))?.size);
                offset = offset.saturating_add(index.saturating_mul(each));
                self.need("]")?;
            }
            if !self.eat(".") {
                return self.need(")").map(|()| offset);
            }
        }
    }

    /// Reads an expression that starts with a word of C++'s own, if this is one.
    pub fn host_primary(&mut self) -> Parsed<Option<Value>> {
        let (start, word) = (self.at, self.peek());
        let number = match (word, self.ahead(1)) {
            ("static_cast", "<") => {
                self.at += 2;
                let ty = self.nested(|parser| parser.known_type(">"))?;
                return self.nested(Self::unary).and_then(|value| self.converted(&value, ty)).map(Some);
            }
            ("offsetof", "(") => {
                self.at += 2;
                self.nested(|parser| parser.offset_of(start))?
            }
            ("alignof" | "_Alignof" | "__alignof", "(") => {
                self.at += 2;
                let ty = self.nested(|parser| parser.known_type(")"))?;
                self.unit.room(&ty, &self.since(start))?.alignment
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::whole(number.into(), Scalar::UINT)))
    }
}
