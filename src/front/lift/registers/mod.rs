//! Code on registers, as SSA values with types. Shader Model 1 to 5 share this.
//!
//! Each component of a register is a slot, which holds a [word](words): 32 bits whose type may still be open. The code
//! is read twice. The first reading gives [`Findings`]: what loops change, and what memory without a type holds.

mod arithmetic;
mod flow;
mod memory;
mod words;

use std::collections::{HashMap, HashSet};

pub use self::{flow::Jump, words::WordId};
use self::{
    flow::Open,
    words::{Kind, Word},
};
use super::{
    Lifter,
    layouts::{Key, Layouts},
    settled,
};
use crate::{
    base::{Error, Result, limits::Budget},
    model::{
        Shader,
        ir::{Arena, Dialect, Function, Module, Node, Op, Ref, Scalar},
    },
};

/// What the first reading finds out for those after it.
#[derive(Default)]
pub struct Findings {
    is_done: bool,
    /// For each loop, in the order of reading, the slots that it writes and what they hold.
    loops: Arena<Vec<(usize, Kind)>>,
    layouts: Layouts,
}

pub struct Machine<'m> {
    pub to: Lifter<'m>,
    findings: &'m mut Findings,
    /// Bindings whose contents have no stored type.
    pub untyped: HashSet<Key>,
    /// Whether the arithmetic that is added now may not be rearranged.
    pub is_precise: bool,
    loop_count: usize,
    /// How many nodes and words the budget has been charged for.
    paid: usize,

    // Of the function that is being read.
    words: Arena<Word>,
    slots: Arena<WordId>,
    /// How many loops had begun when each slot was last written.
    written: Arena<usize>,
    /// What two words, or one twice, have become as a type.
    typed: HashMap<([WordId; 2], Scalar), Ref>,
    /// Phis that still lack their operands.
    unfilled: Vec<(Ref, [WordId; 2])>,
    /// Each loop's merges: its number, and a slot with its word.
    carried: Vec<(usize, usize, WordId)>,
    open: Vec<Open>,
    /// How each block is left, and by which instruction.
    exits: Arena<(Node, Option<usize>)>,
    /// Whether any way leads to the code that is read now.
    pub is_reached: bool,
}

/// Calls `read` for the first reading, and then until all memory has a type that fits.
pub fn lift(shader: &Shader, budget: &Budget, read: impl Fn(Machine<'_>) -> Result<Module>) -> Result<Module> {
    let mut findings = Findings::default();
    read(Machine::new(Lifter::new(shader, budget, &mut Layouts::default()), &mut findings))?;
    findings.is_done = true;
    let mut layouts = std::mem::take(&mut findings.layouts);
    layouts.revise();
    settled(shader, budget, layouts, |to| read(Machine::new(to, &mut findings)))
}

impl<'m> Machine<'m> {
    fn new(to: Lifter<'m>, findings: &'m mut Findings) -> Self {
        Self {
            to,
            findings,
            untyped: HashSet::new(),
            is_precise: false,
            loop_count: 0,
            paid: 0,
            words: Arena::default(),
            slots: Arena::default(),
            written: Arena::default(),
            typed: HashMap::new(),
            unfilled: Vec::new(),
            carried: Vec::new(),
            open: Vec::new(),
            exits: Arena::default(),
            is_reached: false,
        }
    }

    pub fn begin_function(&mut self, slots: usize, dialect: Dialect) -> Result<()> {
        self.to.budget.spend(16 * slots)?;
        (self.to.f, self.to.interface) = (Function::new(1), Default::default());
        (self.words, self.exits) = (Arena::filled(1), Arena::filled(1));
        (self.slots, self.written) = (Arena::filled(slots), Arena::filled(slots));
        (self.to.f.dialect, self.is_reached) = (dialect, true);
        self.typed.clear();
        Ok(())
    }

    pub fn end_function(&mut self) -> Result<()> {
        if !self.open.is_empty() {
            return Err(Error::malformed("an `if`, a loop or a `switch` has no end"));
        }
        self.jump(Jump::Return, None)?;
        self.fill_phis()?;
        self.note_loops()?;
        let f = &mut self.to.f;
        for block in f.blocks.ids() {
            let exit;
            (exit, f.origin) = std::mem::take(&mut self.exits[block]);
            f.cursor = block;
            f.add(exit);
            f.blocks[block].nodes.sort_by_key(|&id| f.nodes[id].op != Op::Phi);
        }
        f.sweep(Arena::filled(f.nodes.len()));
        self.to.out.functions.push(std::mem::take(f));
        Ok(())
    }

    /// Starts on the instruction at a position in the whole program.
    pub fn advance(&mut self, position: usize) -> Result<()> {
        (self.to.f.origin, self.is_precise) = (Some(position), false);
        let size = self.to.f.nodes.len() + self.words.len();
        self.to.budget.spend(32 * (1 + size.saturating_sub(std::mem::replace(&mut self.paid, size))))
    }

    pub fn get(&self, slot: usize) -> WordId {
        self.slots[slot]
    }

    pub fn set(&mut self, slot: usize, word: WordId) {
        (self.slots[slot], self.written[slot]) = (word, self.loop_count);
    }
}
