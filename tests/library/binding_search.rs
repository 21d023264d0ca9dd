//! Searching and sorting the table of bindings. The registers are those of the fixtures' listings.

use dxlens::view::subject::bindings;

use crate::support::{bytes, read};

const ARRAYS: &str = "dxil/ps_binding_arrays.cso";

fn names(file: &str, query: &str, order: Option<(&str, bool)>) -> String {
    let shader = read(&bytes(file));
    let table = bindings::table(&shader, shader.entries.first(), &[], true);
    let rows = table.arranged(query, order).into_iter();
    rows.map(|row| shader.bindings[row].label()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_search_finds_registers_and_spaces_as_people_type_them() {
    for (query, expected) in [
        ("space0", "Draw Linear Filters"),
        ("space1", "Decals"),
        ("space 1000", "Materials"),
        ("t3,space2", "Atlas"),
        ("T3, Space2", "Atlas"),
        (": register(t4, space1);", "Decals"),
        ("t4", "Decals Atlas"),
        ("t11", "Decals"),
        ("t12", ""),
        ("t33", "Probes"),
        ("t4294967296", ""),
        ("cb1", "Materials"),
        ("b0", "Draw"),
        ("s1", ""),
        ("s5", "Filters"),
        ("u3", "Usage"),
        ("u4", ""),
        ("texture3d space2", "Probes"),
        ("deca", "Decals"),
        (" , ", "Draw Materials Linear Filters Decals Atlas Probes Usage"),
    ] {
        assert_eq!(names(ARRAYS, query, None), expected, "{query}");
    }
}

#[test]
fn spaces_sort_by_number_and_then_by_register() {
    let ascending = "Draw Linear Filters Decals Atlas Probes Usage Materials";
    assert_eq!(names(ARRAYS, "", Some(("Space", false))), ascending);
    assert_eq!(names(ARRAYS, "", Some(("Space", true))), ascending.rsplit(' ').collect::<Vec<_>>().join(" "));
}
