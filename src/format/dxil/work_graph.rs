//! The properties of a work graph's node: an entry's tags 13 to 22.

use super::Node;
use crate::base::{
    Result,
    d3d::{NodeId, NodePort, NodeState, RecordGrid},
};

pub(super) fn set(node: &mut NodeState, tag: u32, value: Node<'_>, what: &'static str) -> Result<()> {
    let ports = || value.items(what)?.map(port).collect::<Result<_>>();
    match tag {
        13 => node.launch = value.u32(what)?.into(),
        14 => node.is_program_entry = value.bool(what)?,
        15 => node.id = id(value)?,
        16 => node.local_root_arguments_index = Some(value.u32(what)?).filter(|&index| index != u32::MAX),
        17 => node.shares_input_of = Some(id(value)?),
        18 => node.dispatch_grid = Some(value.numbers(what)?),
        19 => node.max_recursion_depth = Some(value.u32(what)?),
        20 => node.inputs = ports()?,
        21 => node.outputs = ports()?,
        22 => node.max_dispatch_grid = Some(value.numbers(what)?),
        _ => {}
    }
    Ok(())
}

fn id(value: Node<'_>) -> Result<NodeId> {
    const WHAT: &str = "a node's id";
    let [name, index] = value.fields(WHAT)?;
    Ok(NodeId { name: name.string(WHAT)?.into(), index: index.u32(WHAT)? })
}

fn port(tags: Node<'_>) -> Result<NodePort> {
    const WHAT: &str = "a node's input or output";
    let mut port = NodePort::default();
    for pair in tags.tagged(WHAT)? {
        let (tag, value) = pair?;
        let positive = || value.u32(WHAT).map(|number| (number != 0).then_some(number));
        match tag {
            0 => port.target = Some(id(value)?),
            1 => {
                let flags = value.u32(WHAT)?;
                port.kind = (flags & 0x7f).into();
                (port.tracks_sharing, port.globally_coherent) = (flags & 0x100 != 0, flags & 0x200 != 0);
            }
            2 => read_record(&mut port, value)?,
            3 => port.max_records = positive()?,
            4 => port.max_records_shared_with = Some(value.u32(WHAT)?),
            5 => port.array_size = positive()?,
            6 => port.sparse = value.bool(WHAT)?,
            _ => {}
        }
    }
    Ok(port)
}

fn read_record(port: &mut NodePort, tags: Node<'_>) -> Result<()> {
    const WHAT: &str = "a node's record";
    for pair in tags.tagged(WHAT)? {
        match pair? {
            (0, size) => port.record_size = Some(size.u32(WHAT)?),
            (1, grid) => {
                let [offset, component_type, components] = grid.numbers(WHAT)?;
                port.record_grid = Some(RecordGrid { offset, component_type: component_type.into(), components });
            }
            (2, alignment) => port.record_alignment = Some(alignment.u32(WHAT)?),
            _ => {}
        }
    }
    Ok(())
}
