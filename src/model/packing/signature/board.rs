//! Registers as they fill up, and what may lie together in one.

use super::points::Interpretation;
use crate::{base::d3d::Interpolation, model::Opening};

/// How many a signature has, or one stream.
pub const REGISTERS: u32 = 32;

/// What packing knows of an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Its position in the signature.
    pub at: usize,
    pub rows: u32,
    pub columns: u32,
    pub class: Interpretation,
    pub mode: Interpolation,
    /// Whether its components have 16 bits, and not only as a minimum.
    pub is_narrow: bool,
    pub opens: Option<Opening>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub register: u32,
    pub column: u32,
}

/// What keeps two elements out of one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    Interpolation,
    /// One has 16 bits, and the other 32.
    Width,
    /// Ordinary values come first, then system values, then generated ones.
    Order,
    /// A system value cannot lie where an array could be indexed into it, nor a tessellation factor beside a longer one.
    Indexing,
    /// Clip and cull distances keep their registers to themselves.
    Distance,
    /// FXC puts a generated value only beside others.
    Generated,
    /// FXC puts one tessellation factor in a register.
    Factor,
}

/// Why an element lies where it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    NoRegister,
    /// A render target's register is its index.
    Target,
    /// Nothing is packed at this point.
    Unpacked,
    First,
    /// It lies in the register of the element at this position.
    Joins(usize),
    /// FXC starts a register for an array or a struct.
    Opens(Opening),
    /// No register had room.
    Full,
    /// One had room, and nothing that is known kept it out.
    Passed,
    /// Some had room. Each kind of clash comes once, with the position of the other element.
    Apart(Vec<(Clash, usize)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub spot: Option<Spot>,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub item: Item,
    pub spot: Spot,
}

impl Placed {
    pub fn end(&self) -> u32 {
        self.spot.register + self.item.rows
    }

    pub fn shares_register(&self, other: &Self) -> bool {
        self.spot.register < other.end() && other.spot.register < self.end()
    }

    fn overlaps(&self, other: &Self) -> bool {
        let reaches = |a: &Self, b: &Self| a.spot.column + a.item.columns > b.spot.column;
        self.shares_register(other) && reaches(self, other) && reaches(other, self)
    }
}

/// Why a new element cannot lie in a register with an old one.
pub type Rule = fn(new: &Placed, old: &Placed) -> Option<Clash>;

#[derive(Clone)]
pub struct Board {
    rule: Rule,
    pub placed: Vec<(Placed, Reason)>,
}

impl Board {
    pub fn new(rule: Rule) -> Self {
        Self { rule, placed: Vec::new() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Placed> {
        self.placed.iter().map(|own| &own.0)
    }

    /// How many registers are in use.
    pub fn height(&self) -> u32 {
        self.all().map(Placed::end).max().unwrap_or(0)
    }

    fn has_room(&self, new: &Placed) -> bool {
        new.end() <= REGISTERS && new.spot.column + new.item.columns <= 4 && !self.all().any(|old| old.overlaps(new))
    }

    fn clash(&self, new: &Placed) -> Option<(Clash, usize)> {
        let mut beside = self.all().filter(|old| old.shares_register(new));
        beside.find_map(|old| Some(((self.rule)(new, old)?, old.item.at)))
    }

    /// The first of some spots that takes an item.
    pub fn find(&self, item: Item, mut spots: impl Iterator<Item = Spot>) -> Option<Spot> {
        spots.find(|&spot| self.has_room(&Placed { item, spot }) && self.clash(&Placed { item, spot }).is_none())
    }

    /// Puts an item at a spot that was chosen before all those that `passed` gives.
    pub fn put(&mut self, item: Item, spot: Spot, passed: impl Iterator<Item = Spot>) {
        let new = Placed { item, spot };
        let reason = match self.all().find(|old| old.shares_register(&new)) {
            Some(old) => Reason::Joins(old.item.at),
            None if self.placed.is_empty() => Reason::First,
            None => {
                let roomy = passed.map(|spot| Placed { item, spot }).filter(|other| self.has_room(other));
                let (mut clashes, mut has_room, mut has_way) = (Vec::<(Clash, usize)>::new(), false, false);
                for other in roomy.filter(|other| other.spot.register < spot.register) {
                    let clash = self.clash(&other);
                    (has_room, has_way) = (true, has_way || clash.is_none());
                    clashes.extend(clash.filter(|found| clashes.iter().all(|own| own.0 != found.0)));
                }
                match item.opens {
                    Some(opening) if has_room => Reason::Opens(opening),
                    _ if !has_room => Reason::Full,
                    _ if has_way => Reason::Passed,
                    _ => Reason::Apart(clashes),
                }
            }
        };
        self.placed.push((new, reason));
    }
}

/// Each spot of some registers, from a column on, in the order of reading.
pub fn across(registers: std::ops::Range<u32>, first_column: u32) -> impl Iterator<Item = Spot> + Clone {
    registers.flat_map(move |register| (first_column..4).map(move |column| Spot { register, column }))
}

/// The position of an element that cannot be placed, and why.
pub type Refusal = (usize, String);

pub fn no_room(item: Item) -> Refusal {
    let why = match item.class {
        Interpretation::Distance => "clip and cull distances must fit in two registers",
        _ => "it does not fit in the 32 registers of a signature",
    };
    (item.at, why.into())
}
