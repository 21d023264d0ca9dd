//! The codes of diagnostics.

use dxlens::{Diagnostic, container::PartName};

use crate::support::{bytes, read};

#[test]
fn the_docs_list_every_code_once() {
    let section = include_str!("../../docs/report.md").split("\n## ").find(|text| text.starts_with("A diagnostic"));
    let rows = section.unwrap().lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let listed: Vec<_> = rows.map(|(code, rest)| (code, rest.split_once(" | ").unwrap().0)).collect();
    assert_eq!(listed, Vec::from_iter(Diagnostic::CODES.iter().map(|&(code, severity)| (code, severity.name()))));
    for (code, _) in &listed {
        assert!(code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'), "{code}");
        assert_eq!(listed.iter().filter(|other| other.0 == *code).count(), 1, "{code}");
    }
}

fn codes(file: &[u8]) -> Vec<&'static str> {
    dxlens::open(file).unwrap().diagnostics.iter().map(|found| found.code).collect()
}

#[test]
fn each_state_of_the_digest_has_its_code() {
    let mut file = bytes("dxil/forward_ps.cso");
    for (byte, code) in [(0, "digest-unsigned"), (1, "digest-bypass"), (2, "digest-preview"), (3, "digest-mismatch")] {
        file[4..20].fill(byte);
        assert_eq!(codes(&file), [code]);
    }
}

#[test]
fn each_kind_of_damage_has_its_code() {
    let whole = bytes("dxil/forward_ps.cso");
    assert_eq!(codes(&whole[..whole.len() - 8])[0], "truncated");
    assert_eq!(codes(&whole.repeat(2)), ["several-shaders"]);
    assert_eq!(Diagnostic::from(dxlens::open(b"plain words").unwrap_err()).code, "foreign");

    // The part, the byte in it, and what that byte is: a model, the first row's register, and a magic.
    for (name, at, code) in [
        (PartName::DXIL, 0, "profile-differs"),
        (PartName::ISG1, 28, "signature-differs"),
        (PartName::DXIL, 8, "malformed"),
    ] {
        let mut file = whole.clone();
        file[read(&whole).find_part(name).unwrap().offset + at] ^= 8;
        assert_eq!(codes(&file)[..2], ["digest-mismatch", code], "{name} at {at}");
    }
}
