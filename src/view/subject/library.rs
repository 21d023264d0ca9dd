//! A library's functions and subobjects.

use crate::{
    base::{d3d::ShaderKind, words::capitalized},
    format::container::{Subobject, SubobjectValue},
    model::{Entry, Function, Shader},
    view::shape::{Style, Table, TableRow},
};

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn symbol(entry: &Entry) -> &str {
    entry.mangled_name.as_deref().or(entry.name.as_deref()).unwrap_or_default()
}

pub fn functions(shader: &Shader) -> Table {
    let mut entries: Vec<_> = shader.entries.iter().collect();
    entries.sort_by_cached_key(|entry| symbol(entry));
    let row = |function: &Function| {
        // An entry also has what the functions that it calls use and need.
        let found = entries.binary_search_by_key(&function.mangled_name.as_str(), |entry| symbol(entry));
        let entry = found.ok().and_then(|position| entries.get(position));
        let used = entry.and_then(|entry| entry.bindings.as_ref()).unwrap_or(&function.bindings);
        let kind = match function.kind {
            ShaderKind::LIBRARY if function.stages.len() < 15 => format!("Function, for {}", list(&function.stages)),
            ShaderKind::LIBRARY => "Function".into(),
            stage => capitalized(&stage.to_string()),
        };
        let bindings = used.iter().filter_map(|&position| shader.bindings.get(position));
        let cells = vec![
            function.name.clone(),
            kind,
            entry.and_then(|entry| entry.least_model).unwrap_or(function.least_model).to_string(),
            list(bindings.map(|binding| binding.label())),
            list(&function.dependencies),
            list(entry.and_then(|entry| entry.features).unwrap_or(function.features).names()),
        ];
        TableRow { target: None, cells }
    };
    let columns = [
        ("Name", Style::Code),
        ("Kind", Style::Text),
        ("Least SM", Style::Code),
        ("Uses", Style::Code),
        ("Imports", Style::Code),
        ("Needs", Style::Text),
    ];
    Table::new("Functions", &columns, shader.functions.iter().map(row).collect())
}

fn contents(value: &SubobjectValue) -> String {
    match value {
        SubobjectValue::Config { flags } => format!("flags: {flags}"),
        SubobjectValue::RootSignature { size, .. } => format!("{size} bytes"),
        SubobjectValue::Association { subobject, exports } if exports.is_empty() => {
            format!("{subobject} is the default")
        }
        SubobjectValue::Association { subobject, exports } => format!("{subobject} for {}", list(exports)),
        SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
            format!("payload ≤ {max_payload_size} bytes, attributes ≤ {max_attribute_size} bytes")
        }
        SubobjectValue::PipelineConfig { max_recursion_depth, flags } => {
            let flags = flags.map(|flags| format!(", flags: {flags}")).unwrap_or_default();
            format!("recursion depth ≤ {max_recursion_depth}{flags}")
        }
        SubobjectValue::HitGroup { geometry, any_hit, closest_hit, intersection } => {
            let shaders = [("intersection", intersection), ("any hit", any_hit), ("closest hit", closest_hit)];
            format!(
                "{geometry}: {}",
                list(shaders.iter().filter_map(|(role, name)| Some(format!("{role} {}", name.as_ref()?))))
            )
        }
        SubobjectValue::Unknown { words } => list(words),
    }
}

pub fn subobjects(shader: &Shader) -> Table {
    let row = |found: &Subobject| TableRow {
        target: None,
        cells: vec![found.name.clone(), found.kind.to_string(), contents(&found.value)],
    };
    let columns = [("Name", Style::Code), ("Kind", Style::Code), ("Holds", Style::Text)];
    Table::new("Subobjects", &columns, shader.subobjects.iter().map(row).collect())
}
