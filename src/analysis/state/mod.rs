//! The rest of the pipeline state: the input layout, the targets and the topology.
//!
//! `choice` picks the layout and `elements` checks it; `vertex` finds each slot's struct,
//! and `members` compares the two.

mod choice;
mod elements;
mod members;
mod targets;
mod topology;
mod vertex;

use super::{
    Check, CheckedState, State, TakenBy,
    description::slot_of,
    pipeline::{self, Member},
};
use crate::{
    base::{Result, d3d::ShaderKind, fault::rules},
    format::root_signature::SAVE_BLOB,
    model::{Format, Shader, host::Host},
};

rules! {
    NO_LAYOUT = Error 658 "input-layout-not-set" "Set an input layout, or read the vertices from a buffer by SV_VertexID.";
}

fn check_layout(
    check: &mut Check,
    found: &mut CheckedState,
    members: &[Member<'_>],
    hosts: &[&Host],
    state: &State,
) -> Result<()> {
    let inputs = members.iter().find(|member| member.stage() == ShaderKind::VERTEX).map(elements::inputs);
    let all = choice::candidates(hosts, inputs.as_deref());
    found.layouts = all.iter().map(|own| own.offer.clone()).collect();
    let has_no_vertices = members
        .iter()
        .any(|own| [ShaderKind::COMPUTE, ShaderKind::AMPLIFICATION, ShaderKind::MESH].contains(&own.stage()));
    let is_paired = state.each_pair()?.iter().any(|pair| slot_of(pair.1).is_some());
    let taken = match (state.layout.as_deref().map(str::trim), &inputs) {
        (Some(name), _) if name.eq_ignore_ascii_case("none") && all.iter().all(|own| own.own.name != name) => {
            if let Some(first) = inputs.iter().flatten().next() {
                let message = format!("the vertex shader takes {}, but there is no input layout", first.label());
                targets::blame(check, state, "layout", NO_LAYOUT, message, Some(first.subject));
            }
            None
        }
        (Some(name), _) => Some((choice::named(&all, name, state)?, TakenBy::Choice)),
        (None, Some(inputs)) if inputs.is_empty() && !is_paired => None,
        (None, None) if (has_no_vertices || all.is_empty()) && !is_paired => None,
        // An array of elements may be a table that Direct3D never sees, as in programs with mesh shaders.
        (None, None) if !members.is_empty() && !is_paired => {
            check.skip("input-layout", "the vertex shader was not given");
            None
        }
        (None, _) => choice::likeliest(check, &all, inputs.is_some()),
    };
    let Some((layout, taken_by)) = taken else { return vertex::chosen(hosts, state).map(drop) };
    if let Some(question) = &layout.own.question {
        check.ask("input-layout", &layout.own.name, question);
        return Ok(());
    } else if inputs.is_none() {
        check.skip(
            "input-layout",
            format!("{} was checked by itself, since no vertex shader was given", layout.own.name),
        );
    }
    let own = found.layout.insert(elements::check(
        check,
        layout.host,
        layout.own,
        taken_by,
        inputs.as_deref().unwrap_or_default(),
    ));
    vertex::check(check, own, layout, all.len() == 1, hosts, state)
}

pub(super) fn check(check: &mut Check, shaders: &[&Shader], hosts: &[&Host], state: &State) -> Result<()> {
    let (rtv, dsv, topology) = (state.targets()?, state.depth()?, state.primitive()?);
    let mut members = pipeline::members(shaders);
    members.retain(|member| member.shader.format != Format::D3d9);
    let mut found = CheckedState {
        dsv,
        topology: topology.map(|own| own.to_string()),
        dual_source: state.dual_source == Some(true),
        ..CheckedState::default()
    };
    check_layout(check, &mut found, &members, hosts, state)?;
    let pixel = members.iter().find(|member| member.stage() == ShaderKind::PIXEL);
    targets::check_colours(check, state, rtv.as_deref(), pixel);
    targets::check_depth(check, state, dsv, pixel);
    if found.dual_source {
        targets::check_dual_source(check, state, rtv.as_deref(), pixel);
    }
    if topology.is_some() && members.iter().all(|member| member.stage() == ShaderKind::COMPUTE) {
        check.skip("topology", "no graphics stage was given");
    } else {
        topology::check(check, state, topology, &members);
    }
    let built = hosts.iter().find_map(|host| Some(host.locate(host.builds_root_signature?)));
    if let Some(place) = built.filter(|_| shaders.iter().all(|shader| shader.format != Format::RootSignature)) {
        check.skip(
            "root-signature",
            format!(
                "{place} builds one with calls, which cannot be read from source. Save its blob, and give that file too"
            ),
        );
        found.save_root_signature = Some(SAVE_BLOB.into());
    }
    check.state = Some(CheckedState { rtv, ..found });
    Ok(())
}
