//! Metadata: strings, values, tuples and debug nodes.

use super::{
    Metadata, MetadataId, Module, Pools, Run, TypeId, ValueId, narrow,
    stream::{BlockHeader, Stream},
};
use crate::base::Result;

/// The item that a record defines, or `None` if it defines none.
#[inline]
pub(super) fn item(stream: &Stream<'_>, code: u32, pools: &mut Pools) -> Result<Option<Metadata>> {
    const DISTINCT_TUPLE: u32 = 5;
    Ok(Some(match code {
        1 => Metadata::String(pools.add_text(stream.operands())),
        2 => stream
            .leading("a metadata value")
            .map(|([ty, id], _)| Metadata::Value(TypeId::new(ty), ValueId::new(id)))?,
        3 | DISTINCT_TUPLE => {
            Metadata::Tuple { distinct: code == DISTINCT_TUPLE, items: pools.add_numbers(stream.operands()) }
        }
        7 | 12..=32 => Metadata::Debug { code, fields: pools.add_numbers(stream.operands()) },
        8 | 9 => return Err(stream.malformed("the metadata is in a form older than LLVM 3.7")),
        _ => return Ok(None),
    }))
}

impl MetadataId {
    /// Reads a reference that may be null.
    #[inline]
    pub(crate) fn nullable(stored: u64) -> Option<Self> {
        stored.checked_sub(1).map(Self::new)
    }
}

impl Module {
    pub(super) fn read_metadata(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        const NAME: u32 = 4;
        const KIND: u32 = 6;
        const NAMED_NODE: u32 = 10;
        self.metadata.reserve(((header.end - header.start) / 32).min(1 << 16));
        let mut name = Run::default();
        stream.each_record(header, |stream, code| {
            match code {
                NAME => name = self.pools.add_text(stream.operands()),
                NAMED_NODE => self.named_metadata.push((name, self.pools.add_numbers(stream.operands()))),
                KIND => {
                    let ([id], name) = stream.leading("a metadata kind")?;
                    self.metadata_kinds.push((narrow(id), self.pools.add_text(name)));
                }
                _ => self.metadata.extend(item(stream, code, &mut self.pools)?),
            }
            Ok(())
        })
    }

    /// The items of the named metadata `!name`. None if the module lacks it.
    pub fn named(&self, name: &str) -> impl ExactSizeIterator<Item = MetadataId> + use<'_> {
        let found = self.named_metadata.iter().find(|row| self.bytes(row.0) == name.as_bytes());
        self.numbers(found.map(|row| row.1).unwrap_or_default()).iter().map(|&id| MetadataId::new(id))
    }
}
