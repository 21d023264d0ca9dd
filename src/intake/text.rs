//! Text, as editors and shells save it.

use std::borrow::Cow;

use crate::base::{Result, limits};

/// Decodes UTF-8, or what a byte-order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    limits::TEXT_BYTES.check(bytes.len() as u64)?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

pub(super) fn is_text(start: &[u8]) -> bool {
    let is_plain = |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace() || matches!(byte, 0x1a | 0x1b);
    // FXC ends some texts with a zero.
    encoding_rs::Encoding::for_bom(start).is_some() || start.strip_suffix(&[0]).unwrap_or(start).iter().all(is_plain)
}
