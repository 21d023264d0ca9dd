//! Constants, and arithmetic on them.

use std::rc::Rc;

use super::{Base, Class, Form, Numeric, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    pub fn whole(self) -> i128 {
        match self {
            Self::Whole(number) => number,
            Self::Real(number) => i128::from(number as i64),
        }
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    pub(super) fn to(self, scalar: Scalar) -> Self {
        let unused = 128 - 8 * scalar.bytes().clamp(1, 8);
        match scalar.class {
            Class::Bool => Self::Whole(self.is_true().into()),
            Class::Float if scalar.bits == 64 => Self::Real(self.real()),
            Class::Float => Self::Real((self.real() as f32).into()),
            Class::Signed => Self::Whole(self.whole() << unused >> unused),
            Class::Unsigned | Class::Packed(_) => Self::Whole(((self.whole() as u128) << unused >> unused) as i128),
        }
    }

    /// `None` if the operator is not for such numbers, or divides by zero. `bits` is the width of their type.
    fn apply(self, operator: &str, other: Self, bits: u32) -> Option<Self> {
        let order = match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => a.cmp(&b),
            _ => self.real().partial_cmp(&other.real())?,
        };
        let truth = |truth: bool| Self::Whole(truth.into());
        Some(match (operator, self, other) {
            ("||", ..) => truth(self.is_true() || other.is_true()),
            ("&&", ..) => truth(self.is_true() && other.is_true()),
            ("==" | "!=", ..) => truth(order.is_eq() == (operator == "==")),
            ("<" | ">=", ..) => truth(order.is_lt() == (operator == "<")),
            (">" | "<=", ..) => truth(order.is_gt() == (operator == ">")),
            ("min" | "max", ..) => {
                if order.is_lt() == (operator == "min") {
                    self
                } else {
                    other
                }
            }
            (_, Self::Whole(a), Self::Whole(b)) => Self::Whole(match operator {
                "|" => a | b,
                "^" => a ^ b,
                "&" => a & b,
                "<<" => a << (b as u32 % bits),
                ">>" => a >> (b as u32 % bits),
                "+" => a + b,
                "-" => a - b,
                "*" => a.wrapping_mul(b),
                "/" => a.checked_div(b)?,
                "%" => a.checked_rem(b)?,
                _ => return None,
            }),
            ("+", ..) => Self::Real(self.real() + other.real()),
            ("-", ..) => Self::Real(self.real() - other.real()),
            ("*", ..) => Self::Real(self.real() * other.real()),
            ("/", ..) => Self::Real(self.real() / other.real()),
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// All its numbers, in the order of an initialiser.
    pub lanes: Rc<[Number]>,
    /// `void` for a list in braces.
    pub(super) ty: Type,
    /// Whether it was written with no suffix. It then takes the type of what it meets.
    pub(super) is_literal: bool,
}

impl Value {
    pub(super) fn new(lanes: impl IntoIterator<Item = Number>, ty: Type) -> Self {
        let scalar = ty.numeric().map(|own| own.scalar);
        let lanes = lanes.into_iter().map(|lane| scalar.map_or(lane, |scalar| lane.to(scalar)));
        Self { lanes: lanes.collect(), ty, is_literal: false }
    }

    pub(super) fn whole(number: i128, scalar: Scalar) -> Self {
        Self::new([Number::Whole(number)], scalar.into())
    }

    /// Its number, if it has one only.
    pub fn only(&self) -> Option<Number> {
        if let [only] = *self.lanes { Some(only) } else { None }
    }

    pub(super) fn literal(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace('\'', "");
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("0x", rest)) => (rest, 16),
            Some(("0b", rest)) => (rest, 2),
            _ if text.contains(['.', 'e', 'f', 'h']) => {
                let (digits, bits) =
                    (text.trim_end_matches(['f', 'h', 'l']), if text.ends_with(['f', 'h']) { 32 } else { 64 });
                let value = Self::new([Number::Real(digits.parse().ok()?)], Scalar::new(Class::Float, bits).into());
                return Some(Self { is_literal: digits == text, ..value });
            }
            _ => (&*text, if text.starts_with('0') { 8 } else { 10 }),
        };
        let plain = digits.trim_end_matches(['u', 'l']);
        let (number, is_literal) = (u64::from_str_radix(plain, radix).ok()?, plain == digits);
        let class = if digits.contains('u') || number > i64::MAX as u64 { Class::Unsigned } else { Class::Signed };
        let bits = if is_literal || digits.contains("ll") || number > u32::MAX.into() { 64 } else { 32 };
        Some(Self { is_literal, ..Self::whole(number.into(), Scalar::new(class, bits)) })
    }

    /// The type in which it and another are combined.
    pub(super) fn common(&self, other: &Self) -> Option<Numeric> {
        let numeric = |value: &Self| value.ty.numeric().filter(|_| value.ty.lengths.is_empty());
        let (a, b) = (numeric(self)?, numeric(other)?);
        let rank = |&(own, is_literal): &(Scalar, bool)| {
            (own.class == Class::Float, !is_literal, own.bits, own.class == Class::Unsigned)
        };
        let widened = |own: Scalar| if own.class == Class::Bool { Scalar::INT } else { own };
        let sides = [(widened(a.scalar), self.is_literal), (widened(b.scalar), other.is_literal)];
        let form = if a.lanes() == 1 || (b.lanes() > 1 && b.lanes() < a.lanes()) { b.form } else { a.form };
        Some(Numeric::new(sides.into_iter().max_by_key(rank)?.0, form))
    }

    pub(super) fn apply(&self, operator: &str, other: &Self) -> Option<Self> {
        let mut common = self.common(other)?;
        if matches!(operator, "<<" | ">>") && !self.is_literal {
            common.scalar = self.common(self)?.scalar;
        }
        let lane = |value: &Self, at: usize| Some(value.only().or(value.lanes.get(at).copied())?.to(common.scalar));
        let one = |at| lane(self, at)?.apply(operator, lane(other, at)?, common.scalar.bits);
        let lanes: Vec<Number> = (0..common.lanes() as usize).map(one).collect::<Option<_>>()?;
        let is_test = matches!(operator, "||" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">=");
        let ty = Base::Numeric(Numeric { scalar: if is_test { Scalar::BOOL } else { common.scalar }, ..common });
        Some(Self { is_literal: self.is_literal && other.is_literal && !is_test, ..Self::new(lanes, ty.into()) })
    }

    /// `x`, `rg` and the like.
    pub(super) fn swizzled(&self, letters: &str) -> Option<Self> {
        let own =
            self.ty.numeric().filter(|own| self.ty.lengths.is_empty() && !matches!(own.form, Form::Matrix(..)))?;
        let lane = |letter| self.lanes.get("xyzwrgba".find(letter)? % 4).copied();
        let lanes: Vec<Number> = letters.chars().map(lane).collect::<Option<_>>().filter(|_| letters.len() <= 4)?;
        let form = if lanes.len() == 1 { Form::Scalar } else { Form::Vector(lanes.len() as u32) };
        Some(Self::new(lanes, Base::Numeric(Numeric { form, ..own }).into()))
    }

    pub(super) fn indexed(&self, index: usize) -> Option<Self> {
        let (count, ty) = match (self.ty.lengths.split_first(), self.ty.numeric()) {
            (Some((&length, inner)), _) => (length?, Type { base: self.ty.base.clone(), lengths: inner.into() }),
            (_, Some(own)) => match own.form {
                Form::Matrix(rows, columns) => {
                    (rows, Base::Numeric(Numeric::new(own.scalar, Form::Vector(columns))).into())
                }
                _ => (own.lanes(), own.scalar.into()),
            },
            _ => return None,
        };
        let each = self.lanes.len().checked_div(count as usize).filter(|&each| each > 0)?;
        Some(Self::new(self.lanes.chunks(each).nth(index)?.iter().copied(), ty))
    }
}
