//! What the parser remembers of the names that it has met.

use std::{collections::HashMap, rc::Rc};

use super::{Parsed, Type, Value};

#[derive(Clone)]
pub(super) enum Meaning {
    /// With the scope of its members, if it is an enum.
    Type(Type, Option<usize>),
    Namespace(usize),
    Template(usize),
}

/// Types and values are kept apart, so a variable may be named as its type is.
#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<usize>,
    /// Such as `outer::inner::`.
    pub prefix: Rc<str>,
    pub types: HashMap<Rc<str>, Meaning>,
    pub values: HashMap<Rc<str>, Parsed<Value>>,
    /// Base classes, and what `using namespace` names.
    pub imports: Vec<usize>,
    pub is_record: bool,
}

#[derive(Clone)]
pub(super) struct Parameter {
    pub name: Rc<str>,
    /// A number's type.
    pub ty: Option<Type>,
    /// The first token of its default.
    pub default: Option<usize>,
}

/// The tokens of a definition, and what they are read with.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    pub parameters: Vec<Parameter>,
    /// The first token of the arguments that a specialisation is for.
    pub arguments: usize,
    /// The first token after `template<…>`.
    pub start: Option<usize>,
}

#[derive(Default)]
pub(super) struct Template {
    pub name: Rc<str>,
    pub scope: usize,
    pub primary: Pattern,
    /// Those for which all arguments are given, by the arguments' key.
    pub special: HashMap<String, usize>,
    pub partial: Vec<Pattern>,
    pub instances: HashMap<String, Type>,
}
