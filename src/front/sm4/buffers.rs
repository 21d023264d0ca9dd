//! Buffer layouts, from `RDEF`. It stores offsets, and the sizes of variables alone; the rest follows from the packing.

use crate::{
    format::sm4::{ConstantBuffer, VariableClass, VariableKind, VariableType},
    model::{Buffer, BufferKind, Field, MatrixOrder, Shape},
};

fn type_name(ty: &VariableType) -> String {
    match (ty.class, &ty.name) {
        (VariableClass::STRUCT, Some(name)) if name != "<unnamed>" => name.clone(),
        (VariableClass::STRUCT, _) => "struct".into(),
        _ => ty.kind.spelled(ty.class, ty.rows, ty.columns),
    }
}

/// The type of a structured buffer's element.
pub(super) fn element_name(layout: &ConstantBuffer) -> Option<String> {
    layout.variables.first().filter(|_| layout.kind == 3).map(|element| type_name(&element.ty))
}

fn round_up(size: u32, to: u32) -> u32 {
    size.checked_next_multiple_of(to).unwrap_or(size)
}

/// The largest component in a field, to which a structured buffer aligns it.
fn alignment(field: &Field) -> u32 {
    field
        .shape
        .map(|shape| shape.component_size)
        .into_iter()
        .chain(field.fields.iter().map(alignment))
        .max()
        .unwrap_or(4)
}

fn field(name: &str, ty: &VariableType, offset: u32, in_rows: bool) -> Field {
    let order = match ty.class {
        VariableClass::ROW_MAJOR => Some(MatrixOrder::RowMajor),
        VariableClass::COLUMN_MAJOR => Some(MatrixOrder::ColumnMajor),
        _ => None,
    };
    let component_size = if ty.kind == VariableKind::DOUBLE { 8 } else { 4 };
    let shape = ty.kind.component_type().map(|component_type| Shape {
        component_type,
        component_size,
        rows: ty.rows,
        columns: ty.columns,
        order,
    });
    // Textures, samplers and empty structs take no room.
    let members = ty.members.iter().filter(|member| member.ty.class != VariableClass::OBJECT);
    let fields = members
        .map(|member| field(&member.name, &member.ty, offset.saturating_add(member.offset), in_rows))
        .filter(|member| member.size > 0)
        .collect();
    let mut field = Field { name: name.into(), offset, type_name: type_name(ty), shape, fields, ..Field::default() };
    let padding = if in_rows { 16 } else { alignment(&field) };
    let repeated =
        |count: u32, size: u32| count.saturating_sub(1).saturating_mul(round_up(size, padding)).saturating_add(size);
    let one = match shape.map(Shape::vectors) {
        Some((vectors, components)) => repeated(vectors, components * component_size),
        None => {
            field.fields.iter().map(|member| (member.offset - offset).saturating_add(member.size)).max().unwrap_or(0)
        }
    };
    field.size = repeated(ty.elements, one);
    if ty.elements > 0 {
        (field.dimensions, field.stride) = (vec![ty.elements], Some(round_up(one, padding)));
    }
    field
}

pub(super) fn read(name: &str, kind: BufferKind, layout: &ConstantBuffer) -> Buffer {
    let in_rows = kind != BufferKind::Structured;
    let variables = layout.variables.iter().filter(|variable| variable.offset != u32::MAX);
    let mut fields: Vec<Field> = variables
        .map(|variable| Field {
            used: in_rows.then_some(variable.flags & 2 != 0),
            default: variable.default.clone(),
            ..field(&variable.name, &variable.ty, variable.offset, in_rows)
        })
        .collect();
    // FXC stores a length of 1 for the variable of a `ConstantBuffer<T>` array.
    if let [only] = fields.as_mut_slice()
        && only.name == name
        && only.dimensions == [1]
    {
        (only.dimensions, only.stride) = (Vec::new(), None);
    }
    if let [element] = fields.as_mut_slice()
        && !in_rows
        && element.shape.is_none()
    {
        fields = std::mem::take(&mut element.fields);
    }
    Buffer {
        name: name.into(),
        kind,
        size: layout.size,
        binding: None,
        type_name: element_name(layout),
        fields,
        span: None,
    }
}
