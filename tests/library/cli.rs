//! The `dxlens` program: its report, its exit statuses and standard input.

use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

use serde_json::{Value, json};

use crate::support::{
    bytes, path, program,
    zip::{Entry, archive},
};

/// Runs the program in the fixtures' folder.
pub fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
    command.args(arguments).current_dir(path("")).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

fn report(file: &str) -> Value {
    let output = run(&["inspect", "--json", file], b"");
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Asserts that an object has these keys with these values, and perhaps others.
#[track_caller]
fn assert_has(object: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(key), Some(value), "{key}");
    }
}

fn find<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == value).expect(value)
}

#[test]
fn the_report_has_its_fixed_keys() {
    let report = report("dxil/forward_ps.cso");
    assert_has(&report, json!({ "schema": 1, "format": "dxil", "profile": "ps_6_6", "diagnostics": [] }));
    assert_has(&report["digest"], json!({ "state": "valid" }));
    assert!(report.get("rootSignature").is_some() && report.get("program").is_none());
    let file = bytes("dxil/forward_ps.cso");
    for part in report["parts"].as_array().unwrap() {
        let header = &file[part["offset"].as_u64().unwrap() as usize - 8..];
        let size = u32::from_le_bytes(header[4..8].try_into().unwrap());
        assert_has(part, json!({ "name": str::from_utf8(&header[..4]).unwrap(), "size": size }));
    }
    let entry =
        json!({ "name": "ForwardPS", "stage": "pixel", "threadGroup": null, "patchConstants": [], "primitives": [] });
    assert_has(&report["entries"][0], entry);
    let target = json!({ "semantic": "SV_Target", "indices": [0], "stream": 0, "register": 0, "column": 0, "rows": 1, "columns": 4 });
    assert_has(&report["entries"][0]["outputs"][0], target);
    assert_has(
        find(&report["bindings"], "name", "Textures"),
        json!({ "class": "srv", "space": 1, "register": 0, "count": null }),
    );
    let buffer = find(&report["buffers"], "name", "PerObject");
    assert_has(buffer, json!({ "size": 128 }));
    assert_has(&buffer["fields"][0], json!({ "name": "world", "offset": 0, "fields": [] }));
}

#[test]
fn what_the_file_lacks_is_null() {
    assert_has(
        &report("dxil/rootsig_empty.cso"),
        json!({ "format": "root-signature", "profile": null, "entries": [] }),
    );
    assert_has(&report("dxil/ps_strip_reflect.cso")["bindings"][0], json!({ "name": null, "class": "cbv" }));
    assert_has(&report("dxil/lib_offline.cso")["bindings"][0], json!({ "name": "Settings", "register": null }));
    let outputs = &report("dxil/ps_system_values.cso")["entries"][0]["outputs"];
    assert_has(find(outputs, "semantic", "SV_Depth"), json!({ "register": null, "column": null }));
}

#[test]
fn standard_input_gives_the_same_report() {
    let output = run(&["inspect", "--json", "-"], &bytes("dxil/ms_meshlet.cso"));
    let (piped, named) = (serde_json::from_slice::<Value>(&output.stdout).unwrap(), report("dxil/ms_meshlet.cso"));
    assert_has(&piped["entries"][0], json!({ "stage": "mesh", "threadGroup": [128, 1, 1] }));
    assert_has(
        &piped,
        json!({ "entries": named["entries"], "bindings": named["bindings"], "digest": named["digest"] }),
    );
}

#[test]
fn the_text_names_the_entry_its_semantics_its_bindings_and_their_fields() {
    let text = String::from_utf8(run(&["inspect", "dxil/forward_ps.cso"], b"").stdout).unwrap();
    for word in ["ps_6_6", "ForwardPS", "TEXCOORD", "Textures", "PerObject", "cameraPosition"] {
        assert!(text.contains(word), "{word} is not in:\n{text}");
    }
}

#[test]
fn a_damaged_part_exits_1_and_prints_the_rest() {
    let mut file = bytes("dxil/forward_ps.cso");
    let offset = program("forward_ps").shader.part("ISG1").unwrap().offset;
    file[offset..offset + 8].fill(0xff);
    let output = run(&["inspect", "--json", "-"], &file);
    assert_eq!(output.status.code(), Some(1));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_has(&report["entries"][0], json!({ "name": "ForwardPS" }));
    let error = find(&report["diagnostics"], "severity", "error");
    assert!(error["message"].as_str().unwrap().contains("ISG1") && error["offset"].is_u64(), "{error}");
}

#[test]
fn unreadable_input_and_bad_usage_exit_2() {
    let cases: [(&[&str], &str); 4] = [
        (&["inspect", "-"], "empty"),
        (&["inspect", "missing.cso"], "missing.cso"),
        (&["inspect"], "Usage"),
        (&["inspect", "--sideways", "dxil/cs_empty.cso"], "--sideways"),
    ];
    for (arguments, cause) in cases {
        let output = run(arguments, b"");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn check_exits_1_on_an_error_and_takes_text_for_a_root_signature() {
    let pixel = "pipelines/root_ok/ps.cso";
    assert_eq!(run(&["check", pixel, "pipelines/root_ok/rs.cso"], b"").status.code(), Some(0));
    let output = run(&["check", "--json", "-", pixel], b"CBV(b0)");
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_has(&result["faults"][0], json!({ "severity": "error", "rule": "binding-not-covered", "messageId": 690 }));
    assert_eq!((output.status.code(), &result["schema"]), (Some(1), &json!(1)));
    assert_eq!(run(&["check", "-", pixel], b"CBV(b0").status.code(), Some(2));
}

#[test]
fn rootsig_prints_writes_converts_and_generates() {
    let text = run(&["rootsig", "dxil/rootsig_full_1_0.cso"], b"").stdout;
    assert_eq!(run(&["rootsig", "-", "--version", "1.0", "-o", "-"], &text).stdout, bytes("dxil/rootsig_full_1_0.cso"));
    let named = run(&["rootsig", "src/dxc/root_signatures.hlsl", "--name", "Local", "-o", "-"], b"");
    assert_eq!(named.stdout, bytes("dxil/rootsig_local.cso"));
    let downgraded = run(&["rootsig", "dxil/rootsig_full_1_1.cso", "--version", "1.0"], b"");
    assert!(String::from_utf8_lossy(&downgraded.stderr).contains("parameter 1 loses DATA_STATIC"));
    let generated = run(&["rootsig", "--generate", "dxil/cs_counters.cso"], b"").stdout;
    assert_eq!(run(&["check", "-", "dxil/cs_counters.cso"], &generated).status.code(), Some(0));
    assert_eq!(run(&["rootsig", "dxil/cs_counters.cso"], b"").status.code(), Some(2));
}

#[test]
fn diff_exits_1_only_if_the_interface_changed() {
    let status = |after: &str| run(&["diff", "versions/base.cso", after], b"").status.code().unwrap();
    assert_eq!(
        ["versions/base.cso", "versions/code.cso", "versions/register.cso", "versions/water.hlsl"].map(status),
        [0, 0, 1, 2]
    );
    let output = run(&["diff", "--json", "versions/base.cso", "-"], &bytes("versions/field.cso"));
    let diff: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_has(&diff, json!({ "schema": 1 }));
    assert_has(
        find(&diff["changes"], "path", "buffers.Water.tint.offset"),
        json!({ "before": "0", "after": "4", "breaking": true }),
    );
}

#[test]
fn scan_lists_folders_and_archives_in_order() {
    let shader = bytes("dxil/hs_tri.cso");
    let zip = archive(&[Entry::deflated("cut.cso", &shader[..20]), Entry::deflated("whole.cso", &shader)]);
    let output = run(&["scan", "--json", "pipelines/link_ok", "dxil/ps_header.h", "-"], &zip);
    let lines: Vec<Value> = str::from_utf8(&output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    let paths: Vec<_> = lines.iter().map(|line| line["origin"]["path"].as_str().unwrap()).collect();
    assert_eq!(
        paths,
        ["pipelines/link_ok/ps.cso", "pipelines/link_ok/vs.cso", "dxil/ps_header.h", "-/cut.cso", "-/whole.cso"]
    );
    assert_eq!((output.status.code(), &lines[3]["diagnostics"][0]["severity"]), (Some(1), &json!("error")));
    let whole = report("dxil/hs_tri.cso");
    ["profile", "size", "digest", "hashes", "diagnostics"]
        .into_iter()
        .for_each(|key| assert_eq!(lines[4][key], whole[key]));

    let found = run(&["scan", "dxil", "--find", whole["hashes"]["vkd3dProton"].as_str().unwrap()], b"");
    assert!(
        matches!(str::from_utf8(&found.stdout).unwrap().lines().collect::<Vec<_>>()[..], [line] if line.ends_with("dxil/hs_tri.cso"))
    );
}

#[test]
fn every_command_takes_every_form() {
    let zip = archive(&[
        Entry::deflated("first.cso", &bytes("dxil/hs_tri.cso")),
        Entry::deflated("ps.h", &bytes("dxil/ps_header.h")),
    ]);
    for command in [&["disasm"][..], &["check", "--json"], &["rootsig", "--generate"], &["export", "--as", "cpp"]] {
        let stdout = |file: &[&str], input: &[u8]| run(&[command, file].concat(), input).stdout;
        let bare = stdout(&["dxil/ps_header.cso"], b"");
        assert!(
            !bare.is_empty()
                && bare == stdout(&["dxil/ps_header.h"], b"")
                && bare == stdout(&["-", "--index", "1"], &zip),
            "{command:?}"
        );
    }
}
