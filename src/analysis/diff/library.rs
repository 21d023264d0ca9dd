//! Changes in what a library offers beside its entries: functions and subobjects.

use super::{Diff, Impact, at, pair};
use crate::{
    base::d3d::ShaderKind,
    format::container::{Subobject, SubobjectValue},
    model::Shader,
};

/// Its kind and its values. A root signature's contents are compared on their own.
fn declaration(subobject: &Subobject) -> String {
    let values = match &subobject.value {
        SubobjectValue::Config { flags } => flags.to_string(),
        SubobjectValue::RootSignature { .. } => return subobject.kind.to_string(),
        SubobjectValue::Association { subobject, exports } => format!("{subobject}, {}", exports.join(";")),
        SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
            format!("{max_payload_size}, {max_attribute_size}")
        }
        SubobjectValue::PipelineConfig { max_recursion_depth, flags } => {
            format!("{max_recursion_depth}{}", flags.map(|flags| format!(", {flags}")).unwrap_or_default())
        }
        SubobjectValue::HitGroup { geometry, any_hit, closest_hit, intersection } => {
            let shaders = [any_hit, closest_hit, intersection].map(|name| name.as_deref().unwrap_or("none"));
            format!("{geometry}, {}", shaders.join(", "))
        }
        SubobjectValue::Unknown { words } => format!("{words:?}"),
    };
    format!("{} {{ {values} }}", subobject.kind)
}

/// A subobject, as it is compared.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Declared {
    name: String,
    value: String,
    hit_group: bool,
}

pub(super) fn declared(shader: &Shader) -> Vec<Declared> {
    let each = shader.subobjects.iter().map(|own| Declared {
        name: own.name.clone(),
        value: declaration(own),
        hit_group: matches!(own.value, SubobjectValue::HitGroup { .. }),
    });
    each.collect()
}

pub(super) fn subobjects(diff: &mut Diff, lists: [&[Declared]; 2]) {
    for found in pair(lists, &[&|found| Some(found.name.clone())]).into_iter().map(|places| at(lists, places)) {
        let Some(either) = found.into_iter().flatten().next() else { continue };
        // Any other new subobject may become a default, or take an export from another.
        let is_new_group = matches!(found, [None, _]) && either.hit_group;
        let texts = found.map(|found| Some(&found?.value));
        diff.maybe(format_args!("subobjects.{}", either.name), Impact::breaking_if(!is_new_group), texts);
    }
}

pub(super) fn compare(diff: &mut Diff, shaders: [&Shader; 2]) {
    let functions = shaders.map(|shader| &shader.functions[..]);
    for found in pair(functions, &[&|found| Some(found.mangled_name.clone())]).into_iter().map(|it| at(functions, it)) {
        let Some(either) = found.into_iter().flatten().next() else { continue };
        let path = format!("functions.{}", either.name);
        if let [Some(a), Some(b)] = found {
            let [had, has] = [a, b].map(|function| std::collections::BTreeSet::from_iter(&function.dependencies));
            for name in has.difference(&had) {
                diff.maybe(format_args!("{path}.dependencies"), Impact::Breaking, [None, Some(name)]);
            }
        } else if either.kind == ShaderKind::LIBRARY {
            let symbols = found.map(|function| Some(&function?.mangled_name));
            diff.maybe(path, Impact::breaking_if(matches!(found, [_, None])), symbols);
        }
    }

    let [before, after] = shaders.map(declared);
    subobjects(diff, [&before, &after]);

    let named = shaders.map(|shader| &shader.library_root_signatures[..]);
    for found in pair(named, &[&|root| Some(root.name.clone())]).into_iter().map(|places| at(named, places)) {
        let name = found.iter().flatten().next().map_or("", |root| &root.name);
        diff.root_signature(&format!("libraryRootSignatures.{name}"), found.map(|root| Some(&root?.root_signature)));
    }
}
