//! The types of the program model. Serialised, they are the report's `program`.

use std::ops::Range;

use crate::base::{
    d3d::{InstructionClass, SignatureKind},
    macros::{apply, model},
};

/// How a file stores control flow.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub enum ControlFlow {
    /// As `if`, `loop` and their like. The blocks are derived.
    #[default]
    Structured,
    /// As blocks and branches.
    Blocks,
}

/// How many instructions of each class there are.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub struct Mix {
    /// Arithmetic, logic, comparisons, conversions and moves.
    pub arithmetic: usize,
    /// Sampling and gathering.
    pub sampling: usize,
    /// Loads and stores.
    pub memory: usize,
    /// Atomic operations.
    pub atomic: usize,
    /// Branches, calls, returns and discards.
    pub flow: usize,
    /// Barriers.
    pub barrier: usize,
    /// Wave and quad operations.
    pub wave: usize,
    /// The rest, such as reading an input or making a handle.
    pub other: usize,
}

impl Mix {
    pub(crate) fn add(&mut self, class: InstructionClass) {
        *match class {
            InstructionClass::Arithmetic => &mut self.arithmetic,
            InstructionClass::Sampling => &mut self.sampling,
            InstructionClass::Memory => &mut self.memory,
            InstructionClass::Atomic => &mut self.atomic,
            InstructionClass::Flow => &mut self.flow,
            InstructionClass::Barrier => &mut self.barrier,
            InstructionClass::Wave => &mut self.wave,
            InstructionClass::Other | InstructionClass::Declaration => &mut self.other,
        } += 1;
    }

    /// Each count, with its key in the report.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let Self { arithmetic, sampling, memory, atomic, flow, barrier, wave, other } = *self;
        let names = ["arithmetic", "sampling", "memory", "atomic", "flow", "barrier", "wave", "other"];
        names.into_iter().zip([arithmetic, sampling, memory, atomic, flow, barrier, wave, other])
    }
}

/// The size of a function, or of all of them.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub struct Counts {
    /// Instructions that run. Declarations, labels and debug intrinsics are not among them.
    pub instruction_count: usize,
    /// Basic blocks.
    pub block_count: usize,
    /// `r` registers. DXIL has none.
    pub temporary_count: usize,
    /// DXIL's instructions that give a value.
    pub value_count: usize,
    /// The instructions by class.
    pub mix: Mix,
}

/// A place in the source.
#[apply(model)]
#[derive(Copy, Eq)]
pub struct SourcePlace {
    /// A position in [`Program::files`].
    pub file: usize,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// One instruction.
#[apply(model)]
pub struct Instruction {
    /// Its mnemonic without modifiers, or the name of its DXIL operation.
    pub opcode: std::borrow::Cow<'static, str>,
    /// What kind of work it is.
    pub class: InstructionClass,
    /// What it writes, as the listing spells it.
    pub results: Vec<String>,
    /// The registers of those, without components or indices. DXIL has none.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub(crate) registers_written: Vec<String>,
    /// Its other operands. Those of a DXIL operation leave out the function and the operation's number.
    pub operands: Vec<String>,
    /// The real names of what it uses, such as `PerFrame.cameraPosition.xyz`.
    pub names: Vec<String>,
    /// The byte in which it starts, from the shader's first.
    pub offset: usize,
    /// The bit within that byte.
    pub bit: u8,
    /// Its line in the listing, from 1.
    pub line: usize,
    /// What it was compiled from, where a debug module says.
    pub source: Option<SourcePlace>,
}

/// Instructions that run one after another.
#[apply(model)]
#[derive(Default)]
pub struct Block {
    /// Its name, where the file has one.
    pub name: Option<String>,
    /// What the listing's branches call it. Structured code names none.
    pub label: Option<String>,
    /// Its positions in [`Program::instructions`].
    pub instructions: Range<usize>,
    /// The blocks of its function that can run next. A branch's first is the one taken if its condition holds.
    pub successors: Vec<usize>,
    /// Those of the successors that start a loop again.
    pub back_edges: Vec<usize>,
    /// The functions that it may call.
    pub calls: Vec<usize>,
    /// Whether it is the first block of a loop.
    pub starts_loop: bool,
    /// How many loops it lies in.
    pub loop_depth: usize,
}

/// A function, a subroutine, or a phase of a hull shader.
#[apply(model)]
#[derive(Default)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The position of the entry that it is, or is a part of.
    pub entry: Option<usize>,
    /// Its size.
    #[serde(flatten)]
    pub counts: Counts,
    /// Its positions in [`Program::instructions`].
    pub instructions: Range<usize>,
    /// Its blocks. It starts with the first.
    pub blocks: Vec<Block>,
}

/// Something that a shader declares. Each number is a position in the shader's list of those.
#[apply(model)]
#[derive(Copy, Eq, PartialOrd, Ord)]
#[serde(tag = "kind")]
#[allow(missing_docs, reason = "the fields are the positions that each variant names")]
pub enum Declared {
    /// A binding.
    Binding { binding: usize },
    /// A field of a buffer. Fields are numbered at every depth, each struct before its members.
    Field { buffer: usize, field: usize },
    /// An element of an entry's signature.
    Element { entry: usize, signature: SignatureKind, element: usize },
    /// A member of a ray tracing entry's payload or parameter. Only the HLSL view knows these, and no [`Use`] is of one.
    #[serde(skip)]
    #[doc(hidden)]
    Payload { entry: usize, member: usize },
}

/// What the code does with something that the shader declares.
#[apply(model)]
pub struct Use {
    /// What is used.
    #[serde(flatten)]
    pub subject: Declared,
    /// Its name.
    pub name: String,
    /// The positions of the instructions that use it. Making a handle is no use.
    pub instructions: Vec<usize>,
    /// Whether it is read or sampled.
    pub read: bool,
    /// Whether it is written.
    pub written: bool,
    /// Whether it is used atomically. A UAV's hidden counter is not its contents.
    pub atomic: bool,
    /// Whether no other instruction can use it.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub(crate) is_whole: bool,
}

/// A texture and a sampler that one instruction takes.
#[apply(model)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub struct SamplerPair {
    /// The texture's position among the bindings. `None` if it comes from the heap or from a caller.
    pub texture: Option<usize>,
    /// The sampler's, likewise.
    pub sampler: Option<usize>,
}

/// A place where a descriptor heap is indexed directly.
#[apply(model)]
pub struct HeapAccess {
    /// The position of the instruction.
    pub instruction: usize,
    /// Whether it is the sampler heap.
    pub sampler: bool,
    /// The index, if it is a constant.
    pub index: Option<u32>,
    /// Whether the index may differ between threads.
    pub non_uniform: bool,
    /// What the descriptor is taken for, in the words of DXC's listing.
    pub type_name: Option<String>,
    /// The size of a constant buffer.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub(crate) constant_bytes: Option<u32>,
}

/// A shader's code.
#[apply(model)]
#[derive(Default)]
pub struct Program {
    /// How the file stores control flow.
    pub control_flow: ControlFlow,
    /// The sums over all functions.
    #[serde(flatten)]
    pub counts: Counts,
    /// The bytes of group-shared memory that it declares.
    pub group_shared_bytes: u32,
    /// What it costs and wastes. Only [`Program::read`] fills this in, and only if all the code decodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub cost: Option<super::cost::Cost>,
    /// The functions that have a body.
    pub functions: Vec<Function>,
    /// Every binding, field and signature element, in that order.
    pub uses: Vec<Use>,
    /// The names of the bindings, cbuffer variables and elements that nothing uses.
    /// Empty if some code is unreadable, or picks its bindings by dynamic linkage. Code that never runs still uses
    /// what it names.
    pub unused: Vec<String>,
    /// Which samplers go with which textures. In Direct3D 9 a sampler is its texture, and there are none.
    pub sampler_pairs: Vec<SamplerPair>,
    /// Where heaps are indexed directly.
    pub heap_accesses: Vec<HeapAccess>,
    /// The source files that instructions name.
    pub files: Vec<String>,
    /// The instructions of all functions, in the order of the file.
    pub instructions: Vec<Instruction>,
    /// A hash of the stored code, which holds more than this model does.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub(crate) fingerprint: u64,
}

impl Program {
    /// What the code does with a binding, a field or an element.
    pub fn use_of(&self, subject: Declared) -> Option<&Use> {
        self.uses.get(self.uses.binary_search_by_key(&subject, |found| found.subject).ok()?)
    }

    /// The position of the function that holds an instruction, and that of the block within it.
    pub fn block_of(&self, instruction: usize) -> Option<(usize, usize)> {
        let function = self.functions.partition_point(|found| found.instructions.end <= instruction);
        Some((
            function,
            self.functions.get(function)?.blocks.partition_point(|found| found.instructions.end <= instruction),
        ))
    }
}
