//! Shader Model 4.0 to 5.1, as FXC stores it: the tokens of `SHDR` and `SHEX`, and the parts that describe them.
//!
//! Tokens are specified in `D3D12TokenizedProgramFormat.hpp` of microsoft/DirectX-Headers. The other parts have no
//! specification; their layouts are those that spacehamster/DXDecompiler documents.
//!
//! ```
//! # fn opcodes(bytes: &[u8]) -> dxlens::Result<()> {
//! let container = dxlens::container::Container::parse(bytes)?;
//! if let Some(part) = container.token_part() {
//!     for instruction in part.tokens()?.instructions {
//!         println!("{} at byte {}", instruction.opcode, instruction.offset);
//!     }
//! }
//! # Ok(()) }
//! ```

mod debug;
mod interfaces;
mod library;
mod listing;
mod opcodes;
mod operand;
mod program;
mod reflection;
mod statistics;
mod types;

pub use interfaces::{ClassInstance, ClassType, InterfaceSlots, Interfaces};
pub use library::{LibraryHeader, LibraryParameter};
pub(crate) use listing::{listing, operand_texts, register_name};
pub use opcodes::Opcode;
pub use operand::{Components, Index, Operand, OperandKind};
pub use program::{Instruction, Program};
pub use reflection::{BindingKind, BoundResource, CompileFlags, ConstantBuffer, Reflection, Variable};
pub use statistics::Statistics;
pub use types::{Member, VariableClass, VariableKind, VariableType};
