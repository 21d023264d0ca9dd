//! How this crate declares its vocabulary: report types, enums that keep unknown values, and flag sets.

pub(crate) use macro_rules_attribute::apply;

/// Marks a type that appears in a report.
macro_rules! model {
    ($(#[$meta:meta])* pub struct $($rest:tt)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        $(#[$meta])*
        pub struct $($rest)*
    };
    ($(#[$meta:meta])* pub enum $($rest:tt)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "kebab-case", rename_all_fields = "camelCase")]
        #[non_exhaustive]
        $(#[$meta])*
        pub enum $($rest)*
    };
}

/// Gives a type with its own `Serialize` a TypeScript form.
macro_rules! typescript_as {
    ($name:ty, $form:expr) => {
        #[cfg(feature = "typescript")]
        impl ts_rs::TS for $name {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &ts_rs::Config) -> String {
                $form
            }

            fn inline(config: &ts_rs::Config) -> String {
                <Self as ts_rs::TS>::name(config)
            }
        }
    };
}

/// An integer newtype with named values. An unknown value survives, and prints and serialises as its number.
macro_rules! open_enum {
    ($(#[$meta:meta])* $name:ident { $($constant:ident = $value:literal $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub struct $name(pub u32);

        impl $name {
            $(#[doc = concat!("`", $text, "`")] pub const $constant: Self = Self($value);)*

            /// Every known value, with its name.
            pub const NAMES: &'static [(u32, &'static str)] = &[$(($value, $text)),*];

            /// The value's name, if it is known.
            pub fn name(self) -> Option<&'static str> {
                $crate::base::macros::name_of(Self::NAMES, self.0)
            }

            /// Whether the value is a known one.
            pub fn is_valid(self) -> bool {
                self.name().is_some()
            }
        }

        impl From<u32> for $name {
            fn from(value: u32) -> Self {
                Self(value)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::base::macros::write_name(f, self.name(), stringify!($name), self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                match self.name() {
                    Some(name) => serializer.serialize_str(name),
                    None => serializer.serialize_u32(self.0),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                $crate::base::macros::value_of(Self::NAMES, deserializer).map(Self)
            }
        }

        $crate::base::macros::typescript_as!($name, concat!($("\"", $text, "\" | ",)* "number").to_owned());
    };
}

/// A set of flags, each declared by its bit's number. Unknown bits survive, and are named `bit N`.
macro_rules! flag_set {
    ($(#[$meta:meta])* $name:ident { $($constant:ident = $bit:literal $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $name(pub u64);

        impl $name {
            $(#[doc = concat!("`", $text, "`")] pub const $constant: Self = Self(1 << $bit);)*

            /// The number of every known bit, with its name.
            pub const NAMES: &'static [(u32, &'static str)] = &[$(($bit, $text)),*];

            /// The names of the bits that are set, lowest first.
            pub fn names(self) -> Vec<std::borrow::Cow<'static, str>> {
                $crate::base::macros::flag_names(Self::NAMES, self.0)
            }

            /// Whether every bit of `flags` is set.
            pub fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }

            /// Whether every bit that is set is a known one.
            pub fn is_valid(self) -> bool {
                self.0 & !(0 $(| 1 << $bit)*) == 0
            }
        }

        impl From<u32> for $name {
            fn from(bits: u32) -> Self {
                Self(bits.into())
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if self.0 == 0 { f.write_str("none") } else { f.write_str(&self.names().join(", ")) }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                $crate::base::macros::NamedMask { mask: format!("{:#x}", self.0), names: self.names() }.serialize(serializer)
            }
        }

        $crate::base::macros::typescript_as!($name, "{ mask: string, names: Array<string> }".to_owned());
    };
}

pub(crate) use {flag_set, model, open_enum, typescript_as};

use std::{borrow::Cow, fmt};

#[derive(serde::Serialize)]
pub(crate) struct NamedMask {
    pub mask: String,
    pub names: Vec<Cow<'static, str>>,
}

pub(crate) fn name_of(names: &[(u32, &'static str)], value: u32) -> Option<&'static str> {
    // Most tables count up from zero.
    let direct = names.get(value as usize).filter(|row| row.0 == value);
    direct.or_else(|| names.iter().find(|row| row.0 == value)).map(|row| row.1)
}

/// Reads an open enum's name, or its number.
pub(crate) fn value_of<'de, D: serde::Deserializer<'de>>(
    names: &[(u32, &str)],
    deserializer: D,
) -> Result<u32, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Written {
        Name(String),
        Number(u32),
    }
    match serde::Deserialize::deserialize(deserializer)? {
        Written::Number(number) => Ok(number),
        Written::Name(name) => {
            let found = names.iter().find(|row| row.1 == name).map(|row| row.0);
            found.ok_or_else(|| serde::de::Error::custom(format_args!("{name:.60} is no known value")))
        }
    }
}

pub(crate) fn write_name(f: &mut fmt::Formatter<'_>, name: Option<&str>, kind: &str, value: u32) -> fmt::Result {
    match name {
        Some(name) => f.pad(name),
        None => f.pad(&format!("{kind}({value})")),
    }
}

/// The numbers of the bits that are set, lowest first.
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

pub(crate) fn flag_names(names: &[(u32, &'static str)], mask: u64) -> Vec<Cow<'static, str>> {
    set_bits(mask).map(|bit| name_of(names, bit).map_or_else(|| format!("bit {bit}").into(), Cow::from)).collect()
}

/// Serialises the decimal that the author wrote, so that JSON and JavaScript show the same number.
pub(crate) fn shortest_float<S: serde::Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    match value.to_string().parse::<f64>() {
        Ok(wide) if wide.is_finite() => serializer.serialize_f64(wide),
        _ => serializer.serialize_none(),
    }
}
