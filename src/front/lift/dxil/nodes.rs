//! The inputs and outputs of a work graph's node.

use super::{Reader, Value};
use crate::{
    base::d3d::{NodePort, NodePortKind, NodeState},
    format::bitcode::TypeId,
    front::lift::{operations::Call, places::Address, resources::Handle},
    model::ir::{Data, Effect, Member, Node, Op, Scalar, Storage, Struct, Type},
};

impl Reader<'_> {
    pub(super) fn declare_ports(&mut self, node: &NodeState) {
        let outputs = node.outputs.iter().enumerate().map(|(position, port)| (Some(position), port));
        for (position, port) in node.inputs.iter().take(1).map(|port| (None, port)).chain(outputs) {
            // Until the code takes a pointer to a record, only its size is known.
            let (size, word) = (port.record_size.unwrap_or(0), Type::vector(Scalar::UINT, 1));
            let grid = port.record_grid.as_ref().map(|grid| {
                Member::new(
                    "grid",
                    Type::vector(Scalar::of(grid.component_type), grid.components.clamp(1, 3)),
                    grid.offset,
                )
            });
            let (start, end) = grid
                .as_ref()
                .map_or((0, 0), |grid| (grid.offset, grid.offset.saturating_add(grid.ty.size(&self.to.out.structs))));
            let words = |start: u32, end: u32| {
                (end.saturating_sub(start) >= 4)
                    .then(|| Member::new("data", word.clone().array((end - start) / 4, 4), start))
            };
            let members = [words(0, start), grid, words(end, size)].into_iter().flatten().collect();
            let record = self
                .to
                .out
                .structs
                .add(as_record(Struct { name: "Record".into(), members, size, ..Struct::default() }, port));
            let kind = [
                if port.globally_coherent { "globallycoherent " } else { "" },
                port.kind.name().unwrap_or("UnknownPort"),
            ]
            .concat();
            let ty = if size == 0 { Type::named(kind) } else { Type::template(&kind, Type::Struct(record)) };
            let variable = self.to.add_parameter(
                "",
                &port.target.as_ref().map_or("input".into(), |target| format!("to{}", target.name)),
                ty,
            );
            self.to.out.variables[variable].storage = Storage::Port(position);
            self.to.interface.ports.insert(position, (variable, record));
        }
    }

    pub(super) fn node_operation(&mut self, call: &Call, result: Option<TypeId>) -> Option<Value> {
        let node = self.to.shader.entries.get(self.to.interface.entry?)?.state.node.as_ref()?;
        if matches!(call.name, "CreateNodeInputRecordHandle" | "CreateNodeOutputHandle") {
            let position = (call.name == "CreateNodeOutputHandle").then_some(self.to.f.integer(call.at(0))? as usize);
            let variable = self.to.interface.ports.get(&position)?.0;
            return Some(Value::Handle(Handle { object: self.to.f.variable(variable), variable }));
        }
        let handle = call.handle?;
        let Storage::Port(position) = self.to.out.variables[handle.variable].storage else { return None };
        let (port, record) = (
            position.map_or(node.inputs.first(), |at| node.outputs.get(at))?,
            self.to.interface.ports.get(&position)?.1,
        );
        let is_per_thread = self.to.f.integer(call.at(2)).is_some_and(|flag| flag != 0);
        let counted = |op, ty, names: [&'static str; 2]| {
            Node::scalar(op, ty, &[handle.object, call.at(1)]).with(Data::Name(if is_per_thread {
                names[0]
            } else {
                names[1]
            }))
        };
        let object = match call.name {
            "AnnotateNodeHandle" | "AnnotateNodeRecordHandle" => handle.object,
            "IndexNodeHandle" => self.to.index(handle.object, call.at(1)),
            "AllocateNodeOutputRecords" => {
                let ty = Type::template(
                    if is_per_thread { "ThreadNodeOutputRecords" } else { "GroupNodeOutputRecords" },
                    Type::Struct(record),
                );
                let node = counted(
                    Op::NodeRecords,
                    Scalar::Object,
                    ["GetThreadNodeOutputRecords", "GetGroupNodeOutputRecords"],
                );
                self.to.f.add(Node { object: Some(ty), name: Some("records".into()), ..node })
            }
            "IncrementOutputCount" => self.to.f.add(counted(
                Op::NodeCount,
                Scalar::Void,
                ["ThreadIncrementOutputCount", "GroupIncrementOutputCount"],
            )),
            "GetNodeRecordPtr" => {
                let Type::Struct(stored) =
                    self.convert(self.module.pointee(result?)?, &Default::default(), false, 0).ok()?
                else {
                    return None;
                };
                self.to.out.structs[record] = as_record(self.to.out.structs[stored].clone(), port);
                let has_many =
                    position.is_some() || matches!(port.kind, NodePortKind::GROUP_INPUT | NodePortKind::RW_GROUP_INPUT);
                let args = if has_many { vec![handle.object, call.at(1)] } else { vec![handle.object] };
                let is_fixed = matches!(
                    port.kind,
                    NodePortKind::THREAD_INPUT | NodePortKind::GROUP_INPUT | NodePortKind::DISPATCH_INPUT
                );
                let object = self.to.f.apply(Op::NodeRecord, Scalar::Object, &args);
                return Some(Value::Address(Address::new(
                    object,
                    Type::Struct(record),
                    if is_fixed { Effect::Fixed } else { Effect::Read },
                )));
            }
            _ => return None,
        };
        Some(Value::Handle(Handle { object, ..handle }))
    }
}

/// Gives a struct what a port says of its record. The compiler has made each short vector in it an array.
fn as_record(mut record: Struct, port: &NodePort) -> Struct {
    for member in &mut record.members {
        if let Type::Array(length @ 2..=4, _, element) = &member.ty
            && let Type::Numeric(mut numeric @ crate::model::ir::Numeric { columns: 1, .. }) = **element
        {
            numeric.columns = *length;
            member.ty = Type::Numeric(numeric);
        }
        if port.record_grid.as_ref().is_some_and(|grid| grid.offset == member.offset) {
            member.semantic = "SV_DispatchGrid".into();
        }
    }
    Struct { attribute: if port.tracks_sharing { "[NodeTrackRWInputSharing] " } else { "" }, ..record }
}
