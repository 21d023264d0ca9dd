//! What a shader costs and wastes, in words.

use crate::{
    model::cost::{Cost, Measure},
    view::shape::{Facts, Style, Table, TableRow},
};

pub const TITLE: &str = "Cost and waste";
pub const CAVEAT: &str = "Counts of bytecode, not GPU timings";

fn text(value: Option<u32>) -> String {
    value.map_or("not known".into(), |own| own.to_string())
}

pub fn facts(cost: &Cost) -> Facts {
    let mut facts = Facts::default();
    Measure::all().for_each(|own| facts.add(own.label(), text(own.of(cost))));
    facts.exact("Code hash", Some(&format!("{:016x}", cost.code_hash)));
    facts
}

/// The measures that differ between two builds.
pub fn changes(costs: [&Cost; 2]) -> Table {
    let row = |own: Measure| {
        let [before, after] = costs.map(|cost| own.of(cost));
        let step = before.zip(after).map(|(a, b)| format!("{:+}", i64::from(b) - i64::from(a))).unwrap_or_default();
        (before != after)
            .then(|| TableRow { target: None, cells: vec![own.label().into(), text(before), text(after), step] })
    };
    let columns = [("Measure", Style::Text), ("Before", Style::Text), ("After", Style::Text), ("Change", Style::Text)];
    Table::new(TITLE, &columns, Measure::all().filter_map(row).collect())
}
