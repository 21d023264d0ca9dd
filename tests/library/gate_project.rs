//! `dxlens check` of a project, and the CMake recipe.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value, json};

use crate::{
    gate::json_of,
    hlsl_commands::dxlens,
    support::{bytes, folder_with, path},
};

const HEADER: &str = "struct PerFrame {\n    XMFLOAT4X4 view;\n    float exposure;\n    XMFLOAT3 tint;\n};";
const PROJECT: &str = r#"
version = 1

[[pipeline]]
name = "forward"
shaders = ["out/{material}_vs.cso", "out/{material}_ps*.cso"]
root-signature = "root.txt"
headers = ["src/*.h"]
rtv = "R8G8B8A8_UNORM"
"#;

/// Two materials with two pixel shaders each. `build` is `lit`, or `fog` for one whose cbuffer the header lags behind.
fn project(name: &str, build: &str, text: &str) -> PathBuf {
    let each = |material| {
        ["vs", "ps", "ps_tinted"]
            .map(|stage| (format!("out/{material}_{stage}.cso"), bytes(&format!("gate/{build}_{stage}.cso"))))
    };
    let shaders = ["rock", "sand"].map(each).concat();
    let mut files = Vec::from_iter(shaders.iter().map(|own| (&*own.0, &own.1[..])));
    let root = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0)";
    files.extend(
        [("dxlens.toml", text), ("src/frame.h", HEADER), ("src/empty.h", "#pragma once"), ("root.txt", root)]
            .map(|own| (own.0, own.1.as_bytes())),
    );
    folder_with(name, &files)
}

fn errors(report: &Value) -> Vec<(&str, usize)> {
    let all = report["findings"].as_array().unwrap().iter().filter(|own| own["severity"] == "error");
    all.map(|own| (own["rule"].as_str().unwrap(), own["within"].as_array().unwrap().len())).collect()
}

#[test]
fn a_project_is_checked_from_any_folder_in_it() {
    let folder = project("project-fine", "lit", PROJECT);
    for below in ["", "src"] {
        let output = Command::new(env!("CARGO_BIN_EXE_dxlens"))
            .args(["check", "--json"])
            .current_dir(folder.join(below))
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &report["pipelines"], errors(&report)), (Some(0), &json!(4), vec![]));
    }
    assert!(dxlens(&folder, "check @dxlens.toml --dsv none").1.contains("takes its settings from"));
}

#[test]
fn one_fault_in_many_pipelines_is_one_finding_that_can_be_allowed() {
    let folder = project("project-fault", "fog", PROJECT);
    assert_eq!(errors(&json_of(dxlens(&folder, "check @ --json"))), [("struct-offset-differs", 4)]);
    let (status, text) = dxlens(&folder, "check @dxlens.toml");
    assert!(
        status == 1
            && text.contains("frame.h:3: PerFrame against PerFrame: exposure is at byte 64")
            && text.contains("in 4 pipelines"),
        "{text}"
    );
    let sarif = json_of(dxlens(&folder, "check @ --format sarif"));
    assert_eq!(sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
    fs::write(folder.join("dxlens.toml"), format!("allow = ['struct-offset-differs', 'misspelt']{PROJECT}")).unwrap();
    let (status, text) = dxlens(&folder, "check @");
    assert!(status == 0 && text.contains("Allowed: misspelt (0), struct-offset-differs (4)"), "{text}");
}

#[test]
fn what_is_missing_fails() {
    let folder = project("project-missing", "lit", &PROJECT.replace("src/*.h", "source/*.h"));
    assert_eq!(errors(&json_of(dxlens(&folder, "check @ --json"))), [("pattern-matches-nothing", 0)]);
    for (gone, expected) in [("sand_vs", ("no-partner", 2)), ("rock_ps", ("unreadable-file", 1))] {
        let folder = project("project-missing", "lit", PROJECT);
        let file = folder.join(format!("out/{gone}.cso"));
        if gone == "sand_vs" { fs::remove_file(file) } else { fs::write(file, "") }.unwrap();
        assert_eq!(errors(&json_of(dxlens(&folder, "check @ --json"))), [expected]);
    }
}

#[test]
fn a_budget_fails_the_gate() {
    // By their listings, the plain pixel shaders have 3 multiplications and the tinted ones 6.
    for (most, expected) in [(6, vec![]), (5, vec![("over-budget", 2)])] {
        let text = format!("[[budget]]\nshaders = 'out/*_ps*.cso'\nmax = {{ arithmetic = {most}, loops = 0 }}");
        let report = json_of(dxlens(&project("project-budget", "lit", &text), "check @ --json"));
        assert_eq!((errors(&report), &report["budgeted"]), (expected, &json!(4)));
    }
}

#[test]
fn a_wrong_project_file_is_refused_with_its_line() {
    for (from, to, words) in [
        ("version = 1", "version = 2", "has version 2"),
        ("headers", "header", "dxlens.toml:8: unknown field `header`"),
        ("_UNORM", "_UNROM", "Did you mean R8G8B8A8_UNORM?"),
        ("{material}_vs", "{a,b}_vs", "dxlens.toml:6: out/{a,b}_vs.cso is no pattern"),
        (PROJECT, "[[budget]]\nshaders = '*'\nmax.speed = 1", "dxlens.toml:3: there is no measure speed"),
        (PROJECT, "", "nothing to check"),
    ] {
        let (status, text) = dxlens(&project("project-wrong", "lit", &PROJECT.replace(from, to)), "check @");
        assert!(status == 2 && text.contains(words), "{text}");
    }
}

#[test]
fn the_cmake_recipe_fails_a_build_until_the_lock_is_renewed() {
    let manual = fs::read_to_string(path("../../docs/project.md")).unwrap();
    let recipe = manual.split_once("```cmake\n").unwrap().1.split_once("```").unwrap().0;
    let folder = project("project-cmake", "lit", &format!("allow = 'struct-offset-differs'{PROJECT}"));
    let start = "cmake_minimum_required(VERSION 3.16)\nproject(game NONE)\nadd_custom_target(shaders)\n";
    fs::write(folder.join("CMakeLists.txt"), format!("{start}{recipe}")).unwrap();
    let cmake = |line: &str| {
        let output =
            Command::new("cmake").args(line.split(';')).current_dir(&folder).output().expect("this test needs CMake");
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for line in [
        &format!("-B;build;-DDXLENS={}", env!("CARGO_BIN_EXE_dxlens")),
        "--build;build;--target;shader-lock",
        "--build;build",
    ] {
        let (passed, text) = cmake(line);
        assert!(passed, "{text}");
    }
    fs::write(folder.join("out/rock_ps.cso"), bytes("gate/fog_ps.cso")).unwrap();
    let (passed, text) = cmake("--build;build");
    assert!(!passed && text.contains("PerFrame.exposure moved from 64 to 80"), "{text}");
    assert!(cmake("--build;build;--target;shader-lock").0 && cmake("--build;build").0);
}
