//! The state as a TOML file.

use toml::de::{DeTable, DeValue};

use super::state::State;
use crate::{
    base::{Error, Lines, Location, Result, limits},
    intake::{self, Source},
};

const KEYS: [&str; 6] = ["rtv", "dsv", "topology", "dual-source", "layout", "pairs"];

/// A key in any of its spellings, such as `dual_source` and `dualSource`.
fn known(key: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|known| known.replace('-', "").eq_ignore_ascii_case(&key.replace(['-', '_'], "")))
}

/// One string, or a list of them.
fn strings(value: &DeValue<'_>) -> Option<Vec<String>> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| item.get_ref().as_str().map(String::from)).collect(),
        _ => Some(vec![value.as_str()?.into()]),
    }
}

impl State {
    /// Opens a file as a state. `None` if it is something else.
    pub fn open(source: &dyn Source, name: &str) -> Result<Option<Self>> {
        intake::whole_text(source)?
            .filter(|text| Self::is_toml(name, text))
            .map(|text| Self::from_toml(name, &text))
            .transpose()
    }

    /// Whether a text is meant as a state: its name ends in `.toml`, or it starts by setting one of the keys.
    pub fn is_toml(name: &str, text: &str) -> bool {
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).and_then(|line| line.split_once('='));
        name.to_ascii_lowercase().ends_with(".toml") || first.is_some_and(|(key, _)| known(key.trim()).is_some())
    }

    /// Reads a TOML text, which faults call `name`. Its keys are those of the command line's flags.
    ///
    /// ```
    /// let state = dxlens::analysis::State::from_toml("opaque.toml", "rtv = ['R8G8B8A8_UNORM']\ndsv = 'D32_FLOAT'")?;
    /// assert_eq!(state.dsv.as_deref(), Some("D32_FLOAT"));
    /// # Ok::<(), dxlens::Error>(())
    /// ```
    pub fn from_toml(name: &str, text: &str) -> Result<Self> {
        limits::STATE_BYTES.check(text.len() as u64)?;
        let text = text.trim_start_matches('\u{feff}');
        let lines = Lines::new(text);
        let error = |bytes: std::ops::Range<usize>, message: &str| {
            let span = lines.span(&bytes);
            Error::foreign(format!("line {}: {message}", span.line)).in_text(span)
        };
        let table = DeTable::parse(text).map_err(|own| error(own.span().unwrap_or_default(), own.message()))?;
        let mut state = Self::default();
        for (key, value) in table.get_ref() {
            let wrong = |message: String| error(key.span(), &message);
            let unknown = || wrong(format!("there is no key {:.64}. The keys are {}", key.get_ref(), KEYS.join(", ")));
            let (own, value) = (known(key.get_ref()).ok_or_else(unknown)?, value.get_ref());
            if state.place(own).is_some() {
                return Err(wrong(format!("{own} is given twice")));
            }
            let takes = |what: &str| wrong(format!("{own} takes {what}, and not this {}", value.type_str()));
            let one = || value.as_str().map(String::from).ok_or_else(|| takes("a string"));
            let several = || strings(value).ok_or_else(|| takes("a string or a list of strings"));
            match own {
                "rtv" => state.rtv = Some(several()?),
                "dsv" => state.dsv = Some(one()?),
                "topology" => state.topology = Some(one()?),
                "layout" => state.layout = Some(one()?),
                "pairs" => state.pairs = several()?,
                _ => state.dual_source = Some(value.as_bool().ok_or_else(|| takes("true or false"))?),
            }
            // The keys before it have passed.
            let places = std::mem::take(&mut state.places);
            state.validate().map_err(|own| wrong(own.message().into()))?;
            let span = lines.span(&key.span());
            state.places =
                [places, vec![(own, Location { file: name.into(), line: span.line, column: span.column })]].concat();
        }
        Ok(state)
    }
}
