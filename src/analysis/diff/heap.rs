//! Changes in what the code takes the descriptors of a heap for. No binding declares that.

use std::collections::{BTreeMap, BTreeSet};

use super::{Diff, Impact};
use crate::model::program::Program;

pub(super) fn compare(diff: &mut Diff, programs @ [a, b]: [&Program; 2]) {
    let mut slots = BTreeMap::<_, [Vec<String>; 2]>::new();
    for (side, program) in programs.into_iter().enumerate() {
        for access in &program.heap_accesses {
            let name = access.type_name.as_deref().unwrap_or("unknown");
            let size = access.constant_bytes.map(|size| format!("<size={size}>")).unwrap_or_default();
            let sides = slots.entry((access.sampler, access.index)).or_default();
            sides.get_mut(side).into_iter().for_each(|types| types.push(format!("{name}{size}")));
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
    let has_buffers = |program: &&Program| {
        let is_structured = |name: &str| name.contains("StructuredBuffer");
        let mut accesses = program.heap_accesses.iter();
        accesses.any(|found| found.constant_bytes.is_some() || found.type_name.as_deref().is_some_and(is_structured))
    };
    if a.fingerprint != b.fingerprint && programs.iter().all(has_buffers) {
        diff.skip("the fields of buffers from the heap", "The code gives only their sizes.".into());
    }
}
