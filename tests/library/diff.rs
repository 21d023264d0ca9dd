//! Versions of one shader. The changes are those that `versions/water.hlsl` makes, and that DXC's listings show.

use dxlens::{
    analysis::{self, Diff, program::Code},
    view::subject::code_diff,
};

use crate::support::{bytes, programs, read};

fn open(name: &str) -> (dxlens::Shader, Code) {
    let file = bytes(name);
    (read(&file), Code::read(&file, &read(&file)).unwrap())
}

fn diff(before: &str, after: &str) -> Diff {
    let [a, b] = [before, after].map(open);
    analysis::diff([&a.0, &b.0], [Some(&a.1.program), Some(&b.1.program)])
}

/// The paths that change in the interface between two versions. Those that break start with `!`.
fn changes(before: &str, after: &str) -> Vec<String> {
    let all = diff(&format!("versions/{before}.cso"), &format!("versions/{after}.cso")).changes.into_iter();
    all.filter(|change| change.interface)
        .map(|change| if change.breaking { "!" } else { "" }.to_owned() + &change.path)
        .collect()
}

#[test]
fn each_version_changes_what_its_source_does() {
    assert_eq!(changes("base", "code"), [""; 0]);
    assert_eq!(changes("base", "register"), ["!bindings.Waves.register"]);
    assert_eq!(changes("base", "renamed"), ["!buffers.Water.time.name"]);
    assert_eq!(changes("base", "root"), ["!rootSignature.parameters.0", "!rootSignature.parameters.1"]);
    assert_eq!(changes("base", "packing"), ["!inputs.TEXCOORD0.register", "!inputs.FLOW0"]);
    assert_eq!(changes("packing", "base"), ["inputs.FLOW0", "!inputs.TEXCOORD0.register"]);
    assert_eq!(changes("base", "generated"), ["inputs.SV_IsFrontFace"]);
    assert_eq!(
        changes("base", "field"),
        ["!buffers.Water.size", "!buffers.Water.tint.offset", "!buffers.Water.time.offset", "buffers.Water.depth"]
    );
}

#[test]
fn a_change_has_both_values() {
    let values = |version: &str, path: &str| {
        let found = diff("versions/base.cso", version).changes.into_iter().find(|change| change.path == path).unwrap();
        [found.before, found.after].map(Option::unwrap)
    };
    assert_eq!(values("versions/field.cso", "buffers.Water.time.offset"), ["12", "16"]);
    assert_eq!(values("versions/packing.cso", "inputs.TEXCOORD0.register"), ["1.xy", "1.zw"]);
}

#[test]
fn another_build_of_one_source_breaks_nothing() {
    for (before, after) in [
        ("dxil/forward_ps.cso", "dxil/forward_ps_debug.cso"),
        ("dxil/forward_vs.old.cso", "dxil/forward_vs.cso"),
        ("dxil/cs_control_flow.cso", "dxil/cs_control_flow_od.cso"),
        ("dxil/lib_raytracing_debug.cso", "dxil/lib_raytracing.cso"),
        ("dxbc/mesh_ps50_debug.cso", "dxbc/mesh_ps50_stripped.cso"),
        ("dxbc/mesh_ps50_stripped.cso", "dxbc/mesh_ps50_debug.cso"),
    ] {
        let breaking: Vec<_> = diff(before, after).changes.into_iter().filter(|change| change.breaking).collect();
        assert_eq!(breaking, [], "{after}");
    }
    for program in programs() {
        assert_eq!(analysis::diff([&program.shader; 2], [None; 2]).changes, [], "{}", program.name);
    }
}

#[test]
fn an_added_operation_changes_its_own_line_and_that_of_its_user() {
    let [(_, a), (_, b)] = ["versions/base.cso", "versions/code.cso"].map(open);
    let listings = [&a.listing, &b.listing];
    let lines = code_diff::code(listings, false).lines.into_iter().map(|line| code_diff::line(listings, line));
    let changed: Vec<_> = lines.filter(|line| ["+", "-"].contains(&line.0)).collect();
    assert!(
        matches!(changed[..], [("-", old), ("+", call), ("+", new), ("+", declaration)]
            if call.contains("Sqrt") && old.contains("StoreOutput") && new.contains("StoreOutput") && declaration.starts_with("declare")),
        "{changed:?}"
    );
}

#[test]
fn what_has_neither_name_nor_register_does_not_differ_from_itself() {
    let mut library = read(&bytes("dxil/lib_raytracing_debug.cso"));
    library.bindings.iter_mut().for_each(|binding| (binding.name, binding.register) = (None, None));
    library.entries.iter_mut().for_each(|entry| (entry.name, entry.mangled_name) = (None, None));
    assert!(library.bindings.len() > 1 && library.entries.len() > 1);
    assert_eq!(analysis::diff([&library; 2], [None; 2]).changes, []);
}
