//! Lays out the constant table as buffers, one for each register set, and lists the samplers.

use super::uses::Uses;
use crate::{
    base::d3d::{ComponentType, ResourceClass, ResourceKind, ResourceType},
    format::{
        container::PartName,
        d3d9::{Constant, ConstantType, ParameterClass, ParameterType, Program, RegisterSet, TextureType},
    },
    model::{Binding, Buffer, Field, MatrixOrder, Shape},
};

/// The bytes that a register is given, in any set.
const ROW: u32 = 16;

/// The constants of one set, in the order of their registers.
fn in_set(program: &Program, set: RegisterSet) -> Vec<&Constant> {
    let mut ordered: Vec<&Constant> = Vec::new();
    for constant in program.constants.iter().flat_map(|table| &table.constants).filter(|it| it.set == set) {
        ordered.insert(ordered.partition_point(|other| other.register <= constant.register), constant);
    }
    ordered
}

pub(super) fn buffers(program: &Program, uses: &Uses) -> Vec<Buffer> {
    let sets = [
        (RegisterSet::FLOAT, "c", ComponentType::F32),
        (RegisterSet::INTEGER, "i", ComponentType::I32),
        (RegisterSet::BOOLEAN, "b", ComponentType::BOOL),
    ];
    let buffer = |(set, name, component_type): (_, &str, _)| {
        let constants = in_set(program, set);
        let size = constants.iter().map(|constant| (constant.register + constant.count) * ROW).max()?;
        let field = |it: &&Constant| {
            Layout { set, component_type, uses, end: it.register + it.count }.field(&it.name, &it.ty, it.register).0
        };
        Some(Buffer { name: name.into(), size, fields: constants.iter().map(field).collect(), ..Buffer::default() })
    };
    sets.into_iter().filter_map(buffer).collect()
}

struct Layout<'a> {
    set: RegisterSet,
    /// What the set's registers hold, whatever the variable's type.
    component_type: ComponentType,
    uses: &'a Uses,
    /// The register after the constant's last. The compiler gives none to a tail that is not read.
    end: u32,
}

impl Layout<'_> {
    /// A field that starts at `register`, and how many registers its whole type needs.
    fn field(&self, name: &str, ty: &ConstantType, register: u32) -> (Field, u32) {
        let mut field = Field { name: name.into(), offset: register * ROW, type_name: ty.name(), ..Field::default() };
        let (mut each, mut last_row) = (0_u32, ROW);
        if ty.class == ParameterClass::STRUCT {
            for member in &ty.members {
                let start = register.saturating_add(each).min(self.end);
                let (member, registers) = self.field(&member.name, &member.ty, start);
                each = each.saturating_add(registers);
                if member.size > 0 {
                    last_row = (member.size - 1) % ROW + 1;
                    field.fields.push(member);
                }
            }
        } else if ty.class != ParameterClass::OBJECT {
            let order = match ty.class {
                ParameterClass::ROW_MAJOR => Some(MatrixOrder::RowMajor),
                ParameterClass::COLUMN_MAJOR => Some(MatrixOrder::ColumnMajor),
                _ => None,
            };
            let (rows, columns) = (ty.rows.clamp(1, 4), ty.columns.clamp(1, 4));
            let shape = Shape { component_type: self.component_type, component_size: 4, rows, columns, order };
            if self.set == RegisterSet::BOOLEAN && rows * columns > 1 {
                // Each component has a register of its own, as if in an array.
                (each, last_row) = (rows * columns, 4);
                field.shape = Some(Shape { rows: 1, columns: 1, order: None, ..shape });
                (field.type_name, field.dimensions, field.stride) = (ty.base.to_string(), vec![each], Some(ROW));
            } else {
                (each, last_row) = (shape.vectors().0, 4 * shape.vectors().1);
                field.shape = Some(shape);
            }
        }
        if ty.elements > 1 {
            field.dimensions.insert(0, ty.elements);
            field.stride.get_or_insert(each.saturating_mul(ROW));
        }
        let needed = each.saturating_mul(ty.elements.max(1));
        let given = needed.min(self.end - register);
        let is_cut = given < needed && field.shape.is_none();
        field.size = given.checked_sub(1).map_or(0, |full| full * ROW + if is_cut { ROW } else { last_row });
        field.used = Some(self.uses.reads(self.set, register, given));
        (field, needed)
    }
}

pub(super) fn samplers(program: &Program, uses: &Uses) -> Vec<Binding> {
    let binding = |name: Option<&String>, register, count, type_name: String| {
        let resource =
            ResourceType { class: ResourceClass::Sampler, kind: ResourceKind::SAMPLER, ..ResourceType::default() };
        Binding {
            name: name.cloned(),
            listing: resource.listing_names(),
            resource,
            space: Some(0),
            register: Some(register),
            count: Some(count),
            id: register,
            type_name,
            part: Some(PartName::D3D9.to_string()),
            ..Binding::default()
        }
    };
    let named = in_set(program, RegisterSet::SAMPLER);
    let mut bindings: Vec<_> =
        named.iter().map(|it| binding(Some(&it.name), it.register, it.count, it.ty.name())).collect();
    for (register, texture) in (0..).zip(uses.samplers) {
        let ty = match texture {
            None => continue,
            Some(TextureType::TWO_D) => ParameterType::SAMPLER_2D,
            Some(TextureType::CUBE) => ParameterType::SAMPLER_CUBE,
            Some(TextureType::VOLUME) => ParameterType::SAMPLER_3D,
            Some(_) => ParameterType::SAMPLER,
        };
        if !named.iter().any(|it| (it.register..it.register + it.count).contains(&register)) {
            bindings.push(binding(None, register, 1, ty.to_string()));
        }
    }
    bindings
}
