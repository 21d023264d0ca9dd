//! A library's entries against its global and local root signatures.

use super::{
    Check,
    coverage::{User, serving_slot},
};
use crate::{
    base::fault::rules,
    format::{
        container::SubobjectValue,
        root_signature::{RootFlags, RootSignature},
    },
    model::{Entry, NamedRootSignature, Shader},
};

rules! {
    SHARED = Error 0 "local-overlaps-global" "Give the local root signature a register space of its own.";
}

/// How strongly a subobject is tied to an entry: 3 by name, 2 as the stated default, 1 by being tied to nothing.
fn tie(shader: &Shader, subobject: &str, entry: &Entry) -> u32 {
    let is_entry = |name: &String| [&entry.name, &entry.mangled_name].iter().any(|own| own.as_ref() == Some(name));
    let is_its_group = |name: &String| {
        shader.subobjects.iter().filter(|group| group.name == *name).any(|group| {
            matches!(&group.value, SubobjectValue::HitGroup { any_hit, closest_hit, intersection, .. }
                if [any_hit, closest_hit, intersection].into_iter().flatten().any(is_entry))
        })
    };
    let ties = shader.subobjects.iter().filter_map(|found| match &found.value {
        SubobjectValue::Association { subobject: name, exports } if name == subobject => {
            Some(match exports.as_slice() {
                [] => 2,
                names if names.iter().any(|name| is_entry(name) || is_its_group(name)) => 3,
                _ => 0,
            })
        }
        _ => None,
    });
    ties.max().unwrap_or(1)
}

/// The global and the local root signature that apply to an entry, where the file has them.
pub(crate) fn root_signatures_of<'a>(shader: &'a Shader, entry: &'a Entry) -> [Option<&'a RootSignature>; 2] {
    let strongest = |local: bool| {
        let candidates = shader.library_root_signatures.iter().filter(|found| found.local == local);
        let tied =
            candidates.map(|found: &'a NamedRootSignature| (tie(shader, &found.name, entry), &found.root_signature));
        tied.filter(|found| found.0 > 0).rev().max_by_key(|found| found.0).map(|found| found.1)
    };
    [entry.root_signature.as_ref().or(shader.root_signature.as_ref()).or_else(|| strongest(false)), strongest(true)]
}

/// `given` takes the place of the library's own global root signature.
pub(super) fn check(check: &mut Check, position: usize, shader: &Shader, given: Option<&RootSignature>) {
    let named = shader.library_root_signatures.iter().map(|found| (found.name.as_str(), &found.root_signature));
    let own = shader.entries.iter().filter_map(|entry| Some((entry.name.as_deref()?, entry.root_signature.as_ref()?)));
    for (name, root) in named.chain(own) {
        check.faults.extend(root.validate().into_iter().map(|mut fault| {
            (fault.message, fault.subjects) = (format!("in {name}, {}", fault.message), Vec::new());
            fault
        }));
    }
    let (given_local, given_global) =
        given.iter().partition::<Vec<&RootSignature>, _>(|root| root.flags.contains(RootFlags::LOCAL));
    let mut unchecked = Vec::new();
    for entry in &shader.entries {
        let name = entry.name.clone().unwrap_or_default();
        let [global, local] = root_signatures_of(shader, entry);
        let (global, local) = (given_global.first().copied().or(global), given_local.first().copied().or(local));
        let roots: Vec<_> = [global, local].into_iter().flatten().map(|root| (root, root.slots())).collect();
        let user = User { name: format!("the {} shader {name}", entry.stage), stage: entry.stage, position, shader };
        let mut is_whole = entry.bindings.is_some();
        for &index in entry.bindings.iter().flatten() {
            let Some(binding) = shader.bindings.get(index) else { continue };
            let serving = roots.iter().filter(|(_, slots)| serving_slot(slots, binding, entry.stage).is_some()).count();
            // The application may yet supply a global root signature, or assign the register.
            if binding.register.is_none() || (global.is_none() && serving == 0) {
                is_whole = false;
                continue;
            }
            user.check_binding(check, &roots, index);
            if serving > 1 {
                check.add(
                    SHARED,
                    format!("{} gets {} from both its global and its local root signature", user.name, binding.label()),
                );
            }
        }
        if let Some(global) = global {
            user.check_heaps(check, entry.features.unwrap_or_default(), global.flags);
        }
        unchecked.extend((!is_whole).then_some(name));
    }
    if !unchecked.is_empty() {
        check.skip(
            "bindings",
            format!("the library has no global root signature, or no registers, for {}", unchecked.join(", ")),
        );
    }
    check.skip("linkage", "a library's entries are linked when a state object is made");
}
