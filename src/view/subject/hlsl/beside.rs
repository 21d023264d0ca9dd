//! What the listing beside the HLSL needs of the code, as plain data that a worker can send.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::reconstruction::Subject;
use crate::{
    base::{
        d3d::InstructionClass,
        listing::{Listing, SpanKind},
    },
    file::ShaderFile,
    front::Code,
    model::{
        Shader,
        program::{ControlFlow, Function, Instruction, Program, SourcePlace, Use},
        registers::Registers,
    },
};

#[derive(Serialize, Deserialize)]
#[serde(remote = "SpanKind")]
enum SentKind {
    Plain,
    Comment,
    Opcode,
    Keyword,
    Type,
    Value,
    Label,
    Global,
    Number,
    Text,
}

/// How far a span starts after the one before, which mostly takes one byte.
#[derive(Serialize, Deserialize)]
struct Span(u32, #[serde(with = "SentKind")] SpanKind);

#[derive(Serialize, Deserialize)]
struct SentInstruction {
    line: usize,
    results: Vec<String>,
    registers_written: Vec<String>,
    source: Option<(usize, u32, u32)>,
}

#[derive(Serialize, Deserialize)]
struct SentUse {
    subject: Subject,
    name: String,
    instructions: Vec<usize>,
    /// Read, written, atomic and whole.
    flags: [bool; 4],
}

/// The listing, and as much of the model as [`Marks`](super::Marks) are made from.
#[derive(Serialize, Deserialize)]
pub struct Beside {
    text: String,
    spans: Vec<Span>,
    line_ends: Vec<u32>,
    has_blocks: bool,
    /// Each one's entry and instructions.
    functions: Vec<(Option<usize>, Range<usize>)>,
    instructions: Vec<SentInstruction>,
    files: Vec<String>,
    uses: Vec<SentUse>,
    registers: Registers,
}

impl Beside {
    /// The code that is listed beside a file's HLSL. It waits for `pause` between its steps.
    pub async fn decode(file: &ShaderFile, pause: impl AsyncFn()) -> Result<Code, String> {
        if let Some(pdb) = file.debug_pdb()
            && let Ok(code) = Code::in_steps(pdb.bytes(), file.shader(), &pause).await
        {
            return Ok(code);
        }
        Code::in_steps(file.bytes(), file.shader(), &pause).await.map_err(|error| error.to_string())
    }

    pub fn new(shader: &Shader, code: &Code) -> Self {
        let Code { listing, program, .. } = code;
        let span = |last: &mut u32, &(start, kind): &(u32, _)| Some(Span(start - std::mem::replace(last, start), kind));
        let instruction = |own: &Instruction| SentInstruction {
            line: own.line,
            results: own.results.clone(),
            registers_written: own.registers_written.clone(),
            source: own.source.map(|place| (place.file, place.line, place.column)),
        };
        let used = |own: &Use| SentUse {
            subject: Subject(own.subject),
            name: own.name.clone(),
            instructions: own.instructions.clone(),
            flags: [own.read, own.written, own.atomic, own.is_whole],
        };
        Self {
            text: listing.text.clone(),
            spans: listing.spans.iter().scan(0, span).collect(),
            line_ends: listing.line_ends.clone(),
            has_blocks: program.control_flow == ControlFlow::Blocks,
            functions: program.functions.iter().map(|own| (own.entry, own.instructions.clone())).collect(),
            instructions: program.instructions.iter().map(instruction).collect(),
            files: program.files.clone(),
            uses: program.uses.iter().map(used).collect(),
            registers: code.registers(shader).clone(),
        }
    }

    /// Code that is good for this view alone: it has no opcodes, operands, real names, blocks or counts.
    pub fn into_code(self) -> Code {
        let span = |start: &mut u32, Span(step, kind)| {
            *start = start.saturating_add(step);
            Some((*start, kind))
        };
        let mut spans = Vec::with_capacity(self.spans.len());
        spans.extend(self.spans.into_iter().scan(0, span));
        let instruction = |own: SentInstruction| Instruction {
            line: own.line,
            results: own.results,
            registers_written: own.registers_written,
            source: own.source.map(|(file, line, column)| SourcePlace { file, line, column }),
            opcode: "".into(),
            class: InstructionClass::Other,
            operands: Vec::new(),
            names: Vec::new(),
            offset: 0,
            bit: 0,
        };
        let used = |SentUse { subject, name, instructions, flags: [read, written, atomic, is_whole] }| Use {
            subject: subject.0,
            name,
            instructions,
            read,
            written,
            atomic,
            is_whole,
        };
        let function = |(entry, instructions)| Function { entry, instructions, ..Function::default() };
        let program = Program {
            control_flow: if self.has_blocks { ControlFlow::Blocks } else { ControlFlow::Structured },
            functions: self.functions.into_iter().map(function).collect(),
            instructions: self.instructions.into_iter().map(instruction).collect(),
            files: self.files,
            uses: self.uses.into_iter().map(used).collect(),
            ..Program::default()
        };
        let listing = Listing { text: self.text, spans, line_ends: self.line_ends, ..Listing::default() };
        Code::followed(listing, program, self.registers)
    }
}
