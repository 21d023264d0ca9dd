//! Imports go down the floors, or sideways and never in a circle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use crate::support::imports::{Crate, Path};

/// The library's top-level modules, from the ground up. The command line and the app stand above them all, as crates
/// of their own.
const FLOORS: [&[&str]; 7] = [
    &["base"],
    &["format"],
    &["model"],
    &["front", "intake", "file"],
    &["analysis", "back"],
    &["workspace"],
    &["view", "export", "render", "decompile"],
];

fn floor(module: &[String]) -> Option<usize> {
    FLOORS.iter().position(|names| module.first().is_some_and(|top| names.contains(&top.as_str())))
}

/// Files on no floor, and imports that go up a floor or through a public re-export.
fn floor_faults(library: &Crate) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    for (from, module) in library.0.iter().filter(|found| found.1.file != "lib.rs") {
        let file = &module.file;
        let Some(own) = floor(from) else {
            faults.insert(format!("{file} is on no floor"));
            continue;
        };
        for import in &module.imports {
            let Some(target) = library.resolve(from, &import.path) else { continue };
            let path = import.path.join("::");
            if floor(&target.module).is_some_and(|other| other > own) {
                faults.insert(format!("{file}: {path} is on a higher floor"));
            } else if target.is_through_re_export {
                faults.insert(format!("{file}: {path} is a re-export; import it from {}", target.module.join("::")));
            }
        }
    }
    faults
}

/// Each import by which a module reaches a sibling that leads back to it. A module answers for its children, and
/// what a parent passes on counts as the child's that defines it.
fn circles(modules: &Crate) -> BTreeSet<String> {
    let mut edges: BTreeMap<(Path, Path), String> = BTreeMap::new();
    for (from, module) in &modules.0 {
        for import in module.imports.iter().filter(|import| !modules.is_re_export(from, import)) {
            let Some(target) = modules.resolve(from, &import.path) else { continue };
            if let Some(fork) = from.iter().zip(&target.module).position(|(a, b)| a != b) {
                let siblings = (from[..=fork].to_vec(), target.module[..=fork].to_vec());
                edges.entry(siblings).or_insert_with(|| format!("{}: {}", module.file, import.path.join("::")));
            }
        }
    }
    let leads = |start: &Path, end: &Path| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(module) = open.pop() {
            open.extend(edges.keys().filter(|edge| edge.0 == *module && seen.insert(&edge.1)).map(|edge| &edge.1));
        }
        seen.contains(end)
    };
    let closing = edges.iter().filter(|((from, to), _)| leads(to, from));
    closing
        .map(|((from, to), import)| format!("{import} leads from {} back to {}", to.join("::"), from.join("::")))
        .collect()
}

/// The crate whose root lies in this folder.
fn read(folder: &str) -> Crate {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(inner) = folders.pop() {
        for entry in fs::read_dir(root.join(&inner)).unwrap().map(Result::unwrap) {
            let path = format!("{inner}{}", entry.file_name().display());
            if entry.path().is_dir() && path != "bin" {
                folders.push(path + "/");
            } else if path.ends_with(".rs") {
                files.push((path, fs::read_to_string(entry.path()).unwrap()));
            }
        }
    }
    assert!(files.len() > 1, "{folder} holds no crate");
    Crate::parse(&files)
}

#[track_caller]
fn assert_none(faults: BTreeSet<String>) {
    assert!(faults.is_empty(), "\n{}\n", Vec::from_iter(faults).join("\n"));
}

#[test]
fn the_library_imports_down_the_floors() {
    assert_none(floor_faults(&read("src")));
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_none(["src", "src/bin/dxlens", "web/src"].into_iter().flat_map(|folder| circles(&read(folder))).collect());
}

/// The faults of a small library with one more file, or one replaced.
fn faults_with(file: &str, text: &str) -> Vec<String> {
    let mut files = BTreeMap::from([
        ("lib.rs", "pub use base::Error; pub mod shader { pub use crate::model::Shader; }"),
        ("base/mod.rs", "pub struct Error;"),
        ("model/mod.rs", "pub use a::A; pub use b::*; pub struct Shader;"),
        ("model/a.rs", "use super::{B, Shader}; use crate::base::Error; pub struct A;"),
        ("model/b.rs", "open_enum! { B { ONE = 1, } } fn f() { super::c::f() }"),
        ("model/c/mod.rs", "pub fn f() {}"),
        ("analysis/mod.rs", "pub use crate::back::generate; pub fn check() {}"),
        ("back/mod.rs", "use crate::analysis::check; pub fn generate() {}"),
    ]);
    files.insert(file, text);
    let library = Crate::parse(&Vec::from_iter(files));
    floor_faults(&library).into_iter().chain(circles(&library)).collect()
}

#[test]
fn imports_down_sideways_and_from_a_parent_pass() {
    let text = "use std::fmt; use super::Shader; use crate::base::{self, Error}; /// [`crate::back`]\nfn f() {}";
    assert_eq!(faults_with("model/d.rs", text), [""; 0]);
}

#[test]
fn an_import_from_above_fails_however_it_is_written() {
    for text in [
        "use crate::{base::Error, back::{generate as make}};",
        "use super::super::back::*;",
        "pub use crate::back::generate;",
        "fn f() { use crate::back; }",
        "fn f() -> Vec<crate::back::Report> {}",
        "fn f() { format!(\"{}\", (crate::back::generate())); }",
        "mod inner { use super::super::super::back; }",
    ] {
        let faults = faults_with("format/a.rs", text);
        assert!(matches!(&faults[..], [fault] if fault.ends_with("is on a higher floor")), "{text}: {faults:?}");
    }
    assert_eq!(faults_with("helpers.rs", ""), ["helpers.rs is on no floor"]);
}

#[test]
fn an_import_through_a_re_export_fails() {
    for (text, path, home) in [
        ("use crate::Error;", "crate::Error", "base"),
        ("use crate::shader::Shader;", "crate::shader::Shader", "model"),
        ("use crate::analysis; fn f() { analysis::generate() }", "analysis::generate", "back"),
    ] {
        assert_eq!(faults_with("view.rs", text), [format!("view.rs: {path} is a re-export; import it from {home}")]);
    }
}

#[test]
fn a_circle_fails_at_any_depth() {
    assert_eq!(
        faults_with("model/c/deep.rs", "use crate::model::A;"),
        [
            "model/a.rs: super::B leads from model::b back to model::a",
            "model/b.rs: super::c::f leads from model::c back to model::b",
            "model/c/deep.rs: crate::model::A leads from model::a back to model::c",
        ]
    );
    assert_eq!(faults_with("analysis/cost.rs", "use crate::back::generate;").len(), 2);
}
