//! The "Buffer Definitions" comment. It shows LLVM's struct types with their annotations, quirks and all.

use super::padded;
use crate::{
    base::{
        Result,
        d3d::{ComponentType, ResourceKind, ShaderFlags},
        limits::{Budget, deeper},
        listing::Listing,
    },
    format::{
        bitcode::{DataLayout, Module, Type, TypeId},
        dxil::{FieldAnnotation, MatrixOrientation, Records, Resource, TypeAnnotations},
    },
};

/// The column of the offsets, less the comment's marker.
const OFFSET_COLUMN: usize = 53;

struct Writer<'a> {
    out: &'a mut Listing,
    module: &'a Module,
    annotations: TypeAnnotations,
    layout: DataLayout<'a>,
    native_16_bit: bool,
    budget: Budget,
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Place {
    offset: u32,
    depth: u32,
    /// Printed for the outermost, unless it is zero.
    size: u64,
    /// Whether members are packed as in memory, and not as in a cbuffer.
    is_tight: bool,
}

pub(super) fn write(out: &mut Listing, module: &Module, records: &Records) -> Result<()> {
    out.comments(";\n; Buffer Definitions:\n;");
    let flags = records.entry_points.first().and_then(|entry| entry.flags).unwrap_or_default();
    let (annotations, native_16_bit) =
        (TypeAnnotations::read(module)?, flags.contains(ShaderFlags::NATIVE_LOW_PRECISION));
    let mut writer = Writer {
        out,
        module,
        annotations,
        layout: DataLayout::new(module),
        native_16_bit,
        budget: Budget::for_input(module.size),
    };
    super::records::in_order(records).into_iter().try_for_each(|resource| writer.resource(resource))
}

impl Writer<'_> {
    fn line(&mut self, depth: u32, text: &str) -> Result<()> {
        self.out.comment([&padded(";", 4 + 4 * depth as usize), text].concat());
        self.budget.spend(text.len() + 64)
    }

    fn declaration(&mut self, text: &str, place: Place) -> Result<()> {
        let width = OFFSET_COLUMN.saturating_sub(3 + 4 * place.depth as usize);
        let size = if place.size == 0 { String::new() } else { format!(" Size: {:5}", place.size) };
        self.line(place.depth, &format!("{}; Offset:{:5}{size}", padded(text, width), place.offset))
    }

    fn is_struct(&self, ty: TypeId) -> bool {
        matches!(self.module.ty(ty), Some(Type::Struct { .. }))
            && !self.module.struct_name(ty).is_some_and(|name| name.starts_with("class.matrix."))
    }

    fn resource(&mut self, resource: &Resource) -> Result<()> {
        let title = match resource.ty.kind {
            ResourceKind::CBUFFER => "cbuffer",
            ResourceKind::TBUFFER => "tbuffer",
            ResourceKind::STRUCTURED_BUFFER => "Resource bind info for",
            _ => return Ok(()),
        };
        self.out.comment(format_args!("; {title} {}", resource.name));
        self.out.comments("; {\n;");
        let ty = self.module.peel_arrays(resource.variable_type.unwrap_or_default())?.1;
        let is_structured = resource.ty.kind == ResourceKind::STRUCTURED_BUFFER;
        let element = self.module.fields(ty).next().filter(|_| is_structured);
        let own_struct = element.filter(|&element| self.is_struct(element));
        let shown = own_struct.unwrap_or(ty);
        let annotation = self.annotations.structs.get(&shown);
        let size = match resource.ty.kind {
            ResourceKind::STRUCTURED_BUFFER => self.layout.room(shown, 0)?.size.into(),
            _ => resource.ty.size.or(annotation.map(|found| found.cbuffer_size)).unwrap_or(0).into(),
        };
        let place = Place { offset: 0, depth: 0, size, is_tight: own_struct.is_some() };
        match (annotation.map(|found| found.fields.first().cloned()), element) {
            (None, _) => {
                let bytes = if title == "tbuffer" { String::new() } else { format!("[{size} x i8] ") };
                self.line(0, &format!("{bytes}(type annotation not present)"))?;
            }
            (Some(field), Some(element)) if own_struct.is_none() => {
                self.field(element, &field.unwrap_or_default(), "$Element", place)?
            }
            _ => self.structure(shown, if is_structured { "$Element" } else { &resource.name }, place)?,
        }
        if own_struct.is_none() && (is_structured || !self.annotations.structs.contains_key(&shown)) {
            self.out.comment(";");
        }
        self.out.comments("; }\n;");
        Ok(())
    }

    fn structure(&mut self, ty: TypeId, name: &str, place: Place) -> Result<()> {
        let (module, depth) = (self.module, deeper(place.depth)?);
        self.line(place.depth, &format!("struct {}", module.struct_name(ty).unwrap_or_default()))?;
        self.line(place.depth, "{")?;
        self.out.comment(";");
        match self.annotations.structs.get(&ty).map(|found| found.fields.clone()) {
            None => self.line(depth, "/* empty struct */")?,
            Some(fields) => {
                let offsets = if place.is_tight { self.layout.members(ty, 0)?.0 } else { Vec::new() };
                for (position, member) in module.fields(ty).enumerate() {
                    let field = fields.get(position).cloned().unwrap_or_default();
                    let offset = offsets.get(position).copied().or(field.offset).unwrap_or(u32::MAX);
                    let offset = place.offset.wrapping_add(offset);
                    self.field(
                        member,
                        &field,
                        &module.text(field.name.unwrap_or_default()),
                        Place { offset, depth, size: 0, ..place },
                    )?;
                }
            }
        }
        self.line(place.depth, "")?;
        self.declaration(&format!("}} {name};"), place)?;
        self.out.comment(";");
        Ok(())
    }

    fn field(&mut self, ty: TypeId, field: &FieldAnnotation, name: &str, place: Place) -> Result<()> {
        let (lengths, element) = self.module.peel_arrays(ty)?;
        let mut count =
            if lengths.is_empty() { 0 } else { lengths.iter().fold(1u64, |all, &length| all.saturating_mul(length)) };
        let scalar = scalar_name(field.component_type.unwrap_or_default(), self.native_16_bit);
        let spelled = match (field.matrix, self.module.ty(element)) {
            (Some(matrix), _) => {
                // A matrix is stored as an array of vectors, which is not one of the field's own dimensions.
                let vectors =
                    if matrix.orientation == MatrixOrientation::ROW_MAJOR { matrix.rows } else { matrix.columns };
                count = if lengths.len() == 1 { 0 } else { count / u64::from(vectors.max(1)) };
                format!("{} {scalar}{}x{}", matrix.orientation, matrix.rows, matrix.columns)
            }
            (None, Some(Type::Vector(length, _))) => format!("{scalar}{length}"),
            _ => scalar,
        };
        let declarator = if count == 0 { format!("{name};") } else { format!("{name}[{count}];") };
        match (field.matrix.is_none() && self.is_struct(element), lengths.is_empty()) {
            (true, true) => self.structure(element, name, Place { size: 0, ..place }),
            (true, false) => self.structure(element, &declarator, Place { size: 0, ..place }),
            _ => self.declaration(&format!("{spelled} {declarator}"), place),
        }
    }
}

fn scalar_name(component: ComponentType, native_16_bit: bool) -> String {
    let name = component.hlsl(1, native_16_bit).replace(' ', "_").replace("t4_", "t_");
    if native_16_bit {
        name
    } else {
        name.replace("min16int", "min16i").replace("min16uint", "min16ui").replace("_min16float", "_min16f")
    }
}
