//! One bit of an operand, a predicate or a constant is changed in real shaders, and the comparison always notices.

use std::ops::Range;

use dxlens::{
    ShaderFile, analysis,
    container::Container,
    d3d9,
    listing::{Listing, SpanKind},
    sm4,
    view::subject::{code_diff, compare},
};

use crate::support::{files_under, path, shaders_in};

/// The small shaders in a folder of fixtures.
fn shaders(folder: &str) -> Vec<Vec<u8>> {
    let files = files_under(&path(folder)).into_iter().filter(|file| file.extension().is_some_and(|it| it == "cso"));
    let all = files.flat_map(|file| shaders_in(&std::fs::read(file).unwrap()));
    all.map(|found| found.1).filter(|bytes| bytes.len() < 8000).collect()
}

/// The lines of code, without comments.
fn lines(listing: &Listing) -> Vec<String> {
    let line = |at| listing.spans(at).filter(|span| span.0 != SpanKind::Comment).map(|span| span.1).collect();
    (0..listing.line_count()).map(line).filter(|line: &String| !line.trim().is_empty()).collect()
}

/// Flips `tries` bits in each shader of a folder, one at a time, within what `places` finds in it. At least `least`
/// of the results must be whole shaders whose listing shows the change.
fn flip(folder: &str, tries: usize, least: usize, places: impl Fn(&[u8]) -> Vec<Range<usize>>) {
    let (mut random, mut shown) = (fastrand::Rng::with_seed(1), 0);
    for bytes in shaders(folder) {
        let (before, places) = (ShaderFile::pick(&&bytes[..], None).unwrap(), places(&bytes));
        for _ in 0..tries {
            let Some(place) = random.choice(places.iter().filter(|it| !it.is_empty()).collect::<Vec<_>>()) else {
                break;
            };
            let (at, bit, mut changed) = (random.usize(place.clone()), random.u8(0..8), bytes.clone());
            changed[at] ^= 1 << bit;
            // A refusal is no false "the same".
            let Ok(after) = ShaderFile::read(&changed, Default::default()) else { continue };
            let Ok(diff) = analysis::diff_files([&before, &after]) else { continue };
            let context = format!("bit {bit} of byte {at} in {folder}'s {}: {diff:#?}", before.shader().hashes.migoto);
            let is_in_code = |diff: &analysis::Diff| diff.changes.iter().any(|it| it.path.starts_with("program."));
            assert!(is_in_code(&diff) && compare::verdict(&diff).1.contains("differs"), "{context}");

            let (Ok(a), Ok(b)) = (before.code(), after.code()) else { continue };
            let models = analysis::diff([before.shader(), after.shader()], [Some(&a.program), Some(&b.program)]);
            assert!(is_in_code(&models), "{context}");
            let [old, new] = [a, b].map(|code| lines(&code.listing));
            if old != new && b.listing.damage().is_empty() {
                shown += 1;
                assert!(diff.changes.iter().all(|change| change.path != "program.bytes"), "{context}");
                // The numbers of metadata are passed over, and so is a value's, which changes in several lines.
                let changed: Vec<_> = old.iter().zip(&new).filter(|(old, new)| old != new).collect();
                if matches!(changed[..], [(line, _)] if !line.contains('!')) {
                    assert!(!code_diff::code([&a.listing, &b.listing], false).lines.is_empty(), "{context}");
                }
            }
        }
    }
    assert!(shown >= least, "only {shown} changes were in a listing");
}

fn tokens(bytes: &[u8]) -> Vec<sm4::Instruction> {
    let container = Container::parse(bytes).unwrap();
    container.token_part().map(|part| part.tokens().unwrap().instructions).unwrap_or_default()
}

#[test]
fn dxil_instructions() {
    flip("dxil", 12, 100, |bytes| {
        let file = ShaderFile::pick(&bytes, None).unwrap();
        let program = file.program().filter(|_| file.shader().part("ILDB").is_none());
        let all = program.map_or(&[][..], |program| &program.instructions);
        all.windows(2).map(|pair| pair[0].offset + 1..pair[1].offset).collect()
    });
}

#[test]
fn dxil_constants_and_the_rest_of_a_module() {
    flip("dxil", 12, 100, |bytes| {
        let container = Container::parse(bytes).unwrap();
        let part = container.part(b"DXIL").filter(|_| container.part(b"ILDB").is_none());
        Vec::from_iter(part.map(|part| part.offset + 24..part.offset + part.data.len()))
    });
}

#[test]
fn shader_model_4_and_5_instructions() {
    flip("dxbc", 12, 150, |bytes| tokens(bytes).iter().map(|it| it.offset + 1..it.offset + it.size).collect());
}

#[test]
fn immediate_constant_buffers() {
    flip("dxbc", 60, 20, |bytes| {
        let tables = tokens(bytes).into_iter().filter(|found| found.opcode == sm4::Opcode::CUSTOMDATA);
        tables.map(|table| table.offset + 8..table.offset + table.size).collect()
    });
}

#[test]
fn programs_for_feature_level_9() {
    flip("dxbc", 60, 20, |bytes| {
        let part =
            Container::parse(bytes).unwrap().part(b"Aon9").map(|part| part.offset..part.offset + part.data.len());
        Vec::from_iter(part)
    });
}

#[test]
fn direct3d_9_instructions() {
    flip("d3d9", 40, 100, |bytes| {
        let all = d3d9::Program::parse(bytes).unwrap().instructions;
        all.iter().map(|found| found.offset + 2..found.offset + found.size).collect()
    });
}

#[test]
fn direct3d_9_constants() {
    flip("d3d9", 40, 100, |bytes| {
        let all = d3d9::Program::parse(bytes).unwrap().instructions;
        let constants = all.iter().filter(|found| [d3d9::Opcode::DEF, d3d9::Opcode::DEFI].contains(&found.opcode));
        constants.map(|found| found.offset + 8..found.offset + found.size).collect()
    });
}

#[test]
fn preshaders() {
    flip("d3d9", 200, 20, |bytes| {
        // Their literals and their instructions are comments, whose length stands before the tag.
        let tags = (4..bytes.len())
            .step_by(4)
            .filter(|&at| [b"CLIT", b"FXLC"].iter().any(|tag| bytes[at..].starts_with(*tag)));
        tags.map(|at| at + 8..at + 4 * usize::from(u16::from_le_bytes([bytes[at - 2], bytes[at - 1]]))).collect()
    });
}
