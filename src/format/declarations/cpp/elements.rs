//! The initialisers of input layouts, and the expressions that only C++ has.

use std::ops::Range;

use super::super::{Base, Fault, Parsed, Scalar, Type, Value, Variable, cursor::Parser};
use crate::{
    base::limits,
    format::preprocessor::{Kind, Position},
};

const FIELDS: [&str; 7] = [
    "SemanticName",
    "SemanticIndex",
    "Format",
    "InputSlot",
    "AlignedByteOffset",
    "InputSlotClass",
    "InstanceDataStepRate",
];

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

/// What an element has at run time, or in some runs only.
const CHANGED: &str = "its elements are set at run time";

impl Parser<'_> {
    /// Notes a variable that is an input layout. Its initialiser is from the token `first` to the parser's place.
    pub(super) fn note_layout(&mut self, variable: &Variable, first: usize) {
        let tokens = self.tokens.get(first..self.at).unwrap_or_default();
        let record = self.unit.record(&variable.ty).map_or("", |own| &own.name);
        let is_stated = is_description(&variable.spelled) || is_description(record);
        let is_deduced = matches!(&*variable.spelled, "auto" | "std::array" | "std::vector")
            && tokens.iter().take(12).any(|own| is_description(&own.text))
            && tokens.iter().any(|own| own.is("{"));
        let is_list = !variable.ty.lengths.is_empty()
            || is_deduced
            || variable.spelled.contains("vector")
            || record.contains("array<");
        // One element by itself is a layout only if it is written out.
        let is_written = tokens.iter().any(|own| own.kind == Kind::String);
        let is_elsewhere =
            tokens.is_empty() && (self.is_in_record() || variable.has("extern") || variable.has("typedef"));
        if !is_stated && !is_deduced
            || !is_list && !is_written
            || variable.spelled.ends_with(['*', '&'])
            || is_elsewhere
        {
            return;
        }
        let end = std::mem::replace(&mut self.at, first);
        let elements = self.elements(end).and_then(|mut elements| {
            self.at = end;
            if !variable.has("const") && !variable.has("constexpr") {
                self.follow(variable, &mut elements)?;
            }
            let is_short =
                variable.ty.lengths.first().copied().flatten().is_some_and(|length| length as usize > elements.len());
            match elements.iter().filter(|own| own.extent.is_empty()).count() {
                _ if elements.is_empty() => Err(variable.fault(CHANGED)),
                0 if !is_short => Ok(elements),
                _ => Err(variable.fault("some of its elements are set at run time")),
            }
        });
        self.at = end;
        let scope = self.scope;
        let owner = self
            .scopes
            .get(scope)
            .filter(|own| own.is_record)
            .and_then(|_| self.unit.records.iter().rposition(|own| own.scope == scope));
        let _ = self.spend(owner.map_or(0, |at| self.unit.records.len() - at));
        let name = match owner {
            Some(_) => format!("{}{}", self.prefix(), variable.name.rsplit("::").next().unwrap_or_default()),
            None => format!("{}{}", self.prefix(), variable.name),
        };
        self.unit.layouts.push(Layout { name, elements, owner, extent: variable.extent.start..self.since(first).end });
    }

    /// Notes a statement such as `m_layout = { { "POSITION", 0, DXGI_FORMAT_…`, whose variable is declared elsewhere.
    pub(super) fn note_assigned_layout(&mut self) {
        let start = self.at;
        let is_format = |at| self.ahead(at).starts_with("DXGI_FORMAT");
        if [1, 2, 3].map(|at| self.ahead(at)) != ["=", "{", "{"] || !self.is_kind(4, Kind::String) || !is_format(8) {
            return;
        }
        let (name, spelled) = (self.peek().into(), "std::vector<D3D12_INPUT_ELEMENT_DESC>".into());
        self.at += 2;
        let variable = Variable { name, spelled, extent: self.since(start), ..Variable::default() };
        if self.skip().is_ok() {
            self.note_layout(&variable, start + 2);
        }
        self.at = start;
    }

    /// Reads the statements that fill a layout, in the rest of its block. They count only if they run once, and
    /// before the layout is used.
    fn follow(&mut self, variable: &Variable, elements: &mut Vec<Element>) -> Parsed<()> {
        let (mut depth, mut is_used, mut statement) = (0, false, "");
        while self.at < self.tokens.len() && depth >= 0 {
            self.spend(1)?;
            let (start, word) = (self.at, self.peek());
            let before = self.tokens.get(start.wrapping_sub(1)).map_or("", |own| &own.text);
            let is_first = matches!(before, ";" | "{" | "}");
            statement = if is_first { word } else { statement };
            self.at += 1;
            depth += i32::from(word == "{") - i32::from(word == "}");
            if word != &*variable.name || matches!(before, "." | "->" | "::") || is_description(before) {
                continue;
            }
            let is_cleared = matches!(statement, "ZeroMemory" | "memset") && elements.is_empty();
            if !self.changes() {
                is_used |= !is_cleared && (self.peek(), self.ahead(1)) != (".", "reserve");
            } else if depth > 0 || !is_first || is_used {
                return Err(Fault::new(&self.since(start), CHANGED));
            } else {
                self.change(start, elements)?;
            }
        }
        Ok(())
    }

    /// Whether what follows a layout's name changes it.
    fn changes(&self) -> bool {
        const CALLS: [&str; 9] =
            ["push_back", "emplace_back", "insert", "assign", "resize", "erase", "clear", "pop_back", "fill"];
        let mut depth = 0;
        let index = (0..64).position(|at| {
            depth += i32::from(self.ahead(at) == "[") - i32::from(self.ahead(at) == "]");
            depth <= 0
        });
        let mut at = index.filter(|_| self.peek() == "[").map_or(0, |last| last + 1);
        if matches!(self.ahead(at), "." | "->") {
            at += 2;
        }
        at == 2 && CALLS.contains(&self.ahead(1))
            || matches!(self.ahead(at), "=" | "+=" | "-=" | "*=" | "|=" | "++" | "--")
    }

    /// `.push_back({…})`, `[1] = {…}` or `[1].Format = …`, after the name at the token `start`.
    fn change(&mut self, start: usize, elements: &mut Vec<Element>) -> Parsed<()> {
        let position = match (self.peek(), self.ahead(1), self.ahead(2)) {
            (".", "push_back" | "emplace_back", "(") => {
                self.at += 3;
                elements.len()
            }
            ("[", ..) => {
                self.at += 1;
                let position = self.number(false)? as u32 as usize;
                self.need("]").map(|()| position)?
            }
            (".", field, "=") if FIELDS.contains(&field) => 0,
            _ => return Err(Fault::new(&self.since(start), CHANGED)),
        };
        limits::SIGNATURE_ROWS.check(position as u64 + 1).map_err(|error| self.fault(error.message()))?;
        elements.resize(elements.len().max(position + 1), Element::default());
        let Some(element) = elements.get_mut(position) else { return Ok(()) };
        if self.peek() == "." {
            let field = self.designator()?;
            self.field(element, field)?;
            // An element lies where it gets its semantic.
            if field == 0 {
                element.extent = self.since(start);
            }
            return if self.peek() == ";" { Ok(()) } else { Err(self.expected(";")) };
        }
        self.eat("=");
        self.at += usize::from(is_description(self.peek()));
        if self.peek() != "{" {
            return Err(Fault::new(&self.since(start), CHANGED));
        }
        self.element().map(|own| *element = own)
    }

    /// The elements between here and the token `end`, in whatever braces.
    fn elements(&mut self, end: usize) -> Parsed<Vec<Element>> {
        let mut all = Vec::new();
        if self.at < end && !self.tokens.get(self.at..end).unwrap_or_default().iter().any(|own| own.is("{")) {
            return Err(self.fault(CHANGED));
        }
        while self.at < end && self.peek() != "{" {
            self.at += 1;
        }
        while self.at < end {
            match (self.peek(), self.ahead(1)) {
                // It only clears the array.
                ("{", "0") if self.ahead(2) == "}" => self.at += 2,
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

    /// `.Format =`, which gives that field's position.
    fn designator(&mut self) -> Parsed<usize> {
        self.need(".")?;
        let found = FIELDS.iter().position(|name| *name == self.peek());
        let position = found.ok_or_else(|| self.expected("a member of an input element"))?;
        self.at += 1;
        self.eat("=");
        Ok(position)
    }

    /// The value of the field at a position.
    fn field(&mut self, element: &mut Element, position: usize) -> Parsed<()> {
        let is_braced = self.eat("{");
        match position.checked_sub(1).map(|at| element.numbers.get_mut(at)) {
            None if !self.is_kind(0, Kind::String) => return Err(self.expected("the semantic as a string")),
            None => {
                element.semantic.clear();
                while self.is_kind(0, Kind::String) {
                    element.semantic += self.peek().split('"').nth(1).unwrap_or_default();
                    self.at += 1;
                }
            }
            Some(None) => return Err(self.expected("}")),
            Some(Some(number)) if is_braced && self.peek() == "}" => *number = 0,
            Some(Some(number)) => {
                self.measured = None;
                *number = self.number(false)? as u32;
                element.vertex = element.vertex.or(self.measured);
            }
        }
        if is_braced { self.need("}") } else { Ok(()) }
    }

    fn element(&mut self) -> Parsed<Element> {
        let (start, mut element, mut position) = (self.at, Element::default(), 0);
        self.need("{")?;
        while !self.eat("}") {
            if self.peek() == "." {
                position = self.designator()?;
            }
            self.field(&mut element, position)?;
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
        let inside =
            |ty: &Type, start: u32| self.member_at(ty, name).map(|(ty, offset)| (ty, start.saturating_add(offset)));
        let own = record.members.iter().zip(&*room.places).find_map(|(member, place)| match &*member.name {
            "" => inside(&member.ty, place.0),
            own => (own == name).then(|| (member.ty.clone(), place.0)),
        });
        own.or_else(|| {
            record
                .bases
                .iter()
                .zip(&*room.traits.bases)
                .find_map(|(&id, &start)| inside(&Base::Record(id).into(), start))
        })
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
