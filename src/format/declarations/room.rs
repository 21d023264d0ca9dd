//! The room that a type takes when it is packed as a C struct is: in `sizeof`, a payload or a node's record.

use std::ops::Range;

use super::{Base, Fault, Parsed, Type, Unit, Variable};
use crate::{base::limits, format::preprocessor::Position};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    pub size: u32,
    pub alignment: u32,
    /// How many numbers it holds.
    pub lanes: u32,
    /// Of a struct, the byte at which each member starts, and a bit-field's first bit from there.
    pub places: std::rc::Rc<[(u32, u32)]>,
    /// Whether a texture or its like lies in it.
    pub has_objects: bool,
    /// The levels of structs in it.
    pub(super) depth: u32,
    /// What only C++ has.
    pub traits: Traits,
}

/// What a struct's room in C++ has besides its size and its alignment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traits {
    /// Where each base starts.
    pub bases: std::rc::Rc<[u32]>,
    /// Whether it starts with a pointer to its virtual functions.
    pub has_table: bool,
    /// The alignment that an `alignas` in it asks for, which no packing lowers.
    pub(super) required: u32,
    /// Whether it has an `alignas` itself.
    pub(super) is_aligned: bool,
    /// Its size as a base, which is before its own `alignas` counts.
    pub(super) base_size: u32,
    /// Two empty structs must not meet at one address.
    pub(super) starts_empty: bool,
    pub(super) ends_empty: bool,
}

fn too_large(extent: &Range<Position>) -> Fault {
    Fault::new(extent, "this takes 2 GiB or more")
}

pub(super) fn checked(size: u64, extent: &Range<Position>) -> Parsed<u32> {
    i32::try_from(size).map(i32::cast_unsigned).map_err(|_| too_large(extent))
}

impl Unit {
    /// `extent` is where it is asked for.
    pub fn room(&self, ty: &Type, extent: &Range<Position>) -> Parsed<Room> {
        let one = match &ty.base {
            Base::Numeric(numeric) => {
                let (lanes, alignment) = (numeric.lanes(), numeric.scalar.bytes());
                Room { size: lanes * alignment, alignment, lanes, ..Room::default() }
            }
            Base::Record(_) => match self.record(ty).and_then(|record| record.room.clone()) {
                Some(room) => room?,
                None => return Err(Fault::new(extent, format!("{} is not defined here", self.name(ty)))),
            },
            Base::Object(..) => Room { alignment: 1, has_objects: true, ..Room::default() },
            Base::Void => return Err(Fault::new(extent, "a variable cannot be void")),
            Base::Unknown(fault) => return Err(fault.clone()),
        };
        let count = ty.count().or((one.size == 0).then_some(0));
        let count = count.ok_or_else(|| Fault::new(extent, "this array needs a length"))?;
        let size = checked(u64::from(one.size) * u64::from(count), extent)?;
        Ok(Room { size, lanes: one.lanes.saturating_mul(count), ..one })
    }

    /// The room of a struct. Bit-fields share an integer while they fit, and their types are of one size.
    pub(super) fn arrange(&self, bases: &[usize], members: &[Variable]) -> Parsed<Room> {
        let (mut all, mut places) = (Room { alignment: 1, ..Room::default() }, Vec::new());
        let add = |all: &mut Room, own: &Room, extent| {
            let offset = checked(u64::from(all.size).next_multiple_of(own.alignment.into()), extent)?;
            let depth = limits::deeper(own.depth).map_err(|error| Fault::of_limit(extent, &error))?;
            all.size = checked(u64::from(offset) + u64::from(own.size), extent)?;
            (all.alignment, all.depth) = (all.alignment.max(own.alignment), all.depth.max(depth));
            all.lanes = all.lanes.saturating_add(own.lanes);
            all.has_objects |= own.has_objects;
            Ok(offset)
        };
        for (&id, base) in bases.iter().filter_map(|id| Some((id, self.records.get(*id)?))) {
            add(&mut all, &self.room(&Base::Record(id).into(), &base.extent)?, &base.extent)?;
        }
        // The integer that is being filled: its offset, its size and the bits that are taken.
        let mut open: Option<(u32, u32, u32)> = None;
        for member in members {
            let own = self.room(&member.ty, &member.extent)?;
            let place = match (member.width, open.take()) {
                (None, _) => (add(&mut all, &own, &member.extent)?, 0),
                (Some(width), _) if width > own.size.saturating_mul(8) || own.lanes != 1 => {
                    return Err(member.fault("a bit-field is an integer, and no wider than its type"));
                }
                (Some(0), None) => (all.size, 0),
                (Some(0), Some(_)) => (add(&mut all, &Room { size: 0, lanes: 0, ..own }, &member.extent)?, 0),
                (Some(width), Some((offset, size, taken))) if size == own.size && taken + width <= 8 * size => {
                    (open, all.lanes) = (Some((offset, size, taken + width)), all.lanes.saturating_add(1));
                    (offset, taken)
                }
                (Some(width), _) => (open.insert((add(&mut all, &own, &member.extent)?, own.size, width)).0, 0),
            };
            places.push(place);
        }
        Ok(Room { size: all.size.next_multiple_of(all.alignment), places: places.into(), ..all })
    }
}
