//! Makes one variable of two that are copied into each other, unless one is assigned while the other is needed.

use std::collections::{BTreeMap, HashMap};

use super::tree::{Expression, Piece, Statement};
use crate::{
    base::{Result, limits::Budget},
    model::ir::{Arena, Storage, Variable},
};

/// Statements are numbered through all pieces.
#[derive(Default)]
struct Class {
    /// Where it is assigned, and the variable that it is copied from there.
    writes: BTreeMap<usize, Option<usize>>,
    /// The start and the end of each run of statements after which its value is still needed.
    needed: BTreeMap<usize, usize>,
    /// The piece and the number of each statement that reads it.
    reads: Vec<(usize, usize)>,
}

pub fn run(pieces: &mut Arena<Piece>, variables: &mut Arena<Variable>, budget: &Budget) {
    let is_alike = |a: usize, b: usize| {
        let (a, b) = (&variables[a], &variables[b]);
        [a.storage, b.storage] == [Storage::Temporary; 2]
            && (&a.declared.ty, &a.declared.modifiers) == (&b.declared.ty, &b.declared.modifiers)
    };
    let copy = |statement: &Statement| {
        statement.assignment().and_then(|(to, value)| Some((to, value.as_variable()?))).filter(|&(a, b)| is_alike(a, b))
    };
    let copies = Vec::from_iter(pieces.iter().flat_map(|piece| &piece.statements).filter_map(copy));
    let mut classes: HashMap<usize, Class> =
        copies.iter().flat_map(|&(a, b)| [a, b]).map(|id| (id, Class::default())).collect();
    // Without this, the text is longer and as right.
    if measure(pieces, &mut classes, budget).is_err() {
        return;
    }
    let mut parents: HashMap<usize, usize> = HashMap::new();
    let root = |parents: &HashMap<usize, usize>, id: usize| {
        std::iter::successors(Some(id), |id| parents.get(id).copied()).last().unwrap_or(id)
    };
    // Later copies first: they lie deeper in loops.
    for &(a, b) in copies.iter().rev() {
        let mut pair = [root(&parents, a), root(&parents, b)];
        pair.sort_by_key(|id| classes.get(id).map(|class| class.writes.len() + class.needed.len()));
        let [small, large] = pair;
        let Some((few, many)) = classes.get(&small).zip(classes.get(&large)).filter(|_| small != large) else {
            continue;
        };
        let is_from = |source: &Option<usize>, class| source.is_some_and(|source| root(&parents, source) == class);
        let is_needed = |at: usize| many.needed.range(..=at).next_back().is_some_and(|run| at < *run.1);
        if budget.spend(few.writes.len() + few.needed.len()).is_err()
            || few.writes.iter().any(|(&at, source)| is_needed(at) && !is_from(source, large))
            || few
                .needed
                .iter()
                .any(|(&start, &end)| many.writes.range(start..end).any(|write| !is_from(write.1, small)))
        {
            continue;
        }
        let few = classes.remove(&small).unwrap_or_default();
        let many = classes.entry(large).or_default();
        many.writes.extend(few.writes);
        few.needed.into_iter().for_each(|(start, end)| add_run(&mut many.needed, start, end));
        parents.insert(small, large);
        if variables[large].declared.name.is_empty() {
            variables[large].declared.name = variables[small].declared.name.clone();
        }
    }
    let rename = &mut |part: &mut Expression| {
        part.as_variable().into_iter().for_each(|id| part.data = crate::model::ir::Data::Variable(root(&parents, id)));
    };
    for piece in pieces.iter_mut() {
        piece.exit_value().into_iter().for_each(|value| value.visit_mut(rename));
        for statement in &mut piece.statements {
            match statement {
                Statement::Assign(target, value) => [target, value].into_iter().for_each(|part| part.visit_mut(rename)),
                Statement::Do(value) | Statement::If(value, ..) => value.visit_mut(rename),
                _ => {}
            }
        }
        piece
            .statements
            .retain(|statement| statement.assignment().is_none_or(|(to, value)| value.as_variable() != Some(to)));
    }
}

fn add_run(runs: &mut BTreeMap<usize, usize>, mut start: usize, mut end: usize) {
    while let Some((&first, &last)) = runs.range(..=end).next_back().filter(|run| *run.1 >= start) {
        (start, end) = (start.min(first), end.max(last));
        runs.remove(&first);
    }
    runs.insert(start, end);
}

fn measure(pieces: &mut Arena<Piece>, classes: &mut HashMap<usize, Class>, budget: &Budget) -> Result<()> {
    let (mut spans, mut sources, mut at) =
        (Arena::<std::ops::Range<usize>>::default(), Arena::<Vec<usize>>::filled(pieces.len()), 0);
    for (id, piece) in pieces.iter_mut().enumerate() {
        let exit = Statement::Return(piece.exit_value().cloned());
        spans.add(at..at + piece.statements.len() + 1);
        piece.successors.iter().for_each(|&next| sources[next].push(id));
        for statement in piece.statements.iter().chain([&exit]) {
            let mut read =
                |variable| classes.get_mut(&variable).into_iter().for_each(|class| class.reads.push((id, at)));
            if let Some((target, value)) = statement.assignment() {
                value.visit(&mut |part| part.as_variable().into_iter().for_each(&mut read));
                classes.get_mut(&target).into_iter().for_each(|class| class.writes.extend([(at, value.as_variable())]));
            } else {
                statement.variables(&mut read);
            }
            at += 1;
        }
    }
    let mut visited: Arena<Option<usize>> = Arena::filled(pieces.len());
    for (&variable, class) in classes {
        let mut pending = std::mem::take(&mut class.reads);
        while let Some((piece, end)) = pending.pop() {
            budget.spend(1)?;
            let write = class.writes.range(spans[piece].start..end).next_back().map(|write| *write.0);
            add_run(&mut class.needed, write.unwrap_or(spans[piece].start), end);
            for &source in sources[piece].iter().filter(|_| write.is_none()) {
                pending
                    .extend((visited[source].replace(variable) != Some(variable)).then(|| (source, spans[source].end)));
            }
        }
    }
    Ok(())
}
