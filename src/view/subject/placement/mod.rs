//! Why elements and fields lie where they do, where another compiler would put them, and Tighten's better order.

mod elements;
mod fields;
mod reordered;
mod written;

pub use elements::Elements;
pub use fields::Fields;

/// A better order.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// In registers, or in bytes.
    pub before: u32,
    pub after: u32,
    /// Such as `2 registers, not 3`.
    pub saving: String,
    /// What else to do when using it.
    pub advice: String,
    /// The declarations, in HLSL.
    pub code: String,
}

/// Why something lies where it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub text: String,
    /// Whether a rule has moved it past some room.
    pub is_moved: bool,
}

/// A word with `a` or `an`.
fn one(word: &str) -> String {
    let is_vowel = word.starts_with(['a', 'e', 'i', 'o']);
    format!("{} {word}", if is_vowel { "an" } else { "a" })
}
