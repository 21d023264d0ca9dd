//! Types and variables, with the layout by which an address finds its place in them.

use std::rc::Rc;

use super::Arena;
use crate::base::d3d::ComponentType;

/// The type of one lane. The number is its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scalar {
    #[default]
    Void,
    /// A place, a resource or anything else that is no number.
    Object,
    Bool,
    Int(u8),
    Uint(u8),
    Float(u8),
}

impl Scalar {
    pub const FLOAT: Self = Self::Float(32);
    pub const INT: Self = Self::Int(32);
    pub const UINT: Self = Self::Uint(32);

    pub fn of(component: ComponentType) -> Self {
        let bits = component.bits() as u8;
        match component.split_norm().0 {
            ComponentType::BOOL => Self::Bool,
            ComponentType::I16 | ComponentType::I32 | ComponentType::I64 => Self::Int(bits),
            ComponentType::F16 | ComponentType::F32 | ComponentType::F64 => Self::Float(bits),
            _ => Self::Uint(bits),
        }
    }

    pub fn bits(self) -> u8 {
        match self {
            Self::Int(bits) | Self::Uint(bits) | Self::Float(bits) => bits,
            _ => 1,
        }
    }

    /// The bytes that it takes in memory.
    pub fn size(self, native_16_bit: bool) -> u32 {
        match self.bits() {
            64 => 8,
            16 if native_16_bit => 2,
            _ => 4,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether an integer is signed.
    pub fn sign(self) -> Option<bool> {
        match self {
            Self::Int(_) => Some(true),
            Self::Uint(_) => Some(false),
            _ => None,
        }
    }

    /// An integer with this sign. Other types stay as they are.
    pub fn with_sign(self, is_signed: bool) -> Self {
        match self {
            Self::Int(bits) | Self::Uint(bits) if is_signed => Self::Int(bits),
            Self::Int(bits) => Self::Uint(bits),
            _ => self,
        }
    }

    /// Drops the bits that it has no room for.
    pub fn wrap(self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.bits().clamp(1, 64))
    }

    /// The bits of an integer, read as signed.
    pub fn signed(self, value: u64) -> i64 {
        let spare = 64 - self.bits().clamp(1, 64);
        (value << spare) as i64 >> spare
    }

    /// The number that the bits of a float are.
    pub fn real(self, bits: u64) -> f64 {
        match self.bits() {
            64 => f64::from_bits(bits),
            32 => f32::from_bits(bits as u32).into(),
            _ => {
                let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                let size = match exponent {
                    0 => fraction * 2f64.powi(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
                };
                if bits & 0x8000 == 0 { size } else { -size }
            }
        }
    }

    /// The bits of the float that is nearest to a number.
    pub fn nearest(self, real: f64) -> u64 {
        match self.bits() {
            64 => real.to_bits(),
            32 => (real as f32).to_bits().into(),
            _ if real.is_nan() => 0x7e00,
            _ => {
                let exponent = ((real.to_bits() >> 52 & 2047) as i32 - 1023).clamp(-14, 16);
                let steps = (real.abs() * 2f64.powi(10 - exponent)).round_ties_even().min(4096.0) as u64;
                (((exponent + 14) as u64) * 1024 + steps).min(0x7c00) | real.to_bits() >> 48 & 0x8000
            }
        }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    /// 0 unless it is a matrix.
    pub rows: u32,
    pub columns: u32,
    pub is_row_major: bool,
    /// The bytes of one component.
    pub size: u32,
    /// The bytes from one stored vector of a matrix to the next.
    pub step: u32,
}

impl Numeric {
    pub fn vector(scalar: Scalar, columns: u32) -> Self {
        Self { scalar, columns, size: scalar.size(true), ..Self::default() }
    }

    pub fn lanes(self) -> u32 {
        self.rows.max(1).saturating_mul(self.columns)
    }

    /// How many vectors it is stored as, and the components in each.
    pub fn vectors(self) -> (u32, u32) {
        if self.rows == 0 || self.is_row_major { (self.rows.max(1), self.columns) } else { (self.columns, self.rows) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    Numeric(Numeric),
    /// Its length, which is 0 if it is unbounded, its stride and its element.
    Array(u32, u32, Rc<Type>),
    Struct(usize),
    /// One of HLSL's own: the text before its element type, that type, and the text after it.
    Object(String, Rc<Type>, String),
}

impl Type {
    pub fn vector(scalar: Scalar, columns: u32) -> Self {
        Self::Numeric(Numeric::vector(scalar, columns))
    }

    pub fn named(name: impl Into<String>) -> Self {
        Self::Object(name.into(), Rc::default(), String::new())
    }

    pub fn template(name: &str, element: Self) -> Self {
        Self::Object(format!("{name}<"), element.into(), ">".into())
    }

    pub fn array(self, length: u32, stride: u32) -> Self {
        Self::Array(length, stride, self.into())
    }

    /// What it is an array of, at any depth.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(.., element) = self { element.innermost() } else { self }
    }

    /// The bytes from its first to its last.
    pub fn size(&self, structs: &Arena<Struct>) -> u32 {
        let span = |count: u32, stride: u32, last| count.saturating_sub(1).saturating_mul(stride).saturating_add(last);
        match self {
            Self::Numeric(of) => span(of.vectors().0, of.step, of.vectors().1.saturating_mul(of.size)),
            Self::Array(length, stride, element) => span(*length, *stride, element.size(structs)),
            Self::Struct(id) => structs[*id].size,
            Self::Void | Self::Object(..) => 0,
        }
    }
}

/// Where a cbuffer puts a member of this type after others. A minimum precision shares no row with a full one.
pub fn cbuffer_offset(before: &[Member], ty: &Type, structs: &Arena<Struct>) -> u32 {
    let Some(last) = before.last() else { return 0 };
    let end = last.offset.saturating_add(last.ty.size(structs));
    let up_to = |step: u32| end.checked_next_multiple_of(step.max(1)).unwrap_or(u32::MAX);
    let is_minimum = |ty: &Type| matches!(ty.innermost(), Type::Numeric(of) if of.scalar.bits() == 16 && of.size == 4);
    match ty {
        Type::Numeric(of)
            if of.vectors().0 == 1
                && (up_to(of.size) % 16).saturating_add(ty.size(structs)) <= 16
                && is_minimum(ty) == is_minimum(&last.ty) =>
        {
            up_to(of.size)
        }
        _ => up_to(16),
    }
}

/// A member of a struct, or what a function returns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Member {
    /// Any text. The writer makes it an identifier.
    pub name: String,
    pub ty: Type,
    /// From the start of its own struct.
    pub offset: u32,
    /// What HLSL says before its type, with a space after it.
    pub modifiers: String,
    /// As the file has it, with its index.
    pub semantic: String,
    /// The access qualifiers of a ray payload's member.
    pub qualifiers: String,
}

impl Member {
    pub fn new(name: impl Into<String>, ty: Type, offset: u32) -> Self {
        Self { name: name.into(), ty, offset, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: String,
    /// By offset.
    pub members: Vec<Member>,
    /// Where the source had each of them, if that is known.
    pub order: Vec<usize>,
    pub size: u32,
    /// What HLSL says before its name, with a space after it.
    pub attribute: &'static str,
    /// Whether HLSL declares it.
    pub is_built_in: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// The binding at this position.
    Resource(usize),
    /// A `cbuffer` or `tbuffer` at this position among the bindings. The members of its struct are globals.
    Block(usize),
    /// What descriptors from a heap are taken for.
    Heap,
    /// A constant of Direct3D 9. Its qualifiers are its registers.
    Uniform,
    GroupShared,
    Static,
    Constant,
    Parameter,
    /// A parameter of a work graph's node: its output at this position, or else its input.
    Port(Option<usize>),
    /// Memory of one function.
    Local,
    /// Holds a value on its way through structured code.
    #[default]
    Temporary,
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub declared: Member,
    pub storage: Storage,
    /// Its first value, as the bits of each scalar in it. Empty if that is zero, or if it has none.
    pub initial: Vec<(Scalar, u64)>,
}
