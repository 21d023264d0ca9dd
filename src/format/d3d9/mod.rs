//! Direct3D 9 shaders, Shader Model 1 to 3, as the file stores them.
//!
//! A shader is a stream of 32-bit tokens: a version, instructions and comments, then an end token. The compiler
//! keeps its [`ConstantTable`], and an effect's [`Preshader`], in comments.

mod comment;
mod constants;
mod header;
mod instruction;
mod level9;
mod listing;
mod opcode;
mod operand;
mod preshader;
mod profile;
mod program;
mod touches;

pub use constants::{Constant, ConstantTable, ConstantType, Member, ParameterClass, ParameterType, RegisterSet};
pub use instruction::{Declaration, Instruction, TextureType, Usage};
pub use level9::{BufferMapping, ComponentMapping, Conversion, Level9, RuntimeConstant, SamplerMapping};
pub use opcode::Opcode;
pub use operand::{Components, Operand, RegisterKind, ResultModifiers, SourceModifier};
pub use preshader::{Preshader, PreshaderInstruction, PreshaderOpcode, PreshaderOperand, PreshaderRegister};
pub use profile::Profile;
pub(crate) use program::program_length;
pub use program::{Program, is_program};
pub(crate) use touches::Touch;
