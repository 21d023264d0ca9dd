//! The token stream from its version to its end.

use super::{
    ConstantTable, Instruction, Preshader, Profile,
    comment::{COMMENT, at_comment, comment, tagged},
    instruction::PARAMETER,
};
use crate::base::{
    Error, Result, limits,
    reader::{Reader, until_zero, words},
    stated::End,
};

const END: u32 = 0xffff;

/// Whether bytes start with the version token of a Direct3D 9 shader.
pub fn is_program(start: &[u8]) -> bool {
    // The lean build takes it for a file of unknown form, which it leaves to the full one.
    !cfg!(dxlens_lean) && words(start).next().and_then(Profile::from_token).is_some()
}

/// The size of the shader that starts these bytes, if it decodes cleanly up to its end token and does something.
///
/// It stops at the first token that no assembler writes, and does not look inside comments. The second number is how
/// many instructions and comments it looked at.
pub(crate) fn program_length(bytes: &[u8]) -> (Option<usize>, usize) {
    let mut visited = 0;
    let mut measure = || {
        let profile = Profile::from_token(words(bytes).next()?)?;
        let reader = &mut Reader::new(bytes, 0).at("tokens", 4).ok()?;
        let mut has_code = false;
        loop {
            visited += 1;
            match words(reader.rest()).next().filter(|token| token & PARAMETER == 0)? {
                END => return has_code.then(|| reader.offset() + 4),
                token if token & 0xffff == COMMENT => drop(comment(reader).ok()?),
                _ => {
                    let instruction =
                        Instruction::read(reader, profile).ok().filter(|read| read.is_regular(profile))?;
                    has_code |= instruction.destination.is_some();
                }
            }
        }
    };
    (measure(), visited)
}

/// A vertex or pixel shader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// Its stage and version.
    pub profile: Profile,
    /// Its size in bytes, up to and with the end token. Without one, all the bytes given.
    pub size: usize,
    /// The names of its constants. An assembled or stripped shader has none.
    pub constants: Option<ConstantTable>,
    /// The name of its entry point, from the debug information.
    pub entry_name: Option<String>,
    /// What an effect computes on the CPU before the shader runs.
    pub preshader: Option<Preshader>,
    /// Its instructions, with declarations and definitions.
    pub instructions: Vec<Instruction>,
    /// The first thing that could not be read.
    pub damage: Option<Error>,
}

impl Program {
    /// Decodes a shader. This fails only if there is no version token: other damage keeps what was read.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        limits::SHADER_BYTES.check(bytes.len() as u64)?;
        Self::read(Self::reader(bytes))
    }

    /// No size is stated for the whole, so a file is taken as cut off if it does not end with the end token.
    pub(crate) fn reader(bytes: &[u8]) -> Reader<'_> {
        let is_whole = words(bytes).rfind(|&word| word != 0) == Some(END);
        Reader::new(bytes, 0).ending(if is_whole { End::Unknown } else { End::Cut(bytes.len()) })
    }

    pub(crate) fn read(mut reader: Reader<'_>) -> Result<Self> {
        let (start, size) = (reader.offset(), reader.rest().len());
        let profile = Profile::read(&mut reader)?;
        let mut program = Self {
            profile,
            size,
            constants: None,
            entry_name: None,
            preshader: None,
            instructions: Vec::new(),
            damage: None,
        };
        match program.read_tokens(&mut reader) {
            Ok(()) => program.size = reader.offset() - start,
            Err(error) => drop(program.damage.get_or_insert(error.at_end_of_file())),
        }
        Ok(program)
    }

    fn read_tokens(&mut self, reader: &mut Reader<'_>) -> Result<()> {
        loop {
            if words(reader.rest()).next().is_none_or(|token| token == END) {
                return reader.u32("end token").map(drop);
            } else if at_comment(reader) {
                reader.group("comment", |reader| {
                    let data = comment(reader)?;
                    if let Err(error) = self.read_comment(data) {
                        self.damage.get_or_insert(error.at(data.offset()));
                    }
                    Ok(())
                })?;
            } else {
                let instruction = reader.group("instruction", |reader| Instruction::read(reader, self.profile))?;
                self.instructions.push(instruction);
            }
        }
    }

    /// Only the first table and the first preshader count, and none after damage, which keeps the work linear.
    fn read_comment(&mut self, mut data: Reader<'_>) -> Result<()> {
        match data.rest().first_chunk().filter(|_| self.damage.is_none()) {
            Some(b"CTAB") if self.constants.is_none() => self.constants = Some(ConstantTable::read(tagged(data)?)?),
            Some(b"PRES") if self.preshader.is_none() => self.preshader = Some(Preshader::read(tagged(data)?)?),
            Some(b"DBUG") => self.entry_name = entry_name(tagged(data)?.remainder("debug information")),
            _ => drop(data.remainder("data")),
        }
        Ok(())
    }
}

/// The header of the debug information starts with its size. Its tenth word is the offset of the entry's name.
fn entry_name(debug: &[u8]) -> Option<String> {
    let offset = words(debug.get(..words(debug).next()? as usize)?).nth(9).filter(|&offset| offset > 0)?;
    Some(until_zero(debug.get(offset as usize..)?).into_owned()).filter(|name| !name.is_empty())
}
