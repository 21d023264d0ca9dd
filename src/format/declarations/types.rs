//! Types, with their typedefs resolved.

use std::rc::Rc;

use super::{Fault, Record, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// Four bytes with a sign, or without one.
    Packed(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub class: Class,
    pub bits: u32,
    /// Whether it has at least so many bits, and is stored in 32.
    pub is_minimum: bool,
    /// Whether it is spelled as a minimum, and `-enable-16bit-types` makes it exact.
    pub is_promoted: bool,
}

impl Scalar {
    pub const BOOL: Self = Self::new(Class::Bool, 32);
    pub const INT: Self = Self::new(Class::Signed, 32);
    pub const UINT: Self = Self::new(Class::Unsigned, 32);
    pub const FLOAT: Self = Self::new(Class::Float, 32);

    pub const fn new(class: Class, bits: u32) -> Self {
        Self { class, bits, is_minimum: false, is_promoted: false }
    }

    pub fn bytes(self) -> u32 {
        if self.is_minimum { 4 } else { self.bits / 8 }
    }

    pub fn name(self) -> String {
        let plain = match self.class {
            Class::Bool => return "bool".into(),
            Class::Packed(is_signed) => return if is_signed { "int8_t4_packed" } else { "uint8_t4_packed" }.into(),
            Class::Signed => "int",
            Class::Unsigned => "uint",
            Class::Float => "float",
        };
        match (self.class, self.bits) {
            (_, bits) if self.is_minimum => format!("min{bits}{plain}"),
            (_, 32) => plain.into(),
            (Class::Float, 16) => "half".into(),
            (Class::Float, _) => "double".into(),
            (_, bits) => format!("{plain}{bits}_t"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Vector(u32),
    /// Its rows and its columns.
    Matrix(u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub form: Form,
    /// `snorm` or `unorm`.
    pub norm: Option<&'static str>,
    /// Whether a matrix is row-major, if a word or a pragma says so.
    pub is_row_major: Option<bool>,
}

impl Numeric {
    pub const fn new(scalar: Scalar, form: Form) -> Self {
        Self { scalar, form, norm: None, is_row_major: None }
    }

    /// Its rows and its columns.
    pub fn size(self) -> (u32, u32) {
        match self.form {
            Form::Scalar => (1, 1),
            Form::Vector(length) => (1, length),
            Form::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn lanes(self) -> u32 {
        self.size().0 * self.size().1
    }

    pub fn name(self) -> String {
        let (norm, scalar) = (self.norm.map(|word| format!("{word} ")).unwrap_or_default(), self.scalar.name());
        match self.form {
            Form::Scalar => norm + &scalar,
            Form::Vector(length @ 1..=4) => format!("{norm}{scalar}{length}"),
            Form::Vector(length) => format!("vector<{norm}{scalar}, {length}>"),
            Form::Matrix(rows, columns) => format!("{norm}{scalar}{rows}x{columns}"),
        }
    }
}

/// A template's argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Type(Type),
    Number(i128),
}

/// A type that is no array.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Base {
    #[default]
    Void,
    /// An enum is its integer.
    Numeric(Numeric),
    Record(usize),
    /// One of the language's own, such as `Texture2D`.
    Object(&'static str, Rc<[Argument]>),
    Unknown(Fault),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type {
    pub base: Base,
    /// Its array lengths, outermost first. `None` is `[]`.
    pub lengths: Vec<Option<u32>>,
}

impl From<Base> for Type {
    fn from(base: Base) -> Self {
        Self { base, lengths: Vec::new() }
    }
}

impl From<Fault> for Type {
    fn from(fault: Fault) -> Self {
        Base::Unknown(fault).into()
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Base::Numeric(Numeric::new(scalar, Form::Scalar)).into()
    }
}

impl Type {
    /// What it is, or is an array of, if that is a number, a vector or a matrix.
    pub fn numeric(&self) -> Option<Numeric> {
        if let Base::Numeric(numeric) = self.base { Some(numeric) } else { None }
    }

    /// How many elements it has in all. `None` if a length is left open.
    pub fn count(&self) -> Option<u32> {
        self.lengths.iter().try_fold(1, |count: u32, &length| Some(count.saturating_mul(length?)))
    }

    /// The first argument of an object, if that is a type.
    pub fn element(&self) -> Option<&Self> {
        let Base::Object(_, arguments) = &self.base else { return None };
        if let Some(Argument::Type(ty)) = arguments.first() { Some(ty) } else { None }
    }

    /// The number that is an object's argument at this position.
    pub fn number(&self, position: usize) -> Option<u32> {
        let Base::Object(_, arguments) = &self.base else { return None };
        if let Some(&Argument::Number(number)) = arguments.get(position) { number.try_into().ok() } else { None }
    }

    /// The name of the object that it is, or is an array of.
    pub fn object(&self) -> Option<&'static str> {
        if let Base::Object(name, _) = self.base { Some(name) } else { None }
    }
}

impl Unit {
    pub fn record(&self, ty: &Type) -> Option<&Record> {
        if let Base::Record(id) = ty.base { self.records.get(id) } else { None }
    }

    /// A type's name, without its array lengths.
    pub fn name(&self, ty: &Type) -> String {
        match &ty.base {
            Base::Void => "void".into(),
            Base::Numeric(numeric) => numeric.name(),
            Base::Record(_) => self.record(ty).map(|record| record.name.clone()).unwrap_or_default(),
            Base::Object(name, arguments) if arguments.is_empty() => (*name).into(),
            Base::Object(name, arguments) => format!("{name}<{}>", self.spelled(arguments).join(", ")),
            Base::Unknown(_) => "unknown".into(),
        }
    }

    pub(super) fn spelled(&self, arguments: &[Argument]) -> Vec<String> {
        let spell = |argument: &Argument| match argument {
            Argument::Number(number) => number.to_string(),
            Argument::Type(ty) if ty.lengths.is_empty() => self.name(ty),
            Argument::Type(ty) => {
                let lengths = ty.lengths.iter().map(|length| format!("[{}]", length.unwrap_or(0)));
                format!("{} {}", self.name(ty), String::from_iter(lengths))
            }
        };
        arguments.iter().map(spell).collect()
    }
}
