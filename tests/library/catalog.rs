//! A set of many shaders: hashes, searching, sorting, grouping and CSV.

use dxlens::{
    analysis::links_with,
    intake::{Found, Origin, extract},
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

fn names_found(all: &Catalog, search: &str) -> Vec<String> {
    shown(all, search, None).iter().map(|row| row.name.clone()).collect()
}

/// A catalogue of fixtures under other names.
fn catalog_of(files: &[(&str, &str)]) -> Catalog {
    let mut all = Catalog::default();
    files.iter().for_each(|(name, file)| all.add(on_disk(name, file)));
    all
}

fn on_disk(name: &str, file: &str) -> Row {
    Row { file: name.len(), ..row(name, &extract(&bytes(file)).unwrap()) }
}

#[test]
fn a_field_is_found_by_its_path() {
    let all = catalog_of(&[("lit", "dxil/forward_ps.cso"), ("water", "versions/base.cso")]);
    for (search, expected) in [
        ("PerFrame.cameraPosition", &["lit"][..]),
        ("perframe.camera", &["lit"]),
        ("PerFrame.sun.radiance", &["lit"]),
        ("sun.radiance", &["lit"]),
        ("PerFrame.cascadeMatrices[2]", &["lit"]),
        ("time", &["lit", "water"]),
        ("Water.time", &["water"]),
        ("PerObject.cameraPosition", &[]),
        ("sun.cameraPosition", &[]),
        ("sun.PerFrame.radiance", &[]),
    ] {
        assert_eq!(names_found(&all, search), expected, "{search}");
    }
}

#[test]
fn a_line_of_a_log_finds_the_shader_of_its_hash() {
    let all = catalog_of(&[("sprites", "dxil/gs_sprites.cso"), ("hull", "dxil/hs_tri.cso")]);
    let listing = &program("gs_sprites").listing;
    let line = listing.lines().find(|line| line.contains("shader hash: ")).unwrap();
    let hash = fnv(14_695_981_039_346_656_037, &bytes("dxil/gs_sprites.cso"));
    let logged = format!("1712.345:0124:0128:err: Failed to compile shader {hash}, at 0x00007ffe12345678.");
    for search in [line, &logged, &format!("hash=0x{hash};"), &format!("stage:geometry {line}")] {
        assert_eq!(names_found(&all, search), ["sprites"], "{search}");
    }
    for search in [&format!("stage:hull {line}"), "shader hash: 0123456789abcdef0123456789abcdef"] {
        assert!(names_found(&all, search).is_empty(), "{search}");
    }
}

#[test]
fn a_hash_is_found_without_its_leading_zeros() {
    let mut all = catalog_of(&[("other", "versions/code.cso")]);
    all.add(Row { hashes: "\n\n\n00e8191024107211\n".into(), ..on_disk("it", "versions/base.cso") });
    for search in ["e8191024107211", "0xE8191024107211", "shader e8191024107211 failed", "e8191024107211-ps.txt"] {
        assert_eq!(names_found(&all, search), ["it"], "{search}");
    }
}

#[test]
fn no_hash_of_the_csv_is_a_number() {
    let hashes = ["0e98191024107211", "1234567890123456", "12E4567890123456", "0e9819102410721f", "0000000000000000"];
    let rows = [Row { hashes: hashes.join("\n"), ..on_disk(hashes[0], "versions/base.cso") }];
    let text = catalog::csv(&rows, true);
    let record = csv::Reader::from_reader(&text[..]).into_records().next().unwrap().unwrap();
    let cells: Vec<_> = record.iter().collect();
    assert_eq!(cells[0], "'0e98191024107211");
    assert_eq!(cells[8..], ["'0e98191024107211", "'1234567890123456", "'12E4567890123456", hashes[3], hashes[4]]);
}

#[test]
fn rows_that_are_read_again_keep_their_places() {
    let files = [("d/a", "versions/base.cso"), ("d/sub/b", "versions/code.cso"), ("d/subway", "versions/root.cso")];
    let mut all = catalog_of(&files);
    let old = all.rows.clone();
    let rebuilt = on_disk("d/a", "versions/field.cso");
    all.replace(&["d/a".into(), "d/sub".into()], vec![on_disk("d/new", "versions/root.cso"), rebuilt.clone()]);
    assert!(all.rows.iter().map(|row| &row.name).eq(["d/a", "d/subway", "d/new"].iter()));
    assert_eq!((all.totals.shaders, all.distinct()), (3, 2));
    assert_eq!([all.successor(&old[0]), all.successor(&old[1])], [Some(&rebuilt), None]);
}

#[test]
fn a_shader_is_followed_through_its_pack_but_never_guessed() {
    let pack = |files: &[&str]| {
        let (mut all, mut offset) = (Catalog::default(), 16);
        for (index, file) in files.iter().enumerate() {
            let (mut origin, bytes) = (Origin::default().within("game.pak"), bytes(file));
            (origin.index, origin.offset) = (Some(index as _), offset);
            all.add(Row::read("game.pak".len(), Found::new(origin, Ok(&bytes))));
            offset += bytes.len() as u64;
        }
        all
    };
    let [hull, base, code, field] = ["dxil/hs_tri.cso", "versions/base.cso", "versions/code.cso", "versions/field.cso"];
    let old = &pack(&[base, hull]).rows[0];
    let place = |files: &[&str]| pack(files).successor(old).and_then(|row| row.origin.index);
    assert_eq!(place(&[code, hull, base]), Some(2));
    assert_eq!(place(&[hull, code]), Some(1));
    assert_eq!(place(&[hull, code, field]), None);
    assert_eq!(place(&[hull]), None);
}

#[test]
fn a_pdb_is_found_by_its_hash_and_not_by_its_name() {
    let all = catalog_of(&[
        ("d/ps.cso", "dxil/ps_debug_separate.cso"),
        ("d/plain.cso", "versions/base.cso"),
        ("d/ps.pdb", "dxil/ps_debug_slim.pdb"),
        ("d/symbols/1.pdb", "dxil/ps_debug_separate.pdb"),
        ("e/1.pdb", "dxil/ps_debug_separate.pdb"),
    ]);
    let pdb = |at: usize| all.pdb_of(&all.rows[at]).map(|row| &*row.name);
    assert_eq!([pdb(0), pdb(1), pdb(3)], [Some("d/symbols/1.pdb"), None, None]);
}
