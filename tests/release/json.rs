//! Today's JSON holds the release's. Keys may be added.
//!
//! A file of `data/` lists cases: a `command`, perhaps its standard `input`, and the `output` of the released program.
//! Together they reach every key that any fixture does. To keep them small, most of `program.instructions` are `{}`.

use std::mem::discriminant;

use serde_json::{Value, json};

use crate::program::run;

/// What the release got wrong: the end of a case's command, the path as a failure prints it, and why it was wrong. A
/// row also covers what lies under its path. One that covers nothing fails.
const CORRECTED: &[(&str, &str, &str)] = &[
    ("lib_auto_space.refl", "entries.0.bindings", CALLS_UNKNOWN),
    ("lib_auto_space.refl", "entries.1.bindings", CALLS_UNKNOWN),
    ("lib_auto_space.refl", "entries.2.bindings", CALLS_UNKNOWN),
    ("lib_auto_space.refl", "entries.3.bindings", CALLS_UNKNOWN),
    ("lib_auto_space.refl", "entries.4.bindings", CALLS_UNKNOWN),
    ("RootFlags(0x80000000)", "faults.root-unknown-value", "Direct3D 12 defines this flag."),
    ("forward_vs.cso dxil/ps_tonemap.cso", "faults.register-conflict", "One parameter serves both: `register-shared`."),
    (
        "rootsig_empty.cso dxil/rootsig_local.cso",
        "faults.several-root-signatures",
        "A global and a local one go together.",
    ),
];

const CALLS_UNKNOWN: &str = "A helper uses resources, and a reflection file has no code to say which entries call it.";

/// Lists of findings. They may grow and be reordered, and of each finding only the form is held.
const FINDINGS: &[&str] = &["diagnostics"];

/// The keys that say what a finding is. Their values are held even where only the form is.
const NAMES: &[&str] = &["schema", "rule", "kind", "path"];

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// Every value, and every list's length and order.
    Values,
    /// Keys, the types of values that were not null, and `NAMES`. A list's items may be anywhere in it.
    Form,
}

/// The path of each thing in `released` that `today` does not hold, and what became of it.
fn losses(path: &str, released: &Value, today: &Value, hold: Hold) -> Vec<(String, String)> {
    let under = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    match (released, today, hold) {
        (Value::Object(released), Value::Object(today), _) => released
            .iter()
            .flat_map(|(key, value)| match today.get(key) {
                None => vec![(under(key), "is missing".to_owned())],
                Some(now) if FINDINGS.contains(&key.as_str()) => losses(&under(key), value, now, Hold::Form),
                Some(now) if NAMES.contains(&key.as_str()) => losses(&under(key), value, now, Hold::Values),
                Some(now) => losses(&under(key), value, now, hold),
            })
            .collect(),
        (Value::Array(released), Value::Array(today), Hold::Values) if released.len() == today.len() => {
            let pairs = released.iter().zip(today).enumerate();
            pairs.flat_map(|(at, (item, now))| losses(&under(&at.to_string()), item, now, hold)).collect()
        }
        (Value::Array(released), Value::Array(today), Hold::Values) => {
            vec![(path.to_owned(), format!("had {} items, and has {}", released.len(), today.len()))]
        }
        (Value::Array(released), Value::Array(today), Hold::Form) => released
            .iter()
            .enumerate()
            .flat_map(|(at, item)| {
                let name = NAMES.iter().find_map(|key| Some((key, item[key].as_str()?)));
                let path = under(&name.map_or(at.to_string(), |name| name.1.to_owned()));
                let namesakes = today.iter().filter(|now| name.is_none_or(|(key, name)| now[key] == name));
                let closest = namesakes.map(|now| losses(&path, item, now, hold)).min_by_key(Vec::len);
                closest.unwrap_or_else(|| vec![(path, "is missing".to_owned())])
            })
            .collect(),
        (_, _, Hold::Form) if released.is_null() || discriminant(released) == discriminant(today) => Vec::new(),
        _ if released == today => Vec::new(),
        _ => vec![(path.to_owned(), format!("was {released}, and is {today}"))],
    }
}

/// Runs every case of a file of `data/`.
fn assert_held(cases: &str, hold: Hold) {
    let cases: Vec<Value> = serde_json::from_str(cases).unwrap();
    let mut failures = Vec::new();
    for case in &cases {
        let (command, input) = (case["command"].as_str().unwrap(), case["input"].as_str().unwrap_or_default());
        let output = run(command.split(' '), input.as_bytes());
        let values = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let mut values: Vec<Value> = values.collect::<Result<_, _>>().expect(command);
        assert!(!values.is_empty(), "dxlens {command}: {}", String::from_utf8_lossy(&output.stderr));
        let today = if case["output"].is_array() { Value::Array(values) } else { values.remove(0) };

        let title = format!("{command} {input}").trim_end().to_owned();
        let mut lost = losses("", &case["output"], &today, hold);
        for (_, path, _) in CORRECTED.iter().filter(|row| title.ends_with(row.0)) {
            let count = lost.len();
            lost.retain(|loss| !format!("{}.", loss.0).starts_with(&format!("{path}.")));
            if lost.len() == count {
                failures.push(format!("{title}: {path} is listed as corrected, but is as released"));
            }
        }
        failures.extend(lost.iter().map(|(path, what)| format!("{title}: {path} {what}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn inspect_keeps_its_values() {
    assert_held(include_str!("data/inspect.json"), Hold::Values);
}

#[test]
fn scan_keeps_its_values() {
    assert_held(include_str!("data/scan.json"), Hold::Values);
}

#[test]
fn check_keeps_its_form_and_its_rules() {
    assert_held(include_str!("data/check.json"), Hold::Form);
}

#[test]
fn diff_keeps_its_form_and_its_paths() {
    assert_held(include_str!("data/diff.json"), Hold::Form);
}

#[test]
fn only_additions_and_new_words_pass() {
    let lost = |released: &Value, today: Value, hold| {
        Vec::from_iter(losses("", released, &today, hold).into_iter().map(|loss| loss.0))
    };
    let report = json!({ "a": [{ "b": 1 }], "c": null });
    assert!(lost(&report, json!({ "a": [{ "b": 1, "new": 2 }], "c": null }), Hold::Values).is_empty());
    assert_eq!(lost(&report, json!({ "a": [{ "b": 2 }] }), Hold::Values), ["a.0.b", "c"]);
    assert_eq!(lost(&report, json!({ "a": [{ "b": 1 }, {}], "c": 0 }), Hold::Values), ["a", "c"]);

    let check = json!([{ "rule": "x", "message": "old" }]);
    assert!(lost(&check, json!([{ "rule": "y" }, { "rule": "x", "message": "new" }]), Hold::Form).is_empty());
    assert_eq!(lost(&check, json!([{ "rule": "y", "message": "old" }]), Hold::Form), ["x"]);
    assert_eq!(lost(&check, json!([{ "rule": "x", "message": 1 }]), Hold::Form), ["x.message"]);
}
