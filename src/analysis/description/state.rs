//! The state that the user gives, as they write it, and what its words mean.

use crate::base::{
    Error, Location, Result,
    d3d::{DxgiFormat, InputPrimitive},
};

/// What no shader and no header says about a pipeline, and what the user chooses. What is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The format of each render target, such as `R8G8B8A8_UNORM`, or `none`. An empty list says that there is none.
    pub rtv: Option<Vec<String>>,
    /// The depth format, such as `D32_FLOAT`, or `none`.
    pub dsv: Option<String>,
    /// The topology, such as `triangle`.
    pub topology: Option<String>,
    /// Whether the blend state uses a second source.
    pub dual_source: Option<bool>,
    /// The name of the input layout, where the headers have several, or `none`.
    pub layout: Option<String>,
    /// Each is `Struct=Buffer`, or `Struct=slotN` for a vertex struct. `=Buffer` leaves a buffer unpaired.
    pub pairs: Vec<String>,
    /// Where a file gives each key.
    #[serde(skip)]
    pub(super) places: Vec<(&'static str, Location)>,
}

impl State {
    /// This state, with `other`'s values where it has none.
    pub fn or(mut self, mut other: Self) -> Self {
        let keys = ["rtv", "dsv", "topology", "dual-source", "layout"];
        let given = [
            self.rtv.is_some(),
            self.dsv.is_some(),
            self.topology.is_some(),
            self.dual_source.is_some(),
            self.layout.is_some(),
        ];
        other.places.retain(|place| keys.iter().zip(given).all(|(key, is_given)| !is_given || *key != place.0));
        self.places.append(&mut other.places);
        other.pairs.append(&mut self.pairs);
        Self {
            rtv: self.rtv.or(other.rtv),
            dsv: self.dsv.or(other.dsv),
            topology: self.topology.or(other.topology),
            dual_source: self.dual_source.or(other.dual_source),
            layout: self.layout.or(other.layout),
            pairs: other.pairs,
            places: self.places,
        }
    }

    /// Fails on a word that is no format or no topology, and on a pair that is not written as one.
    pub fn validate(&self) -> Result<()> {
        self.targets().and(self.depth()).and(self.primitive()).and(self.each_pair()).map(drop)
    }

    /// Each of the pairs, as the struct's name and what it goes with.
    pub(crate) fn each_pair(&self) -> Result<Vec<(&str, &str)>> {
        let wrong = |pair| self.error("pairs", format!("a pair is written Struct=Buffer, and not {pair:.80}"));
        let sides = self.pairs.iter().map(|pair| pair.split_once('=').ok_or_else(|| wrong(pair)));
        sides.map(|sides| sides.map(|(own, other)| (own.trim(), other.trim()))).collect()
    }

    pub(in crate::analysis) fn place(&self, key: &str) -> Option<Location> {
        self.places.iter().find(|place| place.0 == key).map(|place| place.1.clone())
    }

    pub(in crate::analysis) fn error(&self, key: &str, message: String) -> Error {
        Error::foreign(self.place(key).map_or_else(String::new, |place| format!("{place}: ")) + &message)
    }

    /// Each target's format, up to the last that has one.
    pub(in crate::analysis) fn targets(&self) -> Result<Option<Vec<DxgiFormat>>> {
        let Some(words) = &self.rtv else { return Ok(None) };
        let words = words.iter().flat_map(|words| words.split(','));
        let mut all = words.map(|word| self.format("rtv", word, DxgiFormat::is_target)).collect::<Result<Vec<_>>>()?;
        all.truncate(all.iter().rposition(|&format| format != DxgiFormat::UNKNOWN).map_or(0, |last| last + 1));
        Ok(Some(all))
    }

    pub(in crate::analysis) fn depth(&self) -> Result<Option<DxgiFormat>> {
        self.dsv.as_ref().map(|word| self.format("dsv", word, DxgiFormat::is_depth)).transpose()
    }

    /// `fits` picks the formats to suggest.
    fn format(&self, key: &str, word: &str, fits: fn(DxgiFormat) -> bool) -> Result<DxgiFormat> {
        let word = word.trim();
        if word.eq_ignore_ascii_case("none") {
            return Ok(DxgiFormat::UNKNOWN);
        }
        DxgiFormat::named(word).ok_or_else(|| {
            let plain = format!("{word:.64}").to_ascii_uppercase().replace("DXGI_FORMAT_", "");
            // Of those that it is the start of, the plainest is the likeliest.
            let distance = |name: &str| match name.strip_prefix(&plain).filter(|_| !plain.is_empty()) {
                Some(rest) => usize::from(!matches!(rest, "_UNORM" | "_FLOAT")),
                None => 1 + strsim::osa_distance(&plain, name),
            };
            let names = DxgiFormat::NAMES.iter().filter(|row| fits(DxgiFormat(row.0))).map(|row| row.1);
            let hint = match names.min_by_key(|name| distance(name)).filter(|name| distance(name) <= 5) {
                Some(near) => format!("Did you mean {near}?"),
                None => {
                    format!("Give one such as {}, or none", if key == "dsv" { "D32_FLOAT" } else { "R8G8B8A8_UNORM" })
                }
            };
            self.error(key, format!("{key} {:?} is no DXGI format. {hint}", format!("{word:.64}")))
        })
    }

    pub(in crate::analysis) fn primitive(&self) -> Result<Option<Topology>> {
        let wrong = |word: &String| {
            let known = "point, line, triangle or patch, or an exact one such as trianglestrip_adj or 3_control_point_patchlist";
            self.error("topology", format!("{:?} is no topology. Give {known}", format!("{word:.64}")))
        };
        self.topology.as_ref().map(|word| Topology::named(word).ok_or_else(|| wrong(word))).transpose()
    }
}

/// A pipeline's type of topology, or the exact one of a draw.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::analysis) enum Topology {
    /// Points, lines or triangles, and whether they have adjacency if that is known.
    Plain(InputPrimitive, Option<bool>),
    /// With the number of control points, if that is known.
    Patch(Option<u32>),
}

impl Topology {
    fn named(word: &str) -> Option<Self> {
        let lower = word.trim().to_ascii_lowercase().replace(['_', '-', ' '], "");
        let prefixes = ["d3d12", "d3d11", "d3d10", "d3d", "primitive", "topology", "type"];
        let word = prefixes.iter().fold(&*lower, |word, prefix| word.strip_prefix(prefix).unwrap_or(word));
        if let Some(count) = word.strip_suffix("controlpointpatchlist") {
            return count.parse().ok().filter(|count| (1..=32).contains(count)).map(|count| Self::Patch(Some(count)));
        } else if matches!(word, "patch" | "patches" | "patchlist") {
            return Some(Self::Patch(None));
        }
        let kinds = [InputPrimitive::POINT, InputPrimitive::LINE, InputPrimitive::TRIANGLE];
        let (kind, rest) = kinds.into_iter().find_map(|kind| Some((kind, word.strip_prefix(kind.name()?)?)))?;
        let has_adjacency = match rest {
            "" | "s" => None,
            "list" => Some(false),
            _ if kind == InputPrimitive::POINT => return None,
            "strip" => Some(false),
            "fan" if kind == InputPrimitive::TRIANGLE => Some(false),
            "adj" | "listadj" | "stripadj" => Some(true),
            _ => return None,
        };
        Some(Self::Plain(kind, has_adjacency))
    }
}

impl std::fmt::Display for Topology {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Plain(kind, Some(true)) => write!(f, "{kind} with adjacency"),
            Self::Plain(InputPrimitive::POINT, _) => f.write_str("point"),
            Self::Plain(kind, Some(false)) => write!(f, "{kind} without adjacency"),
            Self::Plain(kind, None) => write!(f, "{kind}"),
            Self::Patch(Some(count)) => write!(f, "{count}-point patch"),
            Self::Patch(None) => f.write_str("patch"),
        }
    }
}

/// The vertex buffer slot that the right side of a pair names, if it names one.
pub(in crate::analysis) fn slot_of(side: &str) -> Option<u32> {
    side.strip_prefix("slot")?.parse().ok()
}
