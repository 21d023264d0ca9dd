//! A declared name and what follows it: array lengths, semantics, registers and the initialiser.

use super::{Base, Fault, Parsed, Register, Type, Variable, cursor::Parser, names::Meaning};
use crate::{base::limits, format::preprocessor::Kind};

/// `t3` as its letter and its number.
fn slot(word: &str) -> Option<(char, u32)> {
    let letter = word.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter.to_ascii_lowercase(), word.get(1..)?.parse().ok()?))
}

impl Parser<'_> {
    /// Reads any `[…]`, and gives an array of `ty`.
    pub fn lengths(&mut self, mut ty: Type) -> Parsed<Type> {
        let (start, mut lengths) = (self.at, Vec::new());
        while self.peek() == "[" && self.ahead(1) != "[" {
            let open = self.at;
            self.at += 1;
            let value = if self.peek() == "]" { None } else { Some(self.initialiser(&["]"])?) };
            self.at += 1;
            let length = value.map(|value| {
                let length = i32::try_from(self.whole(&value?)?).ok().filter(|&length| length > 0);
                length
                    .map(i32::cast_unsigned)
                    .ok_or_else(|| Fault::new(&self.since(open), "an array's length is from 1 to 2,147,483,647"))
            });
            lengths.push(length.transpose().unwrap_or_else(|fault| {
                ty.base = Base::Unknown(fault);
                None
            }));
        }
        lengths.append(&mut ty.lengths);
        limits::NESTING.check(lengths.len() as u64).map_err(|error| Fault::of_limit(&self.since(start), &error))?;
        Ok(Type { lengths, ..ty })
    }

    fn register(&mut self) -> Parsed<Register> {
        let mut register = Register::default();
        self.need("(")?;
        loop {
            let (wrong, word) = (self.expected("a register such as t0, or a space"), self.word().unwrap_or_default());
            let space = word.to_ascii_lowercase().strip_prefix("space").map(str::parse::<u32>);
            // `s[8]` is `s0[8]`.
            match (space, slot(&word).or_else(|| slot(&format!("{word}0")).filter(|_| self.peek() == "["))) {
                (Some(space), _) => register.space = Some(space.map_err(|_| wrong)?),
                (_, Some((letter, number))) => {
                    let has_more = self.eat("[");
                    let more =
                        if has_more { self.number(false).and_then(|more| self.need("]").map(|()| more))? } else { 0 };
                    register.slot = Some((letter, (i128::from(number) + more).try_into().map_err(|_| wrong)?));
                }
                _ if self.peek() == "," && !word.is_empty() => register.profile = Some(word),
                // A letter alone leaves the number to the compiler.
                _ if word.len() == 1 => {}
                _ => return Err(wrong),
            }
            if !self.eat(",") {
                return self.need(")").map(|()| register);
            }
        }
    }

    fn packoffset(&mut self) -> Parsed<u32> {
        self.need("(")?;
        let (wrong, word) = (self.expected("a place such as c0 or c1.y"), self.word().unwrap_or_default());
        let row = slot(if &*word == "c" { "c0" } else { &word }).filter(|own| own.0 == 'c' && own.1 < 1 << 26);
        let letter = if self.eat(".") { self.word().unwrap_or_default() } else { "x".into() };
        let column = letter.chars().next().and_then(|letter| "xyzwrgba".find(letter));
        let (row, column) = row.zip(column).ok_or(wrong)?;
        self.need(")").map(|()| 16 * row.1 + 4 * (column as u32 % 4))
    }

    /// Reads each `: …` after a name.
    pub fn annotations(&mut self, variable: &mut Variable) -> Parsed<()> {
        while self.eat(":") {
            let is_call = self.ahead(1) == "(";
            let is_constant = |parser: &mut Self| {
                let value = parser.path()?.value;
                let is_whole = variable.ty.numeric().is_some_and(|own| own.lanes() == 1);
                Ok(is_whole && value.is_some_and(|value| value.is_ok()))
            };
            let (start, word) = (self.at, self.peek());
            let may_be_width = !self.dialect.is_fxc && self.is_in_record();
            let is_width = !self.is_kind(0, Kind::Word) || word == "sizeof" || may_be_width && is_constant(self)?;
            self.at = start + usize::from(!is_width);
            match word {
                _ if is_width => {
                    let width = self.number(false)?.try_into();
                    variable.width = Some(width.map_err(|_| Fault::new(&self.since(start), "this is no width"))?);
                }
                "register" if is_call => variable.registers.push(self.register()?),
                "packoffset" if is_call => variable.packed_at = Some(self.packoffset()?),
                "read" | "write" if is_call => self.skip()?,
                _ => variable.semantic = Some(word.into()),
            }
        }
        Ok(())
    }

    /// Reads one name with all that belongs to it, up to one of `ends`.
    pub fn declarator(&mut self, head: &Variable, start: usize, ends: &[&str]) -> Parsed<Variable> {
        self.spend(
            size_of::<Variable>() + 64 * head.attributes.iter().map(|own| 1 + own.arguments.len()).sum::<usize>(),
        )?;
        let mut variable = Variable { name: self.word().unwrap_or_default(), ..head.clone() };
        // A static member is defined outside its struct, which has declared it.
        while self.eat("::") {
            variable.name = self.need_word("a name")?;
            variable.modifiers.push("static");
        }
        variable.ty = self.lengths(variable.ty)?;
        self.annotations(&mut variable)?;
        if self.peek() == "<" {
            self.skip_angles()?;
        }
        variable.extent = self.since(start);
        let mut value = None;
        if self.peek() == "{" {
            // An effect's state.
            self.skip()?;
        } else if self.eat("=") {
            let first = self.at;
            if variable.ty.object().is_some() && self.eat("{") {
                variable.items = self.items("}")?;
            }
            self.at = first;
            value = Some(self.initialiser(ends)?);
            self.note_heap(first, &variable);
        }
        let value = value.map(|value| self.initialised(&mut variable, value));
        if variable.has("typedef") {
            self.declare_type(&variable.name, Meaning::Type(variable.ty.clone(), None));
        } else if variable.has("static") || !self.is_in_record() && !ends.contains(&")") {
            let is_constant = variable.has("const") || variable.has("constexpr");
            let unknown = || Err(variable.fault(format!("{} is not a constant", variable.name)));
            self.declare_value(self.scope, &variable.name, value.filter(|_| is_constant).unwrap_or_else(unknown));
        }
        Ok(variable)
    }

    pub fn is_in_record(&self) -> bool {
        self.scopes.get(self.scope).is_some_and(|scope| scope.is_record)
    }

    /// Reads the names of one declaration, and its `;`.
    pub fn declarators(&mut self, head: &Variable, mut start: usize) -> Parsed<Vec<Variable>> {
        let mut all = Vec::new();
        while !self.eat(";") {
            if !all.is_empty() {
                self.need(",").map_err(|_| self.expected(";"))?;
                start = self.at;
            }
            if !self.is_kind(0, Kind::Word) && self.peek() != ":" {
                return Err(self.expected("a name"));
            }
            all.push(self.declarator(head, start, &[",", ";"])?);
        }
        Ok(all)
    }
}
