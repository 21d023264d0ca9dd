//! One model of a shader's code, for every generation: instructions, blocks, and what each of them uses.
//!
//! ```
//! # fn unused(bytes: &[u8]) -> dxlens::Result<()> {
//! let shader = dxlens::open(bytes)?;
//! let code = dxlens::analysis::program::Code::read(bytes, &shader)?;
//! println!("{} instructions; never used: {:?}", code.program.counts.instruction_count, code.program.unused);
//! # Ok(()) }
//! ```

pub use crate::{
    front::Code,
    model::cost::{Cost, Measure},
    model::program::{
        Block, ControlFlow, Counts, Declared, Function, HeapAccess, Instruction, Mix, Program, SamplerPair,
        SourcePlace, Use,
    },
};
