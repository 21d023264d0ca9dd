//! Changes in what the code takes the descriptors of a heap for. No binding declares that.

use std::collections::{BTreeMap, BTreeSet};

use super::{Diff, Impact};
use crate::model::program::Program;

/// One access to a heap.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Access {
    sampler: bool,
    index: Option<u32>,
    #[serde(rename = "type")]
    type_name: String,
    /// Whether it has fields, of which only the size is known.
    buffer: bool,
}

pub(super) fn accesses(program: &Program) -> Vec<Access> {
    let each = program.heap_accesses.iter().map(|access| {
        let name = access.type_name.as_deref().unwrap_or("unknown");
        let size = access.constant_bytes.map(|size| format!("<size={size}>")).unwrap_or_default();
        let buffer = access.constant_bytes.is_some() || name.contains("StructuredBuffer");
        Access { sampler: access.sampler, index: access.index, type_name: format!("{name}{size}"), buffer }
    });
    each.collect()
}

pub(super) fn compare(diff: &mut Diff, lists: [&[Access]; 2], is_same_code: bool) {
    let mut slots = BTreeMap::<_, [Vec<String>; 2]>::new();
    for (side, list) in lists.into_iter().enumerate() {
        for access in list {
            let sides = slots.entry((access.sampler, access.index)).or_default();
            sides.get_mut(side).into_iter().for_each(|types| types.push(access.type_name.clone()));
        }
    }
    for ((is_sampler, index), mut sides) in slots {
        sides.iter_mut().for_each(|types| types.sort_unstable());
        let [before, after] = &sides;
        let sets = [before, after].map(|types| types.iter().map(String::as_str).collect::<BTreeSet<_>>());
        let [had, has] = &sets;
        // With as many accesses as before, one of them has taken the type of another.
        let is_retyped = before.len() == after.len() && before != after;
        let breaks = is_retyped || !has.is_subset(had);
        let texts = if is_retyped && had == has {
            sides.each_ref().map(|types| types.join(", "))
        } else {
            sets.map(|set| Vec::from_iter(set).join(", "))
        };
        let heap = if is_sampler { "samplerHeap" } else { "resourceHeap" };
        let path = format!("{heap}.{}", index.map_or("dynamic".into(), |index| index.to_string()));
        diff.maybe(path, Impact::breaking_if(breaks), texts.map(|text| Some(text).filter(|text| !text.is_empty())));
    }
    if !is_same_code && lists.iter().all(|list| list.iter().any(|own| own.buffer)) {
        diff.skip("the fields of buffers from the heap", "The code gives only their sizes.".into());
    }
}
