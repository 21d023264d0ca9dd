//! Where a report says that things lie. The tests share this file, to check the sample.

use serde_json::Value;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn words(object: &Value, keys: &str) -> String {
    Vec::from_iter(keys.split(' ').map(|key| object[key].to_string().replace('"', ""))).join(" ")
}

fn add_fields(lines: &mut Vec<String>, path: &str, holder: &Value) {
    for field in items(&holder["fields"]).filter(|field| field["size"] != 0) {
        let path = format!("{path}.{}", words(field, "name"));
        lines.push(format!("{path} {}", words(field, "offset size stride")));
        lines.extend(items(&field["bitFields"]).map(|bits| format!("{path}:{}", words(bits, "name bit width"))));
        add_fields(lines, &path, field);
    }
}

/// A line for each element, each buffer and each field.
pub fn lines(report: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for signature in ["inputs", "outputs", "patchConstants", "primitives"] {
        for element in items(&report["entries"][0][signature]) {
            let place = words(element, "semantic indices stream register column columns systemValue componentType");
            // FXC stores the mode only of what a pixel shader reads.
            let mode = if report["format"] == "dxil" { "interpolation" } else { "minPrecision" };
            lines.push(format!("{signature} {place} {}", words(element, mode)));
        }
    }
    let mut buffers = Vec::from_iter(items(&report["buffers"]));
    buffers.sort_by_key(|buffer| buffer["name"].as_str());
    for buffer in buffers {
        lines.push(words(buffer, "name kind size"));
        add_fields(&mut lines, &words(buffer, "name"), buffer);
    }
    lines
}
