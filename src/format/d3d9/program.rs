//! The token stream from its version to its end.

use std::fmt;

use super::{ConstantTable, Instruction, Preshader, instruction::PARAMETER};
use crate::base::{
    Error, Result, limits,
    reader::{Reader, words},
};

const END: u32 = 0xffff;
const COMMENT: u32 = 0xfffe;

/// What a version token says. It prints as `vs_1_1`, `ps_2_x`, `vs_3_sw` or `lib_4_0_ps_2_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// Whether it is a pixel shader. If not, it is a vertex shader.
    pub is_pixel: bool,
    /// The shader model.
    pub major: u8,
    /// As stored: 1 in `2_x`, and 255 in `2_sw` and `3_sw`.
    pub minor: u8,
    /// Whether it is a function in a library for feature level 9.
    pub is_library: bool,
}

impl Profile {
    fn from_token(token: u32) -> Option<Self> {
        let [minor, major, stage @ (0xfe | 0xff), 0xff] = token.to_le_bytes() else { return None };
        let is_pixel = stage == 0xff;
        matches!((major, minor, is_pixel), (1 | 2, 0 | 1, _) | (1, 2..=4, true) | (3, 0, _) | (2 | 3, 0xff, _))
            .then_some(Self { is_pixel, major, minor, is_library: false })
    }

    /// A library's function has the letters `LV` or `LP` in the upper half of its token.
    fn from_library_token(token: u32) -> Option<Self> {
        let [minor @ (0 | 1), major @ 2, stage @ (b'V' | b'P'), b'L'] = token.to_le_bytes() else { return None };
        Some(Self { is_pixel: stage == b'P', major, minor, is_library: true })
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let offset = reader.offset();
        let token = reader.u32("version")?;
        let profile =
            Self::from_token(token).or(Self::from_library_token(token)).map(|profile| reader.explained(profile));
        profile.ok_or_else(|| Error::foreign("this is not the version token of a Direct3D 9 shader").at(offset))
    }

    /// Whether it is older than `major.minor`.
    pub fn is_before(self, major: u8, minor: u8) -> bool {
        (self.major, self.minor) < (major, minor)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_library { "lib_4_0_" } else { "" })?;
        write!(f, "{}_{}_", if self.is_pixel { "ps" } else { "vs" }, self.major)?;
        match (self.major, self.minor) {
            (2, 1) => f.write_str("x"),
            (_, 0xff) => f.write_str("sw"),
            (_, minor) => write!(f, "{minor}"),
        }
    }
}

/// Whether bytes start with the version token of a Direct3D 9 shader.
pub fn is_program(start: &[u8]) -> bool {
    words(start).next().and_then(Profile::from_token).is_some()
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

/// Reads the comment at the reader's position, and returns its data.
pub(super) fn comment<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>> {
    let length = reader.u32("comment token")? >> 16 & 0x7fff;
    reader.explained(format_args!("{length} words"));
    reader.take("comment", u64::from(length) * 4)
}

/// Whether a comment is next.
pub(super) fn at_comment(reader: &Reader<'_>) -> bool {
    words(reader.rest()).next().is_some_and(|token| token & (PARAMETER | 0xffff) == COMMENT)
}

/// Reads the four characters that say what a comment holds, and returns what follows them.
pub(super) fn tagged<'a>(mut data: Reader<'a>) -> Result<Reader<'a>> {
    let tag = data.text("tag", 4)?;
    data.name_group(tag);
    data.take("data", data.rest().len() as u64)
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
        Self::read(Reader::new(bytes, 0))
    }

    pub(crate) fn read(mut reader: Reader<'_>) -> Result<Self> {
        let (start, size) = (reader.offset(), reader.rest().len());
        let profile = Profile::read(&mut reader)?;
        let mut program =
            Self { profile, size, constants: None, preshader: None, instructions: Vec::new(), damage: None };
        match program.read_tokens(&mut reader) {
            Ok(()) => program.size = reader.offset() - start,
            Err(error) => drop(program.damage.get_or_insert(error)),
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
            Some(b"DBUG") => drop(tagged(data)?.remainder("debug information")),
            _ => drop(data.remainder("data")),
        }
        Ok(())
    }
}
