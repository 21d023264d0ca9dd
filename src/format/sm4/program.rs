//! The token stream: a version, a length, and instructions that each state their own length.

use super::{Opcode, Operand};
use crate::{
    base::{
        Error, Result,
        d3d::{InstructionClass, ShaderModel},
        reader::Reader,
        stated::Stated,
    },
    format::container::{Container, Part, PartName},
};

/// The class of custom data that holds a `printf` or `errorf`.
pub(super) const MESSAGE: u32 = 4;

/// One instruction or declaration.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// Where it starts, from the shader's first byte.
    pub offset: usize,
    /// Its size in bytes.
    pub size: usize,
    /// What it does.
    pub opcode: Opcode,
    /// Its first word, whose bits from 11 on depend on the opcode.
    pub token: u32,
    /// The extended tokens: texel offsets, and a resource's dimension and return type.
    pub extensions: Vec<u32>,
    /// Its operands.
    pub operands: Vec<Operand>,
    /// Its words that are no operands. If it is raw, all but the first.
    pub words: Vec<u32>,
    /// Whether its opcode is unknown or its operands could not be read.
    pub is_raw: bool,
}

impl Instruction {
    /// `width` bits of its first word, from bit `low` on.
    pub fn bits(&self, low: u32, width: u32) -> u32 {
        self.token.checked_shr(low).unwrap_or(0) & u32::MAX.checked_shr(32 - width.min(32)).unwrap_or(0)
    }

    /// One of its [`words`](Self::words), or 0.
    pub fn word(&self, position: usize) -> u32 {
        self.words.get(position).copied().unwrap_or(0)
    }

    /// What kind of work it is.
    pub fn class(&self) -> InstructionClass {
        if self.opcode == Opcode::CUSTOMDATA && self.token >> 11 == MESSAGE {
            InstructionClass::Other
        } else {
            self.opcode.class()
        }
    }

    fn read_body(&mut self, body: &mut Reader<'_>) -> Result<()> {
        let mut count = self.opcode.row().0.len() as u32;
        let mut last = if self.opcode == Opcode::CUSTOMDATA { 0 } else { self.token };
        while last >> 31 != 0 {
            last = *self.extensions.push_mut(body.u32("extended opcode")?);
        }
        if self.opcode == Opcode::FCALL {
            self.words.push(body.u32("function")?);
        } else if self.opcode == Opcode::CUSTOMDATA && self.token >> 11 == MESSAGE {
            self.words = body.words("message id, format, length, operand count and size", 5)?;
            count = self.word(3);
        }
        // FXC gives some instructions fewer operands than others of their kind, or a word of padding.
        while self.operands.len() < count as usize && (self.operands.is_empty() || !body.is_empty()) {
            self.operands.push(Operand::read(body, 0)?);
        }
        self.words.extend(body.words("values", body.rest().len() as u32 / 4)?);
        Ok(())
    }
}

/// A program's instructions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// Its stage and shader model.
    pub model: ShaderModel,
    /// Its declarations and instructions, as far as they could be found.
    pub instructions: Vec<Instruction>,
    /// The first thing that could not be read.
    pub damage: Option<Error>,
}

impl<'a> Container<'a> {
    /// The `SHEX` or `SHDR` part.
    pub fn token_part(&self) -> Option<&Part<'a>> {
        self.find_part(PartName::SHEX).or_else(|| self.find_part(PartName::SHDR))
    }
}

/// Unpacks a program's first word. A library has a kind of its own there.
pub(super) fn model(token: u32) -> ShaderModel {
    ShaderModel::from_token(if token >> 16 == 0xfff0 { 6 << 16 | token & 0xffff } else { token })
}

impl Part<'_> {
    /// Reads a `SHDR` or `SHEX` part.
    pub fn tokens(&self) -> Result<Program> {
        self.read_tokens(true)
    }

    /// Reads its declarations and what uses a UAV's counter, and jumps over the rest.
    pub(crate) fn declarations(&self) -> Result<Program> {
        self.read_tokens(false)
    }

    fn read_tokens(&self, all: bool) -> Result<Program> {
        let mut reader = self.reader();
        let model = reader.u32("program version").map(|token| reader.explained(model(token)))?;
        let length = reader.stated("length in words")?.map(|words| words.saturating_sub(2) * 4);
        let mut program = Program { model, instructions: Vec::new(), damage: None };
        let mut code =
            reader.take("the program", length).map_err(|error| program.damage = Some(error)).unwrap_or(reader);
        if program.damage.is_none() && self.has_known_end() && reader.rest().iter().any(|&byte| byte != 0) {
            let message = format!("the program's length is too small: {} more bytes follow it", reader.rest().len());
            program.damage = Some(length.blame(Error::malformed(message)));
        }
        while !code.is_empty() {
            if let Err(error) = program.read_instruction(&mut code, all) {
                program.damage.get_or_insert(error);
                break;
            }
        }
        Ok(program)
    }
}

impl Program {
    fn read_instruction(&mut self, code: &mut Reader<'_>, all: bool) -> Result<()> {
        let mut ahead = code.traced(None);
        let token = ahead.u32("opcode")?;
        let opcode = Opcode(token & 0x7ff);
        // Custom data, and tables too long for the first word, give their length in the second.
        let is_long =
            opcode == Opcode::CUSTOMDATA || (token >> 24 == 0x80 && opcode.class() == InstructionClass::Declaration);
        let length = if is_long {
            ahead.stated("length")?
        } else {
            Stated::new(token >> 24 & 0x7f, "opcode and length", code.offset())
        };
        if length.value <= u64::from(is_long) {
            let message = format!("the instruction {opcode} has a length of {} words", length.value);
            return Err(length.blame(Error::malformed(message)));
        }
        let mut body = code.take("an instruction", length.map(|words| words * 4))?;
        let uses_counter = matches!(opcode, Opcode::IMM_ATOMIC_ALLOC | Opcode::IMM_ATOMIC_CONSUME);
        if !all
            && !uses_counter
            && opcode.is_valid()
            && (opcode.class() != InstructionClass::Declaration || opcode == Opcode::CUSTOMDATA)
        {
            return Ok(());
        }
        let token = if is_long && opcode != Opcode::CUSTOMDATA { token & !(1 << 31) } else { token };
        let blank =
            Instruction { offset: body.offset(), size: body.rest().len(), opcode, token, ..Instruction::default() };
        body.group("instruction", |body| {
            body.name_group(opcode);
            body.words("opcode and length", 1 + u32::from(is_long))?;
            let (mut rest, mut instruction) = (*body, blank.clone());
            let read = if opcode.is_valid() { instruction.read_body(body) } else { Ok(()) };
            if read.is_err() || !opcode.is_valid() {
                instruction =
                    Instruction { is_raw: true, words: rest.words("words", rest.rest().len() as u32 / 4)?, ..blank };
                self.damage = self.damage.take().or(read.err());
                *body = rest;
            }
            self.instructions.push(instruction);
            Ok(())
        })
    }
}
