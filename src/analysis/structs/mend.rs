//! One small change to a struct.

use super::partners::Part;
use crate::model::{Field, host::Member};

/// What a struct gains.
#[derive(Clone, Copy)]
pub enum New<'a> {
    /// So many bytes.
    Padding(u32),
    Field(&'a Field),
}

#[derive(Clone, Copy)]
pub enum Mend<'a> {
    Before(&'a Member, New<'a>),
    After(&'a Member, New<'a>),
    /// Gives padding so many bytes, or removes a member.
    Resize(&'a Member, u32),
    /// Gives a member the type of a field, in so many bytes at most.
    Retype(&'a Member, &'a Field, u32),
    /// Puts a member before another.
    Move(&'a Member, &'a Member),
}

impl<'a> Mend<'a> {
    /// The member that it changes, or stands beside.
    pub fn member(self) -> &'a Member {
        let (Self::Before(own, _)
        | Self::After(own, _)
        | Self::Resize(own, _)
        | Self::Retype(own, ..)
        | Self::Move(own, _)) = self;
        own
    }
}

/// What gives a struct that starts at `start` this size. `members` are its own.
pub fn to_size(members: &[Member], start: u32, size: u32) -> Option<Mend<'_>> {
    let (last, end) = (members.last()?, start.saturating_add(size));
    match end.checked_sub(last.end()) {
        _ if last.is_padding() && last.end() != end => Some(Mend::Resize(last, end.saturating_sub(last.offset))),
        Some(bytes @ 1..) => Some(Mend::After(last, New::Padding(bytes))),
        _ => None,
    }
}
