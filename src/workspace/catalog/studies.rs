//! What takes longer to find than a row: each shader's interface, for comparing builds, and its cost.
//!
//! Both are kept by the shader's bytes, so they outlast its row.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Catalog, row::Row};
use crate::{
    analysis::{Built, ShaderSet},
    base::fnv::Fnv,
    intake::Found,
    model::{Origin, cost::Cost},
};

/// What a worker has found of one shader, after the hash of its bytes.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Study {
    Interface(u64, Built),
    Cost(u64, Option<Box<Cost>>),
}

impl Study {
    /// `None` for a PDB, and for bytes whose hash `seen` has.
    pub fn of(found: Found<'_>, is_cost: bool, seen: &mut HashSet<u64>) -> Option<Self> {
        let bytes = found.bytes.clone().ok()?;
        let key = Some(Fnv::of(bytes).0[0]).filter(|&key| seen.insert(key))?;
        Some(if is_cost {
            Self::Cost(key, Row::measure(bytes))
        } else {
            Self::Interface(key, Built::read(found, true)?)
        })
    }
}

fn key(row: &Row) -> Option<u64> {
    u64::from_str_radix(row.hashes.split('\n').nth(3)?, 16).ok()
}

/// The folder or archive that a row was dropped with, and its path in that.
fn split(row: &Row) -> Option<(&str, &str)> {
    row.origin.path.as_deref()?.split_once('/')
}

/// The shaders of one dropped folder or archive, as they were at some time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot(Vec<(Origin, Result<u64, String>)>);

#[derive(Debug, Default)]
pub struct Studies {
    built: HashMap<u64, Built>,
    /// Permutations share their interfaces through this.
    shared: ShaderSet,
    costs: HashMap<u64, Option<Box<Cost>>>,
}

impl Studies {
    pub fn add(&mut self, study: Study) {
        match study {
            Study::Interface(key, built) => drop(self.built.insert(key, self.shared.share(built))),
            Study::Cost(key, cost) => drop(self.costs.insert(key, cost)),
        }
    }

    /// The files that have a shader whose interface, or whose cost, is not known yet.
    pub fn lacking(&self, catalog: &Catalog, is_cost: bool) -> Vec<String> {
        let lacks = |key| if is_cost { !self.costs.contains_key(&key) } else { !self.built.contains_key(&key) };
        let mut seen = HashSet::new();
        let rows =
            catalog.rows.iter().filter(|row| !row.is_pdb && key(row).is_some_and(|key| lacks(key) && seen.insert(key)));
        let mut files = Vec::from_iter(rows.map(Row::file_path));
        files.dedup();
        files.into_iter().map(String::from).collect()
    }

    /// Gives the rows the costs that are known. Returns whether any has gained one.
    ///
    /// While costs arrive in the rows' order, `next` is where the last call has stopped. This one then goes from
    /// there to the first row that is yet to be studied, so that its work does not grow with the set.
    pub fn fill(&self, catalog: &mut Catalog, mut next: Option<&mut usize>) -> bool {
        let before = catalog.survey.measured;
        let rest = catalog.rows.iter_mut().enumerate().skip(next.as_deref().map_or(0, |at| *at));
        for (at, row) in rest.filter(|own| own.1.cost.is_none() && !own.1.is_pdb) {
            let Some(key) = key(row) else { continue };
            next.iter_mut().for_each(|next| **next = at);
            match self.costs.get(&key) {
                Some(cost) => row.cost.clone_from(cost),
                None if next.is_some() => break,
                None => {}
            }
            catalog.survey.add_cost(row);
        }
        catalog.survey.measured > before
    }

    /// A shader that changed on disk before it was studied is one that cannot be read.
    pub fn build(&self, snapshot: &Snapshot) -> ShaderSet {
        let mut set = ShaderSet::default();
        for (origin, key) in &snapshot.0 {
            let built = key
                .clone()
                .and_then(|key| self.built.get(&key).cloned().ok_or("it changed before its interface was read".into()));
            set.add(origin, built.unwrap_or_else(Built::unreadable));
        }
        set
    }
}

impl Catalog {
    /// The names of the dropped folders and archives.
    pub fn builds(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.rows.iter().filter_map(|row| Some(split(row)?.0)).filter(|name| seen.insert(*name)).collect()
    }

    pub fn snapshot(&self, build: &str) -> Snapshot {
        let each = self.rows.iter().filter(|row| !row.is_pdb).filter_map(|row| {
            let path = split(row).filter(|own| own.0 == build)?.1;
            Some((
                Origin { path: Some(path.into()), ..row.origin.clone() },
                key(row).ok_or_else(|| row.message.clone()),
            ))
        });
        Snapshot(each.collect())
    }
}
