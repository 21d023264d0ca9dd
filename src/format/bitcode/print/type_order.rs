//! The order in which LLVM lists a module's structs: that of their first use. Unused ones are not listed.

use super::metadata::references;
use crate::format::bitcode::{
    Body, Constant, Metadata, MetadataId, Module, Operation, Type, TypeId, ValueId, ValueKind,
};

struct Finder<'m> {
    module: &'m Module,
    structs: Vec<TypeId>,
    seen_types: Vec<bool>,
    seen_values: Vec<bool>,
    seen_nodes: Vec<bool>,
    /// Empty between visits, and kept for its room.
    pending: Vec<Item>,
}

enum Item {
    Value(ValueId),
    Metadata(MetadataId),
}

fn is_new(seen: &mut [bool], position: usize) -> bool {
    seen.get_mut(position).is_some_and(|seen| !std::mem::replace(seen, true))
}

impl Finder<'_> {
    #[inline]
    fn ty(&mut self, first: TypeId) {
        if !is_new(&mut self.seen_types, first.index()) {
            return;
        }
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            let parts: Vec<TypeId> = match self.module.ty(id) {
                Some(Type::Pointer(part, _) | Type::Array(_, part) | Type::Vector(_, part)) => vec![part],
                Some(Type::Function { result, parameters, .. }) => {
                    [result].into_iter().chain(self.module.type_list(parameters)).collect()
                }
                _ => self.module.fields(id).collect(),
            };
            self.structs.extend(self.module.struct_name(id).map(|_| id));
            pending.extend(parts.into_iter().rev().filter(|part| is_new(&mut self.seen_types, part.index())));
        }
    }

    /// Visits a constant or a node, and all that it is made of.
    fn visit(&mut self, body: &Body, first: Item) {
        let (module, mut pending, mut next) = (self.module, std::mem::take(&mut self.pending), Some(first));
        while let Some(item) = next {
            let start = pending.len();
            match item {
                Item::Value(id) => {
                    if let Some(value) = body.value(module, id)
                        && let ValueKind::Constant(constant) = value.kind
                        && is_new(&mut self.seen_values, id.index())
                    {
                        self.ty(value.ty);
                        match constant {
                            Constant::Aggregate(parts) | Constant::ElementPointer { operands: parts, .. } => {
                                pending
                                    .extend(module.numbers(parts).iter().map(|&part| Item::Value(ValueId::new(part))));
                            }
                            Constant::Cast(_, part) => pending.push(Item::Value(part)),
                            _ => {}
                        }
                    }
                }
                Item::Metadata(id) => match body.item(module, id) {
                    Some(Metadata::Value(_, value)) => pending.push(Item::Value(*value)),
                    Some(node) if is_new(&mut self.seen_nodes, id.index()) => {
                        pending.extend(references(module, node).map(Item::Metadata))
                    }
                    _ => {}
                },
            }
            pending.get_mut(start..).unwrap_or_default().reverse();
            next = pending.pop();
        }
        self.pending = pending;
    }

    fn body(&mut self, body: &Body) {
        let module = self.module;
        self.seen_values.truncate(module.values.len());
        // Only constants are left to visit.
        let is_seen = body.values.iter().map(|value| !matches!(value.kind, ValueKind::Constant(_)));
        self.seen_values.extend(is_seen);
        let mut attachments = body.attachments.iter().peekable();
        for (position, instruction) in (0..).zip(&body.instructions) {
            instruction.result.and_then(|id| body.value(module, id)).into_iter().for_each(|result| self.ty(result.ty));
            let parameters = match instruction.operation {
                Operation::Call(.., ty) => super::instruction::parameters(module, ty),
                _ => &[],
            };
            // LLVM keeps the function last among a call's operands, but a function adds no type here.
            for (number, id) in body.operands(instruction).enumerate() {
                let is_metadata = parameters
                    .get(number.wrapping_sub(1))
                    .is_some_and(|&ty| module.ty(TypeId::new(ty)) == Some(Type::Metadata));
                if is_metadata {
                    self.visit(body, Item::Metadata(MetadataId(id.0)));
                } else if self.seen_values.get(id.index()) == Some(&false) {
                    self.visit(body, Item::Value(id));
                }
            }
            while let Some(attachment) = attachments.next_if(|attachment| attachment.0 == position) {
                self.visit(body, Item::Metadata(attachment.2));
            }
        }
    }
}

pub(super) fn structs<'m>(module: &Module, bodies: impl Iterator<Item = &'m Body>) -> Vec<TypeId> {
    let [seen_types, seen_values, seen_nodes] =
        [module.types.len(), module.values.len(), module.metadata.len()].map(|count| vec![false; count]);
    let mut finder = Finder { module, structs: Vec::new(), seen_types, seen_values, seen_nodes, pending: Vec::new() };
    let outside = Body::default();
    for variable in &module.variables {
        finder.ty(variable.ty);
        variable.initializer.into_iter().for_each(|id| finder.visit(&outside, Item::Value(id)));
    }
    let mut bodies = bodies.peekable();
    for (position, function) in module.functions.iter().enumerate() {
        finder.ty(function.ty);
        bodies.next_if(|body| body.function == position).into_iter().for_each(|body| finder.body(body));
    }
    for &id in module.named_metadata.iter().flat_map(|named| module.numbers(named.1)) {
        finder.visit(&outside, Item::Metadata(MetadataId::new(id)));
    }
    finder.structs
}
