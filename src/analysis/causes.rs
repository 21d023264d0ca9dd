//! Finds the one edit behind several faults of linkage: an element that moves the others.

use super::{Cause, interface_struct, linkage::is_generated, pipeline::Member};
use crate::{
    base::{
        Fault, Severity, Subject,
        d3d::{Interpolation, ShaderKind, SignatureKind},
    },
    model::Element,
};

/// No signature has more elements: there are 32 registers of four components.
const MOST_ELEMENTS: usize = 128;

pub(super) fn find(faults: &[Fault], members: &[Member<'_>]) -> Vec<Cause> {
    let mut causes = Vec::new();
    for (producer, consumer) in members.iter().zip(members.iter().skip(1)) {
        let kinds = [
            (SignatureKind::Output, SignatureKind::Input),
            (SignatureKind::PatchConstant, SignatureKind::PatchConstant),
        ];
        let count = if consumer.stage() == ShaderKind::DOMAIN { 2 } else { 1 };
        for (written, read) in kinds.into_iter().take(count).filter(|_| producer.stage() != ShaderKind::MESH) {
            causes.extend(Sides::new(producer, written, consumer, read).cause(faults));
        }
    }
    causes
}

/// An element, and what a fault calls it.
type Found<'a> = (&'a Element, Subject);

/// What one stage writes and the next reads, each in the order of its struct.
struct Sides<'a> {
    from: ShaderKind,
    to: ShaderKind,
    kind: SignatureKind,
    outputs: Vec<Found<'a>>,
    inputs: Vec<Found<'a>>,
}

fn namesake<'a>(all: &[Found<'a>], wanted: &Element) -> Option<&'a Element> {
    let shares_index = |found: &Element| found.indices.iter().take(32).any(|index| wanted.indices.contains(index));
    all.iter()
        .map(|found| found.0)
        .find(|found| found.semantic.eq_ignore_ascii_case(&wanted.semantic) && shares_index(found))
}

/// Such as `A0, B0 and C0`.
fn listed(elements: &[&Element]) -> String {
    let mut names: Vec<String> = elements.iter().map(|element| element.label()).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

fn is(elements: &[&Element]) -> &'static str {
    if elements.len() == 1 { "is" } else { "are" }
}

impl<'a> Sides<'a> {
    fn new(producer: &Member<'a>, written: SignatureKind, consumer: &Member<'a>, read: SignatureKind) -> Self {
        let side = |member: &Member<'a>, signature| {
            let all = member.entry.signature(signature).iter().enumerate().filter(|found| found.1.stream == 0);
            all.map(|(element, found)| (found, Subject::Element { shader: member.position, signature, element }))
                .take(MOST_ELEMENTS)
                .collect()
        };
        Self {
            from: producer.stage(),
            to: consumer.stage(),
            kind: read,
            outputs: side(producer, written),
            inputs: side(consumer, read),
        }
    }

    /// Whether an input lies elsewhere than its output.
    fn is_shifted(&self, input: &Element) -> bool {
        let place = |element: &Element, index: &u32| {
            let row = element.indices.iter().position(|own| own == index)?;
            Some((u64::from(element.register?) + row as u64, element.column?))
        };
        let Some(output) = namesake(&self.outputs, input) else { return false };
        input
            .indices
            .iter()
            .take(32)
            .any(|index| place(input, index).zip(place(output, index)).is_some_and(|(a, b)| a != b))
    }

    fn is_supplied(&self, input: &Element) -> bool {
        is_generated(input.system_value, self.from, self.to).unwrap_or(input.register.is_none())
    }

    fn cause(&self, faults: &[Fault]) -> Option<Cause> {
        let inputs = || self.inputs.iter().map(|found| found.0);
        let shifted: Vec<_> = inputs().filter(|input| self.is_shifted(input)).collect();
        let Self { from, to, .. } = *self;
        // Only what a struct has before a shifted element can have moved it.
        let before = |side: &[Found<'a>]| -> Vec<&'a Element> {
            let is_moved =
                |found: &Found<'_>| namesake(&self.inputs, found.0).is_some_and(|input| self.is_shifted(input));
            side.iter().take(side.iter().rposition(is_moved).map_or(0, |last| last + 1)).map(|found| found.0).collect()
        };
        let (mut lacking, mut extra, mut changed) = (before(&self.outputs), before(&self.inputs), Vec::new());
        let common: Vec<_> = extra.iter().filter_map(|input| Some((namesake(&self.outputs, input)?, *input))).collect();
        lacking.retain(|output| namesake(&self.inputs, output).is_none());
        extra.retain(|input| namesake(&self.outputs, input).is_none() && input.register.is_some());

        let mut reasons = Vec::new();
        if !lacking.is_empty() {
            reasons.push(format!("{} {} missing from the {to} shader's struct", listed(&lacking), is(&lacking)));
        }
        if !extra.is_empty() {
            reasons.push(format!(
                "{} {} in the {to} shader's struct and not in the {from} shader's",
                listed(&extra),
                is(&extra)
            ));
        }
        for &(output, input) in &common {
            let [there, here] = [output, input].map(interface_struct::type_of);
            let modes = [output, input].map(|element| element.interpolation);
            let differs = if there != here {
                format!("{there} in the {from} shader and {here}")
            } else if modes[0] != modes[1] && !modes.contains(&Interpolation::UNDEFINED) {
                format!("{} in the {from} shader and {}", modes[0], modes[1])
            } else {
                continue;
            };
            reasons.push(format!("{} is {differs} in the {to} shader", input.label()));
            changed.push(input);
        }
        let order = |output: &Element| self.outputs.iter().position(|found| std::ptr::eq(found.0, output));
        if reasons.is_empty() {
            reasons.push(if common.is_sorted_by_key(|pair| order(pair.0)) {
                format!("the {from} and {to} shaders differ in interpolation modifiers or in their packing option")
            } else {
                format!("the {to} shader's struct has another order than the {from} shader's")
            });
        }

        let involved: Vec<_> = [&shifted[..], &lacking, &extra, &changed].concat();
        let is_involved = |fault: &Fault| {
            let mut all = self.inputs.iter().chain(&self.outputs);
            let found = all.find(|found| Some(&found.1) == fault.subjects.first());
            // That a value is never written has a cause of its own.
            fault.severity == Severity::Error
                && fault.message_id != Some(664)
                && found.is_some_and(|found| involved.iter().any(|element| std::ptr::eq(*element, found.0)))
        };
        let faults: Vec<usize> =
            (0..).zip(faults.iter()).filter(|pair| is_involved(pair.1)).map(|pair| pair.0).collect();
        if shifted.is_empty() || faults.is_empty() {
            return None;
        }
        let (fix, code) = self.correction();
        Some(Cause {
            message: format!("{}, which shifts {}", reasons.join(", and "), listed(&shifted)),
            faults,
            fix,
            code,
        })
    }

    /// What to do, and the struct to do it with.
    fn correction(&self) -> (String, String) {
        let Self { from, to, .. } = *self;
        let own = self.inputs.iter().map(|found| found.0).filter(|input| namesake(&self.outputs, input).is_none());
        let (supplied, unwritten): (Vec<_>, Vec<_>) = own.partition(|input| self.is_supplied(input));
        let outputs: Vec<_> = self.outputs.iter().map(|found| found.0.clone()).collect();
        let read = |output: &Element| interface_struct::stated(namesake(&self.inputs, output)?);
        let mut members = interface_struct::members(&outputs, &read);
        members.extend(unwritten.iter().map(|&input| input.clone()));
        let mut fix = if unwritten.is_empty() {
            format!("Give the {to} shader this struct.")
        } else {
            format!("Use this struct in both stages, and write {} in the {from} shader.", listed(&unwritten))
        };
        let is_changed = |member: &&Element| read(member).is_some_and(|mode| mode != member.interpolation);
        let changed: Vec<_> = members.iter().filter(is_changed).collect();
        if to == ShaderKind::PIXEL && !changed.is_empty() {
            fix += &format!(" It changes the interpolation of {}: to keep that, edit both stages.", listed(&changed));
        }
        if to == ShaderKind::PIXEL && unwritten.is_empty() {
            let plain = |input: &&Element| Element { interpolation: Interpolation::UNDEFINED, ..(*input).clone() };
            members.extend(supplied.iter().map(plain));
        } else if to == ShaderKind::PIXEL && !supplied.is_empty() {
            fix += &format!(" Take {} as a parameter after it.", listed(&supplied));
        }
        let name = if self.kind == SignatureKind::PatchConstant { "PatchConstants" } else { "Varyings" };
        (fix, interface_struct::write(name, &members))
    }
}
