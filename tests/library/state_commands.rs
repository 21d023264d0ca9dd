//! The rest of the pipeline state on the command line, as flags and as a file.

use std::path::PathBuf;

use crate::{hlsl_commands::dxlens, support::folder_with};

const STAGES: &str = "dxil/forward_vs.cso dxil/forward_ps.cso";
const STATE: &str = "# Opaque\nrtv = [\"R32_UINT\"]\n\ndsv = \"D32_FLOAT\"\ntopology = 'patch'\n";

fn project(name: &str) -> PathBuf {
    let windows = format!("\u{feff}{}", STATE.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let calls = "void Init() {\n  CD3DX12_ROOT_PARAMETER1 parameters[1];\n  parameters[0].InitAsConstants(4, 0);\n}";
    let files: [(&str, &[u8]); 5] = [
        ("state.toml", STATE.as_bytes()),
        ("windows.txt", windows.as_bytes()),
        ("wide.toml", &wide),
        ("more.toml", b"topology = 'line'\ndual_source = false"),
        ("calls.cpp", calls.as_bytes()),
    ];
    folder_with(name, &files)
}

#[test]
fn a_file_gives_the_state_and_its_faults_have_its_lines() {
    let folder = project("state-file");
    for name in ["state.toml", "windows.txt", "wide.toml"] {
        let (status, text) = dxlens(&folder, &format!("check @{name} {STAGES}"));
        assert_eq!(status, 1, "{text}");
        assert!(
            text.contains(&format!("{name}:5: the topology is patch"))
                && text.contains(&format!("{name}:2: the pixel shader writes SV_Target0")),
            "{text}"
        );
    }
    // A flag goes before a file, and a later file before an earlier one.
    for rest in ["--topology triangle", "@more.toml"] {
        assert_eq!(dxlens(&folder, &format!("check {STAGES} @state.toml {rest}")).0, 0);
    }
    let (_, text) = dxlens(&folder, &format!("check {STAGES} @state.toml --topology patch"));
    assert!(text.contains("error: the topology is patch"), "{text}");
}

#[test]
fn a_wrong_file_or_flag_is_refused_with_its_cause() {
    for (text, cause) in [
        ("dsv = 'D32_FLOAT'\nrvt = []", "line 2: there is no key rvt. The keys are rtv, "),
        ("\nrtv = R8_UNORM", "line 2: "),
        ("rtv = [28]", "line 1: rtv takes a string or a list of strings"),
        ("dual-source = 'yes'", "line 1: dual-source takes true or false"),
        ("dual-source = true\ndualSource = false", "dual-source is given twice"),
        ("\n\ndsv = 'D32'", "line 3: dsv \"D32\" is no DXGI format. Did you mean D32_FLOAT?"),
        ("layout = 'mesh'", "bad.toml:1: there is no input layout mesh"),
    ] {
        let (status, said) =
            dxlens(&folder_with("state-bad", &[("bad.toml", text)]), &format!("check {STAGES} @bad.toml"));
        assert!(status == 2 && said.contains("bad.toml") && said.contains(cause), "{said}");
    }
    assert_eq!(dxlens(&project("state-flag"), &format!("check {STAGES} --rtv RGBA8")).0, 2);
}

#[test]
fn an_exported_layout_passes() {
    let folder = project("state-export");
    assert_eq!(dxlens(&folder, "export dxil/forward_vs.cso --as input-layout -o @vertex.h").0, 0);
    let (status, text) = dxlens(&folder, &format!("check {STAGES} @vertex.h"));
    assert!(status == 0 && text.contains("Slot 0 holds Vertex") && !text.contains("warning"), "{text}");
    assert!(dxlens(&folder, &format!("check {STAGES} @vertex.h --svg")).1.contains("Slot 0, per vertex, stride"));
    for (file, cause) in [("forward_ps", "only a vertex shader"), ("vs_fullscreen", "takes no attributes")] {
        let (status, text) = dxlens(&folder, &format!("export dxil/{file}.cso --as input-layout"));
        assert!(status == 2 && text.contains(cause), "{text}");
    }
}

#[test]
fn a_root_signature_that_calls_build_is_said_to_be_unread() {
    let folder = project("state-calls");
    for (line, expected) in [("check dxil/forward_vs.cso @calls.cpp", 0), ("rootsig @calls.cpp", 2)] {
        let (status, text) = dxlens(&folder, line);
        assert!(
            status == expected && text.contains("calls.cpp:2 builds") && text.contains("blob->GetBufferSize()"),
            "{text}"
        );
    }
    assert!(!dxlens(&folder, "check dxil/rootsig_empty.cso @calls.cpp").1.contains("calls"));
    let code = dxlens(&folder, "rootsig dxil/rootsig_full_1_1.cso --cd3dx12");
    let exported = dxlens(&folder, "export dxil/rootsig_full_1_1.cso --as cd3dx12").1;
    assert!(exported.contains("desc.Init_1_1(") && code.1.starts_with(&exported));
}
