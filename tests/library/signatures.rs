//! Signatures, against the listing's metadata, its two kinds of table, and the pipeline state dump.

use dxlens::d3d::{Interpolation, ShaderKind, SignatureKind, component_letters};

use crate::support::{
    Comparison,
    dump::{Record, tables},
    metadata::entry_points,
    programs,
};

/// The signature that is stored, or listed, in this position.
fn kind_at(position: usize, stage: ShaderKind) -> SignatureKind {
    let third = if stage == ShaderKind::MESH { SignatureKind::Primitive } else { SignatureKind::PatchConstant };
    [SignatureKind::Input, SignatureKind::Output, third][position]
}

fn kind_titled(title: &str, stage: ShaderKind) -> SignatureKind {
    let position = match title {
        "Input signature:" => 0,
        "Output signature:" | "Vertex Output signature:" => 1,
        _ => 2,
    };
    kind_at(position, stage)
}

fn mask(letters: &str) -> u8 {
    letters.chars().filter_map(|letter| "xyzw".find(letter)).map(|bit| 1 << bit).sum()
}

#[test]
fn elements_match_the_metadata() {
    let mut compare = Comparison::default();
    for program in programs() {
        for (entry, record) in program.shader.entries.iter().zip(entry_points(&program.listing)) {
            for position in 0..3 {
                let ours = entry.signature(kind_at(position, entry.stage));
                let theirs = record[2].items().get(position).map_or_else(Vec::new, |list| list.items());
                compare.equal(format!("{}: elements in signature {position}", program.name), ours.len(), theirs.len());
                for (ours, theirs) in ours.iter().zip(theirs) {
                    let (place, theirs) = (format!("{}: {}", program.name, ours.label()), theirs.items());
                    let tag = |tag| theirs[10].tag(tag).map(|value| value.number());
                    compare.equal(&place, (&ours.semantic, &ours.indices), (&theirs[1].string(), &theirs[4].numbers()));
                    compare.equal(
                        &place,
                        [
                            ours.id,
                            ours.component_type.0,
                            ours.system_value.0,
                            ours.interpolation.0,
                            ours.rows,
                            ours.columns,
                        ],
                        [0, 2, 3, 5, 6, 7].map(|at| theirs[at].number()),
                    );
                    compare.equal(&place, [ours.register, ours.column], [8, 9].map(|at| theirs[at].optional()));
                    compare.equal(
                        &place,
                        [ours.stream, ours.dynamic_mask.into()],
                        [0, 2].map(|at| tag(at).unwrap_or(0)),
                    );
                    if let Some(used) = tag(3) {
                        compare.equal(&place, ours.used_mask, Some(used as u8));
                    }
                }
            }
        }
    }
    compare.finish(2000);
}

#[test]
fn rows_match_the_signature_tables() {
    let mut compare = Comparison::default();
    for program in programs() {
        for (title, rows) in tables(&program.listing, "SysValue") {
            let entry = &program.shader.entries[0];
            let kind = kind_titled(title, entry.stage);
            let elements = entry.signature(kind);
            let row_count: usize = elements.iter().map(|element| element.indices.len()).sum();
            compare.equal(format!("{}: rows of {title}", program.name), row_count, rows.len());
            for row in rows {
                let place = format!("{}: {title}{row}", program.name);
                let words: Vec<_> = row.split_whitespace().collect();
                let (stream, semantic) = words[0].split_once(':').unwrap_or(("m0", words[0]));
                let (element, nth) = elements
                    .iter()
                    .filter(|element| {
                        element.semantic.eq_ignore_ascii_case(semantic) && format!("m{}", element.stream) == stream
                    })
                    .find_map(|element| {
                        Some((element, element.indices.iter().position(|index| index.to_string() == words[1])?))
                    })
                    .expect(&place);
                compare.equal(&place, element.part.is_some(), true);
                let Some(register) = element.register else {
                    compare.equal(&place, "N/A", words[2]);
                    continue;
                };
                compare.equal(&place, component_letters(element.in_register(15)).as_str(), words[2]);
                // A long system value runs into the register's column.
                let listed = words[3].trim_end_matches(char::is_alphabetic);
                compare.equal(&place, (register + nth as u32).to_string().as_str(), listed);
                if let Some(used) = element.used_mask {
                    // DXC prints patch constants as if they were outputs, which inverts a domain shader's column.
                    let inverted = kind == SignatureKind::PatchConstant && entry.reads(kind);
                    let listed = mask(&row[row.len() - 4..]) ^ if inverted { 15 } else { 0 };
                    compare.equal(&place, element.in_register(used), listed & mask(words[2]));
                }
            }
        }
    }
    compare.finish(2000);
}

#[test]
fn interpolation_and_dynamic_indexing_match_their_tables() {
    let mut compare = Comparison::default();
    for program in programs() {
        for (title, rows) in tables(&program.listing, "InterpMode") {
            let entry = &program.shader.entries[0];
            let ours = entry.signature(kind_titled(title, entry.stage)).iter().map(|element| {
                let mode = element.interpolation.name().filter(|_| element.interpolation != Interpolation::UNDEFINED);
                let dynamic = component_letters(element.dynamic_mask);
                format!("{}{}{}{dynamic}", element.semantic, element.indices[0], mode.unwrap_or(""))
            });
            compare.equal(
                format!("{}: {title}", program.name),
                ours.map(|row| row.replace(' ', "")).collect::<Vec<_>>(),
                rows.iter().map(|row| row.replace(' ', "")).collect(),
            );
        }
    }
    compare.finish(100);
}

#[test]
fn packing_matches_the_pipeline_state() {
    let mut compare = Comparison::default();
    for program in programs() {
        let Some(dump) = program.dump("psv") else { continue };
        let dump = Record::parse(&dump);
        // Validator 1.0 stores no elements there.
        if dump.get("SigInputElements").is_none() {
            continue;
        }
        let ours =
            SignatureKind::ALL.iter().flat_map(|&kind| program.shader.entries[0].signature(kind)).map(|element| {
                let always = [
                    element.rows,
                    element.columns,
                    element.stream,
                    element.interpolation.0,
                    element.dynamic_mask.into(),
                ];
                (element.register, element.column, always)
            });
        let theirs = dump.all("PSVSignatureElement").into_iter().map(|element| {
            let always = ["Rows", "Cols", "OutputStream", "InterpolationMode", "DynamicIndexMask"];
            (element.number("StartRow"), element.number("StartCol"), always.map(|key| element.number(key).unwrap()))
        });
        compare.equal(&program.name, ours.collect::<Vec<_>>(), theirs.collect());
    }
    compare.finish(70);
}
