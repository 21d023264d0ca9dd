//! Recognises what FXC spells with several instructions, because its targets lack one.

use std::f64::consts::{PI, TAU};

use crate::model::ir::{Dialect, Function, Node, Op, Ref, Scalar};

pub fn run(function: &mut Function) {
    if function.dialect == Dialect::Dxc {
        return;
    }
    function.rewrite(|f, value| {
        let node = Some(&f.nodes[value.node]).filter(|node| !node.is_precise)?;
        match node.op {
            Op::Select if node.ty.is_float() => extreme(f, value),
            Op::Select => {
                widened_truth(f, value).or_else(|| signed_quotient(f, value)).or_else(|| first_bit_high(f, value))
            }
            Op::Negate | Op::Add | Op::Subtract if !node.ty.is_float() => counted_masks(f, value),
            Op::Equal | Op::NotEqual => tested_choice(f, value),
            Op::Subtract => floor(f, value),
            Op::Multiply => quotient(f, value),
            Op::Sin | Op::Cos => whole_angle(f, value),
            Op::Round_ne | Op::Round_ni | Op::Convert => rounded_twice(f, value),
            _ => None,
        }
    });
}

/// The test of `test ? number : 0`.
fn guard(f: &Function, value: Ref, number: i64) -> Option<Ref> {
    let [test, then, otherwise] = f.matching(value, Op::Select).filter(|_| f.ty(value) != Scalar::Bool)?;
    (f.integer(then) == Some(number) && f.integer(otherwise) == Some(0)).then_some(test)
}

fn widened_truth(f: &mut Function, value: Ref) -> Option<Ref> {
    guard(f, value, 1).map(|test| f.apply(Op::Resize, f.ty(value), &[test]))
}

/// A mask is a truth that is subtracted.
fn counted_masks(f: &mut Function, value: Ref) -> Option<Ref> {
    let (op, ty, [a, b]) = (f.nodes[value.node].op, f.ty(value), [0, 1].map(|at| f.nodes[value.node].arg(at)));
    let [first, second] = [a, b].map(|side| guard(f, side, -1).map(|test| f.apply(Op::Resize, ty, &[test])));
    let (op, args) = match (op, first, second) {
        (Op::Negate, truth, _) => return truth,
        (Op::Subtract, Some(first), Some(second)) => (Op::Subtract, [second, first]),
        (Op::Subtract, None, Some(second)) => (Op::Add, [a, second]),
        (Op::Add, None, Some(second)) => (Op::Subtract, [a, second]),
        (Op::Add, Some(first), None) => (Op::Subtract, [b, first]),
        _ => return None,
    };
    Some(f.apply(op, ty, &args))
}

/// `(test ? 5 : 0) != 0`
fn tested_choice(f: &mut Function, value: Ref) -> Option<Ref> {
    let node = &f.nodes[value.node];
    let ([test, then, otherwise], wanted) = (f.matching(node.arg(0), Op::Select)?, f.integer(node.arg(1))?);
    let [then, otherwise] =
        [f.integer(then)?, f.integer(otherwise)?].map(|side| (side == wanted) == (node.op == Op::Equal));
    (then != otherwise).then(|| if then { test } else { f.apply(Op::Not, Scalar::Bool, &[test]) })
}

/// The `x` of `max(x, -x)`.
fn inside_absolute(f: &Function, value: Ref) -> Option<Ref> {
    let found = f.either(value, Op::Max).find(|&(x, other)| f.matching(other, Op::Negate) == Some([x]));
    found.filter(|_| f.nodes[value.node].signed == Some(true)).map(|pair| pair.0)
}

/// Sizes are divided without a sign, and the result is negated if a sign bit says so.
fn signed_quotient(f: &mut Function, value: Ref) -> Option<Ref> {
    let ([test, negative, size], ty) = (f.matching(value, Op::Select)?, f.ty(value));
    let [bit, _] = f.matching::<2>(test, Op::NotEqual).filter(|pair| f.integer(pair[1]) == Some(0))?;
    let [signs, _] = f.matching::<2>(bit, Op::BitAnd).filter(|pair| f.integer(pair[1]) == Some(i32::MIN.into()))?;
    let node = Some(&f.nodes[size.node]).filter(|_| f.matching(negative, Op::Negate) == Some([size]))?;
    let (a, below) = (inside_absolute(f, node.arg(0))?, node.arg(1));
    let (op, number) = match (node.op, node.signed, f.integer(below)) {
        (op @ (Op::Divide | Op::Remainder), Some(false), number @ (None | Some(1..))) => (op, number),
        (Op::ShiftRight, Some(false), Some(bits @ 1..31)) => (Op::Divide, Some(1 << bits)),
        (Op::BitAnd, _, Some(mask @ 1..0x4000_0000)) if mask & (mask + 1) == 0 => (Op::Remainder, Some(mask + 1)),
        _ => return None,
    };
    let other = f.either(signs, Op::BitXor).find(|pair| pair.0 == a).map(|pair| pair.1);
    let b = match (op, number, other) {
        (_, Some(number), _) if signs == a => f.constant(ty, number as u64),
        (Op::Remainder, None, _) if signs == a => inside_absolute(f, below)?,
        (Op::Divide, Some(number), Some(b)) if f.integer(b).map(i64::abs) == Some(number) => b,
        (Op::Divide, None, Some(b)) if inside_absolute(f, below) == Some(b) => b,
        _ => return None,
    };
    Some(f.add(Node::scalar(op, ty, &[a, b]).signed(true)))
}

/// `x != 0 ? 31 - counted : -1`, where `counted` is the highest bit of `x`, counted from the top.
fn first_bit_high(f: &mut Function, value: Ref) -> Option<Ref> {
    let [test, turned, none] = f.matching(value, Op::Select)?;
    let [top, counted] = f.matching(turned, Op::Subtract)?;
    let [own_top, found] = f.matching(f.matching::<3>(counted, Op::Select)?[2], Op::Subtract)?;
    let ([x], [tested, zero]) = (f.matching(found, Op::FirstBitHigh)?, f.matching(test, Op::NotEqual)?);
    let is_whole = (tested, own_top, f.integer(zero), f.integer(none)) == (x, top, Some(0), Some(-1));
    (is_whole && f.nodes[found.node].signed == Some(false)).then_some(found)
}

/// A pixel shader of Direct3D 9 may compare and choose for `min` and `max`.
fn extreme(f: &mut Function, value: Ref) -> Option<Ref> {
    let [test, then, otherwise] = f.matching(value, Op::Select).filter(|_| f.dialect == Dialect::Direct3D9)?;
    let (comparison, [a, b]) = (f.nodes[test.node].op, [0, 1].map(|at| f.nodes[test.node].arg(at)));
    let is_first_larger =
        [Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual].iter().position(|&op| op == comparison)? > 1;
    let op = if is_first_larger == (then == a) { Op::Max } else { Op::Min };
    ([then, otherwise] == [a, b] || [then, otherwise] == [b, a]).then(|| f.apply(op, f.ty(value), &[a, b]))
}

fn floor(f: &mut Function, value: Ref) -> Option<Ref> {
    let [x, fraction] = f.matching(value, Op::Subtract)?;
    (f.matching(fraction, Op::Frc) == Some([x])).then(|| f.apply(Op::Round_ni, f.ty(value), &[x]))
}

/// Direct3D 9 multiplies by a reciprocal.
fn quotient(f: &mut Function, value: Ref) -> Option<Ref> {
    let inverse =
        |value| f.matching::<2>(value, Op::Divide).filter(|pair| f.float(pair[0]) == Some(1.0)).map(|pair| pair[1]);
    let operands = f.either(value, Op::Multiply).find_map(|(a, b)| Some([a, inverse(b)?]))?;
    Some(f.apply(Op::Divide, f.ty(value), &operands))
}

/// `frac(x * scale + 0.5) * 2π - π` brings an angle to where `sincos` is defined.
fn whole_angle(f: &mut Function, value: Ref) -> Option<Ref> {
    let (op, ty) = (f.nodes[value.node].op, f.ty(value));
    let beside = |f: &Function, value, op, number: f64| {
        f.either(value, op)
            .find(|pair| f.float(pair.1).is_some_and(|found| (found - number).abs() < 1e-5))
            .map(|pair| pair.0)
    };
    let turns = beside(f, beside(f, f.nodes[value.node].arg(0), Op::Add, -PI)?, Op::Multiply, TAU)?;
    let scaled = beside(f, f.matching::<1>(turns, Op::Frc)?[0], Op::Add, 0.5)?;
    let (x, scale) = f.either(scaled, Op::Multiply).find_map(|(x, scale)| Some((x, f.float(scale)?)))?;
    // The compiler has folded the source's own factor into the scale.
    let short = (scale * TAU * 1e4).round() / 1e4;
    let factor = if (short / TAU / scale - 1.0).abs() < 3e-7 { short } else { scale * TAU };
    let constant = f.real(ty, factor);
    let angle = if factor == 1.0 { x } else { f.apply(Op::Multiply, ty, &[x, constant]) };
    Some(f.apply(op, ty, &[angle]))
}

/// Rounding what is whole already, and converting an integer there and back.
fn rounded_twice(f: &mut Function, value: Ref) -> Option<Ref> {
    let (node, inner) = (&f.nodes[value.node], f.nodes[value.node].arg(0));
    let integer = f.matching::<1>(inner, Op::Convert).map(|[from]| from).filter(|&from| f.ty(from).sign().is_some());
    match node.op {
        Op::Convert => integer.filter(|&from| f.dialect == Dialect::Direct3D9 && f.ty(from) == node.ty),
        _ => (integer.is_some() || matches!(f.nodes[inner.node].op, Op::Round_ne | Op::Round_ni)).then_some(inner),
    }
}
