//! Entry points and their properties.

use super::{Node, SignatureElement, demangle, property::read_tags, signature, work_graph};
use crate::{
    base::{
        Result,
        d3d::{
            DomainState, GeometryState, HullState, MeshState, Property, ShaderFlags, ShaderKind, StageState, WaveSize,
        },
    },
    format::bitcode::Attribute,
};

const TAGS: [&str; 25] = [
    "shader flags",
    "geometry state",
    "domain state",
    "hull state",
    "thread group",
    "auto binding space",
    "ray payload size",
    "ray attribute size",
    "shader kind",
    "mesh state",
    "amplification state",
    "wave size",
    "root signature",
    "node launch type",
    "node is program entry",
    "node id",
    "node local root arguments table index",
    "node shares input of",
    "node dispatch grid",
    "node max recursion depth",
    "node inputs",
    "node outputs",
    "node max dispatch grid",
    "wave size range",
    "group-shared limit",
];

/// One record of `dx.entryPoints`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The symbol of its function, if it has one.
    pub function: Option<String>,
    /// Its name, which in a library may be [mangled](demangle).
    pub name: String,
    /// The key and value of each string attribute of its function.
    pub attributes: Vec<(String, String)>,
    /// The input signature.
    pub inputs: Vec<SignatureElement>,
    /// The output signature.
    pub outputs: Vec<SignatureElement>,
    /// The patch constant signature, or a mesh shader's primitive outputs.
    pub patch_constants_or_primitives: Vec<SignatureElement>,
    /// Its stage, which only a library's entries store.
    pub kind: Option<ShaderKind>,
    /// Its flags. An empty set is not stored.
    pub flags: Option<ShaderFlags>,
    /// The properties that describe its stage.
    pub state: StageState,
    /// Every property.
    pub properties: Vec<Property>,
}

impl EntryPoint {
    pub(super) fn read(node: Node<'_>) -> Result<Self> {
        let [function, name, signatures, _, properties] = node.fields("an entry point")?;
        let [inputs, outputs, third] = signatures.fields("an entry point's signatures")?;
        let mut entry = Self {
            function: function.symbol()?,
            name: name.string("an entry point's name")?.into(),
            attributes: string_attributes(function)?,
            inputs: signature::read_all(inputs)?,
            outputs: signature::read_all(outputs)?,
            patch_constants_or_primitives: signature::read_all(third)?,
            ..Self::default()
        };
        entry.properties = read_tags(properties, &TAGS, &mut |tag, value, what| entry.set(tag, value, what))?;
        Ok(entry)
    }

    fn set(&mut self, tag: u32, value: Node<'_>, what: &'static str) -> Result<()> {
        let state = &mut self.state;
        match tag {
            0 => self.flags = Some(ShaderFlags(value.u64(what)?)),
            1 => {
                let [input, max_vertices, stream_mask, topology, instances] = value.numbers(what)?;
                let (input_primitive, topology) = (input.into(), topology.into());
                state.geometry =
                    Some(GeometryState { input_primitive, max_vertices, stream_mask, topology, instances });
            }
            2 => {
                let [domain, input_control_points] = value.numbers(what)?;
                state.domain = Some(DomainState { domain: domain.into(), input_control_points });
            }
            3 => {
                let [function, inputs, outputs, domain, partitioning, primitive, factor] = value.fields(what)?;
                state.hull = Some(HullState {
                    patch_constant_function: function.symbol()?.map(|symbol| demangle(&symbol).unwrap_or(symbol)),
                    input_control_points: inputs.u32(what)?,
                    output_control_points: outputs.u32(what)?,
                    domain: domain.u32(what)?.into(),
                    partitioning: partitioning.u32(what)?.into(),
                    output_primitive: primitive.u32(what)?.into(),
                    max_factor: factor.f32(what)?,
                });
            }
            4 => state.thread_group = Some(value.numbers(what)?),
            5 => state.auto_binding_space = Some(value.numbers(what).map(|[space]| space)?),
            6 => state.payload_size = Some(value.u32(what)?),
            7 => state.attribute_size = Some(value.u32(what)?),
            8 => self.kind = Some(value.u32(what)?.into()),
            9 => {
                let [threads, vertices, primitives, topology, payload] = value.fields(what)?;
                state.thread_group = Some(threads.numbers(what)?);
                state.payload_size = Some(payload.u32(what)?);
                state.mesh = Some(MeshState {
                    max_vertices: vertices.u32(what)?,
                    max_primitives: primitives.u32(what)?,
                    topology: topology.u32(what)?.into(),
                });
            }
            10 => {
                let [threads, payload] = value.fields(what)?;
                state.thread_group = Some(threads.numbers(what)?);
                state.payload_size = Some(payload.u32(what)?);
            }
            11 => {
                let [lanes] = value.numbers(what)?;
                state.wave_size = Some(WaveSize { min: lanes, max: lanes, preferred: None });
            }
            13..=22 if cfg!(dxlens_lean) => state.node = Some(Default::default()),
            13..=22 => work_graph::set(state.node.get_or_insert_default(), tag, value, what)?,
            23 => {
                let [min, max, preferred] = value.numbers(what)?;
                let (max, preferred) = (if max == 0 { min } else { max }, (preferred != 0).then_some(preferred));
                state.wave_size = Some(WaveSize { min, max, preferred });
            }
            24 => state.group_shared_limit = Some(value.u32(what)?),
            _ => {}
        }
        Ok(())
    }
}

fn string_attributes(function: Node<'_>) -> Result<Vec<(String, String)>> {
    let tree = function.tree;
    let function = function.value().and_then(|value| tree.module.function(value));
    let all = function.map(|function| tree.module.function_attributes(function)).unwrap_or_default();
    tree.budget.spend(all.len())?;
    let mut attributes = Vec::new();
    for attribute in all {
        if let Attribute::Text(key, value) = *attribute {
            attributes.push((tree.text(key)?, tree.text(value)?));
        }
    }
    Ok(attributes)
}
