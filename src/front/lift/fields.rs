//! HLSL's types, from a buffer's fields.

use super::Lifter;
use crate::{
    format::bitcode::align,
    model::{
        Field, MatrixOrder,
        ir::{Member, Numeric, Scalar, Struct, Type},
    },
};

impl Lifter<'_> {
    /// A struct of a buffer's fields, whose offsets count from `start`.
    pub(super) fn struct_of(&mut self, name: &str, fields: &[Field], start: u32, has_rows: bool) -> Type {
        let mut members = Vec::new();
        for field in fields.iter().filter(|field| field.size > 0) {
            // A base class is a field with its type's name, and bit fields share one without any.
            let name = match &*field.name {
                "" => "bits",
                name if name == field.type_name && field.offset == start && members.is_empty() => "base",
                name => name,
            };
            members.push(Member::new(name, self.field_type(field, has_rows), field.offset.saturating_sub(start)));
        }
        let mut order = Vec::from_iter(members.into_iter().enumerate());
        order.sort_by_key(|pair| pair.1.offset);
        let (order, members): (_, Vec<Member>) = order.into_iter().unzip();
        let size = members.last().map_or(0, |last| last.offset.saturating_add(last.ty.size(&self.out.structs)));
        Type::Struct(self.out.structs.add(Struct { name: name.into(), members, order, size, ..Struct::default() }))
    }

    pub(super) fn field_type(&mut self, field: &Field, has_rows: bool) -> Type {
        let inner = match field.shape {
            Some(shape) => {
                let (size, length) = (shape.component_size.clamp(1, 8), shape.vectors().1.min(1024));
                Type::Numeric(Numeric {
                    scalar: Scalar::of(shape.component_type),
                    rows: shape.order.map_or(0, |_| shape.rows.min(4)),
                    columns: shape.columns.min(1024),
                    is_row_major: shape.order == Some(MatrixOrder::RowMajor),
                    size,
                    step: align(size * length, if has_rows { 16 } else { 1 }),
                })
            }
            None => self.struct_of(&field.type_name, &field.fields, field.offset, has_rows),
        };
        let wrap = |(ty, stride): (Type, u32), &length: &u32| (ty.array(length, stride), stride.saturating_mul(length));
        field.dimensions.iter().rev().fold((inner, field.stride.unwrap_or(0)), wrap).0
    }
}
