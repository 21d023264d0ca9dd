//! The declarations in preprocessed HLSL or C++, with their names looked up and their constants worked out.
//!
//! It reads in one pass, as the compilers do, and passes over function bodies. A template is kept as its tokens, and read
//! again for each list of arguments. A type or a constant that cannot be known holds its [`Fault`], which counts only if
//! something needs it.

mod builtin;
mod constant;
pub mod cpp;
mod cursor;
mod declarator;
mod file;
mod heap;
mod host_numbers;
mod names;
mod number;
mod packing;
mod record;
mod room;
mod scope;
mod specifier;
mod template;
mod types;

use std::{ops::Range, rc::Rc};

pub use self::{
    file::read,
    number::{Number, Value},
    room::Room,
    types::{Argument, Base, Class, Form, Numeric, Scalar, Type},
};
use super::preprocessor::Position;
use crate::base::{Error, ErrorKind};

/// What the compiler's flags change about the language.
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    pub is_cpp: bool,
    pub is_fxc: bool,
    pub has_native_16_bit: bool,
}

/// Why something cannot be read or known.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub extent: Range<Position>,
    pub kind: ErrorKind,
    pub message: Rc<str>,
    /// In C++, the type that is not declared, if that is why.
    pub type_name: Option<Rc<str>>,
}

impl Fault {
    pub fn new(extent: &Range<Position>, message: impl Into<Rc<str>>) -> Self {
        Self { extent: extent.clone(), kind: ErrorKind::Malformed, message: message.into(), type_name: None }
    }

    pub fn of_limit(extent: &Range<Position>, error: &Error) -> Self {
        Self { kind: error.kind(), ..Self::new(extent, error.message()) }
    }
}

pub type Parsed<T> = Result<T, Fault>;

/// `[name(arguments)]`
#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case.
    pub name: String,
    pub arguments: Vec<AttributeArgument>,
    pub extent: Range<Position>,
}

#[derive(Clone, Debug)]
pub struct AttributeArgument {
    /// Its strings joined and without their quotes, or else its first word.
    pub text: String,
    pub value: Parsed<Value>,
}

/// `register(profile, t3, space1)`
#[derive(Clone, Debug, Default)]
pub struct Register {
    pub profile: Option<Rc<str>>,
    /// The letter, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
}

/// A global, a member, a parameter or a function's result.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    /// Empty if it has none.
    pub name: Rc<str>,
    /// The namespaces that it lies in, each with `::` after it.
    pub prefix: Rc<str>,
    pub ty: Type,
    /// Such as `static` or `centroid`.
    pub modifiers: Vec<&'static str>,
    pub attributes: Vec<Attribute>,
    pub semantic: Option<Rc<str>>,
    pub registers: Vec<Register>,
    /// The byte that `packoffset` names.
    pub packed_at: Option<u32>,
    /// A bit-field's bits.
    pub width: Option<u32>,
    /// The items of a subobject's initialiser.
    pub items: Vec<AttributeArgument>,
    /// The `cbuffer` or `tbuffer` that it lies in.
    pub block: Option<usize>,
    /// The whole declaration. Of several names in one, the later have only their own part.
    pub extent: Range<Position>,
    /// In C++, the same with its initialiser and the `;` or `,` after it.
    pub whole: Range<Position>,
    /// In C++, its type as it is written.
    pub spelled: Rc<str>,
}

impl Variable {
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().rfind(|found| found.name == name)
    }

    pub fn fault(&self, message: impl Into<Rc<str>>) -> Fault {
        Fault::new(&self.extent, message)
    }
}

/// A struct, a class or an interface.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// With its namespaces and its template arguments. Empty if it has none.
    pub name: String,
    /// The same without them.
    pub own_name: Rc<str>,
    pub arguments: Vec<String>,
    pub attributes: Vec<Attribute>,
    pub bases: Vec<usize>,
    /// Those that are not static.
    pub members: Vec<Variable>,
    pub is_interface: bool,
    pub is_union: bool,
    pub has_virtual: bool,
    /// `None` until its definition ends.
    pub room: Option<Parsed<Room>>,
    pub extent: Range<Position>,
    scope: usize,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Clone, Debug)]
pub struct Block {
    pub declared: Variable,
    pub is_texture: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, its attributes and its result.
    pub head: Variable,
    pub parameters: Parsed<Vec<Variable>>,
}

/// All that a text declares, in its order.
#[derive(Default)]
pub struct Unit {
    pub records: Vec<Record>,
    /// How many of the records are the language's own. They come first.
    pub built_in: usize,
    pub blocks: Vec<Block>,
    /// The globals that the application gives: neither `static` nor `groupshared`.
    pub uniforms: Vec<Variable>,
    /// The functions that have a body, and are no templates or methods.
    pub functions: Vec<Function>,
    /// The variables that are taken from `ResourceDescriptorHeap`.
    pub from_heap: Vec<Variable>,
    /// In C++, the arrays of input elements.
    pub layouts: Vec<cpp::Layout>,
    /// In C++, the first word that belongs to building a root signature.
    pub builds_root_signature: Option<Position>,
    /// What ended the reading early.
    pub fault: Option<Fault>,
}
