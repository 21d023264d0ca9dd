//! The name of the entry point, in what FXC's `/Zi` adds: `SPDB`, or `SDBG` from older compilers.

use crate::{
    base::reader::{until_zero, words},
    format::container::{Container, PartName, find_stream},
};

impl Container<'_> {
    /// The runtime ignores these parts, so damage in them only costs the name.
    pub(crate) fn debug_entry_name(&self) -> Option<String> {
        if cfg!(dxlens_lean) {
            return None;
        }
        let name = match self.find_part(PartName::SPDB) {
            Some(part) => find_stream(part.data, 0, |(stream, _)| in_settings(&stream)).ok()?,
            None => in_header(self.find_part(PartName::SDBG)?.data),
        };
        name.filter(|name| !name.is_empty())
    }
}

/// A PDB lists the compiler's settings as keys and values, each ended by a zero.
fn in_settings(stream: &[u8]) -> Option<String> {
    const KEY: &[u8] = b"\0hlslEntry\0";
    let start = stream.windows(KEY.len()).position(|window| window == KEY)? + KEY.len();
    Some(until_zero(stream.get(start..)?).into())
}

/// The header's third word is the name's offset among the strings, and its last is theirs after the header.
fn in_header(data: &[u8]) -> Option<String> {
    const HEADER_SIZE: usize = 84;
    let (header, rest) = data.split_at_checked(HEADER_SIZE)?;
    let strings = rest.get(words(header).next_back()? as usize..)?;
    Some(until_zero(strings.get(words(header).nth(2)? as usize..)?).into())
}
