//! Nests the pieces of a reducible flow graph.
//!
//! A piece with one way in goes where that way is taken. One with several follows the piece that dominates it, or the
//! loop that it leaves. The way there is, by preference: falling off the end, `break`, `continue`, a copy of a few
//! statements, and last a flag, which skips what lies between.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use super::tree::{Exit, Expression, Loop, Piece, Statement, leaves};
use crate::{
    base::{
        Result,
        limits::{BRANCH_NESTING, Budget},
    },
    model::ir::{Arena, Effect, Hint, Member, Op, Scalar, Type, Variable, graph::Graph},
};

/// How deep branches nest before flags are preferred.
const DEEPEST: usize = 48;

/// A piece, and whether it is reached by going round its loop again.
type Label = (usize, bool);

/// Where each way of leaving a statement leads.
#[derive(Clone, Copy, Default)]
struct Context {
    end: Option<Label>,
    on_break: Option<Label>,
    on_continue: Option<Label>,
    /// How many loops and switches lie around it, and how many statements.
    breakables: usize,
    depth: u64,
}

struct Structure<'a> {
    pieces: Arena<Piece>,
    graph: Graph,
    variables: &'a mut Arena<Variable>,
    budget: &'a Budget,
    /// What follows each piece, and each loop.
    followers: Arena<[Vec<usize>; 2]>,
    is_follower: Arena<bool>,
    /// Whether a follower is copied to each way into it.
    is_copied: Arena<bool>,
    /// The `breakables` around each label that is in reach.
    levels: BTreeMap<Label, usize>,
    reached: BTreeSet<Label>,
    flags: BTreeMap<Label, Expression>,
    /// The labels for which the innermost loop or switch has been left with a flag.
    broken: BTreeSet<Label>,
}

pub fn run(pieces: Arena<Piece>, variables: &mut Arena<Variable>, budget: &Budget) -> Result<Vec<Statement>> {
    let count = pieces.len();
    let graph = Graph::new(count, |piece| &pieces[piece].successors, budget)?;
    let mut structure = Structure {
        pieces,
        graph,
        variables,
        budget,
        followers: Arena::filled(count),
        is_follower: Arena::filled(count),
        is_copied: Arena::filled(count),
        levels: BTreeMap::new(),
        reached: BTreeSet::new(),
        flags: BTreeMap::new(),
        broken: BTreeSet::new(),
    };
    structure.place_followers();
    let mut out = Vec::new();
    structure.sequence(0, false, Context::default(), &mut out)?;
    Ok(out)
}

fn set(flag: &Expression, value: bool) -> Statement {
    Statement::Assign(flag.clone(), Expression::constant(Scalar::Bool, value.into()))
}

impl Structure<'_> {
    fn is_header(&self, piece: usize) -> bool {
        !self.graph.latches[piece].is_empty()
    }

    /// Whether a piece is short and straight, and does the same however many threads run it together.
    fn is_small(&self, id: usize, most: usize) -> bool {
        let piece = &self.pieces[id];
        let is_plain = |statement: &Statement| {
            statement.lists().is_empty() && statement.expressions().all(Expression::is_solitary)
        };
        let is_straight = match &piece.exit {
            Exit::Return(value) => value.iter().all(Expression::is_solitary),
            Exit::Jump => piece.successors.iter().all(|&next| next <= id || self.graph.forward[next].len() > 1),
            _ => matches!(piece.exit, Exit::Unreachable),
        };
        is_straight && !self.is_header(id) && piece.statements.len() <= most && piece.statements.iter().all(is_plain)
    }

    fn place_followers(&mut self) {
        let mut exits: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for id in self.pieces.ids().skip(1) {
            let before = self.graph.dominator[id];
            let left = self.graph.loop_left(before, id);
            if self.graph.forward[id].len() > 1 || matches!(self.pieces[before].exit, Exit::Jump) {
                let [plain, after_loop] = &mut self.followers[left.unwrap_or(before)];
                if left.is_some() { after_loop } else { plain }.push(id);
            } else if let Some(header) = left.filter(|_| left == self.graph.innermost[before]) {
                exits.entry(header).or_default().push(id);
            }
        }
        // Of a loop's other exits, the one at its test follows it. The rest lie inside, before a `break` or a `return`.
        for (header, exits) in exits {
            let from = |exit: usize| self.graph.dominator[exit];
            let rank = |&exit: &usize| {
                (self.graph.latches[header].contains(&from(exit)), from(exit) == header, self.graph.weight(exit))
            };
            let Some(main) = exits.into_iter().max_by_key(rank) else { continue };
            // Where other exits join it, they would need a flag to get past it.
            let is_return = |at: usize| self.pieces[at].successors.is_empty() && self.is_small(at, 8);
            let is_other = |&from: &usize| self.graph.dominates(header, from) && !self.graph.dominates(main, from);
            let joins = self.pieces[main]
                .successors
                .iter()
                .any(|&next| !is_return(next) && self.graph.forward[next].iter().any(is_other));
            let tests = self.graph.latches[header].iter().flat_map(|&latch| &self.pieces[latch].successors);
            let has_end = tests
                .into_iter()
                .any(|&next| next != main && next > header && !self.graph.is_in_loop(next, header) && !is_return(next));
            let is_after =
                |next: &usize| *next > header && *next != main && self.pieces[main].successors.contains(next);
            let ends_at_top = self.pieces[header].successors.iter().any(is_after);
            if !(has_end || ends_at_top || joins && self.is_small(main, 6)) {
                self.followers[header][1].push(main);
                self.followers[header][1].sort_unstable();
            }
        }
        self.followers.iter().flatten().flatten().for_each(|&follower| self.is_follower[follower] = true);
        self.flatten();
        for id in self.pieces.ids() {
            let before_last = self.followers[id].iter().flat_map(|list| list.iter().rev().skip(1));
            let copied = Vec::from_iter(before_last.copied().filter(|&at| {
                self.graph.forward[at].len() > 1 && self.is_small(at, 8 / self.graph.forward[at].len().max(2))
            }));
            copied.into_iter().for_each(|at| self.is_copied[at] = true);
        }
    }

    /// An unrolled loop with a `break` nests once for each round. Past a depth, the rest follows instead, behind a flag.
    fn flatten(&mut self) {
        let mut depths: Arena<usize> = Arena::filled(self.pieces.len());
        for id in self.pieces.ids().skip(1) {
            let before = self.graph.dominator[id];
            depths[id] = depths[before] + usize::from(!self.is_follower[id]);
            let is_return =
                |&other: &usize| other != id && self.pieces[other].successors.is_empty() && self.is_small(other, 8);
            // After an early `return` it needs none.
            let is_free = depths[id] > DEEPEST / 4
                && self.pieces[before].successors.len() == 2
                && self.pieces[before].successors.iter().any(is_return);
            if self.is_follower[id]
                || depths[id] < DEEPEST && !is_free
                || self.graph.weight(id) < 4
                || self.graph.loop_left(before, id).is_some()
            {
                continue;
            }
            let can_pass = |at: usize| {
                !self.is_header(at)
                    && self.followers[at][0].last().is_none_or(|&last| last < id)
                    && self.graph.innermost[self.graph.dominator[at]] == self.graph.innermost[before]
            };
            let above = std::iter::successors(Some(before), |&at| {
                (at > 0 && depths[at] > 1 && can_pass(at)).then(|| self.graph.dominator[at])
            });
            let owner = above.take(if is_free { 1 } else { 8 * DEEPEST }).last().unwrap_or(before);
            let followers = &mut self.followers[owner][0];
            followers.insert(followers.partition_point(|&other| other < id), id);
            (self.is_follower[id], depths[id]) = (true, depths[owner]);
        }
    }

    /// Writes a piece and all that follows it. Gives the labels for which its end may be reached with a flag set.
    fn sequence(
        &mut self,
        first: usize,
        is_in_own_loop: bool,
        mut context: Context,
        out: &mut Vec<Statement>,
    ) -> Result<BTreeSet<Label>> {
        context.depth += 1;
        BRANCH_NESTING.check(context.depth)?;
        // Last first, each with the place for clearing its flag.
        let (mut queue, mut skipping, mut open_guard) = (vec![(first, 0)], BTreeSet::new(), None);
        while let Some((id, start)) = queue.pop() {
            skipping.remove(&(id, false));
            if let Some(flag) = self.flags.get(&(id, false)).filter(|_| id != first) {
                out.insert(start.min(out.len()), set(flag, false));
            }
            if id != first && !self.reached.contains(&(id, false)) {
                continue;
            }
            let is_loop = self.is_header(id) && !(is_in_own_loop && id == first);
            let [plain, after_loop] = &self.followers[id];
            for &follower in (if is_loop { after_loop } else { plain }).iter().rev().filter(|&&at| !self.is_copied[at])
            {
                queue.push((follower, out.len().saturating_sub(usize::from(open_guard.is_some()))));
                self.levels.insert((follower, false), context.breakables);
            }
            let (inner, mut own) =
                (Context { end: queue.last().map(|next| (next.0, false)).or(context.end), ..context }, Vec::new());
            let escapes = if is_loop { self.repeat(id, inner, &mut own)? } else { self.piece(id, inner, &mut own)? };
            self.budget.spend(8 * skipping.len())?;
            let guard = skipping
                .iter()
                .filter_map(|label| self.flags.get(label))
                .map(|flag| flag.clone().negated())
                .reduce(|a, b| a.joined(Op::And, b));
            BRANCH_NESTING.check(skipping.len() as u64)?;
            match (&guard, out.last_mut()) {
                (None, _) => out.append(&mut own),
                (_, Some(Statement::If(_, then, ..))) if guard == open_guard => then.append(&mut own),
                (Some(guard), _) => out.push(Statement::when(guard.clone(), own)),
            }
            open_guard = guard.filter(|_| escapes.is_empty());
            skipping.extend(escapes);
        }
        Ok(skipping)
    }

    fn piece(&mut self, id: usize, context: Context, out: &mut Vec<Statement>) -> Result<BTreeSet<Label>> {
        let Piece { statements, exit, successors, hint } =
            if self.is_small(id, 8) { self.pieces[id].clone() } else { take(&mut self.pieces[id]) };
        self.budget.spend(64 * statements.len() + 8)?;
        out.extend(statements);
        match (exit, &successors[..]) {
            (Exit::Jump, &[next]) => return self.edge(id, next, context, out),
            (Exit::Branch(test), &[yes, no]) => {
                let (mut then, mut otherwise) = (Vec::new(), Vec::new());
                let mut escapes = self.edge(id, yes, context, &mut then)?;
                escapes.extend(self.edge(id, no, context, &mut otherwise)?);
                out.push(Statement::If(test, then, otherwise, if hint == Hint::Loop { Hint::None } else { hint }));
                return Ok(escapes);
            }
            (Exit::Switch(selector, values), _) => {
                let mut targets: BTreeMap<usize, Vec<Option<u64>>> = BTreeMap::new();
                let labels = std::iter::once(None).chain(values.into_iter().map(Some));
                successors
                    .iter()
                    .zip(labels)
                    .for_each(|(&target, value)| targets.entry(target).or_default().push(value));
                let (outer, mut cases) = (take(&mut self.broken), Vec::new());
                let inner = Context { on_break: context.end, breakables: context.breakables + 1, ..context };
                for (target, mut values) in targets {
                    let mut body = Vec::new();
                    self.edge(id, target, inner, &mut body)?;
                    values.sort_by_key(|value| value.map_or(i64::MAX, |value| value as i64));
                    let is_needed = !body.is_empty() || !values.contains(&None);
                    body.extend((!leaves(&body)).then_some(Statement::Break));
                    cases.extend(is_needed.then_some((values, body)));
                }
                cases.sort_by_key(|case| case.0.last().copied().flatten().map_or(i64::MAX, |value| value as i64));
                out.push(Statement::Switch(selector, cases));
                return self.resume(outer, context, out);
            }
            (Exit::Return(value), _) => out.push(Statement::Return(value)),
            _ => {}
        }
        Ok(BTreeSet::new())
    }

    /// Where a loop is tested at the top, moves the step of what it tests to the end, past assignments that are apart.
    fn sink_counter(&mut self, header: usize, latch: usize) {
        let (Exit::Branch(test), statements) = (&self.pieces[header].exit, &self.pieces[latch].statements) else {
            return;
        };
        let last = statements.iter().enumerate().rev().take(32);
        let Some((at, step)) = last.into_iter().find(|pair| pair.1.stepped().is_some_and(|id| test.mentions(id)))
        else {
            return;
        };
        let is_apart = |later: &Statement| {
            later.assignment().is_some_and(|(id, _)| !step.mentions(id))
                && step.stepped().is_some_and(|id| !later.mentions(id))
        };
        let is_still = step.expressions().all(|value| !value.any(&|part| part.effect > Effect::Pure));
        if header != latch && is_still && statements.iter().skip(at + 1).all(is_apart) {
            self.pieces[latch].statements.get_mut(at..).into_iter().for_each(|rest| rest.rotate_left(1));
        }
    }

    fn repeat(&mut self, header: usize, context: Context, out: &mut Vec<Statement>) -> Result<BTreeSet<Label>> {
        let is_rolled = self.graph.latches[header].iter().any(|&latch| self.pieces[latch].hint == Hint::Loop);
        let mut made = Loop { hint: if is_rolled { Hint::Loop } else { Hint::None }, ..Loop::default() };
        if let [latch] = self.graph.latches[header][..] {
            let label = |piece: usize| Some((piece, piece <= latch));
            self.sink_counter(header, latch);
            let piece = &mut self.pieces[latch];
            if let (Exit::Branch(test), &[yes, no]) = (&piece.exit, &piece.successors[..])
                && (yes == header && label(no) == context.end || no == header && label(yes) == context.end)
            {
                made.test = Some(if yes == header { test.clone() } else { test.clone().negated() });
                (piece.exit, piece.successors) = (Exit::Jump, vec![header]);
                self.reached.extend(context.end);
            }
            let is_counter = |step: &mut Statement| {
                step.stepped().is_some_and(|counter| made.test.as_ref().is_none_or(|test| test.mentions(counter)))
            };
            if matches!(piece.exit, Exit::Jump) {
                made.step.extend(piece.statements.pop_if(is_counter));
            }
        }
        let (again, outer) = ((header, true), take(&mut self.broken));
        let inner = Context {
            end: Some(again),
            on_break: context.end,
            on_continue: Some(again),
            breakables: context.breakables + 1,
            ..context
        };
        self.levels.insert(again, inner.breakables);
        self.sequence(header, true, inner, &mut made.body)?;
        made.body.splice(..0, self.flags.remove(&again).map(|flag| set(&flag, false)));
        out.push(Statement::Loop(made.into()));
        self.resume(outer, context, out)
    }

    /// After a loop or a switch, goes on to each label for which it was left with a flag.
    fn resume(
        &mut self,
        outer: BTreeSet<Label>,
        context: Context,
        out: &mut Vec<Statement>,
    ) -> Result<BTreeSet<Label>> {
        let mut escapes = BTreeSet::new();
        for label in std::mem::replace(&mut self.broken, outer) {
            let (mut then, flag) = (Vec::new(), self.flag(label));
            escapes.extend(self.jump(label, context, &mut then)?);
            then.retain(|statement| *statement != set(&flag, true));
            out.extend((!then.is_empty()).then(|| Statement::when(flag, then)));
        }
        Ok(escapes)
    }

    fn flag(&mut self, label: Label) -> Expression {
        let ty = Type::vector(Scalar::Bool, 1);
        let declared = Member::new(if label.1 { "next" } else { "done" }, ty.clone(), 0);
        self.flags
            .entry(label)
            .or_insert_with(|| {
                Expression::variable(self.variables.add(Variable { declared, ..Variable::default() }), &ty)
            })
            .clone()
    }

    fn edge(&mut self, from: usize, to: usize, context: Context, out: &mut Vec<Statement>) -> Result<BTreeSet<Label>> {
        match to {
            _ if to <= from => self.jump((to, true), context, out),
            _ if self.is_follower[to] => self.jump((to, false), context, out),
            _ => self.sequence(to, false, context, out),
        }
    }

    /// Whether a label can be reached without a flag.
    fn is_direct(&self, label: Label, context: Context, copies: usize) -> bool {
        let is_direct = |&next: &usize| self.is_direct((next, next <= label.0), context, copies - 1);
        let most = if self.pieces[label.0].successors.is_empty() { 8 } else { 2 };
        [context.end, context.on_break, context.on_continue].contains(&Some(label))
            || copies > 0
                && !label.1
                && self.is_small(label.0, most)
                && self.pieces[label.0].successors.iter().all(is_direct)
    }

    fn jump(&mut self, label: Label, mut context: Context, out: &mut Vec<Statement>) -> Result<BTreeSet<Label>> {
        let is_known = [context.end, context.on_break, context.on_continue].contains(&Some(label));
        if !is_known && !label.1 && (self.is_copied[label.0] || self.is_direct(label, context, 2)) {
            context.depth += 1;
            BRANCH_NESTING.check(context.depth)?;
            return self.piece(label.0, context, out);
        }
        self.reached.insert(label);
        match Some(label) {
            target if target == context.end => {}
            target if target == context.on_break => out.push(Statement::Break),
            target if target == context.on_continue => out.push(Statement::Continue),
            _ => {
                out.push(set(&self.flag(label), true));
                if self.levels.get(&label).is_none_or(|&level| level == context.breakables) {
                    return Ok([label].into());
                }
                self.broken.insert(label);
                out.push(Statement::Break);
            }
        }
        Ok(BTreeSet::new())
    }
}
