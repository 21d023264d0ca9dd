//! What a program that loads a shader depends on, taken from the JSON report.

use std::collections::BTreeMap;

use serde_json::Value;

const SIGNATURES: [&str; 4] = ["inputs", "outputs", "patchConstants", "primitives"];
const ELEMENT: &str =
    "semantic indices stream register column rows columns systemValue componentType minPrecision interpolation";
const STATE: &str = "stage threadGroup geometry hull domain mesh waveSize payloadSize attributeSize node";
const BINDING: &str = "count kind elementType stride sampleCount samplerKind feedback counter globallyCoherent \
    reorderCoherent rasterizerOrdered";

/// Each fact, under a path that says what it is about.
type Facts = BTreeMap<String, Value>;

/// The first fact on which two reports disagree.
pub fn difference(original: &Value, again: &Value) -> Option<String> {
    // A stripped shader has no names or fields, so any will do.
    let has_name = |binding: &Value| binding["name"].as_str().is_some_and(|name| !name.is_empty());
    let is_named = items(&original["bindings"]).all(has_name);
    // No HLSL gives an entry a name that is no identifier.
    let is_word = |entry: &Value| text(&entry["name"]).chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let keeps_entries = original["entries"][1].is_object() || items(&original["entries"]).all(is_word);
    let [before, after] = [original, again].map(|report| facts(report, is_named, keeps_entries));
    // Direct3D 9 gives constants without a name one, and `ps_1_x` does not say how many coordinates it takes.
    let is_excused = |path: &str| {
        original["format"] == "d3d9"
            && path.starts_with("buffer")
            && (path.ends_with("size") || !before.contains_key(path))
            || text(&original["profile"]).starts_with("ps_1") && path.contains("inputs") && path.ends_with("columns")
    };
    let path =
        before.keys().chain(after.keys()).find(|path| before.get(*path) != after.get(*path) && !is_excused(path))?;
    let [was, is] = [&before, &after].map(|facts| facts.get(path).map_or("absent".into(), Value::to_string));
    Some(format!("{path} was {was}, and is {is}"))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn facts(report: &Value, is_named: bool, keeps_entries: bool) -> Facts {
    let mut facts = Facts::new();
    // FXC builds `ps_1_x` as `ps_2_0`, and stores an entry's name only with debug data.
    let is_dxil = report["format"] == "dxil";
    add(&mut facts, "shader", report, if report["format"] == "d3d9" { "format" } else { "profile rootSignature" });
    for (at, entry) in items(&report["entries"]).enumerate() {
        let path = format!("entry {}", if is_dxil && keeps_entries { text(&entry["name"]) } else { at.to_string() });
        add(&mut facts, &path, entry, STATE);
        for signature in SIGNATURES {
            for (at, element) in items(&entry[signature]).enumerate() {
                add(&mut facts, &format!("{path}.{signature}[{at}]"), element, ELEMENT);
            }
        }
    }
    // A library may leave its registers open, so there the name tells bindings apart.
    let place = |binding: &Value| {
        let name = if is_named && is_dxil { text(&binding["name"]) } else { String::new() };
        format!("{} {} space {} {name}", text(&binding["class"]), binding["register"], binding["space"])
    };
    items(&report["bindings"]).for_each(|binding| add(&mut facts, &place(binding), binding, BINDING));
    for buffer in items(&report["buffers"]).filter(|_| is_named) {
        let binding = buffer["binding"].as_u64().filter(|_| !is_dxil).map(|at| place(&report["bindings"][at as usize]));
        let path = format!("buffer {}", binding.unwrap_or_else(|| text(&buffer["name"])));
        add(&mut facts, &path, buffer, "size");
        add_fields(&mut facts, &path, buffer);
    }
    for named in items(&report["subobjects"]).chain(items(&report["libraryRootSignatures"])) {
        add_all(&mut facts, &format!("subobject {}", text(&named["name"])), named);
    }
    // Where a subobject's root signature lies in the file is no part of it.
    facts.retain(|path, _| !(path.starts_with("subobject ") && path.ends_with(".value.offset")));
    facts
}

fn add(facts: &mut Facts, path: &str, object: &Value, keys: &str) {
    keys.split(' ').for_each(|key| add_all(facts, &format!("{path}.{key}"), &object[key]));
}

fn add_all(facts: &mut Facts, path: &str, value: &Value) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, it)| add_all(facts, &format!("{path}.{key}"), it)),
        Value::Array(list) if list.iter().any(Value::is_object) => {
            list.iter().enumerate().for_each(|(at, it)| add_all(facts, &format!("{path}[{at}]"), it));
        }
        _ => drop(facts.insert(path.into(), value.clone())),
    }
}

fn add_fields(facts: &mut Facts, path: &str, holder: &Value) {
    for field in items(&holder["fields"]).filter(|field| field["size"] != 0) {
        let path = format!("{path}.fields[{}]", field["offset"]);
        add(facts, &path, field, "offset size shape dimensions stride");
        add_fields(facts, &path, field);
    }
}
