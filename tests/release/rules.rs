//! The two rule names that no pair of fixtures reaches. `data/check.json` holds the other 39.

use dxlens::{analysis::check, d3d::SystemValue, open};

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
