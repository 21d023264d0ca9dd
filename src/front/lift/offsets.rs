//! An offset as a sum of scaled values, so that `i * 3 + 20` can become an index and a member.

use crate::model::ir::{Function, Node, Op, Ref, Scalar};

/// How deep into the operations of a value it is followed.
const DEPTH: u32 = 5;

#[derive(Clone, Default)]
pub struct Sum {
    pub terms: Vec<(Ref, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    /// A value that is not taken apart.
    pub fn opaque(f: &Function, value: Ref) -> Self {
        match f.integer(value) {
            None if !f.is_undefined(value) => Self { terms: vec![(value, 1)], constant: 0 },
            constant => Self::constant(constant.unwrap_or(0)),
        }
    }

    pub fn of(f: &mut Function, value: Ref) -> Self {
        Self::below(f, value, DEPTH)
    }

    fn below(f: &mut Function, value: Ref, depth: u32) -> Self {
        depth.checked_sub(1).and_then(|depth| Self::parts(f, value, depth)).unwrap_or_else(|| Self::opaque(f, value))
    }

    fn parts(f: &mut Function, value: Ref, depth: u32) -> Option<Self> {
        let op = Some(f.nodes[value.node].op).filter(|_| f.ty(value).bits() == 32)?;
        let [a, b] = f.matching(value, op)?;
        Some(match (op, f.integer(b)) {
            (Op::Add | Op::Subtract, _) => {
                let (left, right) = (Self::below(f, a, depth), Self::below(f, b, depth));
                let sum = left.plus(&right.scaled(if op == Op::Add { 1 } else { -1 }));
                // Plain values that are only added say nothing about the layout.
                Some(sum).filter(|sum| {
                    sum.terms.len() < 2 || sum.constant != 0 || sum.terms.iter().any(|term| term.1.abs() > 1)
                })?
            }
            (Op::Multiply, Some(scale)) => Self::below(f, a, depth).scaled(scale),
            (Op::ShiftLeft, Some(shift @ 0..24)) => Self::below(f, a, depth).scaled(1 << shift),
            (Op::BitOr | Op::BitXor, _) if may_be_set(f, a, DEPTH) & may_be_set(f, b, DEPTH) == 0 => {
                Self::below(f, a, depth).plus(&Self::below(f, b, depth))
            }
            // A mask that clears the low bits was moved past a shift.
            (Op::BitAnd, Some(mask)) if mask != 0 && mask & 1 == 0 => {
                let (zeros, ty) = (mask.trailing_zeros(), f.ty(value));
                let inner = match f.matching(a, Op::ShiftLeft) {
                    Some([inner, shift]) if f.integer(shift) == Some(zeros.into()) => inner,
                    _ => {
                        let shift = f.constant(ty, zeros.into());
                        f.add(Node::scalar(Op::ShiftRight, ty, &[a, shift]).signed(false))
                    }
                };
                let mask = f.constant(ty, u64::from(mask as u32 >> zeros));
                Self { terms: vec![(f.apply(Op::BitAnd, ty, &[inner, mask]), 1 << zeros)], constant: 0 }
            }
            _ => return None,
        })
    }

    /// Arithmetic wraps as an address's does.
    pub fn scaled(mut self, scale: i64) -> Self {
        let scaled = |value: i64| (value.wrapping_mul(scale) as i32).into();
        self.terms.iter_mut().for_each(|term| term.1 = scaled(term.1));
        self.terms.retain(|term| term.1 != 0);
        Self { constant: scaled(self.constant), ..self }
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.terms.extend(&other.terms);
        Self { constant: (self.constant.wrapping_add(other.constant) as i32).into(), ..self }
    }

    /// How many whole strides it is, and the rest.
    pub fn split(&self, stride: u32) -> (Self, Self) {
        let stride = i64::from(stride.max(1));
        let (whole, rest): (Vec<_>, _) = self.terms.iter().partition(|term| term.1 % stride == 0);
        let terms = whole.into_iter().map(|(value, scale)| (value, scale / stride)).collect();
        (
            Self { terms, constant: self.constant.div_euclid(stride) },
            Self { terms: rest, constant: self.constant.rem_euclid(stride) },
        )
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn build(&self, f: &mut Function) -> Ref {
        let (ty, mut total) = (Scalar::UINT, None);
        for &(mut term, scale) in &self.terms {
            if f.ty(term).bits() != 32 {
                term = f.add(Node::scalar(Op::Resize, ty, &[term]).signed(true));
            }
            let is_subtracted = scale < 0 && total.is_some();
            let scale = if is_subtracted { -scale } else { scale };
            if scale != 1 {
                let scale = f.constant(ty, scale as u64);
                term = f.apply(Op::Multiply, ty, &[term, scale]);
            }
            total =
                Some(total.map_or(term, |total| {
                    f.apply(if is_subtracted { Op::Subtract } else { Op::Add }, ty, &[total, term])
                }));
        }
        let constant = f.constant(ty, self.constant as u64);
        total
            .map_or(constant, |total| if self.constant == 0 { total } else { f.apply(Op::Add, ty, &[total, constant]) })
    }
}

/// The bits of a 32-bit integer that are not sure to be zero.
fn may_be_set(f: &Function, value: Ref, depth: u32) -> u32 {
    let (node, Some(depth)) = (&f.nodes[value.node], depth.checked_sub(1)) else {
        return f.bits(value).map_or(u32::MAX, |bits| bits as u32);
    };
    let of = |position| may_be_set(f, node.arg(position), depth);
    let up_to = |most: u32| u32::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    let from = |zeros: u32| u32::MAX.checked_shl(zeros).unwrap_or(0);
    match (node.op, node.signed, f.integer(node.arg(1))) {
        _ if node.ty.bits() > 32 || node.ty.is_float() => u32::MAX,
        (Op::Constant, ..) => f.bits(value).unwrap_or(0) as u32,
        (Op::BitAnd, ..) => of(0) & of(1),
        (Op::BitOr | Op::BitXor, ..) => of(0) | of(1),
        (Op::Select, ..) => of(1) | of(2),
        (Op::ShiftLeft, _, Some(by @ 0..32)) => of(0) << by,
        (Op::ShiftRight, Some(false), Some(by @ 0..32)) => of(0) >> by,
        (Op::ShiftRight, Some(true), Some(by @ 0..32)) => (of(0) as i32 >> by) as u32,
        (Op::Remainder, Some(false), Some(by @ 1..)) => up_to(by as u32 - 1),
        (Op::Divide, Some(false), Some(by @ 1..)) => up_to(of(0) / by as u32),
        (Op::Min, Some(false), _) => up_to(of(0).min(of(1))),
        (Op::Resize, None | Some(false), _) if f.ty(node.arg(0)).bits() < 32 => (1 << f.ty(node.arg(0)).bits()) - 1,
        (Op::Add, ..) => {
            let (a, b) = (of(0), of(1));
            up_to(a.saturating_add(b)) & from((a | b).trailing_zeros())
        }
        (Op::Subtract, ..) => from((of(0) | of(1)).trailing_zeros()),
        (Op::Multiply, ..) => {
            let (a, b) = (of(0), of(1));
            up_to(a.saturating_mul(b)) & from(a.trailing_zeros() + b.trailing_zeros())
        }
        _ => u32::MAX,
    }
}
