//! What names mean: namespaces, the insides of structs and enums, and templates' parameters.

use std::{collections::HashSet, rc::Rc};

use super::{
    Argument, Base, Parsed, Type, Value, builtin,
    cursor::Parser,
    names::{Meaning, Scope},
};
use crate::format::preprocessor::Kind;

/// What a name with its qualifiers and arguments comes to. Either may be missing.
#[derive(Default)]
pub(super) struct Found {
    pub meaning: Option<Meaning>,
    pub value: Option<Parsed<Value>>,
    /// Its last word.
    pub name: Rc<str>,
}

/// The scope of the text itself. Its parent has what the language declares.
pub(super) const GLOBAL: usize = 1;

impl Parser<'_> {
    pub fn new_scope(&mut self, name: &str) -> Parsed<usize> {
        let outer = self.prefix();
        let prefix: Rc<str> = if name.is_empty() { outer } else { format!("{outer}{name}::").into() };
        self.spend(size_of::<Scope>() + prefix.len())?;
        self.scopes.push(Scope { parent: Some(self.scope), prefix, ..Scope::default() });
        Ok(self.scopes.len() - 1)
    }

    pub fn prefix(&self) -> Rc<str> {
        self.scopes.get(self.scope).map(|scope| scope.prefix.clone()).unwrap_or_default()
    }

    pub fn declare_type(&mut self, name: &Rc<str>, meaning: Meaning) {
        self.scopes.get_mut(self.scope).into_iter().zip([meaning]).for_each(|(scope, meaning)| {
            scope.types.insert(name.clone(), meaning);
        });
    }

    pub fn declare_value(&mut self, scope: usize, name: &Rc<str>, value: Parsed<Value>) {
        self.scopes.get_mut(scope).into_iter().zip([value]).for_each(|(scope, value)| {
            scope.values.insert(name.clone(), value);
        });
    }

    pub fn import(&mut self, into: usize, scope: usize) {
        self.scopes.get_mut(into).into_iter().for_each(|into| into.imports.push(scope));
    }

    /// What the current scope itself declares by this name.
    pub fn own_type(&self, name: &str) -> Option<Meaning> {
        self.scopes.get(self.scope)?.types.get(name).cloned()
    }

    /// Looks in one scope, and in those that it imports.
    fn look_in(&self, scope: usize, name: &str) -> Parsed<Option<Found>> {
        let (mut next, mut pending, mut seen) = (Some(scope), Vec::new(), HashSet::new());
        while let Some(scope) = next.and_then(|at| self.scopes.get(at)) {
            let (meaning, value) = (scope.types.get(name).cloned(), scope.values.get(name).cloned());
            if meaning.is_some() || value.is_some() {
                return Ok(Some(Found { meaning, value, name: name.into() }));
            }
            self.spend(1 + 8 * scope.imports.len())?;
            pending.extend(scope.imports.iter().copied().filter(|&other| seen.insert(other)));
            next = pending.pop();
        }
        Ok(None)
    }

    /// The innermost type and the innermost value of this name.
    pub fn look_up(&self, name: &Rc<str>) -> Parsed<Found> {
        let mut found = Found { name: name.clone(), ..Found::default() };
        for scope in std::iter::successors(Some(self.scope), |&at| self.scopes.get(at)?.parent) {
            let own = self.look_in(scope, name)?.unwrap_or_default();
            found.value = found.value.or(own.value);
            if own.meaning.is_some() {
                return Ok(Found { meaning: own.meaning, ..found });
            }
        }
        Ok(Found { meaning: builtin::find(name, self.dialect).map(|base| Meaning::Type(base.into(), None)), ..found })
    }

    pub fn inside(&self, meaning: &Meaning) -> Option<usize> {
        match meaning {
            Meaning::Namespace(scope) | Meaning::Type(_, Some(scope)) => Some(*scope),
            Meaning::Type(ty, _) => self.unit.record(ty).map(|record| record.scope),
            Meaning::Template(_) => None,
        }
    }

    /// Reads a name such as `a::B<3>::c`.
    pub fn path(&mut self) -> Parsed<Found> {
        let mut within = self.eat("::").then_some(Some(GLOBAL));
        loop {
            self.eat("template");
            let name = self.need_word("a name")?;
            let mut found = match within {
                Some(Some(scope)) => self.look_in(scope, &name)?.unwrap_or(Found { name, ..Found::default() }),
                Some(None) => Found { name, ..Found::default() },
                None => self.look_up(&name)?,
            };
            self.apply_arguments(&mut found, within.is_none())?;
            if self.peek() != "::" || !self.is_kind(1, Kind::Word) || self.ahead(1) == "operator" {
                return Ok(found);
            }
            match found.meaning {
                // `float3 ::f()` has two names.
                Some(Meaning::Type(Type { base: Base::Numeric(_) | Base::Void, .. }, None)) => return Ok(found),
                _ => within = Some(found.meaning.and_then(|meaning| self.inside(&meaning))),
            }
            self.at += 1;
        }
    }

    /// Reads the `<…>` after a name that takes one.
    fn apply_arguments(&mut self, found: &mut Found, is_bare: bool) -> Parsed<()> {
        let start = self.at.saturating_sub(1);
        let is_shape =
            |shape: &str| *found.name == *shape || self.dialect.is_fxc && found.name.eq_ignore_ascii_case(shape);
        let ty = match &found.meaning {
            // HLSL lets `<>` be left out.
            &Some(Meaning::Template(template)) if self.peek() != ";" => {
                let arguments = if self.peek() == "<" { self.arguments()? } else { Ok(Vec::new()) };
                arguments.and_then(|arguments| self.instantiate(template, arguments, start))
            }
            Some(Meaning::Type(Type { base: Base::Object(name, own), .. }, _))
                if own.is_empty() && builtin::takes_arguments(name) && self.peek() == "<" =>
            {
                let name = *name;
                self.arguments()?.and_then(|arguments| self.object(name, arguments, start))
            }
            // Inside a template, its name is the instance, and with arguments is another.
            Some(Meaning::Type(ty, _)) if self.peek() == "<" && found.value.is_none() => {
                let Some(template) = self.template_of(ty) else { return Ok(()) };
                self.arguments()?.and_then(|arguments| self.instantiate(template, arguments, start))
            }
            None if is_bare && !self.dialect.is_cpp && (is_shape("vector") || is_shape("matrix")) => {
                let is_matrix = is_shape("matrix");
                let arguments = if self.peek() == "<" { self.arguments()? } else { Ok(Vec::new()) };
                arguments.and_then(|arguments| self.shape(is_matrix, &arguments, start))
            }
            _ => return Ok(()),
        };
        found.meaning = Some(Meaning::Type(ty.unwrap_or_else(Type::from), None));
        Ok(())
    }

    fn object(&self, name: &'static str, arguments: Vec<Argument>, start: usize) -> Parsed<Type> {
        for argument in &arguments {
            match argument {
                Argument::Type(Type { base: Base::Unknown(fault), .. }) => return Err(fault.clone()),
                Argument::Type(Type { base: Base::Object(_, inner), .. }) if !inner.is_empty() => {
                    return Err(super::Fault::new(&self.since(start), format!("{name} cannot hold another object")));
                }
                _ => {}
            }
        }
        Ok(Base::Object(name, arguments.into()).into())
    }
}
