//! Which rows are shown, and in what order.

use std::{cmp::Ordering, collections::HashSet};

use super::{Catalog, Row};
use crate::{
    base::{d3d::Features, words::natural_order},
    model::cost::Measure,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    Stage,
    Model,
    Size,
    Features,
    Digest,
    Diagnostics,
    Measure(Measure),
}

impl Column {
    pub const ALL: [Self; 7] =
        [Self::Name, Self::Stage, Self::Model, Self::Size, Self::Features, Self::Digest, Self::Diagnostics];

    /// The column with this name in lower case, or the measure.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|own| format!("{own:?}").eq_ignore_ascii_case(name))
            .or(Measure::named(name).map(Self::Measure))
    }

    /// Its value in a row, if it is a number.
    pub fn number(self, row: &Row) -> Option<u64> {
        match self {
            Self::Size => Some(row.size as u64),
            Self::Measure(own) => own.of(row.cost.as_ref()?).map(u64::from),
            _ => None,
        }
    }

    pub fn compare(self, a: &Row, b: &Row) -> Ordering {
        match self {
            Self::Name => {
                // Paths share long starts. Those are passed over, back to the start of any number that they end in.
                let shared = a.name.bytes().zip(b.name.bytes()).take_while(|(a, b)| a == b).count();
                let start = a
                    .name
                    .get(..a.name.floor_char_boundary(shared))
                    .unwrap_or_default()
                    .trim_end_matches(|digit: char| digit.is_ascii_digit())
                    .len();
                natural_order(a.name.get(start..).unwrap_or_default(), b.name.get(start..).unwrap_or_default())
            }
            Self::Stage => a.stage().cmp(b.stage()),
            Self::Model => {
                (a.model.get(..1), a.model.len(), &a.model).cmp(&(b.model.get(..1), b.model.len(), &b.model))
            }
            Self::Size | Self::Measure(_) => self.number(a).cmp(&self.number(b)),
            Self::Features => (a.features.count_ones(), a.features).cmp(&(b.features.count_ones(), b.features)),
            Self::Digest => a.digest.cmp(&b.digest),
            Self::Diagnostics => {
                (b.is_broken, a.message.is_empty(), &a.message).cmp(&(a.is_broken, b.message.is_empty(), &b.message))
            }
        }
    }
}

/// A name as one word of a search.
pub(super) fn dashed(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "-")
}

#[derive(Clone, Debug, PartialEq)]
enum Word {
    /// Text in any name or hash, or in the name of one of these features.
    Text(String, u64),
    /// Any one of these, in a name or a hash.
    Hashes(Vec<String>),
    Stage(String),
    Model(String),
    Digest(String),
    Feature(u64),
    Root(Option<u64>),
    Broken,
    /// A number, and the ways in which a column may compare with it.
    Bound(Column, u64, &'static [Ordering]),
    Code(Option<u64>),
    /// A hash of a cbuffer's layout.
    Layout(Option<u64>),
}

/// Such as `loops>0`.
fn bound(word: &str) -> Option<Word> {
    use Ordering::{Equal, Greater, Less};
    let signs: [(_, &[_]); 5] =
        [(">=", &[Greater, Equal]), ("<=", &[Less, Equal]), (">", &[Greater]), ("<", &[Less]), ("=", &[Equal])];
    let ((name, number), ways) = signs.into_iter().find_map(|(sign, ways)| Some((word.split_once(sign)?, ways)))?;
    let column = Column::named(name).filter(|own| matches!(own, Column::Size | Column::Measure(_)))?;
    Some(Word::Bound(column, number.parse().ok()?, ways))
}

/// Words whose digits are no hash of a shader.
fn is_keyed_hash(word: &str) -> bool {
    ["root:", "code:", "layout:"].iter().any(|key| word.starts_with(key)) || bound(word).is_some()
}

/// The words of a search, all of which a row must have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    words: Vec<Word>,
    /// If set, a row must also have one of these interfaces.
    pub interfaces: Option<HashSet<u64>>,
}

fn features(test: impl Fn(&str) -> bool) -> u64 {
    (0..64)
        .map(|bit| Features(1 << bit))
        .filter(|one| test(&dashed(&one.to_string())))
        .fold(0, |mask, one| mask | one.0)
}

/// A search has at most this many words, and as many hashes.
const MOST_WORDS: usize = 32;

/// The hashes in a word. Tools put one in a file's name, as in `0123456789abcdef-ps.txt`, and logs put 0x before it
/// and leave out its leading zeros. A shorter run of decimal digits is more likely a time.
fn hashes(word: &str) -> impl Iterator<Item = &str> {
    word.split(|letter: char| !letter.is_ascii_hexdigit()).filter(|run| match run.len() {
        ..8 => false,
        8..12 => word.contains(&format!("0x{run}")),
        12..15 => word.contains(&format!("0x{run}")) || run.contains(|digit: char| digit.is_ascii_alphabetic()),
        _ => true,
    })
}

/// Whether `path`, such as `perframe.lights[2].col`, leads to a field in a row's terms. Its last name may be cut short.
fn has_field(terms: &str, path: &str) -> bool {
    fn bare(name: &str) -> &str {
        name.split('[').next().unwrap_or_default()
    }
    let Some((outer, last)) = path.rsplit_once('.').filter(|pieces| terms.contains(bare(pieces.1))) else {
        return false;
    };
    let mut owners = Vec::new();
    terms.lines().any(|line| {
        let name = line.trim_start_matches('\t');
        owners.truncate(line.len() - name.len());
        let mut left = owners.iter();
        let is_found =
            name.starts_with(bare(last)) && outer.split('.').all(|wanted| left.any(|owner| *owner == bare(wanted)));
        owners.push(name);
        is_found
    })
}

impl Filter {
    pub fn new(search: &str) -> Self {
        let word = |word: &str| match word.split_once(':') {
            Some(("stage", stage)) => Word::Stage(stage.into()),
            Some(("model", model)) => Word::Model(model.replace('_', ".")),
            Some(("digest", state)) => Word::Digest(state.into()),
            Some(("feature", name)) => Word::Feature(
                Some(features(|known| known == name))
                    .filter(|&mask| mask != 0)
                    .unwrap_or_else(|| features(|known| known.contains(name))),
            ),
            Some(("root", hash)) => Word::Root(u64::from_str_radix(hash, 16).ok()),
            Some(("code", hash)) => Word::Code(u64::from_str_radix(hash, 16).ok()),
            Some(("layout", hash)) => Word::Layout(u64::from_str_radix(hash, 16).ok()),
            Some(("has", "error")) => Word::Broken,
            _ if let Some(found) = bound(word) => found,
            _ => {
                let digits =
                    word.strip_prefix("0x").filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
                Word::Text(digits.unwrap_or(word).replace('\\', "/"), features(|known| known.contains(word)))
            }
        };
        let mut search = search.to_ascii_lowercase();
        for sign in ["<", ">", "="] {
            search = Vec::from_iter(search.split(sign).map(str::trim)).join(sign);
        }
        let all = || search.split_whitespace();
        let found = all().filter(|word| !is_keyed_hash(word)).flat_map(hashes);
        let found: Vec<String> = found.take(MOST_WORDS).map(Into::into).collect();
        if found.is_empty() {
            return Self { words: all().take(MOST_WORDS).map(word).collect(), interfaces: None };
        }
        // It may be a whole line of a log, whose other words say nothing about the shader.
        let keyed = all().filter(|text| text.contains(':') && !text.ends_with(':') || bound(text).is_some());
        let keyed = keyed.filter(|text| is_keyed_hash(text) || hashes(text).next().is_none());
        let keyed = keyed.take(MOST_WORDS).map(word).filter(|word| !matches!(word, Word::Text(..)));
        Self { words: keyed.chain([Word::Hashes(found)]).collect(), interfaces: None }
    }

    /// Whether it finds only rows whose code has been measured.
    pub fn needs_cost(&self) -> bool {
        self.words.iter().any(|own| matches!(own, Word::Bound(Column::Measure(_), ..) | Word::Code(_)))
    }

    pub fn matches(&self, row: &Row) -> bool {
        let has = |word: &Word| match word {
            Word::Text(text, features) => {
                row.features & features != 0
                    || [&*row.terms, row.stage(), &row.digest].iter().any(|known| known.contains(text))
                    || [&row.name, &row.hashes].iter().any(|known| known.to_ascii_lowercase().contains(text))
                    || has_field(&row.terms, text)
            }
            Word::Hashes(hashes) => [&row.name, &row.hashes, &row.terms].iter().any(|known| {
                let known = known.to_ascii_lowercase();
                hashes.iter().any(|hash| known.contains(hash))
            }),
            Word::Stage(stage) => row.stage() == stage,
            Word::Model(model) => row.model == *model || row.model.split('.').next() == Some(model),
            Word::Digest(state) => row.digest == *state,
            Word::Feature(features) => row.features & features != 0,
            Word::Root(hash) => row.root.is_some_and(|root| Some(root.0) == *hash),
            Word::Broken => row.is_broken,
            Word::Bound(column, number, ways) => column.number(row).is_some_and(|own| ways.contains(&own.cmp(number))),
            Word::Code(hash) => row.cost.as_ref().is_some_and(|own| Some(own.code_hash) == *hash),
            Word::Layout(hash) => row.cbuffers.iter().any(|own| Some(own.1) == *hash),
        };
        self.interfaces.as_ref().is_none_or(|allowed| allowed.contains(&row.interface)) && self.words.iter().all(has)
    }
}

/// A search in progress. It takes in rows a few at a time, whether they are new or the search is.
#[derive(Debug, Default)]
pub struct Query {
    pub filter: Filter,
    /// The column to sort by, and whether it descends.
    pub order: Option<(Column, bool)>,
    /// The positions of the rows so far, in order. Of identical shaders, only the first that matches is here.
    pub shown: Vec<usize>,
    seen: usize,
    groups: HashSet<usize>,
}

impl Query {
    pub fn new(filter: Filter, order: Option<(Column, bool)>) -> Self {
        Self { filter, order, ..Self::default() }
    }

    pub fn is_done(&self, catalog: &Catalog) -> bool {
        self.seen >= catalog.rows.len()
    }

    /// Takes in up to `count` more rows.
    pub fn advance(&mut self, catalog: &Catalog, count: usize) {
        let rows = catalog.rows.iter().zip(&catalog.firsts).enumerate().skip(self.seen).take(count);
        let mut added: Vec<usize> = rows
            .filter(|(_, (row, first))| self.filter.matches(row) && self.groups.insert(**first))
            .map(|found| found.0)
            .collect();
        self.seen = catalog.rows.len().min(self.seen.saturating_add(count));
        let Some((column, descends)) = self.order else { return self.shown.append(&mut added) };
        let compare = |&a: &usize, &b: &usize| {
            let order =
                catalog.rows.get(a).zip(catalog.rows.get(b)).map_or(Ordering::Equal, |(a, b)| column.compare(a, b));
            if descends { order.reverse() } else { order }.then(a.cmp(&b))
        };
        added.sort_unstable_by(compare);
        let (mut merged, mut rest) = (Vec::with_capacity(self.shown.len() + added.len()), self.shown.as_slice());
        for position in added {
            let before;
            (before, rest) = rest.split_at(rest.partition_point(|known| compare(known, &position).is_lt()));
            merged.extend_from_slice(before);
            merged.push(position);
        }
        merged.extend_from_slice(rest);
        self.shown = merged;
    }
}
