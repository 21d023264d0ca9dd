//! `PSV0` against `dxa -dumppsv`, and the dependencies against the listing's view id state.

use std::collections::BTreeSet;

use dxlens::{Severity, d3d::SignatureKind};

use crate::support::{Comparison, bytes, program, programs, read};

/// What follows `key` and its separator, in each line that starts so.
fn values<'a>(dump: &'a str, key: &str) -> Vec<&'a str> {
    dump.lines().filter_map(|line| Some(line.trim().strip_prefix(key)?.strip_prefix([':', '='])?.trim())).collect()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[test]
fn every_field_agrees_with_dxa() {
    let mut compare = Comparison::default();
    for program in programs() {
        let (Some(dump), Some(state)) = (program.dump("psv"), &program.shader.pipeline_state) else { continue };
        let (info, resources) = (&state.info, &state.resources);
        let elements = || state.signatures.iter().flatten();
        let bit = |flag: Option<bool>| strings(flag.map(u8::from));
        let simple = |text: &str| text.to_lowercase().replace("sv_", "").replace("arbitrary", "none");
        let mut check = |key: &str, ours: Vec<String>| {
            let theirs = values(&dump, key).into_iter().map(simple).collect::<Vec<_>>();
            // dxa prints no runtime info for validator 1.0, and no field that the stage lacks.
            if !theirs.is_empty() {
                compare.equal(
                    format!("{} {key}", program.name),
                    ours.iter().map(|text| simple(text)).collect(),
                    theirs,
                );
            }
        };
        check("OutputPositionPresent", bit(info.writes_position));
        check("DepthOutput", bit(info.writes_depth));
        check("SampleFrequency", bit(info.runs_per_sample));
        check("InputControlPointCount", strings(info.input_control_points));
        check("OutputControlPointCount", strings(info.output_control_points));
        check("Domain", strings(info.domain));
        check("OutputPrimitive", strings(info.tessellator_output));
        check("OutputStreamMask", strings(info.stream_mask));
        check("MeshOutputTopology", strings(info.mesh_topology));
        check("NumThreads", strings(info.thread_group.map(|[x, y, z]| format!("({x},{y},{z})"))));
        check("MinimumExpectedWaveLaneCount", strings([info.min_wave_lanes]));
        check("MaximumExpectedWaveLaneCount", strings([info.max_wave_lanes]));
        check("UsesViewID", strings(info.uses_view_id));
        check("SigInputVectors", strings([info.input_registers]));
        for (stream, registers) in info.output_registers.iter().enumerate() {
            check(&format!("SigOutputVectors[{stream}]"), strings([registers]));
        }
        check("EntryFunctionName", strings(&info.entry_name));
        check("Space", strings(resources.iter().map(|found| found.space)));
        check("LowerBound", strings(resources.iter().map(|found| found.lower_bound)));
        check("UpperBound", strings(resources.iter().map(|found| found.upper_bound)));
        check("ResType", strings(resources.iter().map(|found| found.view)));
        check("ResKind", strings(resources.iter().filter_map(|found| found.kind)));
        check("SemanticName", strings(elements().map(|found| &found.semantic)));
        check("SemanticIndex", elements().map(|found| strings(&found.indices).join(" ")).collect());
        check("IsAllocated", strings(elements().map(|found| u8::from(found.allocated))));
        check("StartRow", strings(elements().map(|found| if found.allocated { found.start_row as i32 } else { -1 })));
        check(
            "StartCol",
            strings(elements().map(|found| if found.allocated { found.start_column as i32 } else { -1 })),
        );
        check("Rows", strings(elements().map(|found| found.rows)));
        check("Cols", strings(elements().map(|found| found.columns)));
        check("SemanticKind", strings(elements().map(|found| found.system_value)));
        check("InterpolationMode", strings(elements().map(|found| found.interpolation.0)));
        check("OutputStream", strings(elements().map(|found| found.stream)));
        check("ComponentType", strings(elements().map(|found| found.component_type.0)));
        check("DynamicIndexMask", strings(elements().map(|found| found.dynamic_mask)));

        let listed = dump.lines().filter_map(|line| line.split_once("] influencing ")).filter_map(|(input, rest)| {
            Some((*numbers(input).first()?, numbers(rest.split_once(" :")?.1))).filter(|row| !row.1.is_empty())
        });
        let ours: Vec<_> = state.dependencies.tables.iter().flat_map(|table| table.feeds.clone()).collect();
        compare.equal(format!("{} tables", program.name), ours, listed.collect());
        let listed = dump.lines().filter(|line| line.contains("ViewID influencing"));
        let listed = listed.map(|line| numbers(line.split_once(" :").unwrap().1)).filter(|mask| !mask.is_empty());
        let ours: Vec<_> = state.dependencies.view_id.iter().map(|mask| mask.components.clone()).collect();
        compare.equal(format!("{} view masks", program.name), ours, listed.collect());
    }
    compare.finish(2000);
}

#[test]
fn dependencies_are_those_of_the_listing() {
    let mut compare = Comparison::default();
    for program in programs().iter().filter(|program| program.listing.contains("; ViewId state:")) {
        let lines = program.listing.lines().filter(|line| line.contains(" depends on inputs: ")).map(numbers);
        let mut theirs: Vec<_> =
            lines.flat_map(|row| row[1..].iter().map(|&from| (from, row[0])).collect::<Vec<_>>()).collect();
        let tables = &program.shader.entries[0].dependencies.as_ref().expect(&program.name).tables;
        let rows = tables.iter().flat_map(|table| &table.feeds);
        let mut ours: Vec<_> = rows.flat_map(|(from, outputs)| outputs.iter().map(|&to| (*from, to))).collect();
        ours.sort();
        theirs.sort();
        compare.equal(&program.name, ours, theirs);
    }
    compare.finish(50);
}

#[test]
fn an_output_leads_to_its_inputs_and_back() {
    // The listing: output 8 depends on input 8 and on the view; patch constant 12 depends on the view.
    let entry = &program("hs_viewid").shader.entries[0];
    let (input, output) = (&entry.inputs[2], &entry.outputs[2]);
    assert_eq!(entry.related(SignatureKind::Output, output), [(SignatureKind::Input, 2)]);
    assert!(entry.related(SignatureKind::Input, input).contains(&(SignatureKind::Output, 2)));
    assert!(entry.depends_on_view(SignatureKind::Output, output));
    assert!(!entry.depends_on_view(SignatureKind::Output, &entry.outputs[1]));
}

#[test]
fn only_the_known_fault_of_an_old_compiler_is_a_disagreement() {
    let warned =
        programs().iter().filter(|program| program.shader.diagnostics.iter().any(|found| found.part.is_some()));
    assert_eq!(warned.map(|program| program.name.as_str()).collect::<BTreeSet<_>>(), ["gs_streams.old"].into());
}

#[test]
fn records_that_disagree_are_named_and_the_metadata_stands() {
    let whole = &program("forward_ps").shader;
    let state = whole.pipeline_state.as_ref().unwrap();
    let mut bytes = bytes("dxil/forward_ps.cso");
    bytes[state.resources[0].offset + 4] = 9;
    bytes[state.signatures[0][1].offset + 9] = 20;
    bytes[whole.entries[0].inputs[1].offset.unwrap() + 20] = 21;
    let shader = read(&bytes);
    let messages: Vec<_> = shader.diagnostics.iter().filter(|found| found.part.is_some()).collect();
    assert!(messages.iter().all(|found| found.severity == Severity::Warning));
    let messages = messages.iter().map(|found| found.message.as_str()).collect::<Vec<_>>().join("\n");
    for expected in ["PSV0: PerFrame has space 9", "PSV0: WORLDPOS0 has register 20", "ISG1: WORLDPOS0 has register 21"]
    {
        assert!(messages.contains(expected), "{messages}");
    }
    assert_eq!((&shader.bindings, &shader.entries), (&whole.bindings, &whole.entries));
}

#[test]
fn a_longer_runtime_info_loads() {
    let whole = &program("cs_counters").shader;
    let (original, part) = (bytes("dxil/cs_counters.cso"), whole.part("PSV0").unwrap());
    let size = whole.pipeline_state.as_ref().unwrap().info.size as usize;
    let mut data = original[part.offset..][..part.size].to_vec();
    data.splice(4 + size..4 + size, [0; 24]);
    data[0] += 24;
    let shader = read(&crate::support::with_part(&original, "PSV0", &data));
    assert!(!shader.has_errors(), "{:?}", shader.diagnostics);
    let [longer, usual] = [&shader, whole].map(|shader| shader.pipeline_state.as_ref().unwrap());
    assert_eq!((longer.resources.len(), &longer.info.entry_name), (usual.resources.len(), &usual.info.entry_name));
}
