//! Arithmetic in the form that the passes look for. Registers have no subtraction, only negated operands.

use super::Machine;
use crate::model::ir::{Node, Op, Ref, Scalar};

impl Machine<'_> {
    pub fn compute(&mut self, op: Op, ty: Scalar, args: &[Ref]) -> Ref {
        self.fold(Node { is_precise: self.is_precise, ..Node::scalar(op, ty, args) })
    }

    /// Adds a node, or its value. Without optimisation, FXC converts and combines literals at run time.
    pub fn fold(&mut self, mut node: Node) -> Ref {
        if matches!(node.op, Op::Equal | Op::NotEqual) && self.to.f.bits(node.arg(0)).is_some() {
            node.args.reverse();
        }
        let (f, ty, [a, b]) = (&mut self.to.f, node.ty, [node.arg(0), node.arg(1)]);
        let whole = |value| {
            if node.signed == Some(true) {
                f.integer(value)
            } else {
                f.integer(value).and(f.bits(value)).map(|bits| bits as i64)
            }
        };
        let real = |number: f64| Some(ty.nearest(number)).filter(|_| number == 0.0 || (number as f32).is_normal());
        let bits = match (node.op, whole(a), whole(b), f.float(a).zip(f.float(b))) {
            (Op::Convert, Some(a), ..) if ty.is_float() => real(a as f64),
            (Op::Min, Some(a), Some(b), _) => Some(a.min(b) as u64),
            (Op::Max, Some(a), Some(b), _) => Some(a.max(b) as u64),
            (Op::Add, .., Some((a, b))) => real(a + b),
            (Op::Subtract, .., Some((a, b))) => real(a - b),
            (Op::Multiply, .., Some((a, b))) => real(a * b),
            (Op::Divide, .., Some((a, b))) => real(a / b),
            _ => None,
        };
        match bits {
            Some(bits) => f.constant(ty, bits),
            None => f.add(node),
        }
    }

    pub fn negated(&mut self, ty: Scalar, value: Ref) -> Ref {
        let f = &mut self.to.f;
        match (f.bits(value), f.matching(value, Op::Negate)) {
            (Some(bits), _) if ty.is_float() => f.constant(ty, bits ^ 1 << (ty.bits() - 1)),
            (Some(bits), _) => f.constant(ty, bits.wrapping_neg()),
            (_, Some([inner])) => inner,
            _ => f.apply(Op::Negate, ty, &[value]),
        }
    }

    pub fn absolute(&mut self, ty: Scalar, value: Ref) -> Ref {
        match self.to.f.float(value) {
            Some(number) => self.to.f.real(ty, number.abs()),
            None => self.to.f.apply(Op::FAbs, ty, &[value]),
        }
    }

    pub fn sum(&mut self, ty: Scalar, a: Ref, b: Ref) -> Ref {
        match [a, b].map(|side| self.to.f.matching(side, Op::Negate)) {
            _ if a == b && ty.is_float() => {
                let two = self.to.f.real(ty, 2.0);
                self.product(ty, a, two)
            }
            [Some([a]), _] => self.compute(Op::Subtract, ty, &[b, a]),
            [_, Some([b])] => self.compute(Op::Subtract, ty, &[a, b]),
            _ if ty == Scalar::UINT => self.integer(Op::Add, a, b),
            _ => self.compute(Op::Add, ty, &[a, b]),
        }
    }

    /// The sign of a factor moves to the product, where a sum can take it.
    pub fn product(&mut self, ty: Scalar, a: Ref, b: Ref) -> Ref {
        let inner = [a, b].map(|side| self.to.f.matching(side, Op::Negate).map(|[inner]| inner));
        let factors @ [first, second] = [inner[0].unwrap_or(a), inner[1].unwrap_or(b)];
        let product = if ty == Scalar::UINT {
            self.integer(Op::Multiply, first, second)
        } else {
            self.compute(Op::Multiply, ty, &factors)
        };
        if inner[0].is_some() == inner[1].is_some() { product } else { self.negated(ty, product) }
    }

    pub fn multiply_add(&mut self, ty: Scalar, [a, b, c]: [Ref; 3]) -> Ref {
        if self.is_precise && ty.is_float() {
            return self.compute(Op::Mad, ty, &[a, b, c]);
        }
        let product = self.product(ty, a, b);
        self.sum(ty, product, c)
    }

    pub fn dot(&mut self, ty: Scalar, a: Vec<Ref>, b: Vec<Ref>) -> Ref {
        self.to.f.add(Node { is_precise: self.is_precise, ..Node::new(Op::Dot, ty, vec![a, b]) })
    }

    pub fn reciprocal(&mut self, ty: Scalar, value: Ref) -> Ref {
        let one = self.to.f.real(ty, 1.0);
        self.compute(Op::Divide, ty, &[one, value])
    }

    /// An operation on 32 bits without a sign, with constants folded so that an address can be followed.
    pub fn integer(&mut self, op: Op, a: Ref, b: Ref) -> Ref {
        let (f, ty) = (&mut self.to.f, Scalar::UINT);
        let [a, b] = if op.is_commutative() && f.bits(a).is_some() { [b, a] } else { [a, b] };
        match (op, f.bits(a).zip(f.bits(b)).and_then(|(a, b)| op.on_words(a, b)), f.bits(b)) {
            (_, Some(bits), _) => f.constant(ty, bits),
            (Op::Add | Op::BitOr | Op::BitXor | Op::ShiftLeft | Op::ShiftRight, _, Some(0)) => a,
            (Op::ShiftRight, ..) => f.add(Node::scalar(op, ty, &[a, b]).signed(false)),
            _ => f.apply(op, ty, &[a, b]),
        }
    }

    pub fn number(&mut self, bits: u32) -> Ref {
        self.to.f.constant(Scalar::UINT, bits.into())
    }
}
