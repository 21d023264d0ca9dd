//! Reads the project file.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::pattern::Pattern;
use crate::{
    analysis::State,
    base::{Error, Lines, Location, Result, limits},
    model::cost::Measure,
};

pub const FILE_NAME: &str = "dxlens.toml";
const VERSION: u32 = 1;

/// One string, or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum Strings {
    One(String),
    Several(Vec<String>),
}

fn list(strings: Option<Strings>) -> Vec<String> {
    match strings {
        Some(Strings::One(only)) => vec![only],
        Some(Strings::Several(all)) => all,
        None => Vec::new(),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct WrittenPipeline {
    name: Option<String>,
    shaders: Spanned<Strings>,
    root_signature: Option<Spanned<Strings>>,
    root_signature_name: Option<Strings>,
    headers: Option<Spanned<Strings>>,
    allow: Option<Strings>,
    rtv: Option<Strings>,
    dsv: Option<String>,
    topology: Option<String>,
    dual_source: Option<bool>,
    layout: Option<String>,
    pairs: Option<Strings>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBudget {
    shaders: Spanned<Strings>,
    max: BTreeMap<String, Spanned<u64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    allow: Option<Strings>,
    include: Option<Strings>,
    defines: Option<Strings>,
    types: Option<Strings>,
    #[serde(default)]
    pipeline: Vec<Spanned<WrittenPipeline>>,
    #[serde(default)]
    budget: Vec<WrittenBudget>,
}

/// One `[[pipeline]]`, which stands for all that its patterns match.
#[derive(Clone, Debug)]
pub struct Family {
    pub name: Option<String>,
    pub location: Location,
    pub shaders: Vec<Pattern>,
    pub root_signatures: Vec<Pattern>,
    /// Which to take of a text with several.
    pub root_signature_names: Vec<String>,
    pub headers: Vec<Pattern>,
    pub state: State,
    /// Its own allowed rules, and the project's.
    pub allow: Vec<String>,
}

/// One `[[budget]]`.
#[derive(Clone, Debug)]
pub struct Budget {
    pub shaders: Vec<Pattern>,
    /// Each measure, the most that it may be, and where that is said.
    pub limits: Vec<(Measure, u64, Location)>,
}

#[derive(Clone, Debug)]
pub struct Project {
    /// The folders in which `#include` looks.
    pub include: Vec<String>,
    pub defines: Vec<String>,
    pub types: Vec<String>,
    pub families: Vec<Family>,
    pub budgets: Vec<Budget>,
}

impl Project {
    /// Reads a project file, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        limits::STATE_BYTES.check(text.len() as u64)?;
        let lines = Lines::new(text);
        let locate = |bytes: std::ops::Range<usize>| {
            let span = lines.span(&bytes);
            Location { file: name.into(), line: span.line, column: span.column }
        };
        let refusal = |error: toml::de::Error| {
            Error::foreign(format!("{}: {}", locate(error.span().unwrap_or_default()), error.message()))
        };
        if let Some(version) = toml::from_str::<Versioned>(text).map_err(refusal)?.version.filter(|&own| own != VERSION)
        {
            return Err(Error::foreign(format!(
                "{name} has version {version}, and this dxlens reads {VERSION}. Update dxlens"
            )));
        }
        let written: Written = toml::from_str(text).map_err(refusal)?;
        let patterns = |own: Option<Spanned<Strings>>| {
            let place = locate(own.as_ref().map(Spanned::span).unwrap_or_default());
            list(own.map(Spanned::into_inner))
                .iter()
                .map(|text| Pattern::new(text, place.clone()))
                .collect::<Result<Vec<_>>>()
        };
        let some_patterns = |own: Spanned<Strings>| {
            let empty = Error::foreign(format!("{}: shaders is empty", locate(own.span())));
            Some(patterns(Some(own))?).filter(|all| !all.is_empty()).ok_or(empty)
        };
        let allowed = list(written.allow);
        let family = |own: Spanned<WrittenPipeline>| {
            let (location, own, mut state) = (locate(own.span()), own.into_inner(), State::default());
            (state.rtv, state.dsv, state.topology) = (own.rtv.map(|all| list(Some(all))), own.dsv, own.topology);
            (state.dual_source, state.layout, state.pairs) = (own.dual_source, own.layout, list(own.pairs));
            state.validate().map_err(|error| Error::foreign(format!("{location}: {error}")))?;
            Ok(Family {
                name: own.name,
                location,
                shaders: some_patterns(own.shaders)?,
                root_signatures: patterns(own.root_signature)?,
                root_signature_names: list(own.root_signature_name),
                headers: patterns(own.headers)?,
                state,
                allow: [allowed.clone(), list(own.allow)].concat(),
            })
        };
        let budget = |own: WrittenBudget| {
            let limit = |(name, most): (String, Spanned<u64>)| {
                let place = locate(most.span());
                let unknown = || {
                    Error::foreign(format!("{place}: there is no measure {name:.60}. They are {}", Measure::listed()))
                };
                Ok((Measure::named(&name).ok_or_else(unknown)?, most.into_inner(), place))
            };
            let limits = own.max.into_iter().map(limit).collect::<Result<_>>()?;
            Ok(Budget { shaders: some_patterns(own.shaders)?, limits })
        };
        if written.pipeline.is_empty() && written.budget.is_empty() {
            return Err(Error::foreign(format!(
                "{name} has no [[pipeline]] and no [[budget]], so there is nothing to check"
            )));
        }
        Ok(Self {
            include: list(written.include),
            defines: list(written.defines),
            types: list(written.types),
            families: written.pipeline.into_iter().map(family).collect::<Result<_>>()?,
            budgets: written.budget.into_iter().map(budget).collect::<Result<_>>()?,
        })
    }

    /// Every pattern in it.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let families = self.families.iter().flat_map(|own| [&own.shaders, &own.root_signatures, &own.headers]);
        families.chain(self.budgets.iter().map(|own| &own.shaders)).flatten()
    }
}
