//! Types for memory whose own is not known, or does not fit what the code does with it.

use std::collections::{BTreeMap, HashMap};

use super::{Lifter, offsets::Sum};
use crate::model::ir::{Member, Numeric, Scalar, Struct, Type};

/// Memory that has one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Binding(usize),
    /// A descriptor from a heap: the instruction that takes it, and its annotation.
    Heap(Option<usize>, [u32; 2]),
    Global(u32),
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Level {
    #[default]
    Declared,
    /// A member for each thing that the code reads or writes.
    Observed,
    /// One array.
    Raw,
}

#[derive(Default)]
struct Seen {
    level: Level,
    has_missed: bool,
    is_dynamic: bool,
    scalars: BTreeMap<u32, Scalar>,
    /// For each offset that code on registers names, whether it holds a float, if any use says.
    guesses: BTreeMap<u32, Option<bool>>,
    /// The sign that an atomic minimum or maximum needs.
    sign: Option<bool>,
}

#[derive(Default)]
pub struct Layouts(HashMap<Key, Seen>);

impl Layouts {
    pub fn level(&self, key: Key) -> Level {
        self.0.get(&key).map_or(Level::Declared, |seen| seen.level)
    }

    pub fn sign(&self, key: Key) -> Option<bool> {
        self.0.get(&key)?.sign
    }

    pub fn observe(&mut self, key: Key, offset: &Sum, scalar: Scalar) {
        let seen = self.0.entry(key).or_default();
        seen.is_dynamic |= !offset.terms.is_empty();
        let known = seen.scalars.entry(offset.constant as u32).or_insert(scalar);
        *known = if scalar.bits() < known.bits() { scalar } else { *known };
    }

    /// Notes what code on registers takes some bytes for. What is taken for a float and for an integer is an integer.
    pub fn guess(&mut self, key: Key, offset: u32, ty: Option<Scalar>) {
        let seen = self.0.entry(key).or_default();
        seen.has_missed = true;
        let known = seen.guesses.entry(offset).or_default();
        *known = ty.map(|ty| ty.is_float() && known.unwrap_or(true)).or(*known);
        // Bytes that are only copied keep their bits in any type, and constants are mostly floats.
        let is_float = known.unwrap_or(matches!(key, Key::Binding(_)));
        seen.scalars.insert(offset, if is_float { Scalar::FLOAT } else { Scalar::UINT });
    }

    pub fn guess_at(&mut self, key: Key, offset: &Sum, ty: Option<Scalar>) {
        self.guess(key, offset.constant as u32, ty);
        self.0.entry(key).or_default().is_dynamic |= !offset.terms.is_empty();
    }

    /// The vector that each row of an array is guessed to be.
    pub fn row_type(&self, key: Key) -> (Scalar, u32) {
        let guesses = self.0.get(&key).into_iter().flat_map(|seen| &seen.guesses);
        let is_float = guesses.clone().filter_map(|guess| *guess.1).min().unwrap_or(false);
        (
            if is_float { Scalar::FLOAT } else { Scalar::UINT },
            guesses.map(|guess| guess.0 % 16 / 4 + 1).max().unwrap_or(4),
        )
    }

    pub fn miss(&mut self, key: Key, sign: Option<bool>) {
        let seen = self.0.entry(key).or_default();
        (seen.has_missed, seen.sign) = (true, seen.sign.or(sign));
    }

    /// Takes a plainer type wherever one did not fit. Returns whether there was any to take.
    pub fn revise(&mut self) -> bool {
        let missed = self.0.values_mut().filter(|seen| seen.has_missed && seen.level != Level::Raw);
        let revised = missed.map(|seen| {
            seen.level = if seen.level == Level::Declared && !seen.is_dynamic { Level::Observed } else { Level::Raw };
            seen.has_missed = false;
        });
        revised.count() > 0
    }
}

impl Lifter<'_> {
    /// A type of `size` bytes for a constant buffer, or else for a structured buffer's element.
    pub(super) fn made_up_type(&mut self, key: Key, name: &str, size: u32, has_rows: bool) -> Type {
        let (native, none) = (self.out.native_16_bit, Seen::default());
        let seen = self.layouts.0.get(&key).unwrap_or(&none);
        let signed = |scalar: Scalar| scalar.with_sign(seen.sign == Some(true));
        let vector = |scalar: Scalar, count| {
            Type::Numeric(Numeric { size: scalar.size(native), ..Numeric::vector(signed(scalar), count) })
        };
        let mut members: Vec<Member> = Vec::new();
        let fill = |members: &mut Vec<Member>, mut start: u32, end: u32, name: &str, unit: Scalar| {
            while start < end {
                let unit = if start % 4 == 2 || end - start < 4 { Scalar::Uint(16) } else { unit };
                let (step, left) = (unit.size(native), end - start);
                let (ty, bytes) = match has_rows {
                    true if start.is_multiple_of(16) && left >= 16 => {
                        (vector(unit, 16 / step).array(left / 16, 16), left / 16 * 16)
                    }
                    false if left > 4 * step && start.is_multiple_of(4) => {
                        (vector(unit, 1).array(left / step, step), left / step * step)
                    }
                    _ => {
                        let count =
                            if start.is_multiple_of(4) { (left.min(16 - start % 16) / step).clamp(1, 4) } else { 1 };
                        (vector(unit, count), count * step)
                    }
                };
                members.push(Member::new(name, ty, start));
                start = start.saturating_add(bytes);
            }
        };
        if seen.level == Level::Observed {
            let mut end = 0;
            for (&offset, &scalar) in seen.scalars.range(..size) {
                let bytes = scalar.size(native);
                if offset < end || offset % bytes != 0 {
                    continue;
                }
                fill(&mut members, end, offset, "unused", Scalar::UINT);
                match members.last_mut() {
                    Some(Member { ty: Type::Numeric(last), .. })
                        if offset == end && last.scalar == signed(scalar) && last.columns < 4 && offset % 16 != 0 =>
                    {
                        last.columns += 1
                    }
                    _ => members.push(Member::new(format!("at{offset}"), vector(scalar, 1), offset)),
                }
                end = offset.saturating_add(bytes);
            }
            fill(&mut members, end, size, "unused", Scalar::UINT);
        } else {
            let floats = seen.scalars.values().filter(|&&scalar| scalar == Scalar::FLOAT).count();
            let has_halves = native && !has_rows && seen.scalars.values().any(|scalar| scalar.bits() == 16);
            let unit = if has_halves {
                Scalar::Uint(16)
            } else if floats * 2 > seen.scalars.len() && seen.sign.is_none() {
                Scalar::FLOAT
            } else {
                Scalar::UINT
            };
            let size = if has_rows && seen.is_dynamic && size < 16 {
                size.checked_next_multiple_of(16).unwrap_or(size)
            } else {
                size
            };
            fill(&mut members, 0, size, "data", unit);
        }
        match &members[..] {
            [Member { ty: ty @ Type::Numeric(_), .. }] if !has_rows => ty.clone(),
            _ => Type::Struct(self.out.structs.add(Struct { name: name.into(), members, size, ..Struct::default() })),
        }
    }
}
