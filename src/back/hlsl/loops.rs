//! Makes `for` and `while` again of loops that the compiler tests at the bottom, behind an `if` for the first round.

use std::{collections::HashMap, mem::take};

use super::tree::{Expression, Loop, Statement};
use crate::model::ir::{Effect, Hint, Op};

/// So many assignments before a loop are looked at.
const REACH: usize = 64;

type Mentions = HashMap<usize, usize>;

fn mentions(statements: &[Statement]) -> Mentions {
    let mut counts = Mentions::new();
    statements.iter().for_each(|statement| statement.variables(&mut |id| *counts.entry(id).or_default() += 1));
    counts
}

pub fn run(statements: &mut Vec<Statement>) {
    let all = mentions(statements);
    list(statements, None, &all);
}

/// `guard` is a test that holds at the start of the list. Gives whether the list ends with a loop that repeats that test.
fn list(statements: &mut Vec<Statement>, guard: Option<&Expression>, all: &Mentions) -> bool {
    let mut is_repeated = false;
    for mut statement in take(statements) {
        is_repeated = false;
        match &mut statement {
            Statement::If(test, then, otherwise, hint) => {
                list(otherwise, Some(&test.clone().negated()), all);
                // A test that does something, as `Proceed()` does, is done once before the first round either way.
                let is_still = |statement: &Statement| {
                    statement
                        .assignment()
                        .is_some_and(|(id, value)| !value.any(&|part| part.effect > Effect::Pure) && !test.mentions(id))
                };
                if let Some((Statement::Loop(made), before)) = then.split_last()
                    && (made.test.as_ref() == Some(test)
                        && test.any(&|part| part.effect > Effect::Pure)
                        && otherwise.is_empty())
                    && before.iter().all(is_still)
                    && unguard(statements, then, test, all)
                    && let Some(Statement::Loop(mut made)) = statements.pop()
                {
                    made.is_tested_first = true;
                    list(&mut made.body, None, all);
                    finish(&mut made, statements);
                    statements.push(Statement::Loop(made));
                    continue;
                }
                if list(then, Some(test), all)
                    && otherwise.is_empty()
                    && *hint == Hint::None
                    && unguard(statements, then, test, all)
                {
                    continue;
                }
            }
            Statement::Loop(inner) => {
                list(&mut inner.body, None, all);
                is_repeated = rotate(inner, statements, guard);
                finish(inner, statements);
            }
            other => {
                for inner in other.lists_mut() {
                    list(inner, None, all);
                }
            }
        }
        statements.push(statement);
    }
    is_repeated
}

/// The assignments that a list ends with, last first.
fn last_assignments(statements: &[Statement]) -> impl Iterator<Item = (usize, &Expression)> + Clone {
    statements.iter().rev().take(REACH).map_while(Statement::assignment)
}

/// What a variable holds at the end of a list, if that can be spelled there.
fn held(statements: &[Statement], variable: usize) -> Option<&Expression> {
    let (at, (_, value)) = last_assignments(statements).enumerate().find(|found| found.1.0 == variable)?;
    let is_stable = last_assignments(statements).take(at + 1).all(|(later, _)| !value.mentions(later));
    (is_stable && !value.any(&|part| part.effect > Effect::Pure)).then_some(value)
}

/// `low < high`, and whether they are compared as signed.
fn ordering(test: &Expression) -> Option<(Expression, Expression, bool)> {
    let [a, b] = &test.args[..] else { return None };
    let signed = a.ty.sign()?;
    let (a, b) = (a.unsigned_alike().clone(), b.unsigned_alike().clone());
    let moved = |value: &Expression, by: i64| {
        let moved =
            value.integer()?.checked_add(by).filter(|&moved| (signed || moved >= 0) && moved.abs() < 1 << 15)?;
        Some(Expression::constant(value.ty, moved as u64))
    };
    let (low, high) = match test.op {
        Op::Less => (a, b),
        Op::Greater => (b, a),
        Op::LessEqual => moved(&a, -1).map(|a| (a, b.clone())).or_else(|| Some((a.clone(), moved(&b, 1)?)))?,
        Op::GreaterEqual => moved(&b, -1).map(|b| (b, a.clone())).or_else(|| Some((b.clone(), moved(&a, 1)?)))?,
        Op::NotEqual if b.bits() == Some(0) => return Some((b, a, false)),
        _ => return None,
    };
    Some((low, high, signed))
}

fn are_same(a: &Expression, b: &Expression) -> bool {
    match (a.op, b.op, &a.args[..], &b.args[..]) {
        (Op::And, Op::And, [a, b], [c, d]) => are_same(a, c) && are_same(b, d) || are_same(a, d) && are_same(b, c),
        _ => a == b || ordering(a).is_some_and(|known| Some(known) == ordering(b)),
    }
}

/// The value of a comparison of constants.
fn evaluate(test: &Expression) -> Option<bool> {
    let [a, b] = &test.args[..] else { return None };
    let number = |value: &Expression| {
        let bits = value.unsigned_alike().bits()?;
        Some(if a.ty.is_float() {
            a.ty.real(bits)
        } else if a.ty.sign()? {
            a.ty.signed(bits) as f64
        } else {
            bits as f64
        })
        .filter(|_| a.ty.bits() < 64)
    };
    let (a, b) = (number(a)?, number(b)?);
    [
        (Op::Less, a < b),
        (Op::LessEqual, a <= b),
        (Op::Greater, a > b),
        (Op::GreaterEqual, a >= b),
        (Op::NotEqual, a != b),
    ]
    .into_iter()
    .find(|row| row.0 == test.op)
    .map(|row| row.1)
}

/// Tests a loop at the top if it would pass there. Gives whether that is known from `guard`, and the same as it.
fn rotate(made: &mut Loop, before: &[Statement], guard: Option<&Expression>) -> bool {
    let Some(test) = &made.test else {
        if let Some(Statement::If(test, then, otherwise, _)) = made.body.first()
            && (&then[..], &otherwise[..]) == (&[Statement::Break], &[])
        {
            (made.test, made.is_tested_first) = (Some(test.clone().negated()), true);
            made.body.remove(0);
        }
        return false;
    };
    let mut assigned = Vec::new();
    made.body
        .iter()
        .chain(&made.step)
        .for_each(|statement| statement.visit(&mut |inner| assigned.extend(inner.assignment().map(|pair| pair.0))));
    let at_start = |test: &Expression| {
        let mut first = test.clone();
        first.visit_mut(&mut |part| {
            if let Some(value) = part.as_variable().filter(|id| assigned.contains(id)).and_then(|id| held(before, id)) {
                *part = value.clone().with_sign(part.ty.sign() == Some(true));
            }
        });
        first
    };
    if test.any(&|part| part.effect > Effect::Pure) {
        return false;
    }
    let is_intact = |guard: &&Expression| {
        last_assignments(before).count() == before.len() && last_assignments(before).all(|pair| !guard.mentions(pair.0))
    };
    let guard = guard.filter(is_intact).filter(|guard| !guard.any(&|part| part.effect > Effect::Pure));
    // A count that goes up by one to its end is below it until then.
    let mut tests = Vec::new();
    if let (Op::NotEqual, [counter, end], [step]) = (test.op, &test.args[..], &made.step[..])
        && let Some((variable, value)) = step.assignment()
        && counter.as_variable() == Some(variable)
        && made.body.iter().all(|statement| {
            let mut is_kept = true;
            statement.visit(&mut |inner| is_kept &= inner.assignment().is_none_or(|pair| pair.0 != variable));
            is_kept
        })
        && !assigned.iter().any(|&id| end.mentions(id))
        && let (Op::Add | Op::Subtract, Some(by @ 1..)) = (value.op, value.args.get(1).and_then(Expression::integer))
        && (by == 1
            || held(before, variable)
                .and_then(Expression::integer)
                .zip(end.integer())
                .is_some_and(|(start, end)| end.wrapping_sub(start) % by == 0))
    {
        let (op, own) = (if value.op == Op::Add { Op::Less } else { Op::Greater }, counter.ty.sign() == Some(true));
        tests.extend([own, !own].map(|sign| Expression {
            op,
            args: vec![counter.clone().with_sign(sign), end.clone().with_sign(sign)],
            ..test.clone()
        }));
    }
    tests.push(test.clone());
    for test in tests {
        let first = at_start(&test);
        let is_guarded = guard.is_some_and(|guard| are_same(guard, &first));
        if is_guarded || evaluate(&first) == Some(true) {
            (made.test, made.is_tested_first) = (Some(test), true);
            return is_guarded;
        }
    }
    false
}

/// Gives a `for` its start. Any other loop takes its step back into its body.
fn finish(made: &mut Loop, before: &mut Vec<Statement>) {
    let counter = made.step.first().and_then(Statement::stepped);
    let Some(counter) = counter
        .filter(|&counter| made.is_tested_first && made.test.as_ref().is_some_and(|test| test.mentions(counter)))
    else {
        let step = take(&mut made.step);
        before_each_continue(&mut made.body, &step);
        let is_reached = !super::tree::leaves(&made.body);
        made.body.extend(step.into_iter().filter(|_| is_reached));
        return;
    };
    let at = last_assignments(before).position(|(variable, value)| variable == counter || value.mentions(counter));
    if let Some(at) = at.filter(|_| held(before, counter).is_some()).map(|at| before.len() - 1 - at)
        && before.get(at).and_then(Statement::assignment).is_some_and(|pair| pair.0 == counter)
    {
        made.start.push(before.remove(at));
    }
}

fn before_each_continue(statements: &mut Vec<Statement>, step: &[Statement]) {
    for statement in statements.iter_mut().filter(|statement| !matches!(statement, Statement::Loop(_))) {
        statement.lists_mut().into_iter().for_each(|inner| before_each_continue(inner, step));
    }
    if let Some(at) = statements.iter().position(|statement| *statement == Statement::Continue) {
        statements.splice(at..at, step.iter().cloned());
    }
}

/// Moves a loop and its assignments out of the `if` that only repeats its test, if nothing after would notice.
fn unguard(before: &mut Vec<Statement>, then: &mut Vec<Statement>, guard: &Expression, all: &Mentions) -> bool {
    let Some((Statement::Loop(made), assignments)) = then.split_last() else { return false };
    let inside = mentions(then);
    let is_known = |statement: &Statement| {
        statement.assignment().is_some_and(|(variable, value)| {
            held(before, variable) == Some(value)
                && assignments.iter().filter_map(Statement::assignment).all(|pair| !value.mentions(pair.0))
        })
    };
    let is_private = |statement: &Statement| {
        statement.assignment().is_some_and(|(variable, value)| {
            inside.get(&variable) == all.get(&variable) && value.is_solitary() && !guard.mentions(variable)
        })
    };
    if !assignments.iter().chain(&made.start).all(|statement| is_known(statement) || is_private(statement)) {
        return false;
    }
    let kept = Vec::from_iter(then.iter().map(|statement| !is_known(statement)));
    before.extend(take(then).into_iter().zip(kept).filter(|pair| pair.1).map(|pair| pair.0));
    true
}
