//! The rules of `Raytracing.md`.

use dxlens::{
    Severity::{Error, Warning},
    Shader,
    container::SubobjectValue,
    d3d::Version,
    root_signature::RootFlags,
};

use crate::support::{checked, rules, shaders};

const LOCAL: &str = "RootFlags(LOCAL_ROOT_SIGNATURE)";

fn skipped(shaders: &[Shader]) -> String {
    checked(shaders).not_checked.iter().map(|found| found.rule).collect::<Vec<_>>().join(" ")
}

#[test]
fn given_root_signatures_cover_a_library_together() {
    let with = |roots: &[&str]| {
        let all = shaders(&[&["faults/rays"], roots].concat());
        (rules(&all, Error), skipped(&all).contains("bindings"))
    };
    let local = |text: &str| format!("{LOCAL}, {text}");
    assert_eq!(with(&[&local("CBV(b1)"), "CBV(b0)"]), ("".into(), false));
    assert_eq!(with(&["CBV(b0), CBV(b1)"]), ("".into(), false));
    assert_eq!(with(&["CBV(b0)"]), ("".into(), true));
    assert_eq!(with(&[&local("CBV(b1)")]), ("".into(), true));
    assert_eq!(with(&["CBV(b0)", &local("CBV(b2)")]).0, "binding-not-covered");
    assert_eq!(with(&["CBV(b0), CBV(b1, visibility = SHADER_VISIBILITY_PIXEL)"]).0, "binding-not-covered");
    assert_eq!(
        with(&["CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 9))", &local("CBV(b1), SRV(t8)")]).0,
        "local-overlaps-global"
    );
    assert_eq!(with(&["CBV(b0), SRV(t8, space = 1)", &local("CBV(b1), SRV(t8)")]).0, "");
    assert_eq!(with(&["CBV(b0)", &local("CBV(b1)"), &local("CBV(b2)")]), ("".into(), true));
    assert_eq!(with(&["CBV(b0)", &local("CBV(b3)"), &local("CBV(b2)")]).0, "binding-not-covered");
    assert_eq!(with(&["CBV(b0)", "CBV(b1)"]).0, "several-root-signatures");
}

#[test]
fn a_local_root_signature_has_rules_of_its_own() {
    let alone = |text: &str| rules(&shaders(&[text]), Error);
    let constants = |count: u32| {
        format!(
            "{LOCAL}, RootConstants(num32BitConstants = 1, b0), CBV(b1), RootConstants(num32BitConstants = {count}, b2)"
        )
    };
    // 4 bytes, 4 of padding, and 8.
    assert_eq!(alone(&constants(1012)), "");
    assert_eq!(alone(&constants(1013)), "local-too-large");
    assert_eq!(alone(&format!("{LOCAL}, CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)")), "local-visibility");
    assert_eq!(alone(&format!("{LOCAL}, StaticSampler(s0, visibility = SHADER_VISIBILITY_PIXEL)")), "local-visibility");
    for flag in ["ALLOW_STREAM_OUTPUT", "DENY_MESH_SHADER_ROOT_ACCESS", "SAMPLER_HEAP_DIRECTLY_INDEXED"] {
        assert_eq!(alone(&format!("RootFlags(LOCAL_ROOT_SIGNATURE | {flag})")), "local-flags");
    }
    let mut root = shaders(&["CBV(b0)"]);
    for (flags, expected) in [(0x8000_0000u32, ""), (0x4000_0000, "root-unknown-value")] {
        root[0].root_signature.as_mut().unwrap().flags = RootFlags::from(flags);
        assert_eq!(rules(&root, Error), expected);
    }
}

#[test]
fn associations_agree() {
    let mut right = shaders(&["checks/rays"]);
    assert_eq!((checked(&right).faults, skipped(&right)), (vec![], "linkage".into()));
    assert_eq!(rules(&shaders(&["checks/rays_twice"]), Error), "association-conflict");
    assert_eq!(rules(&shaders(&["checks/rays_split"]), Error), "hit-group-mismatch");
    assert_eq!(rules(&shaders(&["checks/rays_against_group"]), Error), "hit-group-mismatch");
    assert_eq!(rules(&shaders(&["checks/rays_samplers"]), Error), "local-samplers-differ");

    let mut same = shaders(&["checks/rays_twice"]);
    let roots = &mut same[0].library_root_signatures;
    let first = roots.iter().find(|root| root.local).unwrap().root_signature.clone();
    roots.iter_mut().filter(|root| root.local).for_each(|root| root.root_signature = first.clone());
    assert_eq!(rules(&same, Error), "");

    let first = right[0].subobjects.iter_mut().find(|found| found.name == "First").unwrap();
    let SubobjectValue::Association { exports, .. } = &mut first.value else { panic!() };
    *exports = vec!["Hit".into()];
    assert_eq!([rules(&right, Error), rules(&right, Warning)], ["", "hit-group-mismatch"]);
    right[0].subobjects.retain(|found| !matches!(found.value, SubobjectValue::Association { .. }));
    assert_eq!([rules(&right, Error), skipped(&right)], ["", "bindings linkage"]);
}

#[test]
fn payloads_and_attributes_fit_the_config() {
    let with = |payload: u32, attributes: u32| {
        let mut library = shaders(&["checks/rays"]);
        for found in &mut library[0].subobjects {
            if let SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size, .. } = &mut found.value {
                (*max_payload_size, *max_attribute_size) = (payload, attributes);
            }
        }
        rules(&library, Error)
    };
    // The callable's parameter has 64 bytes.
    assert_eq!(
        [with(16, 32), with(12, 8), with(16, 4), with(16, 36)],
        ["", "payload-too-large", "attributes-too-large", "attributes-too-large"]
    );
    assert!(skipped(&shaders(&["faults/rays"])).contains("payloads"));

    let mut qualified = shaders(&["checks/rays_qualified"]);
    assert_eq!(rules(&qualified, Error), "payload-too-large");
    let mut version: Version = qualified[0].model.unwrap().version;
    version.minor = 7;
    qualified[0].model.as_mut().unwrap().version = version;
    assert_eq!(rules(&qualified, Error), "");
    qualified[0].payload_qualifiers = false;
    assert_eq!(rules(&qualified, Error), "payload-too-large");
}
