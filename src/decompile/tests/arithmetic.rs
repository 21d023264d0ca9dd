//! What HLSL's operators and intrinsics compute.

use super::trace::Value;
use crate::model::ir::{Node, Op, Scalar};

/// An operand's lane, with the type of the node that gave it.
pub type Lane = (Scalar, Value);

fn real((ty, value): &Lane) -> Option<f64> {
    value.bits().map(|bits| ty.real(bits))
}

fn saturate(x: f64) -> f64 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> Option<Value> {
    let holds = match op {
        Op::Equal => a == b,
        Op::NotEqual => a != b,
        Op::Less => a < b,
        Op::LessEqual => a <= b,
        Op::Greater => a > b,
        Op::GreaterEqual => a >= b,
        _ => return None,
    };
    Some(Value::Bits(holds.into()))
}

/// One lane of an operation that goes lane by lane. `None` if it has no meaning here.
pub fn lanewise(node: &Node, args: &[Lane]) -> Option<Value> {
    let bits = Vec::from_iter(args.iter().map(|arg| arg.1.bits()));
    match (node.op, &bits[..]) {
        (Op::Select, [Some(test), ..]) => return Some(args[if *test == 0 { 2 } else { 1 }].1.clone()),
        (Op::And, _) if bits.contains(&Some(0)) => return Some(Value::Bits(0)),
        (Op::Or, _) if bits.contains(&Some(1)) => return Some(Value::Bits(1)),
        _ if bits.contains(&None) => return Some(Value::Undefined),
        (Op::Bitcast, &[Some(bits)]) if node.ty.is_float() => return Some(Value::Real(node.ty, bits)),
        (Op::Bitcast, _) => return Some(args[0].1.clone()),
        _ => {}
    }
    let from = args[0].0;
    if from.is_float() {
        return float(node, &Vec::from_iter(args.iter().filter_map(real)));
    }
    // Where a node says that the sign makes no difference, its operand's is taken, as HLSL would.
    let is_signed = from != Scalar::Bool && node.signed.or(from.sign()) == Some(true);
    let widen =
        |(ty, value): &Lane| value.bits().map(|bits| if is_signed { ty.signed(bits).into() } else { bits.into() });
    integer(node, from, &Vec::from_iter(args.iter().filter_map(widen)))
}

fn float(node: &Node, args: &[f64]) -> Option<Value> {
    use Op::*;
    let whole = |number: i128| Some(Value::Bits(node.ty.wrap(number as u64)));
    let number = match (node.op, args) {
        (Convert, &[x]) if node.ty.sign() == Some(false) => return whole(x.max(0.0) as i128),
        (Convert, &[x]) if !node.ty.is_float() => return whole(x as i128),
        (Sign, &[x]) => return whole(i128::from(x > 0.0) - i128::from(x < 0.0)),
        (IsNaN, &[x]) => return whole(x.is_nan().into()),
        (IsInf, &[x]) => return whole(x.is_infinite().into()),
        (IsFinite, &[x]) => return whole(x.is_finite().into()),
        (LegacyF32ToF16, &[x]) => return whole(Scalar::Float(16).nearest(x).into()),
        (Convert, &[x]) => x,
        (Negate, &[x]) => -x,
        (FAbs, &[x]) => x.abs(),
        (Saturate, &[x]) => saturate(x),
        (Cos, &[x]) => x.cos(),
        (Sin, &[x]) => x.sin(),
        (Tan, &[x]) => x.tan(),
        (Acos, &[x]) => x.acos(),
        (Asin, &[x]) => x.asin(),
        (Atan, &[x]) => x.atan(),
        (Hcos, &[x]) => x.cosh(),
        (Hsin, &[x]) => x.sinh(),
        (Htan, &[x]) => x.tanh(),
        (Exp, &[x]) => x.exp2(),
        (Log, &[x]) => x.log2(),
        (NaturalExp, &[x]) => x.exp(),
        (NaturalLog, &[x]) => x.ln(),
        (Frc, &[x]) => x - x.floor(),
        (Sqrt, &[x]) => x.sqrt(),
        (Rsqrt, &[x]) => x.sqrt().recip(),
        (Round_ne, &[x]) => x.round_ties_even(),
        (Round_ni, &[x]) => x.floor(),
        (Round_pi, &[x]) => x.ceil(),
        (Round_z, &[x]) => x.trunc(),
        (Add, &[a, b]) => a + b,
        (Subtract, &[a, b]) => a - b,
        (Multiply, &[a, b]) => a * b,
        (Divide, &[a, b]) => a / b,
        (Remainder | Fmod, &[a, b]) => a % b,
        (Min, &[a, b]) => a.min(b),
        (Max, &[a, b]) => a.max(b),
        // Unlike C's, it is NaN for every negative base.
        (Power, &[x, y]) => (y * x.ln()).exp(),
        (Atan2, &[y, x]) => y.atan2(x),
        (Step, &[edge, x]) => 1.0 - f64::from(x < edge),
        (Mad | Fma, &[a, b, c]) => a.mul_add(b, c),
        (Lerp, &[a, b, t]) => a + t * (b - a),
        (Clamp, &[x, low, high]) => x.max(low).min(high),
        (SmoothStep, &[low, high, x]) => {
            let t = saturate((x - low) / (high - low));
            t * t * (3.0 - 2.0 * t)
        }
        (op, &[a, b]) => return compare(op, a, b),
        _ => return None,
    };
    Some(Value::of(node.ty, number))
}

fn integer(node: &Node, from: Scalar, args: &[i128]) -> Option<Value> {
    use Op::*;
    let width = i128::from(from.bits());
    let number = match (node.op, args) {
        (Convert, &[x]) if node.ty.is_float() => return Some(Value::of(node.ty, x as f64)),
        (LegacyF16ToF32, &[x]) => return Some(Value::of(node.ty, Scalar::Float(16).real(x as u64))),
        (MakeDouble, &[low, high]) => return Some(Value::Real(node.ty, (high << 32 | low & 0xffff_ffff) as u64)),
        (Convert | Resize, &[x]) => x,
        (Negate, &[x]) => -x,
        (BitNot | Not, &[x]) => !x,
        (FAbs, &[x]) => x.abs(),
        (Sign, &[x]) => x.signum(),
        (CountBits, &[x]) => from.wrap(x as u64).count_ones().into(),
        (ReverseBits, &[x]) => ((x as u64).reverse_bits() >> (64 - width)).into(),
        (FirstBitLow, &[0]) => -1,
        (FirstBitLow, &[x]) => x.trailing_zeros().into(),
        (FirstBitHigh, &[x]) => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        (Add, &[a, b]) => a + b,
        (Subtract, &[a, b]) => a - b,
        (Multiply, &[a, b]) => a.wrapping_mul(b),
        (Divide, &[a, b]) => a.checked_div(b).unwrap_or(-1),
        (Remainder, &[a, b]) => a.checked_rem(b).unwrap_or(-1),
        (ShiftLeft, &[a, b]) => a << (b & (width - 1)),
        (ShiftRight, &[a, b]) => a >> (b & (width - 1)),
        (BitAnd | And, &[a, b]) => a & b,
        (BitOr | Or, &[a, b]) => a | b,
        (BitXor, &[a, b]) => a ^ b,
        (Min, &[a, b]) => a.min(b),
        (Max, &[a, b]) => a.max(b),
        (Mad, &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        (Clamp, &[x, low, high]) => x.max(low).min(high),
        (op, &[a, b]) => return compare(op, a, b),
        _ => return None,
    };
    Some(Value::Bits(node.ty.wrap(number as u64)))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len(), "the operands' sizes differ");
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// An operation on whole vectors and matrices of floats. `rows` is 0 for an operand that is no matrix.
pub fn geometric(node: &Node, args: &[Vec<Lane>], rows: [usize; 2]) -> Option<Vec<Value>> {
    use Op::*;
    if !matches!(node.op, Dot | Length | Normalize | Cross | Reflect | Product | Submatrix) || !node.ty.is_float() {
        return None;
    }
    let Some(args) = args.iter().map(|lanes| lanes.iter().map(real).collect()).collect::<Option<Vec<Vec<f64>>>>()
    else {
        return Some(vec![Value::Undefined; node.lanes as usize]);
    };
    let numbers = match (node.op, &args[..]) {
        (Dot, [a, b]) => vec![dot(a, b)],
        (Length, [a]) => vec![dot(a, a).sqrt()],
        (Normalize, [a]) => a.iter().map(|x| x / dot(a, a).sqrt()).collect(),
        (Cross, [a, b]) => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into(),
        (Reflect, [ray, normal]) => ray.iter().zip(normal).map(|(i, n)| i - 2.0 * dot(ray, normal) * n).collect(),
        (Submatrix, [whole]) => {
            let kept = whole.chunks(whole.len() / rows[0]).take(node.rows as usize);
            kept.flat_map(|row| &row[..(node.lanes / node.rows) as usize]).copied().collect()
        }
        // A vector is a row on the left, and a column on the right.
        (Product, [a, b]) => {
            let width = b.len().checked_div(rows[1]).unwrap_or(1);
            let column = |at: usize| Vec::from_iter(b.iter().skip(at).step_by(width).copied());
            let left = a.chunks(a.len() / rows[0].max(1));
            left.flat_map(|row| (0..width).map(move |at| dot(row, &column(at)))).collect()
        }
        _ => panic!("{:?} has {} operands", node.op, args.len()),
    };
    Some(numbers.into_iter().map(|number| Value::of(node.ty, number)).collect())
}
