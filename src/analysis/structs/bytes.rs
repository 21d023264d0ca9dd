//! What a struct has in the bytes that a field reads.

use super::partners::Part;
use crate::{
    analysis::layout::{Vectors, elements},
    base::limits::Budget,
    model::{
        BufferKind, Field, Shape,
        host::{Member, NumberKind, Numbers},
        ir::Scalar,
    },
};

/// The first number of a field that a struct does not give.
pub enum Hole<'a> {
    /// Padding lies there, or the struct has ended.
    Empty,
    /// A member lies there, whose numbers are of another kind or size.
    Wrong(&'a Member),
}

pub struct Bytes<'b> {
    pub kind: BufferKind,
    pub budget: &'b Budget,
}

/// Whether a shader's number can be read from a program's, `inside` bytes into a row of these.
fn fits(shape: Shape, member: &Member, numbers: Numbers, inside: u32) -> bool {
    let is_float = Scalar::of(shape.component_type).is_float();
    match numbers.kind {
        NumberKind::Bool => false,
        // A vector register holds numbers of any kind.
        _ if member.type_name.ends_with("XMVECTOR") => true,
        NumberKind::Float => {
            is_float && numbers.size == shape.component_size && inside.is_multiple_of(numbers.size.max(1))
        }
        // Plain bytes may hold anything, and a half is kept in an integer.
        _ => !is_float || shape.component_size == 2 || numbers.size == 1,
    }
}

impl Bytes<'_> {
    /// Adds each scalar or vector that holds a byte, with how far into it that is. A union has several.
    fn holders<'a>(&self, member: &'a Member, offset: u32, all: &mut Vec<(&'a Member, Numbers, u32)>) {
        if !(member.offset..member.end()).contains(&offset) || self.budget.spend(1 + member.members.len()).is_err() {
            return;
        }
        let inside = (offset - member.offset) % (member.size / member.elements().max(1)).max(1);
        all.extend(member.numbers.filter(|own| inside < own.size * own.count).map(|own| (member, own, inside)));
        for inner in member
            .members
            .iter()
            .filter(|own| (own.offset..own.end()).contains(&(member.offset + inside)) && !own.is_padding())
        {
            self.holders(inner, member.offset + inside, all);
        }
    }

    fn number<'a>(&self, shape: Shape, offset: u32, members: &[&'a Member]) -> Option<Hole<'a>> {
        self.budget.spend(members.len()).ok()?;
        let [first, last] = [offset, offset.saturating_add(shape.component_size.saturating_sub(1))].map(|offset| {
            let mut all = Vec::new();
            members.iter().for_each(|member| self.holders(member, offset, &mut all));
            all
        });
        match first.first() {
            None => Some(Hole::Empty),
            _ if !last.is_empty() && first.iter().any(|own| fits(shape, own.0, own.1, own.2)) => None,
            Some(own) => Some(Hole::Wrong(own.0)),
        }
    }

    /// Looks at a field that lies `shift` bytes after its offset. Of a long array, the first elements and the last do.
    pub fn hole<'a>(&self, field: &Field, shift: u64, members: &[&'a Member]) -> Option<Hole<'a>> {
        const FIRST: u64 = 4;
        let count = elements(field);
        let mut starts = (0..count.min(FIRST))
            .chain((count > FIRST).then(|| count - 1))
            .map(|index| shift + index * u64::from(field.stride.unwrap_or(0)));
        starts.find_map(|start| {
            self.budget.spend(1 + field.fields.len()).ok()?;
            let Some(shape) = field.shape else {
                return field
                    .fields
                    .iter()
                    .filter(|own| !own.is_padding())
                    .find_map(|own| self.hole(own, start, members));
            };
            let Vectors { count, size, step } = Vectors::of(shape, self.kind);
            let within = |vector| {
                (0..size.min(4096)).step_by(shape.component_size.max(1) as usize).map(move |at| vector * step + at)
            };
            let offsets = (0..count.min(4)).flat_map(within).map(|at| u64::from(field.offset) + start + at);
            offsets
                .map(|offset| offset.try_into().unwrap_or(u32::MAX))
                .find_map(|offset| self.number(shape, offset, members))
        })
    }
}
