//! A function's body: its values, instructions and blocks.

use super::{
    Metadata, MetadataId, Module, Run, Type, TypeId, Value, ValueId, ValueKind, constants,
    decode::Decoder,
    metadata,
    module::block,
    narrow,
    stream::{BlockHeader, Entry, Stream},
};
use crate::base::{Error, Result};

/// How memory is accessed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Access {
    /// Whether it is volatile.
    pub volatile: bool,
    /// The alignment in bytes, or 0.
    pub alignment: u32,
    /// LLVM's code for its atomic ordering, or 0 if it is not atomic.
    pub ordering: u8,
    /// Whether it is atomic within one thread only.
    pub single_thread: bool,
}

/// What an instruction does. Codes are those of `LLVMBitCodes.h`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operation {
    /// Arithmetic or logic: its code and flags.
    Binary(u8, u8),
    /// A conversion: its code.
    Cast(u8),
    /// An address: whether it is `inbounds`, and the type that is indexed.
    ElementPointer(bool, TypeId),
    /// Takes the condition, then both choices.
    Select,
    /// Takes a vector and an index.
    ExtractElement,
    /// Takes a vector, an element and an index.
    InsertElement,
    /// Takes two vectors and a mask.
    Shuffle,
    /// A comparison: its predicate and flags.
    Compare(u8, u8),
    /// Takes the result, if there is one.
    Return,
    /// Its numbers are one block, or two for a condition.
    Branch,
    /// Takes the selector and each case. Its numbers are the default block and each case's.
    Switch,
    /// Never runs.
    Unreachable,
    /// Takes a value for each block in its numbers.
    Phi,
    /// Makes a local variable of this type and alignment. Takes their count.
    Allocate(TypeId, u32),
    /// Takes an address.
    Load(Access),
    /// Takes a value and an address.
    Store(Access),
    /// Takes a struct or an array. Its numbers are the indices.
    ExtractValue,
    /// Takes one of those and a member. Its numbers are the indices.
    InsertValue,
    /// Takes the function, then its arguments. Has its attribute list, its convention and flags, and the function's type.
    Call(u32, u32, TypeId),
    /// Orders memory accesses.
    Fence(Access),
    /// Takes an address, what is expected and the new value. Has the ordering on failure, and whether it is weak.
    CompareExchange(Access, u8, bool),
    /// Takes an address and a value. Has the operation's code.
    AtomicUpdate(Access, u8),
}

/// Where in the source an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1.
    pub line: u32,
    /// The column.
    pub column: u32,
    /// The function or block around it.
    pub scope: Option<MetadataId>,
    /// The call that it was inlined at.
    pub inlined_at: Option<MetadataId>,
}

/// One instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub operation: Operation,
    /// The value that it gives.
    pub result: Option<ValueId>,
    /// Where its record starts, in bits from the start of the bitcode.
    pub bit: u32,
    /// Its place in the source.
    pub location: Option<Location>,
    /// The ids of its values, for [`Body::operands`]. An argument of type `metadata` is a metadata id.
    pub(super) operands: Run,
    pub(super) numbers: Run,
}

/// A basic block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BasicBlock {
    /// Its name, which may be empty.
    pub name: Run,
    /// The positions of its instructions.
    pub instructions: std::ops::Range<usize>,
    /// How the writer had ordered its predecessors, where it says so.
    pub(super) use_order: Run,
}

/// A decoded function.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its position in [`Module::functions`].
    pub function: usize,
    /// Its arguments, constants and results. Their ids follow those of the module's values.
    pub values: Vec<Value>,
    /// The name of each of those, which may be empty.
    pub names: Vec<Run>,
    /// Its own metadata, whose ids follow the module's.
    pub metadata: Vec<Metadata>,
    /// Its instructions.
    pub instructions: Vec<Instruction>,
    /// Its blocks.
    pub blocks: Vec<BasicBlock>,
    /// The position of an instruction, a kind of metadata, and the item; sorted.
    pub attachments: Vec<(u32, u32, MetadataId)>,
    pub(super) words: Vec<u32>,
}

impl Body {
    /// The values that an instruction takes.
    pub fn operands(&self, instruction: &Instruction) -> impl ExactSizeIterator<Item = ValueId> + Clone + use<'_> {
        instruction.operands.of(&self.words).iter().map(|&id| ValueId(id))
    }

    /// An instruction's blocks or indices.
    pub fn numbers(&self, instruction: &Instruction) -> &[u32] {
        instruction.numbers.of(&self.words)
    }

    /// The blocks that can run after this one.
    pub fn successors(&self, block: &BasicBlock) -> &[u32] {
        let last = self.instructions.get(block.instructions.end.wrapping_sub(1));
        last.filter(|last| matches!(last.operation, Operation::Branch | Operation::Switch))
            .map_or(&[], |last| self.numbers(last))
    }

    /// A value of the module or of this function.
    #[inline]
    pub fn value<'a>(&'a self, module: &'a Module, id: ValueId) -> Option<&'a Value> {
        module.value(id).or_else(|| self.values.get(id.index() - module.values.len()))
    }

    /// An item of the module's metadata or of this function's.
    pub fn item<'a>(&'a self, module: &'a Module, id: MetadataId) -> Option<&'a Metadata> {
        module.metadata.get(id.index()).or_else(|| self.metadata.get(id.index() - module.metadata.len()))
    }
}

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
