//! Undoes the compiler's small rewrites, and drops what HLSL does by itself.

use crate::model::ir::{Function, Node, Op, Ref, Scalar};

pub fn run(function: &mut Function) {
    function.nodes.ids().for_each(|id| put_constant_second(function, id));
    function.rewrite(|f, value| {
        single_phi(f, value)
            .or_else(|| conversion(f, value))
            .or_else(|| rejoined(f, value))
            .or_else(|| operator(f, value))
    });
}

/// The optimiser does this too, and the other rules count on it.
fn put_constant_second(f: &mut Function, id: usize) {
    let node = &f.nodes[id];
    let op = match node.op {
        _ if node.lanes > 1 || f.bits(node.arg(0)).is_none() || f.bits(node.arg(1)).is_some() => return,
        Op::Less => Op::Greater,
        Op::LessEqual => Op::GreaterEqual,
        Op::Greater => Op::Less,
        Op::GreaterEqual => Op::LessEqual,
        op if op.is_commutative() => op,
        _ => return,
    };
    f.nodes[id].op = op;
    f.nodes[id].args.swap(0, 1);
}

fn single_phi(f: &Function, value: Ref) -> Option<Ref> {
    let node = Some(&f.nodes[value.node]).filter(|node| node.op == Op::Phi)?;
    let mut others = node.args.iter().flatten().filter(|&&arg| arg != value);
    let first = *others.next()?;
    others.all(|&other| other == first).then_some(first)
}

/// The bool that an integer was made of.
fn truth(f: &Function, value: Ref) -> Option<Ref> {
    f.matching(value, Op::Resize).map(|[inner]| inner).filter(|&inner| f.ty(inner) == Scalar::Bool)
}

fn conversion(f: &mut Function, value: Ref) -> Option<Ref> {
    let Node { op, ty, signed, .. } = f.nodes[value.node];
    let operand = f.nodes[value.node].arg(0);
    let is_back = |inner: Ref| f.ty(inner).with_sign(false) == ty.with_sign(false);
    match (op, f.matching(operand, op)) {
        (Op::Bitcast, Some([inner])) if is_back(inner) => Some(inner),
        (Op::Convert | Op::Resize, Some([inner]))
            if is_back(inner) && f.ty(operand).bits() > ty.bits() && f.ty(operand).is_float() == ty.is_float() =>
        {
            Some(inner)
        }
        (Op::Convert, _) if signed.is_some() => truth(f, operand).map(|inner| f.apply(op, ty, &[inner])),
        _ => None,
    }
}

/// A 64-bit value that was split into halves only to be joined again.
fn rejoined(f: &Function, value: Ref) -> Option<Ref> {
    if let Some([low, high]) = f.matching(value, Op::MakeDouble) {
        let split = &f.nodes[low.node];
        return (split.op == Op::SplitDouble && low.lane == 0 && high == low.at(1)).then(|| split.arg(0));
    }
    let narrowed = |half| f.matching::<1>(half, Op::Resize).filter(|_| f.ty(half).bits() == 32).map(|[whole]| whole);
    let widened = |wide: Ref| {
        narrowed(f.matching::<1>(wide, Op::Resize).filter(|_| f.nodes[wide.node].signed == Some(false))?[0])
    };
    let shifted =
        |value, op| f.matching(value, op).filter(|[_, by]| f.integer(*by) == Some(32)).map(|[inner, _]| inner);
    f.either(value, Op::BitOr).find_map(|(low, high)| {
        let whole = widened(low).filter(|&whole| f.ty(whole).bits() == 64 && f.ty(value).bits() == 64)?;
        (shifted(widened(shifted(high, Op::ShiftLeft)?)?, Op::ShiftRight)? == whole).then_some(whole)
    })
}

fn operator(f: &mut Function, value: Ref) -> Option<Ref> {
    let Node { op, ty, signed, is_precise, .. } = f.nodes[value.node];
    let [a, b, c] = [0, 1, 2].map(|at| f.nodes[value.node].arg(at));
    let like = |op, args: &[Ref]| Node { signed, is_precise, ..Node::scalar(op, ty, args) };
    let (left, right) = (f.integer(a), f.integer(b));
    Some(match op {
        Op::Equal | Op::NotEqual if left.is_some() && right.is_some() => {
            f.constant(Scalar::Bool, u64::from((left == right) == (op == Op::Equal)))
        }
        Op::NotEqual | Op::Equal if right == Some(0) || f.ty(b) == Scalar::Bool && right.is_some() => {
            let inner = if f.ty(a) == Scalar::Bool { a } else { truth(f, a)? };
            if (op == Op::Equal) == (right == Some(0)) { f.apply(Op::Not, ty, &[inner]) } else { inner }
        }
        Op::Add | Op::BitOr | Op::BitXor | Op::Or | Op::ShiftLeft | Op::ShiftRight if right == Some(0) => a,
        Op::And | Op::BitAnd if right == Some(-1) => a,
        Op::Multiply if right == Some(1) => a,
        Op::Not => f.matching(a, Op::Not).map(|[inner]| inner)?,
        Op::Select if left.is_some() => {
            if left == Some(0) {
                c
            } else {
                b
            }
        }
        Op::Select if f.is_undefined(b) || f.is_undefined(c) => {
            if f.is_undefined(b) {
                c
            } else {
                b
            }
        }
        Op::Select if ty == Scalar::Bool && (right, f.integer(c)) == (Some(-1), Some(0)) => a,
        Op::Select if ty == Scalar::Bool && (right, f.integer(c)) == (Some(0), Some(-1)) => f.apply(Op::Not, ty, &[a]),
        Op::Select if ty == Scalar::Bool && f.integer(c) == Some(0) => f.apply(Op::And, ty, &[a, b]),
        Op::Select if ty == Scalar::Bool && right == Some(-1) => f.apply(Op::Or, ty, &[a, c]),
        Op::Select => f.matching(a, Op::Not).map(|[inner]| f.add(like(op, &[inner, c, b])))?,
        Op::Subtract if left == Some(0) || f.float(a).is_some_and(|a| a == 0.0 && a.is_sign_negative()) => {
            f.add(like(Op::Negate, &[b]))
        }
        Op::BitXor if right == Some(-1) => f.apply(Op::BitNot, ty, &[a]),
        // HLSL masks the amount of every shift.
        Op::ShiftLeft | Op::ShiftRight => {
            let [amount, mask] = f.matching(b, Op::BitAnd)?;
            (f.integer(mask)? == i64::from(ty.bits()) - 1).then(|| f.add(like(op, &[a, amount])))?
        }
        _ => return None,
    })
}
