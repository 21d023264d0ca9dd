//! The ways of looking at a shader.

use std::str::FromStr;

/// A view. Its name appears in links, attributes and flags, so it never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is described in docs/views.md")]
pub enum View {
    #[default]
    Overview,
    Signatures,
    Bindings,
    Buffers,
    Container,
}

impl View {
    /// Every view, in the order of their tabs.
    pub const ALL: &[Self] = &[Self::Overview, Self::Signatures, Self::Bindings, Self::Buffers, Self::Container];

    /// The name in links, attributes and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overview => "overview",
            Self::Signatures => "signatures",
            Self::Bindings => "bindings",
            Self::Buffers => "buffers",
            Self::Container => "container",
        }
    }
}

impl FromStr for View {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|view| view.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|view| view.name()).collect();
            format!("there is no view \"{name}\"; the views are {}", names.join(", "))
        })
    }
}
