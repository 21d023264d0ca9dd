//! The program's structs against the shaders' buffers.
//!
//! `pairing` finds each buffer's struct, and `partners` each field's member. `compare` says where they diverge and what
//! would mend that, and `correct` does it in the struct's own text.

mod bytes;
mod compare;
mod correct;
mod mend;
mod names;
mod pairing;
mod partners;
mod spelling;

pub(super) use pairing::{Candidate, candidates, named};

use self::{
    compare::{Comparison, Divergence},
    mend::{Mend, New},
    pairing::Wanted,
    partners::Part,
};
use super::{Check, Description, PairedBy, StructMatch, serving_slot};
use crate::{
    base::{Location, Result, Severity, Span, Subject, fault::rules, limits::Budget},
    format::root_signature::Place,
    model::host::{Host, Member, Struct},
};

rules! {
    CONSTANTS = Warning 0 "struct-exceeds-root-constants" "Raise num32BitConstants, or set fewer values than the struct has.";
}

/// The bytes of the root constants that serve a buffer, if any do.
fn root_constants(check: &Check, description: &Description<'_>, wanted: &Wanted<'_>) -> Option<u64> {
    let root = description.shaders.get(check.root_signature?)?.root_signature.as_ref()?;
    let shader = description.shaders.get(wanted.place.0)?;
    let (binding, slots) = (shader.bindings.get(wanted.buffer.binding?)?, root.slots());
    let Place::Constants(number) = serving_slot(&slots, binding, shader.entries.first()?.stage)?.place else {
        return None;
    };
    Some(4 * u64::from(root.parameters.get(number)?.constants))
}

/// The first member, however deep, that is no padding and ends after a byte.
fn first_beyond(members: &[Member], end: u64) -> Option<&Member> {
    let mut late = members.iter().filter(|own| u64::from(own.end()) > end && !own.is_padding());
    late.find_map(
        |own| if own.members.is_empty() || own.is_array() { Some(own) } else { first_beyond(&own.members, end) },
    )
}

/// Where a fault is mended. Padding that a struct lacks at its end belongs at its closing brace.
fn place_of(host: &Host, divergence: &Divergence<'_>) -> Location {
    let Some(Mend::After(last, New::Padding(_))) = divergence.mend else { return host.locate(divergence.span) };
    let owner = host.structs.iter().find(|own| own.members.last().is_some_and(|member| member.span == last.span));
    let brace =
        |Struct { span, .. }: &Struct| Span { line: span.end_line, column: span.end_column.saturating_sub(1), ..*span };
    host.locate(owner.map_or(divergence.span, brace))
}

fn check_pair(
    check: &mut Check,
    description: &Description<'_>,
    wanted: &Wanted<'_>,
    found: (Candidate<'_>, PairedBy),
    rereading: &Budget,
) {
    /// Of one struct's warnings, so many are given.
    const MOST: usize = 8;
    let ((Candidate { host, position, own }, paired_by), Wanted { name, buffer, place, .. }) = (found, wanted);
    let title = format!("{} against {name}", own.name);
    if let Some(question) = &own.question {
        return check.ask("structs", &title, question);
    }
    let steps = Budget::for_input(0);
    let comparison = Comparison::of(own, buffer, &steps);
    if let Err(error) = steps.spend(1) {
        return check.skip("structs", format!("{title}: {error}"));
    }
    let unknown = buffer.fields.is_empty().then(|| "the fields were stripped from the shader".to_owned());
    own.doubt.iter().chain(&unknown).for_each(|why| check.skip("structs", format!("{title} is not certain: {why}")));
    let subjects = Vec::from_iter(buffer.binding.map(|binding| Subject::Binding { shader: place.0, binding }));
    // What follows the first error follows from it.
    let (error, warnings) =
        (comparison.first_error(), comparison.found.iter().take_while(|own| own.rule.severity != Severity::Error));
    for divergence in error.into_iter().chain(warnings.take(MOST)) {
        check.faults.push(divergence.rule.fault_at(
            place_of(host, divergence),
            format!("{title}: {}", divergence.message),
            &subjects,
        ));
    }
    let beyond =
        root_constants(check, description, wanted).and_then(|given| Some((given, first_beyond(&own.members, given)?)));
    if let Some((given, member)) = beyond {
        let message =
            format!("{title}: {} ends at byte {}, but the root constants hold {given}", member.name, member.end());
        check.faults.push(CONSTANTS.fault_at(host.locate(member.span), message, &subjects));
    }
    check.structs.push(StructMatch {
        name: own.name.clone(),
        location: host.locate(own.span),
        size: own.size,
        shader: place.0,
        buffer: place.1,
        buffer_name: name.clone(),
        buffer_size: buffer.size,
        paired_by,
        cause: error.map(|own| own.message.clone()),
        correction: error.and_then(|_| correct::correct(host, position, buffer, rereading)),
        rows: comparison.rows,
    });
}

pub(super) fn check(check: &mut Check, description: &Description<'_>) -> Result<()> {
    let (all, rereading) = (pairing::pair(description)?, Budget::for_input(0));
    if description.hosts.iter().all(|host| host.structs.is_empty()) {
        if !all.is_empty() {
            check.skip("structs", "no file with the program's structs was given");
        }
        return Ok(());
    }
    for wanted in &all {
        match &wanted.found {
            Ok(found) => check_pair(check, description, wanted, *found, &rereading),
            Err(why) => check.skip("structs", format!("{}: {why}", wanted.name)),
        }
    }
    Ok(())
}
