//! Pipelines: the cases of `cases.tsv`, and each rule broken by changing a pipeline that is right.

use dxlens::{
    Severity, Shader,
    analysis::{check, generate_root_signature},
    d3d::{ComponentType, MinPrecision, ResourceClass, ResourceKind, SystemValue, TessellatorDomain},
    shader::{Element, Format},
};

use crate::support::{bytes, checked, program, programs, read, with_part};

fn case(name: &str, stages: &str) -> Vec<Shader> {
    stages
        .split(' ')
        .map(|stage| read(&bytes(&format!("pipelines/{name}/{}.cso", stage.trim_end_matches(".cso")))))
        .collect()
}

/// The id of each error and warning, or its rule where it has none.
fn found(shaders: &[Shader]) -> String {
    let faults = checked(shaders).faults.into_iter().filter(|fault| fault.severity != Severity::Note);
    let mut names: Vec<_> =
        faults.map(|fault| fault.message_id.map_or(fault.rule.into(), |id| id.to_string())).collect();
    names.dedup();
    names.join(" ")
}

fn root(text: &str) -> Shader {
    dxlens::open(text.as_bytes()).unwrap()
}

#[test]
fn every_case_gets_its_verdict_and_its_cause() {
    let causes = [
        ("link_missing_semantic", Some(666), "reads COLOR0"),
        ("link_reordered", Some(660), "NORMAL0 in register"),
        ("link_component_type", Some(661), "MATERIAL0 as uint"),
        ("link_more_components", Some(662), "TEXCOORD0 in components xy,"),
        ("link_patch_constant", Some(666), "BULGE0"),
        ("root_missing_binding", Some(690), "b0"),
        ("root_wrong_space", Some(690), "in space 1"),
        ("root_wrong_visibility", Some(690), "visible only to the vertex stage"),
        ("root_deny_flag", Some(690), "DENY_PIXEL_SHADER_ROOT_ACCESS"),
        ("root_range_too_short", Some(690), "has only t0…t3"),
        ("root_split_range", Some(690), "adjacent ranges"),
        ("root_texture_as_root_srv", Some(690), "root SRV serves no texture"),
        ("root_counter_as_root_uav", Some(882), "root UAV has no counter"),
        ("root_constants_too_few", None, "has 16 bytes"),
        ("root_heap_flag_missing", Some(690), "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"),
    ];
    let table = String::from_utf8(bytes("pipelines/cases.tsv")).unwrap();
    assert_eq!(table.lines().count(), 29);
    for row in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let mut shaders = case(row[0], row[1]);
        shaders.reverse();
        let result = checked(&shaders);
        assert_eq!(result.has_errors(), row[2] == "error", "{}: {result:#?}", row[0]);
        match causes.iter().find(|cause| cause.0 == row[0]) {
            Some((name, id, words)) => assert!(
                result.faults.iter().any(|fault| fault.message_id == *id && fault.message.contains(words)),
                "{name}: {result:#?}"
            ),
            None => assert_eq!(found(&shaders), "", "{}", row[0]),
        }
        let strip = |file: &str| read(&with_part(&bytes(&format!("pipelines/{}/{file}", row[0])), "STAT", &[]));
        let strip = |file: &str| {
            let mut shader = strip(file);
            shader.digest = None;
            shader
        };
        assert_eq!(
            checked(&row[1].split(' ').map(strip).collect::<Vec<_>>()).has_errors(),
            row[2] == "error",
            "{} stripped",
            row[0]
        );
    }
}

fn changed(name: &str, stages: &str, change: impl FnOnce(&mut Vec<Shader>)) -> String {
    let mut shaders = case(name, stages);
    assert_eq!(found(&shaders), "", "{name} is right as it is");
    change(&mut shaders);
    found(&shaders)
}

fn last_output(shader: &mut Shader) -> &mut Element {
    shader.entries[0].outputs.last_mut().unwrap()
}

#[test]
fn each_linkage_rule_fails_when_it_is_broken() {
    let plain = |change: fn(&mut Vec<Shader>)| changed("link_ok", "vs ps", change);
    assert_eq!(plain(|all| last_output(&mut all[0]).indices[0] += 1), "666");
    assert_eq!(plain(|all| last_output(&mut all[0]).stream = 1), "666");
    assert_eq!(plain(|all| last_output(&mut all[0]).system_value = SystemValue::CLIP_DISTANCE), "663");
    assert_eq!(plain(|all| last_output(&mut all[0]).used_mask = Some(0)), "664");
    let halve = |all: &mut Vec<Shader>| {
        let output = last_output(&mut all[0]);
        (output.component_type, output.min_precision) = (ComponentType::F16, MinPrecision::FLOAT_16);
    };
    assert_eq!(plain(halve), "665");
    assert_eq!(plain(|all| drop(all[0].entries[0].outputs.remove(0))), "682 666");
    assert_eq!(plain(|all| all[0].format = Format::Dxbc), "mixed-formats");
    assert_eq!(plain(|all| all.push(all[1].clone())), "stage-combination");

    let tessellated = |change: fn(&mut Vec<Shader>)| changed("link_tessellation", "vs hs ds ps", change);
    assert_eq!(tessellated(|all| drop(all[2].entries[0].patch_constants.pop())), "659");
    assert_eq!(tessellated(|all| all[2].entries[0].inputs[0].columns -= 1), "659");
    assert_eq!(tessellated(|all| all[2].entries[0].state.domain.as_mut().unwrap().input_control_points = 9), "669");
    assert_eq!(
        tessellated(|all| all[2].entries[0].state.domain.as_mut().unwrap().domain = TessellatorDomain::ISOLINE),
        "670"
    );
    assert_eq!(tessellated(|all| drop(all.remove(1))), "667");
    assert_eq!(tessellated(|all| drop(all.remove(2))), "667");
    assert_eq!(tessellated(|all| all.truncate(2)), "");

    let mesh = |change: fn(&mut Vec<Shader>)| changed("link_mesh", "ms ps", change);
    assert_eq!(mesh(|all| last_output(&mut all[0]).register = Some(9)), "");
    assert_eq!(mesh(|all| last_output(&mut all[0]).columns += 1), "662");
    assert_eq!(mesh(|all| all[0].entries[0].primitives.clear()), "666");
    let mut pair = ["ms_meshlet", "as_cull"].map(|name| program(name).shader.clone());
    assert_eq!(found(&pair), "");
    pair[0].entries[0].state.payload_size = Some(4);
    assert_eq!(found(&pair), "1276");
}

#[test]
fn a_primitive_id_needs_a_producer_only_after_a_geometry_or_mesh_shader() {
    let add = |value: SystemValue| {
        move |all: &mut Vec<Shader>| {
            let mut input = all[1].entries[0].inputs[0].clone();
            (input.semantic, input.system_value, input.register) = (value.to_string(), value, Some(20));
            all[1].entries[0].inputs.push(input);
        }
    };
    assert_eq!(changed("link_ok", "vs ps", add(SystemValue::PRIMITIVE_ID)), "");
    assert_eq!(changed("link_mesh", "ms ps", add(SystemValue::PRIMITIVE_ID)), "666");
    assert_eq!(changed("link_ok", "vs ps", add(SystemValue::RENDER_TARGET_ARRAY_INDEX)), "666");
}

#[test]
fn near_matches_notes_and_missing_inputs_are_named() {
    let mut shaders = case("link_ok", "vs ps");
    last_output(&mut shaders[0]).semantic.push('S');
    let result = checked(&shaders);
    assert!(result.faults[0].message.contains("did you mean"), "{result:#?}");
    assert_eq!(result.faults[1].rule, "unread-output");
    assert_eq!(result.not_checked.iter().map(|found| found.rule).collect::<Vec<_>>(), ["bindings"]);
    assert_eq!(checked(&shaders[1..]).not_checked[0].rule, "linkage");

    let mut forward = ["forward_vs", "forward_ps"].map(|name| program(name).shader.clone());
    let conflicts =
        |shaders: &[Shader]| checked(shaders).faults.iter().filter(|fault| fault.rule == "register-shared").count();
    assert_eq!((found(&forward).as_str(), conflicts(&forward)), ("", 0));
    forward[0].bindings[0].name = Some("Other".into());
    assert_eq!(conflicts(&forward), 1);
    forward[0] = program("forward_vs").shader.clone();
    forward[1].root_signature.as_mut().unwrap().static_samplers.reverse();
    assert_eq!(found(&forward), "root-signatures-differ");
}

#[test]
fn visibility_and_deny_flags_follow_the_stage() {
    let compute = |text: &str| found(&[case("root_buffer_as_root_uav", "cs").remove(0), root(text)]);
    assert_eq!(compute("UAV(u0), RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)"), "");
    assert_eq!(compute("UAV(u0, visibility = SHADER_VISIBILITY_PIXEL)"), "882");
    assert_eq!(compute("UAV(u0), RootFlags(LOCAL_ROOT_SIGNATURE)"), "local-root-signature");
    let unbound = |text: &str| changed("link_ok", "vs ps", |all| all.push(root(text)));
    assert_eq!(unbound("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_PIXEL_SHADER_ROOT_ACCESS)"), "");
}

#[test]
fn a_library_is_checked_against_its_global_and_local_root_signatures() {
    let mut library = program("lib_raytracing").shader.clone();
    let result = check(&[&library]);
    assert!(result.faults.is_empty() && result.not_checked.iter().all(|found| found.rule == "linkage"), "{result:#?}");
    library.subobjects.retain(|found| found.name != "Foliage");
    let result = check(&[&library]);
    assert!(!result.has_errors() && result.not_checked[0].message.contains("AlphaTest"), "{result:#?}");
    let result = check(&[&library, &root("RootFlags(LOCAL_ROOT_SIGNATURE), CBV(b9, space = 9)")]);
    assert!(result.faults.iter().any(|fault| fault.message.contains("AlphaTest uses Opacity")), "{result:#?}");
    assert!(check(&[&program("lib_work_graph").shader]).not_checked.iter().any(|found| found.rule == "bindings"));
}

fn assert_generated_passes(mut shaders: Vec<Shader>, place: &str) {
    shaders.iter_mut().for_each(|shader| shader.root_signature = None);
    let generated = generate_root_signature(&shaders.iter().collect::<Vec<_>>()).expect(place);
    shaders.push(read(&generated.to_container()));
    let result = checked(&shaders);
    assert!(
        result.faults.iter().all(|fault| fault.severity == Severity::Note || fault.rule == "digest"),
        "{place}: {result:#?}"
    );
}

#[test]
fn a_generated_root_signature_passes_the_check() {
    for program in
        programs().iter().filter(|program| program.shader.bindings.iter().all(|binding| binding.register.is_some()))
    {
        let mut shader = program.shader.clone();
        shader.library_root_signatures.clear();
        assert_generated_passes(vec![shader], &program.name);
    }
    let template = &program("forward_ps").shader.bindings[0];
    for seed in 0..300 {
        let (mut rng, mut shaders) = (fastrand::Rng::with_seed(seed), case("link_tessellation", "vs hs ds ps"));
        for _ in 0..rng.u32(..120) {
            let mut binding = template.clone();
            (binding.resource.class, binding.resource.kind) =
                (ResourceClass::BY_NUMBER[rng.usize(..4)], ResourceKind::TEXTURE_2D);
            (binding.space, binding.register) = (Some(rng.u32(..seed as u32 / 4 + 1)), Some(rng.u32(..12)));
            binding.count = (rng.u32(..300) > seed as u32).then(|| rng.u32(1..4));
            shaders[rng.usize(..4)].bindings.push(binding);
        }
        assert_generated_passes(shaders, &format!("seed {seed}"));
    }
}
