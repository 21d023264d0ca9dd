//! Entry points and their state, against the listing's metadata and the three other dumps.

use dxlens::{d3d::ShaderKind, shader::Entry};

use crate::support::{
    Comparison,
    dump::Record,
    metadata::{Item, entry_points, named},
    programs,
};

fn stored_name(entry: &Entry) -> Option<&str> {
    entry.mangled_name.as_deref().or(entry.name.as_deref())
}

#[test]
fn versions_match_the_metadata() {
    let mut compare = Comparison::default();
    for program in programs() {
        let (shader, first) = (&program.shader, |name| named(&program.listing, name).first().copied());
        let Some(model) = first("dx.shaderModel").map(Item::items) else { continue };
        let minor = if model[2].number() == 15 { "x".into() } else { model[2].number().to_string() };
        let profile = format!("{}_{}_{minor}", model[0].string(), model[1].number());
        compare.equal(&program.name, shader.profile.as_ref(), Some(&profile));
        for (ours, name) in [(shader.dxil_version, "dx.version"), (shader.validator_version, "dx.valver")] {
            compare.equal(&program.name, ours.map(|ours| vec![ours.major, ours.minor]), first(name).map(Item::numbers));
        }
        compare.equal(
            &program.name,
            shader.compiler.clone(),
            first("llvm.ident").map(|ident| ident.items()[0].string()),
        );
        let properties = first("dx.entryPoints").unwrap().items()[4];
        let flags = properties.tag(0).map_or(0, |flags| flags.integer() as u64);
        compare.equal(&program.name, shader.flags.unwrap_or_default().0, flags);
        if model[0].string() == "lib" {
            compare.equal(&program.name, shader.auto_binding_space, properties.tag(5).map(|space| space.numbers()[0]));
        }
    }
    compare.finish(400);
}

#[test]
fn state_matches_the_metadata() {
    let mut compare = Comparison::default();
    for program in programs().iter().filter(|program| program.listing.contains("!dx.entryPoints")) {
        let records = entry_points(&program.listing);
        compare.equal(&program.name, program.shader.entries.len(), records.len());
        for (entry, record) in program.shader.entries.iter().zip(records) {
            let place = format!("{}: {}", program.name, record[1].text);
            let (state, tag) = (&entry.state, |tag| record[4].tag(tag));
            compare.equal(&place, stored_name(entry), Some(&record[1].string()));
            compare.equal(
                &place,
                entry.stage,
                tag(8).map_or(program.shader.model.unwrap().kind, |kind| kind.number().into()),
            );
            compare.equal(&place, entry.flags.unwrap_or_default().0, tag(0).map_or(0, |flags| flags.integer() as u64));
            compare.equal(
                &place,
                entry.properties.iter().map(|property| property.tag).collect::<Vec<_>>(),
                record[4].items().iter().step_by(2).map(|tag| tag.number()).collect(),
            );

            let geometry = state.geometry.as_ref().map(|ours| {
                vec![ours.input_primitive.0, ours.max_vertices, ours.stream_mask, ours.topology.0, ours.instances]
            });
            compare.equal(&place, geometry, tag(1).map(Item::numbers));
            let domain = state.domain.as_ref().map(|ours| vec![ours.domain.0, ours.input_control_points]);
            compare.equal(&place, domain, tag(2).map(Item::numbers));
            let hull = state.hull.as_ref().map(|ours| {
                let points = [ours.input_control_points, ours.output_control_points];
                (points, [ours.domain.0, ours.partitioning.0, ours.output_primitive.0], ours.max_factor)
            });
            let listed = tag(3).map(Item::items).map(|theirs| {
                let function =
                    state.hull.as_ref().and_then(|ours| ours.patch_constant_function.clone()).unwrap_or_default();
                compare.equal(&place, theirs[0].symbol().unwrap().starts_with(&format!("\u{1}?{function}@")), true);
                let factor = theirs[6].text.strip_prefix("float ").unwrap().parse().unwrap();
                ([1, 2].map(|at| theirs[at].number()), [3, 4, 5].map(|at| theirs[at].number()), factor)
            });
            compare.equal(&place, hull, listed);
            let mesh = state.mesh.as_ref().map(|ours| [ours.max_vertices, ours.max_primitives, ours.topology.0]);
            compare.equal(&place, mesh, tag(9).map(|theirs| [1, 2, 3].map(|at| theirs.items()[at].number())));

            // Mesh and amplification state starts with the thread group and ends with the payload.
            let group_state = tag(9).or(tag(10)).map(Item::items);
            let threads = tag(4).or(group_state.as_ref().map(|items| items[0]));
            compare.equal(&place, state.thread_group.map(Vec::from), threads.map(Item::numbers));
            let payload = tag(6).or(group_state.and_then(|items| items.last().copied()));
            compare.equal(
                &place,
                [state.payload_size, state.attribute_size],
                [payload, tag(7)].map(|size| size.map(Item::number)),
            );
            compare.equal(&place, state.auto_binding_space, tag(5).map(|space| space.numbers()[0]));
            let wave = tag(11).or(tag(23)).map(|theirs| match theirs.numbers()[..] {
                [size] | [size, 0, 0] => (size, size, None),
                [min, max, preferred] => (min, max, Some(preferred).filter(|&size| size != 0)),
                _ => panic!("{place}: wave size"),
            });
            compare.equal(&place, state.wave_size.map(|ours| (ours.min, ours.max, ours.preferred)), wave);
        }
    }
    compare.finish(1500);
}

#[test]
fn attributes_match_the_listing() {
    let mut compare = Comparison::default();
    let mut seen = 0;
    for program in programs() {
        for (entry, record) in program.shader.entries.iter().zip(entry_points(&program.listing)) {
            let symbol = format!(" @{}(", record[0].text.split_once("* @").unwrap().1);
            let line = |start: &str, has: &str| {
                program.listing.lines().find(|line| line.starts_with(start) && line.contains(has))
            };
            let group =
                line("define ", &symbol).unwrap().rsplit_once(") #").map(|(_, rest)| rest.split(' ').next().unwrap());
            let listed = group.map_or("", |group| line(&format!("attributes #{group} "), "").unwrap());
            let theirs = listed.split(' ').filter(|word| word.starts_with('"')).map(|word| word.replace('"', ""));
            let ours = entry
                .attributes
                .iter()
                .map(|ours| format!("{}={}", ours.name, ours.value).trim_end_matches('=').into());
            compare.equal(&program.name, ours.collect::<Vec<String>>(), theirs.collect());
            seen += entry.attributes.len();
        }
    }
    compare.finish(100);
    assert!(seen >= 3);
}

#[test]
fn state_matches_the_pipeline_state() {
    let mut compare = Comparison::default();
    for program in programs() {
        let Some(dump) = program.dump("psv") else { continue };
        let (dump, entry) = (Record::parse(&dump), &program.shader.entries[0]);
        let (hull, domain, geometry) =
            (entry.state.hull.as_ref(), entry.state.domain.as_ref(), entry.state.geometry.as_ref());
        let input_points =
            hull.map(|hull| hull.input_control_points).or(domain.map(|domain| domain.input_control_points));
        // Validator 1.0 stores no stage there.
        for stage in dump.all(" Shader") {
            compare.equal(&program.name, stage.line.to_lowercase(), format!("{} shader", entry.stage));
        }
        let facts = [
            ("EntryFunctionName", entry.name.clone()),
            ("NumThreads", entry.state.thread_group.map(|[x, y, z]| format!("({x},{y},{z})"))),
            ("WaveSize", entry.state.wave_size.map(|wave| wave.min.to_string())),
            ("InputControlPointCount", input_points.map(|count| count.to_string())),
            ("OutputControlPointCount", hull.map(|hull| hull.output_control_points.to_string())),
            ("Domain", hull.map(|hull| hull.domain.to_string())),
            ("OutputPrimitive", hull.map(|hull| hull.output_primitive.to_string())),
            ("OutputStreamMask", geometry.map(|geometry| geometry.stream_mask.to_string())),
            ("MeshOutputTopology", entry.state.mesh.as_ref().map(|mesh| mesh.topology.to_string())),
        ];
        for (key, ours) in facts {
            if let Some(theirs) = dump.get(key) {
                compare.equal(format!("{}: {key}", program.name), ours.as_deref(), Some(theirs));
            }
        }
    }
    compare.finish(180);
}

#[test]
fn state_matches_the_reflection() {
    let mut compare = Comparison::default();
    for program in programs() {
        let dump = program.dump("reflect").unwrap();
        let dump = Record::parse(&dump);
        let state = &program.shader.entries[0].state;
        let geometry = state
            .geometry
            .iter()
            .flat_map(|ours| [("GSMaxOutputVertexCount", ours.max_vertices), ("cGSInstanceCount", ours.instances)]);
        let hull = state.hull.iter().map(|ours| ("cControlPoints", ours.output_control_points));
        let domain = state.domain.iter().map(|ours| ("cControlPoints", ours.input_control_points));
        for (key, ours) in geometry.chain(hull).chain(domain) {
            if let Some(theirs) = dump.number(key) {
                compare.equal(format!("{}: {key}", program.name), ours, theirs);
            }
        }
    }
    compare.finish(10);
}

#[test]
fn library_entries_match_the_runtime_data() {
    let mut compare = Comparison::default();
    for program in programs() {
        let Some(dump) = program.dump("rdat") else { continue };
        let dump = Record::parse(&dump);
        let functions = dump.all("FunctionTable").into_iter().flat_map(|table| table.all("RuntimeDataFunctionInfo"));
        let functions: Vec<_> = functions.filter(|function| function.get("ShaderKind") != Some("Library")).collect();
        compare.equal(&program.name, program.shader.entries.len(), functions.len());
        for function in functions {
            let name = function.get("UnmangledName").unwrap().trim_matches('"');
            let place = format!("{}: {name}", program.name);
            let entry = program.shader.entries.iter().find(|entry| entry.name.as_deref() == Some(name)).expect(&place);
            compare.equal(
                &place,
                entry.stage.to_string().replace('-', ""),
                function.get("ShaderKind").unwrap().to_lowercase(),
            );
            if (ShaderKind::RAY_GENERATION..=ShaderKind::CALLABLE).contains(&entry.stage) {
                compare.equal(
                    &place,
                    [entry.state.payload_size, entry.state.attribute_size].map(|size| size.unwrap_or(0)),
                    ["PayloadSizeInBytes", "AttributeSizeInBytes"].map(|key| function.number(key).unwrap()),
                );
            }
        }
    }
    compare.finish(70);
}
