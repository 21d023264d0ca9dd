//! The rule names that `data/check.json` does not hold: no pair of fixtures reaches them, or its case was corrected.

use dxlens::{ShaderFile, analysis::check, d3d::SystemValue, open};

#[test]
fn the_warnings_about_an_output_keep_their_names() {
    let mut vertex = open(include_bytes!("../fixtures/pipelines/link_ok/vs.cso")).unwrap();
    let pixel = open(include_bytes!("../fixtures/pipelines/link_ok/ps.cso")).unwrap();
    for output in vertex.entries[0].outputs.iter_mut().filter(|output| output.system_value == SystemValue::NONE) {
        output.used_mask = Some(0);
        output.system_value = SystemValue::CLIP_DISTANCE;
    }
    let faults = check(&[&vertex, &pixel]).faults;
    for rule in ["never-written", "system-value-mismatch"] {
        assert!(faults.iter().any(|fault| fault.rule == rule), "{rule}: {faults:#?}");
    }
}

#[test]
fn the_rules_of_corrected_cases_keep_their_names() {
    let root = |text: &str| ShaderFile::pick(&text.as_bytes(), None).unwrap().shader().clone();
    let mut stages = [
        open(include_bytes!("../fixtures/dxil/forward_vs.cso")).unwrap(),
        open(include_bytes!("../fixtures/dxil/ps_tonemap.cso")).unwrap(),
    ];
    stages.iter_mut().for_each(|stage| stage.root_signature = None);
    for (rule, shaders) in [
        ("root-unknown-value", &[root("RootFlags(0x40000000)")][..]),
        ("several-root-signatures", &[root("CBV(b0)"), root("CBV(b1)")]),
        ("register-conflict", &stages),
    ] {
        let faults = check(&Vec::from_iter(shaders)).faults;
        assert!(faults.iter().any(|fault| fault.rule == rule), "{rule}: {faults:#?}");
    }
}
