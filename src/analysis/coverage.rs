//! Whether a root signature serves each binding.

use super::{Check, pipeline::Member};
use crate::{
    base::{
        Severity, Subject,
        d3d::{Features, ResourceKind, ShaderKind, SystemValue},
        fault::{Rule, rules},
    },
    format::root_signature::{Place, RootFlags, RootSignature, Slot, Visibility},
    model::{Binding, Shader},
};

rules! {
    UNBOUND = Error 0 "binding-not-covered" "Add its registers to the root signature, in one range that this stage sees.";
    DESCRIPTOR = Error 0 "root-descriptor-type" "Bind it through a descriptor table.";
    DENIED = Error 0 "root-access-denied" "Remove the DENY flag from the root signature.";
    HEAP = Error 0 "heap-flag-missing" "Add the flag to the root signature's RootFlags.";
    LOCAL = Error 0 "local-root-signature" "Remove LOCAL_ROOT_SIGNATURE, which is for shader records.";
    CONSTANTS = Warning 0 "root-constants-too-few" "Raise num32BitConstants. The rest of the cbuffer is undefined.";
    INPUT_LAYOUT = Warning 683 "input-layout-flag-missing" "Add ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT to the root signature's RootFlags.";
}

/// The debug layer has one id for each stage's mismatch with the root signature.
fn for_stage(rule: Rule, stage: ShaderKind) -> Rule {
    let message_id = match stage {
        ShaderKind::HULL => 686,
        ShaderKind::DOMAIN => 687,
        ShaderKind::VERTEX => 688,
        ShaderKind::GEOMETRY => 689,
        ShaderKind::PIXEL => 690,
        ShaderKind::COMPUTE => 882,
        ShaderKind::AMPLIFICATION => 1244,
        ShaderKind::MESH => 1245,
        _ => 0,
    };
    Rule { message_id, ..rule }
}

/// The registers that must be bound. An unbounded array counts as one.
fn needed(binding: &Binding) -> Option<std::ops::Range<u64>> {
    binding.register.map(|first| first.into()..u64::from(first) + u64::from(binding.count.unwrap_or(1)))
}

fn holds(slot: &Slot, binding: &Binding) -> bool {
    slot.class == binding.resource.class
        && needed(binding).is_some_and(|range| range.start >= slot.register.into() && range.end <= slot.end())
}

/// The slot of a root signature that serves a binding in this stage.
pub fn serving_slot<'s>(slots: &'s [Slot], binding: &Binding, stage: ShaderKind) -> Option<&'s Slot> {
    slots.iter().find(|slot| {
        slot.space == binding.space.unwrap_or(0) && holds(slot, binding) && slot.visibility.includes(stage)
    })
}

/// Whether a slot has some of a binding's registers, so that no other root signature of the shader may have them.
pub(super) fn touches(slot: &Slot, binding: &Binding) -> bool {
    (slot.class, slot.space) == (binding.resource.class, binding.space.unwrap_or(0))
        && needed(binding).is_some_and(|range| range.start < slot.end() && range.end > slot.register.into())
}

/// What comes close to serving a binding.
fn near_miss<'s>(slots: &'s [Slot], binding: &Binding) -> Option<(&'s Slot, String)> {
    let in_space =
        || slots.iter().filter(|slot| slot.class == binding.resource.class && slot.space == binding.space.unwrap_or(0));
    if let Some(slot) = in_space().find(|slot| holds(slot, binding)) {
        return Some((slot, format!("{} has it, but is visible only to the {} stage", slot.place, slot.visibility)));
    }
    let mut partial = slots.iter().filter(|slot| touches(slot, binding));
    if let Some(slot) = partial.next() {
        let rest = if partial.next().is_some() { ", and adjacent ranges do not add up" } else { "" };
        return Some((slot, format!("{} has only {}{rest}", slot.place, slot.registers())));
    }
    slots
        .iter()
        .find(|slot| holds(slot, binding))
        .map(|slot| (slot, format!("{} has that register in space {}", slot.place, slot.space)))
}

/// What is checked against some slots: a stage, or an entry of a library.
pub(super) struct User<'a> {
    pub name: String,
    pub stage: ShaderKind,
    pub position: usize,
    pub shader: &'a Shader,
}

impl User<'_> {
    pub fn check_binding(&self, check: &mut Check, roots: &[(&RootSignature, Vec<Slot>)], position: usize) {
        let Some(binding) = self.shader.bindings.get(position) else { return };
        let subject = Subject::Binding { shader: self.position, binding: position };
        let what = || format!("{} uses {} ({} {})", self.name, binding.label(), binding.type_name, binding.registers());
        let served = roots.iter().find_map(|(root, slots)| Some((*root, serving_slot(slots, binding, self.stage)?)));
        let Some((root, slot)) = served else {
            let near = roots.iter().find_map(|(_, slots)| near_miss(slots, binding));
            let hint = near.as_ref().map(|near| format!(": {}", near.1)).unwrap_or_default();
            let subjects: Vec<_> = [subject].into_iter().chain(near.map(|near| near.0.place.subject())).collect();
            let none =
                if roots.len() > 1 { "neither root signature binds" } else { "the root signature does not bind" };
            let message = format!("{}, which {none}{hint}", what());
            return check.faults.push(for_stage(UNBOUND, self.stage).fault(message, &subjects));
        };
        let subjects = [subject, slot.place.subject()];
        match slot.place {
            Place::Descriptor(_) => {
                use ResourceKind as Kind;
                let allowed = [
                    Kind::CBUFFER,
                    Kind::RAW_BUFFER,
                    Kind::STRUCTURED_BUFFER,
                    Kind::ACCELERATION_STRUCTURE,
                    Kind::INVALID,
                ];
                if binding.resource.counter || !allowed.contains(&binding.resource.kind) {
                    let cause =
                        if binding.resource.counter { "has no counter" } else { "serves no texture or typed buffer" };
                    let message =
                        format!("{} through {}, but a root {} {cause}", what(), slot.place, slot.class.name());
                    check.faults.push(for_stage(DESCRIPTOR, self.stage).fault(message, &subjects));
                }
            }
            Place::Constants(number) => {
                let given = root.parameters.get(number).map_or(0, |parameter| u64::from(parameter.constants) * 4);
                // FXC rounds a cbuffer's size up to a row, so its fields tell more.
                let fields = self
                    .shader
                    .buffers
                    .iter()
                    .filter(|buffer| buffer.binding == Some(position))
                    .flat_map(|buffer| &buffer.fields);
                let size = fields
                    .map(|field| field.offset.saturating_add(field.size))
                    .max()
                    .or(binding.resource.size)
                    .unwrap_or(0);
                if given < size.into() {
                    let message = format!(
                        "{}, which has {size} bytes, but the root constants of {} give {given}",
                        what(),
                        slot.place
                    );
                    check.faults.push(CONSTANTS.fault(message, &subjects));
                }
            }
            _ => {}
        }
    }

    /// Source does not tell which of its resources the compiler keeps, so the errors from `start` on may not come about.
    fn doubt(&self, check: &mut Check, start: usize) {
        for fault in check.faults.iter_mut().skip(start).filter(|fault| fault.severity == Severity::Error) {
            fault.severity = Severity::Warning;
            fault.message =
                fault.message.replacen(" uses ", " declares ", 1) + ". It is an error if the code uses that";
        }
        let unplaced = self.shader.bindings.iter().filter(|binding| binding.register.is_none());
        let mut message = format!("{} is source, so which resources and heaps it uses is not known", self.name);
        if unplaced.clone().next().is_some() {
            let names: Vec<String> = unplaced.take(8).map(Binding::label).collect();
            message += &format!(", nor the registers that the compiler gives to {}", names.join(", "));
        }
        check.skip("bindings", message);
    }

    pub fn check_heaps(&self, check: &mut Check, features: Features, flags: RootFlags) {
        for (feature, flag, heap) in heaps() {
            if features.contains(feature) && !flags.contains(flag) {
                check.add(
                    for_stage(HEAP, self.stage),
                    format!("{} indexes {heap}, but the root signature lacks {flag}", self.name),
                );
            }
        }
    }
}

/// Each heap's feature, the flag that it needs, and its name.
pub(crate) fn heaps() -> [(Features, RootFlags, &'static str); 2] {
    [
        (Features::RESOURCE_HEAP_INDEXING, RootFlags::RESOURCE_HEAP, "ResourceDescriptorHeap"),
        (Features::SAMPLER_HEAP_INDEXING, RootFlags::SAMPLER_HEAP, "SamplerDescriptorHeap"),
    ]
}

pub(crate) fn needs_input_layout(member: &Member<'_>) -> bool {
    member.stage() == ShaderKind::VERTEX
        && member.entry.inputs.iter().any(|input| input.system_value == SystemValue::NONE)
}

pub(super) fn check_stages(check: &mut Check, root: &RootSignature, members: &[Member<'_>]) {
    let roots = [(root, root.slots())];
    if root.flags.contains(RootFlags::LOCAL) && !members.is_empty() {
        check.add(LOCAL, "a local root signature cannot be a pipeline's".into());
    }
    for member in members {
        let Member { position, shader, .. } = *member;
        let user = User { name: format!("the {} shader", member.stage()), stage: member.stage(), position, shader };
        let start = check.faults.len();
        let placed = shader.bindings.iter().enumerate().filter(|own| own.1.register.is_some() || !shader.is_source());
        placed.for_each(|(binding, _)| user.check_binding(check, &roots, binding));
        user.check_heaps(check, shader.features.unwrap_or_default(), root.flags);
        let denial = Visibility::of(user.stage).deny_flag().filter(|&flag| root.flags.contains(flag));
        if let Some(flag) = denial.filter(|_| !shader.bindings.is_empty()) {
            let names: Vec<String> = shader.bindings.iter().take(8).map(Binding::label).collect();
            check.add(
                for_stage(DENIED, user.stage),
                format!("{} has bindings ({}), but the root signature has {flag}", user.name, names.join(", ")),
            );
        }
        if shader.is_source() {
            user.doubt(check, start);
        }
        if needs_input_layout(member) && !root.flags.contains(RootFlags::INPUT_LAYOUT) {
            check.add(
                INPUT_LAYOUT,
                "the vertex shader reads vertex attributes, but the root signature does not allow an input layout"
                    .into(),
            );
        }
    }
}
