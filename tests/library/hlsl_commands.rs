//! HLSL source on the command line.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{cli::run, support::folder_with};

const PAIR: &str = "#include \"Inc/Shared.hlsli\"
    Texture2D albedo : register(t1); Texture2D spare;
    Varyings VS(float3 position : POSITION) { return (Varyings)0; }
    float4 PS(Varyings v) : SV_Target { return 0; }
    float4 Wrong(float2 uv : TEXCOORD0) : SV_Target { return 0; }";

/// Gives the exit status, and what is printed. `@` stands for the folder.
pub fn dxlens(folder: &Path, line: &str) -> (i32, String) {
    let line = line.replace('@', &format!("{}/", folder.display()));
    let output = run(&Vec::from_iter(line.split(' ')), b"");
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn project(name: &str) -> PathBuf {
    folder_with(
        name,
        &[
            ("pair.hlsl", PAIR),
            (
                "inc/shared.hlsli",
                "struct Varyings { float4 p : SV_Position; float2 uv : TEXCOORD0; };\ncbuffer Frame : register(b0) {\n#ifdef FOG\nfloat3 fog;\n#endif\nfloat2 size; }",
            ),
            ("root.txt", "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0)"),
        ],
    )
}

#[test]
fn inspect_and_export_take_a_compilers_flags() {
    let folder = project("hlsl-inspect");
    let report: Value =
        serde_json::from_str(&dxlens(&folder, "inspect --json @pair.hlsl -- -T ps_6_0 -E PS -DFOG").1).unwrap();
    assert_eq!((&report["form"], &report["profile"]), (&"source".into(), &"ps_6_0".into()));
    assert_eq!(report["buffers"][0]["fields"][1]["offset"], 16);
    assert_eq!(report["bindings"][2]["register"], Value::Null);
    let bare: Value = serde_json::from_str(&dxlens(&folder, "inspect --json @pair.hlsl").1).unwrap();
    assert_eq!((bare["entries"].as_array().unwrap().len(), bare["bindings"].as_array().unwrap().len()), (0, 3));
    assert!(dxlens(&folder, "export @pair.hlsl --as cpp").1.contains("float size[2];"));
    assert!(dxlens(&folder, "inspect --json @root.txt").1.contains("\"root-signature\""));
    let (status, text) = dxlens(&folder, "inspect @pair.hlsl -- -T ps_6_0");
    assert!(status == 2 && text.contains("VS, PS, Wrong"), "{text}");
}

#[test]
fn check_links_sources_and_says_what_it_cannot_know() {
    let folder = project("hlsl-check");
    let (status, text) = dxlens(&folder, "check @pair.hlsl @root.txt -- -T vs_6_0 -E VS -- -T ps_6_0 -E PS");
    assert_eq!(status, 0, "{text}");
    assert!(text.contains("declares albedo") && text.contains("the compiler gives to spare"), "{text}");
    let (status, text) = dxlens(&folder, "check @pair.hlsl -- -T vs_6_0 -E VS -- -T ps_6_0 -E Wrong");
    assert!(status == 1 && text.contains("register-mismatch"), "{text}");
    let (status, text) = dxlens(&folder, "check dxil/forward_vs.cso src/dxc/forward.hlsl -- -T ps_6_6 -E ForwardPS");
    assert!(status == 0 && text.contains("vertex > pixel"), "{text}");
}

#[test]
fn diff_compares_sources_with_each_other_and_with_binaries() {
    let folder = project("hlsl-diff");
    let (status, text) = dxlens(&folder, "diff @pair.hlsl @pair.hlsl -- -T ps_6_0 -E PS -- -T ps_6_0 -E PS -D FOG");
    assert!(status == 1 && text.contains("Frame.size.offset"), "{text}");
    for line in [
        "diff dxil/forward_ps.cso src/dxc/forward.hlsl -- -T ps_6_6 -E ForwardPS",
        "diff src/fxc/resources.hlsl dxbc/resources_ps50.cso -- /T ps_5_0",
    ] {
        let (status, text) = dxlens(&folder, line);
        assert!(status == 0 && text.contains("Only declarations are read"), "{text}");
    }
}
