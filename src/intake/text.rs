//! Text, as editors and shells save it.

use std::borrow::Cow;

use crate::base::{Result, limits};

/// Decodes UTF-8, or what a byte-order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    limits::TEXT_BYTES.check(bytes.len() as u64)?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}
