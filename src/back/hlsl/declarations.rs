//! Prints what lies outside functions: resources, constant buffers, other globals, root signatures and subobjects.

use super::{
    literal::literal,
    names::{Scope, identifier, quoted},
    outline::Home,
    writer::Writer,
};
use crate::{
    base::{
        Result,
        d3d::{ResourceClass, ResourceKind},
    },
    format::{
        container::{SubobjectKind, SubobjectValue},
        root_signature::RootSignature,
    },
    model::{
        Binding, Format,
        ir::{Data, Member, Storage, Type, cbuffer_offset},
    },
};

/// The macro that holds a shader's root signature.
pub const ROOT_SIGNATURE: &str = "ROOT_SIGNATURE";

fn register(binding: &Binding) -> String {
    let first = binding.register.map(|first| format!("{}{first}", binding.resource.class.letter()));
    let space = binding.space.filter(|&space| space > 0).map(|space| format!("space{space}"));
    let both = Vec::from_iter(first.into_iter().chain(space)).join(", ");
    if both.is_empty() { both } else { format!(" : register({both})") }
}

/// As string pieces, a line each.
pub fn root_signature_text(root: &RootSignature) -> String {
    Vec::from_iter(root.to_string().lines().map(quoted)).join("\n    ")
}

impl<'a> Writer<'a> {
    /// The members of a `cbuffer` or a `tbuffer`.
    pub fn block_members(&self, id: usize) -> Option<&'a [Member]> {
        match (self.module.variables[id].storage, &self.module.variables[id].declared.ty) {
            (Storage::Block(_), Type::Struct(owner)) => Some(&self.module.structs[*owner].members),
            _ => None,
        }
    }

    pub fn name_globals(&mut self, variables: &[usize]) {
        self.globals.reserve(ROOT_SIGNATURE);
        for &id in variables {
            let variable = &self.module.variables[id];
            match (variable.storage, &variable.declared.ty) {
                (Storage::Block(_), Type::Struct(owner)) => {
                    // The name of a block hides nothing, and may repeat.
                    self.variable_names[id] = Scope::default().claim(&variable.declared.name, None);
                    self.struct_names[*owner].1 = self.module.structs[*owner]
                        .members
                        .iter()
                        .map(|member| self.globals.claim(&member.name, None))
                        .collect();
                    (0..self.struct_names[*owner].1.len())
                        .for_each(|at| self.add_symbol(&Data::Member(*owner, at), Home::Global));
                }
                (
                    Storage::Resource(_)
                    | Storage::Uniform
                    | Storage::GroupShared
                    | Storage::Static
                    | Storage::Constant,
                    _,
                ) => {
                    self.variable_names[id] = self.globals.claim(&variable.declared.name, None);
                }
                _ => continue,
            }
            self.add_symbol(&Data::Variable(id), Home::Global);
        }
    }

    pub fn root_signature(&mut self) {
        if let Some(root) = &self.shader.root_signature {
            self.gap();
            self.line(&format!(
                "#define {ROOT_SIGNATURE} \\\n    {}",
                root_signature_text(root).replace('\n', " \\\n")
            ));
        }
    }

    pub fn declare_globals(&mut self, variables: &[usize]) -> Result<()> {
        let mut before = None;
        for &id in variables {
            let (variable, name) = (&self.module.variables[id], self.variable_names[id].clone());
            let binding = if let Storage::Resource(at) | Storage::Block(at) = variable.storage {
                self.shader.bindings.get(at)
            } else {
                None
            };
            let text = match (variable.storage, binding) {
                (Storage::Block(_), Some(binding)) => {
                    self.constant_buffer(id, binding);
                    before = None;
                    continue;
                }
                (_, Some(binding)) => self.declaration(&variable.declared, &name) + &register(binding),
                (Storage::GroupShared, _) => format!("groupshared {}", self.declaration(&variable.declared, &name)),
                (Storage::Static | Storage::Constant | Storage::Uniform, _) => {
                    let values =
                        Vec::from_iter(variable.initial.iter().map(
                            |&(ty, bits)| match variable.declared.ty.innermost() {
                                Type::Numeric(numeric) if numeric.scalar.bits() == ty.bits() => {
                                    literal(numeric.scalar, bits, false)
                                }
                                _ => literal(ty, bits, false),
                            },
                        ));
                    let initial = match (&variable.declared.ty, &values[..]) {
                        (_, []) => String::new(),
                        (Type::Numeric(_), [only]) => format!(" = {only}"),
                        _ if values.len() <= 8 => format!(" = {{ {} }}", values.join(", ")),
                        _ => format!(
                            " =\n{{\n{}}}",
                            String::from_iter(values.chunks(8).map(|row| format!("    {},\n", row.join(", "))))
                        ),
                    };
                    let start = match variable.storage {
                        Storage::Uniform => "",
                        Storage::Constant if !values.is_empty() => "static const ",
                        _ => "static ",
                    };
                    format!("{start}{}{initial}", self.declaration(&variable.declared, &name))
                }
                _ => continue,
            };
            if before.replace(binding.is_some()) != Some(binding.is_some()) {
                self.gap();
            }
            self.budget.spend(text.len())?;
            let start = self.out.text.len();
            self.line(&(text + ";"));
            self.declared(start, [Data::Variable(id)]);
        }
        Ok(())
    }

    fn constant_buffer(&mut self, id: usize, binding: &Binding) {
        let (Some(members), &Type::Struct(owner)) = (self.block_members(id), &self.module.variables[id].declared.ty)
        else {
            return;
        };
        let order = &self.module.structs[owner].order;
        let is_natural = order.is_sorted()
            && members.iter().enumerate().all(|(at, member)| {
                cbuffer_offset(members.get(..at).unwrap_or_default(), &member.ty, &self.module.structs) == member.offset
            });
        // Globals take the first register that is free.
        let is_taken = |at: u32| {
            let mut others = self
                .shader
                .bindings
                .iter()
                .filter(|other| other.resource.class == ResourceClass::Cbv && other.space == Some(0));
            others.any(|other| {
                other.register.is_some_and(|first| at >= first && at - first < other.count.unwrap_or(u32::MAX))
            })
        };
        let is_first_free = binding
            .register
            .is_none_or(|register| binding.space == Some(0) && register < 64 && (0..register).all(is_taken));
        // FXC lets a global choose its row.
        let has_rows = self.shader.format == Format::Dxbc && members.iter().all(|member| member.offset % 16 == 0);
        let is_implicit = binding.name.as_deref() == Some("$Globals") && is_first_free && (is_natural || has_rows);
        self.gap();
        if !is_implicit {
            let keyword = if binding.resource.kind == ResourceKind::TBUFFER { "tbuffer" } else { "cbuffer" };
            let start = self.out.text.len();
            self.line(&format!("{keyword} {}{}\n{{", self.variable_names[id], register(binding)));
            self.declared(start, [Data::Variable(id)]);
            self.depth += 1;
        }
        let mut lines =
            Vec::from_iter(order.iter().zip(members.iter().zip(self.struct_names[owner].1.clone()).enumerate()));
        lines.sort_by_key(|line| line.0);
        for (_, (at, (member, name))) in lines {
            let component = ["", ".y", ".z", ".w"].get((member.offset % 16 / 4) as usize).unwrap_or(&"");
            let keyword = if is_implicit { "register" } else { "packoffset" };
            let place =
                if is_natural { String::new() } else { format!(" : {keyword}(c{}{component})", member.offset / 16) };
            let start = self.out.text.len();
            self.line(&format!("{}{place};", self.declaration(member, &name)));
            self.declared(start, [Data::Member(owner, at)]);
        }
        if !is_implicit {
            self.depth -= 1;
            self.line("};");
        }
    }

    pub fn subobjects(&mut self) {
        let export = |name: &Option<String>| quoted(name.as_deref().unwrap_or_default());
        for subobject in &self.shader.subobjects {
            let mut kind = subobject.kind.to_string();
            let value = match &subobject.value {
                SubobjectValue::Config { flags } => format!("{:#x}", flags.0),
                SubobjectValue::RootSignature { .. } => {
                    let named = self.shader.library_root_signatures.iter().find(|named| named.name == subobject.name);
                    named.map_or("DXLENS_CANNOT_EXPRESS_subobject".into(), |named| {
                        // The keyword says that it is local.
                        let mut root = named.root_signature.clone();
                        root.flags.0 &= if subobject.kind == SubobjectKind::LOCAL_ROOT_SIGNATURE { !0x80 } else { !0 };
                        Some(root_signature_text(&root)).filter(|text| !text.is_empty()).unwrap_or(quoted(""))
                    })
                }
                SubobjectValue::Association { subobject, exports } => {
                    format!("{}, {}", quoted(subobject), quoted(&exports.join(";")))
                }
                SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
                    format!("{max_payload_size}, {max_attribute_size}")
                }
                SubobjectValue::PipelineConfig { max_recursion_depth, flags } => flags
                    .map_or(max_recursion_depth.to_string(), |flags| format!("{max_recursion_depth}, {:#x}", flags.0)),
                SubobjectValue::HitGroup { geometry, any_hit, closest_hit, intersection } => {
                    kind = format!("{geometry}HitGroup");
                    Vec::from_iter(
                        [any_hit, closest_hit].into_iter().chain((geometry.0 > 0).then_some(intersection)).map(export),
                    )
                    .join(", ")
                }
                SubobjectValue::Unknown { .. } => "DXLENS_CANNOT_EXPRESS_subobject".into(),
            };
            if value.starts_with("DXLENS") {
                self.cannot_express("a subobject");
            }
            let is_long = value.contains('\n');
            if is_long || !self.out.text.ends_with(" };\n") {
                self.gap();
            }
            let value = if is_long { format!("\n{{\n    {value}\n}}") } else { format!(" {{ {value} }}") };
            self.line(&format!("{} {} ={value};", identifier(&kind), identifier(&subobject.name)));
        }
    }
}
