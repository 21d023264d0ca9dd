//! Which root signatures count for a shader, and where they put a binding.

use crate::{
    analysis::{
        pipeline::{is_library, members},
        root_signatures_of, serving_slot, takes_local,
    },
    base::d3d::ShaderKind,
    format::root_signature::{Place, RootFlags, RootSignature, Slot},
    model::{Binding, Entry, Format, Shader},
};

/// Where the root signature that counts for a shader comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Giver {
    /// The shader embeds it.
    Itself,
    /// It is the pipeline's.
    Pipeline,
    /// Another stage of the pipeline embeds it.
    Stage(ShaderKind),
}

/// The root signatures that count for a shader: a global one and a local one. Every view asks here.
pub struct Counting<'a> {
    pub global: Option<(&'a RootSignature, Giver)>,
    pub local: Option<&'a RootSignature>,
}

impl<'a> Counting<'a> {
    /// As in `check`: the pipeline's, or else the shader's own, or else the one that its first stage embeds.
    pub fn new(shader: &'a Shader, entry: Option<&'a Entry>, pipeline: &[&'a Shader]) -> Self {
        if shader.format == Format::D3d9 {
            return Self { global: None, local: None };
        }
        let is_library = is_library(shader);
        let given = |local: bool| {
            let files = pipeline.iter().filter(|other| other.format == Format::RootSignature);
            let mut roots = files.filter_map(|other| other.root_signature.as_ref());
            roots.find(|root| (is_library && root.flags.contains(RootFlags::LOCAL)) == local)
        };
        let [own, local] =
            entry.map_or([shader.root_signature.as_ref(), None], |entry| root_signatures_of(shader, entry));
        let own = own.map(|root| (root, Giver::Itself));
        let embedded = || {
            let stages = members(pipeline).into_iter().filter(|_| !is_library);
            stages
                .filter_map(|member| Some((member.shader.root_signature.as_ref()?, Giver::Stage(member.stage()))))
                .next()
        };
        let from_pipeline =
            given(false).filter(|_| shader.format != Format::RootSignature).map(|root| (root, Giver::Pipeline));
        Self { global: from_pipeline.or(own).or_else(embedded), local: given(true).or(local) }
    }

    /// Says where each binding is bound, in words.
    pub fn places(&self, stage: ShaderKind) -> impl Fn(&Binding) -> String {
        let slots = |root: Option<&RootSignature>| root.map(RootSignature::slots).unwrap_or_default();
        let roots = [slots(self.global.map(|global| global.0)), slots(self.local)];
        let otherwise = match self.global {
            Some((_, Giver::Stage(other))) => format!("not in the {other} shader's"),
            None if self.local.is_none() => String::new(),
            None => "not checked: no global root signature".into(),
            _ if self.local.is_none() && takes_local(stage) => "not checked: no local root signature".into(),
            _ => "not bound".into(),
        };
        move |binding| place_of(&roots, binding, stage).unwrap_or_else(|| otherwise.clone())
    }
}

fn place_of(roots: &[Vec<Slot>], binding: &Binding, stage: ShaderKind) -> Option<String> {
    let (number, slot) =
        roots.iter().enumerate().find_map(|(number, slots)| Some((number, serving_slot(slots, binding, stage)?)))?;
    let local = if number > 0 { "local " } else { "" };
    Some(match slot.place {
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
    })
}
