//! A module, and its globals.

use std::borrow::Cow;

use super::{
    AttributeGroup, Metadata, Pools, Run, Type, TypeId, Value, ValueId, ValueKind, narrow, stream::BlockHeader,
};

pub(super) mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const TYPES: u32 = 17;
}

/// A global variable.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GlobalVariable {
    /// Its symbol.
    pub name: Run,
    /// The type of its contents.
    pub ty: TypeId,
    /// Its address space. Group-shared memory is in 3.
    pub address_space: u32,
    /// Whether it is never written.
    pub constant: bool,
    /// Its initial value.
    pub initializer: Option<ValueId>,
    /// LLVM's linkage code.
    pub linkage: u32,
    /// Its alignment in bytes, or 0.
    pub alignment: u32,
    /// Whether its address is of no significance.
    pub unnamed_address: bool,
    /// Whether something outside the module may set it before it runs.
    pub externally_initialized: bool,
    pub(super) comdat: Option<u32>,
}

/// A function that is defined or declared.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Function {
    /// Its symbol.
    pub name: Run,
    /// Its [`Type::Function`].
    pub ty: TypeId,
    /// LLVM's calling convention.
    pub calling_convention: u32,
    /// Whether it has no body in this module.
    pub is_declaration: bool,
    /// LLVM's linkage code.
    pub linkage: u32,
    /// The number of its attribute list, for [`Module::attributes`].
    pub attributes: u32,
    /// Its alignment in bytes, or 0.
    pub alignment: u32,
    /// Whether its address is of no significance.
    pub unnamed_address: bool,
    pub(super) comdat: Option<u32>,
    pub(super) body: Option<BlockHeader>,
}

/// A group of globals of which a linker keeps one copy: an inline function, or a static variable in one.
#[derive(Clone, Debug)]
pub(super) struct Comdat {
    pub name: Run,
    /// How the copy is chosen.
    pub selection: u32,
}

/// An LLVM module, without its function bodies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    /// The target triple.
    pub triple: Run,
    /// The data layout.
    pub data_layout: Run,
    /// Every type.
    pub types: Vec<Type>,
    /// The globals, then the module's constants.
    pub values: Vec<Value>,
    /// The global variables.
    pub variables: Vec<GlobalVariable>,
    /// The functions.
    pub functions: Vec<Function>,
    /// Every item of metadata.
    pub metadata: Vec<Metadata>,
    /// Each name of metadata, with the ids of its items.
    pub named_metadata: Vec<(Run, Run)>,
    /// The number and name of each kind of metadata that an instruction can carry.
    pub metadata_kinds: Vec<(u32, Run)>,
    /// Every group of attributes, by id.
    pub attribute_groups: Vec<AttributeGroup>,
    pub(super) attribute_lists: Vec<Run>,
    pub(super) comdats: Vec<Comdat>,
    /// The target, address space and id of each pointer type, sorted.
    pub(super) pointers: Vec<(TypeId, u32, TypeId)>,
    pub(super) pools: Pools,
    /// What function bodies need of the stream's state.
    pub(super) shared: super::stream::SharedAbbreviations,
    /// Where the bitcode lies in the shader.
    pub(crate) offset: usize,
    /// The bitcode's size in bytes.
    pub(crate) size: usize,
}

impl Module {
    /// The global or constant with this id.
    #[inline]
    pub fn value(&self, id: ValueId) -> Option<&Value> {
        self.values.get(id.index())
    }

    /// The function that a value is.
    pub fn function(&self, value: &Value) -> Option<&Function> {
        match value.kind {
            ValueKind::Function(index) => self.functions.get(index as usize),
            _ => None,
        }
    }

    /// The symbol of a global variable or a function.
    pub fn symbol(&self, value: &Value) -> Option<Run> {
        match value.kind {
            ValueKind::Variable(index) => self.variables.get(index as usize).map(|variable| variable.name),
            _ => self.function(value).map(|function| function.name),
        }
    }

    /// The bytes of a name or string.
    #[inline]
    pub fn bytes(&self, text: Run) -> &[u8] {
        text.of(&self.pools.bytes)
    }

    /// A name or string, with anything that is not UTF-8 replaced.
    #[inline]
    pub fn text(&self, text: Run) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(text))
    }

    /// A list of numbers or ids.
    #[inline]
    pub fn numbers(&self, list: Run) -> &[u64] {
        list.of(&self.pools.numbers)
    }
}

/// Alignments are stored as their logarithm plus one.
pub(super) fn alignment_bytes(stored: u64) -> u32 {
    1u32.checked_shl(narrow(stored)).map_or(0, |bytes| bytes >> 1)
}
