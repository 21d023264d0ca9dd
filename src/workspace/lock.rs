//! The lock file: the interfaces of a build, as TOML to commit and review.
//!
//! Shaders with one interface share a table. Each buffer and each root signature is written once and named elsewhere,
//! so that one edit is one change to the file.

use std::{collections::HashMap, fmt::Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use toml::{Table, Value};

use crate::{
    analysis::{Built, Interface, ShaderSet},
    base::{
        Error, Lines, Result,
        limits::{self, Budget},
    },
    format::root_signature::{RootSignature, RootSignatureVersion},
};

const VERSION_KEY: &str = "dxlens-lock";
const VERSION: i64 = 1;
/// The keys whose values are written once, each in the table of that name.
const SHARED: [&str; 2] = ["buffer", "rootSignature"];

fn malformed(error: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the lock file cannot be read: {error}"))
}

/// Whether a text is meant as a lock file.
pub fn is_lock(text: &str) -> bool {
    text.lines().take(64).any(|line| line.starts_with(VERSION_KEY))
}

/// Calls `change` on the value of each shared key.
fn each_shared(value: &mut Value, change: &mut dyn FnMut(&'static str, &mut Value) -> Result<()>) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_shared(item, change)),
        Value::Table(table) => table.iter_mut().try_for_each(|(key, own)| {
            match SHARED.into_iter().find(|shared| *shared == key.as_str()) {
                Some(shared) if !own.is_bool() => change(shared, own),
                _ => each_shared(own, change),
            }
        }),
        _ => Ok(()),
    }
}

/// Drops what is false or empty, and says whether the value itself is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.iter_mut().map(prune).count() > 0,
        Value::Table(table) => {
            table.retain(|_, own| prune(own));
            !table.is_empty()
        }
        _ => value.as_bool() != Some(false),
    }
}

/// A root signature's bytes, from its table.
fn root_bytes(table: &Value) -> Result<Value> {
    let Some(lines) = table.get("text").and_then(Value::as_array) else {
        return table.get("bytes").cloned().ok_or_else(|| malformed("a root signature has no text"));
    };
    let version = table.get("version").cloned().ok_or_else(|| malformed("a root signature has no version"))?;
    let mut root = RootSignature::parse(&Vec::from_iter(lines.iter().filter_map(Value::as_str)).join("\n"), None)?;
    root.convert(version.try_into::<RootSignatureVersion>().map_err(malformed)?);
    Ok(BASE64_STANDARD.encode(root.to_bytes()).into())
}

/// A root signature's table: its text, or its bytes where no text gives them.
fn root_table(bytes: &Value) -> Value {
    let as_text = || {
        let root = RootSignature::from_bytes(&BASE64_STANDARD.decode(bytes.as_str()?).ok()?).ok()?;
        let text = Vec::from_iter(root.to_string().lines().map(String::from));
        Some(Value::Table(Table::from_iter([
            ("version".into(), Value::try_from(root.version).ok()?),
            ("text".into(), text.into()),
        ])))
    };
    let exact = as_text().filter(|table| root_bytes(table).as_ref() == Ok(bytes));
    exact.unwrap_or_else(|| Table::from_iter([("bytes".into(), bytes.clone())]).into())
}

/// Writes a value with each table or name of a list on a line of its own.
fn write_value(out: &mut String, value: &Value, depth: usize) {
    match value {
        Value::Array(items) if items.iter().any(Value::is_table) || depth == 0 && items.iter().all(Value::is_str) => {
            *out += "[\n";
            for item in items {
                *out += &"  ".repeat(depth + 1);
                write_value(out, item, depth + 1);
                *out += ",\n";
            }
            out.extend([&"  ".repeat(depth), "]"]);
        }
        Value::Table(table) => {
            for (at, (key, own)) in table.iter().enumerate() {
                out.extend([if at == 0 { "{ " } else { ", " }, key, " = "]);
                write_value(out, own, depth.max(1));
            }
            *out += if table.is_empty() { "{}" } else { " }" };
        }
        // JSON's escapes are TOML's, and keep a name on one line.
        Value::String(text) => *out += &serde_json::Value::from(&**text).to_string().replace('\u{7f}', "\\u007f"),
        _ => drop(write!(out, "{value}")),
    }
}

fn write_table(out: &mut String, heading: &str, value: &Value) {
    out.extend(["\n", heading, "\n"]);
    for (key, own) in value.as_table().into_iter().flatten() {
        out.extend([key, " = "]);
        write_value(out, own, 0);
        out.push('\n');
    }
}

/// The text of a build's lock. It fails if a shader cannot be read.
pub fn write(set: &ShaderSet) -> Result<String> {
    let (mut groups, mut positions) = (Vec::<(&str, Vec<&str>)>::new(), HashMap::new());
    for (path, built) in set.shaders() {
        let json = built.json().map_err(|why| Error::malformed(format!("{path}: {why}")))?;
        let at = *positions.entry(json).or_insert(groups.len());
        groups.extend((at == groups.len()).then(|| (json, Vec::new())));
        groups.get_mut(at).into_iter().for_each(|group| group.1.push(path));
    }
    let (mut interfaces, mut shared) = (String::new(), Vec::new());
    let (mut names, mut counts) = (HashMap::<String, String>::new(), HashMap::<String, usize>::new());
    for (json, paths) in groups {
        let interface: Interface = serde_json::from_str(json).map_err(malformed)?;
        let mut value = Value::try_from(interface).map_err(malformed)?;
        prune(&mut value);
        each_shared(&mut value, &mut |key, own| {
            let name = names.entry(own.to_string()).or_insert_with(|| {
                let stem = own.get("name").and_then(Value::as_str).unwrap_or("root").replace('#', "_");
                let count = counts.entry(format!("{key} {stem}")).and_modify(|count| *count += 1).or_insert(1);
                let name = if *count == 1 { stem } else { format!("{stem}#{count}") };
                shared.push((key, name.clone(), if own.is_str() { root_table(own) } else { own.clone() }));
                name
            });
            *own = name.clone().into();
            Ok(())
        })?;
        let table = [("shaders".into(), paths.into())].into_iter().chain(value.as_table().cloned().unwrap_or_default());
        write_table(&mut interfaces, "[[interface]]", &Table::from_iter(table).into());
    }
    let mut out = format!(
        "# The interfaces of compiled shaders. `dxlens lock` writes it, and `dxlens diff` compares a build with it.\n{VERSION_KEY} = {VERSION}\n"
    );
    shared.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    for (key, name, value) in shared {
        let mut heading = format!("[{key}.");
        write_value(&mut heading, &name.into(), 0);
        write_table(&mut out, &(heading + "]"), &value);
    }
    Ok(out + &interfaces)
}

/// The build that a lock's text stands for.
pub fn read(text: &str) -> Result<ShaderSet> {
    limits::TEXT_BYTES.check(text.len() as u64)?;
    let mut file: Table = text.parse().map_err(|error: toml::de::Error| {
        malformed(format_args!(
            "line {}: {}",
            Lines::new(text).span(&error.span().unwrap_or_default()).line,
            error.message()
        ))
    })?;
    match file.remove(VERSION_KEY).and_then(|own| own.as_integer()) {
        Some(VERSION) => {}
        Some(other) => {
            return Err(Error::foreign(format!(
                "this lock file has version {other}, and this dxlens reads {VERSION}. Update dxlens"
            )));
        }
        None => return Err(malformed("it has no version")),
    }
    let Some(Value::Array(interfaces)) = file.remove("interface") else { return Err(malformed("it has no interface")) };
    let (mut set, mut known, budget) = (ShaderSet::default(), HashMap::new(), Budget::for_input(text.len()));
    for mut value in interfaces {
        let paths = value
            .as_table_mut()
            .and_then(|own| own.remove("shaders"))
            .ok_or_else(|| malformed("an interface has no shaders"))?;
        each_shared(&mut value, &mut |key, own| {
            let name = own.as_str().unwrap_or_default().to_owned();
            let found = file
                .get(key)
                .and_then(|all| all.get(&name))
                .ok_or_else(|| malformed(format_args!("it has no {key} {name:.80}")))?;
            let made =
                || Ok((if key == "buffer" { found.clone() } else { root_bytes(found)? }, found.to_string().len()));
            let (value, size) = known.entry((key, name)).or_insert_with(made).as_ref().map_err(Error::clone)?;
            budget.spend(*size).map(|()| *own = value.clone())
        })?;
        let built =
            Built::of_interface(&value.try_into().map_err(|error: toml::de::Error| malformed(error.message()))?)?;
        for path in paths.try_into::<Vec<String>>().map_err(|error| malformed(error.message()))? {
            if !set.insert(path.clone(), built.clone()) {
                return Err(malformed(format_args!("it has {path:.200} twice")));
            }
        }
    }
    Ok(set)
}
