//! Render target and depth formats, dual-source blending and the topology.

use dxlens::{
    Shader,
    analysis::{Check, State, check_pipeline},
    d3d::DxgiFormat,
};

use crate::{
    input_layouts::{description, said, skipped, source},
    support::program,
};

/// `state` is words such as `rtv=A,B`.
fn checked(shaders: &[&Shader], words: &str) -> dxlens::Result<Check> {
    let mut state = State::default();
    for (key, value) in words.split(' ').map(|word| word.split_once('=').unwrap_or((word, ""))) {
        match key {
            "rtv" => state.rtv = Some(value.split(',').map(String::from).collect()),
            "dsv" => state.dsv = Some(value.into()),
            "topology" => state.topology = Some(value.into()),
            _ => state.dual_source = Some(true),
        }
    }
    check_pipeline(&description(shaders, &[], state))
}

fn pixel(outputs: &str) -> Shader {
    source(&format!("struct O {{ {outputs} }}; O main() {{ return (O)0; }}"), "-T ps_6_0")
}

#[test]
fn each_rule_of_the_targets_passes_and_fails() {
    let (one, two) = ("float4 a : SV_Target;", "float4 a[2] : SV_Target;");
    let cases = [
        (one, "rtv=R8G8B8A8_UNORM_SRGB,R8_UNORM dsv=none", ""),
        (one, "rtv=none", "warning target-not-set 679"),
        (two, "rtv=R8_UNORM", "warning target-not-set 679"),
        ("float4 a : SV_Target1;", "rtv=UNKNOWN,dxgi_format_r8_unorm", ""),
        ("float d : SV_Depth;", "rtv=none dsv=D16_UNORM", ""),
        ("float d : SV_DepthLessEqual;", "dsv=none", "warning depth-not-set 680"),
        ("uint a : SV_Target;", "rtv=R8_UINT", ""),
        ("min16int a : SV_Target;", "rtv=R8_SINT", ""),
        ("uint a : SV_Target;", "rtv=R8_SINT", "warning target-type 677"),
        (one, "rtv=R32_UINT", "warning target-type 677"),
        ("float3 a : SV_Target;", "rtv=R11G11B10_FLOAT", ""),
        ("float3 a : SV_Target;", "rtv=B8G8R8X8_UNORM", ""),
        ("float3 a : SV_Target;", "rtv=B8G8R8A8_UNORM", "warning target-components 974"),
        ("float a : SV_Target;", "rtv=A8_UNORM", "warning target-components 974"),
        (one, "rtv=R8G8B8A8_TYPELESS", "error target-format"),
        (one, "rtv=D32_FLOAT", "error target-format"),
        (one, "dsv=D32_FLOAT_S8X24_UINT", ""),
        (one, "dsv=R32_FLOAT", "error depth-format"),
        (one, "rtv=R8_UNORM,none,none,none,none,none,none,R8_UNORM", ""),
        (one, "rtv=R8_UNORM,none,none,none,none,none,none,none,R8_UNORM", "error target-count 656"),
        (two, "rtv=R8_UNORM dual", ""),
        (one, "rtv=R8_UNORM dual", "error dual-source 675"),
        (two, "rtv=R8_UNORM,R8_UNORM dual", "error dual-source 675"),
    ];
    for (outputs, state, expected) in cases {
        assert_eq!(said(&checked(&[&pixel(outputs)], state).unwrap()), expected, "{outputs} {state}");
    }
}

#[test]
fn each_rule_of_the_topology_passes_and_fails() {
    let cases = [
        ("forward_vs forward_ps", "D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE", ""),
        ("forward_vs forward_ps", "patch", "error patch-without-hull 673"),
        ("hs_tri ds_tri", "patch", ""),
        ("hs_tri ds_tri", "triangle", "error topology-not-patch 668"),
        ("hs_tri ds_tri", "D3D_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST", ""),
        ("hs_tri ds_tri", "4_control_point_patchlist", "error patch-size-mismatch"),
        ("gs_sprites", "point", ""),
        ("gs_sprites", "triangle", "error primitive-mismatch 681"),
        ("gs_line_adjacency", "line", ""),
        ("gs_line_adjacency", "linestrip_adj", ""),
        ("gs_line_adjacency", "linelist", "error primitive-mismatch 681"),
        ("ms_lines", "line", ""),
        ("ms_lines", "triangle", "error mesh-topology-mismatch 1323"),
    ];
    for (names, topology, expected) in cases {
        let shaders = Vec::from_iter(names.split(' ').map(|name| &program(name).shader));
        let check = checked(&shaders, &format!("topology={topology}")).unwrap();
        assert_eq!((&*said(&check), &*skipped(&check, "topology")), (expected, ""), "{names} {topology}");
    }
}

#[test]
fn what_is_not_given_is_not_checked() {
    let (vertex, pixel) = (&program("forward_vs").shader, pixel("float4 a : SV_Target; float d : SV_Depth;"));
    let rules = |shaders: &[&Shader], state| {
        let all = checked(shaders, state).unwrap().not_checked.into_iter().map(|own| own.rule);
        Vec::from_iter(all.filter(|rule| !["linkage", "bindings", "signing", "structs"].contains(rule))).join(" ")
    };
    assert_eq!(rules(&[vertex, &pixel], "topology=line"), "input-layout render-targets depth");
    assert_eq!(rules(&[vertex, &pixel], "rtv=R8_UNORM dsv=D16_UNORM"), "input-layout topology");
    assert_eq!(
        rules(&[vertex], "rtv=R8_UNORM topology=patch dual"),
        "input-layout render-targets dual-source topology"
    );
}

#[test]
fn a_wrong_word_is_named() {
    for (state, message) in [
        ("rtv=R8G8B8A8", "rtv \"R8G8B8A8\" is no DXGI format. Did you mean R8G8B8A8_UNORM?"),
        ("dsv=D24_UNORM_S8_UNIT", "dsv \"D24_UNORM_S8_UNIT\" is no DXGI format. Did you mean D24_UNORM_S8_UINT?"),
        ("dsv=", "dsv \"\" is no DXGI format. Give one such as D32_FLOAT, or none"),
        ("topology=quad", "\"quad\" is no topology. Give point, line, triangle or patch"),
        ("topology=33_control_point_patchlist", "\"33_control_point_patchlist\" is no topology"),
    ] {
        let error = checked(&[], state).unwrap_err();
        assert!(error.message().starts_with(message), "{error}");
    }
}

/// The counts are those of the specification's table for feature level 11.1, with its optional formats.
#[test]
fn formats_have_their_sizes_and_uses() {
    let later = [DxgiFormat::R9G9B9E5_SHAREDEXP, DxgiFormat::A4B4G4R4_UNORM];
    let all = || DxgiFormat::NAMES.iter().map(|row| DxgiFormat::from(row.0)).filter(|own| !later.contains(own));
    let counts = [DxgiFormat::is_vertex, DxgiFormat::is_target, DxgiFormat::is_depth]
        .map(|test| all().filter(|&own| test(own)).count());
    assert_eq!(counts, [47, 51, 4]);
    let sizes = ["R32G32B32_FLOAT", "R10G10B10A2_UNORM", "B5G6R5_UNORM", "B8G8R8X8_UNORM", "R8_SINT"];
    assert_eq!(sizes.map(|name| DxgiFormat::named(name).unwrap().size().unwrap()), [12, 4, 2, 4, 1]);
}
