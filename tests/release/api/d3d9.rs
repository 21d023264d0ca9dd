//! `dxlens::d3d9`, as released. Only ever added to.

use dxlens::{
    Error, d3d,
    d3d9::{
        BufferMapping, ComponentMapping, Components, Constant, ConstantTable, ConstantType, Conversion, Declaration,
        Instruction, Level9, Member, Opcode, Operand, ParameterClass, ParameterType, Preshader, PreshaderInstruction,
        PreshaderOpcode, PreshaderOperand, PreshaderRegister, Profile, Program, RegisterKind, RegisterSet,
        ResultModifiers, RuntimeConstant, SamplerMapping, SourceModifier, TextureType, Usage, is_program,
    },
    listing,
};

use super::shapes::*;

functions! {
    fn is_program(start: &[u8]) -> bool;
}

types! {
    BufferMapping: [Plain + PartialEq] {
        fields { buffer: u16, start: u16, count: u16, target: u16, conversions: [Conversion; 4] }
    }
    ComponentMapping: [Plain + PartialEq] { fields { buffer: u16, row: u16, component: u16, target: u16 } }
    Components: [Plain + Copy + PartialEq + Eq] { variants { Mask(u8), Swizzle([u8; 4]) } }
    Constant: [Plain + PartialEq] {
        fields {
            name: String, set: RegisterSet, register: u32, count: u32, ty: ConstantType, default: Option<Vec<u32>>
        }
    }
    ConstantTable: [Plain + PartialEq] {
        fields { creator: String, target: String, flags: u32, constants: Vec<Constant> }
    }
    ConstantType: [Plain + PartialEq] {
        fields {
            class: ParameterClass, base: ParameterType, rows: u32, columns: u32, elements: u32, members: Vec<Member>
        }
        fn name(self: &Self) -> String;
    }
    Declaration: [Plain + Copy + PartialEq + Eq] { fields { usage: Usage, index: u32, texture: TextureType } }
    Instruction: [Plain + Default + PartialEq] {
        fields {
            offset: usize, size: usize, opcode: Opcode, controls: u8, coissued: bool, destination: Option<Operand>,
            predicate: Option<Operand>, sources: Vec<Operand>, declaration: Option<Declaration>, words: Vec<u32>
        }
        fn mnemonic(self: &Self, profile: Profile) -> &'static str;
        fn components_read(self: &Self, source: usize, profile: Profile, texture: TextureType) -> u8;
    }
    Level9: [Plain + PartialEq] {
        fields {
            floats: Vec<BufferMapping>, integers: Vec<ComponentMapping>, booleans: Vec<ComponentMapping>,
            samplers: Vec<SamplerMapping>, runtime_constants: Vec<RuntimeConstant>, program: Program
        }
        fn listing(self: &Self) -> listing::Listing;
    }
    Member: [Plain + PartialEq] { fields { name: String, ty: ConstantType } }
    Opcode: [] {
        fn is_declaration(self: Self) -> bool;
        fn is_texture(self: Self) -> bool;
        fn matrix_rows(self: Self) -> u32;
    }
    Operand: [Plain + PartialEq + Display] {
        fields {
            token: u32, kind: RegisterKind, number: u32, components: Components, modifier: SourceModifier,
            result: ResultModifiers, shift: i8, precision: d3d::MinPrecision, relative: Option<Box<Self>>
        }
        fn register_name(self: &Self) -> String;
        fn mask(self: &Self) -> u8;
    }
    Preshader: [Plain + Default + PartialEq] {
        fields { constants: Option<ConstantTable>, literals: Vec<f64>, instructions: Vec<PreshaderInstruction> }
    }
    PreshaderInstruction: [Plain + PartialEq] {
        fields {
            opcode: PreshaderOpcode, components: u32, is_scalar: bool, sources: Vec<PreshaderOperand>,
            destination: PreshaderOperand
        }
    }
    PreshaderOperand: [Plain + PartialEq] {
        fields { register: PreshaderRegister, component: u32, indices: Vec<(PreshaderRegister, u32)> }
    }
    Profile: [Plain + Copy + PartialEq + Eq + Display] {
        fields { is_pixel: bool, major: u8, minor: u8, is_library: bool }
        fn is_before(self: Self, major: u8, minor: u8) -> bool;
    }
    Program: [Plain + PartialEq] {
        fields {
            profile: Profile, size: usize, constants: Option<ConstantTable>, preshader: Option<Preshader>,
            instructions: Vec<Instruction>, damage: Option<Error>
        }
        fn listing(self: &Self) -> listing::Listing;
        fn slots(self: &Self) -> (u32, u32);
        fn parse(bytes: &[u8]) -> dxlens::Result<Self>;
    }
    RegisterKind: [] { fn register_name(self: Self, number: u32) -> String; }
    RuntimeConstant: [Plain + PartialEq] { fields { kind: u16, target: u16 } }
    SamplerMapping: [Plain + PartialEq] { fields { texture: u8, sampler: u8, target: u8 } }
}

open_enums! {
    Conversion { FLOAT BOOL INT UINT }
    Opcode {
        NOP MOV ADD SUB MAD MUL RCP RSQ DP3 DP4 MIN MAX SLT SGE EXP LOG LIT DST LRP FRC M4X4 M4X3 M3X4 M3X3 M3X2 CALL
        CALLNZ LOOP RET ENDLOOP LABEL DCL POW CRS SGN ABS NRM SINCOS REP ENDREP IF IF_COMPARE ELSE ENDIF BREAK
        BREAK_COMPARE MOVA DEFB DEFI TEXCRD TEXKILL TEXLD TEXBEM TEXBEML TEXREG2AR TEXREG2GB TEXM3X2PAD TEXM3X2TEX
        TEXM3X3PAD TEXM3X3TEX TEXM3X3SPEC TEXM3X3VSPEC EXPP LOGP CND DEF TEXREG2RGB TEXDP3TEX TEXM3X2DEPTH TEXDP3
        TEXM3X3 TEXDEPTH CMP BEM DP2ADD DSX DSY TEXLDD SETP TEXLDL BREAK_PREDICATE PHASE
    }
    ParameterClass { SCALAR VECTOR ROW_MAJOR COLUMN_MAJOR OBJECT STRUCT }
    ParameterType {
        VOID BOOL INT FLOAT STRING TEXTURE TEXTURE_1D TEXTURE_2D TEXTURE_3D TEXTURE_CUBE SAMPLER SAMPLER_1D SAMPLER_2D
        SAMPLER_3D SAMPLER_CUBE PIXEL_SHADER VERTEX_SHADER
    }
    PreshaderOpcode {
        MOV NEG RCP FRC EXP LOG RSQ SIN COS ASIN ACOS ATAN MIN MAX LT GE ADD MUL ATAN2 DIV CMP MOVC DOT NOISE
        DOT_SWIZZLED
    }
    PreshaderRegister { LITERAL CONSTANT INPUT FLOAT_OUTPUT BOOLEAN_OUTPUT INTEGER_OUTPUT TEMPORARY }
    RegisterKind {
        TEMPORARY INPUT CONSTANT ADDRESS RASTERIZER_OUTPUT COLOR_OUTPUT TEXCOORD_OUTPUT INTEGER_CONSTANT TARGET DEPTH
        SAMPLER BOOLEAN_CONSTANT LOOP_COUNTER HALF_TEMPORARY MISCELLANEOUS LABEL PREDICATE TEXTURE OUTPUT
    }
    RegisterSet { BOOLEAN INTEGER FLOAT SAMPLER }
    SourceModifier {
        NONE NEGATE BIAS NEGATED_BIAS SIGN NEGATED_SIGN COMPLEMENT DOUBLE NEGATED_DOUBLE DIVIDE_BY_Z DIVIDE_BY_W
        ABSOLUTE NEGATED_ABSOLUTE NOT
    }
    TextureType { UNKNOWN TWO_D CUBE VOLUME }
    Usage {
        POSITION BLEND_WEIGHT BLEND_INDICES NORMAL POINT_SIZE TEXCOORD TANGENT BINORMAL TESS_FACTOR TRANSFORMED_POSITION
        COLOR FOG DEPTH SAMPLE
    }
}

flag_sets! {
    ResultModifiers { SATURATE PARTIAL_PRECISION CENTROID }
}
