//! Variables as the fields of a buffer, named as each compiler's reflection names them.

use super::Reader;
use crate::{
    base::d3d::{ComponentType, Interpolation},
    format::declarations::{Base, Class, Form, Numeric, Parsed, Record, Type, Variable},
    model::{
        BitField, Buffer, BufferKind, Field, MatrixOrder, Shape,
        packing::buffer::{BufferRules, place},
    },
};

pub(super) fn component_type(numeric: Numeric) -> ComponentType {
    use ComponentType as Type;
    let by_size = |[narrow, plain, wide]: [Type; 3]| match numeric.scalar.bits {
        ..32 => narrow,
        32 => plain,
        _ => wide,
    };
    match (numeric.scalar.class, numeric.norm) {
        (Class::Bool, _) => Type::BOOL,
        (Class::Packed(true), _) => Type::PACKED_I8X4,
        (Class::Packed(false), _) => Type::PACKED_U8X4,
        (Class::Signed, _) => by_size([Type::I16, Type::I32, Type::I64]),
        (Class::Unsigned, _) => by_size([Type::U16, Type::U32, Type::U64]),
        (Class::Float, None) => by_size([Type::F16, Type::F32, Type::F64]),
        (Class::Float, Some("snorm")) => by_size([Type::SNORM_F16, Type::SNORM_F32, Type::SNORM_F64]),
        (Class::Float, Some(_)) => by_size([Type::UNORM_F16, Type::UNORM_F32, Type::UNORM_F64]),
    }
}

/// What a variable's modifiers say, if any does.
pub(super) fn interpolation(variable: &Variable) -> Option<Interpolation> {
    let [linear, centroid, sample] = match variable.has("noperspective") {
        true => [
            Interpolation::NO_PERSPECTIVE,
            Interpolation::NO_PERSPECTIVE_CENTROID,
            Interpolation::NO_PERSPECTIVE_SAMPLE,
        ],
        false => [Interpolation::LINEAR, Interpolation::CENTROID, Interpolation::SAMPLE],
    };
    let modes = [
        ("nointerpolation", Interpolation::CONSTANT),
        ("sample", sample),
        ("centroid", centroid),
        ("noperspective", linear),
        ("linear", linear),
        ("center", linear),
    ];
    modes.into_iter().find(|mode| variable.has(mode.0)).map(|mode| mode.1)
}

/// Removes what takes part in the layout, but is not listed. Such a field has no type's name.
fn prune(fields: &mut Vec<Field>, keeps_empty: bool) {
    fields.retain_mut(|field| {
        let had_members = !field.fields.is_empty();
        prune(&mut field.fields, keeps_empty);
        !field.type_name.is_empty() && (field.size > 0 || keeps_empty && had_members != field.fields.is_empty())
    });
}

impl Reader<'_> {
    pub(super) fn shape(&self, numeric: Numeric) -> Shape {
        let ((rows, columns), is_row_major) = (numeric.size(), numeric.is_row_major.unwrap_or(self.flags.is_row_major));
        let order = if is_row_major { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
        Shape {
            component_type: component_type(Numeric { norm: numeric.norm.filter(|_| !self.is_fxc()), ..numeric }),
            component_size: numeric.scalar.bytes(),
            rows,
            columns,
            order: matches!(numeric.form, Form::Matrix(..)).then_some(order),
        }
    }

    /// `None` for a lone resource, which takes no place.
    pub(super) fn field(&self, variable: &Variable) -> Parsed<Option<Field>> {
        // This refuses what is unknown, too deep or too large.
        self.unit.room(&variable.ty, &variable.extent)?;
        let ty = &variable.ty;
        let mut field = Field {
            name: variable.name.to_string(),
            type_name: self.unit.name(ty),
            dimensions: ty.lengths.iter().map(|length| length.unwrap_or(1)).collect(),
            semantic: variable.semantic.as_deref().filter(|_| !self.is_fxc()).map(String::from),
            interpolation: interpolation(variable).filter(|_| !self.is_fxc()),
            precise: variable.has("precise") && !self.is_fxc(),
            packed_at: variable.packed_at,
            is_promoted: ty.numeric().is_some_and(|numeric| numeric.scalar.is_promoted),
            span: self.text.span(&variable.extent),
            ..Field::default()
        };
        let texts = field.name.len() + field.type_name.len() + field.semantic.as_ref().map_or(0, String::len);
        self.spend(size_of::<Field>() + 2 * texts + 4 * ty.lengths.len(), &variable.extent)?;
        match (&ty.base, self.unit.record(ty)) {
            (&Base::Numeric(numeric), _) => {
                let form = if numeric.form == Form::Vector(1) && !self.is_fxc() { Form::Scalar } else { numeric.form };
                let norm = numeric.norm.filter(|_| !self.is_fxc());
                (field.shape, field.type_name) = (Some(self.shape(numeric)), Numeric { form, norm, ..numeric }.name());
            }
            (_, Some(record)) if !record.is_interface => {
                (field.fields, field.template_arguments) = (self.members(record)?, record.arguments.clone());
                if record.name.is_empty() {
                    field.type_name = if self.is_fxc() { "struct" } else { "anon" }.into();
                }
            }
            _ if ty.lengths.is_empty() || self.is_fxc() => return Ok(None),
            _ => field.type_name.clear(),
        }
        if self.is_fxc() && field.dimensions.len() > 1 {
            field.dimensions = vec![ty.count().unwrap_or(1)];
        }
        Ok(Some(field))
    }

    /// A struct's bases and then its members. Bit-fields lie in an integer that has no name.
    pub(super) fn members(&self, record: &Record) -> Parsed<Vec<Field>> {
        let mut fields = Vec::new();
        for (&id, base) in record.bases.iter().filter_map(|id| Some((id, self.unit.records.get(*id)?))) {
            let name = if self.is_fxc() { "$super".into() } else { base.own_name.clone() };
            let variable =
                Variable { name, ty: Base::Record(id).into(), extent: base.extent.clone(), ..Variable::default() };
            fields.extend(self.field(&variable)?.filter(|field| !field.fields.is_empty()));
        }
        let places = record.room.clone().transpose()?.unwrap_or_default().places;
        for (member, &(_, bit)) in record.members.iter().zip(&*places) {
            let Some(field) = self.field(member)? else { continue };
            let Some(width) = member.width else {
                fields.push(field);
                continue;
            };
            let bits = BitField { name: field.name.clone(), type_name: field.type_name.clone(), bit, width };
            match fields.last_mut() {
                _ if width == 0 => {}
                Some(unit) if bit > 0 => {
                    unit.bit_fields.push(bits);
                    if let Some((all, own)) =
                        unit.span.as_mut().zip(field.span).filter(|(all, own)| all.file == own.file)
                    {
                        (all.end_line, all.end_column) = (own.end_line, own.end_column);
                    }
                }
                _ => fields.push(Field { name: String::new(), bit_fields: vec![bits], ..field }),
            }
        }
        Ok(fields)
    }

    /// Lays out the buffer that `owner` declares.
    pub(super) fn buffer(&self, owner: &Variable, kind: BufferKind, mut fields: Vec<Field>) -> Parsed<Buffer> {
        let size = place(&mut fields, BufferRules::new(self.shader.format, kind, self.flags));
        if i32::try_from(size).is_err() {
            return Err(owner.fault("this takes 2 GiB or more"));
        }
        prune(&mut fields, !self.is_fxc());
        let span = self.text.span(&owner.extent);
        Ok(Buffer { name: owner.name.to_string(), kind, size, fields, span, ..Buffer::default() })
    }

    /// The buffer of a `ConstantBuffer<T>`, a `StructuredBuffer<T>` or their like.
    pub(super) fn buffer_of(&self, owner: &Variable, kind: BufferKind, element: &Type) -> Parsed<Buffer> {
        let is_structured = kind == BufferKind::Structured;
        let name = if is_structured { "$Element".into() } else { owner.name.clone() };
        let whole =
            self.field(&Variable { name, ty: element.clone(), extent: owner.extent.clone(), ..Variable::default() })?;
        let type_name = whole.as_ref().filter(|_| is_structured).map(|whole| whole.type_name.clone());
        let fields = match whole {
            Some(whole) if is_structured && whole.shape.is_none() && whole.dimensions.is_empty() => whole.fields,
            other => Vec::from_iter(other),
        };
        Ok(Buffer { type_name, ..self.buffer(owner, kind, fields)? })
    }
}
