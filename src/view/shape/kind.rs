//! The ways of looking at a shader.

use std::str::FromStr;

macro_rules! views {
    ($($(#[$meta:meta])* $view:ident $(= $number:literal)? $name:literal,)*) => {
        /// A view. Its name appears in links, attributes and flags, so it never changes.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum View {
            $(#[doc = concat!("`", $name, "`")] $(#[$meta])* $view $(= $number)?,)*
        }

        impl View {
            /// Every view, in the order of their tabs.
            pub const ALL: &[Self] = &[$(Self::$view),*];

            /// The name in links, attributes and flags.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$view => $name,)*
                }
            }
        }
    };
}

views! {
    #[default]
    Overview "overview",
    Signatures "signatures",
    Bindings "bindings",
    Buffers "buffers",
    RootSignature "root-signature",
    Code "code",
    // The later views keep the numbers that they were released with.
    Hlsl = 10 "hlsl",
    Source = 6 "source",
    Container "container",
    Pipeline "pipeline",
    Compare "compare",
}

impl View {
    /// Whether it has nothing to show of HLSL source.
    #[doc(hidden)]
    pub fn needs_binary(self) -> bool {
        matches!(self, Self::Code | Self::Hlsl | Self::Source | Self::Container)
    }

    /// The tabs stand in groups: 0 is the interface, 1 the code, and 2 several files.
    #[doc(hidden)]
    pub fn group(self) -> u8 {
        u8::from(self.needs_binary()) + 2 * u8::from(matches!(self, Self::Pipeline | Self::Compare))
    }

    /// The label of its tab.
    #[doc(hidden)]
    pub fn title(self) -> String {
        if self == Self::Hlsl { "HLSL".into() } else { crate::base::words::capitalized(self.name()) }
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
