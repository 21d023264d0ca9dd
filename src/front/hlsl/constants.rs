//! The constants and samplers of Direct3D 9, which lie in registers of their own.

use super::Reader;
use crate::{
    base::{
        DiagnosticKind,
        d3d::{ResourceClass, ResourceKind, ResourceType},
    },
    format::declarations::{Function, Parsed, Variable},
    model::{Binding, BufferKind, Field},
};

impl Reader<'_> {
    pub(super) fn read_constants(&mut self, entry: Option<&Function>) -> Parsed<()> {
        let parameters = entry.and_then(|own| own.parameters.as_ref().ok()).into_iter().flatten();
        let mut sets = ['c', 'i', 'b'].map(|letter| (letter, Vec::new()));
        let mut unplaced = Vec::new();
        for variable in self.unit.uniforms.iter().chain(parameters.filter(|own| own.has("uniform"))) {
            if let Some(name) = variable.ty.object().filter(|name| name.to_ascii_lowercase().starts_with("sampler")) {
                let resource = ResourceType {
                    class: ResourceClass::Sampler,
                    kind: ResourceKind::SAMPLER,
                    ..ResourceType::default()
                };
                let (id, count) = (self.shader.bindings.len() as u32, variable.ty.count());
                self.shader.bindings.push(Binding {
                    id,
                    count,
                    type_name: name.into(),
                    ..self.binding(variable, resource, Some(0))
                });
            }
            let Some(field) = self.uniform(variable)? else { continue };
            let mut is_placed = false;
            for (letter, fields) in &mut sets {
                if let Some((_, number)) = self.register(variable, &[*letter]).and_then(|own| own.slot) {
                    fields.push(Field { packed_at: Some(number.saturating_mul(16)), ..field.clone() });
                    is_placed = true;
                }
            }
            unplaced.extend((!is_placed).then_some(variable));
        }
        for (letter, mut fields) in sets.into_iter().filter(|set| !set.1.is_empty()) {
            fields.sort_by_cached_key(|field| field.packed_at.map_or(0, u64::from));
            let owner = Variable { name: letter.to_string().into(), ..Variable::default() };
            let buffer = self.buffer(&owner, BufferKind::Cbuffer, fields)?;
            self.shader.buffers.push(buffer);
        }
        if let Some(first) = unplaced.first() {
            let names = Vec::from_iter(unplaced.iter().take(32).map(|own| &*own.name)).join(", ");
            let message =
                format!("FXC gives registers to the constants that the code reads, so these have none here: {names}");
            self.say(DiagnosticKind::SOURCE_ASSUMED, &first.extent, &message);
        }
        Ok(())
    }
}
