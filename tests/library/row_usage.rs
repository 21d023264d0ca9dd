//! Each row of an array in Shader Model 4 and 5 has its own usage.

use dxlens::{ShaderFile, d3d::SignatureKind, export, view::subject::packing};

use crate::support::{Comparison, bytes, files_under, path, read};

#[test]
fn each_row_is_hatched_as_the_listing_says() {
    let (mut compare, mut differing) = (Comparison::default(), 0);
    for file in files_under(&path("dxbc")).into_iter().filter(|file| file.extension().is_some_and(|end| end == "cso")) {
        let (Ok(shader), Ok(listing)) = (
            dxlens::Shader::read(&std::fs::read(&file).unwrap()),
            std::fs::read_to_string(file.with_extension("listing.txt")),
        ) else {
            continue;
        };
        for section in shader.entries.iter().flat_map(packing::sections).filter(|section| section.stream.is_none()) {
            let title = match section.kind {
                SignatureKind::Input => "// Input signature:",
                SignatureKind::Output => "// Output signature:",
                _ => "// Patch Constant signature:",
            };
            let Some((_, table)) = listing.split_once(title) else { continue };
            let rows: Vec<Vec<&str>> = table
                .lines()
                .skip(4)
                .map(|line| line.split_whitespace().collect())
                .take_while(|row: &Vec<_>| row.len() > 1)
                .collect();
            for cell in section.grid().cells.iter().filter(|cell| cell.rows > 1) {
                let element = section.selected(cell.target).unwrap();
                differing += usize::from(element.row_masks.is_some());
                for (row, index) in element.indices.iter().enumerate() {
                    let listed =
                        rows.iter().find(|words| words[1] == element.semantic && words[2] == index.to_string());
                    let letters = listed
                        .unwrap()
                        .iter()
                        .rev()
                        .take_while(|word| word.bytes().all(|byte| b"xyzw".contains(&byte)));
                    let theirs = letters
                        .flat_map(|word| word.chars())
                        .fold(0, |mask, letter| mask | 1 << "xyzw".find(letter).unwrap());
                    let hatched = cell.bands()[row % cell.bands().len()];
                    let ours = [element.used_in_row(row).unwrap(), !hatched].map(|mask| element.in_register(mask));
                    compare.equal(format!("{}: {}{index}", file.display(), element.semantic), ours, [theirs; 2]);
                }
            }
        }
    }
    assert!(differing > 0);
    compare.finish(20);
}

#[test]
fn the_table_the_picture_and_the_program_tell_the_rows_apart() {
    let file = bytes("dxbc/terrain_ds50.cso");
    let mut shader = read(&file);
    assert!(export::markdown(&shader, 0, export::View::Signatures).contains("vpc4.x, vpc5 never"));
    let hatched =
        |shader: &dxlens::Shader| export::svg(shader, 0, export::View::Signatures).matches("url(#unused)").count();
    let by_row = hatched(&shader);
    shader.entries[0].patch_constants.iter_mut().for_each(|element| element.row_masks = None);
    assert_eq!(by_row, hatched(&shader) + 1);
    let unused = ShaderFile::pick(&file.as_slice(), None).unwrap().program().unwrap().unused.clone();
    assert_eq!(Vec::from_iter(unused.iter().filter(|name| name.contains("Inside"))), ["SV_InsideTessFactor1"]);
}
