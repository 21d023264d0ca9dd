//! One finding for one mistake in a struct, and the faults of single files and of the tessellator.

use dxlens::{
    Severity::{Error, Warning},
    analysis::check_named,
    container::DigestState,
    d3d::{InputPrimitive, Interpolation},
};

use crate::support::{checked, rules, shaders};

#[test]
fn an_inserted_varying_is_one_cause_with_the_struct_of_the_source() {
    for pair in [["checks/wide_vs", "checks/narrow_ps"], ["checks/wide_vs50", "checks/narrow_ps50"]] {
        let check = checked(&shaders(&pair));
        let [cause] = &check.causes[..] else { panic!("{check:#?}") };
        assert_eq!(
            cause.message,
            "COLOR0 is missing from the pixel shader's struct, which shifts NORMAL0, TEXCOORD0 and FADE0"
        );
        assert_eq!(cause.faults, [0, 1, 2]);
        assert_eq!(check.faults.iter().filter(|fault| fault.severity == Error).count(), 3);
        let members = [
            "float4 position : SV_Position;",
            "float4 color0 : COLOR0;",
            "float3 normal0 : NORMAL0;",
            "float2 texcoord0 : TEXCOORD0;",
            "nointerpolation float fade0 : FADE0;",
        ];
        assert_eq!(cause.code.lines().skip(1).take(5).map(str::trim).collect::<Vec<_>>(), members);
        assert!(cause.code.ends_with("isfrontface : SV_IsFrontFace;\n};\n"), "{}", cause.code);
    }
}

#[test]
fn each_kind_of_edit_is_named() {
    let cause =
        |shaders: &[_]| checked(shaders).causes.pop().map(|cause| cause.message + " " + &cause.fix).unwrap_or_default();
    let added = cause(&shaders(&["checks/narrow_vs", "checks/wide_ps"]));
    assert!(added.starts_with("COLOR0 is in the pixel shader's struct and not in the vertex shader's"), "{added}");
    assert!(added.contains("both stages, and write COLOR0 in the vertex shader. Take SV_IsFrontFace"), "{added}");
    assert!(cause(&shaders(&["pipelines/link_reordered/vs", "pipelines/link_reordered/ps"])).contains("another order"));
    assert_eq!(cause(&shaders(&["pipelines/link_component_type/vs", "pipelines/link_component_type/ps"])), "");

    let mut pair = shaders(&["checks/narrow_vs", "checks/narrow_ps"]);
    assert_eq!(cause(&pair), "");
    // Without its modifier, FADE packs into the free component after NORMAL.
    let fade = pair[1].entries[0].inputs.iter_mut().find(|input| input.semantic == "FADE").unwrap();
    (fade.interpolation, fade.register, fade.column) = (Interpolation::LINEAR, Some(1), Some(3));
    assert!(cause(&pair).starts_with("FADE0 is nointerpolation in the vertex shader and linear in the pixel shader"));
    assert!(cause(&pair).contains("It changes the interpolation of FADE0"));
    assert!(checked(&pair).causes[0].code.contains("nointerpolation float fade0"));
}

#[test]
fn rows_that_fxc_stores_apart_are_an_array_again() {
    let code = checked(&shaders(&["checks/arrays_vs50", "checks/arrays_ps50"])).causes.remove(0).code;
    let members =
        ["nointerpolation uint id0 : ID0;", "float2 texcoord0[3] : TEXCOORD0;", "centroid float2 edge0 : EDGE0;", "};"];
    assert_eq!(code.lines().skip(2).map(str::trim).collect::<Vec<_>>(), members);
}

#[test]
fn a_free_component_that_fxc_passes_over_changes_no_interpolation() {
    let cause = checked(&shaders(&["checks/column_vs50", "checks/column_ps50"])).causes.remove(0);
    assert_eq!(cause.fix, "Give the pixel shader this struct.");
    assert!(cause.code.contains("\n    float2 edge0 : EDGE0;\n    float fade0 : FADE0;"), "{}", cause.code);
}

#[test]
fn a_semantic_cannot_end_the_struct() {
    let mut pair = shaders(&["checks/wide_vs", "checks/narrow_ps"]);
    pair[0].entries[0].outputs[1].semantic = "A; };\n#include <x>".into();
    let code = checked(&pair).causes.remove(0).code;
    assert_eq!((code.matches('}').count(), code.contains('#')), (1, false), "{code}");
}

#[test]
fn what_the_runtime_would_not_load_is_an_error_that_names_the_file() {
    let mut pair = shaders(&["faults/stages_vs", "faults/stages_ps_unsigned"]);
    let check = check_named(&[&pair[0], &pair[1]], &["sky.vs", "sky.ps"]);
    assert!(check.faults[0].message.starts_with("the pixel shader sky.ps is unsigned"), "{check:#?}");
    for (state, expected) in [
        (DigestState::Mismatch, ["digest", ""]),
        (DigestState::Preview, ["", "digest"]),
        (DigestState::Bypass, ["", "digest"]),
        (DigestState::Valid, ["", ""]),
    ] {
        pair[1].digest.as_mut().unwrap().state = state;
        assert_eq!([rules(&pair, Error), rules(&pair, Warning)], expected);
    }
}

#[test]
fn each_row_of_an_array_must_be_written() {
    let mut pair = shaders(&["faults/silent_vs", "faults/reading_ps"]);
    assert_eq!(rules(&pair, Error), "never-written");
    let output = &mut pair[0].entries[0].outputs[1];
    (output.rows, output.indices, output.used_mask) = (2, vec![0, 1], Some(3));
    assert_eq!(rules(&pair, Error), "");
    pair[0].entries[0].outputs[1].row_masks = Some(vec![1, 3]);
    assert!(checked(&pair).faults[0].message.contains("reads TEXCOORD0.y,"));
    pair[0].entries[0].outputs[1].row_masks = None;
    pair[0].entries[0].outputs[1].used_mask = None;
    assert!(checked(&pair).not_checked[0].message.contains("vertex shader does not record"));
}

#[test]
fn a_geometry_shader_takes_what_the_tessellator_makes() {
    use InputPrimitive as Input;
    let mut stages = shaders(&["faults/triangles_hs", "faults/triangles_ds", "faults/lines_gs"]);
    for (taken, with_hull, without) in [
        (Input::LINE, true, true),
        (Input::POINT, true, false),
        (Input::TRIANGLE_WITH_ADJACENCY, true, true),
        (Input::TRIANGLE, false, false),
    ] {
        stages[2].entries[0].state.geometry.as_mut().unwrap().input_primitive = taken;
        assert_eq!(
            [&stages[..], &stages[1..]].map(|some| rules(some, Error) == "primitive-mismatch"),
            [with_hull, without]
        );
    }
}
