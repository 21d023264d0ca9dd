//! Names for variables that debug data does not name, from what they hold or where they go.

use super::tree::{Expression, Statement};
use crate::{
    base::{d3d::InstructionClass, words::capitalized},
    model::ir::{Data, Module, Op, Scalar, Storage, Type},
};

/// A name that is put together is no longer than this.
const LONGEST: usize = 24;

pub fn run(statements: &[Statement], module: &mut Module) {
    let mut assignments = Vec::new();
    for statement in statements {
        statement.visit(&mut |inner| {
            if let Statement::Assign(target, value) = inner {
                assignments.push((target, value))
            }
        });
    }
    counters(statements, 0, module);
    let mut name = |variable: Option<usize>, name: &dyn Fn(&Module) -> Option<String>| {
        if let Some(variable) = variable.filter(|&variable| module.variables[variable].declared.name.is_empty()) {
            module.variables[variable].declared.name = name(module).unwrap_or_default();
        }
    };
    for &(target, value) in &assignments {
        name(target.as_variable(), &|module| held(module, value));
    }
    for &(target, value) in assignments.iter().rev() {
        name(unswizzled(value).as_variable(), &|module| {
            subject(module, target)
                .filter(|_| unswizzled(target).op != Op::Index && (value.op == Op::Variable || value.lanes > 1))
        });
    }
    for &(target, value) in &assignments {
        name(target.as_variable(), &|module| changed(module, target, value));
    }
    for statement in statements {
        statement.visit(&mut |inner| {
            inner.expressions().for_each(|found| {
                found.visit(&mut |part| {
                    part.args
                        .iter()
                        .enumerate()
                        .for_each(|(at, arg)| name(arg.as_variable(), &|_| role(part, at).map(String::from)));
                })
            })
        });
    }
    for &(target, value) in &assignments {
        name(target.as_variable(), &|_| Some(plain(value, target).into()));
    }
    for variable in module.variables.iter_mut().filter(|variable| variable.declared.name.is_empty()) {
        let is_table = variable.storage == Storage::Constant;
        variable.declared.name = if is_table {
            "table"
        } else if matches!(variable.declared.ty, Type::Array(..)) {
            "values"
        } else {
            "data"
        }
        .into();
    }
    for statement in statements {
        statement.visit(&mut |inner| {
            inner.expressions().for_each(|found| found.visit(&mut |part| name_payload(module, part)))
        });
    }
}

fn name_payload(module: &mut Module, call: &Expression) {
    let name = match call.op {
        Op::TraceRay | Op::DispatchMesh | Op::HitObject_TraceRay | Op::HitObject_Invoke => "payload",
        Op::ReportHit | Op::HitObject_Attributes => "attributes",
        _ => return,
    };
    let unnamed =
        call.args.last().and_then(Expression::as_variable).filter(|&id| {
            module.variables[id].declared.name == "data" && module.variables[id].storage == Storage::Local
        });
    unnamed.into_iter().for_each(|id| module.variables[id].declared.name = name.into());
}

fn counters(statements: &[Statement], depth: usize, module: &mut Module) {
    for statement in statements {
        let counter =
            if let Statement::Loop(made) = statement { made.step.first().and_then(Statement::stepped) } else { None };
        if let Some(declared) =
            counter.map(|counter| &mut module.variables[counter].declared).filter(|declared| declared.name.is_empty())
        {
            declared.name = ["i", "j", "k"].get(depth).unwrap_or(&"n").to_string();
        }
        statement.lists().into_iter().for_each(|inner| counters(inner, depth + usize::from(counter.is_some()), module));
    }
}

fn unswizzled(value: &Expression) -> &Expression {
    value
        .args
        .first()
        .filter(|_| matches!(value.op, Op::Swizzle | Op::Negate | Op::Convert | Op::Construct))
        .map_or(value, unswizzled)
}

/// What a place is called, as a local would be: `g_AlbedoMap` gives `albedo`.
fn subject(module: &Module, value: &Expression) -> Option<String> {
    let value = unswizzled(value);
    let name = match &value.data {
        Data::Variable(id) => &module.variables[*id].declared.name,
        Data::Member(owner, position) => &module.structs[*owner].members.get(*position)?.name,
        // One of many textures is known by its index.
        _ if value.op == Op::Index => {
            let index = value.args.get(1).filter(|index| index.op == Op::Member && value.ty == Scalar::Object);
            return index.and_then(|index| subject(module, index)).or_else(|| subject(module, value.args.first()?));
        }
        _ => return None,
    };
    let strip = |name: &'_ str, start: &str| {
        name.strip_prefix(start)
            .filter(|rest| rest.starts_with(|c: char| c.is_uppercase() || start.ends_with('_')))
            .map(String::from)
    };
    let name =
        ["g_", "s_", "u_", "m_", "_", "g"].iter().find_map(|start| strip(name, start)).unwrap_or_else(|| name.clone());
    let name = ["Texture", "Tex", "Map", "Buffer", "Index"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .filter(|rest| rest.len() > 1)
        .unwrap_or(&name);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    // A made-up name ends in its register, or in its offset.
    let name = ["_t", "_s", "_u", "_b"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let name = if name.ends_with("_at") || name.ends_with("_data") { "" } else { name };
    let name = if name.chars().any(char::is_lowercase) { name.into() } else { name.to_lowercase() };
    let name: String =
        name.chars().take(1).map(|first| first.to_ascii_lowercase()).chain(name.chars().skip(1)).collect();
    (name.len() > 1 && name.len() <= LONGEST && !matches!(&*name, "field" | "at" | "data" | "arg" | "input"))
        .then_some(name)
}

/// The subjects in an expression, from the left.
fn subjects(module: &Module, value: &Expression) -> Vec<String> {
    subject(module, value)
        .map_or_else(|| value.args.iter().flat_map(|arg| subjects(module, arg)).collect(), |name| vec![name])
}

/// `cameraPosition` gives `camera`.
fn first_word(name: &str) -> &str {
    name.split(|c: char| c.is_uppercase() || c == '_').next().unwrap_or(name)
}

/// A value is called after its factor: `metallicFactor * x` gives `metallic`.
fn scaled(module: &Module, value: &Expression) -> Option<String> {
    let names = value.args.iter().filter_map(|arg| subject(module, arg));
    names
        .filter_map(|name| ["Factor", "Scale", "Tint"].iter().find_map(|end| name.strip_suffix(end).map(String::from)))
        .next()
}

/// A value that only moves another keeps its name, and one that is added up says so.
fn changed(module: &Module, target: &Expression, value: &Expression) -> Option<String> {
    let [first, second] = &value.args[..] else { return None };
    let own = |arg: &Expression| subject(module, arg).filter(|_| arg.lanes == value.lanes && arg.op != Op::Construct);
    match value.op {
        Op::Add if first == target || second == target => {
            Some(if second.integer() == Some(1) { "count" } else { "sum" }.into())
        }
        Op::Add | Op::Subtract if value.lanes > 1 => own(first)
            .xor(own(second))
            .filter(|name| ["pos", "coord", "uv", "color"].iter().any(|word| name.to_lowercase().contains(word))),
        _ => None,
    }
}

fn held(module: &Module, value: &Expression) -> Option<String> {
    let of = |position: usize| subject(module, value.args.get(position)?);
    let suffixed = |suffix: &str| {
        of(0).filter(|name| name.len() + suffix.len() <= LONGEST && !name.ends_with(suffix)).map(|name| name + suffix)
    };
    match value.op {
        _ if value.op.row().class == InstructionClass::Sampling => suffixed("Sample").or(Some("sampled".into())),
        Op::Fetch | Op::RawLoad => suffixed("Value"),
        Op::LegacyF16ToF32 | Op::Unpack => Some("unpacked".into()),
        Op::Member => subject(module, value),
        Op::Index => {
            subject(module, value).map(|name| name.strip_suffix('s').map_or(name.clone() + "Value", String::from))
        }
        Op::Dimensions => suffixed("Size").or(Some("size".into())),
        Op::Normalize => {
            let names = subjects(module, value);
            let kind = ["normal", "tangent"]
                .into_iter()
                .find(|word| names.iter().any(|name| name.to_lowercase().contains(word)));
            let towards = names
                .iter()
                .filter(|name| name.len() > first_word(name).len() && name.contains("Pos"))
                .map(|name| format!("{}Dir", first_word(name)))
                .next();
            kind.map(String::from).or(towards).or(Some("direction".into()))
        }
        Op::DerivCoarseX | Op::DerivFineX => suffixed("Dx"),
        Op::DerivCoarseY | Op::DerivFineY => suffixed("Dy"),
        Op::Reflect => Some("reflected".into()),
        Op::Multiply if value.args.first() == value.args.last() => suffixed("Sq"),
        Op::Multiply => scaled(module, value),
        Op::Min | Op::Max => held(module, value.args.first()?),
        Op::Length => suffixed("Length").or(Some("distance".into())),
        Op::Dot if value.args.first() == value.args.last() => suffixed("LengthSq").or(Some("lengthSq".into())),
        Op::Dot => {
            let [a, b] = [of(0)?, of(1)?].map(|name| first_word(&name).to_owned());
            (a != b).then(|| format!("{a}Dot{}", capitalized(&b))).filter(|name| name.len() <= LONGEST)
        }
        Op::Product if value.rows > 0 => Some("transform".into()),
        Op::Product => Some("transformed".into()),
        Op::Interlocked | Op::RawInterlocked => Some("previous".into()),
        Op::Counter => Some("slot".into()),
        Op::WaveActiveBallot | Op::WaveMatch => Some("lanes".into()),
        Op::Swizzle | Op::Saturate | Op::Clamp | Op::FAbs | Op::Convert | Op::Bitcast | Op::Resize => {
            held(module, value.args.first()?)
        }
        _ => None,
    }
}

/// What an operation calls its operand.
fn role(user: &Expression, position: usize) -> Option<&'static str> {
    let arg = user.args.get(position)?;
    Some(match (user.op, position) {
        (Op::Index | Op::Fetch | Op::Put, 1) => {
            if arg.lanes > 1 {
                "texel"
            } else {
                "index"
            }
        }
        (Op::RawLoad | Op::RawStore | Op::RawInterlocked, 1) => "address",
        (Op::Sampling, 2) => "uv",
        (Op::Lerp, 2) => "weight",
        (Op::Sin | Op::Cos, 0) if arg.lanes == 1 => "angle",
        _ => return None,
    })
}

/// A name that says only what kind of operation gave the value.
fn plain(value: &Expression, target: &Expression) -> &'static str {
    match value.op {
        _ if target.ty == Scalar::Bool => "test",
        Op::Subtract => "delta",
        Op::Divide => "ratio",
        Op::Lerp => "blend",
        Op::Saturate | Op::SmoothStep | Op::Step => "factor",
        Op::Dot => "projection",
        Op::Cross => "axis",
        Op::Sqrt => "root",
        Op::Sin => "sine",
        Op::Cos => "cosine",
        Op::Frc => "fraction",
        Op::Round_ni => "whole",
        Op::Min | Op::Max | Op::Clamp => "bounded",
        Op::Select => "choice",
        Op::BitAnd | Op::BitOr | Op::BitXor | Op::ShiftLeft | Op::ShiftRight | Op::Bitcast => "bits",
        _ if target.ty.sign().is_some() => "n",
        _ if target.lanes > 1 => "v",
        _ => "f",
    }
}
