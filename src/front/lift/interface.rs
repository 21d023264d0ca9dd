//! An entry's parameters and result, made from its signatures, and the operations that read and write them.

use std::collections::HashMap;

use super::{Lifter, offsets::Sum, operations::Call, places::Leaf, subjects};
use crate::{
    base::d3d::{
        ComponentType, InputPrimitive, Interpolation, MeshTopology, MinPrecision, ShaderKind, SignatureKind,
        SystemValue, TessellatorDomain, Topology,
    },
    model::{
        Element, Entry,
        ir::{Access, Data, Effect, Member, Node, Numeric, Op, Ref, Scalar, Storage, Struct, Subject, Type},
    },
};

/// Where an element is kept.
#[derive(Clone, Copy)]
struct Slot {
    variable: usize,
    /// Its struct and its position there, unless it has a variable to itself.
    member: Option<(usize, usize)>,
    /// The same, where it lies in each struct of an array.
    inner: Option<(usize, usize)>,
    is_per_vertex: bool,
    /// Its rows, or its rows in each of those structs.
    length: u32,
    numeric: Numeric,
}

#[derive(Default)]
pub struct Interface {
    pub entry: Option<usize>,
    slots: HashMap<(SignatureKind, u32), Slot>,
    by_value: HashMap<SystemValue, Slot>,
    /// Each stream's parameter, and the vertex that is appended to it.
    streams: HashMap<i64, [usize; 2]>,
    indices: Option<usize>,
    pub payload: Option<usize>,
    /// The variable that the function returns.
    pub result: Option<usize>,
    /// A node's input and outputs, each with its record's struct.
    pub ports: HashMap<Option<usize>, (usize, usize)>,
}

/// `SV_DispatchThreadID` gives `dispatchThreadID`, and `BLEND_WEIGHT` gives `blendWeight`.
fn plain_name(semantic: &str) -> String {
    let semantic = if semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_")) {
        semantic.get(3..).unwrap_or_default()
    } else {
        semantic
    };
    let semantic = if semantic.chars().any(char::is_lowercase) { semantic.into() } else { semantic.to_lowercase() };
    let words = semantic.split('_').filter(|word| !word.is_empty()).enumerate();
    let cased = |at, first: char| if at == 0 { first.to_ascii_lowercase() } else { first.to_ascii_uppercase() };
    words
        .flat_map(|(at, word)| word.chars().take(1).map(move |first| cased(at, first)).chain(word.chars().skip(1)))
        .collect()
}

fn numeric(element: &Element) -> Numeric {
    let is_bool = element.system_value == SystemValue::CULL_PRIMITIVE;
    Numeric::vector(
        if is_bool { Scalar::Bool } else { Scalar::of(element.component_type) },
        element.columns.clamp(1, 4),
    )
}

/// How many of an element's indices follow each other from the first.
fn run(element: &Element) -> u32 {
    element.indices.chunk_by(|a, b| a.checked_add(1) == Some(*b)).next().map_or(1, |run| run.len() as u32)
}

/// `has_twin` says whether another element has the same semantic.
fn member(element: &Element, length: u32, has_twin: bool) -> Member {
    let (index, numeric) = (element.indices.first().copied().unwrap_or(0), numeric(element));
    let number = if index > 0 || has_twin { index.to_string() } else { String::new() };
    let is_position = element.system_value == SystemValue::POSITION;
    let modifiers = match element.interpolation {
        Interpolation::CONSTANT if numeric.scalar.is_float() || element.system_value == SystemValue::NONE => {
            "nointerpolation ".into()
        }
        Interpolation::NO_PERSPECTIVE_CENTROID if is_position => "centroid ".into(),
        Interpolation::NO_PERSPECTIVE if is_position => String::new(),
        mode @ Interpolation(3..=7) => format!("{mode} "),
        _ => String::new(),
    };
    let modifiers = modifiers + element.component_type.split_norm().1;
    let name = if element.system_value == SystemValue::TARGET { "color".into() } else { plain_name(&element.semantic) };
    // The model has one minimum precision for floats, and a signature has two.
    let is_tiny = element.min_precision == MinPrecision::FLOAT_2_8;
    let one = if is_tiny { Type::named(format!("min10float{}", numeric.columns)) } else { Type::Numeric(numeric) };
    let ty = if length > 1 { one.array(length, 16) } else { one };
    Member { modifiers, semantic: format!("{}{number}", element.semantic), ..Member::new(name + &number, ty, 0) }
}

impl Lifter<'_> {
    pub(super) fn add_parameter(&mut self, modifiers: &str, name: &str, ty: Type) -> usize {
        let variable = self.add_variable(name, ty, Storage::Parameter);
        self.out.variables[variable].declared.modifiers = modifiers.into();
        self.f.parameters.push(variable);
        variable
    }

    /// Gives elements a struct, and a variable that `declare` makes of its type.
    fn add_struct(
        &mut self,
        name: &str,
        kind: SignatureKind,
        elements: &[&Element],
        is_per_vertex: bool,
        declare: impl FnOnce(&mut Self, Type) -> usize,
    ) -> usize {
        let id = self.out.structs.add(Struct { name: name.into(), ..Struct::default() });
        let variable = declare(self, Type::Struct(id));
        let has_twin = |element: &Element| {
            elements
                .iter()
                .any(|other| other.id != element.id && other.semantic.eq_ignore_ascii_case(&element.semantic))
        };
        let mut rest = elements;
        while let Some(first) = rest.first() {
            // Indices with gaps come from an array of structs, with an element for each member.
            let period = first
                .indices
                .get(run(first) as usize)
                .zip(first.indices.first())
                .map(|(next, start)| next.saturating_sub(*start));
            let ends = rest.iter().scan(0, |end, element| {
                *end += run(element);
                Some(*end)
            });
            let count = ends.take_while(|&end| end <= period.unwrap_or(0)).count();
            let group;
            (group, rest) = rest.split_at(count.max(1));
            let inner =
                period.map(|_| self.out.structs.add(Struct { name: format!("{name}Item"), ..Struct::default() }));
            let position = self.out.structs[id].members.len();
            for (at, element) in group.iter().enumerate() {
                let length = if inner.is_some() { run(element) } else { element.rows };
                self.out.structs[inner.unwrap_or(id)].members.push(member(element, length, has_twin(element)));
                let (member, inner) = (Some((id, position)), inner.map(|inner| (inner, at)));
                self.add_slot(
                    kind,
                    element,
                    Slot { variable, member, inner, is_per_vertex, length, numeric: numeric(element) },
                );
            }
            if let Some(inner) = inner {
                self.out.structs[inner].members.iter_mut().for_each(|member| member.semantic.clear());
                let ty = Type::Struct(inner).array(first.rows / run(first), 0);
                self.out.structs[id].members.push(Member { ty, modifiers: String::new(), ..member(first, 1, true) });
            }
        }
        variable
    }

    fn add_slot(&mut self, kind: SignatureKind, element: &Element, slot: Slot) {
        self.interface.slots.insert((kind, element.id), slot);
        let item = slot.inner.or(slot.member).map_or(Data::Variable(slot.variable), |(id, at)| Data::Member(id, at));
        if let Some(entry) = self.interface.entry.filter(|_| !self.is_survey) {
            self.out.subjects.insert(item, subjects::of_element(self.shader, entry, kind, element));
        }
        if kind == SignatureKind::Input && !slot.is_per_vertex {
            self.interface.by_value.insert(element.system_value, slot);
        }
    }

    /// Gives an element a variable of its own.
    fn add_alone(&mut self, kind: SignatureKind, element: &Element, storage: Storage) -> usize {
        let variable = self.add_variable("", Type::Void, storage);
        self.out.variables[variable].declared = member(element, element.rows, false);
        self.f.parameters.extend((storage == Storage::Parameter).then_some(variable));
        self.add_slot(
            kind,
            element,
            Slot {
                variable,
                member: None,
                inner: None,
                is_per_vertex: false,
                length: element.rows,
                numeric: numeric(element),
            },
        );
        variable
    }

    fn add_result(&mut self, name: &str, kind: SignatureKind, elements: &[&Element]) {
        let has_patch = self
            .interface
            .entry
            .and_then(|entry| self.shader.entries.get(entry))
            .is_some_and(|entry| entry.stage == ShaderKind::HULL);
        let variable = match elements {
            [] => return,
            // Rows of a result would all be written when it is returned.
            _ if kind == SignatureKind::Output && elements.iter().any(|element| element.rows > 1) && !has_patch => {
                self.add_struct(name, kind, elements, false, |this, ty| this.add_parameter("out ", "output", ty));
                return;
            }
            [only] if only.rows == 1 && !has_patch => self.add_alone(kind, only, Storage::Local),
            _ => {
                self.add_struct(name, kind, elements, false, |this, ty| this.add_variable("output", ty, Storage::Local))
            }
        };
        let declared = &mut self.out.variables[variable].declared;
        self.f.declared = Member { name: self.f.declared.name.clone(), ..declared.clone() };
        (declared.semantic, declared.modifiers) = Default::default();
        self.interface.result = Some(variable);
    }

    /// `is_face_bool` says that `SV_IsFrontFace` is a `bool`, which a signature calls `uint`.
    pub(super) fn declare_interface(&mut self, entry: &Entry, is_patch: bool, is_face_bool: bool) {
        use SignatureKind::{Input, Output, PatchConstant, Primitive};
        let state = &entry.state;
        let prefix = entry.stage.prefix().unwrap_or_default().to_uppercase();
        let [input, output] = ["Input", "Output"].map(|side| prefix.clone() + side);
        let [outputs, constants, primitives] =
            [Output, PatchConstant, Primitive].map(|kind| Vec::from_iter(entry.signature(kind)));
        let patch =
            |name: &str, count: u32, ty: Type| Type::Object(format!("{name}<"), ty.into(), format!(", {count}>"));
        let has_vertices = matches!(entry.stage, ShaderKind::GEOMETRY | ShaderKind::HULL | ShaderKind::DOMAIN);
        let mut inputs = entry.inputs.clone();
        for element in
            inputs.iter_mut().filter(|element| element.system_value == SystemValue::IS_FRONT_FACE && is_face_bool)
        {
            element.component_type = ComponentType::BOOL;
        }
        let (alone, inputs): (Vec<_>, Vec<_>) =
            inputs.iter().partition(|element| has_vertices && element.system_value == SystemValue::PRIMITIVE_ID);
        if entry.stage == ShaderKind::DOMAIN && !constants.is_empty() {
            self.add_struct("PatchConstants", PatchConstant, &constants, false, |this, ty| {
                this.add_parameter("", "constants", ty)
            });
        }
        let count = state
            .hull
            .as_ref()
            .map(|hull| hull.input_control_points)
            .or(state.domain.as_ref().map(|domain| domain.input_control_points));
        match (&state.geometry, count, &inputs[..]) {
            (Some(geometry), ..) if geometry.input_primitive != InputPrimitive::UNDEFINED => {
                self.add_struct(&input, Input, &inputs, true, |this, ty| {
                    match (geometry.input_primitive.control_points(), geometry.input_primitive) {
                        (Some(count), _) => this.add_parameter("", "input", patch("InputPatch", count, ty)),
                        (_, InputPrimitive(code @ 1..=3)) => {
                            this.add_parameter(&format!("{} ", geometry.input_primitive), "input", ty.array(code, 0))
                        }
                        (_, primitive) => this.add_parameter(
                            &format!("{primitive} "),
                            "input",
                            ty.array(if primitive.0 == 6 { 4 } else { 6 }, 0),
                        ),
                    }
                });
            }
            (_, Some(count @ 1..), _) => {
                let name = if state.hull.is_some() { "InputPatch" } else { "OutputPatch" };
                self.add_struct(&input, Input, &inputs, true, |this, ty| {
                    this.add_parameter("", "input", patch(name, count, ty))
                });
            }
            (.., []) => {}
            (.., [only]) => drop(self.add_alone(Input, only, Storage::Parameter)),
            _ => drop(self.add_struct(&input, Input, &inputs, false, |this, ty| this.add_parameter("", "input", ty))),
        }
        for element in alone {
            self.add_alone(Input, element, Storage::Parameter);
        }
        if let Some(geometry) = &state.geometry {
            let kind = match geometry.topology {
                Topology::POINT_LIST => "PointStream",
                Topology::LINE_LIST | Topology::LINE_STRIP => "LineStream",
                _ => "TriangleStream",
            };
            for stream in (0..4).filter(|stream| geometry.stream_mask.max(1) >> stream != 0) {
                let number = if geometry.stream_mask > 1 { stream.to_string() } else { String::new() };
                let elements = Vec::from_iter(outputs.iter().copied().filter(|element| element.stream == stream));
                let vertex = self.add_struct(&(output.clone() + &number), Output, &elements, false, |this, ty| {
                    this.add_variable(format!("output{number}"), ty, Storage::Local)
                });
                let ty = Type::template(kind, self.out.variables[vertex].declared.ty.clone());
                let parameter = self.add_parameter("inout ", &format!("stream{number}"), ty);
                self.interface.streams.insert(stream.into(), [parameter, vertex]);
            }
        } else if let Some(mesh) = state.mesh.as_ref().filter(|mesh| mesh.max_vertices > 0) {
            self.add_struct("Vertex", Output, &outputs, true, |this, ty| {
                this.add_parameter("out vertices ", "outVertices", ty.array(mesh.max_vertices, 0))
            });
            let ty = Type::vector(Scalar::UINT, if mesh.topology == MeshTopology::LINE { 2 } else { 3 });
            self.interface.indices =
                Some(self.add_parameter("out indices ", "outIndices", ty.array(mesh.max_primitives, 0)));
            if !primitives.is_empty() {
                self.add_struct("Primitive", Primitive, &primitives, true, |this, ty| {
                    this.add_parameter("out primitives ", "outPrimitives", ty.array(mesh.max_primitives, 0))
                });
            }
        } else if let Some(hull) = state.hull.as_ref().filter(|_| is_patch) {
            if !outputs.is_empty() {
                self.add_struct(&output, Output, &outputs, true, |this, ty| {
                    this.add_parameter("const ", "points", patch("OutputPatch", hull.output_control_points, ty))
                });
            }
            self.add_result("PatchConstants", PatchConstant, &constants);
        } else {
            self.add_result(&output, Output, &outputs);
        }
    }

    /// A payload that the code never reads is still a part of the interface.
    pub(super) fn declare_unread_payload(&mut self) {
        let entry = self
            .interface
            .entry
            .and_then(|entry| self.shader.entries.get(entry))
            .filter(|entry| entry.stage == ShaderKind::MESH);
        if let Some(size @ 1..) =
            entry.and_then(|entry| entry.state.payload_size).filter(|_| self.interface.payload.is_none())
        {
            let unit = if size % 4 == 0 { 4 } else { 2 };
            let members =
                vec![Member::new("unused", Type::vector(Scalar::Uint(8 * unit as u8), 1).array(size / unit, unit), 0)];
            let ty = Type::Struct(self.out.structs.add(Struct {
                name: "Payload".into(),
                members,
                size,
                ..Struct::default()
            }));
            self.add_parameter("in payload ", "meshPayload", ty);
        }
    }

    /// A value that the system gives, from the input that has it or else from a parameter of its own.
    pub(super) fn system_value(&mut self, value: SystemValue, lane: u32) -> Ref {
        let entry = self.interface.entry.and_then(|entry| self.shader.entries.get(entry)).filter(|_| self.is_survey);
        if let Some(element) = entry.and_then(|entry| entry.inputs.iter().find(|found| found.system_value == value)) {
            self.touch_element(SignatureKind::Input, element.id, None, 1 << (lane & 3), Access::Read);
        }
        let slot = self.interface.by_value.get(&value).copied().unwrap_or_else(|| {
            let domain = self.interface.entry.and_then(|entry| self.shader.entries.get(entry)?.state.domain.as_ref());
            let numeric = match value {
                SystemValue::DISPATCH_THREAD_ID | SystemValue::GROUP_ID | SystemValue::GROUP_THREAD_ID => {
                    Numeric::vector(Scalar::UINT, 3)
                }
                SystemValue::DOMAIN_LOCATION => Numeric::vector(
                    Scalar::FLOAT,
                    2 + u32::from(domain.is_some_and(|domain| domain.domain == TessellatorDomain::TRIANGLE)),
                ),
                SystemValue::START_VERTEX_LOCATION => Numeric::vector(Scalar::INT, 1),
                _ => Numeric::vector(Scalar::UINT, 1),
            };
            let name = match value {
                SystemValue::DISPATCH_THREAD_ID => "id".into(),
                SystemValue::GS_INSTANCE_ID => "instanceID".into(),
                SystemValue::OUTPUT_CONTROL_POINT_ID => "pointID".into(),
                SystemValue::DOMAIN_LOCATION => "location".into(),
                _ => plain_name(&value.to_string()),
            };
            let variable = self.add_parameter("", &name, Type::Numeric(numeric));
            self.out.variables[variable].declared.semantic = value.to_string();
            let slot = Slot { variable, member: None, inner: None, is_per_vertex: false, length: 1, numeric };
            *self.interface.by_value.entry(value).or_insert(slot)
        });
        let object = self.slot_object(slot, Ref::default(), Ref::default());
        if lane < slot.numeric.columns {
            self.load(object, slot.numeric, Effect::Fixed).at(lane)
        } else {
            self.f.constant(slot.numeric.scalar, 0)
        }
    }

    fn slot_object(&mut self, slot: Slot, mut row: Ref, vertex: Ref) -> Ref {
        let mut object = self.f.variable(slot.variable);
        if slot.is_per_vertex {
            object = self.index(object, vertex);
        }
        object = slot.member.map_or(object, |(id, position)| self.member(object, id, position));
        if let Some((id, position)) = slot.inner {
            let (item, rest) = Sum::of(&mut self.f, row).split(slot.length);
            let item = item.build(&mut self.f);
            (object, row) = (self.index(object, item), rest.build(&mut self.f));
            object = self.member(object, id, position);
        }
        if slot.length > 1 { self.index(object, row) } else { object }
    }

    pub(super) fn touch_element(
        &mut self,
        signature: SignatureKind,
        id: u32,
        row: Option<u32>,
        mask: u8,
        access: Access,
    ) {
        if let Some(entry) = self.interface.entry {
            self.f.touch(Subject::Element { entry, signature, id, row, mask }, access);
        }
    }

    /// The component that an operation's first three operands name.
    fn element(&mut self, call: &Call, kind: SignatureKind, vertex: usize) -> Option<Leaf> {
        let [id, row, column] = [0, 1, 2].map(|at| self.f.integer(call.at(at)).map(|number| number as u32));
        let access = if call.name.starts_with("Store") { Access::Write } else { Access::Read };
        self.touch_element(kind, id?, row, column.map_or(15, |column| 1 << (column & 3)), access);
        self.component(kind, id?, call.at(1), column?, call.at(vertex))
    }

    /// A component of an element. `vertex` counts only where there is one for each.
    pub(super) fn component(&mut self, kind: SignatureKind, id: u32, row: Ref, lane: u32, vertex: Ref) -> Option<Leaf> {
        let slot = *self.interface.slots.get(&(kind, id)).filter(|slot| lane < slot.numeric.columns)?;
        Some(Leaf { object: self.slot_object(slot, row, vertex), numeric: slot.numeric, lane, byte: 0 })
    }

    pub(super) fn stage_operation(&mut self, call: &Call) -> Option<Ref> {
        use SignatureKind::{Input, Output, PatchConstant, Primitive};
        let read = |this: &mut Self, kind, effect| {
            let leaf = this.element(call, kind, 3)?;
            let value = this.load(leaf.object, leaf.numeric, effect).at(leaf.lane);
            Some(this.reinterpret(value, call.ty))
        };
        let write = |this: &mut Self, kind| {
            this.element(call, kind, 4).map(|leaf| this.store(leaf, call.at(3))).map(|()| Ref::default())
        };
        let evaluate = |this: &mut Self, op, extra: Vec<Ref>| {
            let leaf = this.element(call, Input, usize::MAX)?;
            let args = [vec![leaf.object], extra].into_iter().filter(|arg| !arg.is_empty()).collect();
            let value = this.f.add(Node::new(op, leaf.numeric.scalar, args).wide(leaf.numeric.columns));
            Some(this.reinterpret(value.at(leaf.lane), call.ty))
        };
        let value = match call.name {
            "LoadInput" => read(self, Input, Effect::Fixed)?,
            "LoadOutputControlPoint" => read(self, Output, Effect::Fixed)?,
            "LoadPatchConstant" => read(
                self,
                PatchConstant,
                if self.out.variables[self.interface.slots.get(&(PatchConstant, 0))?.variable].storage == Storage::Local
                {
                    Effect::Read
                } else {
                    Effect::Fixed
                },
            )?,
            "StoreOutput" | "StoreVertexOutput" => write(self, Output)?,
            "StorePatchConstant" => write(self, PatchConstant)?,
            "StorePrimitiveOutput" => write(self, Primitive)?,
            "EvalSnapped" => evaluate(self, Op::EvaluateSnapped, vec![call.at(3), call.at(4)])?,
            "EvalSampleIndex" => evaluate(self, Op::EvaluateAtSample, vec![call.at(3)])?,
            "EvalCentroid" => evaluate(self, Op::EvaluateCentroid, Vec::new())?,
            "AttributeAtVertex" => evaluate(self, Op::AttributeAt, vec![call.at(3)])?,
            "EmitStream" | "CutStream" | "EmitThenCutStream" => {
                let [stream, vertex] =
                    self.interface.streams.get(&self.f.integer(call.at(0))?)?.map(|variable| self.f.variable(variable));
                (call.name != "CutStream").then(|| self.f.apply(Op::Emit, Scalar::Void, &[stream, vertex]));
                (call.name != "EmitStream").then(|| self.f.apply(Op::Cut, Scalar::Void, &[stream]));
                Ref::default()
            }
            "EmitIndices" => {
                let variable = self.interface.indices?;
                let Type::Numeric(numeric) = *self.out.variables[variable].declared.ty.innermost() else { return None };
                let object = self.f.variable(variable);
                let object = self.index(object, call.at(0));
                (0..numeric.columns)
                    .for_each(|lane| self.store(Leaf { object, numeric, lane, byte: 0 }, call.at(1 + lane as usize)));
                Ref::default()
            }
            name => {
                let value = match name {
                    "SampleIndex" => SystemValue::SAMPLE_INDEX,
                    "Coverage" => SystemValue::COVERAGE,
                    "InnerCoverage" => SystemValue::INNER_COVERAGE,
                    "ThreadId" => SystemValue::DISPATCH_THREAD_ID,
                    "GroupId" => SystemValue::GROUP_ID,
                    "ThreadIdInGroup" => SystemValue::GROUP_THREAD_ID,
                    "FlattenedThreadIdInGroup" => SystemValue::GROUP_INDEX,
                    "GSInstanceID" => SystemValue::GS_INSTANCE_ID,
                    "DomainLocation" => SystemValue::DOMAIN_LOCATION,
                    "OutputControlPointID" => SystemValue::OUTPUT_CONTROL_POINT_ID,
                    "PrimitiveID" => SystemValue::PRIMITIVE_ID,
                    "ViewID" => SystemValue::VIEW_ID,
                    "StartVertexLocation" => SystemValue::START_VERTEX_LOCATION,
                    "StartInstanceLocation" => SystemValue::START_INSTANCE_LOCATION,
                    _ => return None,
                };
                self.interface.entry?;
                let lane = if call.args.is_empty() { 0 } else { self.f.integer(call.at(0))? };
                self.system_value(value, lane as u32)
            }
        };
        Some(value)
    }

    /// What the function's `ret` gives.
    pub(super) fn returned(&mut self) -> Node {
        let Some(variable) = self.interface.result else { return Node::scalar(Op::Return, Scalar::Void, &[]) };
        let object = self.f.variable(variable);
        let (ty, lanes) =
            if let Type::Numeric(of) = self.f.declared.ty { (of.scalar, of.lanes()) } else { (Scalar::Object, 0) };
        Node::scalar(Op::Return, ty, &[object]).wide(lanes)
    }
}
