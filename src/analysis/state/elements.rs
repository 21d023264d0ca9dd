//! An input layout by itself, and against the vertex shader.

use crate::{
    analysis::{Check, LayoutMatch, PlacedElement, TakenBy, VertexSlot, pipeline::Member},
    base::{
        Subject,
        d3d::{ComponentType, SignatureKind},
        fault::{Rule, rules},
    },
    model::{
        Element,
        host::{Host, InputElement, InputLayout},
    },
};

rules! {
    MISSING = Error 65 "input-element-missing" "Add an element with that name and index, or remove the input from the shader.";
    DUPLICATE = Error 62 "input-element-duplicate" "Give each element its own name or index.";
    DIGIT = Error 239 "input-element-digit" "Put the number in SemanticIndex, and leave it out of the name.";
    FORMAT = Error 55 "input-element-format" "Give it a format that a vertex buffer can have: not typeless, sRGB, depth or compressed.";
    ALIGNMENT = Error 61 "input-element-alignment" "Pad the vertex before it, or use APPEND_ALIGNED_ELEMENT.";
    COUNT = Error 53 "input-element-count" "Pack more into each element, or read the rest from a buffer.";
    SLOT = Error 56 "input-element-slot" "Use slots 0 to 31.";
    STEP = Error 58 "input-element-step-rate" "Set InstanceDataStepRate to 0, or make the element per instance.";
    CLASS = Error 59 "input-element-class" "Keep per-vertex and per-instance data in different slots.";
    STEPS = Warning 60 "input-element-step-rates-differ" "Give the elements of a slot one step rate.";
    TYPE = Warning 245 "input-element-type" "Use a UINT or SINT format for an integer input, and any other for a float.";
    OVERLAP = Warning 0 "input-element-overlap" "Correct the offset, or use offsetof or APPEND_ALIGNED_ELEMENT.";
}

/// The most elements in a layout, and the number of slots.
pub const MOST: usize = 32;

/// One register that the vertex shader takes from the layout.
pub struct Input<'a> {
    element: &'a Element,
    pub subject: Subject,
    row: u32,
    index: u32,
}

impl Input<'_> {
    pub fn is_fed_by(&self, element: &InputElement) -> bool {
        self.index == element.index && self.element.semantic.eq_ignore_ascii_case(&element.semantic)
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.element.semantic, self.index)
    }
}

pub fn inputs<'a>(vertex: &Member<'a>) -> Vec<Input<'a>> {
    let rows = |(position, element): (usize, &'a Element)| {
        let subject = Subject::Element { shader: vertex.position, signature: SignatureKind::Input, element: position };
        element.indices.iter().zip(0..).map(move |(&index, row)| Input { element, subject, row, index })
    };
    vertex.entry.attributes().flat_map(rows).collect()
}

/// Adds a fault at an element's line.
pub fn blame(check: &mut Check, element: &mut PlacedElement, rule: Rule, message: String) {
    element.faults.push(rule.name);
    check.faults.push(rule.fault_at(element.location.clone(), message, element.feeds.as_slice()));
}

fn alignment(size: u32) -> u32 {
    size.next_power_of_two().min(4)
}

fn placed(host: &Host, layout: &InputLayout, inputs: &[Input<'_>]) -> Vec<PlacedElement> {
    let mut all = Vec::<PlacedElement>::new();
    for own in &layout.elements {
        let size = own.format.size().filter(|_| own.format.is_vertex());
        let before = all.iter().rfind(|before| before.slot == own.slot);
        let appended =
            || before.map_or(Some(0), |before| before.bytes()?.end.checked_next_multiple_of(alignment(size?)));
        let input = inputs.iter().find(|input| input.is_fed_by(own));
        all.push(PlacedElement {
            semantic: own.semantic.clone(),
            index: own.index,
            format: own.format,
            slot: own.slot,
            offset: own.offset.or_else(appended),
            size,
            feeds: input.map(|input| input.subject),
            row: input.map_or(0, |input| input.row),
            member: None,
            faults: Vec::new(),
            location: host.locate(own.span),
        });
    }
    all
}

/// The faults of one element, among those before it.
fn faults(
    own: (&InputElement, &PlacedElement),
    before: &[(&InputElement, &PlacedElement)],
    inputs: &[Input<'_>],
) -> Vec<(Rule, String)> {
    let ((written, own), name, mut all) = (own, own.1.label(), Vec::new());
    let PlacedElement { semantic, format, slot, .. } = own;
    let stem = semantic.trim_end_matches(|last: char| last.is_ascii_digit());
    if let Some(digits) = semantic.get(stem.len()..).filter(|digits| !digits.is_empty()) {
        all.push((
            DIGIT,
            format!(
                "the semantic \"{semantic:.80}\" ends in a digit; write \"{stem:.80}\" with the index {digits:.10}"
            ),
        ));
    }
    if let Some((_, first)) =
        before.iter().find(|other| other.1.index == own.index && other.1.semantic.eq_ignore_ascii_case(semantic))
    {
        all.push((DUPLICATE, format!("{name} is there twice; the first is at line {}", first.location.line)));
    }
    match (own.offset, own.size) {
        (_, None) => all.push((FORMAT, format!("{name} has the format {format}, which no vertex can have"))),
        (Some(offset), Some(size)) if offset % alignment(size) != 0 => {
            all.push((
                ALIGNMENT,
                format!("{name} is at byte {offset}, but {format} lies at a multiple of {}", alignment(size)),
            ));
        }
        _ => {}
    }
    if *slot as usize >= MOST {
        all.push((SLOT, format!("{name} is in slot {slot}, and the last is {}", MOST - 1)));
    }
    if !written.is_per_instance && written.step_rate != 0 {
        all.push((STEP, format!("{name} is per vertex, but has the step rate {}", written.step_rate)));
    }
    let mut mates = before.iter().filter(|other| other.1.slot == *slot);
    if let Some((first, placed)) = mates.clone().next() {
        let class = |own: &InputElement| if own.is_per_instance { "per instance" } else { "per vertex" };
        if first.is_per_instance != written.is_per_instance {
            all.push((
                CLASS,
                format!("{name} is {}, but {} in slot {slot} is {}", class(written), placed.label(), class(first)),
            ));
        } else if first.is_per_instance && first.step_rate != written.step_rate {
            let message = format!(
                "{name} has the step rate {}, but {} in slot {slot} has {}",
                written.step_rate,
                placed.label(),
                first.step_rate
            );
            all.push((STEPS, message));
        }
    }
    let shared =
        |other: &PlacedElement| other.bytes().zip(own.bytes()).filter(|(a, b)| a.start < b.end && b.start < a.end);
    if let Some((other, (theirs, ours))) = mates.find_map(|other| Some((other.1, shared(other.1)?))) {
        all.push((
            OVERLAP,
            format!(
                "{name} starts at byte {} and overlaps {}, which has bytes {} to {}",
                ours.start,
                other.label(),
                theirs.start,
                theirs.end - 1
            ),
        ));
    }
    let is_float = |kind: ComponentType| kind == ComponentType::F32;
    if let Some(Input { element, .. }) = inputs.iter().find(|input| input.is_fed_by(written))
        && own.size.is_some()
        && is_float(format.component_type()) != is_float(element.component_type.widened())
    {
        all.push((
            TYPE,
            format!(
                "{name} is {format}, but the shader reads it as {}, so its bits are reinterpreted",
                element.type_name
            ),
        ));
    }
    all
}

/// Of the elements that feed nothing, the one whose name is most like an input's.
fn near_match<'e>(input: &Input<'_>, elements: &'e [PlacedElement]) -> Option<&'e PlacedElement> {
    let plain = |name: &str| {
        format!("{name:.64}").to_ascii_uppercase().replace("SV_", "").trim_end_matches(char::is_numeric).to_owned()
    };
    let wanted = plain(&input.element.semantic);
    let unused = elements.iter().take(2 * MOST).filter(|own| own.feeds.is_none());
    let near = unused.map(|own| (strsim::osa_distance(&wanted, &plain(&own.semantic)), own));
    near.filter(|own| own.0 <= (wanted.len() / 3).min(2))
        .min_by_key(|own| (own.0, own.1.index.abs_diff(input.index)))
        .map(|own| own.1)
}

pub fn check(
    check: &mut Check,
    host: &Host,
    layout: &InputLayout,
    taken_by: TakenBy,
    inputs: &[Input<'_>],
) -> LayoutMatch {
    let (mut elements, location) = (placed(host, layout, inputs), host.locate(layout.span));
    for input in inputs.iter().filter(|input| !layout.elements.iter().any(|own| input.is_fed_by(own))) {
        let near = near_match(input, &elements);
        let hint = near.map(|near| format!("; it has {}", near.label())).unwrap_or_default();
        let message =
            format!("the vertex shader takes {}, which the input layout {} lacks{hint}", input.label(), layout.name);
        check.faults.push(MISSING.fault_at(
            near.map_or(&location, |near| &near.location).clone(),
            message,
            &[input.subject],
        ));
    }
    let both = Vec::from_iter(layout.elements.iter().zip(&elements));
    let found = Vec::from_iter(
        both.iter().enumerate().map(|(at, &own)| faults(own, both.get(..at).unwrap_or_default(), inputs)),
    );
    for (element, found) in elements.iter_mut().zip(found) {
        found.into_iter().for_each(|(rule, message)| blame(check, element, rule, message));
    }
    if let Some(first) = elements.get_mut(MOST) {
        blame(
            check,
            first,
            COUNT,
            format!("{} has {} elements, and the most is {MOST}", layout.name, layout.elements.len()),
        );
    }
    let slot = |own: &InputElement| VertexSlot {
        slot: own.slot,
        step_rate: own.is_per_instance.then_some(own.step_rate),
        vertex: None,
    };
    let mut slots = Vec::from_iter(layout.elements.iter().map(slot));
    slots.sort_by_cached_key(|own| u64::from(own.slot));
    slots.dedup_by_key(|own| own.slot);
    LayoutMatch { name: layout.name.clone(), location, taken_by, elements, slots }
}
