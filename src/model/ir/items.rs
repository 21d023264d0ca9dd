//! The things that code has names for: variables, the members of structs, and what functions return.

use super::{Data, Member, Module};
use crate::model::program::Declared;

impl Module {
    /// How a [`Data::Variable`], a [`Data::Member`] or the result of a [`Data::Function`] is declared.
    pub fn item(&self, item: &Data) -> Option<&Member> {
        match *item {
            Data::Variable(id) => Some(&self.variables[id].declared),
            Data::Member(owner, position) => self.structs[owner].members.get(position),
            Data::Function(at) => Some(&self.functions.get(at)?.declared),
            _ => None,
        }
    }

    /// The bindings, fields and elements that it is, the foremost first.
    pub fn subjects_of(&self, item: &Data) -> &[Declared] {
        self.subjects.get(item).map_or(&[], Vec::as_slice)
    }
}
