//! Tagged properties, kept as the file stores them.

use std::fmt;

use crate::base::{
    macros::{apply, model},
    words,
};

/// One tag of an entry, an element or a resource, known or not.
#[apply(model)]
pub struct Property {
    /// The stored number of the tag.
    pub tag: u32,
    /// What the tag stands for, if it is known.
    pub name: Option<&'static str>,
    /// The stored value.
    pub value: PropertyValue,
}

/// The value of a [`Property`].
#[apply(model)]
#[serde(untagged)]
pub enum PropertyValue {
    /// No value, or one that cannot be shown.
    Null,
    /// An integer of up to 32 bits, or a finite float.
    Number(f64),
    /// A string, the name of a symbol, or a 64-bit integer in hexadecimal.
    Text(String),
    /// A tuple or an array.
    List(Vec<PropertyValue>),
}

impl fmt::Display for PropertyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Number(number) if *number == *number as i64 as f64 => (*number as i64).fmt(f),
            Self::Number(number) => f.pad(&words::float(*number as f32)),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => write!(f, "({})", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}
