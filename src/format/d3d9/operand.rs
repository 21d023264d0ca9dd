//! The registers that an instruction reads and writes.

use std::fmt;

use super::Profile;
use crate::base::{
    Result,
    d3d::{MinPrecision, component_letters},
    listing::SpanKind,
    macros::{flag_set, open_enum},
    reader::Reader,
};

open_enum! {
    /// A file of registers. The values from 32 are the second meanings of stored numbers 3 and 6.
    RegisterKind {
        TEMPORARY = 0 "r",
        INPUT = 1 "v",
        CONSTANT = 2 "c",
        ADDRESS = 3 "a",
        RASTERIZER_OUTPUT = 4 "oRast",
        COLOR_OUTPUT = 5 "oD",
        TEXCOORD_OUTPUT = 6 "oT",
        INTEGER_CONSTANT = 7 "i",
        TARGET = 8 "oC",
        DEPTH = 9 "oDepth",
        SAMPLER = 10 "s",
        BOOLEAN_CONSTANT = 14 "b",
        LOOP_COUNTER = 15 "aL",
        HALF_TEMPORARY = 16 "half",
        MISCELLANEOUS = 17 "vMisc",
        LABEL = 18 "l",
        PREDICATE = 19 "p",
        TEXTURE = 32 "t",
        OUTPUT = 33 "o",
    }
}

impl RegisterKind {
    /// The name of one of its registers, such as `r0` or `oPos`.
    pub fn register_name(self, number: u32) -> String {
        match (self, number) {
            (Self::RASTERIZER_OUTPUT, 0) => "oPos".into(),
            (Self::RASTERIZER_OUTPUT, 1) => "oFog".into(),
            (Self::RASTERIZER_OUTPUT, 2) => "oPts".into(),
            (Self::MISCELLANEOUS, 0) => "vPos".into(),
            (Self::MISCELLANEOUS, 1) => "vFace".into(),
            (Self::DEPTH | Self::LOOP_COUNTER, _) => self.to_string(),
            _ => format!("{self}{number}"),
        }
    }
}

open_enum! {
    /// What is done to a source before it is used.
    SourceModifier {
        NONE = 0 "x",
        NEGATE = 1 "-x",
        BIAS = 2 "x_bias",
        NEGATED_BIAS = 3 "-x_bias",
        SIGN = 4 "x_bx2",
        NEGATED_SIGN = 5 "-x_bx2",
        COMPLEMENT = 6 "1-x",
        DOUBLE = 7 "x_x2",
        NEGATED_DOUBLE = 8 "-x_x2",
        DIVIDE_BY_Z = 9 "x_dz",
        DIVIDE_BY_W = 10 "x_dw",
        ABSOLUTE = 11 "x_abs",
        NEGATED_ABSOLUTE = 12 "-x_abs",
        NOT = 13 "!x",
    }
}

flag_set! {
    /// How a result is stored.
    ResultModifiers {
        SATURATE = 0 "sat",
        PARTIAL_PRECISION = 1 "pp",
        CENTROID = 2 "centroid",
    }
}

/// The components of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Components {
    /// Those that a destination writes, with bit 0 for x.
    Mask(u8),
    /// The one that a source gives in each position, with 0 for x.
    Swizzle([u8; 4]),
}

/// A destination, a source, a predicate or a relative address.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Operand {
    /// Its first token, as stored.
    pub token: u32,
    /// Its file of registers.
    pub kind: RegisterKind,
    /// Its number in that file.
    pub number: u32,
    /// Its mask or swizzle.
    pub components: Components,
    /// A source's modifier.
    pub modifier: SourceModifier,
    /// A destination's modifiers. The listing adds them to the mnemonic.
    pub result: ResultModifiers,
    /// The power of two by which a result is scaled.
    pub shift: i8,
    /// Its minimum precision, which only the program in an `Aon9` part states.
    pub precision: MinPrecision,
    /// The register that is added to its number.
    pub relative: Option<Box<Operand>>,
}

const RELATIVE: u32 = 1 << 13;
/// The address `a0.x`, which Shader Model 1 implies.
const IMPLIED_ADDRESS: u32 = 0xb000_0000;

impl Operand {
    pub(super) fn source(token: u32, profile: Profile) -> Self {
        let number = token & 0x7ff;
        let (kind, number) = match token >> 28 & 7 | token >> 8 & 0x18 {
            3 if profile.is_pixel => (RegisterKind::TEXTURE, number),
            6 if profile.major >= 3 => (RegisterKind::OUTPUT, number),
            bank @ 11..=13 => (RegisterKind::CONSTANT, (bank - 10) * 2048 + number),
            kind => (RegisterKind(kind), number),
        };
        Self {
            token,
            kind,
            number,
            components: Components::Swizzle([16, 18, 20, 22].map(|bit| (token >> bit & 3) as u8)),
            modifier: SourceModifier(token >> 24 & 15),
            result: ResultModifiers::default(),
            shift: 0,
            precision: MinPrecision(token >> 14 & 3),
            relative: None,
        }
    }

    pub(super) fn destination(token: u32, profile: Profile) -> Self {
        Self {
            components: Components::Mask((token >> 16 & 15) as u8),
            modifier: SourceModifier::NONE,
            result: (token >> 20 & 15).into(),
            shift: (token >> 20) as i8 >> 4,
            ..Self::source(token, profile)
        }
    }

    pub(super) fn read(
        reader: &mut Reader<'_>,
        name: &'static str,
        profile: Profile,
        decode: fn(u32, Profile) -> Self,
    ) -> Result<Self> {
        let mut operand = decode(reader.u32(name)?, profile);
        reader.explained(&operand);
        if operand.token & RELATIVE != 0 {
            let token = if profile.major < 2 { IMPLIED_ADDRESS } else { reader.u32("relative address")? };
            let address = operand.relative.insert(Box::new(Self::source(token, profile)));
            if profile.major < 2 {
                reader.explained(&operand);
            } else {
                reader.explained(address);
            }
        }
        Ok(operand)
    }

    /// Its register without components, such as `r0` or `oPos`.
    pub fn register_name(&self) -> String {
        self.kind.register_name(self.number)
    }

    /// The components that a destination writes, or that a source's swizzle names, with bit 0 for x.
    pub fn mask(&self) -> u8 {
        self.selected(15)
    }

    /// The register's components that lie in these positions of the operand.
    pub(super) fn selected(&self, positions: u8) -> u8 {
        match self.components {
            Components::Mask(mask) => mask & positions,
            Components::Swizzle(swizzle) => {
                (0..).zip(swizzle).fold(0, |mask, (at, component)| mask | (positions >> at & 1) << (component & 3))
            }
        }
    }

    /// Hands over its text, piece by piece.
    pub(super) fn spans(&self, put: &mut dyn FnMut(SpanKind, &str)) {
        let (before, after) = self.modifier.name().and_then(|form| form.split_once('x')).unwrap_or_default();
        if !before.is_empty() {
            put(SpanKind::Plain, before);
        }
        put(if self.kind == RegisterKind::LABEL { SpanKind::Label } else { SpanKind::Value }, &self.register_name());
        if let Some(address) = &self.relative {
            put(SpanKind::Plain, "[");
            address.spans(put);
            put(SpanKind::Plain, "]");
        }
        if !after.is_empty() {
            put(SpanKind::Keyword, after);
        }
        let letters = match self.components {
            Components::Mask(15) | Components::Swizzle([0, 1, 2, 3]) => None,
            Components::Mask(mask) => Some(component_letters(mask)),
            Components::Swizzle(swizzle @ [first, ..]) => {
                let count = if swizzle == [first; 4] { 1 } else { 4 };
                Some(swizzle.iter().take(count).map(|component| component_letters(1 << (component & 3))).collect())
            }
        };
        if let Some(letters) = letters {
            put(SpanKind::Plain, &[".", &letters].concat());
        }
        if self.precision != MinPrecision::DEFAULT {
            put(SpanKind::Keyword, &format!(" {{{}}}", self.precision));
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.spans(&mut |_, piece| text += piece);
        f.pad(&text)
    }
}
