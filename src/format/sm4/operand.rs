//! Operands: a token, extensions of it, and then indices or literal values.

use crate::base::{Result, d3d::MinPrecision, limits::deeper, macros::open_enum, reader::Reader};

open_enum! {
    /// What an operand names, with the prefix that listings give it.
    OperandKind {
        TEMP = 0 "r",
        INPUT = 1 "v",
        OUTPUT = 2 "o",
        INDEXABLE_TEMP = 3 "x",
        LITERAL = 4 "l",
        LITERAL_64 = 5 "d",
        SAMPLER = 6 "s",
        RESOURCE = 7 "t",
        CONSTANT_BUFFER = 8 "cb",
        IMMEDIATE_BUFFER = 9 "icb",
        LABEL = 10 "label",
        PRIMITIVE_ID = 11 "vPrim",
        DEPTH = 12 "oDepth",
        NULL = 13 "null",
        RASTERIZER = 14 "rasterizer",
        OUTPUT_COVERAGE = 15 "oMask",
        STREAM = 16 "m",
        FUNCTION_BODY = 17 "fb",
        FUNCTION_TABLE = 18 "ft",
        INTERFACE = 19 "fp",
        FUNCTION_INPUT = 20 "iv",
        FUNCTION_OUTPUT = 21 "ov",
        OUTPUT_CONTROL_POINT_ID = 22 "vOutputControlPointID",
        FORK_INSTANCE_ID = 23 "vForkInstanceID",
        JOIN_INSTANCE_ID = 24 "vJoinInstanceID",
        INPUT_CONTROL_POINT = 25 "vicp",
        OUTPUT_CONTROL_POINT = 26 "vocp",
        PATCH_CONSTANT = 27 "vpc",
        DOMAIN_POINT = 28 "vDomain",
        THIS = 29 "this",
        UAV = 30 "u",
        GROUP_SHARED = 31 "g",
        THREAD_ID = 32 "vThreadID",
        GROUP_ID = 33 "vThreadGroupID",
        THREAD_ID_IN_GROUP = 34 "vThreadIDInGroup",
        INPUT_COVERAGE = 35 "vCoverage",
        THREAD_INDEX_IN_GROUP = 36 "vThreadIDInGroupFlattened",
        GS_INSTANCE_ID = 37 "vGSInstanceID",
        DEPTH_GREATER_EQUAL = 38 "oDepthGE",
        DEPTH_LESS_EQUAL = 39 "oDepthLE",
        CYCLE_COUNTER = 40 "vCycleCounter",
        STENCIL_REF = 41 "oStencilRef",
        INNER_COVERAGE = 42 "vInnerCoverage",
    }
}

impl OperandKind {
    /// The class of the binding that it names, if it names one.
    pub fn class(self) -> Option<crate::base::d3d::ResourceClass> {
        let position =
            [Self::RESOURCE, Self::UAV, Self::CONSTANT_BUFFER, Self::SAMPLER].iter().position(|&kind| kind == self);
        crate::base::d3d::ResourceClass::BY_NUMBER.get(position?).copied()
    }
}

/// Which of a register's components an operand takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Components {
    /// The register has none, or only one.
    #[default]
    Whole,
    /// One bit for each that is written.
    Mask(u8),
    /// The component in each of the four places.
    Swizzle([u8; 4]),
    /// One component.
    One(u8),
}

impl Components {
    /// One bit for each component that it names.
    pub fn mask(self) -> u8 {
        match self {
            Self::Whole => 15,
            Self::Mask(mask) => mask,
            Self::Swizzle(places) => places.iter().fold(0, |mask, place| mask | 1 << (place & 3)),
            Self::One(component) => 1 << (component & 3),
        }
    }
}

/// One index of an operand: a number, and perhaps a register that is added to it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Index {
    /// The number.
    pub offset: u64,
    /// The register.
    pub relative: Option<Operand>,
}

/// A register or a literal.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Operand {
    /// What it names.
    pub kind: OperandKind,
    /// Its components.
    pub components: Components,
    /// Its indices. In Shader Model 5.1 a binding's first is its range id.
    pub indices: Vec<Index>,
    /// A literal's words.
    pub values: Vec<u32>,
    /// Whether it is negated.
    pub negated: bool,
    /// Whether its absolute value is taken.
    pub absolute: bool,
    /// Its minimum precision.
    pub precision: MinPrecision,
    /// Whether its index may differ between threads.
    pub non_uniform: bool,
}

impl Operand {
    /// The number in one of its indices.
    pub fn index(&self, position: usize) -> Option<u32> {
        self.indices.get(position).map(|index| index.offset as u32)
    }

    pub(super) fn read(reader: &mut Reader<'_>, depth: u32) -> Result<Self> {
        let token = reader.u32("operand")?;
        let mut operand = Self { kind: reader.explained(OperandKind(token >> 12 & 0xff)), ..Self::default() };
        let selector = (token >> 4) as u8;
        operand.components = match (token & 3, token >> 2 & 3) {
            (2, 0) => Components::Mask(selector & 15),
            (2, 1) => Components::Swizzle([0, 2, 4, 6].map(|shift| selector >> shift & 3)),
            (2, _) => Components::One(selector & 3),
            _ => Components::Whole,
        };
        let mut last = token;
        while last >> 31 != 0 {
            last = reader.u32("operand's modifiers")?;
            if last & 0x3f == 1 {
                (operand.negated, operand.absolute) = (last & 1 << 6 != 0, last & 1 << 7 != 0);
                (operand.precision, operand.non_uniform) = (MinPrecision(last >> 14 & 7), last & 1 << 17 != 0);
            }
        }
        if matches!(operand.kind, OperandKind::LITERAL | OperandKind::LITERAL_64) {
            let scalar = if operand.kind == OperandKind::LITERAL { 1 } else { 2 };
            operand.values = reader.words("literal", if token & 3 == 2 { 4 } else { scalar })?;
        }
        for form in (0..token >> 20 & 3).map(|position| token >> (22 + 3 * position) & 7) {
            let offset = match form {
                0 | 3 => reader.u32("index")?.into(),
                1 | 4 => reader.u64("index")?.rotate_left(32),
                2 => 0,
                _ => return Err(reader.malformed(format!("an operand's index has the unknown form {form}"))),
            };
            let relative = if form >= 2 { Some(Self::read(reader, deeper(depth)?)?) } else { None };
            operand.indices.push(Index { offset, relative });
        }
        Ok(operand)
    }
}
