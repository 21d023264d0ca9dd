//! The crate's features.

use std::process::Command;

use serde_json::{Value, json};

#[test]
fn the_features_keep_their_names() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "dxlens").unwrap();
    let features = package["features"].as_object().unwrap();
    assert!(features.contains_key("cli") && features.contains_key("typescript"), "{features:?}");
    assert!(features["default"].as_array().unwrap().contains(&json!("cli")), "{features:?}");
}
