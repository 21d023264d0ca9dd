//! A function's body: its values, instructions and blocks.

use super::{Metadata, MetadataId, Module, Run, TypeId, Value, ValueId};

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
