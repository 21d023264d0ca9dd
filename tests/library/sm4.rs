//! Shader Model 4 and 5 against `D3DDisassemble` and `D3DReflect`.
//!
//! The `every_*` fixtures were not compiled: they are tokens for each opcode, conversion and feature, with awkward
//! literals, and FXC printed their listings.

use dxlens::{
    Severity, Shader,
    analysis::check,
    container::RowSystemValue,
    d3d::{Interpolation, ResourceClass, SignatureKind, SystemValue},
    shader::{Field, HullPhaseKind, SignatureForm},
};
use serde_json::Value;

use crate::support::{Comparison, bytes, files_under, path, program, read, with_part, without_source_lines};

/// The name of each fixture that has this kind of dump, with the dump.
fn dumps(kind: &str) -> Vec<(String, String)> {
    let dump = |file: std::path::PathBuf| {
        Some((file.file_name()?.to_str()?.strip_suffix(kind)?.to_owned(), std::fs::read_to_string(&file).ok()?))
    };
    files_under(&path("dxbc")).into_iter().filter_map(dump).filter(|(name, _)| !name.contains("_fx")).collect()
}

fn shader(name: &str) -> Shader {
    read(&bytes(&format!("dxbc/{name}.cso")))
}

#[test]
fn listings_are_those_of_fxc() {
    let mut compare = Comparison::default();
    for (name, expected) in dumps(".listing.txt") {
        let (listing, expected) =
            (dxlens::disassemble(&bytes(&format!("dxbc/{name}.cso"))).unwrap(), without_source_lines(&expected));
        let difference = listing.text().lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        compare.equal(&name, (difference, listing.text().len()), (None, expected.len()));
        let from_spans: String =
            (0..listing.line_count()).flat_map(|line| listing.spans(line).map(|span| span.1).chain(["\n"])).collect();
        assert!(from_spans == listing.text(), "{name}");
    }
    compare.finish(40);
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value, key: &str) -> u32 {
    value[key].as_u64().unwrap_or_else(|| panic!("{key} in {value}")) as u32
}

fn compare_members(compare: &mut Comparison, ours: &[Field], ty: &Value, start: u32) {
    let members = list(ty, "Members")
        .iter()
        .filter(|member| number(&member["Type"], "Columns") > 0 && number(&member["Type"], "Class") != 4);
    compare.equal(
        "members",
        ours.iter().map(|field| Value::from(field.name.as_str())).collect::<Vec<_>>(),
        members.clone().map(|member| member["Name"].clone()).collect(),
    );
    for (field, member) in ours.iter().zip(members) {
        compare.equal(&field.name, field.offset, start + number(&member["Type"], "Offset"));
        compare_members(compare, &field.fields, &member["Type"], field.offset);
    }
}

#[test]
fn reports_agree_with_d3d_reflect() {
    let mut compare = Comparison::default();
    for (name, dump) in dumps(".reflect.json") {
        let (ours, theirs) = (shader(&name), serde_json::from_str::<Value>(&dump).unwrap());
        compare.equal(&name, &ours.diagnostics, &vec![]);
        if theirs["functions"].is_array() {
            let names = list(&theirs, "functions").iter().map(|function| function["desc"]["Name"].as_str());
            compare.equal(
                &name,
                ours.entries.iter().map(|entry| entry.name.as_deref()).collect::<Vec<_>>(),
                names.collect(),
            );
            continue;
        }
        let entry = &ours.entries[0];
        for (kind, key) in [
            (SignatureKind::Input, "inputs"),
            (SignatureKind::Output, "outputs"),
            (SignatureKind::PatchConstant, "patchConstants"),
        ] {
            let mut rows = Vec::new();
            for element in entry.signature(kind) {
                for (row, &index) in (0..).zip(&element.indices) {
                    let register = element.register.map_or(u32::MAX, |first| first + row);
                    rows.push((
                        element.semantic.clone(),
                        index,
                        element.stream,
                        register,
                        u32::from(element.in_register(15)),
                        element.system_value,
                    ));
                }
            }
            let row = |row: &Value| {
                let [index, stream, register, mask, value] =
                    ["SemanticIndex", "Stream", "Register", "Mask", "SystemValueType"].map(|key| number(row, key));
                (
                    row["SemanticName"].as_str().unwrap().to_owned(),
                    index,
                    stream,
                    register,
                    mask,
                    SystemValue::from(RowSystemValue::from(value)),
                )
            };
            let mut listed: Vec<_> = list(&theirs, key).iter().map(row).collect();
            rows.sort();
            listed.sort();
            compare.equal(format!("{name} {key}"), rows, listed);
        }
        compare.equal(
            &name,
            Value::from(entry.state.thread_group.unwrap_or_default().to_vec()),
            theirs["threadGroup"].clone(),
        );
        let (Some(statistics), true) = (&ours.statistics, ours.reflection) else { continue };
        let desc = &theirs["desc"];
        compare.equal(
            &name,
            (ours.compiler.as_deref(), ours.compile_flags.unwrap().0 as u32),
            (desc["Creator"].as_str(), number(desc, "Flags")),
        );
        for (counter, key) in [
            ("instructions", "InstructionCount"),
            ("float", "FloatInstructionCount"),
            ("loads", "TextureLoadInstructions"),
            ("atomics", "cInterlockedInstructions"),
        ] {
            compare.equal(format!("{name} {key}"), statistics.get(counter), number(desc, key));
        }
        compare.equal(&name, entry.tokens.as_ref().unwrap().temporaries, number(desc, "TempRegisterCount"));
        if let Some(state) = &entry.state.geometry {
            compare.equal(
                &name,
                [state.input_primitive.0, state.topology.0, state.max_vertices],
                ["InputPrimitive", "GSOutputTopology", "GSMaxOutputVertexCount"].map(|key| number(desc, key)),
            );
        }
        if let Some(hull) = &entry.state.hull {
            let keys = ["cControlPoints", "HSOutputPrimitive", "HSPartitioning", "TessellatorDomain"];
            compare.equal(
                &name,
                [hull.output_control_points, hull.output_primitive.0, hull.partitioning.0, hull.domain.0],
                keys.map(|key| number(desc, key)),
            );
        }
        let bindings = ours
            .bindings
            .iter()
            .map(|found| (found.label(), [found.register, found.count.or(Some(0)), found.space].map(Option::unwrap)));
        let listed = list(&theirs, "bindings").iter().map(|found| {
            (
                found["Name"].as_str().unwrap().to_owned(),
                ["BindPoint", "BindCount", "Space"].map(|key| number(found, key)),
            )
        });
        compare.equal(&name, bindings.collect::<Vec<_>>(), listed.collect());
        for layout in list(&theirs, "cbuffers").iter().filter(|layout| number(layout, "Type") != 2) {
            let buffer = ours
                .buffers
                .iter()
                .find(|buffer| layout["Name"].as_str().unwrap().split('[').next() == buffer.name.split('[').next())
                .expect(&name);
            compare.equal(&buffer.name, buffer.size, number(layout, "Size"));
            for variable in list(layout, "Variables") {
                let Some(field) = buffer.fields.iter().find(|field| variable["Name"] == field.name.as_str()) else {
                    assert_eq!(variable["Name"], "$Element");
                    compare_members(&mut compare, &buffer.fields, &variable["Type"], 0);
                    continue;
                };
                compare.equal(
                    &field.name,
                    (field.offset, field.used.unwrap_or(true)),
                    (number(variable, "StartOffset"), number(variable, "uFlags") & 2 != 0),
                );
                // After a base class that has only textures, FXC's listing and its reflection give different offsets.
                if field.name != "tinted" {
                    compare.equal(&field.name, field.size, number(variable, "Size"));
                    compare_members(&mut compare, &field.fields, &variable["Type"], field.offset);
                }
            }
        }
    }
    compare.finish(900);
}

#[test]
fn stripped_bindings_come_from_the_declarations() {
    let mut compare = Comparison::default();
    for name in ["bindless_ps51", "uavs_cs50", "oit_ps50_rov", "histogram_cs51", "mesh_ps40", "filters_ps50"] {
        let (whole, stripped) = (shader(name), read(&with_part(&bytes(&format!("dxbc/{name}.cso")), "RDEF", &[])));
        let places = |shader: &Shader| {
            let mut all: Vec<_> = shader
                .bindings
                .iter()
                .map(|found| (found.registers(), found.resource.kind, found.resource.stride, found.resource.counter))
                .collect();
            all.sort();
            all
        };
        compare.equal(name, places(&stripped), places(&whole));
        assert!(stripped.bindings.iter().all(|binding| binding.name.is_none()));
    }
    compare.finish(6);
    let stripped = shader("mesh_ps50_stripped");
    let sizes = stripped
        .bindings
        .iter()
        .filter(|found| found.resource.class == ResourceClass::Cbv)
        .map(|found| found.resource.size);
    assert_eq!(sizes.collect::<Vec<_>>(), [Some(6 * 16), Some(4 * 16)]);
}

#[test]
fn rows_become_elements_and_phases_are_told() {
    let hull = shader("ocean_hs50_join");
    let entry = &hull.entries[0];
    let factors =
        entry.patch_constants.iter().find(|element| element.system_value == SystemValue::TESS_FACTOR).unwrap();
    assert_eq!(
        (factors.indices.as_slice(), factors.rows, hull.signature_form),
        (&[0, 1, 2][..], 3, Some(SignatureForm::Rows))
    );
    for (name, listing) in dumps(".listing.txt").iter().filter(|dump| dump.0.contains("_hs")) {
        let expected: Vec<_> = listing
            .split("\nhs_")
            .skip(3)
            .map(|phase| (phase.starts_with("join"), phase.contains("dcl_input vocp")))
            .collect();
        let phases = shader(name).entries.remove(0).tokens.unwrap().hull_phases;
        assert_eq!(
            phases
                .iter()
                .map(|phase| (phase.kind == HullPhaseKind::Join, phase.reads_output_control_points))
                .collect::<Vec<_>>(),
            expected,
            "{name}"
        );
    }
    let indexed = shader("index_range_ps50").entries.remove(0).inputs;
    let shapes: Vec<_> = indexed.iter().map(|found| (found.label(), found.dynamic_mask, found.interpolation)).collect();
    let expected = [("WEIGHT0…3", 3, Interpolation::CENTROID), ("PICK0", 0, Interpolation::CONSTANT)];
    assert_eq!(shapes, expected.map(|(label, mask, mode)| (label.to_owned(), mask, mode)));
}

#[test]
fn pipelines_of_shader_model_5_are_checked() {
    let errors = |shaders: &[&Shader]| {
        check(shaders)
            .faults
            .into_iter()
            .filter(|fault| fault.severity == Severity::Error)
            .map(|fault| fault.rule)
            .collect::<Vec<_>>()
    };
    for pair in [["mesh_vs40", "mesh_ps40"], ["terrain_hs50", "terrain_ds50"], ["phong_hs51", "phong_ds51"]] {
        assert_eq!(errors(&pair.map(shader).each_ref()), [""; 0], "{pair:?}");
    }
    assert!(errors(&[&shader("mesh_vs40"), &shader("bindless_ps51")]).contains(&"semantic-not-found"));
    assert!(errors(&[&program("forward_vs").shader, &shader("mesh_ps40")]).contains(&"mixed-formats"));
}

#[test]
fn an_unknown_opcode_is_raw_words_and_the_rest_follows() {
    let mut file = bytes("dxbc/mesh_ps40.cso");
    let whole = dxlens::disassemble(&file).unwrap();
    let tokens = dxlens::container::Container::parse(&file).unwrap().token_part().unwrap().tokens().unwrap();
    let position = tokens.instructions.len() - 3;
    file[tokens.instructions[position].offset + 1] |= 7;
    let listing = dxlens::disassemble(&file).unwrap();
    let changed: Vec<_> = (0..listing.line_count()).filter(|&line| listing.line(line) != whole.line(line)).collect();
    assert_eq!(changed, [listing.instruction_lines()[position] as usize]);
    assert!(listing.line(changed[0]).starts_with("opcode_") && !read(&file).has_errors());
}

#[test]
fn debug_data_names_the_entry() {
    use crate::support::{bytes, read, with_part};
    let name = |file: &[u8]| read(file).entries[0].name.clone();
    assert_eq!(name(&bytes("dxbc/mesh_ps50_debug.cso")).unwrap(), "PSMain");
    let plain = bytes("dxbc/mesh_ps40.cso");
    assert_eq!(name(&plain), None);
    assert_eq!(name(&with_part(&plain, "SPDB", b"no PDB")), None);
}

#[test]
fn global_flags_with_none_set_are_printed_as_fxc_does() {
    let listing = dxlens::disassemble(&crate::support::bytes("faults/no_flags_ps.cso")).unwrap();
    assert!(listing.text().lines().any(|line| line == "dcl_globalFlagsnone"));
}
