//! The entry points and the subobjects of a library.

use super::{Reader, offers::stated_stage};
use crate::{
    base::d3d::{MinPrecision, ShaderKind},
    format::{
        container::{HitGroupKind, RayPipelineFlags, StateObjectFlags, Subobject, SubobjectKind, SubobjectValue},
        declarations::{Attribute, Base, Fault, Function, Parsed, Variable},
        root_signature::{RootFlags, RootSignature},
    },
    model::{Element, Entry, NamedRootSignature},
};

impl Reader<'_> {
    pub(super) fn read_library(&mut self) -> Parsed<()> {
        let exports = &self.flags.exports;
        for function in &self.unit.functions {
            let own = &*function.head.name;
            let exported = exports.iter().filter(|export| export.1 == own).map(|export| &*export.0);
            let names = Vec::from_iter(exported.chain(exports.is_empty().then_some(own)));
            let entry = match stated_stage(&function.head)? {
                _ if names.is_empty() => continue,
                _ if self.is_fxc() && function.head.has("export") => self.exported(function)?,
                Some(stage) => self.entry(function, stage)?,
                None => continue,
            };
            self.spend(4096 * names.len(), &function.head.extent)?;
            self.shader
                .entries
                .extend(names.into_iter().map(|name| Entry { name: Some(name.into()), ..entry.clone() }));
        }
        if !self.is_fxc() {
            // DXC sorts them by their symbols, and those of ray tracing start with a mark.
            self.shader.entries.sort_by_cached_key(|own| {
                match (own.stage.is_ray_tracing(), own.name.clone().unwrap_or_default()) {
                    (true, name) => format!("\u{1}{name}@"),
                    (_, name) => name,
                }
            });
        }
        let members = self.unit.records.iter().flat_map(|record| &record.attributes);
        self.shader.payload_qualifiers = members.into_iter().any(|own| own.name == "raypayload")
            && self.model.is_some_and(|model| model.version.minor >= 7);
        self.unit.uniforms.iter().try_for_each(|variable| self.read_subobject(variable))
    }

    /// A function of FXC's library. Each parameter starts a register.
    fn exported(&self, function: &Function) -> Parsed<Entry> {
        let (head, parameters) = (&function.head, function.parameters.as_deref().map_err(Fault::clone)?);
        let mut entry = Entry { name: Some(head.name.to_string()), stage: ShaderKind::UNKNOWN, ..Entry::default() };
        let result = Variable { modifiers: vec!["out"], ..head.clone() };
        for parameter in [&result].into_iter().filter(|own| own.ty.base != Base::Void).chain(parameters) {
            self.size_of(parameter)?;
            let numeric = parameter.ty.numeric().filter(|_| parameter.ty.lengths.is_empty());
            let shape =
                self.shape(numeric.ok_or_else(|| parameter.fault("FXC exports only scalars, vectors and matrices"))?);
            let ((rows, columns), is_out) = (shape.vectors(), parameter.has("out"));
            let sides = [
                (!is_out || parameter.has("in"), &mut entry.inputs),
                (is_out || parameter.has("inout"), &mut entry.outputs),
            ];
            for (_, elements) in sides.into_iter().filter(|side| side.0) {
                elements.push(Element {
                    id: elements.len() as u32,
                    semantic: parameter.semantic.as_deref().unwrap_or(&parameter.name).into(),
                    register: Some(elements.last().map_or(0, |last| last.register.unwrap_or(0) + last.rows)),
                    column: Some(0),
                    rows,
                    columns,
                    component_type: shape.component_type,
                    min_precision: MinPrecision::DEFAULT,
                    type_name: shape.component_type.hlsl(columns, false),
                    member: Some(parameter.name.to_string()),
                    span: self.text.span(&parameter.extent),
                    ..Element::default()
                });
            }
        }
        Ok(entry)
    }

    fn read_subobject(&mut self, variable: &Variable) -> Parsed<()> {
        use {SubobjectKind as Kind, SubobjectValue as Value};
        let Some(ty) = variable.ty.object() else { return Ok(()) };
        let items = Attribute { name: ty.into(), arguments: variable.items.clone(), extent: variable.extent.clone() };
        let (name, shader) = (variable.name.to_string(), |at| {
            items.text(at).map(|own| Some(own.to_owned()).filter(|own| !own.is_empty()))
        });
        let (kind, value) = match ty {
            "StateObjectConfig" => {
                (Kind::STATE_OBJECT_CONFIG, Value::Config { flags: StateObjectFlags(items.number(0)?.into()) })
            }
            "GlobalRootSignature" | "LocalRootSignature" => {
                let (local, root) = (ty.starts_with('L'), self.root_signature(items.text(0)?, variable));
                let named = |root_signature| NamedRootSignature { name: name.clone(), local, root_signature };
                self.shader.library_root_signatures.extend(root.map(|root| {
                    named(if local { RootSignature { flags: root.flags | RootFlags::LOCAL, ..root } } else { root })
                }));
                (
                    if local { Kind::LOCAL_ROOT_SIGNATURE } else { Kind::GLOBAL_ROOT_SIGNATURE },
                    Value::RootSignature { offset: 0, size: 0 },
                )
            }
            "SubobjectToExportsAssociation" => {
                let exports = items.text(1)?.split(';').map(str::trim).filter(|own| !own.is_empty()).map(String::from);
                (Kind::ASSOCIATION, Value::Association { subobject: items.text(0)?.into(), exports: exports.collect() })
            }
            "RaytracingShaderConfig" => (
                Kind::SHADER_CONFIG,
                Value::ShaderConfig { max_payload_size: items.number(0)?, max_attribute_size: items.number(1)? },
            ),
            "RaytracingPipelineConfig" | "RaytracingPipelineConfig1" => {
                let flags =
                    ty.ends_with('1').then(|| items.number(1)).transpose()?.map(|bits| RayPipelineFlags(bits.into()));
                let kind = if flags.is_some() { Kind::PIPELINE_CONFIG_1 } else { Kind::PIPELINE_CONFIG };
                (kind, Value::PipelineConfig { max_recursion_depth: items.number(0)?, flags })
            }
            "TriangleHitGroup" | "ProceduralPrimitiveHitGroup" => {
                let (geometry, intersection) = if ty.starts_with('T') {
                    (HitGroupKind::TRIANGLE, None)
                } else {
                    (HitGroupKind::PROCEDURAL, shader(2)?)
                };
                (
                    Kind::HIT_GROUP,
                    Value::HitGroup { geometry, any_hit: shader(0)?, closest_hit: shader(1)?, intersection },
                )
            }
            _ => return Ok(()),
        };
        self.shader.subobjects.push(Subobject { kind, name, value });
        Ok(())
    }
}
