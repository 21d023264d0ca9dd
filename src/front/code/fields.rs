//! Which field of a buffer lies at a byte, and what HLSL calls that part of it.

use std::fmt::Write;

use crate::{
    base::d3d::component_letters,
    model::{Buffer, BufferKind, Field, MatrixOrder},
};

/// A name longer than this is cut, so that names cannot grow with the depth of a struct.
const LONGEST_NAME: usize = 200;

pub(super) struct Member<'s> {
    pub field: &'s Field,
    /// Such as `PerFrame.lights.color`.
    pub name: String,
    pub is_variable: bool,
    /// The positions of its members, by offset.
    members: Vec<usize>,
    /// Whether it is or holds an array or a matrix.
    pub is_indexable: bool,
}

/// A buffer's fields at every depth, each struct before its members.
pub(super) struct Fields<'s> {
    buffer: &'s Buffer,
    /// What goes before the name of a variable.
    prefix: &'s str,
    pub all: Vec<Member<'s>>,
    variables: Vec<usize>,
}

/// One component of a field.
pub(super) struct Found {
    /// The positions of the structs around the field, and of the field.
    pub chain: Vec<usize>,
    /// Such as `PerFrame.lights[2].color`.
    pub path: String,
    /// Such as `.` and `y`, or nothing and `_m21`.
    pub component: (&'static str, String),
}

fn join(outer: &str, name: &str) -> String {
    let mut path =
        if outer.is_empty() || name.is_empty() { [outer, name].concat() } else { [outer, ".", name].concat() };
    path.truncate(path.floor_char_boundary(LONGEST_NAME));
    path
}

impl<'s> Fields<'s> {
    pub fn new(buffer: &'s Buffer) -> Self {
        // Globals need no prefix, and the one variable of a `ConstantBuffer<T>` has its buffer's name.
        let is_unsaid = buffer.binding.is_none()
            || buffer.name == "$Globals"
            || matches!(&buffer.fields[..], [only] if only.name == buffer.name);
        let prefix = if is_unsaid { "" } else { buffer.name.as_str() };
        let mut fields = Self { buffer, prefix, all: Vec::new(), variables: Vec::new() };
        fields.variables = fields.add(&buffer.fields, prefix, true);
        fields
    }

    fn add(&mut self, fields: &'s [Field], outer: &str, is_variable: bool) -> Vec<usize> {
        let mut positions = Vec::new();
        for field in fields {
            let (position, name) = (self.all.len(), join(outer, &field.name));
            self.all.push(Member { field, name: name.clone(), is_variable, members: Vec::new(), is_indexable: false });
            let members = self.add(&field.fields, &name, false);
            let is_indexable = field.stride.is_some()
                || field.shape.is_some_and(|shape| shape.order.is_some())
                || members.iter().any(|&inner| self.all.get(inner).is_some_and(|inner| inner.is_indexable));
            self.all
                .get_mut(position)
                .into_iter()
                .for_each(|own| (own.members, own.is_indexable) = (members.clone(), is_indexable));
            positions.extend((field.size > 0).then_some(position));
        }
        positions.sort_by_key(|&position| self.all.get(position).map(|member| member.field.offset));
        positions
    }

    /// The component at `offset`. If `is_dynamic`, a number of rows that is not known is added to that.
    pub fn find(&self, offset: u32, is_dynamic: bool) -> Option<Found> {
        let found = self.descend(offset, is_dynamic);
        let is_indexable = |position: &usize| self.all.get(*position).is_some_and(|member| member.is_indexable);
        if !is_dynamic || found.as_ref().is_some_and(|found| found.chain.first().is_some_and(is_indexable)) {
            return found;
        }
        // `a[i - 1]` counts from before its array.
        let later =
            self.variables.iter().skip(self.after(&self.variables, offset)).take(64).copied().find(is_indexable);
        later
            .and_then(|array| self.descend(self.all.get(array)?.field.offset.saturating_add(offset % 16), true))
            .or(found)
    }

    /// How many of these members start at or before an offset.
    fn after(&self, members: &[usize], offset: u32) -> usize {
        members.partition_point(|&position| self.all.get(position).is_some_and(|member| member.field.offset <= offset))
    }

    pub fn descend(&self, mut offset: u32, is_dynamic: bool) -> Option<Found> {
        let is_structured = self.buffer.kind == BufferKind::Structured;
        let (mut members, mut chain) = (&self.variables, Vec::new());
        let mut path = if is_structured { format!("{}[…]", self.prefix) } else { self.prefix.into() };
        loop {
            let position = *members.get(self.after(members, offset).checked_sub(1)?)?;
            let Member { field, members: inner, .. } = self.all.get(position)?;
            let mut within = Some(offset - field.offset).filter(|&within| within < field.size)?;
            chain.push(position);
            path = join(&path, if field.name == "$Element" { "" } else { &field.name });
            if let Some(stride) = field.stride.filter(|&stride| stride > 0) {
                let (mut index, end) = (within / stride, path.len());
                for &length in field.dimensions.iter().rev().take(8) {
                    path.insert_str(
                        end,
                        &if is_dynamic { "[…]".into() } else { format!("[{}]", index % length.max(1)) },
                    );
                    index /= length.max(1);
                }
                within %= stride;
            }
            let Some(shape) = field.shape else {
                (members, offset) = (inner, field.offset + within);
                continue;
            };
            let (size, length) = (shape.component_size.max(1), shape.vectors().1);
            let step = size.saturating_mul(length).max(1);
            let step = if is_structured { step } else { crate::format::bitcode::align(step, 16) };
            let (vector, place) = (within / step, Some(within % step / size).filter(|&place| place < length)?);
            let is_any_vector = is_dynamic && !path.contains('…');
            let component = match shape.order {
                Some(MatrixOrder::ColumnMajor) if !is_any_vector => (".", format!("_m{place}{vector}")),
                Some(MatrixOrder::ColumnMajor) => ("", String::new()),
                _ if length == 1 || length > 4 => ("", String::new()),
                _ => (".", component_letters(1 << place)),
            };
            if shape.order == Some(MatrixOrder::RowMajor) {
                let _ = if is_any_vector { write!(path, "[…]") } else { write!(path, "[{vector}]") };
            }
            return Some(Found { chain, path, component });
        }
    }
}
