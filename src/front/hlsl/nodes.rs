//! The state of a work graph's node.

use super::{Reader, entries::named, fields::component_type};
use crate::{
    base::d3d::{NodeId, NodeLaunch, NodePort, NodePortKind, NodeState, RecordGrid},
    format::declarations::{Attribute, Parsed, Type, Variable},
};

/// `[NodeID("name", index)]` or its like.
fn id(attribute: &Attribute) -> Parsed<NodeId> {
    let index = if attribute.arguments.len() > 1 { attribute.number(1)? } else { 0 };
    Ok(NodeId { name: attribute.text(0)?.into(), index })
}

fn own_id(variable: &Variable) -> Parsed<NodeId> {
    variable.attribute("nodeid").map_or(Ok(NodeId { name: variable.name.to_string(), index: 0 }), id)
}

fn number(variable: &Variable, name: &str) -> Parsed<Option<u32>> {
    variable.attribute(name).map(|own| own.number(0)).transpose()
}

impl Reader<'_> {
    /// The `SV_DispatchGrid` in a record that starts at `start`.
    fn grid(&self, ty: &Type, start: u32) -> Option<RecordGrid> {
        let record = self.unit.record(ty)?;
        self.spend(16 * record.members.len(), &record.extent).ok()?;
        let places = &record.room.as_ref()?.as_ref().ok()?.places;
        let base = record
            .bases
            .first()
            .and_then(|&id| self.grid(&crate::format::declarations::Base::Record(id).into(), start));
        base.or_else(|| {
            record.members.iter().zip(places.iter()).find_map(|(member, place)| {
                let is_grid = member.semantic.as_deref().is_some_and(|own| own.eq_ignore_ascii_case("SV_DispatchGrid"));
                let offset = start.saturating_add(place.0);
                let Some(numeric) = member.ty.numeric().filter(|_| is_grid) else {
                    return self.grid(&member.ty, offset);
                };
                let components = numeric.lanes().saturating_mul(member.ty.count()?);
                Some(RecordGrid { offset, component_type: component_type(numeric), components })
            })
        })
    }

    fn port(&self, parameter: &Variable, kind: NodePortKind) -> Parsed<NodePort> {
        let record = parameter.ty.element();
        let room = record.map(|ty| self.unit.room(ty, &parameter.extent)).transpose()?;
        let attributes = record.and_then(|ty| self.unit.record(ty)).map_or(&[][..], |own| &own.attributes);
        let is_unbounded = parameter.attribute("unboundedsparsenodes").is_some();
        Ok(NodePort {
            kind,
            record_size: room.as_ref().map(|room| room.size),
            record_alignment: room.as_ref().map(|room| room.alignment),
            record_grid: record.and_then(|ty| self.grid(ty, 0)),
            max_records: number(parameter, "maxrecords")?,
            array_size: number(parameter, "nodearraysize")?.or(is_unbounded.then_some(u32::MAX)),
            sparse: is_unbounded || parameter.attribute("allowsparsenodes").is_some(),
            tracks_sharing: attributes.iter().any(|own| own.name == "nodetrackrwinputsharing"),
            globally_coherent: parameter.has("globallycoherent"),
            ..NodePort::default()
        })
    }

    pub(super) fn node(&self, head: &Variable, parameters: &[Variable]) -> Parsed<NodeState> {
        let grid = |name| head.attribute(name).map(Attribute::three).transpose();
        let mut node = NodeState {
            launch: head.attribute("nodelaunch").map_or(Ok(NodeLaunch::BROADCASTING), named)?,
            id: own_id(head)?,
            is_program_entry: head.attribute("nodeisprogramentry").is_some(),
            local_root_arguments_index: number(head, "nodelocalrootargumentstableindex")?,
            shares_input_of: head.attribute("nodeshareinputof").map(id).transpose()?,
            dispatch_grid: grid("nodedispatchgrid")?,
            max_dispatch_grid: grid("nodemaxdispatchgrid")?,
            max_recursion_depth: number(head, "nodemaxrecursiondepth")?,
            ..NodeState::default()
        };
        let kind = |own: &Variable| {
            let mut kinds = (1..=NodePortKind::RW_DISPATCH_INPUT.0).map(NodePortKind);
            kinds.find(|kind| kind.name().is_some() && kind.name() == own.ty.object())
        };
        let is_output = |own: &&Variable| own.ty.object().is_some_and(|name| name.contains("NodeOutput"));
        for parameter in parameters {
            self.spend(parameters.len(), &parameter.extent)?;
            self.size_of(parameter)?;
            let Some(port) = kind(parameter).map(|kind| self.port(parameter, kind)).transpose()? else { continue };
            if !is_output(&parameter) {
                node.inputs.push(port);
                continue;
            }
            let other = parameter.attribute("maxrecordssharedwith").map(|own| own.text(0)).transpose()?;
            let shared = other.and_then(|name| parameters.iter().filter(is_output).position(|own| *own.name == *name));
            let (target, max_records_shared_with) = (Some(own_id(parameter)?), shared.map(|position| position as u32));
            node.outputs.push(NodePort { target, max_records_shared_with, ..port });
        }
        Ok(node)
    }
}
