//! The things in a shader that can be selected and linked to.

use std::{fmt, str::FromStr};

use crate::base::d3d::SignatureKind;

/// Something to select. Its text form appears in links, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An entry, by its position.
    Entry(usize),
    /// An element of the current entry, by its position in its signature.
    Element(SignatureKind, usize),
    /// A member of the current entry's payload, by its position.
    Payload(usize),
    /// A binding, by its position.
    Binding(usize),
    /// A buffer, by its position.
    Buffer(usize),
    /// A buffer, and a field by its position when each struct is counted before its members.
    Field(usize, usize),
    /// Some of the shader's bytes: the offset of the first, and how many.
    Bytes(usize, usize),
    /// An embedded file by its position, and a line in it from 1, or 0 for none.
    SourceLine(usize, usize),
    /// A line of the listing from 1, and a span in it from 1, or 0 for none.
    Line(usize, usize),
    /// A line of the reconstructed HLSL from 1, and a token in it from 1, or 0 for none.
    Hlsl(usize, usize),
    /// A root parameter, by its position.
    Parameter(usize),
    /// A file by its position in the pipeline, and an element of its entry.
    StageElement(usize, SignatureKind, usize),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(index) => write!(f, "entry.{index}"),
            Self::Element(kind, index) => write!(f, "{}.{index}", kind.name()),
            Self::Bytes(offset, length) => write!(f, "bytes.{offset}.{length}"),
            Self::SourceLine(file, line) => write!(f, "source.{file}.{line}"),
            Self::Line(line, span) => write!(f, "line.{line}.{span}"),
            Self::Hlsl(line, token) => write!(f, "hlsl.{line}.{token}"),
            Self::Parameter(index) => write!(f, "parameter.{index}"),
            Self::StageElement(stage, kind, index) => write!(f, "stage.{stage}.{}.{index}", kind.name()),
            Self::Payload(index) => write!(f, "payload.{index}"),
            Self::Binding(index) => write!(f, "binding.{index}"),
            Self::Buffer(index) => write!(f, "buffer.{index}"),
            Self::Field(buffer, index) => write!(f, "field.{buffer}.{index}"),
        }
    }
}

impl FromStr for Target {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut pieces = text.split('.');
        let kind = pieces.next().ok_or(())?;
        let mut number = || pieces.next().and_then(|piece| piece.parse().ok()).ok_or(());
        Ok(match kind {
            "entry" => Self::Entry(number()?),
            "bytes" => Self::Bytes(number()?, number().unwrap_or(1)),
            "source" => Self::SourceLine(number()?, number().unwrap_or(0)),
            "line" => Self::Line(number()?, number().unwrap_or(0)),
            "hlsl" => Self::Hlsl(number()?, number().unwrap_or(0)),
            "parameter" => Self::Parameter(number()?),
            "stage" => {
                match (number()?, text.splitn(3, '.').nth(2).filter(|rest| !rest.contains("stage")).ok_or(())?.parse()?)
                {
                    (stage, Self::Element(kind, index)) => Self::StageElement(stage, kind, index),
                    _ => return Err(()),
                }
            }
            "payload" => Self::Payload(number()?),
            "binding" => Self::Binding(number()?),
            "buffer" => Self::Buffer(number()?),
            "field" => Self::Field(number()?, number()?),
            _ => Self::Element(SignatureKind::ALL.into_iter().find(|known| known.name() == kind).ok_or(())?, number()?),
        })
    }
}
