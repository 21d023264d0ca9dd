//! A library's entries against their root signatures and configs.

use std::collections::HashMap;

use super::{
    Check,
    associations::{Associations, Definition, Kind, Named, Tied, components},
    coverage::{User, serving_slot, touches},
    pipeline::{Given, is_library},
};
use crate::{
    base::{
        d3d::{ShaderKind, Version},
        fault::rules,
    },
    format::root_signature::{RootSignature, StaticSampler},
    model::{Entry, Shader},
};

rules! {
    SHARED = Error 0 "local-overlaps-global" "Give the local root signature a register space of its own.";
    SAMPLERS = Error 0 "local-samplers-differ" "Give them different registers, or one definition.";
    PAYLOAD = Error 0 "payload-too-large" "Raise the shader config's first number, or make the payload smaller.";
    ATTRIBUTES = Error 0 "attributes-too-large" "Keep the attributes within the shader config's second number, and both within 32 bytes.";
    CONFLICT = Error 0 "association-conflict" "Associate one of them with it.";
    HIT_GROUP = Error 0 "hit-group-mismatch" "Associate the subobject with the hit group, and not with its shaders.";
    PARTLY = Warning 0 "hit-group-mismatch" "Associate the subobject with the hit group, unless the application completes it.";
    CONFIGS = Error 0 "configs-differ" "Use one config for the whole state object.";
}

const MOST_ATTRIBUTE_BYTES: u32 = 32;

/// The global and the local root signature that apply to an entry, where the file has just one of each for it.
pub(crate) fn root_signatures_of<'a>(shader: &'a Shader, entry: &'a Entry) -> [Option<&'a RootSignature>; 2] {
    let associations = (!cfg!(dxlens_lean)).then(|| Associations::new(shader));
    let [global, local] = associations.map_or([None; 2], |associations| {
        [Kind::Global, Kind::Local].map(|kind| only(&associations.of(entry, kind).all)?.root_signature())
    });
    [entry.root_signature.as_ref().or(shader.root_signature.as_ref()).or(global), local]
}

/// Whether a stage's arguments may come from a shader record or the like.
pub(crate) fn takes_local(stage: ShaderKind) -> bool {
    is_ray_stage(stage) || stage == ShaderKind::NODE
}

fn is_ray_stage(stage: ShaderKind) -> bool {
    (ShaderKind::RAY_GENERATION.0..=ShaderKind::CALLABLE.0).contains(&stage.0)
}

fn only<'a>(all: &[Named<'a>]) -> Option<Named<'a>> {
    all.first().copied().filter(|_| all.len() == 1)
}

fn listed(all: &[Named<'_>]) -> String {
    all.iter().map(|found| found.name).collect::<Vec<_>>().join(" and ")
}

/// Checks every library. What was given takes the place of a library's own root signatures of that kind.
pub(super) fn check(
    check: &mut Check,
    shaders: &[&Shader],
    global: Option<&RootSignature>,
    locals: &[Given<'_>],
    names: &[&str],
) {
    let name = |position: usize| names.get(position).copied().unwrap_or("the one that was given");
    let global =
        global.map(|root| Named { name: check.root_signature.map_or("", name), definition: Definition::Global(root) });
    let mut given: Vec<Named<'_>> = Vec::new();
    for &(position, root) in locals {
        let local = Named { name: name(position), definition: Definition::Local(root) };
        if given.iter().all(|known| known.definition != local.definition) {
            validate(check, local.name, root);
            given.push(local);
        }
    }
    let mut state = StateObject { check, pairs: Vec::new(), locals: Vec::new(), configs: Vec::new() };
    for &local in &given {
        state.add_local(global, local);
    }
    for (position, shader) in shaders.iter().enumerate().filter(|found| is_library(found.1)) {
        state.add_library(position, shader, global, &given);
    }
}

fn validate(check: &mut Check, name: &str, root: &RootSignature) {
    check.faults.extend(root.validate().into_iter().map(|mut fault| {
        (fault.message, fault.subjects) = (format!("in {name}, {}", fault.message), Vec::new());
        fault
    }));
}

/// The libraries and root signatures that were given, taken together.
struct StateObject<'c, 'a> {
    check: &'c mut Check,
    /// The global and local root signatures that have been held against each other.
    pairs: Vec<[&'a RootSignature; 2]>,
    /// The local ones in use.
    locals: Vec<Named<'a>>,
    /// The shader and pipeline configs in use.
    configs: Vec<(Kind, Named<'a>)>,
}

impl<'a> StateObject<'_, 'a> {
    fn add_library(&mut self, position: usize, shader: &'a Shader, global: Option<Named<'a>>, locals: &[Named<'a>]) {
        for found in &shader.library_root_signatures {
            validate(self.check, &found.name, &found.root_signature);
        }
        let associations = Associations::new(shader);
        let (mut unbound, mut without_config) = (Vec::new(), Vec::new());
        for entry in &shader.entries {
            let name = entry.name.as_deref().unwrap_or_default();
            let user =
                User { name: format!("the {} shader {name}", entry.stage), stage: entry.stage, position, shader };
            let [own_global, own_locals, config, pipeline] =
                Kind::ALL.map(|kind| self.tied(&associations, entry, kind));
            entry.root_signature.iter().for_each(|root| validate(self.check, name, root));
            let attribute = entry.root_signature.as_ref().or(shader.root_signature.as_ref());
            let attribute = attribute.map(|root| Named { name: "its attribute", definition: Definition::Global(root) });
            let global = global.or(attribute).or(only(&own_global));
            let locals = if !takes_local(entry.stage) {
                &[]
            } else if locals.is_empty() {
                &own_locals[..]
            } else {
                locals
            };
            only(locals).into_iter().for_each(|local| self.add_local(global, local));
            if !self.check_bindings(&user, entry, global.and_then(|found| found.root_signature()), locals) {
                unbound.push(name);
            }
            if is_ray_stage(entry.stage) {
                only(&pipeline).into_iter().for_each(|found| self.add_config(Kind::PipelineConfig, found));
                only(&config).into_iter().for_each(|found| self.add_config(Kind::ShaderConfig, found));
                if !self.check_sizes(&user, entry, only(&config)) {
                    without_config.push(name);
                }
            }
        }
        self.check_hit_groups(shader, &associations);
        if !unbound.is_empty() {
            let names = unbound.join(", ");
            self.check.skip(
                "bindings",
                format!("a root signature that was not given or not associated may bind registers of {names}"),
            );
        }
        if !without_config.is_empty() {
            self.check
                .skip("payloads", format!("the library has no one shader config for {}", without_config.join(", ")));
        }
        self.check.skip("linkage", "a library's entries are linked when a state object is made");
    }

    fn tied(&mut self, associations: &Associations<'a>, entry: &'a Entry, kind: Kind) -> Vec<Named<'a>> {
        let Tied { all, is_explicit, group } = associations.of(entry, kind);
        if is_explicit && all.len() > 1 {
            let name = entry.name.as_deref().unwrap_or_default();
            let message = format!("the {}s {} differ, and each is associated with {name}", kind.name(), listed(&all));
            match group {
                Some(group) => self.check.add(HIT_GROUP, format!("{message} or its hit group {group}")),
                None => self.check.add(CONFLICT, message),
            }
        }
        all
    }

    /// Returns whether every binding could be judged. Of several `locals`, the application picks one.
    fn check_bindings(
        &mut self,
        user: &User<'_>,
        entry: &Entry,
        global: Option<&RootSignature>,
        locals: &[Named<'_>],
    ) -> bool {
        let all = global.into_iter().chain(locals.iter().filter_map(Named::root_signature));
        let roots: Vec<_> = all.map(|root| (root, root.slots())).collect();
        let certain = if locals.len() > 1 { usize::from(global.is_some()) } else { roots.len() };
        let certain = roots.get(..certain).unwrap_or_default();
        let is_complete = global.is_some() && (!locals.is_empty() || !takes_local(entry.stage));
        let mut is_whole = entry.bindings.is_some();
        for &index in entry.bindings.iter().flatten() {
            let Some(binding) = user.shader.bindings.get(index) else { continue };
            let is_claimed = certain.iter().flat_map(|root| &root.1).any(|slot| touches(slot, binding));
            let may_be_served = || roots.iter().any(|root| serving_slot(&root.1, binding, entry.stage).is_some());
            if binding.register.is_some() && (is_claimed || (is_complete && !may_be_served())) {
                user.check_binding(self.check, &roots, index);
            } else {
                is_whole = false;
            }
        }
        let features = entry.features.unwrap_or_default();
        match global {
            Some(global) => user.check_heaps(self.check, features, global.flags),
            None => is_whole &= super::coverage::heaps().iter().all(|heap| !features.contains(heap.0)),
        }
        is_whole
    }

    fn add_local(&mut self, global: Option<Named<'a>>, local: Named<'a>) {
        let Some(root) = local.root_signature() else { return };
        let is_same = |a: &RootSignature, b: &RootSignature| std::ptr::eq(a, b);
        if let Some((other, name)) = global.and_then(|global| Some((global.root_signature()?, global.name)))
            && !self.pairs.iter().any(|pair| is_same(pair[0], other) && is_same(pair[1], root))
        {
            self.pairs.push([other, root]);
            for (ours, theirs) in root.overlaps_with(other) {
                let [ours, theirs] = [ours, theirs].map(|slot| format!("{} ({})", slot.place, slot.registers()));
                let local = local.name;
                self.check.add(
                    SHARED,
                    format!(
                        "the local root signature's {ours} in {local} overlaps the global one's {theirs} in {name}"
                    ),
                );
            }
        }
        if self.locals.iter().filter_map(Named::root_signature).any(|known| is_same(known, root)) {
            return;
        }
        for sampler in &root.static_samplers {
            let differs = |other: &StaticSampler| {
                (other.space, other.register) == (sampler.space, sampler.register) && other != sampler
            };
            let has_it = |known: &&Named<'_>| {
                known.root_signature().is_some_and(|root| root.static_samplers.iter().any(differs))
            };
            if let Some(known) = self.locals.iter().find(has_it) {
                let (names, register, space) = (listed(&[*known, local]), sampler.register, sampler.space);
                self.check.add(SAMPLERS, format!("the local root signatures {names} define the static sampler s{register}, space{space} differently"));
            }
        }
        self.locals.push(local);
    }

    fn add_config(&mut self, kind: Kind, config: Named<'a>) {
        if self.configs.iter().any(|known| known.1.definition == config.definition) {
            return;
        }
        if let Some(&(_, known)) = self.configs.iter().find(|known| known.0 == kind) {
            self.check
                .add(CONFIGS, format!("the {}s {} differ, and both are in use", kind.name(), listed(&[known, config])));
        }
        if let Definition::ShaderConfig(_, bytes) = config.definition
            && bytes > MOST_ATTRIBUTE_BYTES
        {
            self.check.add(
                ATTRIBUTES,
                format!("the shader config {} allows {bytes} bytes of attributes, and 32 is the most", config.name),
            );
        }
        self.configs.push((kind, config));
    }

    /// Returns whether there was all that it takes to judge.
    fn check_sizes(&mut self, user: &User<'_>, entry: &Entry, config: Option<Named<'_>>) -> bool {
        let is_qualified = user.shader.payload_qualifiers
            && user.shader.model.is_some_and(|model| model.version >= Version::new(6, 7));
        let payload =
            entry.state.payload_size.filter(|_| entry.stage != ShaderKind::CALLABLE && !is_qualified).unwrap_or(0);
        let attributes = entry.state.attribute_size.unwrap_or(0);
        let who = &user.name;
        if attributes > MOST_ATTRIBUTE_BYTES {
            self.check.add(ATTRIBUTES, format!("{who} has {attributes} bytes of attributes, and 32 is the most"));
        }
        let Some(Named { name, definition: Definition::ShaderConfig(most_payload, most_attributes) }) = config else {
            return payload == 0 && attributes == 0;
        };
        if payload > most_payload {
            self.check.add(
                PAYLOAD,
                format!("{who} has a payload of {payload} bytes, but the shader config {name} allows {most_payload}"),
            );
        }
        if attributes > most_attributes && attributes <= MOST_ATTRIBUTE_BYTES {
            self.check.add(
                ATTRIBUTES,
                format!(
                    "{who} has {attributes} bytes of attributes, but the shader config {name} allows {most_attributes}"
                ),
            );
        }
        true
    }

    /// Configs match everywhere, so it is the root signatures that a group's shaders may differ in.
    fn check_hit_groups(&mut self, shader: &'a Shader, associations: &Associations<'a>) {
        let mut entries = HashMap::<&str, Vec<usize>>::new();
        for (position, entry) in shader.entries.iter().enumerate() {
            entry
                .name
                .iter()
                .chain(&entry.mangled_name)
                .for_each(|name| entries.entry(name).or_default().push(position));
        }
        for (group, kind) in shader.subobjects.iter().flat_map(|group| [(group, Kind::Global), (group, Kind::Local)]) {
            let tied = |name: &'a str| {
                let all = associations.of(shader.entries.get(*entries.get(name)?.first()?)?, kind).all;
                (all.len() <= 1).then(|| (name, only(&all)))
            };
            let members: Vec<_> = components(group).into_iter().filter_map(tied).collect();
            let Some(&(first, Some(ours))) = members.iter().find(|member| member.1.is_some()) else { continue };
            for &(second, theirs) in &members {
                let (rule, other) = match theirs {
                    Some(theirs) if theirs.definition == ours.definition => continue,
                    Some(theirs) => (HIT_GROUP, theirs.name),
                    None => (PARTLY, "none"),
                };
                let (group, kind, own) = (&group.name, kind.name(), ours.name);
                self.check.add(
                    rule,
                    format!("in the hit group {group}, {first} has the {kind} {own}, but {second} has {other}"),
                );
            }
        }
    }
}
