//! The type table.

use super::{
    Module, Run, Type, TypeId, narrow,
    stream::{BlockHeader, Stream},
};
use crate::base::Result;

impl Module {
    pub(super) fn read_types(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        const ENTRY_COUNT: u32 = 1;
        const STRUCT_NAME: u32 = 19;
        const NAMED_STRUCT: u32 = 20;
        if !self.types.is_empty() {
            return Err(stream.malformed("the module has two type tables"));
        }
        let mut name = Run::default();
        stream.each_record(header, |stream, code| {
            let ty = match code {
                ENTRY_COUNT => {
                    self.types.reserve(stream.operands().first().map_or(0, |&count| count.min(1024)) as usize);
                    return Ok(());
                }
                STRUCT_NAME => {
                    name = self.pools.add_text(stream.operands());
                    return Ok(());
                }
                2 => Type::Void,
                3 => Type::Float,
                4 => Type::Double,
                5 => Type::Label,
                6 => Type::Struct { name: Some(std::mem::take(&mut name)), fields: None, packed: false },
                7 => stream.leading("an integer type").map(|([bits], _)| Type::Integer(narrow(bits)))?,
                8 => {
                    let ([target], rest) = stream.leading("a pointer type")?;
                    let (target, space) = (TypeId::new(target), rest.first().copied().map_or(0, narrow));
                    self.pointers.push((target, space, TypeId(self.types.len() as u32)));
                    Type::Pointer(target, space)
                }
                10 => Type::Half,
                11 => stream.leading("an array type").map(|([n, of], _)| Type::Array(n, TypeId::new(of)))?,
                12 => stream.leading("a vector type").map(|([n, of], _)| Type::Vector(narrow(n), TypeId::new(of)))?,
                16 => Type::Metadata,
                18 | NAMED_STRUCT => {
                    let ([packed], fields) = stream.leading("a struct type")?;
                    let name = (code == NAMED_STRUCT).then(|| std::mem::take(&mut name));
                    Type::Struct { name, fields: Some(self.pools.add_numbers(fields)), packed: packed != 0 }
                }
                21 => {
                    let ([variadic, result], parameters) = stream.leading("a function type")?;
                    let parameters = self.pools.add_numbers(parameters);
                    Type::Function { result: TypeId::new(result), parameters, variadic: variadic != 0 }
                }
                code => Type::Unknown(code),
            };
            self.types.push(ty);
            Ok(())
        })?;
        self.pointers.sort_unstable();
        Ok(())
    }

    /// The type with this id.
    pub fn ty(&self, id: TypeId) -> Option<Type> {
        self.types.get(id.index()).copied()
    }

    /// The fields of a struct, or the parameters of a function.
    pub fn type_list(&self, list: Run) -> impl ExactSizeIterator<Item = TypeId> + Clone + '_ {
        self.numbers(list).iter().map(|&id| TypeId::new(id))
    }

    /// The fields of a struct type. Any other type has none.
    pub fn fields(&self, id: TypeId) -> impl ExactSizeIterator<Item = TypeId> + Clone + '_ {
        self.type_list(match self.ty(id) {
            Some(Type::Struct { fields: Some(fields), .. }) => fields,
            _ => Run::default(),
        })
    }

    /// The name of a struct type.
    pub fn struct_name(&self, id: TypeId) -> Option<std::borrow::Cow<'_, str>> {
        match self.ty(id)? {
            Type::Struct { name, .. } => name.map(|name| self.text(name)),
            _ => None,
        }
    }

    /// What a pointer type points to.
    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        match self.ty(id)? {
            Type::Pointer(target, _) => Some(target),
            _ => None,
        }
    }

    /// The lengths of the arrays around a type, outermost first, and the type inside them.
    pub fn peel_arrays(&self, mut id: TypeId) -> Result<(Vec<u64>, TypeId)> {
        let mut lengths = Vec::new();
        while let Some(Type::Array(length, element)) = self.ty(id) {
            crate::base::limits::deeper(lengths.len() as u32)?;
            lengths.push(length);
            id = element;
        }
        Ok((lengths, id))
    }

    /// The pointer type to `target`. Writers list every type that some value has.
    pub(super) fn pointer_to(&self, target: TypeId, space: u32) -> Option<TypeId> {
        let found = self.pointers.binary_search_by_key(&(target, space), |row| (row.0, row.1)).ok()?;
        self.pointers.get(found).map(|row| row.2)
    }
}
