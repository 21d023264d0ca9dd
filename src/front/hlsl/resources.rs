//! Bindings, and the buffers behind them.

use std::collections::{BTreeMap, HashSet};

use super::{Reader, fields::component_type};
use crate::{
    base::{
        DiagnosticKind,
        d3d::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, ResourceType, SamplerKind, Version},
    },
    format::declarations::{Base, Fault, Function, Parsed, Register, Type, Variable},
    model::{Binding, Buffer, BufferKind, Field},
};

/// What an object is, by its name. `None` if it takes no descriptor.
fn resource_type(name: &str) -> Option<ResourceType> {
    use ResourceKind as Kind;
    let access = ["RW", "RasterizerOrdered", "Append", "Consume"].into_iter().find(|word| name.starts_with(word));
    let plain = name.get(access.map_or(0, str::len)..)?;
    let kind = match plain {
        "Buffer" => Kind::TYPED_BUFFER,
        "ByteAddressBuffer" => Kind::RAW_BUFFER,
        "ConstantBuffer" => Kind::CBUFFER,
        "TextureBuffer" => Kind::TBUFFER,
        "RaytracingAccelerationStructure" => Kind::ACCELERATION_STRUCTURE,
        _ if plain.starts_with("Sampler") || plain.starts_with("sampler") => Kind::SAMPLER,
        _ => (1..=Kind::FEEDBACK_TEXTURE_2D_ARRAY.0).map(Kind).find(|kind| kind.name() == Some(plain))?,
    };
    let class = match kind {
        Kind::CBUFFER => ResourceClass::Cbv,
        Kind::SAMPLER => ResourceClass::Sampler,
        _ if access.is_some() || plain.starts_with("Feedback") => ResourceClass::Uav,
        _ => ResourceClass::Srv,
    };
    let sampler = if plain.contains("Comparison") { SamplerKind::COMPARISON } else { SamplerKind::DEFAULT };
    Some(ResourceType {
        class,
        kind,
        sampler_kind: (kind == Kind::SAMPLER).then_some(sampler),
        counter: matches!(access, Some("Append" | "Consume")),
        rasterizer_ordered: access == Some("RasterizerOrdered"),
        ..ResourceType::default()
    })
}

fn buffer_kind(kind: ResourceKind) -> Option<BufferKind> {
    match kind {
        ResourceKind::CBUFFER => Some(BufferKind::Cbuffer),
        ResourceKind::TBUFFER => Some(BufferKind::Tbuffer),
        ResourceKind::STRUCTURED_BUFFER => Some(BufferKind::Structured),
        _ => None,
    }
}

/// The bindings so far, each with its buffer.
type Found = Vec<(Binding, Option<Buffer>)>;

impl Reader<'_> {
    /// The `register(…)` that holds for the profile, among those with one of these letters or with none.
    pub(super) fn register<'v>(&self, variable: &'v Variable, letters: &[char]) -> Option<&'v Register> {
        let profile = self.flags.profile.as_deref().unwrap_or_default();
        let rank = |register: &Register| match register.profile.as_deref().map(str::to_ascii_lowercase) {
            None => Some(0),
            Some(own) if own == profile => Some(2),
            Some(own) => (Some(&*own) == profile.split('_').next()).then_some(1),
        };
        let own = variable.registers.iter().filter(|own| own.slot.is_none_or(|slot| letters.contains(&slot.0)));
        own.filter_map(|own| Some(((rank(own)?, own.slot.is_some()), own))).max_by_key(|pair| pair.0).map(|pair| pair.1)
    }

    /// A binding with the register of `owner`, but for the first `taken` of them.
    pub(super) fn binding(&self, owner: &Variable, resource: ResourceType, taken: Option<u32>) -> Binding {
        let stated = self.register(owner, &[resource.class.letter()]);
        let register = stated.and_then(|own| own.slot?.1.checked_add(taken?));
        // A library leaves even the space to the linker.
        let otherwise =
            self.flags.auto_binding_space.filter(|_| &*owner.name != "$Globals").or((!self.is_library()).then_some(0));
        Binding {
            name: Some(owner.name.to_string()),
            space: stated.and_then(|own| own.space).or(register.map(|_| 0)).or(otherwise),
            register,
            count: Some(1),
            listing: resource.listing_names(),
            resource,
            span: self.text.span(&owner.extent),
            ..Binding::default()
        }
    }

    /// The component type of a texture's or a typed buffer's element.
    fn texel(&self, ty: &Type) -> Option<ComponentType> {
        let mut inner = ty;
        while let Some(record) = self.unit.record(inner).filter(|own| own.room.as_ref().is_some_and(Result::is_ok)) {
            inner = &record.members.first()?.ty;
        }
        let numeric = inner.numeric()?;
        Some(match component_type(numeric) {
            ComponentType::BOOL if self.is_fxc() => ComponentType::U32,
            ComponentType::F16 if self.is_fxc() => ComponentType::F32,
            ComponentType::I16 if self.is_fxc() => ComponentType::I32,
            ComponentType::U16 if self.is_fxc() => ComponentType::U32,
            // DXC stores a 64-bit number as two of 32 bits.
            _ if numeric.scalar.bits == 64 && !self.is_fxc() => ComponentType::U32,
            other => other,
        })
    }

    /// One resource, or an array of them. `owner` has its name, its type and its registers.
    fn resource(&self, owner: &Variable, taken: Option<u32>) -> Parsed<Option<(Binding, Option<Buffer>)>> {
        let (ty, element) = (&owner.ty, owner.ty.element());
        let Some(mut resource) = ty.object().and_then(resource_type) else { return Ok(None) };
        self.spend(size_of::<Binding>() + owner.name.len(), &owner.extent)?;
        let (mut type_name, mut buffer) = (self.unit.name(ty), None);
        let lacking = || owner.fault(format!("{} needs a type in <>", self.unit.name(ty)));
        match (resource.kind, buffer_kind(resource.kind)) {
            (_, Some(kind)) => {
                let size = buffer.insert(self.buffer_of(owner, kind, element.ok_or_else(lacking)?)?).size;
                match kind {
                    BufferKind::Structured => resource.stride = Some(size),
                    BufferKind::Cbuffer => (resource.size, type_name) = (Some(size), "cbuffer".into()),
                    _ => type_name = "tbuffer".into(),
                }
            }
            (ResourceKind::SAMPLER, _) if resource.sampler_kind == Some(SamplerKind::DEFAULT) => {
                type_name = "SamplerState".into()
            }
            (ResourceKind::SAMPLER | ResourceKind::RAW_BUFFER, _) => {}
            (ResourceKind::ACCELERATION_STRUCTURE, _) => resource.element_type = Some(ComponentType::I32),
            (ResourceKind::FEEDBACK_TEXTURE_2D | ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY, _) => {
                let is_least = element.ok_or_else(lacking)?.object() == FeedbackKind::MIN_MIP.name();
                resource.feedback = Some(if is_least { FeedbackKind::MIN_MIP } else { FeedbackKind::MIP_REGION_USED });
            }
            _ => {
                resource.element_type = element.map_or(Some(ComponentType::F32), |element| self.texel(element));
                resource.sample_count = ty.number(1).filter(|&count| count > 0);
                type_name += if element.is_none() { "<float4>" } else { "" };
            }
        }
        if resource.kind == ResourceKind::TBUFFER && !self.is_fxc() {
            resource.element_type = Some(ComponentType::U32);
        }
        [resource.globally_coherent, resource.reorder_coherent] =
            ["globallycoherent", "reordercoherent"].map(|word| owner.has(word));
        Ok(Some((Binding { count: ty.count(), type_name, ..self.binding(owner, resource, taken) }, buffer)))
    }

    /// The resources that a variable is or holds. `taken` counts the registers of each class that those before have.
    fn resources_in(
        &self,
        owner: &Variable,
        taken: &mut BTreeMap<ResourceClass, Option<u32>>,
        found: &mut Found,
    ) -> Parsed<()> {
        self.spend(size_of::<Variable>() + owner.name.len(), &owner.extent)?;
        let Some(record) = self.unit.record(&owner.ty) else {
            let Some(class) = owner.ty.object().and_then(resource_type).map(|own| own.class) else { return Ok(()) };
            let before = taken.entry(class).or_insert(Some(0));
            match self.elements_of(owner).filter(|_| self.lists_each_element()) {
                Some(elements) => {
                    for (element, index) in elements.iter().zip(0..) {
                        found.extend(self.resource(element, before.and_then(|before| before.checked_add(index)))?);
                    }
                }
                None => found.extend(self.resource(owner, *before)?),
            }
            *before = before.zip(owner.ty.count()).and_then(|(before, count)| before.checked_add(count));
            return Ok(());
        };
        if !record.room.as_ref().is_some_and(|room| room.as_ref().is_ok_and(|room| room.has_objects)) {
            return Ok(());
        } else if !owner.ty.lengths.is_empty() {
            let many = || owner.fault("dxlens lists the resources in an array of 128 structs at most");
            // FXC's registers for them depend on which the code uses.
            let registers = if self.is_fxc() { Vec::new() } else { owner.registers.clone() };
            let elements = self.elements_of(&Variable { registers, ..owner.clone() }).ok_or_else(many)?;
            return elements.iter().try_for_each(|element| self.resources_in(element, taken, found));
        }
        let inherited = || if self.is_fxc() { format!("{}.$super", owner.name).into() } else { owner.name.clone() };
        let bases = record.bases.iter().map(|&id| (inherited(), Base::Record(id).into(), &owner.modifiers));
        let members = record.members.iter().filter(|own| own.ty.numeric().is_none());
        let members =
            members.map(|own| (format!("{}.{}", owner.name, own.name).into(), own.ty.clone(), &own.modifiers));
        for (name, ty, modifiers) in bases.chain(members) {
            self.resources_in(&Variable { name, ty, modifiers: modifiers.clone(), ..owner.clone() }, taken, found)?;
        }
        Ok(())
    }

    /// Below Shader Model 5.1 there are no ranges.
    fn lists_each_element(&self) -> bool {
        self.model.is_some_and(|model| model.version < Version::new(5, 1))
    }

    /// The elements of a short array, named as the compiler names them.
    fn elements_of(&self, owner: &Variable) -> Option<Vec<Variable>> {
        /// As many as Direct3D 11 has registers.
        const MOST: u32 = 128;
        owner.ty.count().filter(|&count| count <= MOST && !owner.ty.lengths.is_empty())?;
        let mut names = vec![owner.name.to_string()];
        for &length in owner.ty.lengths.iter().flatten() {
            let indexed = |name: &String, index| {
                if self.is_fxc() { format!("{name}[{index}]") } else { format!("{name}.{index}") }
            };
            names = names.iter().flat_map(|name| (0..length).map(move |index| indexed(name, index))).collect();
        }
        let element = |name: String| Variable { name: name.into(), ty: owner.ty.base.clone().into(), ..owner.clone() };
        Some(names.into_iter().map(element).collect())
    }

    /// A `cbuffer` or a `tbuffer`.
    fn block(&self, owner: &Variable, is_texture: bool, fields: Vec<Field>) -> Parsed<(Binding, Option<Buffer>)> {
        let mut resource =
            resource_type(if is_texture { "TextureBuffer" } else { "ConstantBuffer" }).unwrap_or_default();
        let buffer = self.buffer(owner, buffer_kind(resource.kind).unwrap_or_default(), fields)?;
        resource.size = (!is_texture).then_some(buffer.size);
        resource.element_type = (is_texture && !self.is_fxc()).then_some(ComponentType::U32);
        let type_name = if is_texture { "tbuffer" } else { "cbuffer" }.into();
        Ok((Binding { type_name, ..self.binding(owner, resource, Some(0)) }, Some(buffer)))
    }

    /// A global as a field of its cbuffer.
    pub(super) fn uniform(&self, variable: &Variable) -> Parsed<Option<Field>> {
        let stated = self.register(variable, &['c']).and_then(|own| own.slot).filter(|_| variable.block.is_none());
        let packed_at = variable.packed_at.or(stated.map(|slot| slot.1.saturating_mul(16)));
        let name = format!("{}{}", variable.prefix, variable.name);
        Ok(self.field(variable)?.filter(|own| !own.type_name.is_empty()).map(|field| Field {
            name,
            packed_at,
            ..field
        }))
    }

    /// FXC lists the globals that have a `register(cN)` first.
    fn in_order_of_globals(&self, mut fields: Vec<Field>) -> Parsed<Vec<Field>> {
        if !self.is_fxc() {
            return Ok(fields);
        }
        fields.sort_by_cached_key(|own| u64::from(own.packed_at.is_none()));
        let is_mixed = fields.last().is_some_and(|own| own.packed_at.is_none());
        if is_mixed && !self.lists_each_element() && !fields.iter().filter_map(|own| own.packed_at).is_sorted() {
            let message =
                "dxlens cannot place globals for 5.1 where only some have a register(cN), and those are out of order";
            return Err(Fault::new(&Default::default(), message));
        }
        Ok(fields)
    }

    fn check_letter(&self, variable: &Variable, class: ResourceClass) -> Parsed<()> {
        let letters = Vec::from_iter(variable.registers.iter().filter_map(|own| Some(own.slot?.0)));
        if letters.is_empty() || letters.contains(&class.letter()) || self.is_fxc() {
            return Ok(());
        }
        Err(variable.fault(format!("{} takes a {} register", variable.name, class.letter())))
    }

    /// `entry` may have `uniform` parameters, which FXC binds too.
    pub(super) fn read_resources(&mut self, entry: Option<&Function>) -> Parsed<()> {
        let parameters = entry.and_then(|own| own.parameters.as_ref().ok()).into_iter().flatten();
        let parameters = parameters.filter(|own| own.has("uniform") && self.is_fxc());
        // The fields of `$Globals`, of `$Params` and of each block.
        let (mut groups, mut found) = (vec![Vec::new(); 2 + self.unit.blocks.len()], Found::new());
        let globals = self.unit.uniforms.iter().map(|own| (own, own.block.map_or(0, |block| block + 2)));
        for (variable, group) in globals.chain(parameters.map(|own| (own, 1))) {
            groups.get_mut(group).into_iter().zip(self.uniform(variable)?).for_each(|(all, field)| all.push(field));
            if let Some(resource) = variable.ty.object().and_then(resource_type) {
                self.check_letter(variable, resource.class)?;
            }
            let name = if self.is_fxc() {
                format!("{}{}", variable.prefix, variable.name).into()
            } else {
                variable.name.clone()
            };
            let owner = Variable { name, ..variable.clone() };
            self.resources_in(&owner, &mut BTreeMap::new(), &mut found)?;
            // Under -Gec, a sampler of Direct3D 9 is a texture too.
            let old = [
                ("sampler1D", "Texture1D"),
                ("sampler2D", "Texture2D"),
                ("sampler3D", "Texture3D"),
                ("samplerCUBE", "TextureCube"),
            ];
            if let Some((_, texture)) = old.into_iter().find(|pair| Some(pair.0) == owner.ty.object()) {
                let ty = Type { base: Base::Object(texture, [].into()), ..owner.ty.clone() };
                found.extend(self.resource(&Variable { ty, ..owner }, Some(0))?);
            }
        }
        let (mut groups, mut blocks) = (groups.into_iter(), Found::new());
        for (name, fields) in ["$Globals", "$Params"].into_iter().zip(groups.by_ref()) {
            let fields = self.in_order_of_globals(fields)?;
            let block = self.block(&Variable { name: name.into(), ..Variable::default() }, false, fields)?;
            blocks.extend(block.1.as_ref().is_some_and(|own| own.size > 0).then_some(block));
        }
        for (block, fields) in self.unit.blocks.iter().zip(groups) {
            let class = if block.is_texture { ResourceClass::Srv } else { ResourceClass::Cbv };
            self.check_letter(&block.declared, class)?;
            blocks.push(self.block(&block.declared, block.is_texture, fields)?);
        }
        blocks.append(&mut found);
        self.list(blocks);
        let from_heap = self.heap_buffers()?;
        self.shader.buffers.extend(from_heap);
        Ok(())
    }

    /// Numbers the bindings in the order of the compiler's listing.
    fn list(&mut self, mut found: Found) {
        let is_fxc = self.is_fxc();
        found.sort_by_cached_key(|(own, _)| {
            let place = own.span.map(|span| (span.file == 0, span.file, span.line, span.column));
            (is_fxc && own.resource.class == ResourceClass::Cbv, own.resource.class, place)
        });
        let mut counts = BTreeMap::new();
        for (binding, buffer) in found {
            let id = *counts.entry(binding.resource.class).and_modify(|count| *count += 1).or_insert(0);
            self.shader.buffers.extend(buffer.map(|own| Buffer { binding: Some(self.shader.bindings.len()), ..own }));
            self.shader.bindings.push(Binding { id, ..binding });
        }
    }

    /// The layouts of what the code takes from the descriptor heap. They have no bindings.
    pub(super) fn heap_buffers(&self) -> Parsed<Vec<Buffer>> {
        let (mut buffers, mut seen) = (Vec::new(), HashSet::new());
        for variable in
            self.unit.from_heap.iter().filter(|own| seen.insert((own.name.clone(), self.unit.name(&own.ty))))
        {
            buffers.extend(self.resource(variable, None)?.and_then(|found| found.1));
        }
        Ok(buffers)
    }

    /// A text with no profile and no resource is taken to ask how its structs lie in a cbuffer.
    pub(super) fn read_lone_structs(&mut self) -> Parsed<()> {
        if !self.shader.bindings.is_empty() || !self.shader.buffers.is_empty() {
            return Ok(());
        }
        for (id, record) in self.unit.records.iter().enumerate().skip(self.unit.built_in) {
            let is_varying = record.members.iter().any(|own| own.semantic.is_some());
            if record.name.is_empty() || record.members.is_empty() || is_varying {
                continue;
            }
            let (name, extent) = (record.name.as_str().into(), record.extent.clone());
            let owner = Variable { name, ty: Base::Record(id).into(), extent, ..Variable::default() };
            let buffer = self.buffer_of(&owner, BufferKind::Cbuffer, &owner.ty)?;
            if self.shader.buffers.is_empty() {
                let message = "the text declares no buffer, so each struct is laid out as in a ConstantBuffer";
                self.say(DiagnosticKind::SOURCE_ASSUMED, &record.extent, message);
            }
            self.shader.buffers.push(buffer);
        }
        Ok(())
    }
}
