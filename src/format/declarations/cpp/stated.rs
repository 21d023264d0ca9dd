//! A type that the user states, since no file at hand defines it.

use super::super::{Class, Scalar, builtin::numeric_named};
use crate::base::{Error, Result};

/// `NAME=float3`, `NAME=float3@16` or `NAME=24@8`: an HLSL type or a count of bytes, and then an alignment.
pub struct StatedType {
    /// Without namespaces.
    pub name: String,
    pub scalar: Scalar,
    pub count: u32,
    pub alignment: u32,
}

impl StatedType {
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| {
            let forms = "Vec3=float3, with an alignment as Vec3=float3@16, or in bytes as Handle=24@8";
            Error::foreign(format!("{text:.80} does not state a type. One is written as {forms}"))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('=')?;
        let (name, (ty, alignment)) = (name.rsplit("::").next()?.trim(), rest.split_once('@').unzip());
        let (ty, alignment) =
            (ty.unwrap_or(rest).trim(), alignment.map(|own| own.trim().parse::<u32>()).transpose().ok()?);
        let (scalar, count) = match ty.parse() {
            Ok(bytes @ 1..=0x10_0000) => alignment.map(|_| (Scalar::new(Class::Unsigned, 8), bytes))?,
            _ => numeric_named(ty).filter(|own| !own.scalar.is_minimum).map(|own| (own.scalar, own.lanes()))?,
        };
        let is_name =
            name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let alignment = alignment.unwrap_or(scalar.bytes());
        let is_sound = is_name && alignment.is_power_of_two() && (scalar.bytes()..=4096).contains(&alignment);
        is_sound.then(|| Self { name: name.into(), scalar, count, alignment })
    }
}
