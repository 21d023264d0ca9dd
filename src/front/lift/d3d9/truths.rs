//! Comparisons. Direct3D 9 has only floats for truths, which it adds for "or" and multiplies for "and".

use super::Reader;
use crate::{
    format::d3d9::{Instruction, Operand},
    model::ir::{Op, Ref, Scalar},
};

const BOOL: Scalar = Scalar::Bool;
/// How deep into a sum of truths it is followed.
const DEPTH: u32 = 4;

fn holds(comparison: Op, a: f64, b: f64) -> bool {
    match comparison {
        Op::Less => a < b,
        Op::LessEqual => a <= b,
        Op::Greater => a > b,
        Op::GreaterEqual => a >= b,
        _ => (a == b) == (comparison == Op::Equal),
    }
}

impl Reader<'_> {
    /// The comparison that an instruction's controls name.
    pub(super) fn compared(
        &mut self,
        instruction: &Instruction,
        a: &Operand,
        b: &Operand,
        position: u32,
    ) -> Option<Ref> {
        let all = [Op::Greater, Op::Equal, Op::GreaterEqual, Op::Less, Op::NotEqual, Op::LessEqual];
        let (op, [a, b]) = (
            *all.get(usize::from(instruction.controls & 7).checked_sub(1)?)?,
            [a, b].map(|it| self.value(it, position)),
        );
        Some(self.test(op, a, b))
    }

    /// FXC compares a difference with zero, or a number with its negation.
    pub(super) fn test(&mut self, op: Op, a: Ref, b: Ref) -> Ref {
        let (zero, f) = (self.real(0.0), &self.m.to.f);
        let mirrored = match op {
            Op::Less => Op::Greater,
            Op::Greater => Op::Less,
            Op::LessEqual => Op::GreaterEqual,
            Op::GreaterEqual => Op::LessEqual,
            _ => op,
        };
        if let Some((a, b)) = f.float(a).zip(f.float(b)) {
            return self.m.to.f.constant(BOOL, holds(op, a, b).into());
        }
        let is_zero = f.float(b) == Some(0.0);
        let (op, a, b) = match (f.matching(a, Op::Negate), f.matching(b, Op::Negate)) {
            (Some([inner]), _) if inner == b || is_zero => (mirrored, inner, zero),
            (_, Some([inner])) if inner == a => (op, a, zero),
            _ => (op, a, b),
        };
        let (op, a) = match (op, f.matching(a, Op::FAbs).filter(|_| f.float(b) == Some(0.0))) {
            (Op::LessEqual, Some([inner])) => (Op::Equal, inner),
            (Op::Greater, Some([inner])) => (Op::NotEqual, inner),
            _ => (op, a),
        };
        if f.float(b) != Some(0.0) {
            return self.m.compute(op, BOOL, &[a, b]);
        }
        if let Some((test, sign)) = self.truth_of(a, DEPTH) {
            match (holds(op, sign, 0.0), holds(op, 0.0, 0.0)) {
                (true, false) => return test,
                (false, true) => return self.opposite(test),
                _ => {}
            }
        }
        let f = &self.m.to.f;
        let shifted = f.either(a, Op::Add).find_map(|(x, by)| Some((x, f.float(by)?)));
        let sides = match (f.matching(a, Op::Subtract), shifted) {
            (Some(sides), _) => sides,
            (_, Some((x, by))) => [x, self.real(-by)],
            _ => [a, zero],
        };
        self.m.compute(op, BOOL, &sides)
    }

    /// Direct3D 9 does not say what NaN does, so "not less" is "at least".
    fn opposite(&mut self, test: Ref) -> Ref {
        let f = &mut self.m.to.f;
        let pairs = [(Op::Less, Op::GreaterEqual), (Op::Greater, Op::LessEqual), (Op::Equal, Op::NotEqual)];
        let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        match both_ways.find_map(|(op, other)| Some((other, f.matching::<2>(test, op)?))) {
            Some((other, sides)) => f.apply(other, BOOL, &sides),
            None => f.apply(Op::Not, BOOL, &[test]),
        }
    }

    /// For a number that is zero unless a test holds, that test, and the sign that it then has.
    fn truth_of(&mut self, value: Ref, depth: u32) -> Option<(Ref, f64)> {
        let (node, depth) = (&self.m.to.f.nodes[value.node], depth.checked_sub(1)?);
        let (op, [a, b, c]) = (node.op, [0, 1, 2].map(|at| node.arg(at)));
        let [then, otherwise] = [b, c].map(|side| self.m.to.f.float(side).filter(|number| !number.is_nan()));
        let (op, first, (second, sign)) = match (op, then, otherwise) {
            (Op::Convert, ..) if self.m.to.f.ty(a) == BOOL => return Some((a, 1.0)),
            (Op::Negate, ..) => return self.truth_of(a, depth).map(|(test, sign)| (test, -sign)),
            (Op::Select, Some(0.0), Some(0.0)) => return None,
            (Op::Select, Some(number), Some(0.0)) => return Some((a, number.signum())),
            (Op::Select, Some(0.0), Some(number)) => return Some((self.opposite(a), number.signum())),
            (Op::Select, None, Some(0.0)) => (Op::And, a, self.truth_of(b, depth)?),
            (Op::Select, Some(0.0), None) => (Op::And, self.opposite(a), self.truth_of(c, depth)?),
            (Op::Add | Op::Multiply, ..) => {
                let ((first, one), (second, other)) = (self.truth_of(a, depth)?, self.truth_of(b, depth)?);
                match op {
                    Op::Multiply => (Op::And, first, (second, one * other)),
                    _ if one == other => (Op::Or, first, (second, one)),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((self.m.to.f.apply(op, BOOL, &[first, second]), sign))
    }
}
