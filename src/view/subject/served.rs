//! Which root signatures count for a shader, and where they put a binding.

use crate::{
    analysis::{root_signatures_of, serving_slot},
    base::d3d::ShaderKind,
    format::root_signature::{Place, RootSignature, Slot},
    model::{Binding, Entry, Shader},
};

/// The root signatures that apply to a shader: one that is open beside it, or else its own.
pub fn applying<'a>(shader: &'a Shader, entry: Option<&'a Entry>, beside: &[&'a Shader]) -> Vec<&'a RootSignature> {
    let given = beside.iter().find(|other| other.profile.is_none()).and_then(|other| other.root_signature.as_ref());
    let [own, local] = entry.map_or([shader.root_signature.as_ref(), None], |entry| root_signatures_of(shader, entry));
    let embedded = || beside.iter().find_map(|other| other.root_signature.as_ref());
    given.or(own).or_else(embedded).into_iter().chain(local).collect()
}

/// Where a binding is bound, in words.
pub fn place_of(roots: &[Vec<Slot>], binding: &Binding, stage: ShaderKind) -> String {
    let served =
        roots.iter().enumerate().find_map(|(number, slots)| Some((number, serving_slot(slots, binding, stage)?)));
    let Some((number, slot)) = served else { return if roots.is_empty() { String::new() } else { "not bound".into() } };
    let local = if number > 0 { "local " } else { "" };
    match slot.place {
        Place::Constants(parameter) => format!("{local}{parameter}: constants"),
        Place::Descriptor(parameter) => format!("{local}{parameter}: root {}", slot.class.name()),
        Place::Range(parameter, _, None) => format!("{local}{parameter}: table"),
        Place::Range(parameter, _, Some(start)) => {
            format!(
                "{local}{parameter}: table offset {}",
                start + u64::from(binding.register.unwrap_or(0).saturating_sub(slot.register))
            )
        }
        Place::StaticSampler(sampler) => format!("{local}static sampler {sampler}"),
    }
}
