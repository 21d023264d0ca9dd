//! Lays out a DXIL shader's buffers, from the LLVM types of their variables and the annotations of those types.
//!
//! In a cbuffer or a tbuffer, offsets are those of the annotations. In a structured buffer they follow from the
//! module's data layout. A matrix is either a `class.matrix` struct or, in a `hostlayout` struct, an array of vectors.

use crate::{
    base::{
        Result,
        d3d::{ComponentType, ResourceClass, ResourceKind},
        limits::deeper,
    },
    format::{
        bitcode::{DataLayout, Type, TypeId, align},
        dxil::{FieldAnnotation, MatrixOrientation, TemplateArgument, Tree, TypeAnnotations},
    },
    front::type_name::{spelled_arguments, tidy, undecorated},
    model::{Binding, BitField, Buffer, BufferKind, Field, MatrixOrder, Shape},
};

/// Bytes in a cbuffer's row.
const ROW: u32 = 16;

/// Lays out the buffers of one module.
pub(super) struct Buffers<'m> {
    tree: &'m Tree<'m>,
    annotations: TypeAnnotations,
    layout: DataLayout<'m>,
    native_16_bit: bool,
    /// Whether the annotations say which variables of a cbuffer are read.
    records_use: bool,
}

/// Where a field is being placed.
#[derive(Clone, Copy)]
struct Place {
    kind: BufferKind,
    offset: u32,
    depth: u32,
}

impl<'m> Buffers<'m> {
    pub fn new(tree: &'m Tree<'m>, records_use: bool) -> Result<Self> {
        let layout = DataLayout::new(tree.module);
        Ok(Self {
            tree,
            annotations: TypeAnnotations::from_tree(tree)?,
            native_16_bit: layout.stated_alignment('f', 16) == Some(2),
            layout,
            records_use,
        })
    }

    /// The layout of the binding at `index`, if it is a buffer. `variable` is its type.
    pub fn of(&self, index: usize, binding: &Binding, variable: TypeId) -> Result<Option<Buffer>> {
        let module = self.tree.module;
        let kind = match (binding.resource.class, binding.resource.kind) {
            (_, ResourceKind::TBUFFER) => BufferKind::Tbuffer,
            (ResourceClass::Cbv, _) => BufferKind::Cbuffer,
            (_, ResourceKind::STRUCTURED_BUFFER) => BufferKind::Structured,
            _ => return Ok(None),
        };
        let (_, ty) = module.peel_arrays(variable)?;
        let annotation = self.annotations.structs.get(&ty);
        let place = Place { kind, offset: 0, depth: 0 };
        let name = binding.name.clone().unwrap_or_default();
        let mut buffer = Buffer { name, kind, binding: Some(index), ..Buffer::default() };
        if kind != BufferKind::Structured {
            buffer.size = binding.resource.size.or(annotation.map(|of| of.cbuffer_size)).unwrap_or(0);
            buffer.fields = self.members(ty, place)?;
            return Ok(Some(buffer));
        }

        // The variable is a `StructuredBuffer<T>`, whose one field is the element.
        buffer.size = binding.resource.stride.map_or_else(|| self.layout.room(ty, 0).map(|room| room.size), Ok)?;
        let Some(element) = module.fields(ty).next() else { return Ok(Some(buffer)) };
        let known = annotation.and_then(|of| of.fields.first());
        let field = self.field(element, known.unwrap_or(&FieldAnnotation::default()), place)?;
        let is_struct = field.shape.is_none() && field.dimensions.is_empty();
        // Without an annotation, an integer's sign and a matrix's order are unknown.
        buffer.type_name = (is_struct || known.is_some()).then(|| field.type_name.clone());
        if is_struct {
            buffer.fields = field.fields;
        } else if known.is_some() {
            buffer.fields = vec![Field { name: "$Element".into(), ..field }];
        }
        Ok(Some(buffer))
    }

    fn members(&self, ty: TypeId, place: Place) -> Result<Vec<Field>> {
        let Some(annotation) = self.annotations.structs.get(&ty) else { return Ok(Vec::new()) };
        let depth = deeper(place.depth)?;
        let offsets = if place.kind == BufferKind::Structured {
            self.tree.budget.spend(self.tree.module.fields(ty).len())?;
            self.layout.members(ty, 0)?.0
        } else {
            annotation.fields.iter().map(|field| field.offset.unwrap_or(0)).collect()
        };
        let says_use = self.records_use && place.kind == BufferKind::Cbuffer && place.depth == 0;
        // DXC does not mark a cbuffer's only variable: unread, the whole cbuffer would have been dropped.
        let is_alone = annotation.fields.len() == 1;
        let members = self.tree.module.fields(ty).zip(&annotation.fields).zip(offsets);
        members
            .map(|((ty, annotation), offset)| {
                let field =
                    self.field(ty, annotation, Place { offset: place.offset.saturating_add(offset), depth, ..place })?;
                Ok(Field { used: says_use.then_some(annotation.used || is_alone), ..field })
            })
            .collect()
    }

    fn field(&self, ty: TypeId, annotation: &FieldAnnotation, place: Place) -> Result<Field> {
        let (lengths, inner) = self.tree.module.peel_arrays(ty)?;
        let mut field = Field {
            name: self.tree.text(annotation.name.unwrap_or_default())?,
            offset: place.offset,
            dimensions: lengths.iter().map(|&length| length.try_into().unwrap_or(u32::MAX)).collect(),
            semantic: annotation.semantic.map(|semantic| self.tree.text(semantic)).transpose()?,
            interpolation: annotation.interpolation,
            precise: annotation.precise,
            bit_fields: self.bit_fields(annotation)?,
            ..Field::default()
        };
        self.tree.budget.spend(size_of::<Field>() + 4 * lengths.len())?;

        let structured = place.kind == BufferKind::Structured;
        let is_struct = matches!(self.tree.module.ty(inner), Some(Type::Struct { .. }));
        let (size, stride) = if is_struct && annotation.matrix.is_none() {
            field.type_name = self.type_name(inner)?;
            if annotation.resource_properties.is_none() {
                field.fields = self.members(inner, place)?;
                field.template_arguments = self.template_arguments(inner, &field.type_name)?;
            }
            let end = field.fields.iter().map(|member| member.offset.saturating_add(member.size)).max();
            let size = end.map_or(0, |end| end.saturating_sub(place.offset));
            (size, if structured { self.layout.room(inner, 0)?.size } else { align(size, ROW) })
        } else {
            let shape = self.shape(inner, annotation, structured)?;
            let (vectors, length) = shape.vectors();
            if !is_struct && vectors > 1 {
                // The innermost array is the matrix itself.
                field.dimensions.pop();
            }
            field.type_name = self.shape_name(shape);
            field.shape = Some(shape);
            let vector = length.saturating_mul(shape.component_size);
            let step = if structured { vector } else { align(vector, ROW) };
            (span(vectors, step, vector), vectors.saturating_mul(step))
        };
        let count = field.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length));
        field.size = span(count, stride, size);
        field.stride = (!field.dimensions.is_empty()).then_some(stride);
        Ok(field)
    }

    fn shape(&self, ty: TypeId, annotation: &FieldAnnotation, structured: bool) -> Result<Shape> {
        let (length, scalar) = self.components(ty)?;
        let component_type = annotation.component_type.unwrap_or_else(|| self.plain_type(scalar));
        let component_size = match component_type.bits() {
            _ if structured => self.layout.room(scalar, 0)?.size,
            16 if !self.native_16_bit => 4,
            bits => bits / 8,
        };
        let (rows, columns) = annotation.matrix.map_or((1, length), |matrix| (matrix.rows, matrix.columns));
        let order = annotation.matrix.map(|matrix| match matrix.orientation {
            MatrixOrientation::ROW_MAJOR => MatrixOrder::RowMajor,
            _ => MatrixOrder::ColumnMajor,
        });
        Ok(Shape { component_type, component_size, rows, columns, order })
    }

    /// The length and the scalar of a vector, or of the vectors in a `class.matrix`.
    fn components(&self, ty: TypeId) -> Result<(u32, TypeId)> {
        let module = self.tree.module;
        let (_, ty) = module.peel_arrays(module.fields(ty).next().unwrap_or(ty))?;
        Ok(match module.ty(ty) {
            Some(Type::Vector(length, scalar)) => (length, scalar),
            _ => (1, ty),
        })
    }

    /// What an LLVM scalar is taken for where no annotation says.
    fn plain_type(&self, scalar: TypeId) -> ComponentType {
        match self.tree.module.ty(scalar) {
            Some(Type::Half) => ComponentType::F16,
            Some(Type::Float) => ComponentType::F32,
            Some(Type::Double) => ComponentType::F64,
            Some(Type::Integer(1)) => ComponentType::BOOL,
            Some(Type::Integer(16)) => ComponentType::I16,
            Some(Type::Integer(32)) => ComponentType::I32,
            Some(Type::Integer(64)) => ComponentType::I64,
            _ => ComponentType::INVALID,
        }
    }

    fn shape_name(&self, shape: Shape) -> String {
        let hlsl = |columns| shape.component_type.hlsl(columns, self.native_16_bit);
        match shape.order {
            Some(_) => format!("{}{}x{}", hlsl(1), shape.rows, shape.columns),
            None => hlsl(shape.columns),
        }
    }

    fn bit_fields(&self, annotation: &FieldAnnotation) -> Result<Vec<BitField>> {
        self.tree.budget.spend(annotation.bit_fields.len() * size_of::<BitField>())?;
        let bit_field = |stored: &FieldAnnotation| {
            Ok(BitField {
                name: self.tree.text(stored.name.unwrap_or_default())?,
                type_name: stored.component_type.unwrap_or_default().hlsl(1, self.native_16_bit),
                bit: stored.offset.unwrap_or(0),
                width: stored.bit_width.unwrap_or(0),
            })
        };
        annotation.bit_fields.iter().map(bit_field).collect()
    }

    /// LLVM's types have no sign and no matrix shape, so a type is taken from the struct's name where that spells it.
    fn template_arguments(&self, ty: TypeId, name: &str) -> Result<Vec<String>> {
        let arguments = self.annotations.structs.get(&ty).map_or(&[][..], |of| &of.template_arguments);
        let spelled =
            Some(spelled_arguments(name)).filter(|spelled| spelled.len() == arguments.len()).unwrap_or_default();
        arguments
            .iter()
            .enumerate()
            .map(|(index, argument)| match *argument {
                TemplateArgument::Type(ty) => {
                    spelled.get(index).map_or_else(|| self.type_name(ty), |name| self.text(name))
                }
                TemplateArgument::Integer(value) => self.text(&value.to_string()),
                TemplateArgument::Unknown => self.text("?"),
            })
            .collect()
    }

    /// HLSL's name for a type that has no field annotation of its own.
    fn type_name(&self, ty: TypeId) -> Result<String> {
        if let Some(name) = self.tree.module.struct_name(ty) {
            self.tree.budget.spend(name.len())?;
            return self.text(&tidy(undecorated(&name)));
        }
        let (length, scalar) = self.components(ty)?;
        self.text(&self.plain_type(scalar).hlsl(length, self.native_16_bit))
    }

    /// Pays for a copy of some text, since one struct can appear any number of times.
    fn text(&self, text: &str) -> Result<String> {
        self.tree.budget.spend(size_of::<String>() + text.len()).map(|()| text.into())
    }
}

/// The bytes from the start of the first of `count` items to the end of the last.
fn span(count: u32, stride: u32, size: u32) -> u32 {
    count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size))
}
