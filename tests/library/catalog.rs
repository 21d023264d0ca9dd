//! A set of many shaders: hashes, searching, sorting, grouping and CSV.

use dxlens::{
    analysis::links_with,
    intake::{Found, Origin},
    workspace::catalog::{self, Catalog, Column, Filter, Query, Row},
};

use crate::support::{bytes, program, programs, read};

fn row(name: &str, bytes: &[u8]) -> Row {
    let mut origin = Origin::default().within(name);
    origin.index = Some(0);
    Row::read(0, Found::new(origin, Ok(bytes)))
}

fn everything() -> Catalog {
    let mut all = Catalog::default();
    programs().iter().for_each(|program| all.add(row(&program.name, &bytes(&format!("dxil/{}.cso", program.name)))));
    all
}

fn shown<'c>(all: &'c Catalog, search: &str, order: Option<(Column, bool)>) -> Vec<&'c Row> {
    let mut query = Query::new(Filter::new(search), order);
    while !query.is_done(all) {
        query.advance(all, 7);
    }
    query.shown.iter().map(|&position| &all.rows[position]).collect()
}

/// FNV-1 as its authors define it.
fn fnv(start: u64, bytes: &[u8]) -> String {
    format!("{:016x}", bytes.iter().fold(start, |hash, &byte| hash.wrapping_mul(1_099_511_628_211) ^ u64::from(byte)))
}

#[test]
fn a_shader_is_found_by_every_tools_hash() {
    const BASIS: u64 = 14_695_981_039_346_656_037;
    assert_eq!(fnv(BASIS, b"a"), "af63bd4c8601b7be");
    let (all, file) = (everything(), bytes("dxil/hs_tri.cso"));
    let dxc = program("hs_tri").listing.split("; shader hash: ").nth(1).unwrap()[..32].to_owned();
    let digest: String = file[4..20].iter().map(|byte| format!("{byte:02X}")).collect();
    for hash in
        [digest, format!("{dxc}.pdb"), dxc, format!("0x{}", fnv(BASIS, &file)), fnv(0, &file) + "-hs_replace.txt"]
    {
        let names: Vec<_> = shown(&all, &hash, None).iter().map(|row| &row.name).collect();
        assert!(
            names.contains(&&"hs_tri".into()) && names.iter().all(|name| name.starts_with("hs_tri")),
            "{hash}: {names:?}"
        );
    }
}

#[test]
fn a_search_finds_the_shaders_whose_listings_have_the_word() {
    let all = everything();
    for (search, word) in [
        ("shadowcascades", "ShadowCascades"),
        ("cameraPosition", " cameraPosition;"),
        ("SV_InsideTessFactor", "; SV_InsideTessFactor"),
        ("feature:wave", ";       Wave level operations"),
    ] {
        let has_word = |name: &str| program(name).listing.contains(word);
        let expected: Vec<_> = all
            .rows
            .iter()
            .enumerate()
            .filter(|(at, row)| has_word(&row.name) && all.group(*at).next() == Some(*at))
            .map(|row| row.1)
            .collect();
        assert!(!expected.is_empty(), "{search}");
        let names = |rows: Vec<&Row>| rows.iter().map(|row| row.name.clone()).collect::<Vec<_>>();
        assert_eq!(names(shown(&all, search, None)), names(expected), "{search}");
    }
    assert!(
        shown(&all, "stage:hull model:6", None).iter().map(|row| &row.name).eq(all
            .rows
            .iter()
            .map(|row| &row.name)
            .filter(|name| name.starts_with("hs_")))
    );
}

#[test]
fn rows_sort_in_steps_and_identical_ones_are_grouped() {
    let all = everything();
    assert!(shown(&all, "", Some((Column::Size, true))).iter().map(|row| row.size).rev().is_sorted());
    let mut few = Catalog::default();
    for (name, file) in [("ps_10", "base"), ("copy", "base"), ("ps_9", "code"), ("ps_100", "root")] {
        few.add(row(name, &bytes(&format!("versions/{file}.cso"))));
    }
    assert_eq!(
        shown(&few, "", Some((Column::Name, false))).iter().map(|row| &row.name).collect::<Vec<_>>(),
        ["ps_9", "ps_10", "ps_100"]
    );
    assert_eq!((few.totals.shaders, few.distinct(), few.group(1).collect()), (4, 3, vec![0, 1]));
    assert_eq!(shown(&few, "copy", None).len(), 1);
    let headings: Vec<_> = few.totals.tallies(9).into_iter().map(|group| group.0).collect();
    assert!(headings.contains(&"Root signatures: 2".into()), "{headings:?}");
}

#[test]
fn shaders_link_as_the_pipeline_cases_say() {
    for (case, links) in
        [("link_ok", true), ("link_prefix", true), ("link_reordered", false), ("link_missing_semantic", false)]
    {
        let [vs, ps] = ["vs", "ps"].map(|stage| read(&bytes(&format!("pipelines/{case}/{stage}.cso"))));
        assert_eq!([links_with(&vs, &ps), links_with(&ps, &vs), links_with(&ps, &ps)], [links, links, false], "{case}");
    }
}

#[test]
fn no_cell_of_the_csv_is_a_formula() {
    let shader = bytes("versions/base.cso");
    let names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "a;=1", "a,\"=1\"\n=2", "plain, with a comma"];
    let rows = names.map(|name| row(name, &shader));
    let text = catalog::csv(&rows, true);
    let records: Vec<_> = csv::Reader::from_reader(&text[..]).into_records().map(Result::unwrap).collect();
    assert_eq!((records.len(), &records[9][0], &records[0][0]), (names.len(), names[9], "'=1+1"));
    for cell in records.iter().flatten().flat_map(|cell| cell.split(';')) {
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.contains(char::is_control), "{cell:?}");
    }
}
