//! Parameters as the elements of a signature.

use std::{collections::HashMap, rc::Rc};

use super::{Reader, fields::interpolation};
use crate::{
    base::{
        d3d::{ComponentType, Interpolation, MinPrecision, ShaderKind, SignatureKind, SystemValue},
        limits,
    },
    format::declarations::{Base, Class, Fault, Numeric, Parsed, Type, Variable},
    model::{
        Declaration, Element, Entry, Format, Opening, Shader,
        packing::signature::{Interpretation, Packer, Point, interpretation, pack},
    },
};

/// A signature that is being collected.
pub(super) struct Signature<'r, 'a> {
    reader: &'r Reader<'a>,
    stage: ShaderKind,
    kind: SignatureKind,
    pub stream: u32,
    /// Where the variable at hand stands in the pipeline.
    point: Option<Point>,
    /// What the next element is the start of.
    opens: Option<Opening>,
    has_struct_arrays: bool,
    /// Each element with the variable that declares it, and the semantic that it has or inherits.
    elements: Vec<(Element, Variable)>,
    rows: u64,
    /// The positions of the members that lead to the one at hand.
    path: Vec<usize>,
    /// By its path, the element of each member. DXC makes one of a member in all the structs of an array.
    joined: HashMap<Vec<usize>, usize>,
    /// The index that each semantic in the parameter gives next.
    next: HashMap<Vec<usize>, u32>,
}

/// What a member takes from the variables around it.
#[derive(Clone, Default)]
struct Inherited {
    /// The outermost semantic without its index, and the length of the path to its variable.
    semantic: Option<(Rc<str>, usize)>,
    interpolation: Option<Interpolation>,
}

/// A semantic without its index, and that index.
fn split(semantic: &str) -> (&str, Option<u32>) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic.get(name.len()..).filter(|digits| !digits.is_empty()).map_or(Some(0), |digits| digits.parse().ok()))
}

impl<'r, 'a> Signature<'r, 'a> {
    pub fn new(reader: &'r Reader<'a>, stage: ShaderKind, kind: SignatureKind) -> Self {
        let (elements, path, joined, next, has_struct_arrays) = Default::default();
        Self {
            reader,
            stage,
            kind,
            stream: 0,
            point: None,
            opens: None,
            has_struct_arrays,
            elements,
            rows: 0,
            path,
            joined,
            next,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }

    pub fn has_factor(&self) -> bool {
        self.elements.iter().any(|own| own.0.system_value == SystemValue::TESS_FACTOR)
    }

    /// Adds a parameter or a result, as if it had this type.
    pub fn add(&mut self, variable: &Variable, ty: &Type) -> Parsed<()> {
        self.add_at(Point::of(self.stage, self.kind), variable, ty)
    }

    /// Adds a parameter that stands beside a patch or a primitive's vertices.
    pub fn add_beside(&mut self, variable: &Variable) -> Parsed<()> {
        let point = match self.stage {
            ShaderKind::HULL => Some(Point::HullIn),
            ShaderKind::GEOMETRY => Some(Point::GeometryIn),
            _ => Point::of(self.stage, self.kind),
        };
        self.add_at(point, variable, &variable.ty)
    }

    fn add_at(&mut self, point: Option<Point>, variable: &Variable, ty: &Type) -> Parsed<()> {
        (self.joined, self.next, self.opens) = Default::default();
        self.point = point;
        self.reader.unit.room(ty, &variable.extent)?;
        self.walk(variable, ty, Inherited::default())
    }

    fn walk(&mut self, variable: &Variable, ty: &Type, mut outer: Inherited) -> Parsed<()> {
        self.reader.spend(size_of::<Element>(), &variable.extent)?;
        outer.interpolation = interpolation(variable).or(outer.interpolation);
        if let (None, Some(semantic)) = (&outer.semantic, &variable.semantic) {
            let (name, index) = split(semantic);
            self.next
                .entry(self.path.clone())
                .or_insert(index.ok_or_else(|| variable.fault("this index is too large"))?);
            outer.semantic = Some((name.into(), self.path.len()));
        }
        let count = ty.count().unwrap_or(0);
        let Some(record) = self.reader.unit.record(ty) else {
            self.opens = (!ty.lengths.is_empty()).then_some(Opening::Array).or(self.opens);
            return ty.numeric().map_or(Ok(()), |numeric| self.leaf(variable, numeric, count, &outer));
        };
        let base = |&id: &usize| Variable {
            ty: Base::Record(id).into(),
            extent: variable.extent.clone(),
            ..Variable::default()
        };
        let bases = Vec::from_iter(record.bases.iter().map(base));
        let places = record.room.clone().transpose()?.unwrap_or_default().places;
        self.has_struct_arrays |= !ty.lengths.is_empty();
        for _ in 0..count {
            self.reader.spend(16, &variable.extent)?;
            self.opens = Some(Opening::Struct);
            // Bit-fields that share an integer are one element.
            let members =
                record.members.iter().zip(&*places).filter(|(own, place)| place.1 == 0 && own.width != Some(0));
            for (position, member) in bases.iter().chain(members.map(|own| own.0)).enumerate() {
                self.path.push(position);
                self.walk(member, &member.ty, outer.clone())?;
                self.path.pop();
            }
        }
        Ok(())
    }

    /// What a name of Direct3D 9 stands for here, if the compiler takes it so.
    fn legacy(&self, name: &str) -> Option<SystemValue> {
        let Reader { flags, shader, .. } = self.reader;
        if !flags.is_compatible && shader.format != Format::D3d9 {
            return None;
        }
        Some(match (self.stage, self.kind, &*name.to_ascii_uppercase()) {
            (ShaderKind::VERTEX, SignatureKind::Output, "POSITION") => SystemValue::POSITION,
            (ShaderKind::PIXEL, SignatureKind::Input, "VPOS") => SystemValue::POSITION,
            (ShaderKind::PIXEL, SignatureKind::Input, "POSITION") if shader.format == Format::Dxbc => {
                SystemValue::POSITION
            }
            (ShaderKind::PIXEL, SignatureKind::Input, "VFACE") => SystemValue::IS_FRONT_FACE,
            (ShaderKind::PIXEL, SignatureKind::Output, "COLOR") => SystemValue::TARGET,
            (ShaderKind::PIXEL, SignatureKind::Output, "DEPTH") => SystemValue::DEPTH,
            _ => return None,
        })
    }

    /// A semantic as the compiler spells it, and its meaning. `None` if the signature does not list it.
    fn meaning(&self, name: &str, variable: &Variable) -> Parsed<Option<(String, SystemValue)>> {
        let known = (1..=SystemValue::START_INSTANCE_LOCATION.0).map(SystemValue);
        let named = known.into_iter().find(|own| own.name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
        let (legacy, shader @ &Shader { format, .. }) = (self.legacy(name), &self.reader.shader);
        let value = named.or(legacy).unwrap_or(SystemValue::NONE);
        if format == Format::D3d9 {
            return Ok(Some((name.to_ascii_uppercase(), value)));
        } else if named.is_none() && name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_")) {
            return Err(variable.fault(format!("{name:.60} is no system value")));
        }
        let spelled = if format == Format::Dxil || legacy.is_some() { value.name() } else { None };
        let spelled = spelled.filter(|_| value != SystemValue::NONE).unwrap_or(name).to_owned();
        let model = shader.model.map_or(Packer::Dxc.model(), |own| own.version);
        match self.point.map_or(Interpretation::NotAllowed, |point| interpretation(value, point, model)) {
            Interpretation::NotAllowed => {
                let profile = shader.profile.as_deref().unwrap_or_default();
                Err(variable.fault(format!("{name:.60} cannot be in this {} signature in {profile}", self.kind.name())))
            }
            Interpretation::NotInSignature => Ok(None),
            Interpretation::Ordinary => Ok(Some((name.into(), SystemValue::NONE))),
            _ => Ok(Some((spelled, value))),
        }
    }

    fn leaf(&mut self, variable: &Variable, numeric: Numeric, count: u32, outer: &Inherited) -> Parsed<()> {
        let Some((name, depth)) = &outer.semantic else {
            return Err(variable.fault(format!(
                "{} needs a semantic",
                if variable.name.is_empty() { "this" } else { &variable.name }
            )));
        };
        let Some((semantic, system_value)) = self.meaning(name, variable)? else { return Ok(()) };
        let (shape, is_fxc) = (self.reader.shape(numeric), self.reader.is_fxc());
        let (vectors, columns) = shape.vectors();
        if numeric.scalar.bits == 64 || columns > 4 {
            return Err(variable.fault("a signature holds no 64-bit number and no long vector"));
        }
        let rows = vectors.saturating_mul(count);
        self.rows += u64::from(rows);
        limits::SIGNATURE_ROWS.check(self.rows).map_err(|error| Fault::of_limit(&variable.extent, &error))?;
        let next = self.next.entry(self.path.get(..*depth).unwrap_or_default().into()).or_default();
        let indices = *next..next.checked_add(rows).ok_or_else(|| variable.fault("this index is too large"))?;
        *next = indices.end;
        if let Some((earlier, _)) =
            self.joined.get(&self.path).filter(|_| !is_fxc).and_then(|&at| self.elements.get_mut(at))
        {
            earlier.indices.extend(indices);
            earlier.rows += rows;
            return Ok(());
        }
        let component_type = match shape.component_type {
            ComponentType::BOOL if is_fxc || system_value == SystemValue::IS_FRONT_FACE => ComponentType::U32,
            ComponentType::PACKED_I8X4 | ComponentType::PACKED_U8X4 => ComponentType::U32,
            other => other,
        };
        let min_precision = match (numeric.scalar.is_minimum, numeric.scalar.class) {
            (false, _) => MinPrecision::DEFAULT,
            (_, Class::Float) if numeric.scalar.bits == 10 => MinPrecision::FLOAT_2_8,
            (_, Class::Float) => MinPrecision::FLOAT_16,
            (_, Class::Signed) => MinPrecision::INT_16,
            _ => MinPrecision::UINT_16,
        };
        let element = Element {
            semantic,
            indices: indices.collect(),
            stream: self.stream,
            rows,
            columns,
            system_value,
            component_type,
            min_precision,
            type_name: component_type.hlsl(columns, !numeric.scalar.is_minimum),
            interpolation: self.interpolation(outer.interpolation, numeric, system_value),
            opens: self.opens.take(),
            member: Some(variable.name.to_string()),
            span: self.reader.text.span(&variable.extent),
            ..Element::default()
        };
        self.joined.insert(self.path.clone(), self.elements.len());
        let (extent, semantic) = (variable.extent.clone(), Some(name.clone()));
        self.elements.push((element, Variable { extent, semantic, ..Variable::default() }));
        Ok(())
    }

    fn interpolation(&self, stated: Option<Interpolation>, numeric: Numeric, value: SystemValue) -> Interpolation {
        use {Interpolation as Mode, SignatureKind::*};
        let is_whole = numeric.scalar.class != Class::Float || value == SystemValue::IS_FRONT_FACE;
        // To DXC, `snorm float` is no float.
        let is_whole = is_whole || numeric.norm.is_some() && !self.reader.is_fxc();
        let is_flat = [SystemValue::RENDER_TARGET_ARRAY_INDEX, SystemValue::VIEWPORT_ARRAY_INDEX].contains(&value);
        match (self.stage, self.kind, stated.unwrap_or(if is_whole || is_flat { Mode::CONSTANT } else { Mode::LINEAR }))
        {
            (ShaderKind::VERTEX, Input, _) | (ShaderKind::PIXEL, Output, _) | (_, PatchConstant, _) => Mode::UNDEFINED,
            (ShaderKind::GEOMETRY, Input, _) if value == SystemValue::PRIMITIVE_ID => Mode::UNDEFINED,
            (_, Primitive, _) => Mode::CONSTANT,
            // A position has no perspective to correct.
            (.., Mode::LINEAR) if value == SystemValue::POSITION => Mode::NO_PERSPECTIVE,
            (.., Mode::CENTROID) if value == SystemValue::POSITION => Mode::NO_PERSPECTIVE_CENTROID,
            (.., Mode::SAMPLE) if value == SystemValue::POSITION => Mode::NO_PERSPECTIVE_SAMPLE,
            (.., mode) => mode,
        }
    }

    fn check_repeats(&self) -> Parsed<()> {
        let mut seen = std::collections::HashSet::new();
        for (element, variable) in &self.elements {
            let key = |&index: &u32| (element.stream, element.semantic.to_ascii_uppercase(), index);
            if let Some(index) = element.indices.iter().find(|index| !seen.insert(key(index))) {
                return Err(variable.fault(format!(
                    "the {} signature has {:.60}{index} twice",
                    self.kind.name(),
                    element.semantic
                )));
            }
        }
        Ok(())
    }

    /// Packs the elements, and gives them to the entry as the compiler lists them.
    pub fn finish(self, entry: &mut Entry) -> Parsed<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.check_repeats()?;
        let Reader { flags, shader, .. } = self.reader;
        // Each render target is an element of its own, from an array's last.
        let split = |(element, variable): (Element, Variable)| {
            let all = if element.system_value == SystemValue::TARGET { rows(element) } else { vec![element] };
            all.into_iter().rev().map(move |element| (element, variable.clone()))
        };
        let (mut elements, variables): (Vec<_>, Vec<_>) = self.elements.into_iter().flat_map(split).unzip();
        let packer = match shader.format {
            Format::Dxil if flags.packs_optimized => Some(Packer::DxcOptimized),
            Format::Dxil => Some(Packer::Dxc),
            Format::Dxbc => Some(Packer::Fxc),
            // FXC gives registers only to what the code uses.
            _ => None,
        };
        if let Some(Err((position, why))) = packer.map(|packer| pack(&mut elements, self.stage, self.kind, packer)) {
            return Err(variables.get(position).cloned().unwrap_or_default().fault(why));
        }
        let (kind, has_struct_arrays) = (self.kind, self.has_struct_arrays);
        entry.declared.push(Declaration { kind, elements: elements.clone(), has_struct_arrays });
        if shader.format != Format::Dxil {
            elements = as_fxc_lists(elements, &variables);
        }
        elements.iter_mut().zip(0..).for_each(|(element, id)| element.id = id);
        *entry.signature_mut(kind) = elements;
        Ok(())
    }
}

/// By register. Members that inherit one semantic and lie side by side are listed as one, with the first's index and type.
fn as_fxc_lists(elements: Vec<Element>, variables: &[Variable]) -> Vec<Element> {
    let each = elements.into_iter().zip(variables).map(|(own, variable)| (rows(own), &variable.semantic));
    let mut all = Vec::from_iter(each.flat_map(|(rows, semantic)| rows.into_iter().map(move |row| (row, semantic))));
    all.sort_by_cached_key(|(own, _)| {
        let name = own.register.is_none().then(|| own.semantic.to_ascii_uppercase());
        (own.stream, name, own.register, own.column)
    });
    all.dedup_by(|(next, its), (first, own)| {
        let is_one = its.as_ref().zip(own.as_ref()).is_some_and(|(its, own)| Rc::ptr_eq(its, own))
            && first.register.is_some()
            && first.register == next.register;
        if is_one {
            // Its mask may have a hole, which a binary's reader counts too.
            first.columns = (next.column.unwrap_or(0) + next.columns).saturating_sub(first.column.unwrap_or(0));
            first.type_name = first.component_type.hlsl(first.columns, first.min_precision == MinPrecision::DEFAULT);
        }
        is_one
    });
    all.into_iter().map(|own| own.0).collect()
}

/// FXC lists each row by itself, and only a tessellation factor is known to be an array.
fn rows(element: Element) -> Vec<Element> {
    if matches!(element.system_value, SystemValue::TESS_FACTOR | SystemValue::INSIDE_TESS_FACTOR) {
        return vec![element];
    }
    let row = |(&index, row): (&u32, u32)| {
        let register = element.register.map(|first| first + row);
        Element { indices: vec![index], rows: 1, register, ..element.clone() }
    };
    element.indices.iter().zip(0..).map(row).collect()
}
