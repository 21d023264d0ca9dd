//! Declares each variable of a function in the innermost list that holds all its uses, just before the first.

use std::{collections::BTreeMap, mem::take};

use super::tree::{Expression, Statement};
use crate::model::ir::{Arena, Op, Scalar, Storage, Type, Variable};

/// A list of statements, and a position in it.
type Place = (usize, usize);

#[derive(Default)]
struct List {
    parent: Place,
    depth: usize,
    /// The outermost loop around it.
    in_loop: Option<Place>,
}

struct Scopes<'a> {
    variables: &'a Arena<Variable>,
    lists: Arena<List>,
    homes: BTreeMap<usize, Place>,
}

pub fn run(statements: &mut Vec<Statement>, variables: &Arena<Variable>) {
    let mut scopes = Scopes { variables, lists: Arena::filled(1), homes: BTreeMap::new() };
    scopes.find(statements, 0);
    let mut wanted: BTreeMap<Place, Vec<usize>> = BTreeMap::new();
    scopes.homes.into_iter().for_each(|(variable, home)| wanted.entry(home).or_default().push(variable));
    declare(statements, 0, &mut 0, &mut wanted);
    fill_arrays(statements, variables);
}

impl Scopes<'_> {
    fn find(&mut self, statements: &[Statement], list: usize) {
        for (at, statement) in statements.iter().enumerate() {
            let is_loop = matches!(statement, Statement::Loop(_));
            let (mut place, mut parent) = ((list, at), (list, at));
            let mut inner = statement.lists();
            // A `for` is a scope around its test, its body and its step.
            if let Statement::Loop(made) = statement {
                let own = self.add(parent, true);
                inner = vec![&made.body];
                (place, parent) = if made.start.is_empty() { (place, parent) } else { ((own, 0), (own, 0)) };
                made.start
                    .iter()
                    .chain(&made.step)
                    .for_each(|part| part.variables(&mut |variable| self.mention(variable, place)));
            }
            statement.expressions().for_each(|found| {
                found.visit(&mut |part| {
                    part.as_variable().into_iter().for_each(|variable| self.mention(variable, place))
                })
            });
            for statements in inner {
                let own = self.add(parent, is_loop);
                self.find(statements, own);
            }
        }
    }

    fn add(&mut self, parent: Place, is_loop: bool) -> usize {
        let outer = &self.lists[parent.0];
        self.lists.add(List { parent, depth: outer.depth + 1, in_loop: outer.in_loop.or(is_loop.then_some(parent)) })
    }

    fn mention(&mut self, variable: usize, mut place: Place) {
        match self.variables[variable].storage {
            Storage::Temporary => {}
            // Memory keeps its contents from one round to the next.
            Storage::Local => place = self.lists[place.0].in_loop.unwrap_or(place),
            _ => return,
        }
        let home = self.homes.entry(variable).or_insert(place);
        while home.0 != place.0 {
            let deeper = if self.lists[home.0].depth >= self.lists[place.0].depth { &mut *home } else { &mut place };
            *deeper = self.lists[deeper.0].parent;
        }
        *home = place.min(*home);
    }
}

/// Numbers the lists as [`Scopes::find`] does.
fn declare(statements: &mut Vec<Statement>, list: usize, last: &mut usize, wanted: &mut BTreeMap<Place, Vec<usize>>) {
    for (at, mut statement) in take(statements).into_iter().enumerate() {
        let mut here = wanted.remove(&(list, at)).unwrap_or_default();
        let inner = match &mut statement {
            Statement::Loop(made) => {
                *last += 1;
                here.extend(
                    made.start
                        .iter_mut()
                        .flat_map(|start| define(start, wanted.remove(&(*last, 0)).unwrap_or_default())),
                );
                vec![&mut made.body]
            }
            other => other.lists_mut(),
        };
        for inner in inner {
            *last += 1;
            declare(inner, *last, last, wanted);
        }
        statements.extend(define(&mut statement, here).into_iter().map(Statement::Declare));
        statements.push(statement);
    }
}

/// Makes an assignment declare its target, if that is one of `variables`. Gives the others.
fn define(statement: &mut Statement, mut variables: Vec<usize>) -> Vec<usize> {
    let own = statement
        .assignment()
        .filter(|(variable, value)| variables.contains(variable) && !value.has_outputs() && !value.mentions(*variable));
    if let (Some(own), Statement::Assign(target, value)) = (own.map(|pair| pair.0), &mut *statement) {
        variables.retain(|&variable| variable != own);
        *statement = Statement::Define(take(target), take(value));
    }
    variables
}

/// Gives an array its first values where it is declared, if the statements after that assign each in turn.
fn fill_arrays(statements: &mut Vec<Statement>, variables: &Arena<Variable>) {
    let mut rest = take(statements).into_iter();
    while let Some(mut statement) = rest.next() {
        if let Statement::Declare(id) = statement
            && let ty @ Type::Array(length @ 1..=16, ..) = &variables[id].declared.ty
        {
            let element = |(at, next): (i64, &Statement)| {
                match next {
                Statement::Assign(target, value) if target.op == Op::Index && target.lanes == value.lanes && !value.mentions(id) && !value.has_outputs() => {
                    matches!(&target.args[..], [array, index] if array.as_variable() == Some(id) && index.integer() == Some(at)).then(|| value.clone())
                }
                _ => None,
            }
            };
            let values = Vec::from_iter((0..(*length).into()).zip(rest.as_slice()).map_while(element));
            if values.len() == *length as usize {
                rest.nth(values.len() - 1);
                statement =
                    Statement::Define(Expression::variable(id, ty), Expression::new(Op::List, Scalar::Object, values));
            }
        }
        statement.lists_mut().into_iter().for_each(|inner| fill_arrays(inner, variables));
        statements.push(statement);
    }
}
