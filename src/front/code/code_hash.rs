//! A hash of a shader's code alone.

use std::collections::HashMap;

use md5::{Digest, Md5};

use super::extents::code_extents;
use crate::{
    base::listing::{Listing, SpanKind},
    model::{Format, Shader},
};

/// Adds DXIL's variables and function bodies, with a number in place of each name that the author chose.
fn add_module(hash: &mut Md5, listing: &Listing) {
    let mut numbers = HashMap::new();
    let starts_with = |line, start: &str| listing.spans(line).next().is_some_and(|span| span.1.starts_with(start));
    let heads = (0..listing.line_count()).filter(|&line| starts_with(line, "@") || starts_with(line, "define"));
    let mut lines = Vec::from_iter(heads.chain(listing.instruction_lines().iter().map(|&line| line as usize)));
    lines.sort_unstable();
    lines.dedup();
    for line in lines.into_iter().filter(|&line| !listing.spans(line).any(|span| span.1.starts_with("@llvm.dbg."))) {
        // Metadata, such as a source line, comes last.
        for (kind, text) in
            listing.spans(line).take_while(|span| span.0 != SpanKind::Comment && !span.1.starts_with("!dbg"))
        {
            let is_known = ["@dx.", "%dx.", "@llvm."].iter().any(|start| text.starts_with(start));
            match kind {
                SpanKind::Plain => {}
                _ if text.starts_with(['!', '#']) => {}
                _ if text.starts_with(['%', '@']) && !is_known => {
                    let next = numbers.len() as u32;
                    hash.update(numbers.entry(text).or_insert(next).to_le_bytes());
                }
                _ => hash.update([text, " "].concat()),
            }
        }
        hash.update("\n");
    }
}

/// Tokens have no names, so those of earlier generations count as they are stored.
pub(super) fn code_hash(bytes: &[u8], shader: &Shader, listing: &Listing) -> u64 {
    let mut hash = Md5::new();
    if shader.format == Format::Dxil {
        add_module(&mut hash, listing);
        // Tokens declare these in the code.
        for entry in &shader.entries {
            hash.update(entry.stage.0.to_le_bytes());
            entry.state.thread_group.iter().flatten().for_each(|size| hash.update(size.to_le_bytes()));
        }
    } else {
        code_extents(bytes).into_iter().filter_map(|extent| bytes.get(extent)).for_each(|code| hash.update(code));
    }
    (u128::from_be_bytes(hash.finalize().into()) >> 64) as u64
}
