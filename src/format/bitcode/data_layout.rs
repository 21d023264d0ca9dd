//! The sizes and alignments of types in memory.
//!
//! DXC departs from LLVM in one rule: a vector is laid out as an array of its components.

use std::{cell::Cell, num::Saturating};

use super::{Module, Type, TypeId};
use crate::base::{Result, limits::deeper};

/// The room that a type takes. A size too large for 32 bits stays at the largest.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// Bytes from one element of an array to the next.
    pub size: u32,
    alignment: u32,
}

/// A module's data layout. Each type is measured once.
pub(crate) struct DataLayout<'m> {
    module: &'m Module,
    /// The letter, the bits and the alignment in bytes of each scalar that the layout names.
    scalars: Vec<(char, u32, u32)>,
    measured: Vec<Cell<Option<Room>>>,
}

/// Rounds up to a multiple of `alignment`.
pub(crate) fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

impl<'m> DataLayout<'m> {
    pub fn new(module: &'m Module) -> Self {
        let scalar = |rule: &str| {
            let mut numbers = rule.strip_prefix(['i', 'f'])?.split(':').map(|number| number.parse::<u32>().ok());
            Some((rule.chars().next()?, numbers.next()??, numbers.next()?? / 8))
        };
        let scalars = module.text(module.data_layout).split('-').filter_map(scalar).take(32).collect();
        Self { module, scalars, measured: vec![Cell::new(None); module.types.len()] }
    }

    /// The alignment that the layout states for an `i` or `f` type of so many bits.
    pub fn stated_alignment(&self, letter: char, bits: u32) -> Option<u32> {
        self.scalars.iter().find(|rule| (rule.0, rule.1) == (letter, bits)).map(|rule| rule.2)
    }

    pub fn room(&self, ty: TypeId, depth: u32) -> Result<Room> {
        let slot = self.measured.get(ty.index());
        if let Some(room) = slot.and_then(Cell::get) {
            return Ok(room);
        }
        let scalar = |letter, bits: u32| {
            let alignment = self.stated_alignment(letter, bits).unwrap_or(bits.div_ceil(8));
            Room { size: align(bits.div_ceil(8), alignment), alignment }
        };
        let repeated = |count: u32, element| -> Result<Room> {
            let room = self.room(element, deeper(depth)?)?;
            Ok(Room { size: room.size.saturating_mul(count), ..room })
        };
        let room = match self.module.ty(ty) {
            Some(Type::Integer(bits)) => scalar('i', bits),
            Some(Type::Half) => scalar('f', 16),
            Some(Type::Float) => scalar('f', 32),
            Some(Type::Double) => scalar('f', 64),
            Some(Type::Pointer(..)) => scalar('p', 32),
            Some(Type::Vector(count, element)) => repeated(count, element)?,
            Some(Type::Array(count, element)) => repeated(super::narrow(count), element)?,
            _ => self.members(ty, depth)?.1,
        };
        slot.inspect(|slot| slot.set(Some(room)));
        Ok(room)
    }

    /// The offset of each field of a struct, and the room that the whole takes.
    pub fn members(&self, ty: TypeId, depth: u32) -> Result<(Vec<u32>, Room)> {
        let packed = matches!(self.module.ty(ty), Some(Type::Struct { packed: true, .. }));
        let (mut offsets, mut end, mut alignment) = (Vec::new(), Saturating(0), 1);
        for field in self.module.fields(ty) {
            let room = self.room(field, deeper(depth)?)?;
            if !packed {
                alignment = alignment.max(room.alignment);
                end.0 = align(end.0, room.alignment);
            }
            offsets.push(end.0);
            end += room.size;
        }
        Ok((offsets, Room { size: align(end.0, alignment), alignment }))
    }
}
