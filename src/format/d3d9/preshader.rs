//! `PRES`: the expressions that an effect moves out of a shader and computes on the CPU.

use super::{
    ConstantTable,
    comment::{at_comment, comment, tagged},
};
use crate::base::{Result, macros::open_enum, reader::Reader};

open_enum! {
    /// What a preshader's instruction does.
    PreshaderOpcode {
        MOV = 0x100 "mov",
        NEG = 0x101 "neg",
        RCP = 0x103 "rcp",
        FRC = 0x104 "frc",
        EXP = 0x105 "exp",
        LOG = 0x106 "log",
        RSQ = 0x107 "rsq",
        SIN = 0x108 "sin",
        COS = 0x109 "cos",
        ASIN = 0x10a "asin",
        ACOS = 0x10b "acos",
        ATAN = 0x10c "atan",
        MIN = 0x200 "min",
        MAX = 0x201 "max",
        LT = 0x202 "lt",
        GE = 0x203 "ge",
        ADD = 0x204 "add",
        MUL = 0x205 "mul",
        ATAN2 = 0x206 "atan2",
        DIV = 0x208 "div",
        CMP = 0x300 "cmp",
        MOVC = 0x301 "movc",
        DOT = 0x500 "dot",
        NOISE = 0x502 "noise",
        DOT_SWIZZLED = 0x70e "d3ds_dotswiz",
    }
}

open_enum! {
    /// Where a preshader keeps a value.
    PreshaderRegister {
        LITERAL = 1 "literal",
        CONSTANT = 2 "constant",
        INPUT = 3 "input",
        FLOAT_OUTPUT = 4 "float output",
        BOOLEAN_OUTPUT = 5 "boolean output",
        INTEGER_OUTPUT = 6 "integer output",
        TEMPORARY = 7 "temporary",
    }
}

/// A program that fills some of a shader's constant registers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preshader {
    /// The effect's parameters that it reads.
    pub constants: Option<ConstantTable>,
    /// Its literal numbers.
    pub literals: Vec<f64>,
    /// Its instructions.
    pub instructions: Vec<PreshaderInstruction>,
}

/// One instruction of a preshader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PreshaderInstruction {
    /// What it does.
    pub opcode: PreshaderOpcode,
    /// How many consecutive components it works on.
    pub components: u32,
    /// Whether its first source is one component, used for all.
    pub is_scalar: bool,
    /// What it reads.
    pub sources: Vec<PreshaderOperand>,
    /// What it writes.
    pub destination: PreshaderOperand,
}

/// A value in a preshader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PreshaderOperand {
    /// Where it is kept.
    pub register: PreshaderRegister,
    /// Four times its register, plus its first component.
    pub component: u32,
    /// The register and component of each index that is added to it, innermost first.
    pub indices: Vec<(PreshaderRegister, u32)>,
}

impl Preshader {
    pub(super) fn read(mut reader: Reader<'_>) -> Result<Self> {
        let mut preshader = Self::default();
        reader.u32("version")?;
        while at_comment(&reader) {
            reader.group("comment", |reader| preshader.read_comment(comment(reader)?))?;
        }
        reader.remainder("end token");
        Ok(preshader)
    }

    fn read_comment(&mut self, mut data: Reader<'_>) -> Result<()> {
        match data.rest().first_chunk() {
            Some(b"CTAB") if self.constants.is_none() => self.constants = Some(ConstantTable::read(tagged(data)?)?),
            Some(b"CLIT") => {
                let mut data = tagged(data)?;
                let count = data.stated("literal count")?;
                self.literals = data.records("literal", count, 8, |it| it.u64("value").map(f64::from_bits))?;
            }
            Some(b"FXLC") => {
                let mut data = tagged(data)?;
                let count = data.stated("instruction count")?;
                for _ in 0..data.room_for("instructions", count, 20)? {
                    self.instructions.push(data.group("instruction", instruction)?);
                }
                data.remainder("end marks");
            }
            _ => drop(data.remainder("data")),
        }
        Ok(())
    }
}

fn instruction(reader: &mut Reader<'_>) -> Result<PreshaderInstruction> {
    let token = reader.u32("instruction token")?;
    let opcode = reader.explained(PreshaderOpcode(token >> 20 & 0x7ff));
    let mut sources = Vec::new();
    let count = reader.stated("source count")?;
    for _ in 0..reader.room_for("sources", count, 12)? {
        sources.push(reader.group("source", operand)?);
    }
    let destination = reader.group("destination", operand)?;
    Ok(PreshaderInstruction { opcode, components: token & 0xffff, is_scalar: token >> 31 != 0, sources, destination })
}

fn operand(reader: &mut Reader<'_>) -> Result<PreshaderOperand> {
    let mut indices = Vec::new();
    for _ in 0..reader.stated("index count")?.within(crate::base::limits::NESTING)?.value {
        indices.push((reader.named("index register")?, reader.u32("index component")?));
    }
    Ok(PreshaderOperand { register: reader.named("register")?, component: reader.u32("component")?, indices })
}
