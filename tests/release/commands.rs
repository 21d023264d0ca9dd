//! Every command, flag and flag value of the release still does its work. Only ever added to.

use std::fs;

use crate::program::run;

const COMMANDS: &str = "inspect disasm check rootsig diff scan export";
const VIEWS: &str = "overview signatures bindings buffers root-signature code source container pipeline compare";

/// Runs a line with `input` as standard input. It must end with `status` and write something: to the file `OUT` if it
/// names that, and else to standard output.
#[track_caller]
fn ends_with(status: i32, line: &str, input: &[u8]) {
    let name = line.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let file = format!("{}/release-{name}", env!("CARGO_TARGET_TMPDIR"));
    let output = run(line.split(' ').map(|word| if word == "OUT" { &file } else { word }), input);
    assert_eq!(output.status.code(), Some(status), "dxlens {line}: {}", String::from_utf8_lossy(&output.stderr));
    let mut written = output.stdout;
    if line.contains("OUT") {
        written = fs::read(&file).expect(line);
        fs::remove_file(&file).unwrap();
    }
    assert!(!written.is_empty(), "dxlens {line} wrote nothing");
}

#[track_caller]
fn works(line: &str) {
    ends_with(0, line, b"");
}

#[test]
fn help_and_version() {
    for flag in ["help", "-h", "--help", "-V", "--version"] {
        works(flag);
    }
    for command in COMMANDS.split(' ') {
        works(&format!("help {command}"));
        works(&format!("{command} -h"));
        works(&format!("{command} --help"));
    }
}

#[test]
fn inspect_and_disasm() {
    works("inspect dxil/ps_tonemap.cso");
    works("inspect dxil/ps_tonemap.cso --program");
    works("inspect dxil/ps_debug_separate.cso --json --program --pdb dxil/ps_debug_separate.pdb");
    works("inspect dxbc/glow_fx40.cso --index 1");
    works("disasm dxil/ps_tonemap.cso");
    works("disasm dxbc/glow_fx40.cso --index 1");
}

#[test]
fn check() {
    works("check pipelines/root_ok/ps.cso pipelines/root_ok/rs.cso");
    works("check dxbc/glow_fx40.cso --json --index 0 --index 1");
    ends_with(1, "check pipelines/root_missing_binding/ps.cso pipelines/root_missing_binding/rs.cso", b"");
}

#[test]
fn rootsig() {
    works("rootsig dxil/ps_tonemap.cso");
    works("rootsig dxil/ps_tonemap.cso -o OUT");
    works("rootsig dxil/ps_tonemap.cso --output OUT");
    works("rootsig dxil/ps_tonemap.cso --define ROOT");
    works("rootsig dxbc/glow_fx40.cso --generate --index 0 --index 1");
    works("rootsig dxil/forward_vs.cso dxil/forward_ps.cso --generate");
    for version in ["1.0", "1.1", "1.2", "1_0", "1_1", "1_2"] {
        works(&format!("rootsig dxil/ps_tonemap.cso --version {version}"));
    }
    ends_with(0, "rootsig - --name SECOND", b"#define FIRST \"CBV(b0)\"\n#define SECOND \"CBV(b1)\"\n");
}

#[test]
fn diff() {
    works("diff versions/base.cso versions/code.cso --code");
    works("diff dxbc/glow_fx40.cso dxbc/glow_fx40.cso --json --index 1");
    ends_with(1, "diff versions/base.cso versions/register.cso", b"");
}

#[test]
fn scan() {
    works("scan versions dxbc/glow_fx40.cso");
    for flags in ["--json", "--csv", "--find Waves", "-j 1", "--jobs 2"] {
        works(&format!("scan versions {flags}"));
    }
}

#[test]
fn export() {
    for form in ["svg", "markdown", "md", "json", "cpp", "rust", "SVG"] {
        works(&format!("export dxil/ps_tonemap.cso --as {form}"));
    }
    for view in VIEWS.split(' ') {
        works(&format!("export dxil/ps_tonemap.cso --as svg --view {view}"));
    }
    works("export dxil/lib_reorder.cso --as markdown --entry Lit -o OUT");
    works("export dxil/lib_reorder.cso --as markdown --entry 1 --output OUT");
    works("export dxbc/glow_fx40.cso --as svg --index 1");
}

#[test]
fn a_dash_is_standard_input() {
    for line in ["inspect -", "disasm -", "rootsig -", "scan -", "export - --as json"] {
        ends_with(0, line, include_bytes!("../fixtures/dxil/ps_tonemap.cso"));
    }
}
