//! Constant expressions: in array lengths, attributes, enums and `static const`.

use super::{Base, Fault, Number, Parsed, Scalar, Type, Value, Variable, cursor::Parser, names::Meaning};
use crate::format::preprocessor::{Kind, OPERATORS};

/// A constant of more numbers is not kept.
const MOST_LANES: u32 = 1 << 16;

impl Parser<'_> {
    /// Reads an expression, up to one of `ends`. The inner error says why it has no value that is known.
    pub fn initialiser(&mut self, ends: &[&str]) -> Parsed<Parsed<Value>> {
        // A name straight after an expression starts the next declaration, which must not be passed over.
        let mut lacks_end = false;
        let value = self.attempt(|parser| {
            let value = parser.expression(false)?;
            lacks_end = parser.is_kind(0, Kind::Word);
            if ends.contains(&parser.peek()) { Ok(value) } else { Err(parser.expected(&ends.join(" or "))) }
        });
        if lacks_end {
            return value.map(Ok);
        }
        while let (Err(fault), false) = (&value, ends.contains(&self.peek())) {
            // The commas in a template's arguments end nothing.
            let is_call = self.peek() == "<" && self.attempt(Self::arguments_of_call).is_ok();
            if !is_call {
                self.skip().map_err(|other| if self.peek().is_empty() { other } else { fault.clone() })?;
            }
            if self.starts_declaration() {
                return Err(self.expected(&ends.join(" or ")));
            }
        }
        Ok(value)
    }

    /// Whether a type and a name follow, as they do in no expression.
    pub fn starts_declaration(&self) -> bool {
        let is_in_expression =
            matches!(self.peek(), "compile" | "unsigned" | "typename" | "template" | "sizeof" | "new");
        let is_compiled = self.tokens.get(self.at.wrapping_sub(1)).is_some_and(|last| last.is("compile"));
        self.is_kind(0, Kind::Word) && self.is_kind(1, Kind::Word) && !is_in_expression && !is_compiled
    }

    pub fn arguments_of_call(&mut self) -> Parsed<()> {
        const LONGEST: usize = 64;
        let (start, near) = (self.at, (0..LONGEST).map(|at| self.ahead(at)).take_while(|text| *text != ";"));
        if near.clone().any(|text| text == ">") {
            self.skip_angles()?;
        }
        if self.at > start && matches!(self.peek(), "(" | "::" | ")" | "{") { Ok(()) } else { Err(self.expected("(")) }
    }

    /// Reads an expression that must be a whole number. In a template's arguments, `>` ends it.
    pub fn number(&mut self, is_argument: bool) -> Parsed<i128> {
        let value = self.expression(is_argument)?;
        self.whole(&value)
    }

    pub fn whole(&self, value: &Value) -> Parsed<i128> {
        let wrong = || Fault::new(&self.since(self.at.saturating_sub(1)), "this needs one number");
        value.only().map(Number::whole).ok_or_else(wrong)
    }

    /// A variable's value. One that leaves its length open gets it from its initialiser.
    pub fn initialised(&mut self, variable: &mut Variable, value: Parsed<Value>) -> Parsed<Value> {
        if variable.ty.lengths.first() == Some(&None) && variable.ty.object().is_none() {
            let one =
                Type { base: variable.ty.base.clone(), lengths: variable.ty.lengths.iter().skip(1).copied().collect() };
            let each = self.unit.room(&one, &variable.extent).map(|room| room.lanes.max(1));
            match value.clone().and_then(|value| Ok(value.lanes.len() as u32 / each?)) {
                Ok(length) => variable.ty.lengths.splice(..1, [Some(length.max(1))]).for_each(drop),
                Err(fault) => variable.ty.base = Base::Unknown(fault),
            }
        }
        self.converted(&value?, variable.ty.clone())
    }

    pub fn converted(&self, value: &Value, ty: Type) -> Parsed<Value> {
        let extent = self.since(self.at.saturating_sub(1));
        let count = self.unit.room(&ty, &extent)?.lanes;
        if count > MOST_LANES || value.only().is_none() && value.lanes.len() < count as usize {
            return Err(Fault::new(&extent, format!("this does not give a constant {}", self.unit.name(&ty))));
        }
        self.spend(size_of::<Number>() * count as usize)?;
        Ok(Value::new(value.lanes.iter().copied().cycle().take(count as usize), ty))
    }

    fn expression(&mut self, is_argument: bool) -> Parsed<Value> {
        self.nested(|parser| {
            let test = parser.binary(0, is_argument)?;
            if !parser.eat("?") {
                return Ok(test);
            }
            let (is_first, first) =
                (parser.whole(&test).map(|_| test.lanes.iter().all(|own| own.is_true()))?, parser.expression(false)?);
            parser.need(":")?;
            let second = parser.expression(is_argument)?;
            let (common, chosen) = (first.common(&second), if is_first { first } else { second });
            common.map_or(Ok(chosen.clone()), |common| parser.converted(&chosen, Base::Numeric(common).into()))
        })
    }

    fn binary(&mut self, least: usize, is_argument: bool) -> Parsed<Value> {
        let mut left = self.unary()?;
        loop {
            let is_shift = self.peek() == ">" && self.ahead(1) == ">";
            let (start, operator) = (self.at, if is_shift { ">>" } else { self.peek() });
            let level = OPERATORS.iter().position(|level| level.contains(&operator));
            let Some(level) = level.filter(|&level| level >= least && !(is_argument && self.peek() == ">")) else {
                return Ok(left);
            };
            self.at += 1 + usize::from(is_shift);
            let right = self.nested(|parser| parser.binary(level + 1, is_argument))?;
            left = self.applied(&left, operator, &right, start)?;
        }
    }

    fn applied(&self, left: &Value, operator: &str, right: &Value, start: usize) -> Parsed<Value> {
        self.spend(size_of::<Number>() * left.lanes.len().max(right.lanes.len()).min(1024))?;
        let wrong = || Fault::new(&self.since(start), format!("{operator} gives no constant here"));
        left.apply(operator, right).ok_or_else(wrong)
    }

    pub fn unary(&mut self) -> Parsed<Value> {
        let start = self.at;
        let (operator, left) = match self.peek() {
            "+" => ("+", 0),
            "-" => ("-", 0),
            "~" => ("^", -1),
            "!" => ("==", 0),
            _ => return self.postfix(),
        };
        self.at += 1;
        let left = Value { is_literal: true, ..Value::whole(left, Scalar::INT) };
        let right = self.nested(Self::unary)?;
        self.applied(&left, operator, &right, start)
    }

    fn postfix(&mut self) -> Parsed<Value> {
        let (start, mut value) = (self.at, self.primary()?);
        loop {
            let inner = if self.eat(".") {
                let name = self.need_word("a name")?;
                value.swizzled(&name).or_else(|| self.member_of(&value, &name))
            } else if self.eat("[") {
                let index = self.number(false)?;
                self.need("]")?;
                usize::try_from(index).ok().and_then(|index| value.indexed(index))
            } else {
                return Ok(value);
            };
            value = inner.ok_or_else(|| Fault::new(&self.since(start), "this is no constant that dxlens knows"))?;
            self.spend(size_of::<Number>() * value.lanes.len())?;
        }
    }

    fn member_of(&self, value: &Value, name: &str) -> Option<Value> {
        if name == "Length" && !value.ty.lengths.is_empty() {
            return Some(Value::whole((*value.ty.lengths.first()?)?.into(), Scalar::UINT));
        }
        let record = self.unit.record(&value.ty).filter(|own| own.bases.is_empty() && value.ty.lengths.is_empty())?;
        self.spend(record.members.len()).ok()?;
        let mut rest = &*value.lanes;
        for member in &record.members {
            let own = rest.split_off(..self.unit.room(&member.ty, &member.extent).ok()?.lanes as usize)?;
            if *member.name == *name {
                return Some(Value::new(own.iter().copied(), member.ty.clone()));
            }
        }
        None
    }

    /// Reads expressions with commas between them, and then `close`.
    fn list(&mut self, close: &str) -> Parsed<Vec<Value>> {
        let mut values = Vec::new();
        while !self.eat(close) {
            let value = self.expression(false)?;
            self.spend(size_of::<Number>() * value.lanes.len())?;
            values.push(value);
            if !self.eat(",") && self.peek() != close {
                return Err(self.expected(close));
            }
        }
        Ok(values)
    }

    fn joined(&mut self, close: &str) -> Parsed<Value> {
        Ok(Value::new(self.list(close)?.iter().flat_map(|value| value.lanes.iter().copied()), Type::default()))
    }

    /// Reads a type that is known, and `close` after it.
    pub fn known_type(&mut self, close: &str) -> Parsed<Type> {
        self.attempt(|parser| match parser.type_name()? {
            Type { base: Base::Unknown(fault), .. } => Err(fault),
            ty => parser.need(close).map(|()| ty),
        })
    }

    fn primary(&mut self) -> Parsed<Value> {
        let (start, text) = (self.at, self.peek());
        if let Some(value) = self.dialect.is_cpp.then(|| self.host_primary()).transpose()?.flatten() {
            return Ok(value);
        }
        if self.is_kind(0, Kind::Number) {
            let value = Value::literal(text).ok_or_else(|| self.expected("a number"));
            return value.inspect(|_| self.at += 1);
        }
        self.at += 1;
        match text {
            "true" | "false" => Ok(Value::whole((text == "true").into(), Scalar::BOOL)),
            "{" => self.joined("}"),
            "(" => match self.nested(|parser| parser.known_type(")")) {
                Ok(ty) => self.nested(Self::unary).and_then(|value| self.converted(&value, ty)),
                Err(_) => self.expression(false).and_then(|value| self.need(")").map(|()| value)),
            },
            "sizeof" => {
                self.need("(")?;
                let ty = self.nested(|parser| parser.known_type(")")).or_else(|fault| {
                    let value = self.expression(false).map_err(|_| fault)?;
                    self.need(")").map(|()| if value.is_literal { Scalar::INT.into() } else { value.ty })
                })?;
                Ok(Value::whole(self.unit.room(&ty, &self.since(start))?.size.into(), Scalar::UINT))
            }
            _ => {
                self.at = start;
                self.named_value()
            }
        }
    }

    fn named_value(&mut self) -> Parsed<Value> {
        let start = self.at;
        if !self.is_kind(0, Kind::Word) && self.peek() != "::" {
            return Err(self.expected("a constant"));
        }
        let found = self.path()?;
        let unknown =
            Fault::new(&self.since(start), format!("{:.60} is not a constant that is declared here", found.name));
        match (found.value, found.meaning) {
            (Some(value), _) => value,
            (_, Some(Meaning::Type(ty, _))) if self.eat("(") => {
                self.joined(")").and_then(|all| self.converted(&all, ty))
            }
            _ if self.eat("(") => match (&*found.name, &self.list(")").map_err(|_| unknown.clone())?[..]) {
                (name @ ("min" | "max"), [a, b]) => self.applied(a, name, b, start),
                ("clamp", [value, low, high]) => {
                    self.applied(&self.applied(value, "max", low, start)?, "min", high, start)
                }
                _ => Err(Fault::new(&self.since(start), format!("dxlens does not work out {:.60}()", found.name))),
            },
            _ => Err(unknown),
        }
    }
}
