//! Findings as SARIF 2.1.0, which code scanning shows beside the code.

use std::collections::BTreeSet;

use dxlens::{analysis::Finding, view::compose::gate};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn uri(path: &str) -> String {
    let (is_absolute, path) = (std::path::Path::new(path).is_absolute(), path.replace('\\', "/"));
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), IN_PATHS).to_string();
    if is_absolute { format!("file:///{}", encoded.trim_start_matches('/').replacen("%3A", ":", 1)) } else { encoded }
}

/// SARIF reads brackets as links, and braces as placeholders.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}") })
}

/// A finding with no place of its own lies in the file that `otherwise` gives. `skipped` says what was not checked.
pub fn log(findings: &[Finding], skipped: &[String], otherwise: &dyn Fn(&Finding) -> String) -> Value {
    let result = |own: &Finding| {
        let place = match &own.location {
            Some(at) => {
                json!({ "artifactLocation": { "uri": uri(&at.file) }, "region": { "startLine": at.line.max(1), "startColumn": at.column.max(1) } })
            }
            None => json!({ "artifactLocation": { "uri": uri(&otherwise(own)) }, "region": { "startLine": 1 } }),
        };
        json!({
            "ruleId": own.rule,
            "level": own.severity.name(),
            "message": message(format!("{}. {}", gate::headline(own), own.fix).trim_end()),
            "locations": [{ "physicalLocation": place }],
            "properties": { "within": own.within },
        })
    };
    let rules = BTreeSet::from_iter(findings.iter().map(|own| own.rule)).into_iter().map(|id| json!({ "id": id }));
    let notes = skipped.iter().map(|text| json!({ "level": "note", "message": message(text) }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "dxlens", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": Vec::from_iter(notes) }],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    })
}
