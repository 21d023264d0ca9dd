//! What comes before a declared name in C++.

use super::{
    super::{
        Attribute, AttributeArgument, Base, Fault, Parsed, Scalar, Type, Value, Variable, cursor::Parser, host_numbers,
        names::Meaning, scope::GLOBAL,
    },
    prelude,
};
use crate::format::preprocessor::Kind;

const MODIFIERS: &str = "static const constexpr constinit consteval extern inline typedef volatile mutable thread_local \
    register virtual explicit __forceinline __inline __unaligned __restrict typename";

/// Whether brackets after this word make no function of a declaration.
pub(super) fn is_decoration(word: &str) -> bool {
    matches!(word, "alignas" | "_Alignas" | "__declspec" | "_declspec" | "__attribute__")
}

impl Parser<'_> {
    /// The argument of an `alignas`, from its `(` on.
    fn alignment(&mut self, start: usize) -> Parsed<Attribute> {
        self.need("(")?;
        let value = match self.nested(|parser| parser.known_type(")")) {
            Ok(ty) => {
                self.unit.room(&ty, &self.since(start)).map(|room| Value::whole(room.alignment.into(), Scalar::UINT))
            }
            Err(_) => self.initialiser(&[")"]).inspect(|_| self.at += 1)?,
        };
        let arguments = vec![AttributeArgument { text: String::new(), value }];
        Ok(Attribute { name: "alignas".into(), arguments, extent: self.since(start) })
    }

    /// Reads `alignas`, `__declspec`, `__attribute__` and `[[…]]`, and gives those that bear on a layout.
    pub fn decorations(&mut self) -> Parsed<Vec<Attribute>> {
        let mut all = Vec::new();
        while is_decoration(self.peek()) || (self.peek(), self.ahead(1)) == ("[", "[") {
            let (start, is_alignas) = (self.at, self.peek().ends_with("lignas"));
            self.at += usize::from(self.peek() != "[");
            if is_alignas {
                all.push(self.alignment(start)?);
                continue;
            }
            let open = self.at;
            self.skip()?;
            let end = std::mem::replace(&mut self.at, open);
            while self.at < end {
                let word = self.peek().trim_matches('_');
                self.at += 1;
                match word {
                    "align" | "aligned" => all.push(Attribute { name: "align".into(), ..self.alignment(start)? }),
                    "packed" => {
                        all.push(Attribute { name: word.into(), arguments: Vec::new(), extent: self.since(start) })
                    }
                    "empty_bases" | "msvc" | "vector_size" | "ext_vector_type" | "property" => {
                        all.push(self.unfollowed(start, format!("dxlens does not follow {word} here")));
                    }
                    _ => {}
                }
            }
            self.at = end;
        }
        Ok(all)
    }

    /// An attribute that leaves whatever has it without a layout.
    pub(super) fn unfollowed(&self, start: usize, why: String) -> Attribute {
        let extent = self.since(start);
        let arguments = vec![AttributeArgument { text: String::new(), value: Err(Fault::new(&extent, why)) }];
        Attribute { name: "align".into(), arguments, extent }
    }

    /// Passes over what seems a macro that is not defined. One that may bear on a layout is given as an attribute.
    pub(super) fn unknown_macro(&mut self) -> Parsed<Option<Attribute>> {
        let (start, name) = (self.at, self.need_word("a name")?);
        let has_arguments = self.peek() == "(";
        if has_arguments {
            self.skip()?;
        }
        let define = if has_arguments { format!("\"{name}(...)=\"") } else { format!("{name}=") };
        let why = format!(
            "{name:.60} seems a macro that is not defined here. Give its header, or -D {define:.80} if it adds nothing"
        );
        let only_exports = ["API", "EXPORT", "DLL"].iter().any(|word| name.split('_').any(|own| own.ends_with(word)));
        Ok((!only_exports).then(|| self.unfollowed(start, why)))
    }

    /// A type by its name. What the user has stated comes first.
    pub(super) fn host_type(&mut self) -> Parsed<Type> {
        let (start, ty) = (self.at, self.named_type()?);
        let path = self.tokens.get(start..self.at).unwrap_or_default().iter().take_while(|token| !token.is("<"));
        let Some(name) = path.last().map(|token| token.text.clone()) else { return Ok(ty) };
        let space = self.scopes.get(GLOBAL).and_then(|scope| self.inside(scope.types.get(prelude::STATED)?));
        Ok(match (space.and_then(|at| self.scopes.get(at)?.types.get(&name)), ty.base) {
            (Some(Meaning::Type(stated, _)), _) => stated.clone(),
            (_, Base::Unknown(fault)) if fault.extent.start == self.since(start).start => {
                Fault { type_name: Some(name), ..fault }.into()
            }
            (_, base) => Type { base, ..ty },
        })
    }

    /// Some tokens as they would be written.
    pub(super) fn spell(&self, tokens: std::ops::Range<usize>) -> String {
        let mut text = String::new();
        for token in self.tokens.get(tokens).unwrap_or_default().iter().take(64) {
            let is_apart = text.ends_with(|last: char| last == ',' || last == '_' || last.is_alphanumeric());
            text += if is_apart && token.kind != Kind::Mark { " " } else { "" };
            text += &token.text;
        }
        text
    }

    /// Reads decorations, modifiers and a type, as a variable with no name.
    pub fn host_specifiers(&mut self) -> Parsed<Variable> {
        let (mut head, mut ty, mut words) = (Variable::default(), None, Vec::new());
        loop {
            head.attributes.extend(self.decorations()?);
            let (start, word) = (self.at, self.peek());
            if let Some(modifier) = MODIFIERS.split(' ').find(|known| *known == word) {
                head.modifiers.extend((!head.has(modifier)).then_some(modifier));
                self.at += 1;
            } else if ty.is_none() && host_numbers::is_number_word(word) && words.len() < 4 {
                words.push(word);
                self.at += 1;
            } else if ty.is_some() || !words.is_empty() {
                break;
            } else if matches!(word, "struct" | "class" | "union" | "enum") {
                // A `__declspec` before a definition is the type's.
                let leading = head.attributes.clone().into_iter().filter(|own| own.name == "align").collect();
                let found = if word == "enum" { self.enumeration() } else { self.host_record(leading) }?;
                let name = self.unit.record(&found).map(|own| own.own_name.clone());
                head.spelled = name.unwrap_or_else(|| self.spell(start..self.at.min(start + 2)).into());
                ty = Some(found);
            } else {
                ty = Some(self.host_type()?);
                head.spelled = self.spell(start..self.at).into();
            }
        }
        if ty.is_none() {
            head.spelled = words.join(" ").into();
        }
        Ok(Variable { ty: ty.unwrap_or_else(|| host_numbers::number(&words)), prefix: self.prefix(), ..head })
    }

    /// Passes over any `*` and `&`. Gives a pointer if there is one, and else `ty`.
    pub fn pointers(&mut self, ty: Type) -> Type {
        let start = self.at;
        while matches!(self.peek(), "*" | "&" | "&&")
            || self.at > start && matches!(self.peek(), "const" | "volatile" | "__restrict")
        {
            self.at += 1;
        }
        if self.at > start { host_numbers::pointer() } else { ty }
    }
}
