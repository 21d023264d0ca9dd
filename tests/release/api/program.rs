//! `dxlens::analysis::program`, as released. Only ever added to.

use std::{borrow::Cow, ops::Range};

use dxlens::{
    analysis::program::{
        Block, Code, ControlFlow, Counts, Declared, Function, HeapAccess, Instruction, Mix, Program, SamplerPair,
        SourcePlace, Use,
    },
    d3d, listing, shader,
};

use super::shapes::*;

types! {
    Block: [Model + Default] {
        fields {
            name: Option<String>, label: Option<String>, instructions: Range<usize>, successors: Vec<usize>,
            back_edges: Vec<usize>, calls: Vec<usize>, starts_loop: bool, loop_depth: usize
        }
    }
    Code: [Plain + PartialEq] {
        fields { listing: listing::Listing, program: Program }
        fn read(bytes: &[u8], shader: &shader::Shader) -> dxlens::Result<Self>;
    }
    ControlFlow: [Model + Copy + Default + Eq] { variants { Structured, Blocks } }
    Counts: [Model + Copy + Default + Eq] {
        fields { instruction_count: usize, block_count: usize, temporary_count: usize, value_count: usize, mix: Mix }
    }
    Declared: [Model + Copy + Eq + PartialOrd + Ord] {
        variants {
            Binding { binding: usize }, Field { buffer: usize, field: usize },
            Element { entry: usize, signature: d3d::SignatureKind, element: usize }
        }
    }
    Function: [Model + Default] {
        fields { name: String, entry: Option<usize>, counts: Counts, instructions: Range<usize>, blocks: Vec<Block> }
    }
    HeapAccess: [Model] {
        fields { instruction: usize, sampler: bool, index: Option<u32>, non_uniform: bool, type_name: Option<String> }
    }
    Instruction: [Model] {
        fields {
            opcode: Cow<'static, str>, class: d3d::InstructionClass, results: Vec<String>, operands: Vec<String>,
            names: Vec<String>, offset: usize, bit: u8, line: usize, source: Option<SourcePlace>
        }
    }
    Mix: [Model + Copy + Default + Eq] {
        fields {
            arithmetic: usize, sampling: usize, memory: usize, atomic: usize, flow: usize, barrier: usize, wave: usize,
            other: usize
        }
        fn named(self: &Self) -> impl Iterator<Item = (&'static str, usize)>;
    }
    Program: [Model + Default] {
        fields {
            control_flow: ControlFlow, counts: Counts, group_shared_bytes: u32, functions: Vec<Function>,
            uses: Vec<Use>, unused: Vec<String>, sampler_pairs: Vec<SamplerPair>, heap_accesses: Vec<HeapAccess>,
            files: Vec<String>, instructions: Vec<Instruction>
        }
        fn use_of(self: &Self, subject: Declared) -> Option<&Use>;
        fn block_of(self: &Self, instruction: usize) -> Option<(usize, usize)>;
        fn read(bytes: &[u8], shader: &mut shader::Shader) -> Option<Self>;
    }
    SamplerPair: [Model + Copy + Eq + PartialOrd + Ord] { fields { texture: Option<usize>, sampler: Option<usize> } }
    SourcePlace: [Model + Copy + Eq] { fields { file: usize, line: u32, column: u32 } }
    Use: [Model] {
        fields { subject: Declared, name: String, instructions: Vec<usize>, read: bool, written: bool, atomic: bool }
    }
}

/// The result does not borrow the mix.
fn named(mix: &Mix) -> impl Iterator + use<> {
    mix.named()
}
