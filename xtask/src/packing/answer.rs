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
        add_fields(lines, &path, field);
    }
}

/// A line for each row of an element, each buffer and each field.
pub fn lines(report: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for signature in ["inputs", "outputs", "patchConstants", "primitives"] {
        for element in items(&report["entries"][0][signature]) {
            // FXC stores the mode only of what a pixel shader reads.
            let mode = if report["format"] == "dxil" { "interpolation" } else { "minPrecision" };
            let rest = words(element, &format!("column columns stream systemValue componentType {mode}"));
            // It lists rows, and its code shows only some of them to be an array.
            for (index, row) in items(&element["indices"]).zip(0..) {
                let register = element["register"].as_u64().map_or("none".into(), |first| (first + row).to_string());
                lines.push(format!("{signature} {}{index} {register} {rest}", words(element, "semantic")));
            }
        }
    }
    lines.sort();
    let mut buffers = Vec::from_iter(items(&report["buffers"]));
    buffers.sort_by_key(|buffer| buffer["name"].as_str());
    for buffer in buffers {
        lines.push(words(buffer, "name kind size"));
        add_fields(&mut lines, &words(buffer, "name"), buffer);
    }
    lines
}
