//! Lists of tags and values, kept whole whether or not a tag is known.

use super::{Node, node::ITEM_COST};
use crate::{
    base::{
        Result,
        d3d::{Property, PropertyValue},
        limits, words,
    },
    format::bitcode::{Constant, Type, ValueKind},
};

/// Reads a tag list, and shows each tag to `typed`. A tag's number is its position in `names`.
pub(super) fn read_tags<'m>(
    list: Node<'m>,
    names: &[&'static str],
    typed: &mut dyn FnMut(u32, Node<'m>, &'static str) -> Result<()>,
) -> Result<Vec<Property>> {
    let mut properties = Vec::new();
    for pair in list.tagged("a tag")? {
        let (tag, node) = pair?;
        let name = names.get(tag as usize).copied();
        if let Some(name) = name {
            typed(tag, node, name)?;
        }
        properties.push(Property { tag, name, value: value(node, 0)? });
    }
    Ok(properties)
}

fn value(node: Node<'_>, depth: u32) -> Result<PropertyValue> {
    const WHAT: &str = "a property";
    let module = node.tree.module;
    if node.is_tuple() {
        let depth = limits::deeper(depth)?;
        return node.items(WHAT)?.map(|item| value(item, depth)).collect::<Result<_>>().map(PropertyValue::List);
    }
    if node.is_string() {
        return Ok(PropertyValue::Text(node.string(WHAT)?.into()));
    }
    let Some(constant) = node.value() else { return Ok(PropertyValue::Null) };
    Ok(match (constant.integer(module), module.ty(constant.ty), constant.kind) {
        (Some(_), Some(Type::Integer(1)), _) => PropertyValue::Number(node.u32(WHAT)?.into()),
        (Some(integer), Some(Type::Integer(..=32)), _) => PropertyValue::Number(integer as f64),
        (Some(integer), ..) => PropertyValue::Text(format!("{integer:#x}")),
        (.., ValueKind::Constant(Constant::Data(run))) => {
            let numbers = module.numbers(run);
            node.tree.budget.spend(numbers.len().saturating_mul(ITEM_COST))?;
            PropertyValue::List(numbers.iter().map(|&number| PropertyValue::Number(number as f64)).collect())
        }
        _ => match constant.float(module) {
            Some(float) if float.is_finite() => PropertyValue::Number(float),
            Some(float) => PropertyValue::Text(words::float(float as f32)),
            None => node.symbol()?.map_or(PropertyValue::Null, PropertyValue::Text),
        },
    })
}
