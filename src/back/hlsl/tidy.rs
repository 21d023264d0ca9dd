//! Chooses among equal forms of `if` the one that nests least.

use std::mem::take;

use super::tree::{Statement, leaves, weight};
use crate::model::ir::{Arena, Hint, Op, Scalar, Storage, Variable};

pub fn run(statements: &mut Vec<Statement>, variables: &Arena<Variable>) {
    list(statements, variables);
    drop_last(statements, &Statement::Return(None));
}

fn list(statements: &mut Vec<Statement>, variables: &Arena<Variable>) {
    for mut statement in take(statements) {
        if leaves(statements) {
            break;
        }
        statement.lists_mut().into_iter().for_each(|inner| list(inner, variables));
        if let Statement::Loop(inner) = &mut statement {
            drop_last(&mut inner.body, &Statement::Continue);
        }
        // A value that is assigned only to be returned needs no variable.
        if let Statement::Return(Some(value)) = &mut statement {
            let is_plain = |id: usize| {
                matches!(variables[id].storage, Storage::Temporary | Storage::Local)
                    && variables[id].declared.modifiers.is_empty()
            };
            let is_returned = |last: &mut Statement| {
                last.assignment()
                    .is_some_and(|(to, given)| value.as_variable() == Some(to) && is_plain(to) && !given.has_outputs())
            };
            if let Some(Statement::Assign(_, given)) = statements.pop_if(is_returned) {
                *value = given;
            }
        }
        add(statements, statement);
    }
}

/// Drops a jump to where the end of the list leads anyway.
fn drop_last(statements: &mut Vec<Statement>, jump: &Statement) {
    statements.pop_if(|last| last == jump);
    if let Some(Statement::If(test, mut then, mut otherwise, hint)) =
        statements.pop_if(|last| matches!(last, Statement::If(..)))
    {
        drop_last(&mut then, jump);
        drop_last(&mut otherwise, jump);
        add(statements, Statement::If(test, then, otherwise, hint));
    }
}

fn add(out: &mut Vec<Statement>, statement: Statement) {
    let Statement::If(mut test, mut then, mut otherwise, hint) = statement else { return out.push(statement) };
    if let Some(bits) = test.bits() {
        return out.extend(if bits == 0 { otherwise } else { then });
    }
    let is_chain = |list: &[Statement]| matches!(list, [Statement::If(..)]);
    let is_swapped = match (leaves(&then), leaves(&otherwise)) {
        _ if then.is_empty() || otherwise.is_empty() => then.is_empty(),
        (true, true) => weight(&otherwise, 16) < weight(&then, 16),
        (false, false) => {
            test.op == Op::Not && !is_chain(&otherwise)
                || is_chain(&then) && !is_chain(&otherwise) && test.clone().negated().op != Op::Not
        }
        (_, is_second) => is_second,
    };
    if is_swapped {
        (test, then, otherwise) = (test.negated(), otherwise, then);
    }
    if then.is_empty() && test.is_solitary() {
        return;
    }
    // `b = false; if (a) b = c;` is `b = a && c`.
    if let (Some(Statement::Assign(target, first)), [only], [], Hint::None) =
        (out.last_mut(), &then[..], &otherwise[..], hint)
        && let Some(((variable, second), bits)) = only.assignment().zip(first.bits())
        && (target.as_variable(), target.ty, target.lanes) == (Some(variable), Scalar::Bool, 1)
        && !(test.mentions(variable) || second.mentions(variable) || second.has_outputs() || second.bits().is_some())
    {
        *first = if bits == 0 {
            test.joined(Op::And, second.clone())
        } else {
            test.negated().joined(Op::Or, second.clone())
        };
        return;
    }
    let after = if leaves(&then) { take(&mut otherwise) } else { Vec::new() };
    let mut size = 0;
    test.visit(&mut |_| size += 1);
    if let [Statement::If(inner, _, rest, Hint::None)] = &then[..]
        && (rest.is_empty()
            && otherwise.is_empty()
            && hint == Hint::None
            && size < 8
            && !inner.any(&|part| part.op == Op::And || part.op == Op::Or))
        && let Some(Statement::If(inner, body, ..)) = then.pop()
    {
        (test, then) = (test.joined(Op::And, inner), body);
    }
    out.push(Statement::If(test, then, otherwise, hint));
    out.extend(after);
}

/// Where one `if` holds the long rest of a loop, or of a function without a result, leaves early instead.
pub fn leave_early(statements: &mut Vec<Statement>, jump: Option<Statement>) {
    let is_guard = |last: &mut Statement| matches!(last, Statement::If(test, then, otherwise, Hint::None) if otherwise.is_empty() && weight(then, 8) == 8 && !leaves(then) && test.clone().negated().op != Op::Not);
    while let Some(jump) = &jump
        && let Some(Statement::If(test, then, ..)) = statements.pop_if(is_guard)
    {
        statements.push(Statement::when(test.negated(), vec![jump.clone()]));
        statements.extend(then);
    }
    for statement in statements {
        match statement {
            Statement::Loop(made) => leave_early(&mut made.body, Some(Statement::Continue)),
            other => other.lists_mut().into_iter().for_each(|inner| leave_early(inner, None)),
        }
    }
}

/// FXC does not see that a `switch` returns on every way. So where one ends a function with a result, its default follows it.
pub fn end_with_return(statements: &mut Vec<Statement>) {
    while let Some(Statement::Switch(_, cases)) = statements.last_mut()
        && let Some(default) = cases.iter().position(|case| case.0.contains(&None))
    {
        let (body, is_empty) = (cases.remove(default).1, cases.is_empty());
        statements.pop_if(|_| is_empty);
        statements.extend(body);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tree::Expression, *};

    #[test]
    fn the_default_of_a_last_switch_follows_it() {
        let give = |number| vec![Statement::Return(Some(Expression::constant(Scalar::UINT, number)))];
        let switch = |cases| Statement::Switch(Expression::constant(Scalar::UINT, 9), cases);
        let inner = switch(vec![(vec![None], give(3))]);
        let mut statements = vec![switch(vec![(vec![Some(1)], give(2)), (vec![Some(4), None], vec![inner])])];
        end_with_return(&mut statements);
        assert!(statements == [vec![switch(vec![(vec![Some(1)], give(2))])], give(3)].concat());
    }
}
