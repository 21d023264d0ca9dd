//! Makes blocks of `if`, `loop` and `switch`, and merges the slots where ways meet.

use std::mem::take;

use super::{
    Machine, WordId,
    words::{Form, Kind},
};
use crate::{
    base::{Error, Result, limits::BRANCH_NESTING},
    model::ir::{Arena, Data, Hint, Node, Op, Ref, Scalar},
};

/// An edge whose target is still to come.
struct Way {
    block: usize,
    /// Its position among the block's successors.
    position: usize,
    slots: Arena<WordId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break,
    Continue,
    Return,
}

enum Construct {
    If,
    /// Its number, its header, and the merges there.
    Loop(usize, usize, Vec<(usize, WordId)>),
    /// The way from its selector, which each case copies.
    Switch(Option<Way>),
    /// A subroutine or a phase, which is read where it runs.
    Routine,
}

/// A construct whose end is still to come.
pub struct Open {
    construct: Construct,
    /// The way to its `else` or `default`, or else to its end.
    waiting: Option<Way>,
    leaving: Vec<Way>,
    repeating: Vec<Way>,
}

fn misplaced() -> Error {
    Error::malformed("an instruction of control flow lies outside what it belongs to")
}

impl Machine<'_> {
    /// Ends the current block, and gives the way to its last successor.
    fn exit(&mut self, node: Node, successors: usize) -> Result<Option<Way>> {
        if !take(&mut self.is_reached) {
            return Ok(None);
        }
        let block = self.to.f.cursor;
        self.to.budget.spend(8 * self.slots.len())?;
        (self.exits[block], self.to.f.blocks[block].successors) = ((node, self.to.f.origin), vec![0; successors]);
        Ok(successors.checked_sub(1).map(|position| Way { block, position, slots: self.slots.clone() }))
    }

    fn leave(&mut self) -> Result<Option<Way>> {
        self.exit(Node::scalar(Op::Jump, Scalar::Void, &[]), 1)
    }

    /// Goes on where a test holds, and gives the other way.
    fn fork(&mut self, test: Ref) -> Result<Option<Way>> {
        let other = self.exit(Node::scalar(Op::Branch, Scalar::Void, &[test]), 2)?;
        self.enter(other.iter().map(|way| Way { position: 0, slots: way.slots.clone(), ..*way }).collect());
        Ok(other)
    }

    /// Starts the block that these ways lead to, if there are any.
    fn enter(&mut self, mut ways: Vec<Way>) {
        ways.sort_by_key(|way| way.block);
        let Some(first) = ways.first() else { return };
        (self.to.f.cursor, self.is_reached) = (self.to.f.blocks.add(Default::default()), true);
        self.exits.add(Default::default());
        ways.iter().for_each(|way| self.link(way, self.to.f.cursor));
        for slot in self.slots.ids() {
            self.slots[slot] = if ways.iter().all(|way| way.slots[slot] == first.slots[slot]) {
                first.slots[slot]
            } else {
                self.word(Form::Merge(ways.iter().map(|way| (way.block, way.slots[slot])).collect()))
            };
        }
    }

    fn link(&mut self, way: &Way, target: usize) {
        self.to.f.blocks[way.block].successors.get_mut(way.position).into_iter().for_each(|next| *next = target);
    }

    fn begin(&mut self, construct: Construct, waiting: Option<Way>) -> Result<()> {
        self.open.push(Open { construct, waiting, leaving: Vec::new(), repeating: Vec::new() });
        BRANCH_NESTING.check(self.open.len() as u64)
    }

    pub fn begin_if(&mut self, test: Ref) -> Result<()> {
        let other = self.fork(test)?;
        self.begin(Construct::If, other)
    }

    pub fn begin_else(&mut self) -> Result<()> {
        let done = self.leave()?;
        let open = self.open.last_mut().filter(|open| matches!(open.construct, Construct::If)).ok_or_else(misplaced)?;
        open.leaving.extend(done);
        let other = open.waiting.take();
        self.enter(Vec::from_iter(other));
        Ok(())
    }

    pub fn begin_routine(&mut self) -> Result<()> {
        self.begin(Construct::Routine, None)
    }

    /// The first reading takes every slot for one that the loop may change.
    pub fn begin_loop(&mut self) -> Result<()> {
        let (before, number, mut merges) = (self.to.f.cursor, self.loop_count, Vec::new());
        self.loop_count += 1;
        let changed = if self.findings.is_done {
            self.findings.loops[number].clone()
        } else {
            self.findings.loops.add(Vec::new());
            self.slots.ids().map(|slot| (slot, Kind::Mixed)).collect()
        };
        self.to.budget.spend(64 * changed.len())?;
        let entrance = self.leave()?;
        self.enter(Vec::from_iter(entrance));
        for (slot, kind) in changed.into_iter().filter(|_| self.is_reached).collect::<Vec<_>>() {
            let merge = self.word(Form::Merge(vec![(before, self.slots[slot])]));
            (self.words[merge].kind, self.slots[slot]) = (kind, merge);
            merges.push((slot, merge));
        }
        self.begin(Construct::Loop(number, self.to.f.cursor, merges), None)
    }

    pub fn begin_switch(&mut self, selector: Ref) -> Result<()> {
        let way = self.exit(Node::scalar(Op::Switch, Scalar::Void, &[selector]).with(Data::Cases(Vec::new())), 1)?;
        let default = way.as_ref().map(|way| Way { slots: way.slots.clone(), ..*way });
        self.begin(Construct::Switch(way), default)
    }

    /// `None` is the default.
    pub fn begin_case(&mut self, value: Option<u32>) -> Result<()> {
        self.to.budget.spend(8 * self.slots.len())?;
        let before = self.leave()?;
        let Some(Open { construct: Construct::Switch(from), waiting, .. }) = self.open.last_mut() else {
            return Err(misplaced());
        };
        let own = match (value, from) {
            (Some(value), Some(from)) => {
                if let Data::Cases(cases) = &mut self.exits[from.block].0.data {
                    cases.push(value.into());
                }
                let successors = &mut self.to.f.blocks[from.block].successors;
                successors.push(0);
                Some(Way { position: successors.len() - 1, slots: from.slots.clone(), ..*from })
            }
            _ => waiting.take(),
        };
        self.enter(before.into_iter().chain(own).collect());
        Ok(())
    }

    /// FXC repeats a counter's step before each `continue`.
    fn share_step(&mut self, slot: usize, header: usize) {
        let (Form::Merge(ways), f) = (&self.words[self.slots[slot]].form, &self.to.f) else { return };
        let step = |way: &(usize, WordId)| {
            let Form::Value(value) = self.words[way.1].form else { return None };
            let is_counter =
                |counter: Ref| (f.nodes[counter.node].op, f.nodes[counter.node].block) == (Op::Phi, header);
            f.matching(value, Op::Add).filter(|&[counter, by]| is_counter(counter) && f.integer(by).is_some())
        };
        let first = ways.first().and_then(step).filter(|&first| ways.iter().all(|way| step(way) == Some(first)));
        if let Some(args) = first {
            let next = self.to.f.apply(Op::Add, self.to.f.ty(args[0]), &args);
            self.slots[slot] = self.holding(next);
        }
    }

    /// Ends the innermost construct.
    pub fn end(&mut self) -> Result<()> {
        let last = self.leave()?;
        let Open { construct, waiting, mut leaving, repeating } = self.open.pop().ok_or_else(misplaced)?;
        if let Construct::Loop(number, header, merges) = construct {
            // One block goes round again, so that a counter has one step.
            self.enter(repeating.into_iter().chain(last).collect());
            if self.is_reached {
                merges.iter().for_each(|merge| self.share_step(merge.0, header));
            }
            let back = self.leave()?;
            if let Some(way) = &back {
                self.link(way, header);
                // The compiler kept the loop, and is to keep it again.
                self.to.f.blocks[way.block].hint = Hint::Loop;
            }
            for (slot, merge) in merges {
                if let Form::Merge(ways) = &mut self.words[merge].form {
                    ways.extend(back.iter().map(|way| (way.block, way.slots[slot])));
                }
                self.carried.extend((self.written[slot] > number).then_some((number, slot, merge)));
            }
        } else {
            leaving.extend(waiting.into_iter().chain(last));
        }
        self.enter(leaving);
        Ok(())
    }

    /// With a test, it is taken only where that holds.
    pub fn jump(&mut self, jump: Jump, test: Option<Ref>) -> Result<()> {
        let known = test.and_then(|test| self.to.f.bits(test));
        if known == Some(0) {
            return Ok(());
        }
        let rest = test.filter(|_| known.is_none()).map(|test| self.fork(test)).transpose()?.flatten();
        let target = self.open.iter().rposition(|open| match open.construct {
            Construct::If => false,
            Construct::Switch(_) => jump == Jump::Break,
            Construct::Loop(..) => jump != Jump::Return,
            Construct::Routine => true,
        });
        let is_routine =
            |at: &usize| self.open.get(*at).is_some_and(|open| matches!(open.construct, Construct::Routine));
        if jump != Jump::Return && target.is_none_or(|at| is_routine(&at)) {
            return Err(misplaced());
        }
        if let Some(target) = target {
            let way = self.leave()?;
            let open = self.open.get_mut(target).ok_or_else(misplaced)?;
            if jump == Jump::Continue { &mut open.repeating } else { &mut open.leaving }.extend(way);
        } else {
            let returned = self.to.returned();
            self.exit(returned, 0)?;
        }
        self.enter(Vec::from_iter(rest));
        Ok(())
    }
}
