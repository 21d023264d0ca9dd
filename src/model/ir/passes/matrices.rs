//! Finds `mul` in sums of products with one column or one row of a matrix.

use crate::model::ir::{Arena, Effect, Function, Node, Op, Ref};

/// A longer sum is left as it is.
const MOST_TERMS: usize = 12;

/// Two factors, or one alone, and whether the term is subtracted.
#[derive(Clone, Copy)]
struct Term(Ref, Option<Ref>, bool);

pub fn run(function: &mut Function) {
    // A sum that only a larger one uses is a part of that.
    let count = function.nodes.len();
    let (mut uses, mut is_summed) = (Arena::<u32>::filled(count), Arena::<bool>::filled(count));
    for node in function.nodes.iter() {
        node.operands().for_each(|operand| uses[operand] += 1);
        let addends: &[usize] = match node.op {
            _ if node.is_precise => &[],
            Op::Add | Op::Subtract => &[0, 1],
            Op::Mad => &[2],
            _ => &[],
        };
        let addends = addends.iter().map(|&at| node.arg(at).node);
        addends.for_each(|addend| is_summed[addend] = function.nodes[addend].op != Op::Dot);
    }
    let is_part = |value: Ref| is_summed[value.node] && uses[value.node] == 1;
    function.rewrite(|f, value| {
        let node = &f.nodes[value.node];
        let is_sum = matches!(node.op, Op::Add | Op::Subtract | Op::Mad | Op::Dot) && node.ty.is_float();
        if !is_sum || node.is_precise || is_part(value) {
            return None;
        }
        let mut terms = Vec::new();
        expand(f, value, false, &is_part, &mut terms, 0);
        (terms.len() <= MOST_TERMS).then(|| rebuild(f, terms)).flatten()
    });
}

fn expand(f: &Function, value: Ref, minus: bool, is_part: &impl Fn(Ref) -> bool, terms: &mut Vec<Term>, depth: usize) {
    let node = &f.nodes[value.node];
    let is_open = !node.is_precise && depth < MOST_TERMS && terms.len() <= MOST_TERMS && (depth == 0 || is_part(value));
    match (node.op, &node.args[..]) {
        (Op::Multiply, _) if !node.is_precise => terms.push(Term(node.arg(0), Some(node.arg(1)), minus)),
        (Op::Add | Op::Subtract, _) if is_open => {
            expand(f, node.arg(0), minus, is_part, terms, depth + 1);
            expand(f, node.arg(1), minus != (node.op == Op::Subtract), is_part, terms, depth + 1);
        }
        (Op::Mad, _) if is_open => {
            expand(f, node.arg(2), minus, is_part, terms, depth + 1);
            terms.push(Term(node.arg(0), Some(node.arg(1)), minus));
        }
        (Op::Dot, [a, b]) if depth == 0 => terms.extend(a.iter().zip(b).map(|(&a, &b)| Term(a, Some(b), minus))),
        _ => terms.push(Term(value, None, minus)),
    }
}

/// Takes each product with a matrix out of the terms, and adds up again. `None` if there is none.
fn rebuild(f: &mut Function, mut terms: Vec<Term>) -> Option<Ref> {
    let mut sums = Vec::from_iter(std::iter::from_fn(|| take_product(f, &mut terms)));
    let ty = f.ty(sums.first()?.0);
    sums.append(&mut terms);
    sums.sort_by_key(|term| term.2);
    let mut total = None;
    for Term(a, b, minus) in sums {
        let term = b.map_or(a, |b| f.apply(Op::Multiply, ty, &[a, b]));
        total = Some(match total {
            Some(total) => f.apply(if minus { Op::Subtract } else { Op::Add }, ty, &[total, term]),
            None if minus => f.apply(Op::Negate, ty, &[term]),
            None => term,
        });
    }
    total
}

/// The row and the column of a lane of a matrix, and the matrix's size.
fn cell(f: &Function, value: Ref) -> Option<([u32; 2], [u32; 2])> {
    let node = &f.nodes[value.node];
    let columns = node.lanes.checked_div(node.rows).filter(|&columns| columns > 1 && node.rows > 1)?;
    Some(([value.lane / columns, value.lane % columns], [node.rows, columns]))
}

fn take_product(f: &mut Function, terms: &mut Vec<Term>) -> Option<Term> {
    let factors = |term: &Term| [Some((term.0, term.1)), term.1.map(|b| (b, Some(term.0)))].into_iter().flatten();
    for (by_column, first) in
        [true, false].into_iter().flat_map(|by| terms.clone().into_iter().map(move |term| (by, term)))
    {
        for (seed, _) in factors(&first) {
            let turned = |[row, column]: [u32; 2]| if by_column { [row, column] } else { [column, row] };
            let Some((at, size)) = cell(f, seed) else { continue };
            let ([_, lane], [length, width]) = (turned(at), turned(size));
            let (mut rest, mut vector) = (terms.clone(), Vec::new());
            for step in 0..length {
                let [row, column] = turned([step, lane]);
                let wanted = seed.at(row * size[1] + column);
                let other = |term: &Term| factors(term).find(|pair| pair.0 == wanted && term.2 == first.2);
                let found = rest.iter().enumerate().find_map(|(at, term)| Some((at, other(term)?.1)));
                vector.push(found.map(|(at, other)| (rest.remove(at), other).1));
            }
            if vector.iter().flatten().count() >= length.min(3) as usize && vector.iter().flatten().any(Option::is_some)
            {
                *terms = rest;
                return Some(Term(product(f, seed, &vector, by_column, [lane, width]), None, first.2));
            }
        }
    }
    None
}

/// In `vector`, a missing term is `None`, and one without a second factor `Some(None)`.
fn product(
    f: &mut Function,
    seed: Ref,
    vector: &[Option<Option<Ref>>],
    by_column: bool,
    [lane, width]: [u32; 2],
) -> Ref {
    let (ty, mut matrix, mut width) = (f.ty(seed), seed.whole(), width);
    let mut lanes: Vec<Ref> = vector
        .iter()
        .map(|factor| factor.flatten().unwrap_or_else(|| f.real(ty, f64::from(u8::from(factor.is_some())))))
        .collect();
    if matches!(vector, [_, _, _, None]) && lane < 3 && width >= 3 {
        let effect = f.nodes[seed.node].effect.min(Effect::Pure);
        matrix = f.add(Node { rows: 3, effect, ..Node::scalar(Op::Submatrix, ty, &[matrix]).wide(9) }).whole();
        (width, _) = (3, lanes.pop());
    }
    // A whole row of another matrix makes it a product of two matrices.
    let first = lanes.first().copied().unwrap_or_default();
    if let Some(([row, 0], [rows, columns])) = cell(f, first).filter(|_| by_column)
        && lanes.iter().copied().eq((0..columns).map(|column| first.at(first.lane + column)))
    {
        let node = Node::scalar(Op::Product, ty, &[first.whole(), matrix]).wide(rows * width);
        return f.add(Node { rows, ..node }).at(row * width + lane);
    }
    let args = if by_column { vec![lanes, vec![matrix]] } else { vec![vec![matrix], lanes] };
    f.add(Node::new(Op::Product, ty, args).wide(width)).at(lane)
}
