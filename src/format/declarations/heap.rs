//! Finds what is taken from `ResourceDescriptorHeap`. It is all that is read of a function's body.

use super::{Parsed, Variable, cursor::Parser};

const HEAP: &str = "ResourceDescriptorHeap";

impl Parser<'_> {
    /// Notes a global whose initialiser, which starts at this token, is the heap.
    pub fn note_heap(&mut self, first: usize, variable: &Variable) {
        if self.tokens.get(first).is_some_and(|token| token.is(HEAP)) {
            self.unit.from_heap.push(variable.clone());
        }
    }

    /// Looks through the tokens from `start` to the parser's place. `function` has the name and the result.
    pub fn find_heap(&mut self, start: usize, function: &Variable) {
        let (end, mut statement) = (self.at, Some(start));
        for at in start..end {
            self.at = at;
            match self.peek() {
                ";" | "{" | "}" => statement = Some(at + 1),
                HEAP => {
                    let found = statement.take().and_then(|first| self.taker(first, at, function).ok());
                    self.unit.from_heap.extend(found.filter(|own| own.ty.object().is_some()));
                }
                _ => {}
            }
        }
        self.at = end;
    }

    /// What a statement that starts at `first` gives the heap's descriptor to.
    fn taker(&mut self, first: usize, heap: usize, function: &Variable) -> Parsed<Variable> {
        self.at = first;
        if self.eat("return") && self.at == heap {
            return Ok(function.clone());
        }
        // A cast names no variable, so the type's name stands in.
        let before = self.tokens.get(first..heap).unwrap_or_default();
        if before.last().is_some_and(|token| token.is(")")) {
            self.at = first + before.iter().rposition(|token| token.is("(")).unwrap_or(0) + 1;
            let (start, ty) = (self.at, self.type_name()?);
            let name = ty.element().map(|element| self.unit.name(element)).unwrap_or_default().into();
            return Ok(Variable { name, ty, extent: self.since(start), ..Variable::default() });
        }
        let (head, name) = (self.specifiers()?, self.need_word("a name")?);
        let extent = self.since(first);
        self.need("=").map(|()| Variable { name, extent, ..head })
    }
}
