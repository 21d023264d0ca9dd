//! What stages share, in the check and in a generated root signature.

use dxlens::{
    Severity::{Note, Warning},
    Shader,
    analysis::generate_root_signature,
};

use crate::support::{program, rules, shaders};

const LAYOUT: &str = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)";
const VERTEX: &str = "visibility = SHADER_VISIBILITY_VERTEX";
const PIXEL: &str = "visibility = SHADER_VISIBILITY_PIXEL";

fn generated(shaders: &[Shader]) -> String {
    generate_root_signature(&shaders.iter().collect::<Vec<_>>()).unwrap().to_string()
}

#[test]
fn two_resources_behind_one_descriptor_are_a_warning() {
    let with = |root: &str| shaders(&["faults/stages_vs", "faults/stages_ps", &format!("{LAYOUT}, {root}")]);
    assert_eq!(rules(&with("CBV(b0)"), Warning), "register-shared");
    let apart = with(&format!("CBV(b0, {VERTEX}), CBV(b0, {PIXEL})"));
    assert_eq!([rules(&apart, Warning), rules(&apart, Note)], ["", ""]);
    assert_eq!(rules(&apart[..2], Note), "register-conflict");
}

#[test]
fn one_buffer_with_two_layouts_is_a_warning() {
    assert_eq!(rules(&shaders(&["checks/narrow_vs", "checks/narrow_ps"]), Warning), "");
    assert_eq!(rules(&shaders(&["checks/narrow_vs", "checks/moved_ps"]), Warning), "buffer-layout-differs");
}

#[test]
fn a_parameter_that_one_stage_uses_need_not_be_visible_to_all() {
    let notes = |root: &str, count: usize| {
        let mut all = shaders(&[&format!("{LAYOUT}, CBV(b0{root})"), "faults/stages_vs", "faults/stages_ps"]);
        all[2].bindings.clear();
        rules(&all[..count], Note)
    };
    assert_eq!([notes("", 3), notes(&format!(", {VERTEX}"), 3), notes("", 2)], ["visibility-too-wide", "", ""]);
    assert_eq!(rules(&shaders(&["checks/narrow_vs", "checks/narrow_ps", &format!("{LAYOUT}, CBV(b0)")]), Note), "");
}

#[test]
fn stages_share_a_generated_slot_only_for_one_resource() {
    let count = |shaders: &[Shader]| generated(shaders).matches("CBV(b0").count();
    assert_eq!(count(&shaders(&["faults/stages_vs", "faults/stages_ps"])), 2);
    let mut same = shaders(&["checks/narrow_vs", "checks/narrow_ps"]);
    assert_eq!(count(&same), 1);
    same[1].bindings[0].name = None;
    assert_eq!(count(&same), 2);
    assert_eq!(count(&shaders(&["checks/narrow_vs", "checks/moved_ps"])), 2);
    assert_eq!(count(&shaders(&["checks/arrays_vs50", "checks/arrays_ps50"])), 2, "each has its own $Globals");
}

#[test]
fn a_stage_that_is_needed_and_not_given_is_denied_nothing() {
    let denied = |shaders: &[Shader]| {
        let text = generated(shaders);
        ["VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL", "AMPLIFICATION", "MESH"]
            .into_iter()
            .filter(|stage| text.contains(&format!("DENY_{stage}_")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(denied(&shaders(&["faults/stages_ps"])), "HULL DOMAIN GEOMETRY");
    assert!(generated(&shaders(&["faults/stages_ps"])).contains("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT"));
    assert_eq!(denied(&shaders(&["faults/stages_vs"])), "HULL DOMAIN GEOMETRY");
    assert_eq!(denied(&shaders(&["faults/triangles_hs"])), "HULL GEOMETRY");
    assert_eq!(denied(&shaders(&["faults/triangles_ds"])), "DOMAIN GEOMETRY");
    for name in ["ms_meshlet", "as_cull"] {
        assert_eq!(denied(&[program(name).shader.clone()]), "VERTEX HULL DOMAIN GEOMETRY");
    }
}
