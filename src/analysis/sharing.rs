//! What the stages of a pipeline share: registers, buffers and root parameters.

use super::{Check, coverage::serving_slot, pipeline::Member};
use crate::{
    base::{Subject, fault::rules},
    format::root_signature::{RootSignature, Slot, Visibility},
    model::{Binding, Field, Shader},
};

rules! {
    CONFLICT = Note 0 "register-conflict" "Give them different registers, or bind each through a parameter that only its stage sees.";
    SHARED = Warning 0 "register-shared" "Give them different registers, or bind each through a parameter that only its stage sees.";
    LAYOUT = Warning 0 "buffer-layout-differs" "Declare it once, in a header, and build every stage again.";
    VISIBILITY = Note 0 "visibility-too-wide" "Give it that stage's visibility, unless another pipeline needs more.";
}

/// Whether two stages' bindings are one resource. `None` if a stripped name leaves it open.
pub(crate) fn are_same(a: &Binding, b: &Binding) -> Option<bool> {
    if a.resource.kind != b.resource.kind {
        return Some(false);
    }
    Some((a.name.as_ref()?, &a.type_name, a.register) == (b.name.as_ref()?, &b.type_name, b.register))
}

/// A stage's binding.
#[derive(Clone, Copy)]
struct Use<'a> {
    member: &'a Member<'a>,
    position: usize,
    binding: &'a Binding,
}

impl Use<'_> {
    fn subject(&self) -> Subject {
        Subject::Binding { shader: self.member.position, binding: self.position }
    }

    fn slot<'s>(&self, slots: &'s [Slot]) -> Option<&'s Slot> {
        serving_slot(slots, self.binding, self.member.stage())
    }

    fn reaches(&self, later: &Binding) -> bool {
        let Binding { register, count, space, resource, .. } = self.binding;
        let end = register.map(|start| count.map_or(u64::MAX, |count| u64::from(start) + u64::from(count)));
        (resource.class, *space) == (later.resource.class, later.space) && end > later.register.map(u64::from)
    }
}

/// Looks at each register that two stages declare.
pub(super) fn check_registers(check: &mut Check, root: Option<&RootSignature>, members: &[Member<'_>]) {
    let mut all = Vec::new();
    for member in members {
        all.extend(member.shader.bindings.iter().enumerate().map(|(position, binding)| Use {
            member,
            position,
            binding,
        }));
    }
    all.sort_by_cached_key(|found| (found.binding.resource.class, found.binding.space, found.binding.register));
    let slots = root.map(RootSignature::slots).unwrap_or_default();
    // Of each stage, the last binding so far.
    let mut latest: Vec<Use<'_>> = Vec::new();
    for second in all {
        latest.retain(|first| first.member.position != second.member.position && first.reaches(second.binding));
        for first in &latest {
            let slot = first.slot(&slots).filter(|&slot| Some(slot) == second.slot(&slots));
            if slot.is_some() || root.is_none() {
                compare(check, *first, second, slot);
            }
        }
        latest.push(second);
    }
}

/// `slot` serves both. There is none if the root signature is not known.
fn compare(check: &mut Check, first: Use<'_>, second: Use<'_>, slot: Option<&Slot>) {
    let subjects = [first.subject(), second.subject()];
    let [a, b] = [first, second].map(|found| found.member.stage());
    let name = first.binding.label();
    if are_same(first.binding, second.binding) == Some(false) {
        let [one, other] = [first, second].map(|found| {
            format!("{} {} in the {} shader", found.binding.type_name, found.binding.label(), found.member.stage())
        });
        let message = format!("register {} is {one}, and {other}", second.binding.registers());
        // Arrays of different types over one range are how bindless code sees a heap.
        let is_bindless = first.binding.count.is_none() && second.binding.count.is_none();
        check.faults.push(match slot.filter(|_| !is_bindless) {
            Some(slot) => SHARED.fault(format!("{message}, but {} gives both one descriptor", slot.place), &subjects),
            None => CONFLICT.fault(message, &subjects),
        });
    } else if name != "$Globals" || slot.is_some() {
        let [ours, theirs] = [first, second].map(|found| fields(found.member.shader, found.position));
        if let Some([here, there]) = first_clash(ours, theirs) {
            let [here, there] = [here, there].map(|field| {
                format!("{} {} at byte {}", super::layout::declared_type(field), field.name, field.offset)
            });
            let message = format!("the {a} shader's {name} has {here}, but the {b} shader's has {there}");
            check.faults.push(LAYOUT.fault(message, &subjects));
        }
    }
}

pub(crate) fn fields(shader: &Shader, binding: usize) -> &[Field] {
    shader.buffers.iter().find(|buffer| buffer.binding == Some(binding)).map_or(&[], |buffer| &buffer.fields)
}

/// Whether two stages declare a buffer alike. Its name is not enough: every `$Globals` has the same.
pub(crate) fn have_same_fields(ours: &[Field], theirs: &[Field]) -> bool {
    ours.iter().map(|field| &field.name).eq(theirs.iter().map(|field| &field.name))
        && first_clash(ours, theirs).is_none()
}

/// Two fields of one name that lie apart, or two of different names on the same bytes. One stage may declare fewer.
fn first_clash<'a>(ours: &'a [Field], theirs: &'a [Field]) -> Option<[&'a Field; 2]> {
    /// No cbuffer has more rows, so few have more fields.
    const MOST: usize = 4096;
    let form = |field: &'a Field| (field.offset, field.size, field.shape, field.stride);
    ours.iter().take(MOST).find_map(|a| match theirs.iter().take(MOST).find(|b| b.name == a.name) {
        Some(b) if form(a) != form(b) => first_clash(&a.fields, &b.fields).or(Some([a, b])),
        Some(b) => first_clash(&a.fields, &b.fields),
        None => {
            let is_read = |b: &Field| a.used != Some(false) && b.used != Some(false);
            theirs.iter().take(MOST).find(|b| b.offset == a.offset && is_read(b)).map(|b| [a, b])
        }
    })
}

/// Notes each parameter that all stages see and only one uses.
pub(super) fn note_visibility(check: &mut Check, root: &RootSignature, members: &[Member<'_>]) {
    let slots = root.slots();
    let mut users = vec![Vec::new(); root.parameters.len()];
    for member in members {
        for slot in member.shader.bindings.iter().filter_map(|binding| serving_slot(&slots, binding, member.stage())) {
            if let Subject::Parameter { parameter } = slot.place.subject()
                && let Some(stages) = users.get_mut(parameter).filter(|stages| !stages.contains(&member.stage()))
            {
                stages.push(member.stage());
            }
        }
    }
    let is_denied =
        |member: &&Member<'_>| Visibility::of(member.stage()).deny_flag().is_some_and(|flag| root.flags.contains(flag));
    let seeing = members.iter().filter(|member| !is_denied(member)).count();
    for (parameter, (found, stages)) in root.parameters.iter().zip(users).enumerate() {
        if let ([stage], Visibility::ALL, 2..) = (&stages[..], found.visibility, seeing) {
            let message =
                format!("parameter {parameter} is visible to all stages, but only the {stage} shader uses it");
            check.faults.push(VISIBILITY.fault(message, &[Subject::Parameter { parameter }]));
        }
    }
}
