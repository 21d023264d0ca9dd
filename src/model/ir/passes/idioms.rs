//! Recognises the intrinsics that the compiler expands, in scalar code.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use crate::model::ir::{Dialect, Function, Node, Op, Ref, Scalar};

type Rule = fn(&mut Function, Ref) -> Option<Ref>;

pub fn run(function: &mut Function) {
    function.rewrite(|f, value| {
        let node = Some(&f.nodes[value.node]).filter(|node| !node.is_precise)?;
        let rules: &[Rule] = match node.op {
            Op::Exp => &[power],
            Op::Sqrt => &[length],
            Op::Min => &[clamp],
            Op::Max => &[absolute],
            Op::Add => &[lerp, square_sum],
            Op::Subtract => &[sign, reflect],
            Op::Multiply => &[normalize, smooth_step, logarithm, modulus],
            Op::Select => &[first_bit_high, atan2, step],
            _ => &[],
        };
        rules.iter().find_map(|rule| rule(f, value))
    });
}

fn is(f: &Function, value: Ref, number: f64) -> bool {
    f.ty(value).is_float() && f.bits(value) == Some(f.ty(value).nearest(number))
}

/// The other factor of a product with a constant.
fn times(f: &Function, value: Ref, number: f64) -> Option<Ref> {
    f.either(value, Op::Multiply).find(|pair| is(f, pair.1, number)).map(|pair| pair.0)
}

fn power(f: &mut Function, value: Ref) -> Option<Ref> {
    let ([product], ty) = (f.matching(value, Op::Exp)?, f.ty(value));
    let pair = f.either(product, Op::Multiply).find_map(|(log, y)| f.matching(log, Op::Log).map(|[x]| [x, y]));
    match pair {
        Some(pair) => Some(f.apply(Op::Power, ty, &pair)),
        None => {
            let outside = f.matching(product, Op::Negate).and_then(|[inner]| times(f, inner, LOG2_E));
            let negated = outside.or_else(|| times(f, product, -LOG2_E)).map(|x| f.apply(Op::Negate, ty, &[x]));
            negated.or_else(|| times(f, product, LOG2_E)).map(|x| f.apply(Op::NaturalExp, ty, &[x]))
        }
    }
}

fn logarithm(f: &mut Function, value: Ref) -> Option<Ref> {
    let [x] = f.matching(times(f, value, LN_2)?, Op::Log)?;
    Some(f.apply(Op::NaturalLog, f.ty(value), &[x]))
}

/// The vector whose squared length a value is.
fn squared(f: &Function, value: Ref) -> Option<Vec<Ref>> {
    match (&f.nodes[value.node].args[..], f.nodes[value.node].op) {
        ([a, b], Op::Dot | Op::Multiply) if a == b && !f.nodes[value.node].is_precise => Some(a.clone()),
        _ => None,
    }
}

fn square_sum(f: &mut Function, value: Ref) -> Option<Ref> {
    let [a, b] = f.matching(value, Op::Add).filter(|_| f.ty(value).is_float() && f.ty(value).bits() < 64)?;
    let mut lanes = Some([squared(f, a)?, squared(f, b)?].concat()).filter(|lanes| lanes.len() <= 4)?;
    lanes.sort_unstable();
    Some(f.add(Node::new(Op::Dot, f.ty(value), vec![lanes.clone(), lanes])))
}

fn length(f: &mut Function, value: Ref) -> Option<Ref> {
    let lanes = squared(f, f.nodes[value.node].arg(0)).filter(|lanes| lanes.len() > 1)?;
    Some(f.add(Node::new(Op::Length, f.ty(value), vec![lanes])))
}

/// The factors of a product, down to those that `is_whole` picks.
fn factors(f: &Function, value: Ref, is_whole: &impl Fn(Ref) -> bool) -> Vec<Ref> {
    let (mut found, mut pending) = (Vec::new(), vec![value]);
    while let Some(next) = pending.pop() {
        let is_open = found.len() + pending.len() < 7 && !f.nodes[next.node].is_precise && !is_whole(next);
        match f.matching(next, Op::Multiply).filter(|_| is_open) {
            Some([a, b]) => pending.extend([b, a]),
            None => found.push(next),
        }
    }
    found
}

/// The factors without one of each of `wanted`.
fn without(mut factors: Vec<Ref>, wanted: &[Ref]) -> Option<Vec<Ref>> {
    for wanted in wanted {
        factors.remove(factors.iter().position(|factor| factor == wanted)?);
    }
    Some(factors)
}

fn multiplied(f: &mut Function, first: Ref, rest: Vec<Ref>) -> Ref {
    rest.into_iter().fold(first, |product, factor| f.apply(Op::Multiply, f.ty(first), &[product, factor]))
}

fn normalize(f: &mut Function, value: Ref) -> Option<Ref> {
    let (scale, lanes, lane, rest) = factors(f, value, &|_| false).into_iter().find_map(|scale| {
        let lanes = squared(f, f.matching::<1>(scale, Op::Rsqrt)?[0]).filter(|lanes| lanes.len() > 1)?;
        let all = factors(f, value, &|factor| lanes.contains(&factor));
        let (lane, rest) = (0..)
            .zip(&lanes)
            .find_map(|(lane, &component)| Some((lane, without(all.clone(), &[scale, component])?)))?;
        Some((scale, lanes, lane, rest))
    })?;
    let count = lanes.len() as u32;
    let unit = f.add(Node::new(Op::Normalize, f.ty(value), vec![lanes]).wide(count));
    // With further factors, it is not the heir of the product.
    if f.nodes[unit.node].origins.is_empty() {
        f.nodes[unit.node].origins = f.nodes[scale.node].origins.clone();
    }
    Some(multiplied(f, unit.at(lane), rest))
}

/// `i - 2 * dot(i, n) * n`
fn reflect(f: &mut Function, value: Ref) -> Option<Ref> {
    let [incident, product] = f.matching(value, Op::Subtract)?;
    let (args, lane) = f.either(product, Op::Multiply).find_map(|(a, b)| {
        let (dot, normal) =
            times(f, a, 2.0).map(|inner| if f.nodes[inner.node].op == Op::Dot { (inner, b) } else { (b, inner) })?;
        let [x, y] = &Some(&f.nodes[dot.node]).filter(|node| node.op == Op::Dot)?.args[..] else { return None };
        [(x, y), (y, x)].into_iter().find_map(|(i, n)| {
            Some((vec![i.clone(), n.clone()], i.iter().zip(n).position(|pair| pair == (&incident, &normal))?))
        })
    })?;
    let count = args.first()?.len() as u32;
    Some(f.add(Node::new(Op::Reflect, f.ty(value), args).wide(count)).at(lane as u32))
}

fn clamp(f: &mut Function, value: Ref) -> Option<Ref> {
    let [inner, high] = f.matching(value, Op::Min)?;
    let ([x, low], signed) = (f.matching(inner, Op::Max)?, f.nodes[value.node].signed);
    (f.nodes[inner.node].signed == signed)
        .then(|| f.add(Node { signed, ..Node::scalar(Op::Clamp, f.ty(value), &[x, low, high]) }))
}

fn absolute(f: &mut Function, value: Ref) -> Option<Ref> {
    let (x, _) = f.either(value, Op::Max).find(|&(x, other)| f.matching(other, Op::Negate) == Some([x]))?;
    (f.nodes[value.node].signed == Some(true)).then(|| f.add(Node::scalar(Op::FAbs, f.ty(value), &[x]).signed(true)))
}

/// The `b` of `b - a`, which for a constant `a` is stored as a sum.
fn minuend(f: &Function, difference: Ref, a: Ref) -> Option<Ref> {
    let direct = f.matching(difference, Op::Subtract).filter(|pair| pair[1] == a);
    let summed = || f.matching(difference, Op::Add).filter(|pair| f.float(a).is_some_and(|a| is(f, pair[1], -a)));
    direct.or_else(summed).map(|[b, _]| b)
}

fn lerp(f: &mut Function, value: Ref) -> Option<Ref> {
    let ty = Some(f.ty(value)).filter(|ty| ty.is_float() && ty.bits() < 64)?;
    let operands = f.either(value, Op::Add).find_map(|(product, a)| {
        f.either(product, Op::Multiply).find_map(|(difference, t)| Some([a, minuend(f, difference, a)?, t]))
    })?;
    Some(f.apply(Op::Lerp, ty, &operands))
}

/// The `s` of `3 - 2 * s`.
fn hermite(f: &Function, value: Ref) -> Option<Ref> {
    let summed =
        || f.matching(value, Op::Add).filter(|pair| is(f, pair[1], 3.0)).and_then(|[twice, _]| times(f, twice, -2.0));
    let direct = f.matching(value, Op::Subtract).filter(|pair| is(f, pair[0], 3.0));
    direct.and_then(|[_, twice]| times(f, twice, 2.0)).or_else(summed)
}

fn smooth_step(f: &mut Function, value: Ref) -> Option<Ref> {
    let ty = f.ty(value);
    let all = factors(f, value, &|_| false);
    let (s, rest) = all.iter().find_map(|&factor| {
        let s = hermite(f, factor)?;
        Some((s, without(all.clone(), &[factor, s, s])?))
    })?;
    let [ratio] = f.matching(s, Op::Saturate)?;
    let general = f.matching(ratio, Op::Divide).and_then(|[above, below]| {
        let [x, low] = f.matching(above, Op::Subtract)?;
        Some([low, minuend(f, below, low)?, x])
    });
    let operands =
        general.or_else(|| constant_edges(f, ratio)).unwrap_or_else(|| [f.real(ty, 0.0), f.real(ty, 1.0), ratio]);
    let step = f.apply(Op::SmoothStep, ty, &operands);
    Some(multiplied(f, step, rest))
}

/// The `x` and the constant of `x + constant`.
fn shifted(f: &Function, value: Ref) -> Option<(Ref, f64)> {
    let by = |op, sign: f64| f.matching(value, op).and_then(|[x, offset]| Some((x, sign * f.float(offset)?)));
    by(Op::Add, 1.0).or_else(|| by(Op::Subtract, -1.0))
}

/// The edges and the `x` of `(x - low) * scale` or `(x - low) / width`, if a short high edge gives that very constant.
fn constant_edges(f: &mut Function, ratio: Ref) -> Option<[Ref; 3]> {
    let (op, ty) = (f.nodes[ratio.node].op, f.ty(ratio));
    let [above, constant] = f.matching(ratio, op).filter(|_| matches!(op, Op::Multiply | Op::Divide))?;
    let as_width = |number: f64| if op == Op::Multiply { 1.0 / number } else { number };
    let (x, low) = shifted(f, above).map_or((above, 0.0), |(x, offset)| (x, -offset));
    let high = ty.real(ty.nearest(((low + as_width(f.float(constant)?)) * 1e4).round() / 1e4));
    is(f, constant, as_width(ty.real(ty.nearest(high - low)))).then(|| [f.real(ty, low), f.real(ty, high), x])
}

fn step(f: &mut Function, value: Ref) -> Option<Ref> {
    let [test, below, above] = f.matching(value, Op::Select)?;
    // Each compiler has its own form, and they differ for NaN.
    let (op, [below, above]) =
        if f.dialect == Dialect::Dxc { (Op::Less, [below, above]) } else { (Op::GreaterEqual, [above, below]) };
    let ([x, edge], ty) = (f.matching(test, op)?, f.ty(value));
    (is(f, below, 0.0) && is(f, above, 1.0) && f.ty(x) == ty && ty.bits() < 64)
        .then(|| f.apply(Op::Step, ty, &[edge, x]))
}

fn sign(f: &mut Function, value: Ref) -> Option<Ref> {
    let [above, below] = f.matching(value, Op::Subtract).filter(|_| f.ty(value).bits() == 32)?;
    let [above, below] = [f.matching::<1>(above, Op::Resize)?[0], f.matching::<1>(below, Op::Resize)?[0]];
    let ([x, zero], signed) = (f.matching(above, Op::Greater)?, f.nodes[above.node].signed);
    let is_sign = f.matching(below, Op::Less) == Some([x, zero]) && f.bits(zero) == Some(0);
    (is_sign && signed == f.nodes[below.node].signed && signed != Some(false))
        .then(|| f.add(Node { signed, ..Node::scalar(Op::Sign, Scalar::INT, &[x]) }))
}

/// `(r >= -r ? frac(abs(r)) : -frac(abs(r))) * y`, where `r` is `x / y`.
fn modulus(f: &mut Function, value: Ref) -> Option<Ref> {
    let operands = f.either(value, Op::Multiply).find_map(|(signed, y)| {
        let [test, fraction, negative] = f.matching(signed, Op::Select)?;
        let [ratio, opposite] = f.matching(test, Op::GreaterEqual)?;
        let [size] = f.matching(fraction, Op::Frc)?;
        let is_whole = f.matching(opposite, Op::Negate) == Some([ratio])
            && f.matching(size, Op::FAbs) == Some([ratio])
            && f.matching(negative, Op::Negate) == Some([fraction]);
        let divided = f.matching(ratio, Op::Divide).filter(|pair| pair[1] == y).map(|[x, _]| x);
        Some([divided.or_else(|| times(f, ratio, 1.0 / f.float(y)?))?, y]).filter(|_| is_whole)
    })?;
    Some(f.apply(Op::Fmod, f.ty(value), &operands))
}

/// Four selects correct `atan(y / x)` by the signs of `x` and `y`.
fn atan2(f: &mut Function, value: Ref) -> Option<Ref> {
    let (mut rest, mut steps) = (value, [[Ref::default(); 2]; 4]);
    for step in &mut steps {
        let [test, chosen, other] = f.matching(rest, Op::Select)?;
        (*step, rest) = ([test, chosen], other);
    }
    let [y, x] = f.matching(f.matching::<1>(rest, Op::Atan)?[0], Op::Divide)?;
    let tests = |value, op, of| f.matching(value, op).is_some_and(|[a, zero]| a == of && is(f, zero, 0.0));
    let when = |test, on_x, on_y| f.either(test, Op::And).any(|(a, b)| tests(a, on_x, x) && tests(b, on_y, y));
    let turned =
        |value, by| shifted(f, value).is_some_and(|(a, turn)| a == rest && turn == f.ty(a).real(f.ty(a).nearest(by)));
    let has = |on_x, on_y, is_right: &dyn Fn(Ref) -> bool| {
        steps.iter().any(|&[test, chosen]| when(test, on_x, on_y) && is_right(chosen))
    };
    let is_whole = has(Op::Equal, Op::GreaterEqual, &|chosen| is(f, chosen, FRAC_PI_2))
        && has(Op::Equal, Op::Less, &|chosen| is(f, chosen, -FRAC_PI_2))
        && has(Op::Less, Op::Less, &|chosen| turned(chosen, -PI))
        && has(Op::Less, Op::GreaterEqual, &|chosen| turned(chosen, PI));
    is_whole.then(|| f.apply(Op::Atan2, f.ty(value), &[y, x]))
}

/// The `x` and the `top` of `x == -1 ? -1 : top - x`, which counts a bit from the other end.
fn mirrored(f: &Function, value: Ref) -> Option<(Ref, Ref)> {
    let [test, none, counted] = f.matching(value, Op::Select)?;
    let [top, x] = f.matching(counted, Op::Subtract)?;
    (f.matching(test, Op::Equal) == Some([x, none]) && f.integer(none) == Some(-1)).then_some((x, top))
}

fn first_bit_high(f: &mut Function, value: Ref) -> Option<Ref> {
    let (once, top) = mirrored(f, value)?;
    mirrored(f, once)
        .filter(|twice| twice.1 == top && f.nodes[twice.0.node].op == Op::FirstBitHigh)
        .map(|twice| twice.0)
}
