//! HLSL's types, from a buffer's fields or from LLVM's.

use std::collections::HashMap;

use super::Reader;
use crate::{
    base::{Result, limits::deeper},
    format::{
        bitcode::{Module, Type as Llvm, TypeId, align},
        dxil::{Mangled, MatrixOrientation, Tree, TypeAnnotations},
    },
    front::type_name::{tidy, undecorated},
    model::ir::{Member, Numeric, Scalar, Struct, Type, cbuffer_offset},
};

/// What is known of a member, and LLVM's type does not say.
#[derive(Clone, Default)]
pub struct Known {
    name: String,
    scalar: Option<Scalar>,
    /// Whether a matrix is row-major.
    is_row_major: Option<bool>,
    /// Set for each member of a ray payload that has them.
    qualifiers: Option<String>,
    is_signed: bool,
}

impl Known {
    pub fn row_major() -> Self {
        Self { is_row_major: Some(true), ..Self::default() }
    }
}

impl From<Mangled> for Known {
    fn from(mangled: Mangled) -> Self {
        Self { scalar: mangled.is_bool.then_some(Scalar::Bool), is_signed: mangled.is_signed, ..Self::default() }
    }
}

/// The members of each annotated struct, by its name and their count.
pub struct Annotated(HashMap<(String, usize), Vec<Known>>);

fn struct_key(module: &Module, ty: TypeId) -> (String, usize) {
    let name = module.struct_name(ty).unwrap_or_default();
    (undecorated(&name).chars().take(256).collect(), module.fields(ty).len())
}

impl Annotated {
    pub fn new<'m>(modules: impl Iterator<Item = &'m Module> + Clone) -> Self {
        let mut all = HashMap::new();
        for module in modules.clone() {
            let tree = Tree::new(module);
            for (ty, annotation) in TypeAnnotations::from_tree(&tree).unwrap_or_default().structs {
                let fields = annotation.fields.iter().map(|field| Known {
                    name: field.name.and_then(|name| tree.text(name).ok()).unwrap_or_default(),
                    scalar: field.component_type.filter(|component| component.0 != 0).map(Scalar::of),
                    is_row_major: field.matrix.map(|matrix| matrix.orientation == MatrixOrientation::ROW_MAJOR),
                    ..Known::default()
                });
                all.insert(struct_key(module, ty), fields.collect());
            }
        }
        let mut annotated = Self(all);
        modules.for_each(|module| annotated.add_qualifiers(module).unwrap_or_default());
        annotated
    }

    /// Each member of a ray payload has four bits for each stage, of which the first two say read and write.
    fn add_qualifiers(&mut self, module: &Module) -> Result<()> {
        const WHAT: &str = "a payload annotation";
        let tree = Tree::new(module);
        for list in tree.named("dx.dxrPayloadAnnotations") {
            let mut items = list.items(WHAT)?.skip(1);
            while let Some((subject, fields)) = items.next().and_then(|subject| subject.value()).zip(items.next()) {
                let key = struct_key(module, subject.ty);
                let known = self.0.entry(key.clone()).or_insert_with(|| vec![Known::default(); key.1]);
                for (member, field) in known.iter_mut().zip(fields.items(WHAT)?) {
                    let [_, bits] = field.numbers(WHAT)?;
                    let stages = |bit: u32| {
                        let all = ["caller", "closesthit", "miss", "anyhit"].into_iter().zip(0..);
                        Vec::from_iter(all.filter(|stage| bits >> (4 * stage.1) & bit != 0).map(|stage| stage.0))
                            .join(", ")
                    };
                    member.qualifiers = Some(format!(" : read({}) : write({})", stages(1), stages(2)));
                }
            }
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// The type of each lane of an LLVM scalar, vector or matrix, and their count.
    pub(super) fn lanes_of(&self, ty: TypeId) -> Option<(Scalar, u32)> {
        let scalar = |ty| match self.module.ty(ty)? {
            Llvm::Half => Some(Scalar::Float(16)),
            Llvm::Float => Some(Scalar::FLOAT),
            Llvm::Double => Some(Scalar::Float(64)),
            Llvm::Integer(1) => Some(Scalar::Bool),
            Llvm::Integer(16) => Some(Scalar::Uint(16)),
            Llvm::Integer(bits @ ..=64) => Some(Scalar::Uint(if bits <= 32 { 32 } else { 64 })),
            _ => None,
        };
        let (rows, ty) = self.matrix_rows(ty).unwrap_or((1, ty));
        match self.module.ty(ty)? {
            Llvm::Vector(length @ 1..=1024, element) => Some((scalar(element)?, rows * length)),
            _ => Some((scalar(ty)?, 1)),
        }
    }

    /// The bits that an integer has, if HLSL has no type of its width. It is kept in a wider one, with zeros above.
    pub(super) fn mask(&self, ty: TypeId) -> u64 {
        match self.module.ty(ty) {
            Some(Llvm::Integer(bits @ 2..64)) if bits != 16 && bits != 32 => (1 << bits) - 1,
            _ => u64::MAX,
        }
    }

    /// How many rows a `class.matrix` has, and the type of one.
    pub(super) fn matrix_rows(&self, ty: TypeId) -> Option<(u32, TypeId)> {
        self.module.struct_name(ty).filter(|name| name.starts_with("class.matrix."))?;
        match self.module.ty(self.module.fields(ty).next()?)? {
            Llvm::Array(rows @ 1..=4, row) => Some((rows as u32, row)),
            _ => None,
        }
    }

    /// With `has_rows`, it is packed as in a cbuffer.
    pub(super) fn convert(&mut self, ty: TypeId, known: &Known, has_rows: bool, depth: u32) -> Result<Type> {
        let depth = deeper(depth)?;
        self.to.budget.spend(size_of::<Member>())?;
        let numeric = |this: &Self, vector, count: u32, is_row_major: Option<bool>| {
            let (scalar, length) = this.lanes_of(vector)?;
            let size = this.to.size_of(scalar);
            let scalar = known
                .scalar
                .filter(|known| known.bits() <= scalar.bits() || scalar == Scalar::Bool)
                .unwrap_or(scalar.with_sign(known.is_signed));
            let (rows, columns) = if is_row_major == Some(false) { (length, count) } else { (count, length) };
            let step = if has_rows { align(length * size, 16) } else { length * size };
            Some(Numeric { scalar, rows, columns, is_row_major: is_row_major == Some(true), size, step })
        };
        if let Some(found) = self.matrix_rows(ty).and_then(|(rows, row)| numeric(self, row, rows, Some(true))) {
            let is_row_major = known.is_row_major.unwrap_or(false);
            let step =
                if is_row_major { found.step } else { align(found.rows * found.size, if has_rows { 16 } else { 1 }) };
            return Ok(Type::Numeric(Numeric { is_row_major, step, ..found }));
        }
        Ok(match self.module.ty(ty) {
            Some(Llvm::Array(length, element)) => {
                let is_matrix = known.is_row_major.is_some()
                    && length <= 4
                    && matches!(self.module.ty(element), Some(Llvm::Vector(..=4, _)));
                if let Some(matrix) = numeric(self, element, length as u32, known.is_row_major).filter(|_| is_matrix) {
                    return Ok(Type::Numeric(matrix));
                }
                let inner = self.convert(element, known, has_rows, depth)?;
                let stride = if has_rows {
                    align(inner.size(&self.to.out.structs), 16)
                } else {
                    self.data_layout.room(element, 0)?.size
                };
                inner.array(length.try_into().unwrap_or(u32::MAX), stride)
            }
            Some(Llvm::Struct { .. }) => self.convert_struct(ty, has_rows, depth)?,
            _ => numeric(self, ty, 0, None).map_or(Type::Void, Type::Numeric),
        })
    }

    fn convert_struct(&mut self, ty: TypeId, has_rows: bool, depth: u32) -> Result<Type> {
        if let Some(known) = self.structs.get(&(ty, has_rows)) {
            return Ok(known.clone());
        }
        let key = struct_key(self.module, ty);
        let (offsets, room) = self.data_layout.members(ty, 0)?;
        let has_matrices = self
            .module
            .struct_name(ty)
            .is_some_and(|name| name.starts_with("hostlayout.") || name.starts_with("dx.alignment."));
        let (mut members, mut end) = (Vec::new(), 0);
        for (position, (field, offset)) in self.module.fields(ty).zip(offsets).enumerate() {
            let known = self.annotated.0.get(&key).and_then(|all| all.get(position)).cloned();
            let known = known
                .unwrap_or(Known { is_row_major: (has_matrices && has_rows).then_some(false), ..Known::default() });
            let ty = self.convert(field, &known, has_rows, depth)?;
            let size = ty.size(&self.to.out.structs);
            let offset = if has_rows { cbuffer_offset(&members, &ty, &self.to.out.structs) } else { offset };
            let name = if known.name.is_empty() { format!("field{position}") } else { known.name };
            if size > 0 {
                // A payload within a payload has qualifiers of its own.
                let is_payload =
                    matches!(ty.innermost(), Type::Struct(id) if !self.to.out.structs[*id].attribute.is_empty());
                members.push(Member {
                    qualifiers: known.qualifiers.filter(|_| !is_payload).unwrap_or_default(),
                    ..Member::new(name, ty, offset)
                });
                end = offset.saturating_add(size);
            }
        }
        let is_built_in = key.0 == "BuiltInTriangleIntersectionAttributes" && members.len() == 1;
        members.iter_mut().filter(|_| is_built_in).for_each(|member| member.name = "barycentrics".into());
        let attribute = if self.annotated.0.get(&key).into_iter().flatten().any(|known| known.qualifiers.is_some()) {
            "[raypayload] "
        } else {
            ""
        };
        let size = if has_rows { end } else { room.size };
        let made = Type::Struct(self.to.out.structs.add(Struct {
            name: tidy(&key.0),
            members,
            size,
            attribute,
            is_built_in,
            order: Vec::new(),
        }));
        self.structs.insert((ty, has_rows), made.clone());
        Ok(made)
    }
}
