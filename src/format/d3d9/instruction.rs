//! One instruction of the token stream.

use super::{
    Opcode, Operand, Profile,
    opcode::{Class, Facts},
};
use crate::base::{
    Result,
    macros::open_enum,
    reader::{Reader, words},
    stated::Stated,
};

open_enum! {
    /// The semantic of a declared input or output.
    Usage {
        POSITION = 0 "POSITION",
        BLEND_WEIGHT = 1 "BLENDWEIGHT",
        BLEND_INDICES = 2 "BLENDINDICES",
        NORMAL = 3 "NORMAL",
        POINT_SIZE = 4 "PSIZE",
        TEXCOORD = 5 "TEXCOORD",
        TANGENT = 6 "TANGENT",
        BINORMAL = 7 "BINORMAL",
        TESS_FACTOR = 8 "TESSFACTOR",
        TRANSFORMED_POSITION = 9 "POSITIONT",
        COLOR = 10 "COLOR",
        FOG = 11 "FOG",
        DEPTH = 12 "DEPTH",
        SAMPLE = 13 "SAMPLE",
    }
}

open_enum! {
    /// The shape of the texture behind a declared sampler.
    TextureType {
        UNKNOWN = 0 "unknown",
        TWO_D = 2 "2d",
        CUBE = 3 "cube",
        VOLUME = 4 "volume",
    }
}

/// What a `dcl` says about its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// The semantic. A pixel shader before 3.0 stores none.
    pub usage: Usage,
    /// The semantic index.
    pub index: u32,
    /// A sampler's texture.
    pub texture: TextureType,
}

/// An instruction, a declaration or a constant's definition.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// Where it starts, from the shader's first byte.
    pub offset: usize,
    /// Its size in bytes.
    pub size: usize,
    /// What it does.
    pub opcode: Opcode,
    /// The opcode's own bits: a comparison, or whether a `texld` projects (1) or biases (2).
    pub controls: u8,
    /// Whether it runs together with the instruction before it.
    pub coissued: bool,
    /// The register that it writes, declares or defines. That of `texkill` is read.
    pub destination: Option<Operand>,
    /// The predicate that guards it.
    pub predicate: Option<Operand>,
    /// The registers that it reads.
    pub sources: Vec<Operand>,
    /// What a `dcl` declares.
    pub declaration: Option<Declaration>,
    /// The value of a `def`, `defi` or `defb`. For an unknown opcode, every token of the instruction.
    pub words: Vec<u32>,
}

/// Set in every operand's token, and clear in an instruction's.
pub(super) const PARAMETER: u32 = 1 << 31;
const COISSUED: u32 = 1 << 30;
const PREDICATED: u32 = 1 << 28;

impl Instruction {
    pub(super) fn read(reader: &mut Reader<'_>, profile: Profile) -> Result<Self> {
        let offset = reader.offset();
        let token = reader.u32("instruction token")?;
        let opcode = reader.explained(Opcode(token & 0xffff));
        let facts = opcode.facts(profile);
        let length = match facts {
            _ if profile.major >= 2 => token >> 24 & 15,
            Some(Facts { class, sources, .. }) => {
                let first = u32::from(class != Class::Control) + u32::from(opcode == Opcode::DCL);
                first + u32::from(sources) + opcode.literals()
            }
            None => words(reader.rest()).take(15).take_while(|word| word & PARAMETER != 0).count() as u32,
        };
        let body = &mut reader.take("operands", Stated::new(length * 4, "instruction token", offset))?;
        let mut instruction = Self {
            offset,
            size: reader.offset() - offset,
            opcode,
            controls: (token >> 16) as u8,
            coissued: token & COISSUED != 0,
            ..Self::default()
        };
        let Some(facts) = facts else {
            instruction.words = [vec![token], body.words("operands", length)?].concat();
            return Ok(instruction);
        };
        reader.name_group(instruction.mnemonic(profile));
        if opcode == Opcode::DCL {
            let word = body.u32("declaration")?;
            let (usage, texture) = (Usage(word & 15), TextureType(word >> 27 & 15));
            instruction.declaration = Some(Declaration { usage, index: word >> 16 & 15, texture });
        }
        if facts.class != Class::Control {
            instruction.destination = Some(Operand::read(body, "destination", profile, Operand::destination)?);
        }
        if token & PREDICATED != 0 {
            instruction.predicate = Some(Operand::read(body, "predicate", profile, Operand::source)?);
        }
        for _ in 0..opcode.literals() {
            instruction.words.push(body.u32("value")?);
        }
        while !body.is_empty() {
            instruction.sources.push(Operand::read(body, "source", profile, Operand::source)?);
        }
        Ok(instruction)
    }

    /// Whether it is known, and has the operands that its opcode takes.
    pub(super) fn is_regular(&self, profile: Profile) -> bool {
        self.opcode.facts(profile).is_some_and(|facts| usize::from(facts.sources) == self.sources.len())
            && self.destination.iter().chain(&self.sources).all(|operand| operand.token & PARAMETER != 0)
    }

    /// The opcode's name in this profile, without a comparison or modifiers.
    pub fn mnemonic(&self, profile: Profile) -> &'static str {
        match (self.opcode, self.controls) {
            (Opcode::TEXCRD, _) if profile.is_before(1, 4) => "texcoord",
            (Opcode::TEXLD, _) if profile.is_before(1, 4) => "tex",
            (Opcode::TEXLD, 1) => "texldp",
            (Opcode::TEXLD, 2) => "texldb",
            (opcode, _) => opcode.name().unwrap_or("unknown"),
        }
    }

    /// The components that it may read from the register of one of its sources, with bit 0 for x.
    ///
    /// `texture` is the type of the sampler that it uses, if any.
    pub fn components_read(&self, source: usize, profile: Profile, texture: TextureType) -> u8 {
        let Some(operand) = self.sources.get(source) else { return 0 };
        let written = self.destination.as_ref().map_or(15, Operand::mask);
        let coordinates = if texture == TextureType::TWO_D { 3 } else { 7 };
        operand.selected(match (self.opcode, self.opcode.facts(profile).map_or(15, |facts| facts.reads)) {
            (Opcode::TEXLD, _) if self.controls != 0 => coordinates | 8,
            (Opcode::TEXLD | Opcode::TEXLDD, _) => coordinates,
            (Opcode::TEXLDL, _) => coordinates | 8,
            (Opcode::DST, _) => (if source == 0 { 0b0110 } else { 0b1010 }) & written,
            (Opcode::NRM, reads) => reads | written,
            (_, 0) => written,
            (_, reads) => reads,
        })
    }
}
