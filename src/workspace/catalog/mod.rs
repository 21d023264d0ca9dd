//! A set of many shaders: its rows, its totals, and searching and sorting in steps that keep a page responsive.

mod query;
mod renewal;
mod row;
#[cfg(feature = "csv")]
mod spreadsheet;
#[cfg(feature = "project")]
mod studies;
mod survey;

use std::collections::{BTreeMap, HashMap};

pub use query::{Column, Filter, Query};
pub use renewal::{is_within, without_offset};
pub use row::Row;
#[cfg(feature = "csv")]
pub use spreadsheet::{csv, csv_with_costs};
#[cfg(feature = "project")]
pub use studies::{Snapshot, Studies, Study};
pub use survey::{Bar, Survey};

use crate::base::{d3d::Features, macros::set_bits};

/// Counts of shaders, identical ones included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    pub shaders: usize,
    /// Rows with an error.
    pub broken: usize,
    stages: BTreeMap<&'static str, usize>,
    models: BTreeMap<String, usize>,
    digests: BTreeMap<String, usize>,
    features: BTreeMap<u32, usize>,
    roots: BTreeMap<(u64, u64), usize>,
}

/// A count, and the search that finds what it counts.
pub struct Tally {
    pub label: String,
    pub count: usize,
    pub search: String,
}

fn count(counts: &mut BTreeMap<String, usize>, key: &str) {
    match counts.get_mut(key) {
        Some(count) => *count += 1,
        None => counts.extend((!key.is_empty()).then(|| (key.into(), 1))),
    }
}

impl Totals {
    pub fn add(&mut self, row: &Row) {
        self.shaders += usize::from(row.origin.index.is_some());
        self.broken += usize::from(row.is_broken);
        Some(row.stage())
            .filter(|stage| !stage.is_empty())
            .into_iter()
            .for_each(|stage| *self.stages.entry(stage).or_default() += 1);
        count(&mut self.models, &row.model);
        count(&mut self.digests, &row.digest);
        set_bits(row.features).for_each(|bit| *self.features.entry(bit).or_default() += 1);
        row.root.into_iter().for_each(|root| *self.roots.entry(root).or_default() += 1);
    }

    /// Each heading with its counts. Of the root signatures, only the `most` commonest are listed.
    pub fn tallies(&self, most: usize) -> Vec<(String, Vec<Tally>)> {
        let tally = |key: &str, label: &str, count: &usize| Tally {
            label: label.into(),
            count: *count,
            search: format!("{key}:{}", query::dashed(label)),
        };
        let mut roots: Vec<_> = self.roots.iter().collect();
        roots.sort_unstable_by_key(|root| (std::cmp::Reverse(root.1), root.0));
        let root = |(&(hash, dwords), &count)| Tally {
            label: format!("{:08x} · {dwords} DWORDs", hash >> 32),
            count,
            search: format!("root:{hash:016x}"),
        };
        let mut states: Vec<Tally> = self.digests.iter().map(|(state, count)| tally("digest", state, count)).collect();
        states.extend((self.broken > 0).then(|| tally("has", "error", &self.broken)));
        let mut all = vec![
            ("Stages".into(), self.stages.iter().map(|(stage, count)| tally("stage", stage, count)).collect()),
            ("Models".into(), self.models.iter().map(|(model, count)| tally("model", model, count)).collect()),
            ("States".into(), states),
            (
                "Features".into(),
                self.features
                    .iter()
                    .map(|(bit, count)| tally("feature", &Features(1 << bit).to_string(), count))
                    .collect(),
            ),
            (format!("Root signatures: {}", roots.len()), roots.into_iter().take(most).map(root).collect()),
        ];
        all.retain(|group: &(String, Vec<Tally>)| !group.1.is_empty());
        all
    }
}

#[derive(Debug, Default)]
pub struct Catalog {
    pub rows: Vec<Row>,
    pub totals: Totals,
    pub survey: Survey,
    /// For each row, the position of the first that is identical to it.
    firsts: Vec<usize>,
    /// For each such first row that has them, the positions of the others.
    copies: HashMap<usize, Vec<usize>>,
    by_identity: HashMap<u64, usize>,
}

impl Catalog {
    pub fn add(&mut self, row: Row) {
        let position = self.rows.len();
        let first = row.identity().map_or(position, |identity| *self.by_identity.entry(identity).or_insert(position));
        if first != position {
            self.copies.entry(first).or_default().push(position);
        }
        self.totals.add(&row);
        self.survey.add(&row);
        self.firsts.push(first);
        self.rows.push(row);
    }

    /// How many shaders differ from one another.
    pub fn distinct(&self) -> usize {
        self.by_identity.len()
    }

    /// The rows that are identical to this one, itself among them.
    pub fn group(&self, position: usize) -> impl Iterator<Item = usize> {
        let first = self.firsts.get(position).copied();
        first.into_iter().chain(first.and_then(|first| self.copies.get(&first)).into_iter().flatten().copied())
    }
}
