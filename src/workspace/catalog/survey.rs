//! Where a set's bytes go, and what stands out in it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::row::Row;

/// A number, and the search that finds what it is of.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub label: String,
    pub value: u64,
    pub search: String,
}

#[derive(Clone, Debug, Default)]
struct Code {
    first: String,
    count: u64,
}

/// It takes in rows one at a time, and then their costs.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub bytes: u64,
    /// Of each shader that is byte for byte an earlier one.
    pub duplicate_bytes: u64,
    /// Of the debug parts and the PDBs, duplicates left out.
    pub debug_bytes: u64,
    /// How many rows have given their cost.
    pub measured: usize,
    stages: BTreeMap<&'static str, u64>,
    seen: HashSet<u64>,
    /// For each cbuffer's name, each layout with its size and its count of shaders.
    layouts: HashMap<String, BTreeMap<u64, (u32, u64)>>,
    codes: HashMap<u64, Code>,
    heaviest: Vec<Bar>,
}

/// So many bars are kept of each kind.
const MOST: usize = 8;

fn longest(mut bars: Vec<Bar>) -> Vec<Bar> {
    bars.sort_by(|a, b| (b.value, &a.label).cmp(&(a.value, &b.label)));
    bars
}

impl Survey {
    pub fn add(&mut self, row: &Row) {
        let Some(identity) = row.identity() else { return };
        let size = row.size as u64;
        self.bytes += size;
        *self.stages.entry(row.stage()).or_default() += size;
        if self.seen.insert(identity) {
            self.debug_bytes += row.debug_size as u64;
        } else {
            self.duplicate_bytes += size;
        }
        for (name, hash, size) in row.cbuffers.iter().filter(|_| !row.is_pdb) {
            self.layouts.entry(name.clone()).or_default().entry(*hash).or_insert((*size, 0)).1 += 1;
        }
        self.add_cost(row);
    }

    /// For a row that has been measured since it was added.
    pub fn add_cost(&mut self, row: &Row) {
        let Some(cost) = &row.cost else { return };
        let code = self.codes.entry(cost.code_hash).or_insert_with(|| Code { first: row.name.clone(), count: 0 });
        (code.count, self.measured) = (code.count + 1, self.measured + 1);
        if code.count == 1 {
            self.heaviest.push(Bar {
                label: row.name.clone(),
                value: cost.instructions.into(),
                search: format!("code:{:016x}", cost.code_hash),
            });
            self.heaviest = longest(std::mem::take(&mut self.heaviest));
            self.heaviest.truncate(MOST);
        }
    }

    pub fn bytes_by_stage(&self) -> Vec<Bar> {
        longest(
            self.stages
                .iter()
                .map(|(stage, &value)| Bar { label: (*stage).into(), value, search: format!("stage:{stage}") })
                .collect(),
        )
    }

    /// By their instructions. Of several with the same code, only the first is here.
    pub fn heaviest(&self) -> &[Bar] {
        &self.heaviest
    }

    /// Each group of shaders with the same code, by the name of its first. The largest comes first.
    pub fn same_code(&self) -> Vec<Bar> {
        let groups = self.codes.iter().filter(|own| own.1.count > 1);
        longest(
            groups
                .map(|(hash, own)| Bar {
                    label: own.first.clone(),
                    value: own.count,
                    search: format!("code:{hash:016x}"),
                })
                .collect(),
        )
    }

    /// Each name that cbuffers of several layouts have, with the count of shaders for each layout.
    pub fn conflicts(&self) -> BTreeMap<&str, Vec<Bar>> {
        let bar = |(hash, &(size, value)): (&u64, &(u32, u64))| Bar {
            label: format!("{size} bytes"),
            value,
            search: format!("layout:{hash:016x}"),
        };
        self.layouts
            .iter()
            .filter(|own| own.1.len() > 1)
            .map(|(name, all)| (&**name, longest(all.iter().map(bar).collect())))
            .collect()
    }
}
