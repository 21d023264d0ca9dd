//! Whether each stage gets what it reads from the one before.

use super::{Check, Link, pipeline::Member};
use crate::{
    base::{
        Subject,
        d3d::{ComponentType, MinPrecision, ShaderKind, SignatureKind, SystemValue, component_letters},
        fault::{Rule, rules},
    },
    model::Element,
};

rules! {
    MISSING = Error 666 "semantic-not-found" "Write it in the earlier stage, or remove it from the later one's inputs.";
    REGISTER = Error 660 "register-mismatch" "Declare the elements in the same order in both stages, best in one shared struct.";
    TYPE = Error 661 "component-type-mismatch" "Give it the same type in both stages.";
    COMPONENTS = Error 662 "component-mismatch" "Give it, and the elements before it, the same size in both stages.";
    SYSTEM_VALUE = Warning 663 "system-value-mismatch" "Use the same semantic in both stages.";
    UNWRITTEN = Error 664 "never-written" "Assign every component that the next stage reads.";
    PRECISION = Error 665 "precision-mismatch" "Use the same minimum-precision type in both stages, or in neither.";
    HULL_DOMAIN = Error 659 "hull-domain-mismatch" "Use the same structs for control points and patch constants in both stages.";
    CONTROL_POINTS = Error 669 "control-point-mismatch" "Make the OutputPatch as long as [outputcontrolpoints].";
    DOMAIN = Error 670 "domain-mismatch" "Give both stages the same [domain].";
    PAYLOAD = Error 1276 "payload-mismatch" "Use the same payload struct in both stages.";
    UNREAD = Note 0 "unread-output" "Remove it from both stages to save interpolators, unless stream output or another shader needs it.";
}

/// One register of an element.
#[derive(Clone, Copy)]
struct Row<'a> {
    element: &'a Element,
    subject: Subject,
    index: u32,
    register: Option<u32>,
    /// The components that the code reads or writes, from the element's first.
    used: Option<u8>,
}

impl Row<'_> {
    fn name(&self) -> String {
        if self.element.indices.len() == 1 {
            self.element.label()
        } else {
            format!("{}{}", self.element.semantic, self.index)
        }
    }

    fn is_named_as(&self, other: &Row<'_>) -> bool {
        self.index == other.index && self.element.semantic.eq_ignore_ascii_case(&other.element.semantic)
    }

    fn mask(&self) -> u8 {
        self.element.in_register(15)
    }

    /// The type that the runtime compares. To it, a minimum-precision type is a 32-bit one.
    fn component_type(&self) -> ComponentType {
        match (self.element.component_type.split_norm().0, self.element.min_precision == MinPrecision::DEFAULT) {
            (ComponentType::BOOL, _) | (ComponentType::U16, false) => ComponentType::U32,
            (ComponentType::I16, false) => ComponentType::I32,
            (ComponentType::F16, false) => ComponentType::F32,
            (plain, _) => plain,
        }
    }
}

fn rows<'a>(member: &Member<'a>, signatures: &[SignatureKind]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for &signature in signatures {
        for (position, element) in
            member.entry.signature(signature).iter().enumerate().filter(|found| found.1.stream == 0)
        {
            let subject = Subject::Element { shader: member.position, signature, element: position };
            let register = |row: u32| element.register.map(|first| first.saturating_add(row));
            rows.extend(element.indices.iter().zip(0..).map(|(&index, row)| Row {
                element,
                subject,
                index,
                register: register(row),
                used: element.used_in_row(row as usize),
            }));
        }
    }
    rows
}

struct Pair<'c> {
    check: &'c mut Check,
    from: ShaderKind,
    to: ShaderKind,
    /// The faults of the current pair of signatures start here.
    start: usize,
}

pub(super) fn check(check: &mut Check, producer: &Member<'_>, consumer: &Member<'_>) {
    use SignatureKind::{Input, Output, PatchConstant, Primitive};
    let (before, after) = (&producer.entry.state, &consumer.entry.state);
    if producer.stage() == ShaderKind::AMPLIFICATION {
        let [sent, taken] = [before, after].map(|state| state.payload_size.unwrap_or(0));
        if producer.shader.is_source() {
            check.skip("payloads", "the amplification shader is source, and only its code tells what it sends");
        } else if sent != taken {
            check.add(
                PAYLOAD,
                format!("the amplification shader sends a payload of {sent} bytes, but the mesh shader takes {taken}"),
            );
        }
        return;
    }
    if let (Some(hull), Some(domain)) = (&before.hull, &after.domain) {
        let (written, read) = (hull.output_control_points, domain.input_control_points);
        if written != read {
            check.add(
                CONTROL_POINTS,
                format!("the hull shader writes {written} control points, but the domain shader reads {read}"),
            );
        }
        if hull.domain != domain.domain {
            check.add(
                DOMAIN,
                format!("the hull shader's domain is {}, but the domain shader's is {}", hull.domain, domain.domain),
            );
        }
    }
    let is_silent = |elements: &[Element]| elements.iter().any(|element| element.used_mask.is_none());
    let silent = [(producer, &producer.entry.outputs), (consumer, &consumer.entry.inputs)];
    if let Some((member, _)) = silent.iter().find(|side| is_silent(side.1)) {
        let stage = member.stage();
        check.skip(
            "linkage",
            format!("the {stage} shader does not record which components it uses, so one may go unwritten"),
        );
    }
    let mut pair = Pair { start: check.faults.len(), check, from: producer.stage(), to: consumer.stage() };
    pair.signatures(&rows(producer, &[Output, Primitive]), &rows(consumer, &[Input]));
    if pair.to == ShaderKind::DOMAIN {
        pair.signatures(&rows(producer, &[PatchConstant]), &rows(consumer, &[PatchConstant]));
    }
}

/// Whether the pipeline itself supplies an input of stage `to` after stage `from`. `None` for a value that it never
/// generates.
pub(super) fn is_generated(value: SystemValue, from: ShaderKind, to: ShaderKind) -> Option<bool> {
    use SystemValue as Value;
    match value {
        Value::IS_FRONT_FACE | Value::SAMPLE_INDEX | Value::BARYCENTRICS | Value::SHADING_RATE => {
            Some(to == ShaderKind::PIXEL)
        }
        Value::PRIMITIVE_ID => {
            Some(to != ShaderKind::PIXEL || ![ShaderKind::GEOMETRY, ShaderKind::MESH].contains(&from))
        }
        _ => None,
    }
}

impl Pair<'_> {
    /// Adds a fault, unless another row of the same element has just broken the same rule.
    fn add(&mut self, rule: Rule, message: String, subjects: &[Subject]) {
        let mut recent = self
            .check
            .faults
            .iter()
            .skip(self.start)
            .rev()
            .take_while(|fault| fault.subjects.first() == subjects.first());
        if !recent.any(|fault| fault.rule == rule.name) {
            self.check.faults.push(rule.fault(message, subjects));
        }
    }

    fn needs_producer(&self, input: &Row<'_>) -> bool {
        is_generated(input.element.system_value, self.from, self.to)
            .map_or(input.register.is_some(), |generated| !generated)
    }

    fn signatures(&mut self, outputs: &[Row<'_>], inputs: &[Row<'_>]) {
        let (from, to) = (self.from, self.to);
        for input in inputs {
            match outputs.iter().find(|output| output.is_named_as(input)) {
                Some(output) => {
                    let link = Link { from: output.subject, to: input.subject };
                    if self.check.links.last() != Some(&link) {
                        self.check.links.push(link);
                    }
                    self.compare(output, input);
                }
                None if self.needs_producer(input) => {
                    let hint =
                        near_match(input, outputs, inputs).map(|near| format!("; did you mean {}?", near.name()));
                    let message = format!(
                        "the {to} shader reads {}, which the {from} shader does not write{}",
                        input.name(),
                        hint.unwrap_or_default()
                    );
                    self.add(MISSING, message, &[input.subject]);
                }
                None => {}
            }
        }
        for group in outputs.chunk_by(|a, b| a.subject == b.subject) {
            let reader = |output: &Row<'_>| inputs.iter().find(|input| input.is_named_as(output));
            let is_read = |output| reader(output).is_some_and(|input| input.element.used_mask != Some(0));
            match (group.iter().find(|output| reader(output).is_none()), group.first()) {
                (Some(output), _) if to == ShaderKind::DOMAIN => {
                    let message =
                        format!("the hull shader writes {}, which the domain shader does not declare", output.name());
                    self.add(HULL_DOMAIN, message, &[output.subject]);
                }
                (_, Some(Row { element, subject, .. }))
                    if element.system_value == SystemValue::NONE && !group.iter().any(is_read) =>
                {
                    self.add(
                        UNREAD,
                        format!("the {from} shader writes {}, which the {to} shader never reads", element.label()),
                        &[*subject],
                    );
                }
                _ => {}
            }
        }
    }

    fn compare(&mut self, output: &Row<'_>, input: &Row<'_>) {
        let (from, to, name) = (self.from, self.to, input.name());
        let (written, read) = (output.element, input.element);
        let mut differs =
            |differs: bool, rule: Rule, verb: &str, there: &dyn std::fmt::Display, here: &dyn std::fmt::Display| {
                if differs {
                    let message = format!(
                        "the {from} shader writes {name} {verb} {there}, but the {to} shader reads it {verb} {here}"
                    );
                    self.add(rule, message, &[input.subject, output.subject]);
                }
            };
        let letters = [output, input].map(|row| component_letters(row.mask()));
        let [there, here] = &letters;
        if from == ShaderKind::MESH {
            differs(written.columns != read.columns, COMPONENTS, "as", &written.type_name, &read.type_name);
        } else if let (Some(theirs), Some(ours)) = (output.register, input.register) {
            differs(theirs != ours, REGISTER, "in register", &theirs, &ours);
            let is_within = input.mask() & !output.mask() == 0;
            differs(!is_within, COMPONENTS, "in components", there, here);
            differs(is_within && to == ShaderKind::DOMAIN && there != here, HULL_DOMAIN, "in components", there, here);
        }
        differs(output.component_type() != input.component_type(), TYPE, "as", &written.type_name, &read.type_name);
        differs(written.min_precision != read.min_precision, PRECISION, "as", &written.type_name, &read.type_name);
        let meaning =
            |value: SystemValue| if value == SystemValue::NONE { "a plain value".into() } else { value.to_string() };
        differs(
            written.system_value != read.system_value,
            SYSTEM_VALUE,
            "as",
            &meaning(written.system_value),
            &meaning(read.system_value),
        );
        if let (Some(set), Some(used)) = (output.used, input.used) {
            // Where the two are packed apart, which is a fault of its own, their first components are meant to meet.
            let is_within = from != ShaderKind::MESH && input.mask() & !output.mask() == 0;
            let unset = if is_within {
                read.in_register(used) & !written.in_register(set)
            } else {
                read.in_register(used & written.own_mask() & !set)
            };
            if unset != 0 {
                let message = format!(
                    "the {to} shader reads {name}.{}, which the {from} shader never writes",
                    component_letters(unset)
                );
                self.add(UNWRITTEN, message, &[input.subject, output.subject]);
            }
        }
    }
}

/// Of the outputs that nothing reads, the one whose name is most like the input's.
fn near_match<'r, 'a>(input: &Row<'_>, outputs: &'r [Row<'a>], inputs: &[Row<'_>]) -> Option<&'r Row<'a>> {
    let plain = |row: &Row<'_>| {
        row.element.semantic.chars().take(64).collect::<String>().to_ascii_uppercase().replace("SV_", "")
    };
    let wanted = plain(input);
    let mut near: Vec<_> =
        outputs.iter().take(128).map(|output| (strsim::osa_distance(&wanted, &plain(output)), output)).collect();
    near.retain(|(distance, output)| {
        *distance <= (wanted.len() / 3).min(2) && !inputs.iter().take(128).any(|input| input.is_named_as(output))
    });
    near.into_iter()
        .min_by_key(|(distance, output)| (*distance, output.index.abs_diff(input.index)))
        .map(|found| found.1)
}
