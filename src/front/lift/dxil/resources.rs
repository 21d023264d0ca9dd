//! The resources of a module, with the types that LLVM has for those that reflection does not describe.

use std::collections::HashMap;

use super::{Reader, types::Known};
use crate::{
    base::{
        Result,
        d3d::{ResourceKind, ResourceType},
    },
    format::bitcode::TypeId,
    model::ir::{Scalar, Type},
};

impl Reader<'_> {
    pub(super) fn declare_resources(&mut self) -> Result<()> {
        let records: HashMap<_, _> =
            self.records.resources.iter().map(|record| ((record.ty.class, record.id), record)).collect();
        for (position, binding, buffer) in self.to.bindings() {
            let record = records.get(&(binding.resource.class, binding.id));
            let stored =
                record.and_then(|record| record.variable_type).map(|ty| self.module.peel_arrays(ty)).transpose()?;
            let stored = stored.map(|stored| stored.1);
            let contents = if buffer.is_none() { self.stored_contents(&binding.resource, stored)? } else { None };
            let texel = stored.and_then(|ty| self.module.fields(ty).next()).and_then(|ty| {
                self.lanes_of(ty).or_else(|| Some((Scalar::UINT, self.data_layout.room(ty, 0).ok()?.size / 4)))
            });
            let variable =
                self.to.declare_binding(position, binding, buffer, contents, texel.unwrap_or((Scalar::FLOAT, 4)));
            self.globals.extend(record.and_then(|record| record.variable).map(|global| (global, variable)));
        }
        Ok(())
    }

    fn stored_contents(&mut self, resource: &ResourceType, stored: Option<TypeId>) -> Result<Option<Type>> {
        let element = stored.and_then(|ty| self.module.fields(ty).next());
        match resource.kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                let only = element.filter(|&only| {
                    stored.is_some_and(|ty| self.module.fields(ty).len() == 1)
                        && self.module.fields(only).len() > 0
                        && self.lanes_of(only).is_none()
                });
                let ty = only.or(stored).map(|ty| self.convert(ty, &Known::default(), true, 0)).transpose()?;
                Ok(ty.filter(|ty| {
                    matches!(ty, Type::Struct(_))
                        && resource.size.is_none_or(|size| size == ty.size(&self.to.out.structs))
                }))
            }
            ResourceKind::STRUCTURED_BUFFER => {
                element.map(|ty| self.convert(ty, &Known::default(), false, 0)).transpose()
            }
            _ => Ok(None),
        }
    }
}
