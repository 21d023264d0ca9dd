//! LLVM 3.7 bitcode, as DXC writes it. This module knows nothing of Direct3D.
//!
//! [`Module::parse`] reads types, constants, globals, attributes, metadata and symbol names, and jumps over each
//! function body by its stated length; [`Module::read_bodies`] decodes those. Items refer to each other by typed ids. Because damaged modules are shown
//! too, every lookup returns an `Option`.
//!
//! The facts are those of `BitCodeFormat.rst` and `LLVMBitCodes.h` in microsoft/DirectXShaderCompiler.
//!
//! ```
//! # fn names(bitcode: &[u8]) -> dxlens::Result<()> {
//! let module = dxlens::bitcode::Module::parse(bitcode)?;
//! for function in &module.functions {
//!     println!("{}", module.text(function.name));
//! }
//! # Ok(()) }
//! ```

mod attributes;
mod body;
mod constants;
mod data_layout;
mod debug_nodes;
mod decode;
mod items;
mod metadata;
mod module;
mod outline;
mod print;
mod read_body;
mod read_module;
mod stream;
mod types;

pub use body::{Access, BasicBlock, Body, Instruction, Location, Operation};
pub(crate) use data_layout::{DataLayout, align};
pub use items::{Attribute, AttributeGroup, Constant, Metadata, Type, Value, ValueKind};
pub use module::{Function, GlobalVariable, Module};
pub(crate) use outline::outline;
pub(crate) use print::{Printer, mnemonic};

pub(crate) const MAGIC: &[u8; 4] = b"BC\xc0\xde";

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident,)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub struct $name(pub u32);

        impl $name {
            /// The id as a position in its table.
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// An id too large for any table stays too large.
            pub(crate) fn new(stored: u64) -> Self {
                Self(narrow(stored))
            }
        }
    )*};
}

ids! {
    /// A position in [`Module::types`].
    TypeId,
    /// A position in [`Module::values`].
    ValueId,
    /// A position in [`Module::metadata`].
    MetadataId,
}

/// A run of bytes or numbers in one of a module's pools: see [`Module::text`] and [`Module::numbers`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    start: u32,
    length: u32,
}

impl Run {
    /// Whether the run holds nothing.
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    fn of<T>(self, pool: &[T]) -> &[T] {
        pool.get(self.start as usize..).and_then(|tail| tail.get(..self.length as usize)).unwrap_or_default()
    }
}

/// Variable-length data, kept in two vectors so that reading a module allocates little.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pools {
    bytes: Vec<u8>,
    numbers: Vec<u64>,
}

impl Pools {
    fn add_text(&mut self, characters: &[u64]) -> Run {
        let start = self.bytes.len() as u32;
        self.bytes.extend(characters.iter().map(|&character| character as u8));
        Run { start, length: characters.len() as u32 }
    }

    fn add_numbers(&mut self, numbers: &[u64]) -> Run {
        let start = self.numbers.len() as u32;
        self.numbers.extend_from_slice(numbers);
        Run { start, length: numbers.len() as u32 }
    }
}

fn narrow(stored: u64) -> u32 {
    u32::try_from(stored).unwrap_or(u32::MAX)
}

/// Undoes the rotation that puts a number's sign in its lowest bit.
fn signed(stored: u64) -> i64 {
    match stored {
        1 => i64::MIN,
        _ if stored & 1 == 0 => (stored >> 1) as i64,
        _ => -((stored >> 1) as i64),
    }
}
