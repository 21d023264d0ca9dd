//! Where MSVC puts the members of a struct, on x64.

use super::super::{Attribute, Base, Fault, Parsed, Record, Room, Unit, Variable, room::checked};
use crate::base::limits;

const POINTER: u32 = 8;

/// The largest `alignas` among some attributes, or 0.
fn stated_alignment(attributes: &[Attribute]) -> Parsed<u32> {
    attributes.iter().filter(|own| own.name != "packed").try_fold(0, |most, own| {
        let value = own.arguments.first().map(|own| own.value.clone()).transpose()?;
        let bytes = value.and_then(|own| u32::try_from(own.only()?.whole()).ok());
        let bytes = bytes.filter(|&bytes| bytes == 0 || bytes.is_power_of_two() && bytes <= 8192);
        bytes
            .map(|bytes| most.max(bytes))
            .ok_or_else(|| Fault::new(&own.extent, "an alignment is a power of 2, up to 8,192"))
    })
}

struct Arranger<'a> {
    record: &'a Record,
    /// The most that `#pragma pack` lets a member be aligned to.
    limit: u32,
    all: Room,
    /// The integer that bit-fields are filling: its offset, its size and the bits that are taken.
    open: Option<(u32, u32, u32)>,
}

impl Arranger<'_> {
    /// Gives the offset of the next `size` bytes.
    fn take(&mut self, size: u32, alignment: u32) -> Parsed<u32> {
        let start = if self.record.is_union { 0 } else { u64::from(self.all.size).next_multiple_of(alignment.into()) };
        self.all.size = self.all.size.max(checked(start + u64::from(size), &self.record.extent)?);
        checked(start, &self.record.extent)
    }

    fn note(&mut self, own: &Room) -> Parsed<()> {
        let depth = limits::deeper(own.depth).map_err(|error| Fault::of_limit(&self.record.extent, &error))?;
        (self.all.depth, self.all.lanes) = (self.all.depth.max(depth), self.all.lanes.saturating_add(own.lanes));
        Ok(())
    }

    fn base(&mut self, own: &Room, is_first: bool) -> Parsed<u32> {
        self.note(own)?;
        let Room { size, alignment, traits, .. } = &mut self.all;
        *size += u32::from(!is_first && traits.ends_empty && own.traits.starts_empty);
        traits.starts_empty |= is_first && own.traits.starts_empty;
        (traits.ends_empty, traits.required) = (own.traits.ends_empty, traits.required.max(own.traits.required));
        let natural = own.alignment.min(self.limit);
        *alignment = natural.max(*alignment);
        self.take(own.traits.base_size, natural.max(own.traits.required))
    }

    fn member(&mut self, member: &Variable, own: &Room) -> Parsed<(u32, u32)> {
        self.note(own)?;
        let of_type = if own.traits.is_aligned { own.alignment } else { own.traits.required };
        let required = stated_alignment(&member.attributes)?.max(of_type);
        let limit = if member.attribute("packed").is_some() { 1 } else { self.limit };
        let (alignment, open) = (own.alignment.min(limit).max(required), self.open.take());
        let Some(width) = member.width else {
            let Room { alignment: most, traits, .. } = &mut self.all;
            (*most, traits.required) = (alignment.max(*most), traits.required.max(required));
            if matches!(member.ty.base, Base::Record(_)) {
                traits.ends_empty = own.traits.ends_empty;
            }
            return Ok((self.take(own.size, alignment)?, 0));
        };
        match open {
            _ if width > own.size.saturating_mul(8) || member.ty.numeric().is_none() || own.lanes != 1 => {
                Err(member.fault("a bit-field is an integer, and no wider than its type"))
            }
            None if width == 0 => Ok((self.all.size, 0)),
            Some((offset, size, taken))
                if width > 0 && size == own.size && taken + width <= 8 * size && !self.record.is_union =>
            {
                self.open = Some((offset, size, taken + width));
                Ok((offset, taken))
            }
            _ => {
                let offset = self.take(if width > 0 || self.record.is_union { own.size } else { 0 }, alignment)?;
                self.open = (width > 0).then_some((offset, own.size, width));
                // A union is not aligned for its bit-fields.
                self.all.alignment = self.all.alignment.max(if self.record.is_union { 1 } else { alignment });
                Ok((offset, 0))
            }
        }
    }
}

impl Unit {
    /// `limit` is that of `#pragma pack`.
    pub(super) fn arrange_as_msvc(&self, record: &Record, limit: u32) -> Parsed<Room> {
        let limit = if record.attributes.iter().any(|own| own.name == "packed") { 1 } else { limit };
        let mut next = Arranger { record, limit, all: Room { alignment: 1, ..Room::default() }, open: None };
        let bases = record.bases.iter().map(|&id| self.room(&Base::Record(id).into(), &record.extent));
        let bases: Vec<Room> = bases.collect::<Parsed<_>>()?;
        // Those with virtual functions come first.
        let mut order = Vec::from_iter(bases.iter().enumerate());
        order.sort_by_cached_key(|own| u64::from(!own.1.traits.has_table));
        let mut offsets = vec![0; bases.len()];
        for (rank, (position, base)) in order.into_iter().enumerate() {
            let offset = next.base(base, rank == 0)?;
            offsets.get_mut(position).into_iter().for_each(|own| *own = offset);
        }
        let place = |member: &Variable| next.member(member, &self.room(&member.ty, &member.extent)?);
        let mut places: Vec<(u32, u32)> = record.members.iter().map(place).collect::<Parsed<_>>()?;
        let (Room { mut size, mut alignment, mut traits, .. }, stated) =
            (next.all.clone(), stated_alignment(&record.attributes)?);
        traits.has_table = bases.iter().any(|own| own.traits.has_table);
        if record.has_virtual && !std::mem::replace(&mut traits.has_table, true) {
            let shift = POINTER.next_multiple_of(alignment.max(traits.required));
            offsets.iter_mut().chain(places.iter_mut().map(|own| &mut own.0)).for_each(|offset| *offset += shift);
            (size, alignment) = (size + shift, alignment.max(POINTER.min(limit)));
        }
        traits.base_size = checked(u64::from(size).next_multiple_of(alignment.min(limit).into()), &record.extent)?;
        (traits.required, traits.is_aligned, traits.bases) = (traits.required.max(stated), stated > 0, offsets.into());
        alignment = alignment.max(traits.required);
        size = checked(
            u64::from(traits.base_size).next_multiple_of(alignment.min(limit).max(traits.required).into()),
            &record.extent,
        )?;
        if size == 0 {
            (size, traits.starts_empty, traits.ends_empty) = (alignment, true, true);
        }
        Ok(Room { size, alignment, traits, places: places.into(), ..next.all })
    }
}
