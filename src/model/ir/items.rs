//! The things that code has names for: variables, the members of structs, and what functions return.

use super::{Data, Member, Module, Storage};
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

    /// The binding, field or element that it is.
    pub fn subject(&self, item: &Data) -> Option<Declared> {
        let Data::Variable(id) = *item else { return None };
        let (Storage::Resource(binding) | Storage::Block(binding)) = self.variables[id].storage else { return None };
        Some(Declared::Binding { binding })
    }
}
