//! An entry point: its state from its attributes, and its signatures from its parameters.

use super::{Reader, elements::Signature};
use crate::{
    base::{
        DiagnosticKind,
        d3d::{
            DomainState, GeometryState, HullState, InputPrimitive, MeshState, ShaderFlags, ShaderKind, SignatureKind,
            Topology, WaveSize,
        },
    },
    format::{
        declarations::{Attribute, Base, Fault, Function, Parsed, Scalar, Type, Variable},
        root_signature::{RootSignature, RootSignatureVersion},
    },
    model::Entry,
};

/// The value of an enum that an attribute names by a string.
pub(super) fn named<T: From<u32> + ToString>(attribute: &Attribute) -> Parsed<T> {
    let text = attribute.text(0)?;
    let found = (1..=4).map(T::from).find(|value| value.to_string().eq_ignore_ascii_case(text));
    found.ok_or_else(|| Fault::new(&attribute.extent, format!("[{}] cannot be \"{text:.60}\"", attribute.name)))
}

fn required<'v>(head: &'v Variable, name: &str) -> Parsed<&'v Attribute> {
    head.attribute(name).ok_or_else(|| head.fault(format!("{} needs [{name}] for this stage", head.name)))
}

/// One element of a parameter that is an array, and how many it has.
fn one_of(parameter: &Variable) -> Parsed<(Type, u32)> {
    match (&parameter.ty.base, parameter.ty.lengths.split_first()) {
        (Base::Unknown(fault), _) => Err(fault.clone()),
        (base, Some((length, inner))) => Ok((Type { base: base.clone(), lengths: inner.into() }, length.unwrap_or(0))),
        _ => Err(parameter.fault(format!("{} must be an array", parameter.name))),
    }
}

fn element_of(parameter: &Variable) -> Parsed<&Type> {
    parameter.ty.element().ok_or_else(|| parameter.fault("this needs a type in <>"))
}

fn is_written(parameter: &Variable) -> bool {
    parameter.has("out") || parameter.has("inout")
}

fn is_read(parameter: &Variable) -> bool {
    !parameter.has("out") || parameter.has("in")
}

/// An entry whose parameters are being sorted into its signatures.
struct Interface<'r, 'a> {
    entry: Entry,
    inputs: Signature<'r, 'a>,
    outputs: Signature<'r, 'a>,
    /// Patch constants, or a mesh shader's primitives.
    third: Signature<'r, 'a>,
}

impl<'a> Reader<'a> {
    /// The last function of this name.
    fn function(&self, name: &str) -> Option<&'a Function> {
        let all = || self.unit.functions.iter().rev();
        let is_named = |own: &&Function| name.strip_prefix(&*own.head.prefix) == Some(&own.head.name);
        all().find(is_named).or_else(|| all().find(|own| *own.head.name == *name))
    }

    pub(super) fn find_entry(&self) -> Parsed<&'a Function> {
        let name = self.flags.entry.as_deref().unwrap_or("main");
        self.function(name).ok_or_else(|| {
            let offered = super::offers::entries(self.unit);
            let others = match Vec::from_iter(offered.iter().take(32).map(|own| &*own.name)).join(", ") {
                names if names.is_empty() => "The text has no function that looks like one".into(),
                names => format!("-E picks one of: {names}"),
            };
            Fault::new(&Default::default(), format!("there is no entry point {name:.60}. {others}"))
        })
    }

    pub(super) fn size_of(&self, variable: &Variable) -> Parsed<u32> {
        self.unit.room(&variable.ty, &variable.extent).map(|room| room.size)
    }

    /// A root signature that is wrong costs only itself.
    pub(super) fn root_signature(&mut self, text: &str, owner: &Variable) -> Option<RootSignature> {
        let is_old = self.flags.root_signature_profile.as_deref() == Some("rootsig_1_0");
        let parsed = if text.trim().is_empty() { RootSignature::parse("RootFlags(0)", None) } else { text.parse() };
        let parsed = parsed.map(|mut root: RootSignature| {
            is_old.then(|| root.convert(RootSignatureVersion::V1_0));
            root
        });
        parsed
            .map_err(|error| {
                self.say(
                    DiagnosticKind::TEXT_REFUSED,
                    &owner.extent,
                    &format!("in the root signature's string, {error}"),
                )
            })
            .ok()
    }

    pub(super) fn entry(&mut self, function: &Function, stage: ShaderKind) -> Parsed<Entry> {
        let (head, parameters) = (&function.head, function.parameters.as_deref().map_err(Fault::clone)?);
        let mut entry = Entry { name: Some(head.name.to_string()), stage, ..Entry::default() };
        let stated = head.attribute("rootsignature").map(|own| own.text(0)).transpose()?;
        let text = self.text.root_signature.as_deref().filter(|_| !self.is_library()).or(stated);
        entry.root_signature = text.and_then(|text| self.root_signature(text, head));
        self.read_state(&mut entry, head)?;
        if stage == ShaderKind::NODE {
            entry.state.node = Some(self.node(head, parameters)?);
            entry.state.thread_group.get_or_insert([1; 3]);
            return Ok(entry);
        } else if stage.is_ray_tracing() {
            let mut sizes = parameters.iter().map(|own| self.size_of(own));
            (entry.state.payload_size, entry.state.attribute_size) =
                (sizes.next().transpose()?, sizes.next().transpose()?);
            return Ok(entry);
        }
        let kinds = [SignatureKind::Input, SignatureKind::Output, SignatureKind::third(stage)];
        let [inputs, outputs, third] = kinds.map(|kind| Signature::new(self, stage, kind));
        let mut interface = Interface { entry, inputs, outputs, third };
        if head.ty.base != Base::Void {
            interface.outputs.add(head, &head.ty)?;
        }
        for parameter in parameters.iter().filter(|own| !(own.has("uniform") && self.is_fxc())) {
            self.read_parameter(&mut interface, parameter)?;
        }
        for index in 0..head.attribute("clipplanes").map_or(0, |own| own.arguments.len()) {
            let semantic = Some(format!("SV_ClipDistance{index}").into());
            interface.outputs.add(&Variable { semantic, ..head.clone() }, &Scalar::FLOAT.into())?;
        }
        if stage == ShaderKind::HULL {
            self.read_patch_function(&mut interface, required(head, "patchconstantfunc")?)?;
        }
        let Interface { mut entry, inputs, outputs, third } = interface;
        [inputs, outputs, third].into_iter().try_for_each(|signature| signature.finish(&mut entry))?;
        Ok(entry)
    }

    fn read_state(&self, entry: &mut Entry, head: &Variable) -> Parsed<()> {
        let (state, optional) = (&mut entry.state, |name| head.attribute(name).map(|own| own.number(0)).transpose());
        if [ShaderKind::COMPUTE, ShaderKind::MESH, ShaderKind::AMPLIFICATION].contains(&entry.stage) {
            state.thread_group = Some(required(head, "numthreads")?.three()?);
        } else if entry.stage == ShaderKind::NODE {
            state.thread_group = head.attribute("numthreads").map(Attribute::three).transpose()?;
        }
        if let Some(size) = head.attribute("wavesize") {
            let more = |position| (size.arguments.len() > position).then(|| size.number(position)).transpose();
            let min = size.number(0)?;
            state.wave_size = Some(WaveSize { min, max: more(1)?.unwrap_or(min), preferred: more(2)? });
        }
        state.group_shared_limit = optional("groupsharedlimit")?;
        entry.flags = head.attribute("earlydepthstencil").map(|_| ShaderFlags::EARLY_DEPTH_STENCIL);
        match entry.stage {
            ShaderKind::GEOMETRY => {
                let (max_vertices, instances) =
                    (required(head, "maxvertexcount")?.number(0)?, optional("instance")?.unwrap_or(1));
                state.geometry = Some(GeometryState { max_vertices, instances, ..GeometryState::default() });
            }
            ShaderKind::HULL => {
                state.hull = Some(HullState {
                    patch_constant_function: Some(required(head, "patchconstantfunc")?.text(0)?.into()),
                    input_control_points: (!self.is_fxc()).into(),
                    output_control_points: required(head, "outputcontrolpoints")?.number(0)?,
                    domain: named(required(head, "domain")?)?,
                    partitioning: named(required(head, "partitioning")?)?,
                    output_primitive: named(required(head, "outputtopology")?)?,
                    max_factor: head.attribute("maxtessfactor").map_or(Ok(64.0), |own| own.real(0))? as f32,
                });
            }
            ShaderKind::DOMAIN => {
                state.domain = Some(DomainState { domain: named(required(head, "domain")?)?, input_control_points: 0 });
            }
            ShaderKind::MESH => {
                state.mesh =
                    Some(MeshState { topology: named(required(head, "outputtopology")?)?, ..MeshState::default() });
                state.payload_size = Some(0);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_parameter(&self, interface: &mut Interface<'_, '_>, parameter: &Variable) -> Parsed<()> {
        let Interface { entry: Entry { state, stage, .. }, inputs, outputs, third } = interface;
        let primitive = (1..8).map(InputPrimitive).find(|own| own.name().is_some_and(|name| parameter.has(name)));
        let streams = [
            ("PointStream", Topology::POINT_LIST),
            ("LineStream", Topology::LINE_STRIP),
            ("TriangleStream", Topology::TRIANGLE_STRIP),
        ];
        let stream = streams.into_iter().find(|own| Some(own.0) == parameter.ty.object());
        if matches!(parameter.ty.object(), Some("InputPatch" | "OutputPatch")) {
            let count = parameter.ty.number(1).unwrap_or(0);
            state.hull.iter_mut().for_each(|own| own.input_control_points = count);
            state.domain.iter_mut().for_each(|own| own.input_control_points = count);
            state.geometry.iter_mut().for_each(|own| own.input_primitive = InputPrimitive(count.saturating_add(7)));
            return inputs.add(parameter, element_of(parameter)?);
        }
        match (&mut state.geometry, &mut state.mesh) {
            (Some(geometry), _) if stream.is_some() => {
                outputs.stream = geometry.stream_mask.count_ones();
                if outputs.stream == 4 {
                    return Err(parameter.fault("a geometry shader has 4 streams at most"));
                }
                geometry.stream_mask |= 1 << outputs.stream;
                geometry.topology = stream.map(|own| own.1).unwrap_or_default();
                outputs.add(parameter, element_of(parameter)?)
            }
            (Some(geometry), _) if primitive.is_some() || !parameter.ty.lengths.is_empty() => {
                geometry.input_primitive = primitive.unwrap_or(geometry.input_primitive);
                inputs.add(parameter, &one_of(parameter)?.0)
            }
            (_, Some(_)) if parameter.has("payload") => {
                self.size_of(parameter).map(|size| state.payload_size = Some(size))
            }
            (_, Some(mesh)) if parameter.has("indices") => one_of(parameter).map(|own| mesh.max_primitives = own.1),
            (_, Some(mesh)) if parameter.has("vertices") => {
                let ty;
                (ty, mesh.max_vertices) = one_of(parameter)?;
                outputs.add(parameter, &ty)
            }
            (_, Some(mesh)) if parameter.has("primitives") => {
                let ty;
                (ty, mesh.max_primitives) = one_of(parameter)?;
                third.add(parameter, &ty)
            }
            _ => {
                if is_read(parameter) {
                    if *stage == ShaderKind::DOMAIN { third } else { inputs }.add_beside(parameter)?;
                }
                if is_written(parameter) { outputs.add(parameter, &parameter.ty) } else { Ok(()) }
            }
        }
    }

    fn read_patch_function(&self, interface: &mut Interface<'_, '_>, attribute: &Attribute) -> Parsed<()> {
        let name = attribute.text(0)?;
        // Of several with its name, it is the last that gives a tessellation factor.
        let mut last = Err(Fault::new(&attribute.extent, format!("there is no function {name:.60}")));
        for function in
            self.unit.functions.iter().rev().filter(|own| *own.head.name == *name.rsplit("::").next().unwrap_or(name))
        {
            let mut constants = Signature::new(self, ShaderKind::HULL, SignatureKind::PatchConstant);
            let parameters = function.parameters.as_deref().map_err(Fault::clone)?;
            let result = [&function.head].into_iter().filter(|own| own.ty.base != Base::Void);
            let read = result
                .chain(parameters.iter().filter(|own| is_written(own)))
                .try_for_each(|own| constants.add(own, &own.ty));
            let has_factor = constants.has_factor();
            last = read.map(|()| (constants, parameters));
            if has_factor {
                break;
            }
        }
        let (constants, parameters) = last?;
        constants.finish(&mut interface.entry)?;
        match parameters.iter().find(|own| own.ty.object() == Some("InputPatch")) {
            Some(patch) if interface.inputs.is_empty() => self.read_parameter(interface, patch),
            _ => Ok(()),
        }
    }
}
