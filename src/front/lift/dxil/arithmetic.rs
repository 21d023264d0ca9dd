//! LLVM's arithmetic, comparisons and casts, on one lane.

use crate::{
    front::lift::Lifter,
    model::ir::{Node, Op, Ref, Scalar},
};

/// The flag of a floating-point instruction that the compiler may rearrange.
const FAST: u8 = 1;
/// The flags of an integer instruction that cannot overflow as a signed one, and can as an unsigned one.
const SIGNED_ONLY: u8 = 2;

impl Lifter<'_> {
    pub(super) fn binary(&mut self, code: u8, flags: u8, ty: Scalar, args: &[Ref]) -> Option<Ref> {
        use Op::*;
        if ty == Scalar::Bool {
            return Some(match (code, args) {
                (0 | 1 | 12, &[a, b]) if self.f.integer(b) == Some(-1) => self.f.apply(Not, ty, &[a]),
                _ => self.f.apply(
                    *[NotEqual, NotEqual, And, And, And, And, And, And, And, And, And, Or, NotEqual]
                        .get(usize::from(code))
                        .filter(|_| !(3..10).contains(&code))?,
                    ty,
                    args,
                ),
            });
        }
        let op = *[
            Add, Subtract, Multiply, Divide, Divide, Remainder, Remainder, ShiftLeft, ShiftRight, ShiftRight, BitAnd,
            BitOr, BitXor,
        ]
        .get(usize::from(code))?;
        // Other producers of DXIL leave the offsets of constants to be computed.
        if let (&[a, b], Scalar::UINT) = (args, ty)
            && let Some((a, b)) = self.f.bits(a).zip(self.f.bits(b))
            && let Some(bits) = op.on_words(a, b).filter(|_| code != 9)
        {
            return Some(self.f.constant(ty, bits));
        }
        let node = Node::scalar(op, ty, args);
        Some(self.f.add(match code {
            _ if ty.is_float() => Node { is_precise: flags & FAST == 0, ..node },
            3 | 5 | 8 => node.signed(false),
            4 | 6 | 9 => node.signed(true),
            _ => Node { ty: ty.with_sign(code < 8 && flags & 3 == SIGNED_ONLY), ..node },
        }))
    }

    pub(super) fn compare(&mut self, predicate: u8, flags: u8, args: &[Ref]) -> Option<Ref> {
        use Op::*;
        let is_precise = predicate < 16 && flags & FAST == 0;
        let mut test = |op, args: &[Ref]| {
            self.f.add(Node {
                is_precise: is_precise && args.len() == 2 && op != Or,
                ..Node::scalar(op, Scalar::Bool, args)
            })
        };
        let &[a, b] = args else { return None };
        Some(match predicate {
            32 => test(Equal, args),
            14 | 33 => test(NotEqual, args),
            1..=5 => test(*[Equal, Greater, GreaterEqual, Less, LessEqual].get(usize::from(predicate - 1))?, args),
            6 => {
                let sides = [test(Less, args), test(Greater, args)];
                test(Or, &sides)
            }
            8 => {
                let sides = [test(IsNaN, &[a]), test(IsNaN, &[b])];
                if self.f.bits(b).is_some() { sides[0] } else { self.f.apply(Or, Scalar::Bool, &sides) }
            }
            // Each of these holds where its opposite does not, and so for NaN.
            7 | 9..=13 => {
                let opposite = self.compare(15 - predicate, flags, args)?;
                self.f.apply(Not, Scalar::Bool, &[opposite])
            }
            0 | 15 => self.f.constant(Scalar::Bool, predicate.into()),
            34..=41 => {
                let op = *[Greater, GreaterEqual, Less, LessEqual].get(usize::from(predicate - 34) % 4)?;
                self.f.add(Node::scalar(op, Scalar::Bool, args).signed(predicate >= 38))
            }
            _ => return None,
        })
    }

    pub(super) fn cast(&mut self, code: u8, ty: Scalar, value: Ref) -> Option<Ref> {
        let is_bool = self.f.ty(value) == Scalar::Bool;
        let node = match code {
            _ if self.f.is_undefined(value) => return Some(value),
            0..=2 if self.f.ty(value).bits() == ty.bits() => return Some(value),
            0 if ty == Scalar::Bool => {
                let [zero, one] = [0, 1].map(|bits| self.f.constant(self.f.ty(value), bits));
                Node::scalar(Op::NotEqual, ty, &[self.f.apply(Op::BitAnd, self.f.ty(value), &[value, one]), zero])
            }
            2 | 6 if is_bool => {
                let all = if ty.is_float() { self.f.real(ty, -1.0) } else { self.f.constant(ty, u64::MAX) };
                Node::scalar(Op::Select, ty.with_sign(true), &[value, all, self.f.constant(ty, 0)])
            }
            0 => Node::scalar(Op::Resize, ty, &[value]),
            1 if is_bool => Node::scalar(Op::Resize, ty, &[value]),
            1 | 2 => Node::scalar(Op::Resize, ty, &[value]).signed(code == 2),
            3 | 4 | 7 | 8 => Node::scalar(Op::Convert, ty.with_sign(code == 4), &[value]),
            5 | 6 => Node::scalar(Op::Convert, ty, &[value]).signed(code == 6),
            11 => return Some(self.reinterpret(value, ty)),
            _ => return None,
        };
        Some(self.f.add(node))
    }
}
