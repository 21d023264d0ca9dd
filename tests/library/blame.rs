//! Where an error lies: at the field that holds a bad offset, size or count, or at the cut of a cut-off file.

use std::{collections::BTreeMap, ops::Range};

use dxlens::{Severity, Shader, ShaderFile, export};

use crate::support::{Comparison, bytes, files_under, path};

/// Fields that refer to a string or an array, or count something, and whose names do not say so.
const REFERENCES: &[&str] = &[
    "name",
    "semantic",
    "creator",
    "target",
    "unmangled name",
    "resources",
    "dependencies",
    "attributes",
    "inputs",
    "outputs",
    "exports",
    "subobject",
    "any hit",
    "closest hit",
    "intersection",
    "semantic indices",
    "rows",
    "input registers",
    "output registers",
    "patch constants or primitives",
    "patch constant or primitive registers",
    "entry name, in the string table",
    "comment token",
];

/// Every small shader of each generation, with its name.
fn shaders() -> Vec<(String, Vec<u8>)> {
    let files = ["d3d9", "dxbc", "dxil", "forms"].into_iter().flat_map(|folder| files_under(&path(folder)));
    let all =
        files.map(|file| (file.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read(file).unwrap()));
    all.filter(|(name, file)| name.ends_with(".cso") && file.len() < 40_000 && Shader::read(file).is_ok()).collect()
}

/// The position and message of each error, from the model and from the records of the part at `offset`.
fn errors(file: &[u8], offset: usize) -> Vec<(Option<usize>, String)> {
    let shader = match Shader::read(file) {
        Ok(shader) => shader,
        Err(error) => return vec![(error.offset(), error.message().into())],
    };
    let part = shader.parts.iter().find(|part| (part.offset..part.offset + part.size).contains(&offset));
    let records = shader.stored_fields(file, part).into_iter().filter(|field| field.name == "unreadable");
    let found = shader.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    let found = found.map(|found| (found.offset, found.message.clone()));
    found.chain(records.map(|field| (Some(field.bytes.start), field.meaning))).collect()
}

/// The offsets, sizes and counts that the trace knows in a file, each with its part and its place in the tree.
fn stated_fields(file: &[u8]) -> Vec<(String, Range<usize>)> {
    let shader = Shader::read(file).unwrap();
    let mut all = Vec::new();
    for part in shader.parts.iter().map(Some).chain([None]) {
        let mut names = vec![part.map_or("header", |part| &part.name).to_owned()];
        all.extend(
            part.filter(|part| part.offset > 0)
                .map(|part| (format!("{}'s size", part.name), part.offset - 4..part.offset)),
        );
        for field in shader.stored_fields(file, part) {
            names.truncate(field.depth as usize + 1);
            names.push(field.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').into());
            let is_stated = ["offset", "size", "count", "length"].iter().any(|word| field.name.contains(word))
                || REFERENCES.contains(&&*field.name);
            // The records of bitcode are packed in bits, so a count there has no bytes of its own to write.
            let is_stated = is_stated && !names.iter().any(|name| name == "module");
            if field.name == "table offsets" {
                all.extend(field.bytes.step_by(4).map(|start| (names.join("/"), start..start + 4)));
            } else if is_stated && field.raw.is_some() && field.bytes.len() <= 4 {
                all.push((names.join("/"), field.bytes));
            }
        }
    }
    all
}

#[test]
fn a_bad_offset_size_or_count_is_blamed_on_its_own_field() {
    let (mut compare, mut tries, mut refused) = (Comparison::default(), BTreeMap::new(), BTreeMap::new());
    for (name, whole) in shaders() {
        for (field, place) in stated_fields(&whole) {
            // A few of each in a file, and a few dozen in all, keep the test quick.
            let mut count = |key: String| *tries.entry(key).and_modify(|count| *count += 1).or_insert(1);
            if count(format!("{name} {field}")) > 4 || count(field.clone()) > 40 {
                continue;
            }
            for value in [0xf_ffff_u32, 0x7fff_fffe] {
                let mut file = whole.clone();
                let value = if field.ends_with("comment token") { 0x7fff_fffe } else { value };
                file[place.clone()].copy_from_slice(&value.to_le_bytes()[..place.len()]);
                for (offset, message) in errors(&file, place.start) {
                    *refused.entry(field.clone()).or_insert(0) += 1;
                    compare.equal(format!("{name}, {field}: {message}"), offset, Some(place.start));
                }
            }
        }
    }
    compare.finish(5000);
    assert!(refused.len() > 100, "{refused:?}");
}

#[test]
fn a_size_that_is_too_small_or_a_little_too_large_is_blamed_too() {
    let mut compare = Comparison::default();
    for (name, field, values) in [
        ("dxil/forward_ps.cso", "header/container size", &[0, 40, 2000][..]),
        ("dxil/forward_ps.cso", "header/part count", &[12, 100]),
        ("dxil/forward_ps.cso", "header/part offset", &[0, 33]),
        ("dxil/forward_ps.cso", "ISG1's size", &[0, 4]),
        ("dxil/forward_ps.cso", "ISG1/row count", &[100]),
        ("dxil/forward_ps.cso", "PSV0/size of the runtime info", &[8]),
        ("dxil/forward_ps.cso", "PSV0/size of a resource", &[0, 4, 200]),
        ("dxil/lib_raytracing.cso", "RDAT/table count", &[20]),
        ("dxbc/layout_ps50.cso", "RDEF/variable size", &[0, 8]),
        ("dxbc/layout_ps50.cso", "SHEX/length in words", &[0, 2, 9]),
    ] {
        let whole = bytes(name);
        let place = stated_fields(&whole).into_iter().find(|found| found.0 == field).expect(field).1;
        for &value in values {
            let mut file = whole.clone();
            file[place.clone()].copy_from_slice(&u32::to_le_bytes(value));
            let first = errors(&file, place.start).into_iter().next().unwrap_or_default();
            compare.equal(format!("{field} = {value}: {}", first.1), first.0, Some(place.start));
        }
    }
    compare.finish(20);
}

#[test]
fn every_error_of_a_cut_off_file_lies_at_the_cut() {
    let mut compare = Comparison::default();
    for (name, whole) in shaders() {
        let size = Shader::read(&whole).unwrap().size;
        for cut in (1..12).map(|step| size * step / 12).chain([14, 34, size - 1]).filter(|&cut| cut < size) {
            let found = errors(&whole[..cut], cut - 1);
            assert!(!found.is_empty(), "{name}, cut at {cut}");
            found
                .into_iter()
                .for_each(|(offset, message)| compare.equal(format!("{name}: {message}"), offset, Some(cut)));
        }
    }
    compare.finish(3000);
}

#[test]
fn code_that_does_not_decode_is_an_error_and_has_no_count() {
    let mut decoded = 0;
    for (name, part) in [("ps30", "D3D9"), ("ps50", "SHEX"), ("ps60", "DXIL")] {
        let whole = bytes(&format!("flow/loops_{name}.cso"));
        let shader = Shader::read(&whole).unwrap();
        let part = shader.part(part).unwrap_or(&shader.parts[0]);
        let mut errors = 0;
        for (at, byte) in (part.offset + 4..part.offset + part.size - 8).step_by(28).zip([0, 0x7f].into_iter().cycle())
        {
            let mut file = whole.clone();
            file[at..at + 8].fill(byte);
            let file = ShaderFile::pick(&file.as_slice(), None).unwrap();
            let text = export::file_markdown(&file, 0, export::View::Code);
            assert!(!text.contains("**Instructions:** 0\n"), "{name} at {at}: {text}");
            decoded += usize::from(text.contains("**Instructions:** "));
            let is_damaged = file.code().map_or(true, |code| !code.listing.damage().is_empty());
            assert_eq!(text.contains("cannot be decoded"), is_damaged, "{name} at {at}: {text}");
            errors += usize::from(is_damaged);
            let diagnostics = file.into_report(true).0.diagnostics;
            let places: Vec<_> = diagnostics
                .iter()
                .filter(|found| found.severity == Severity::Error)
                .map(|found| found.offset)
                .collect();
            assert!(
                !is_damaged || !places.is_empty() && places.first() != places.get(1),
                "{name} at {at}: {diagnostics:?}"
            );
        }
        assert!(errors > 0, "{name}");
    }
    assert!(decoded > 0);
}
