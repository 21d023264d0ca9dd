//! HLSL from Shader Model 1 to 5, against the fixtures' source and FXC's listings.

use std::{env, fs, path::Path};

use dxlens::{Decompiled, ShaderFile, shader::Format};

use crate::support::{bytes, files_under, shaders_in};

const MARK: &str = "DXLENS_CANNOT_EXPRESS";

/// `None` unless it is an older program.
fn older(bytes: &[u8]) -> Option<dxlens::Result<Decompiled>> {
    let file = ShaderFile::pick(&bytes, None).ok()?;
    let is_older = matches!(file.shader().format, Format::Dxbc | Format::D3d9) && file.shader().profile.is_some();
    is_older.then(|| dxlens::decompile(&file, None))
}

fn text(name: &str) -> String {
    older(&bytes(&format!("{name}.cso"))).unwrap().unwrap().text
}

#[track_caller]
fn assert_has(name: &str, pieces: &[&str]) {
    let text = text(name);
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "{name} lacks `{piece}`:\n{text}"));
}

/// The shaders under a folder that are not whole, and how many there are in all.
fn marked(folder: &Path) -> (Vec<String>, usize) {
    let (mut marked, mut count) = (Vec::new(), 0);
    for file in files_under(folder) {
        for hlsl in shaders_in(&fs::read(&file).unwrap()).into_iter().filter_map(|(_, shader)| older(&shader)) {
            count += 1;
            assert!(hlsl.iter().all(|hlsl| hlsl.text.contains(MARK) != hlsl.is_whole()), "{}", file.display());
            let name = file.file_stem().unwrap().to_string_lossy();
            marked.extend((!hlsl.is_ok_and(|hlsl| hlsl.is_whole())).then(|| name.into()));
        }
    }
    (marked, count)
}

#[test]
fn class_linkage_is_refused_by_name() {
    let linked = older(&bytes("dxbc/linkage_ps50.cso")).unwrap().unwrap();
    assert!(!linked.is_whole() && linked.diagnostics[0].message.contains("class linkage"));
}

#[test]
fn nearly_every_older_shader_from_elsewhere_is_whole() {
    let Some(folder) = env::var_os("DXLENS_CORPUS") else { return eprintln!("skipped: DXLENS_CORPUS is not set") };
    let (marked, count) = marked(Path::new(&folder));
    assert!(marked.len() * 100 <= count * 5, "{marked:#?}");
}

#[test]
fn the_first_line_is_a_command_that_fxc_takes() {
    let cases = [
        ("dxbc/mesh_ps40", "// fxc -T ps_4_0 -E main\n"),
        ("dxbc/bindless_ps51", "// fxc -T ps_5_1 -E main -enable_unbounded_descriptor_tables\n"),
        ("dxbc/color_lib50", "// fxc -T lib_5_0\n"),
        ("d3d9/volume_ps30", "// fxc -T ps_3_0 -E main\n"),
        ("d3d9/water_ps2b_debug", "// fxc -T ps_2_b "),
        ("d3d9/haze_ps14", "// fxc -T ps_2_0 -E main\n// The shader is ps_1_4, which FXC no longer builds."),
    ];
    cases.into_iter().for_each(|(name, start)| assert!(text(name).starts_with(start), "{}", text(name)));
}

#[test]
fn bits_are_reinterpreted_only_where_the_source_did() {
    for name in
        ["generations/integers_ps40", "generations/integers_ps50", "generations/doubles_ps50", "dxbc/reduce_cs40"]
    {
        let text = text(name);
        assert!(!["asfloat", "asuint", "asint", "asdouble"].iter().any(|cast| text.contains(cast)), "{text}");
    }
    assert_has("generations/integers_ps50", &["bool ", "float values[4]", "= { 3, -1, 4, -9 };"]);
    assert_has("dxbc/reduce_cs40", &["groupshared float cache[64];"]);
    assert_has("dxbc/uavs_cs50", &["InterlockedMax(Density[texel], asuint(life));"]);
}

#[test]
fn what_fxc_expands_is_recognised() {
    let intrinsics =
        ["normalize(", "reflect(", "lerp(", "smoothstep(-1.0, 2.0, ", "pow(", "length(", "floor(", "step("];
    for name in ["generations/floats_ps30", "generations/floats_ps50"] {
        assert_has(name, &intrinsics);
        assert_has(name, &["for (int i = 0; i < 4; i++)"]);
    }
    assert_has("generations/integers_ps50", &["input.a.x / 3", "input.a.y % 4", "sign(input.a)", "for (uint i = 0; "]);
}

#[test]
fn resources_are_declared_as_the_source_had_them() {
    assert_has(
        "dxbc/uavs_cs50",
        &["ConsumeStructuredBuffer<Spark> Current : register(u0);", "Current.Consume()", "Next.Append("],
    );
    assert_has("dxbc/uavs_cs50", &["RWStructuredBuffer<float4> Trail : register(u2);", "Trail.IncrementCounter()"]);
    assert_has("dxbc/resources_ps50", &["Texture2D<float4> Layers[3] : register(t5);", "Layers[2].SampleGrad(Aniso, "]);
    assert_has("dxbc/bindless_ps51", &["[] : register(t0, space3);", "NonUniformResourceIndex("]);
    // Its listing reads `cb1[3]` and samples `t0`.
    assert_has("dxbc/mesh_ps50_stripped", &["float4 cb1_at48;", "Texture2D<float4> image_t0 : register(t0);"]);
}

#[test]
fn phases_are_one_patch_function_again() {
    assert_has(
        "dxbc/terrain_hs50",
        &["[patchconstantfunc(\"patchConstants\")]", "[maxtessfactor(32.0)]", "points[3].range"],
    );
    let factors =
        ["output.tessFactor[0] = ", "output.tessFactor[1] = ", "output.tessFactor[2] = ", "output.insideTessFactor = "];
    assert_has("dxbc/ocean_hs50_join", &factors);
}

#[test]
fn a_gap_in_a_signature_is_an_array_or_a_mode() {
    assert_has("generations/packing_vs50", &["nointerpolation float flat : FLAT;"]);
    assert_eq!(text("generations/packing_vs50").matches("nointerpolation").count(), 1);
    assert!(!text("dxbc/terrain_hs50").contains("nointerpolation"));
}

#[test]
fn direct3d_9_has_the_names_and_types_of_its_constant_table() {
    let declarations = [
        "float4x3 bones[8] : register(c10);",
        "float3 tint : register(c2) = { 1.0, 0.5, 0.25 };",
        "row_major float4x4 viewProjection : register(c4);",
    ];
    for name in ["generations/lighting_vs11", "generations/lighting_vs20", "generations/lighting_vs30"] {
        assert_has(name, &declarations);
        assert_has(name, &["mul(input.position, bones[", "1.0), viewProjection)"]);
    }
    assert_has(
        "d3d9/volume_ps30",
        &["bool Jitter : register(b0);", "i < StepCount", "tex3Dgrad(Volume, ", "float vface : VFACE;"],
    );
    assert_has("d3d9/water_ps20", &["clip(", "tex2Dproj(Refraction, ", "texCUBE(Sky, "]);
}

#[test]
fn a_build_without_optimisation_reads_as_well() {
    assert_has("generations/unoptimised_ps50", &[" * 2.0 + ", "input.a.x % 9"]);
}
