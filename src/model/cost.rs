//! What a shader's bytecode costs, and what it wastes. These are counts, and no GPU timings.

use crate::base::macros::{apply, model};

/// A measure is `None` where it cannot be known. Each instruction counts once, however often it runs.
#[apply(model)]
#[derive(Copy, Default, Eq, serde::Deserialize)]
pub struct Cost {
    /// All instructions.
    pub instructions: u32,
    /// Arithmetic, logic, comparisons, conversions and moves.
    pub arithmetic: u32,
    /// Those of them that are trigonometric, exponential, logarithmic or roots.
    pub transcendental: u32,
    /// Samples and gathers.
    pub texture: u32,
    /// Loads, stores and atomic operations.
    pub memory: u32,
    /// Conditional branches. A switch is one.
    pub branches: u32,
    /// Loops.
    pub loops: u32,
    /// The most scalars that are needed later, at any one point.
    pub live: Option<u32>,
    /// The bytes of group-shared memory.
    pub groupshared: u32,
    /// The bytes of writable arrays that are private to a thread.
    pub locals: u32,
    /// The bytes of cbuffers that belong to no field.
    pub padding: Option<u32>,
    /// The bytes of cbuffer fields that nothing reads.
    pub unread: Option<u32>,
    /// The inputs that nothing reads, other than system values.
    pub varyings: Option<u32>,
    /// A hash of the code alone, without names, debug data or the digest.
    #[serde(serialize_with = "as_hex", deserialize_with = "from_hex")]
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub code_hash: u64,
}

fn as_hex<S: serde::Serializer>(hash: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{hash:016x}"))
}

fn from_hex<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    u64::from_str_radix(&<String as serde::Deserialize>::deserialize(deserializer)?, 16)
        .map_err(serde::de::Error::custom)
}

/// One of a [`Cost`]'s numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure(usize);

/// Each one's key in reports, queries and budgets, and its label.
const NAMES: [(&str, &str); 13] = [
    ("instructions", "Instructions"),
    ("arithmetic", "Arithmetic"),
    ("transcendental", "Transcendental"),
    ("texture", "Samples and gathers"),
    ("memory", "Loads, stores and atomics"),
    ("branches", "Branches"),
    ("loops", "Loops"),
    ("live", "Peak of live values"),
    ("groupshared", "Groupshared bytes"),
    ("locals", "Indexed local bytes"),
    ("padding", "Cbuffer bytes of padding"),
    ("unread", "Cbuffer bytes never read"),
    ("varyings", "Inputs never read"),
];

impl Measure {
    /// The count of all instructions.
    pub const INSTRUCTIONS: Self = Self(0);

    /// Every measure.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len()).map(Self)
    }

    /// The one with this key.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|own| own.name() == name)
    }

    /// Its key, such as `loops`.
    pub fn name(self) -> &'static str {
        NAMES.get(self.0).map_or("", |own| own.0)
    }

    /// Its name in words.
    pub fn label(self) -> &'static str {
        NAMES.get(self.0).map_or("", |own| own.1)
    }

    /// Its value.
    pub fn of(self, cost: &Cost) -> Option<u32> {
        let counts = [
            cost.instructions,
            cost.arithmetic,
            cost.transcendental,
            cost.texture,
            cost.memory,
            cost.branches,
            cost.loops,
        ];
        let rest = [cost.live, Some(cost.groupshared), Some(cost.locals), cost.padding, cost.unread, cost.varyings];
        counts.map(Some).into_iter().chain(rest).nth(self.0).flatten()
    }

    /// All the keys, for a message.
    #[doc(hidden)]
    pub fn listed() -> String {
        NAMES.map(|own| own.0).join(", ")
    }
}
