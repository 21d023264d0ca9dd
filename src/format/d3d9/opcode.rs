//! The one table of opcodes.

use super::Profile;
use crate::base::macros::open_enum;

/// Which unit runs an instruction. Only a control instruction has no destination.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Arithmetic,
    Texture,
    Control,
}

/// What is known about an opcode.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub class: Class,
    pub sources: u8,
    /// Instruction slots from Shader Model 2 on.
    pub slots: u8,
    /// The swizzle positions that it reads. Zero means those that it writes.
    pub reads: u8,
}

macro_rules! opcodes {
    ($($constant:ident = $value:literal $text:literal $class:ident $sources:literal $slots:literal $reads:literal,)*) => {
        open_enum! {
            /// What an instruction does. Its name is the mnemonic without suffixes.
            Opcode { $($constant = $value $text,)* }
        }

        impl Opcode {
            fn row(self) -> Option<Facts> {
                match self.0 {
                    $($value => Some(Facts { class: Class::$class, sources: $sources, slots: $slots, reads: $reads }),)*
                    _ => None,
                }
            }
        }
    };
}

// Number, mnemonic, class, sources, slots, positions read.
opcodes! {
    NOP = 0 "nop" Control 0 0 0b0000,
    MOV = 1 "mov" Arithmetic 1 1 0b0000,
    ADD = 2 "add" Arithmetic 2 1 0b0000,
    SUB = 3 "sub" Arithmetic 2 1 0b0000,
    MAD = 4 "mad" Arithmetic 3 1 0b0000,
    MUL = 5 "mul" Arithmetic 2 1 0b0000,
    RCP = 6 "rcp" Arithmetic 1 1 0b1000,
    RSQ = 7 "rsq" Arithmetic 1 1 0b1000,
    DP3 = 8 "dp3" Arithmetic 2 1 0b0111,
    DP4 = 9 "dp4" Arithmetic 2 1 0b1111,
    MIN = 10 "min" Arithmetic 2 1 0b0000,
    MAX = 11 "max" Arithmetic 2 1 0b0000,
    SLT = 12 "slt" Arithmetic 2 1 0b0000,
    SGE = 13 "sge" Arithmetic 2 1 0b0000,
    EXP = 14 "exp" Arithmetic 1 1 0b1000,
    LOG = 15 "log" Arithmetic 1 1 0b1000,
    LIT = 16 "lit" Arithmetic 1 1 0b1011,
    DST = 17 "dst" Arithmetic 2 1 0b1110,
    LRP = 18 "lrp" Arithmetic 3 1 0b0000,
    FRC = 19 "frc" Arithmetic 1 1 0b0000,
    M4X4 = 20 "m4x4" Arithmetic 2 4 0b1111,
    M4X3 = 21 "m4x3" Arithmetic 2 3 0b1111,
    M3X4 = 22 "m3x4" Arithmetic 2 4 0b0111,
    M3X3 = 23 "m3x3" Arithmetic 2 3 0b0111,
    M3X2 = 24 "m3x2" Arithmetic 2 2 0b0111,
    CALL = 25 "call" Control 1 2 0b0000,
    CALLNZ = 26 "callnz" Control 2 3 0b0000,
    LOOP = 27 "loop" Control 2 3 0b0000,
    RET = 28 "ret" Control 0 1 0b0000,
    ENDLOOP = 29 "endloop" Control 0 2 0b0000,
    LABEL = 30 "label" Control 1 0 0b0000,
    DCL = 31 "dcl" Arithmetic 0 0 0b0000,
    POW = 32 "pow" Arithmetic 2 3 0b1000,
    CRS = 33 "crs" Arithmetic 2 2 0b0111,
    SGN = 34 "sgn" Arithmetic 3 3 0b0000,
    ABS = 35 "abs" Arithmetic 1 1 0b0000,
    NRM = 36 "nrm" Arithmetic 1 3 0b0111,
    SINCOS = 37 "sincos" Arithmetic 1 8 0b1000,
    REP = 38 "rep" Control 1 3 0b0000,
    ENDREP = 39 "endrep" Control 0 2 0b0000,
    IF = 40 "if" Control 1 3 0b0000,
    IF_COMPARE = 41 "if" Control 2 3 0b0000,
    ELSE = 42 "else" Control 0 1 0b0000,
    ENDIF = 43 "endif" Control 0 1 0b0000,
    BREAK = 44 "break" Control 0 1 0b0000,
    BREAK_COMPARE = 45 "break" Control 2 3 0b0000,
    MOVA = 46 "mova" Arithmetic 1 1 0b0000,
    DEFB = 47 "defb" Arithmetic 0 0 0b0000,
    DEFI = 48 "defi" Arithmetic 0 0 0b0000,
    TEXCRD = 64 "texcrd" Texture 0 1 0b0111,
    TEXKILL = 65 "texkill" Arithmetic 0 1 0b0000,
    TEXLD = 66 "texld" Texture 0 1 0b0111,
    TEXBEM = 67 "texbem" Texture 1 1 0b0111,
    TEXBEML = 68 "texbeml" Texture 1 1 0b0111,
    TEXREG2AR = 69 "texreg2ar" Texture 1 1 0b1001,
    TEXREG2GB = 70 "texreg2gb" Texture 1 1 0b0110,
    TEXM3X2PAD = 71 "texm3x2pad" Texture 1 1 0b0111,
    TEXM3X2TEX = 72 "texm3x2tex" Texture 1 1 0b0111,
    TEXM3X3PAD = 73 "texm3x3pad" Texture 1 1 0b0111,
    TEXM3X3TEX = 74 "texm3x3tex" Texture 1 1 0b0111,
    TEXM3X3SPEC = 76 "texm3x3spec" Texture 2 1 0b0111,
    TEXM3X3VSPEC = 77 "texm3x3vspec" Texture 1 1 0b0111,
    EXPP = 78 "expp" Arithmetic 1 1 0b1000,
    LOGP = 79 "logp" Arithmetic 1 1 0b1000,
    CND = 80 "cnd" Arithmetic 3 1 0b0000,
    DEF = 81 "def" Arithmetic 0 0 0b0000,
    TEXREG2RGB = 82 "texreg2rgb" Texture 1 1 0b0111,
    TEXDP3TEX = 83 "texdp3tex" Texture 1 1 0b0111,
    TEXM3X2DEPTH = 84 "texm3x2depth" Texture 1 1 0b0111,
    TEXDP3 = 85 "texdp3" Texture 1 1 0b0111,
    TEXM3X3 = 86 "texm3x3" Texture 1 1 0b0111,
    TEXDEPTH = 87 "texdepth" Arithmetic 0 1 0b0000,
    CMP = 88 "cmp" Arithmetic 3 1 0b0000,
    BEM = 89 "bem" Arithmetic 2 2 0b0011,
    DP2ADD = 90 "dp2add" Arithmetic 3 2 0b0011,
    DSX = 91 "dsx" Arithmetic 1 2 0b0000,
    DSY = 92 "dsy" Arithmetic 1 2 0b0000,
    TEXLDD = 93 "texldd" Texture 4 3 0b0111,
    SETP = 94 "setp" Arithmetic 2 1 0b0000,
    TEXLDL = 95 "texldl" Texture 2 2 0b1111,
    BREAK_PREDICATE = 96 "break" Control 1 3 0b0000,
    PHASE = 0xfffd "phase" Control 0 0 0b0000,
}

impl Opcode {
    /// Its row of the table, with the number of sources that it has in this profile.
    pub(super) fn facts(self, profile: Profile) -> Option<Facts> {
        let row = self.row()?;
        let sources = match self {
            Self::TEXLD if profile.major >= 2 => 2,
            Self::TEXLD | Self::TEXCRD if !profile.is_before(1, 4) => 1,
            Self::SINCOS if profile.major < 3 => 3,
            _ => row.sources,
        };
        Some(Facts { sources, ..row })
    }

    /// How many literal words follow the destination.
    pub(super) fn literals(self) -> u32 {
        match self {
            Self::DEF | Self::DEFI => 4,
            Self::DEFB => 1,
            _ => 0,
        }
    }

    /// Whether it declares a register or defines a constant, and so does nothing at run time.
    pub fn is_declaration(self) -> bool {
        self == Self::DCL || self.literals() > 0
    }

    /// Whether the texture unit runs it.
    pub fn is_texture(self) -> bool {
        self.row().is_some_and(|row| row.class == Class::Texture)
    }

    /// How many consecutive registers its second source stands for. It is 1 except in a matrix product.
    pub fn matrix_rows(self) -> u32 {
        self.row().filter(|_| (Self::M4X4..=Self::M3X2).contains(&self)).map_or(1, |row| row.slots.into())
    }
}
