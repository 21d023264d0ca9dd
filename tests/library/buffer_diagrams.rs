//! Buffers on their rows, and how C would differ. Offsets are those of the fixtures' listings.

use dxlens::{
    Shader,
    view::{
        shape::{CellKind, Grid, Target},
        subject::buffers::{Section, sections},
    },
};

use crate::{
    structs::{doubling, huge, overlapping},
    support::{program, programs},
};

fn first(shader: &Shader) -> Section<'_> {
    Section::new(shader, 0).unwrap()
}

/// The label, offset and width in bytes of each cell that is not padding.
fn drawn(grid: &Grid) -> Vec<(&str, u32, u32)> {
    let unit = 4 / grid.subdivisions;
    let cells = grid.cells.iter().filter(|cell| cell.kind != CellKind::Free);
    let row = |row: u32| grid.rows[row as usize].label.parse::<u32>().unwrap();
    cells.map(|cell| (&*cell.label, row(cell.row) + cell.column * unit, cell.columns * unit)).collect()
}

#[test]
fn every_field_starts_where_its_first_cell_does() {
    let mut checked = 0;
    for section in programs().iter().flat_map(|program| sections(&program.shader)) {
        let grid = section.grid();
        assert_eq!(grid.beside, []);
        let targets: Vec<_> = grid.cells.iter().filter_map(|cell| cell.target).collect();
        let cells = drawn(&grid);
        for (position, member) in section.members.iter().enumerate().filter(|pair| pair.1.field.shape.is_some()) {
            let cell = targets.iter().position(|&target| target == Target::Field(section.index, position)).unwrap();
            assert_eq!(cells[cell].1, member.field.offset, "{}", member.path);
            checked += 1;
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn elements_vectors_and_halves_are_placed() {
    let cases = [
        ("ps_cbuffer_layout", ("scalars[2]", 80, 4)),
        ("ps_cbuffer_layout", ("lamps[1].falloff[1].curve", 228, 8)),
        ("ps_cbuffer_layout", ("wideColumns", 352, 8)),
        ("ps_cbuffer_layout", ("grid[1][2]", 640, 8)),
        ("cs_cbuffer_16bit", ("tint", 8, 6)),
        ("cs_cbuffer_doubles", ("centre", 32, 8)),
        ("cs_language2021", ("key.{depth}", 4, 4)),
    ];
    for (name, cell) in cases {
        let grids: Vec<Grid> = sections(&program(name).shader).map(|section| section.grid()).collect();
        assert!(grids.iter().any(|grid| drawn(grid).contains(&cell)), "{cell:?} is not in {:?}", drawn(&grids[0]));
    }
}

#[test]
fn a_long_array_is_folded() {
    let grid = first(&huge()).grid();
    let expected = [("scalars[0]", 48, 4), ("scalars[1]…[67108862]", 64, 16), ("scalars[67108863]", (1 << 30) + 32, 4)];
    assert_eq!(drawn(&grid), expected);
    let notes: Vec<&str> = grid.rows.iter().map(|row| &*row.note).collect();
    assert_eq!(notes, ["3 rows of padding", "12 B padding", "67108862 rows", ""]);
}

#[test]
fn an_overlapping_field_is_marked_beside_the_rows() {
    let grid = first(&overlapping()).grid();
    let beside: Vec<_> = grid.beside.iter().map(|cell| (&*cell.label, cell.fault.as_deref())).collect();
    assert_eq!(beside, [("middle", Some("overlaps at 324"))]);
}

#[test]
fn differences_from_c_name_their_cause() {
    let table = first(&program("ps_cbuffer_layout").shader).differences();
    let rows: Vec<String> = table.rows.iter().take(3).map(|row| row.cells.join(" | ")).collect();
    let expected = [
        "spillsOver | 32 | 24 | It would cross a 16-byte boundary, so it starts a new row.",
        "scalars | 48 | 36 | An array starts a new row. Its elements are 16 bytes apart, not 4.",
        "lamps | 96 | 56 | An array starts a new row. Its elements are 96 bytes apart, not 64.",
    ];
    assert_eq!(rows, expected);
    assert_eq!(table.rows.last().unwrap().cells[3], "Minimum-precision values share a row with no others.");
    let capsules = sections(&program("cs_language2021").shader).find(|section| section.buffer.name == "Capsules");
    assert_eq!(capsules.unwrap().differences().rows, []);
}

#[test]
fn a_diagram_of_doubling_arrays_ends_and_says_so() {
    let grid = first(&doubling()).grid();
    assert!(grid.note.contains("too many fields") && (1000..4000).contains(&grid.cells.len()), "{}", grid.note);
}
