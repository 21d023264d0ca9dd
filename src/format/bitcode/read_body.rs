//! Reads a function's block.

use super::{
    Body, Location, MetadataId, Module, Run, Type, TypeId, Value, ValueKind, constants,
    decode::Decoder,
    metadata,
    module::block,
    narrow,
    stream::{BlockHeader, Entry, Stream},
};
use crate::base::{Error, Result};

impl Module {
    /// Decodes every function that has a body, from the bitcode that the module was read from.
    ///
    /// Each comes with its position in [`functions`](Self::functions). One that fails costs only itself.
    pub fn read_bodies(&mut self, bitcode: &[u8]) -> Result<Vec<(usize, Result<Body>)>> {
        let mut stream = Stream::new(bitcode, self.offset)?;
        stream.shared = self.shared.clone();
        let headers: Vec<_> =
            self.functions.iter().enumerate().filter_map(|(at, found)| Some((at, found.body?, found.ty))).collect();
        let mut made = Default::default();
        let read = |(function, header, ty)| {
            let mut decoder = Decoder { module: self, made: &mut made, body: Body { function, ..Body::default() } };
            let outcome = decoder.read(&mut stream, header, ty).map_err(|error| stream.place(error));
            (function, outcome.map(|()| decoder.body))
        };
        Ok(headers.into_iter().map(read).collect())
    }
}

impl Decoder<'_> {
    fn read(&mut self, stream: &mut Stream<'_>, header: BlockHeader, ty: TypeId) -> Result<()> {
        const DECLARE_BLOCKS: u32 = 1;
        const SAME_LOCATION: u32 = 33;
        const LOCATION: u32 = 35;
        let mut block = stream.enter(header)?;
        let Some(Type::Function { parameters, .. }) = self.module.ty(ty) else {
            return Err(Error::malformed("a function has no function type"));
        };
        stream.spend(self.module.type_list(parameters).len())?;
        self.body.values.extend(
            (0..).zip(self.module.type_list(parameters)).map(|(at, ty)| Value { ty, kind: ValueKind::Argument(at) }),
        );
        // Growing a vector copies it. An instruction takes 50 bits or so.
        let likely = ((header.end - header.start) / 48).min(1 << 17);
        self.body.instructions.reserve(likely);
        self.body.values.reserve(likely);
        self.body.words.reserve(3 * likely);
        let (mut location, mut block_count) = (None, 0);
        loop {
            match stream.next(&mut block)? {
                Entry::End => break,
                Entry::Block(header) => self.read_block(stream, header)?,
                Entry::Record(DECLARE_BLOCKS) => [block_count] = stream.leading("a block count")?.0,
                Entry::Record(code @ (LOCATION | SAME_LOCATION)) => {
                    if code == LOCATION {
                        let ([line, column, scope, inlined_at], _) = stream.leading("a location")?;
                        let (scope, inlined_at) = (MetadataId::nullable(scope), MetadataId::nullable(inlined_at));
                        location = Some(Location { line: narrow(line), column: narrow(column), scope, inlined_at });
                    }
                    self.body.instructions.last_mut().into_iter().for_each(|last| last.location = location);
                }
                Entry::Record(code) => self.instruction(code, stream.operands(), stream.entry_start as u32)?,
            }
        }
        let body = &mut self.body;
        body.names.resize(body.values.len(), Run::default());
        body.attachments.sort_unstable();
        let is_closed = body.blocks.last().is_some_and(|last| last.instructions.end == body.instructions.len());
        let stray = body
            .blocks
            .iter()
            .flat_map(|found| body.successors(found))
            .any(|&target| target as usize >= body.blocks.len());
        if !is_closed || stray || body.blocks.len() as u64 != block_count {
            return Err(Error::malformed("the function's blocks are not those that it announces"));
        }
        Ok(())
    }

    fn read_block(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        const ATTACHMENTS: u32 = 16;
        const USE_LISTS: u32 = 18;
        let (body, globals, pools) = (&mut self.body, self.module.values.len(), &mut self.module.pools);
        if header.id == block::CONSTANTS {
            return constants::read(stream, header, &mut body.values, pools);
        }
        body.names.resize(body.values.len(), Run::default());
        stream.each_record(header, |stream, code| {
            match (header.id, code, stream.operands()) {
                (block::METADATA, ..) => body.metadata.extend(metadata::item(stream, code, pools)?),
                (block::SYMBOLS, 1, [id, name @ ..]) => {
                    let slot = (narrow(*id) as usize).checked_sub(globals).and_then(|at| body.names.get_mut(at));
                    slot.into_iter().for_each(|slot| *slot = pools.add_text(name));
                }
                (block::SYMBOLS, 2, [id, name @ ..]) => {
                    body.blocks
                        .get_mut(narrow(*id) as usize)
                        .into_iter()
                        .for_each(|found| found.name = pools.add_text(name));
                }
                (USE_LISTS, 2, [order @ .., id]) => {
                    body.blocks
                        .get_mut(narrow(*id) as usize)
                        .into_iter()
                        .for_each(|found| found.use_order = pools.add_numbers(order));
                }
                // With an even length it would be the function's own.
                (ATTACHMENTS, _, [instruction, pairs @ ..]) if pairs.len() % 2 == 0 => {
                    let attached =
                        |&[kind, item]: &[u64; 2]| (narrow(*instruction), narrow(kind), MetadataId::new(item));
                    body.attachments.extend(pairs.as_chunks().0.iter().map(attached));
                }
                _ => {}
            }
            Ok(())
        })
    }
}
