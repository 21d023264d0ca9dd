//! Comments, in which the compiler keeps its tables.

use super::instruction::PARAMETER;
use crate::base::{
    Result,
    reader::{Reader, words},
};

pub(super) const COMMENT: u32 = 0xfffe;

/// Reads the comment at the reader's position, and returns its data.
pub(super) fn comment<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>> {
    let length = reader.stated("comment token")?.map(|token| token >> 16 & 0x7fff);
    reader.explained(format_args!("{} words", length.value));
    reader.take("comment", length.map(|words| words * 4))
}

/// Whether a comment is next.
pub(super) fn at_comment(reader: &Reader<'_>) -> bool {
    words(reader.rest()).next().is_some_and(|token| token & (PARAMETER | 0xffff) == COMMENT)
}

/// Reads the four characters that say what a comment holds, and returns what follows them.
pub(super) fn tagged<'a>(mut data: Reader<'a>) -> Result<Reader<'a>> {
    let tag = data.text("tag", 4)?;
    data.name_group(tag);
    data.take("data", data.rest().len() as u64)
}
