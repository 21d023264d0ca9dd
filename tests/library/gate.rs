//! Two builds of a project, and lock files. The offsets are those in `gate/lit.hlsl`'s listings.

use std::{fs, path::PathBuf};

use dxlens::{
    ShaderFile,
    analysis::{self, Built, Interface, ShaderSet},
    workspace::lock,
};
use serde_json::{Value, json};

use crate::{
    hlsl_commands::dxlens,
    support::{bytes, files_under, folder_with, path, zip},
};

fn fixture(name: &str) -> Vec<u8> {
    bytes(&format!("gate/{name}.cso"))
}

/// `old` and `new` each have 200 permutations, and in `new` their cbuffer has gained a field.
fn builds(name: &str) -> PathBuf {
    let stages = ["vs", "ps", "ps_tinted"].into_iter().cycle().take(200).enumerate();
    let each = |(at, stage)| {
        [("old", "lit"), ("new", "fog")]
            .map(|(side, own)| (format!("{side}/m{}/{at}_{stage}.cso", at % 4), fixture(&format!("{own}_{stage}"))))
    };
    let files = Vec::from_iter(stages.flat_map(each));
    folder_with(name, &Vec::from_iter(files.iter().map(|own| (&*own.0, &own.1))))
}

pub fn json_of((_, text): (i32, String)) -> Value {
    serde_json::from_str(&text).unwrap_or_else(|_| panic!("{text}"))
}

#[test]
fn an_inserted_field_is_one_finding() {
    let folder = builds("gate-field");
    assert_eq!(dxlens(&folder, "lock @old -o @old.lock").0, 0);
    for old in ["@old", "@old.lock"] {
        let (status, text) = dxlens(&folder, &format!("diff {old} @new --fail-on breaking"));
        let line = "error: PerFrame.exposure moved from 64 to 80 with 1 more, since PerFrame.fog was added (float4 at 64), in 200 shaders";
        assert!(status == 1 && text.contains(line), "{text}");
        let report = json_of(dxlens(&folder, &format!("diff {old} @new --json")));
        assert_eq!((report["findings"].as_array().unwrap().len(), &report["paired"]), (1, &json!(200)));
        assert_eq!(report["findings"][0]["within"].as_array().unwrap().len(), 200);
        assert_eq!(dxlens(&folder, &format!("diff {old} @old --fail-on any")).0, 0);
    }
    let sarif = json_of(dxlens(&folder, "diff @old.lock @new --format sarif"));
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        (&sarif["version"], &result["ruleId"], &result["level"]),
        (&json!("2.1.0"), &json!("breaking-change"), &json!("error"))
    );
    assert!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap().ends_with("/old.lock")
    );
    assert!(dxlens(&folder, "diff @old @new --format markdown").1.contains("- **error:** PerFrame.exposure moved"));
}

#[test]
fn fail_on_sets_the_exit_status() {
    let cut = fixture("lit_ps")[..600].to_vec();
    for (files, rule, statuses) in [
        (vec![("new/a.cso", fixture("debug_ps"))], None, [0, 0, 0]),
        (vec![("new/a.cso", fixture("lit_ps_tinted"))], Some("code-change"), [0, 0, 1]),
        (vec![("new/a.cso", fixture("lit_ps")), ("new/b.cso", fixture("lit_vs"))], Some("shader-added"), [0, 1, 1]),
        (vec![("new/a.cso", fixture("lit_ps")), ("old/b.cso", fixture("lit_vs"))], Some("shader-removed"), [1, 1, 1]),
        (vec![("new/a.cso", cut)], Some("unreadable-shader"), [1, 1, 1]),
    ] {
        let folder = folder_with(
            "gate-status",
            &[files, vec![("old/a.cso", fixture("lit_ps")), ("new/notes.txt", b"hello".into())]].concat(),
        );
        assert_eq!(json_of(dxlens(&folder, "diff @old @new --json"))["findings"][0]["rule"], json!(rule));
        assert_eq!(
            ["breaking", "interface", "any"]
                .map(|level| dxlens(&folder, &format!("diff @old @new --fail-on {level}")).0),
            statuses,
            "{rule:?}"
        );
    }
    let folder = folder_with("gate-empty", &[("old/a.cso", fixture("lit_ps")), ("new/notes.txt", b"hello".into())]);
    assert_eq!(dxlens(&folder, "diff @old @new"), (2, "dxlens: there is no shader in the second build\n".into()));
    for (other, status) in [("debug_ps", 0), ("lit_ps_tinted", 1)] {
        assert_eq!(dxlens(&folder, &format!("diff gate/lit_ps.cso gate/{other}.cso --fail-on any")).0, status);
    }
}

#[test]
fn an_archive_pairs_with_a_folder() {
    let (vs, ps) = (fixture("lit_vs"), fixture("lit_ps"));
    let archive =
        zip::archive(&[zip::Entry::stored("shaders/a.cso", &vs), zip::Entry::stored("shaders/sub/b.cso", &ps)]);
    let folder =
        folder_with("gate-zip", &[("old.zip", archive), ("new/a.cso", vs), ("new/sub/b.cso", fixture("fog_ps"))]);
    let report = json_of(dxlens(&folder, "diff @old.zip @new --json"));
    assert_eq!((&report["paired"], &report["findings"][0]["within"]), (&json!(2), &json!(["sub/b.cso"])));
}

#[test]
fn a_lock_is_small_and_changes_only_where_the_interface_does() {
    let folder = builds("gate-lock");
    let [old, new] = ["old", "new"].map(|side| dxlens(&folder, &format!("lock @{side}")).1);
    assert!(old.lines().count() < 260 && old.matches("exposure").count() == 1, "{old}");
    assert_eq!(new.lines().filter(|line| !old.contains(line)).count(), 4, "{new}");
    // It may lie among the shaders, and be written again.
    for _ in 0..2 {
        assert_eq!(dxlens(&folder, "lock @old -o @old/own.lock").0, 0);
    }
    assert_eq!(dxlens(&folder, "lock @old -o @old/m0/0_vs.cso").0, 2);
    fs::write(folder.join("saved.lock"), format!("\u{feff}{}", old.replace('\n', "\r\n"))).unwrap();
    assert_eq!(dxlens(&folder, "diff @saved.lock @old").0, 0);
    for (text, words) in [
        (old.replace("dxlens-lock = 1", "dxlens-lock = 2"), "has version 2"),
        (old.replace("size =", "<<<<<<< HEAD\nsize ="), "line "),
        (old.replace("[buffer.\"PerFrame\"]", "[buffer.Other]"), "no buffer PerFrame"),
        (old.replace("offset =", "ofset ="), "ofset"),
    ] {
        fs::write(folder.join("bad.lock"), text).unwrap();
        let (status, text) = dxlens(&folder, "diff @bad.lock @old");
        assert!(status == 2 && text.contains(words), "{text}");
    }
}

fn every_fixture() -> Vec<(String, ShaderFile)> {
    let files = files_under(&path("")).into_iter().filter(|file| file.extension().is_some_and(|end| end == "cso"));
    let open = |file: PathBuf| {
        Some((
            file.strip_prefix(path("")).ok()?.display().to_string(),
            ShaderFile::read(&fs::read(&file).unwrap(), Default::default()).ok()?,
        ))
    };
    files.filter_map(open).filter(|own| !own.1.shader().has_errors() && own.1.bytes().len() < 100_000).collect()
}

#[test]
fn a_lock_keeps_every_interface_whole() {
    let mut set = ShaderSet::default();
    for (name, file) in every_fixture() {
        set.insert(name, Built::of(&file, false));
    }
    let read = lock::read(&lock::write(&set).unwrap()).unwrap();
    assert!(set.shaders().len() > 200 && read.shaders().len() == set.shaders().len());
    for (name, own) in set.shaders() {
        assert_eq!(read.shaders()[name].json(), own.json(), "{name}");
    }
}

#[test]
fn the_lock_of_version_1_opens() {
    let (status, text) = dxlens(&path(""), "diff @../release/data/version-1.lock @gate --json --fail-on any");
    assert!(status == 0 && text.contains("\"paired\": 7"), "{text}");
}

#[test]
fn interfaces_differ_as_their_files_do() {
    let (all, mut count) = (every_fixture(), 0);
    for pair in all.windows(2).flat_map(|own| [[&own[0], &own[1]], [&own[1], &own[0]]]) {
        let seen = |diff: analysis::Diff| {
            let mut all = Vec::from_iter(
                diff.changes
                    .into_iter()
                    .filter(|own| own.interface)
                    .map(|own| (own.path, own.before, own.after, own.breaking)),
            );
            all.sort();
            all
        };
        let [before, after] =
            [false, true].map(|is_later| Interface::of(&pair[usize::from(is_later)].1, is_later).unwrap());
        let theirs = seen(analysis::diff_files(pair.map(|own| &own.1)).unwrap());
        // Between different stages nothing has a partner.
        if matches!(pair.map(|own| own.1.shader().model.map(|model| model.kind)), [a, b] if a == b) {
            assert_eq!(
                seen(Interface::diff([&before, &after], false).unwrap()),
                theirs,
                "{} and {}",
                pair[0].0,
                pair[1].0
            );
            count += theirs.len();
        }
    }
    assert!(count > 1000, "{count}");
}
